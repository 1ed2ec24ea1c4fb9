"""The repairs behind a figure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from capreview.core.edits.measure import RepairType
from capreview.core.model.caption import Pass, joined
from capreview.core.model.repairs import MeasuredRepair, Repair, repairs_in
from capreview.core.model.standing import SavedReview
from capreview.report.analysis.judged import Judged


@dataclass(frozen=True, slots=True)
class Focus:
    """Which of a caption's repairs a figure is about. None is any."""

    mode: str | None = None
    which: Pass | None = None
    repair: RepairType | None = None


@dataclass(frozen=True, slots=True)
class Case:
    """One repair, or one whole caption, shown as evidence for a figure."""

    judged: Judged
    which: Pass
    repair: Repair | None = None
    """None for the caption as a whole."""
    measured: MeasuredRepair | None = None

    @property
    def span(self) -> tuple[int, int] | None:
        """The repair's start and end in the clip, or None for the whole clip."""
        if self.repair is None or self.which is Pass.OVERVIEW:
            return None
        whole = joined([*self.repair.originals, *self.repair.results])
        return min(whole.start, whole.end), max(whole.start, whole.end)

    @property
    def place(self) -> str:
        """The repair's times in words, or else the name of its pass."""
        if self.judged.failed:
            return "no caption"
        return self.repair.times if self.repair and self.span else self.which.value

    @property
    def saved(self) -> SavedReview | None:
        """The review that the case comes from, or None for a failure."""
        return None if self.judged.failed else self.judged.passes[self.which].counted


def cases(captions: Iterable[Judged], focus: Focus) -> list[Case]:
    """The captions' repairs that are in focus. A caption with none is a case by itself."""
    return [
        case
        for judged in captions
        for case in list(_repairs(judged, focus))
        or [Case(judged, focus.which or judged.caption.passes[0])]
    ]


def _repairs(judged: Judged, focus: Focus) -> Iterator[Case]:
    for which, standing in judged.passes.items():
        saved = standing.counted
        if focus.which in (None, which) and saved.repairs:
            texts = repairs_in(judged.caption.originals(which), saved.review)
            for repair, measured in zip(texts, saved.repairs, strict=True):
                if focus.mode in (None, *measured.modes) and focus.repair in (
                    None,
                    measured.measure.repair,
                ):
                    yield Case(judged, which, repair, measured)
