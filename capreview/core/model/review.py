"""One reviewer's result for one pass of one caption."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from msgspec import structs

from capreview.core.edits.tokens import is_edit
from capreview.core.errors import BadValue
from capreview.core.model.caption import Caption, Pass, Window, in_time_order, joined
from capreview.core.model.clock import clock
from capreview.core.words import listed, quoted


class Outcome(StrEnum):
    """What a reviewer did with a pass."""

    ACCEPTED = "accepted"
    REJECTED = "rejected"
    SKIPPED = "skipped"
    WITHDRAWN = "withdrawn"


VERDICTS = frozenset([Outcome.ACCEPTED, Outcome.REJECTED])


@dataclass(frozen=True, slots=True)
class Fix:
    """One cut, addition or replacement within a repair, and what was wrong there."""

    before: str
    after: str
    modes: tuple[str, ...] = ()

    def record(self) -> dict[str, object]:
        """The fix as JSON."""
        return {"before": self.before, "after": self.after, "modes": list(self.modes)}


@dataclass(frozen=True, slots=True)
class Doubt:
    """Something that a reviewer is unsure of, with their note for the lead."""

    note: str = ""
    about: str = ""
    """The words of the fix or sentence that it concerns. Empty for the pass as a whole."""
    at: int | None = None
    """The time in the clip."""
    skipped: tuple[int, ...] = ()
    """The positions of the windows that were skipped over this doubt, and so not judged."""

    def __str__(self) -> str:
        if self.skipped:
            numbers = listed([str(position + 1) for position in self.skipped])
            what = f"skipped window{'s' if len(self.skipped) > 1 else ''} {numbers}"
        else:
            what = f"unsure of {quoted(self.about, most=120)}" if self.about else "unsure"
            what += f" at {clock(self.at)}" if self.at else ""
        return f"{what}: {quoted(self.note, most=300)}" if self.note else what


@dataclass(frozen=True, slots=True)
class RepairedWindow:
    """One window after repair, with the positions of the originals that it came from.

    A text or time of None is unchanged. Empty text deletes, and empty sources insert.
    """

    sources: tuple[int, ...]
    text: str | None = None
    start: int | None = None
    end: int | None = None
    modes: tuple[str, ...] = ()
    fixes: tuple[Fix, ...] = ()
    """All the repair's fixes, on its first window only. Empty if `Repair.runs` gives the same."""

    @property
    def deletes(self) -> bool:
        return self.text is not None and not self.text.strip()

    def result(self, originals: Sequence[Window]) -> Window | None:
        """The window as corrected, or None if it was deleted."""
        if self.deletes:
            return None
        was = joined(originals[source] for source in self.sources)
        return Window(
            was.start if self.start is None else self.start,
            was.end if self.end is None else self.end,
            was.text if self.text is None else self.text,
        )


@dataclass(frozen=True, slots=True)
class Review:
    """The outcome of one pass, with any changes that the reviewer made."""

    outcome: Outcome
    changes: tuple[RepairedWindow, ...] = ()
    segmentation: bool = False
    note: str = ""
    """Why the pass was skipped."""
    unsure: tuple[Doubt, ...] = field(default=(), compare=False)
    """The reviewer's doubts. Two reviews that differ only in doubts are equal."""

    @property
    def has_verdict(self) -> bool:
        """Whether the review accepts or rejects, and was not skipped or withdrawn."""
        return self.outcome in VERDICTS


ACCEPTED = Review(Outcome.ACCEPTED)
WITHDRAWN = Review(Outcome.WITHDRAWN)


def review_of(
    originals: Sequence[Window], changes: Iterable[RepairedWindow], segmentation: bool = False
) -> Review:
    """A review in canonical form, so that equal work is stored, hashed and compared as equal."""
    given = list(changes)
    for change in given:
        check_sources(change, originals)
    given = _without_idle_deletions(given)
    uses = Counter(source for change in given for source in change.sources)
    minimal = [_minimal(change, originals, uses) for change in given]
    kept = sorted(filter(None, minimal), key=lambda change: _place(change, originals))
    if not kept and not segmentation:
        return ACCEPTED
    return Review(Outcome.REJECTED, tuple(kept), segmentation)


def check_sources(change: RepairedWindow, originals: Sequence[Window]) -> None:
    """Raise `BadValue` if a change names a window that the caption does not have."""
    for source in change.sources:
        if not 0 <= source < len(originals):
            raise BadValue(
                f"the source {source} is not a window of this caption, which has "
                f"{len(originals)}, counted from 0."
            )


def corrected(originals: Sequence[Window], review: Review) -> tuple[Window, ...]:
    """The windows as the review leaves them."""
    changed = {source for change in review.changes for source in change.sources}
    untouched = [window for position, window in enumerate(originals) if position not in changed]
    results = [change.result(originals) for change in review.changes]
    return in_time_order([*untouched, *filter(None, results)])


def with_review(caption: Caption, which: Pass, review: Review) -> Caption:
    """The caption with one pass corrected as the review says."""
    result = corrected(caption.originals(which), review)
    if which is Pass.OVERVIEW:
        return structs.replace(caption, overview=joined(result).text)
    return structs.replace(caption, windows=result)


def _without_idle_deletions(changes: list[RepairedWindow]) -> list[RepairedWindow]:
    """Drop the deletion of one part of a split. A surviving part takes over its modes."""
    surviving = [change for change in changes if not change.deletes]
    deletions = []
    for deletion in (change for change in changes if change.deletes):
        for index, heir in enumerate(surviving):
            if deletion.sources and set(deletion.sources) <= set(heir.sources):
                surviving[index] = replace(heir, modes=heir.modes + deletion.modes)
                break
        else:
            deletions.append(deletion)
    return surviving + deletions


def _minimal(
    change: RepairedWindow, originals: Sequence[Window], uses: Counter[int]
) -> RepairedWindow | None:
    """The change with only what differs from its sources; None if nothing does."""
    sources, modes = tuple(sorted(set(change.sources))), tuple(sorted(set(change.modes)))
    if change.deletes:
        return RepairedWindow(sources, "", modes=modes, fixes=change.fixes) if sources else None
    if not sources:
        return replace(change, modes=modes)
    was = joined(originals[source] for source in sources)
    if any(uses[source] > 1 for source in sources):
        part = change.result(originals) or was
        return RepairedWindow(sources, part.text or None, part.start, part.end, modes, change.fixes)
    text = change.text if change.text is not None and is_edit(was.text, change.text) else None
    start = None if change.start == was.start else change.start
    end = None if change.end == was.end else change.end
    if len(sources) == 1 and text is None and start is None and end is None:
        return None
    return RepairedWindow(sources, text, start, end, modes, change.fixes)


def _place(
    change: RepairedWindow, originals: Sequence[Window]
) -> tuple[int, int, tuple[int, ...], str]:
    window = change.result(originals) or joined(originals[source] for source in change.sources)
    return window.start, window.end, change.sources, window.text
