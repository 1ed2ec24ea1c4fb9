"""Which review of each pass the figures count, worked out from a study's records."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import cache, cached_property

from capreview.core.model.caption import Caption, Pass, PassKey
from capreview.core.model.repairs import MeasuredRepair
from capreview.core.model.standing import SavedReview, Standing, standing
from capreview.store import kinds
from capreview.store.chains import Revision, chains
from capreview.store.figures import all_stored_repairs, stored_repairs
from capreview.store.holdings import Holdings, ReviewChain, author_of
from capreview.store.records import ReviewRecord
from capreview.store.twins import Twins

_pass = cache(Pass)


class Contents(Holdings):
    """A study at one moment, from `file.contents`: its records, and the reviews that stand."""

    @cached_property
    def latest(self) -> dict[PassKey, list[SavedReview]]:
        """Each person's latest revision of each pass, and its ruling. Skips are among them."""
        found: dict[PassKey, list[SavedReview]] = defaultdict(list)
        repairs = all_stored_repairs(self.file)
        for each in self.review_chains():
            saved = self.saved(each, head := each.head, repairs.get(head.number, ()))
            found[saved.caption, saved.which].append(saved)
        return dict(found)

    @cached_property
    def twins(self) -> Twins:
        """The passes that are identical to others."""
        return Twins(self)

    @cached_property
    def standings(self) -> dict[PassKey, Standing]:
        """What the report counts: each pass's own reviews, or else those carried over to it."""
        return self.own_standings | self.carried

    @cached_property
    def carried(self) -> dict[PassKey, Standing]:
        """The passes that have no verdict of their own, and take those of an identical pass."""
        own = self.own_standings
        return {
            key: replace(own[source, key[1]], carried_from=source)
            for key, source in self.twins.sources.items()
            if (source, key[1]) in own
        }

    @cached_property
    def own_standings(self) -> dict[PassKey, Standing]:
        """The standing of each pass that has verdicts of its own, practice captions apart."""
        found = {
            key: standing([s for s in latest if self.counts(s.caption, s.reviewer, s.is_ruling)])
            for key, latest in self.latest.items()
            if key[0] not in self.practice
        }
        return {key: value for key, value in found.items() if value}

    @cached_property
    def conflicts(self) -> set[PassKey]:
        """Passes that all reviewers reject, but mend in different places or to different depths."""
        from capreview.core.model.catches import in_conflict

        return {
            (caption, which)
            for (caption, which), each in self.own_standings.items()
            if in_conflict(each, self.captions[caption].originals(which))
        }

    @cached_property
    def stale_rulings(self) -> list[PassKey]:
        """Passes on which a verdict has arrived that the ruling did not see."""
        found = []
        for each in chains(self.file, kinds.RULING):
            (caption, which), ruling = each.key, each.head.content
            if (
                caption in self.live
                and isinstance(ruling.saw, tuple)
                and ruling.review.has_verdict
                and any(
                    review.head.id not in ruling.saw and review.head.content.review.has_verdict
                    for review in chains(self.file, kinds.REVIEW, caption)
                    if review.key[1] == which
                    and (caption, self.roster.person(review.key[2])) not in self.extra_checks
                )
            ):
                found.append((caption, Pass(which)))
        return found

    @cached_property
    def open_disputes(self) -> list[PassKey]:
        """Disputes, conflicts, and rulings that newer reviews have overtaken, by clip and model."""
        reviewed = self.own_standings
        wanted = {key for key, each in reviewed.items() if each.disputed} | self.conflicts
        wanted.update(key for key in self.stale_rulings if key in reviewed)
        keys = ((caption, which) for caption in self.captions for which in Pass)
        return [key for key in keys if key in wanted]

    def reviews_of(self, caption: Caption) -> dict[str, dict[Pass, SavedReview]]:
        """Each reviewer's latest passes, by name. Rulings are not among them."""
        found: dict[str, dict[Pass, SavedReview]] = {}
        for which in caption.passes:
            for saved in self.latest.get((caption.id, which), ()):
                if not saved.is_ruling:
                    found.setdefault(saved.reviewer, {})[which] = saved
        return found

    def saved(
        self,
        of: ReviewChain,
        revision: Revision[ReviewRecord],
        repairs: tuple[MeasuredRepair, ...] | None = None,
    ) -> SavedReview:
        """One revision of a review or ruling, with its `repairs`, which are read if not given."""
        content = revision.content
        caption, which, *reviewer = of.key
        review = content.review
        if repairs is None:
            repairs = stored_repairs(self.file, revision.number) if review.changes else ()
        name = self.roster.name_of(author_of(of, content))
        return SavedReview(revision.id, caption, _pass(which), name, review, repairs, not reviewer)
