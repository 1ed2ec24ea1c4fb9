"""Two repairs of one text: whether they fix the same places, and both applied at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import TYPE_CHECKING

from capreview.core.edits.tokens import token_pattern, tokens

if TYPE_CHECKING:
    import regex

_SENTENCE_ENDS = frozenset(".!?。！？؟")


@dataclass(frozen=True, slots=True)
class _Splice:
    """Puts `pieces` in the place of the original's pieces from `start` up to `end`."""

    start: int
    end: int
    pieces: tuple[str, ...]
    text: str
    """The pieces as they were typed, with the white space on both sides."""
    changes_words: bool

    @property
    def size(self) -> int:
        return max(self.end - self.start, len(self.pieces))

    def repeats(self, other: "_Splice") -> bool:
        return (self.start, self.end, self.pieces) == (other.start, other.end, other.pieces)


class _Pieces:
    """A text as its words and punctuation marks."""

    def __init__(self, text: str) -> None:
        found = list(_piece_pattern().finditer(text))
        self.text, self.pieces = text, [match.group() for match in found]
        self._starts = [*(match.start() for match in found), len(text)]
        self._ends = [0, *(match.end() for match in found)]

    def span(self, start: int, end: int) -> slice:
        """Where these pieces are in the text, with the white space on both sides."""
        return slice(self._ends[start], self._starts[end])

    def begins_sentence(self, place: int) -> bool:
        return place == 0 or self.pieces[place - 1] in _SENTENCE_ENDS


def same_places(original: str, first: str, second: str) -> bool:
    """Whether each run of words that one correction changed meets a run that the other changed."""
    old = _Pieces(original)
    one, other = (_places(old, text) for text in (first, second))
    return all(
        any(start <= to and since <= end for since, to in theirs)
        for own, theirs in ((one, other), (other, one))
        for start, end in own
    )


def places_met(original: str, first: str, second: str) -> list[bool]:
    """For each run of words that `first` changed, whether `second` changed that place too.

    Words that were left out may be put in anywhere.
    """
    old = _Pieces(original)
    one, other = (_places(old, text) for text in (first, second))
    return [
        any((start <= to and since <= end) or (start == end and since == to) for since, to in other)
        for start, end in one
    ]


def _places(old: _Pieces, corrected: str) -> list[tuple[int, int]]:
    return [_reach(run) for run in _runs(old, corrected) if any(s.changes_words for s in run)]


def combined(original: str, first: str, second: str) -> str:
    """The text `first`, plus each fix in `second` that collides with no fix in `first`."""
    old = _Pieces(original)
    kept = _runs(old, first)
    taken = [splice for run in kept for splice in run]
    added: list[_Splice] = []
    for run in _runs(old, second):
        new = [splice for splice in run if not any(map(splice.repeats, taken))]
        rivals = ([s for s in own if not any(map(s.repeats, run))] for own in kept)
        if any(s.changes_words for s in new) and not any(_collide(new, r) for r in rivals if r):
            added += new
    return _applied(old, [*taken, *added]) if added else first


def _runs(old: _Pieces, corrected: str) -> list[list[_Splice]]:
    """The splices from `old` to `corrected`, grouped by the phrase that they rewrite.

    A rewritten phrase keeps a word or two by chance, and half of it would make no sense.
    """
    runs: list[list[_Splice]] = []
    for splice in _splices(old, _Pieces(corrected)):
        if runs and _one_phrase(old, runs[-1], splice):
            runs[-1].append(splice)
        else:
            runs.append([splice])
    return runs


def _one_phrase(old: _Pieces, run: Sequence[_Splice], following: _Splice) -> bool:
    last = run[-1]
    if any(map(old.begins_sentence, range(max(1, last.end), following.start + 1))):
        return False
    return 2 * (following.start - last.end) < last.size + following.size


def _splices(old: _Pieces, new: _Pieces) -> list[_Splice]:
    # The longest blocks first, which keeps a cut sentence whole where the fewest edits may not.
    matcher = SequenceMatcher(None, old.pieces, new.pieces, autojunk=False)
    found: list[_Splice] = []
    for kind, start, end, since, to in matcher.get_opcodes():
        if kind == "equal":
            continue
        room = start - (found[-1].end + 1 if found else 0)
        back = 0
        if kind != "replace":
            back = _slide(old, start, end, room) if since == to else _slide(new, since, to, room)
        start, end, since, to = start - back, end - back, since - back, to - back
        was, now = old.text[old.span(start, end)], new.text[new.span(since, to)]
        pieces = tuple(new.pieces[since:to])
        found.append(_Splice(start, end, pieces, now, tokens(was) != tokens(now)))
    return found


def _slide(text: _Pieces, start: int, end: int, room: int) -> int:
    """How far back a cut or an addition can equally be put, so that it begins a sentence."""
    for back in range(room + 1):
        if text.begins_sentence(start - back):
            return back
        if text.pieces[start - back - 1] != text.pieces[end - back - 1]:
            break
    return 0


def _reach(run: Sequence[_Splice]) -> tuple[int, int]:
    return run[0].start, run[-1].end


def _collide(one: Sequence[_Splice], other: Sequence[_Splice]) -> bool:
    (start, end), (since, to) = _reach(one), _reach(other)
    if (start < to and since < end) or (start, end) == (since, to):
        return True
    # Side by side, they collide only if both bring in the same word.
    first, second = ({word for s in run for word in tokens(s.text)} for run in (one, other))
    return (start == to or since == end) and not first.isdisjoint(second)


def _applied(old: _Pieces, splices: Sequence[_Splice]) -> str:
    text, reached = "", 0
    for splice in sorted(splices, key=lambda each: (each.start, each.end)):
        span = old.span(splice.start, splice.end)
        if span.start < reached:  # Two splices share the white space between them.
            text = text.rstrip()
        text += old.text[reached : span.start] + splice.text
        reached = span.stop
    return (text + old.text[reached:]).strip()


@cache
def _piece_pattern() -> "regex.Pattern[str]":
    import regex

    return regex.compile(rf"{token_pattern().pattern}|\S", regex.V1)
