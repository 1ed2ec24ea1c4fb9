"""A correction cut down to the few words that show a fault."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from capreview.core.edits.alignment import TextDifference, WordAlignment
from capreview.core.edits.diff import DiffRun, Fate
from capreview.core.errors import Refusal
from capreview.core.model.repairs import Repair
from capreview.report.cases import Case

CONTEXT, NEAR, LONGEST_CHANGE = 30, 16, 76
"""In characters: the text shown on each side, the gap within one change, and a change's length."""
MOST_JOINED = 130
"""The most characters changed, where several changes are shown together."""
MOST_TRIED = 40
Weigh = Callable[[Repair, TextDifference], float]
"""How well one of a repair's changes shows the fault."""


@dataclass(frozen=True, slots=True)
class ShownCase:
    """One real correction: where it is, and the change with a little of the text around it."""

    clip: str
    span: tuple[int, int] | None
    """The part of the clip that a frame is taken from. None is all of it."""
    place: str
    diff: list[DiffRun]
    reviewer: str = ""
    notes: Sequence[str] = ()
    retimed: bool = False
    """Whether the change is of the times in `place`, and not of a word."""


class CaseChooser:
    """Chooses the cases for one page: of clips that have footage, and none twice if it can."""

    def __init__(self, filmed: Container[str], anonymous: bool) -> None:
        self._filmed, self._anonymous = filmed, anonymous
        self._shown: set[str] = set()

    def place_among(self, cases: Sequence[Case]) -> int:
        """The place of the best case to show. A window's frame shows more than an overview's."""

        def obscurity(place: int) -> tuple[bool, bool, bool]:
            case, clip = cases[place], cases[place].judged.clip
            return clip not in self._filmed, case.span is None, clip in self._shown

        return min(range(min(len(cases), MOST_TRIED)), key=obscurity)

    def one_of(self, cases: Iterable[Case], weigh: Weigh | None = None) -> ShownCase | None:
        """The best of the cases that have a repair. Without `weigh`, its largest change."""
        repairs = list(islice((case for case in cases if case.repair), MOST_TRIED))
        return self.show(repairs[self.place_among(repairs)], weigh) if repairs else None

    def show(self, case: Case, weigh: Weigh | None = None, words: str = "") -> ShownCase:
        """A long change is cut short, but never of `words`."""
        assert case.repair and case.saved
        self._shown.add(case.judged.clip)
        results = [time for window in case.repair.results for time in (window.start, window.end)]
        diff = excerpt(case.repair, weigh or size_of_change, words)
        return ShownCase(
            clip=case.judged.clip,
            span=(min(results), max(results)) if case.span and results else case.span,
            place=case.place,
            diff=diff,
            retimed=all(run.fate is Fate.KEPT for run in diff),
            reviewer="" if self._anonymous else case.saved.reviewer,
            notes=[doubt.note for doubt in case.saved.review.unsure if doubt.note],
        )


def frame_of(path: Path | None, span: tuple[int, int] | None) -> bytes:
    """The JPEG from the middle of a span of a clip. Empty if there is no file that can be read."""
    if path is None:
        return b""
    from capreview.media.stills import stills

    try:
        return next(stills(path, span, 1))[1]
    except Refusal:
        return b""


def size_of_change(_: Repair, change: TextDifference) -> float:
    """The characters cut and added."""
    return change.old[1] - change.old[0] + change.new[1] - change.new[0]


def excerpt(repair: Repair, weigh: Weigh, words: str = "") -> list[DiffRun]:
    """The weightiest change and those that touch it, between stretches of unchanged text."""
    before, after = repair.before, repair.after
    changes = [each for each in WordAlignment(before, after).differences if each.in_words]
    if not changes:
        return [DiffRun(Fate.KEPT, _start_of(after, LONGEST_CHANGE))]
    first = last = max(range(len(changes)), key=lambda n: weigh(repair, changes[n]))
    gaps = [
        after[start:end]
        for start, end in zip(
            [0, *(each.new[1] for each in changes)],
            [*(each.new[0] for each in changes), len(after)],
            strict=True,
        )
    ]

    def fits(one: int, other: int, gap: str) -> bool:
        sizes = (size_of_change(repair, each) for each in changes[one : other + 1])
        return len(gap) < NEAR and sum(sizes) <= MOST_JOINED

    while last + 1 < len(changes) and fits(first, last + 1, gaps[last + 1]):
        last += 1
    while first and fits(first - 1, last, gaps[first]):
        first -= 1
    runs = [DiffRun(Fate.KEPT, _end_of(gaps[first], CONTEXT))]
    for place in range(first, last + 1):
        change, gap = changes[place], gaps[place + 1]
        removed, inserted = before[slice(*change.old)], after[slice(*change.new)]
        runs += [
            *_changed(Fate.REMOVED, removed, words),
            *_changed(Fate.INSERTED, inserted, words),
            DiffRun(Fate.KEPT, gap if place < last else _start_of(gap, CONTEXT)),
        ]
    return _spaced([run for run in runs if run.text])


def _changed(fate: Fate, text: str, words: str) -> list[DiffRun]:
    """The spaces at a change's ends are left unmarked."""
    start, _, end = text.partition(core) if (core := text.strip()) else (text, "", "")
    return [DiffRun(Fate.KEPT, start), DiffRun(fate, _around(core, words)), DiffRun(Fate.KEPT, end)]


def _spaced(runs: Sequence[DiffRun]) -> list[DiffRun]:
    """With a space wherever removed words would run into their neighbours."""
    spaced = list(runs[:1])
    for run in runs[1:]:
        last = spaced[-1]
        touching = not last.text[-1].isspace() and run.text[0].isalnum()
        if touching and Fate.REMOVED in (last.fate, run.fate):
            spaced.append(DiffRun(Fate.KEPT, " "))
        spaced.append(run)
    return spaced


def _around(text: str, words: str) -> str:
    start = max(0, text.casefold().find(words.casefold())) if len(text) > LONGEST_CHANGE else 0
    return _end_of(text[:start], CONTEXT) + _start_of(
        text[start:], LONGEST_CHANGE - min(start, CONTEXT)
    )


def _start_of(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    whole_words = text[:most].rpartition(" ")[0]
    return f"{whole_words if 2 * len(whole_words) > most else text[:most]}…"


def _end_of(text: str, most: int) -> str:
    return _start_of(text[::-1], most)[::-1]
