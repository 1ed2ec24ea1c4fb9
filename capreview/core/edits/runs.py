"""A repair's runs of changed words, by their places among its tokens."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from msgspec import Struct

from capreview.core.edits.alignment import WordAlignment, Words


class ChangedRun(Struct, frozen=True, gc=False):
    """The original's tokens from `start` to `stop`, which became those from `since` to `to`."""

    start: int
    stop: int
    since: int
    to: int
    before: str
    after: str
    continues: bool
    """Whether this run and the last rewrite one phrase, which kept a word or two by chance."""

    @property
    def removed(self) -> int:
        return self.stop - self.start

    @property
    def inserted(self) -> int:
        return self.to - self.since


def changed_runs(before: str, after: str) -> tuple[ChangedRun, ...]:
    """The runs that `WordAlignment` finds, in a form that is small enough to keep."""
    if before == after:
        return ()
    alignment = WordAlignment(before, after)
    old, new = alignment.old, alignment.new
    found: list[ChangedRun] = []
    corners = (alignment.corners(*pair) for pair in pairwise(alignment.matches))
    for (start, since), (stop, to) in chain.from_iterable(map(pairwise, corners)):
        if start < stop or since < to:
            size = max(stop - start, to - since)
            continues = bool(found) and _is_one_phrase(old, found[-1], start, size)
            texts = _written(old, start, stop), _written(new, since, to)
            found.append(ChangedRun(start, stop, since, to, *texts, continues))
    return tuple(found)


def by_phrase(runs: Sequence[ChangedRun]) -> Iterator[Sequence[ChangedRun]]:
    """The runs, grouped by the phrase that they rewrite."""
    firsts = [place for place, run in enumerate(runs) if not run.continues]
    return (runs[first:stop] for first, stop in pairwise([*firsts, len(runs)]))


def _is_one_phrase(old: Words, last: ChangedRun, start: int, size: int) -> bool:
    if 2 * (start - last.stop) >= max(last.removed, last.inserted) + size:
        return False
    return all(old.break_before(token) < 2 for token in range(last.stop, start + 1))


def _written(words: Words, first: int, stop: int) -> str:
    return words.text[slice(*words.span(first, stop))] if first < stop else ""
