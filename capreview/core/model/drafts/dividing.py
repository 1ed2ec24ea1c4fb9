"""Moving words between the halves of a split window, whose times stay as they are."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from capreview.core.edits.alignment import Span
from capreview.core.edits.tokens import lacks_spaces
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.drafts.editing import merged, split
from capreview.core.model.drafts.piece import Piece


class Redivision(NamedTuple):
    """A way to pass a sentence to the other half of a split."""

    way: int
    """1 for the next window, and -1 for the previous."""
    place: int
    """Where the current window's text would part."""
    carries_more: bool
    """Whether other sentences go too, since the words keep their order."""


def redivisions(draft: Draft, sentence: Span) -> Iterator[Redivision]:
    """The ways to move a sentence of the current window that leave the window some words."""
    text = draft.current.text
    before, after = bool(text[: sentence[0]].strip()), bool(text[sentence[1] :].strip())
    if after and _other_half(draft, -1):
        yield Redivision(-1, sentence[1], before)
    if before and _other_half(draft, 1):
        yield Redivision(1, sentence[0], after)


def redivided(draft: Draft, way: int, place: int) -> Draft:
    """The draft with one of its `redivisions` made."""
    other = _other_half(draft, way)
    assert other is not None
    first, second = (draft.current, other)[::way]
    whole = merged(replace(draft, cursor=first.id))
    join = len(first.text)
    if whole.current.text[join : join + 1] == " " and lacks_spaces(first.text[-4:]):
        whole = whole.with_changed(whole.current.spliced((join, join + 1), "", typed=False))
    if way < 0:
        place += len(whole.current.text) - len(second.text)
    halves = split(whole, first.end, place)
    return halves if way > 0 else replace(halves, cursor=halves.stops[halves.place + 1].id)


def _other_half(draft: Draft, way: int) -> Piece | None:
    if not 0 <= draft.place + way < len(draft.stops):
        return None
    other = draft.stops[draft.place + way]
    first, second = (draft.current, other)[::way]
    are_halves = first.sources and first.sources == second.sources and first.end == second.start
    whole = all(half.solid and half.start < half.end for half in (first, second))
    return other if are_halves and whole else None
