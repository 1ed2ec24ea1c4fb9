"""Which review of each pass the figures count, worked out from a study's records."""

from __future__ import annotations

from collections.abc import Iterable, Set
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Pass, PassKey
from capreview.core.model.repairs import MeasuredRepair
from capreview.core.model.standing import SavedReview, Standing, standing
from capreview.core.words import quoted
from capreview.store import kinds
from capreview.store.chains import Revision, chains
from capreview.store.figures import all_stored_repairs, stored_repairs
from capreview.store.holdings import Holdings, ReviewChain, ReviewOutcome, author_of
from capreview.store.records import ReviewRecord
from capreview.store.schema import PACK_REVIEWER
from capreview.store.training.lineage import Lineage
from capreview.store.twins import Twins

if TYPE_CHECKING:
    from capreview.store.reviewer_quality.flags import ReviewerQuality
    from capreview.store.training.history import TrainingHistory

_pass = cache(Pass)


class Contents(Holdings):
    """A study at one moment, from `file.contents`: its records, and the reviews that stand."""

    @cached_property
    def latest(self) -> dict[PassKey, list[SavedReview]]:
        """Each person's latest revision of each pass, and its ruling. Skips are among them."""
        found: dict[PassKey, list[SavedReview]] = {}
        repairs = all_stored_repairs(self.file)
        for each in self.review_chains():
            saved = self.saved(each, head := each.head, repairs.get(head.number, ()))
            found.setdefault((saved.caption, saved.which), []).append(saved)
        return found

    def outcomes(self) -> Iterable[ReviewOutcome]:
        """From `latest` if that has been read, to spare reading every review twice."""
        if "latest" not in vars(self):
            return super().outcomes()
        return (
            (saved.caption, saved.which, saved.reviewer, saved.review.outcome)
            for own in self.latest.values()
            for saved in own
            if not saved.is_ruling
        )

    @cached_property
    def quality(self) -> ReviewerQuality:
        """The evidence on how carefully each reviewer works."""
        from capreview.store.reviewer_quality.flags import ReviewerQuality

        return ReviewerQuality(self)

    @cached_property
    def set_aside(self) -> dict[str, str]:
        """The careless reviewers whom the lead has not included: by name, why, to follow "they".

        Nothing records this, so merges in any order agree. A pack sets nobody aside.
        """
        careless = self.quality.findings.careless if self._judges_reviewers else {}
        return {name: careless[name] for name in self._undecided(careless)}

    @cached_property
    def doubted(self) -> list[str]:
        """The reviewers who reject next to nothing, and count for want of firmer evidence."""
        return self._undecided(self.quality.findings.doubted) if self._judges_reviewers else []

    @property
    def _judges_reviewers(self) -> bool:
        is_pack = self.file.value("SELECT 1 FROM local WHERE name = ?", [PACK_REVIEWER])
        return not is_pack and len(self.roster.people) > 1

    def _undecided(self, names: Iterable[str]) -> list[str]:
        """Those of the names that the lead has neither excluded nor included, in order."""
        return sorted(n for n in names if self.roster.person_named(n) not in self.roster.exclusions)

    @cached_property
    def left_out(self) -> set[str]:
        """The people whose work does not count: the excluded, and those who are set aside."""
        return self.roster.excluded_by_lead | set(map(self.roster.person_named, self.set_aside))

    def is_left_out(self, name: str) -> bool:
        """Whether the reviewer of this name is excluded or set aside."""
        return self.roster.person_named(name) in self.left_out

    def require_counted(self, name: str) -> None:
        """Refuse a reviewer who is excluded or set aside, and say which."""
        if not self.is_left_out(name):
            return
        reason = self.set_aside.get(self.roster.name_of(self.roster.person_named(name)))
        state = f"set aside, since they {reason}" if reason else "excluded from the report"
        raise Refusal(
            f"{self.file.path}: {quoted(name)} is {state}, so their work does not count. "
            "Leave them out, or include them with `capreview amend --include`."
        )

    def counts(self, caption: str, name: str, is_ruling: bool) -> bool:
        """Whether a person's verdict on a caption is in the figures.

        It is not if the person is left out, or had the caption only as a hidden check.
        """
        left_out, tests = self._uncounted
        return name not in left_out and (is_ruling or (caption, name) not in tests)

    @cached_property
    def _uncounted(self) -> tuple[set[str], set[tuple[str, str]]]:
        name_of = self.roster.name_of
        tests = {(caption, name_of(person)) for caption, person in self.extra_checks}
        return set(map(name_of, self.left_out)), tests

    @cached_property
    def twins(self) -> Twins:
        """The passes that are identical to others."""
        plain = self.desk_twins
        if not plain.sets or not self.set_aside:
            return plain
        return Twins(self, set(map(self.roster.person_named, self.set_aside)))

    @cached_property
    def desk_twins(self) -> Twins:
        """The twins with nobody set aside, since a desk must neither wait for that nor show it."""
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
        found, practice, everything = {}, self.practice, self.latest
        all_count = not everything or not any(self._uncounted)
        for key, latest in everything.items():
            if not all_count:
                latest = [s for s in latest if self.counts(s.caption, s.reviewer, s.is_ruling)]
            if key[0] not in practice and (stands := standing(latest)):
                found[key] = stands
        return found

    @cached_property
    def conflicts(self) -> set[PassKey]:
        """Passes that all reviewers reject, but mend in different places or to different depths."""
        doubled = [
            (key, each) for key, each in self.own_standings.items() if len(each.verdicts) > 1
        ]
        if not doubled:
            return set()
        from capreview.core.model.catches import in_conflict

        return {
            (caption, which)
            for (caption, which), each in doubled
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
                    and self.counts(caption, self.roster.name_of(review.key[2]), is_ruling=False)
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

    @cached_property
    def reviewed_kinds(self) -> set[Pass]:
        """The kinds of pass that anyone has reviewed. Any other is left aside."""
        return {which for _, which in self.own_standings}

    @cached_property
    def training(self) -> TrainingHistory:
        """The training exports: which clips are on which side, and which models came later."""
        from capreview.store.training.history import TrainingHistory

        return TrainingHistory(self)

    @cached_property
    def lineage(self) -> Lineage:
        """The checkpoints, and the models that are left to choose among."""
        return Lineage(self)

    def trained_on(self, model: str | None) -> Set[str]:
        """The clips that a model must not be judged on, since it may have been trained on them.

        A model that the study lacks is taken to have arrived after every export.
        """
        return self.training.trained_on(model)

    def is_reviewed(self, caption: Caption) -> bool:
        """Whether a caption has a verdict on each of its passes that is not left aside."""
        found = False
        for which in caption.passes:
            if (caption.id, which) in self.standings:
                found = True
            elif which in self.reviewed_kinds:
                return False
        return found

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
        key, review = of.key, content.review
        if repairs is None:
            repairs = stored_repairs(self.file, revision.number) if review.changes else ()
        name = self.roster.name_of(author_of(of, content))
        return SavedReview(revision.id, key[0], _pass(key[1]), name, review, repairs, len(key) == 2)
