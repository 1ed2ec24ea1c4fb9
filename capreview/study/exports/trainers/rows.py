"""What there is to learn from a study: questions about its footage, each with a full answer."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from capreview.core.edits.measure import RepairType, Severity
from capreview.core.edits.tokens import tokens
from capreview.core.model.caption import Caption, Pass, Window, in_time_order, joined
from capreview.core.model.repairs import MeasuredRepair, repairs_in
from capreview.core.model.standing import SavedReview
from capreview.study.exports.rows import Selection
from capreview.study.exports.trainers.recipe import (
    Passes,
    Recipe,
    finished,
    native_reply,
    reviewed_captions,
)
from capreview.study.exports.unsure import InDoubt, OpenDoubts

WHOLE = "whole"
"""In place of a pass, for a row that holds both."""
_PLACEHOLDER = re.compile(r"(</?(?:video|image|img|audio|bbox|ref-object)|<\|\w+\|)>")


@dataclass(frozen=True, slots=True)
class TrainingRequest:
    """Which training data to write, and for which trainer."""

    form: str
    """`pairs` or `examples`."""
    trainer: str | None
    """None for text alone."""
    recipe: Recipe = field(default_factory=Recipe)
    reviewer: str | None = None
    model: str | None = None
    clip: str | None = None
    anonymous: bool = True
    """Whether the data card numbers the reviewers, and does not name them."""

    @property
    def noun(self) -> str:
        """What one row is called."""
        return self.form.removesuffix("s")


class LeftOut(StrEnum):
    """Why something that the filters take makes no row."""

    DELETED = "the text was deleted, so there is no right answer"
    ADDED = "the reviewer added the window, so there is no wrong answer"
    SKIPPED = "the reviewer skipped a window"
    UNSURE = "a reviewer was unsure, and the lead has not settled it"
    UNMENDED = "the windows were faulted for segmentation, and not mended"
    UNFINISHED = "the caption is not fully reviewed and mended"
    NO_STRETCH = "a window is backwards, empty or outside the clip"
    REPEATED = "another caption gives the very same row"
    HELD_OUT = "an earlier export held the clip out for testing"
    ON_BOTH_SIDES = "the clip was held out, but its video has been trained on"
    NO_FILE = "the clip's file is missing"
    CHANGED_FILE = "the clip's file has changed since it was linked"
    UNDECODABLE = "the clip cannot be decoded"


@dataclass(frozen=True, slots=True)
class TrainingExample:
    """The right answer about a clip or one stretch of it, and in a pair the wrong one too."""

    caption: Caption
    """For a whole caption, as corrected."""
    part: str
    """`overview`, `windows` or `whole`."""
    span: tuple[int, int] | None
    """None for all of the clip."""
    right: str
    wrong: str | None
    repairs: tuple[MeasuredRepair, ...]
    reviewers: frozenset[str]

    @property
    def modes(self) -> list[str]:
        return sorted({mode for repair in self.repairs for mode in repair.modes})

    @property
    def severity(self) -> Severity:
        """That of its heaviest repair."""
        weights = (repair.measure.severity for repair in self.repairs)
        return max(weights, key=list(Severity).index, default=Severity.NONE)

    @property
    def has_placeholder(self) -> bool:
        """Whether an answer holds a tag that a trainer would take for footage."""
        return any(_PLACEHOLDER.search(text) for text in (self.right, self.wrong or ""))


def without_placeholders(text: str) -> str:
    """`<video>` becomes `<video >`, which means the same to a reader and nothing to a trainer."""
    return _PLACEHOLDER.sub(r"\1 >", text)


def training_examples(
    selection: Selection, wanted: TrainingRequest, doubts: OpenDoubts
) -> tuple[list[TrainingExample], Counter[LeftOut]]:
    """All that the filters take, in order of clip, and what had to be left out."""
    kept: dict[object, TrainingExample] = {}
    left_out: Counter[LeftOut] = Counter()
    for caption, passes in reviewed_captions(selection, wanted.recipe):
        doubted = {which: doubts.in_pass(caption, which) for which in passes}
        reviewed = _ReviewedCaption(selection, caption, passes, doubted, wanted)
        for each in reviewed.whole() if wanted.recipe.whole else reviewed.parts():
            if isinstance(each, LeftOut):
                left_out[each] += 1
            elif (
                kept.setdefault((caption.clip, each.span, each.right, each.wrong), each) is not each
            ):
                left_out[LeftOut.REPEATED] += 1
    return list(kept.values()), left_out


@dataclass(frozen=True)
class _ReviewedCaption:
    selection: Selection
    caption: Caption
    passes: Passes
    doubted: Mapping[Pass, InDoubt]
    wanted: TrainingRequest

    def parts(self) -> Iterator[TrainingExample | LeftOut]:
        """An example for the overview, and for each window."""
        for saved in self.passes.values():
            yield from (self._pairs if self.wanted.form == "pairs" else self._examples)(saved)

    def whole(self) -> Iterator[TrainingExample | LeftOut]:
        """One example for the overview and the windows together."""
        if not self.wanted.recipe.takes_caption(self.passes):
            return
        right = finished(self.caption, self.passes)
        if right is None or self.selection.skipped(self.caption, Pass.WINDOWS):
            yield LeftOut.UNFINISHED if right is None else LeftOut.SKIPPED
            return
        answer, wrong = (
            native_reply(each) if right.windows else each.whole_text
            for each in (right, self.caption)
        )
        is_pair = self.wanted.form == "pairs"
        if is_pair and tokens(answer) == tokens(wrong):
            return
        if any(self.doubted.values()):
            yield LeftOut.UNSURE
        else:
            repairs = tuple(repair for saved in self.passes.values() for repair in saved.repairs)
            people = frozenset().union(*map(self._reviewers, self.passes))
            yield TrainingExample(
                right, WHOLE, None, answer, wrong if is_pair else None, repairs, people
            )

    def _pairs(self, saved: SavedReview) -> Iterator[TrainingExample | LeftOut]:
        texts = repairs_in(self.caption.originals(saved.which), saved.review)
        for repair, measured in zip(texts, saved.repairs, strict=True):
            if measured.measure.repair is RepairType.NONE or not self.wanted.recipe.takes(measured):
                continue
            if not repair.after.strip():
                yield LeftOut.DELETED
            elif not repair.before.strip():
                yield LeftOut.ADDED
            elif self.doubted[saved.which].touches(repair):
                yield LeftOut.UNSURE
            else:
                example = self._example_of(saved.which, joined(repair.results), measured)
                yield replace(example, wrong=repair.before.strip())

    def _examples(self, saved: SavedReview) -> Iterator[TrainingExample | LeftOut]:
        originals, recipe = self.caption.originals(saved.which), self.wanted.recipe
        texts = repairs_in(originals, saved.review)
        doubted, mended = self.doubted[saved.which], {}
        for repair, measured in zip(texts, saved.repairs, strict=True):
            for window in repair.results if recipe.takes(measured) else ():
                if doubted.touches(repair):
                    yield LeftOut.UNSURE
                else:
                    mended[window] = measured
        changed = {source for repair in texts for source in repair.sources}
        skipped, untouched = self.selection.skipped(self.caption, saved.which), []
        for place, window in enumerate(originals if recipe.takes_untouched else ()):
            if place in changed:
                continue
            if place in skipped:
                yield LeftOut.SKIPPED
            elif place in doubted.sources:
                yield LeftOut.UNSURE
            elif saved.review.segmentation and not saved.review.changes:
                yield LeftOut.UNMENDED
            else:
                untouched.append(window)
        for window in in_time_order([*untouched, *mended]):
            if window.text.strip():
                yield self._example_of(saved.which, window, mended.get(window))

    def _example_of(
        self, which: Pass, window: Window, repair: MeasuredRepair | None
    ) -> TrainingExample:
        return TrainingExample(
            caption=self.caption,
            part=which.value,
            span=(window.start, window.end) if which is Pass.WINDOWS else None,
            right=window.text.strip(),
            wrong=None,
            repairs=(repair,) if repair else (),
            reviewers=self._reviewers(which),
        )

    def _reviewers(self, which: Pass) -> frozenset[str]:
        return frozenset(saved.reviewer for saved in self.selection.verdicts(self.caption, which))
