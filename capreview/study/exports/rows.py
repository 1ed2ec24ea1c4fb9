"""A study's captions, reviews and repairs as plain rows, for exports and DataFrames alike."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Failure, Pass, PassKey
from capreview.core.model.catches import with_every_catch
from capreview.core.model.identity import reviewer_key
from capreview.core.model.repairs import repairs_in
from capreview.core.model.review import Outcome, Review, with_review
from capreview.core.model.standing import SavedReview, Standing, standing
from capreview.core.words import listed, quoted
from capreview.formats.reviews import ReviewLine
from capreview.store.contents import Contents
from capreview.store.file import StudyFile

REPAIR_COLUMNS = (
    "clip",
    "model",
    "reviewer",
    "pass",
    "sources",
    "before",
    "after",
    "modes",
    "retention",
    "severity",
    "repair",
    "overlap",
    "kept",
    "removed",
    "inserted",
    "adjudication",
    "standing",
    "fixes",
)


@dataclass(frozen=True)
class Selection:
    """A study, or the part of it that belongs to one reviewer or one model."""

    file: StudyFile
    reviewer: str | None = None
    model: str | None = None
    clip: str | None = None

    @cached_property
    def contents(self) -> Contents:
        """The study as it was when this was first asked for."""
        return self.file.contents

    def __post_init__(self) -> None:
        if self.model is not None:
            self.contents.require_model(self.model)
        if self.clip is not None and self.clip not in self.contents.clips:
            raise Refusal(f"{self.contents.file.path}: it has no clip {quoted(self.clip)}.")
        if self.reviewer is not None:
            self.contents.require_reviewer(self.reviewer)

    def set_aside_remark(self) -> str:
        """Which careless reviewers the corrections lack, or come from. Empty if there are none."""
        roster, names = self.contents.roster, list(self.contents.set_aside)
        how = "without the work of"
        if self.reviewer is not None:
            asked = roster.name_of(roster.person_named(self.reviewer))
            names, how = [name for name in names if name == asked], "as asked, the work of"
        return f"{how} {listed(names, most=20)}, set aside as careless" if names else ""

    def captions(self) -> list[Caption]:
        return [c for c in self.contents.captions.values() if self.takes(c.clip, c.model)]

    def failures(self) -> list[Failure]:
        """The clips on which a selected model gave no caption."""
        return [each for each in self.contents.failures if self.takes(each.clip, each.model)]

    def takes(self, clip: str, model: str | None) -> bool:
        return self.model in (None, model) and self.clip in (None, clip)

    def latest(self, caption: Caption, which: Pass) -> list[SavedReview]:
        found = self.contents.latest.get((caption.id, which), [])
        wanted = self.reviewer and self.contents.roster.person_named(self.reviewer)
        return [
            saved
            for saved in sorted(found, key=lambda s: (reviewer_key(s.reviewer), s.is_ruling))
            if saved.review.outcome is not Outcome.WITHDRAWN
            and wanted in (None, reviewer_key(saved.reviewer))
        ]

    def standing(self, caption: Caption, which: Pass) -> Standing | None:
        """With one reviewer selected, their own review stands."""
        if self.reviewer is None:
            return self.contents.standings.get((caption.id, which))
        if carried := self.contents.carried.get((caption.id, which)):
            own = self.standing(self.contents.captions[carried.counted.caption], which)
            return own and replace(own, carried_from=carried.carried_from)
        return standing(self.latest(caption, which))

    def correction(
        self, caption: Caption, which: Pass, training: bool = False
    ) -> SavedReview | None:
        """Every reviewer's catch in one review. The standing or fullest one wins a collision."""
        if not (found := self.standing(caption, which)):
            return None
        first, limits = found.best if training else found.counted, self.contents.settings.thresholds
        return with_every_catch(first, found, caption.originals(which), limits)

    def verdicts(self, caption: Caption, which: Pass) -> tuple[SavedReview, ...]:
        """The reviews that a pass's correction rests on, or the ruling alone."""
        if not (stands := self.standing(caption, which)):
            return ()
        return (stands.counted,) if stands.counted.is_ruling else stands.verdicts

    def skipped(self, caption: Caption, which: Pass) -> set[int]:
        """The positions of the windows that everyone who reviewed the pass skipped."""
        by_each = [
            {place for doubt in saved.review.unsure for place in doubt.skipped}
            for saved in self.verdicts(caption, which)
        ]
        return set.intersection(*by_each) if by_each else set()

    def is_judged(self, caption: Caption, *passes: Pass) -> bool:
        """Whether someone has judged every text of these passes."""
        return all(self.standing(caption, p) and not self.skipped(caption, p) for p in passes)

    @cached_property
    def repeats(self) -> set[PassKey]:
        """The carried-over passes whose review is here already, with its source or another twin."""
        found, met = set(), set()
        for (identity, which), each in self.contents.carried.items():
            own, source = self.contents.live[identity], self.contents.live[each.counted.caption]
            if self.takes(own.clip, own.model):
                if self.takes(source.clip, source.model) or (each.carried_from, which) in met:
                    found.add((identity, which))
                met.add((each.carried_from, which))
        return found

    def stands(self, caption: Caption, saved: SavedReview) -> bool:
        found = self.contents.standings.get((caption.id, saved.which))
        return found is not None and found.counted is saved


def corrected_caption(selection: Selection, caption: Caption) -> Caption:
    """A pass that nobody has reviewed stays as the model wrote it."""
    for which in caption.passes:
        if found := selection.correction(caption, which):
            caption = with_review(caption, which, found.review)
    return caption


def unreviewed_remark(waiting: int) -> str:
    """How many of an export's captions are still partly the model's own. Empty if none are."""
    return f" ({waiting:,} not yet fully reviewed)" if waiting else ""


def review_lines(selection: Selection) -> Iterator[ReviewLine]:
    """A line for each person's latest reviews of each caption."""
    for caption in selection.captions():
        people: dict[tuple[str, str, bool], dict[Pass, Review]] = defaultdict(dict)
        for which in caption.passes:
            for saved in selection.latest(caption, which):
                person = reviewer_key(saved.reviewer), saved.reviewer, saved.is_ruling
                people[person][which] = saved.review
        for (_, reviewer, is_ruling), passes in sorted(people.items()):
            yield ReviewLine(caption, reviewer, passes, is_ruling)


def repair_rows(selection: Selection) -> Iterator[dict[str, object]]:
    """A row for each repair of each latest review."""
    for caption in selection.captions():
        for which in caption.passes:
            for saved in selection.latest(caption, which):
                texts = repairs_in(caption.originals(which), saved.review)
                for repair, measured in zip(texts, saved.repairs, strict=True):
                    m = measured.measure
                    values = (
                        caption.clip,
                        caption.model,
                        saved.reviewer,
                        which.value,
                        list(measured.sources) if which is Pass.WINDOWS else [],
                        repair.before,
                        repair.after,
                        list(measured.modes),
                        m.retention,
                        m.severity.value,
                        m.repair.value,
                        measured.overlap,
                        m.kept,
                        m.removed,
                        m.inserted,
                        saved.is_ruling,
                        selection.stands(caption, saved),
                        [fix.record() for fix in repair.fixes],
                    )
                    yield dict(zip(REPAIR_COLUMNS, values, strict=True))
