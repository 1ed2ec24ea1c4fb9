"""What a reviewer can do to a draft. Each function returns a new draft, or raises `BadValue`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum

from capreview.core.errors import BadValue
from capreview.core.model.caption import Pass, joined
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.drafts.piece import Piece
from capreview.core.model.review import Doubt

NEW_WINDOW_MS = 2000
_CLAUSE_END = re.compile(r"(?<=[.!?;,:])\s+|(?<=[。、，！？；])")
_ANY_END = re.compile(r"\s+|(?<=[\u3040-\u30ff\u4e00-\u9fff。、，！？；])(?=\w)")


class SaveBlocker(Enum):
    """What keeps a piece from being saved."""

    MODE = "mode"
    FIX = "fix"
    TEXT = "text"
    SPAN = "span"


def blocker_of(draft: Draft, piece: Piece) -> SaveBlocker | None:
    """What a piece needs before it can be saved, if anything."""
    repair = draft.repair_of(piece)
    if repair is None:
        if not piece.sources and not piece.is_gap:
            return SaveBlocker.TEXT
        return SaveBlocker.FIX if piece.modes else None
    if repair.moved and piece.end <= piece.start and piece in repair.results:
        return SaveBlocker.SPAN
    return SaveBlocker.MODE if repair.lacking else None


def selected(draft: Draft, identity: int, *, seen: bool = True) -> Draft:
    """Move to another piece. `seen` is whether all of the piece being left has been in view."""
    if identity == draft.cursor:
        return draft
    left = replace(draft.current, seen=seen or draft.current.seen)
    return replace(draft.with_changed(left), cursor=identity)


def accepted(draft: Draft) -> Draft:
    """The draft with its current piece accepted."""
    return draft.with_changed(replace(draft.current, accepted=True))


def next_stop(draft: Draft) -> Piece | None:
    """The stop after the current stop; or at the end, any that was missed or is unfinished."""
    return draft.stops[draft.place + 1] if draft.place + 1 < len(draft.stops) else owed_stop(draft)


def owed_stop(draft: Draft) -> Piece | None:
    """The first other stop that was missed or is unfinished."""
    owed = (s for s in draft.stops if s.id != draft.cursor and (not s.seen or blocker_of(draft, s)))
    return next(owed, None)


def retimed(draft: Draft, start: int, end: int, *, pull_neighbours: bool = False) -> Draft:
    """Give the current piece new times. With `pull_neighbours`, a shared boundary moves too."""
    piece = _window(draft)
    changed = [replace(piece, start=start, end=end)]
    for other in draft.pieces if pull_neighbours and piece.solid else ():
        if other.id != piece.id and other.solid and other.start < other.end:
            if other.end == piece.start != start and other.start < start:
                changed.append(replace(other, end=start))
            elif other.start == piece.end != end and end < other.end:
                changed.append(replace(other, start=end))
    return draft.with_changed(*changed)


def split(draft: Draft, time: int, caret: int | None = None) -> Draft:
    """Split the current window at `time`, and its text at `caret` or a fitting place."""
    piece = _window(draft)
    if piece.open_gap or not piece.start < time < piece.end:
        raise BadValue("Put the playhead inside a window to split it.")
    end, start = _division(piece.text, (time - piece.start) / (piece.end - piece.start), caret)
    early = tuple(choice for choice in piece.choices if choice.start <= start)
    late = tuple(choice.moved(-start) for choice in piece.choices if choice.end > start)
    first = replace(piece, end=time, text=piece.text[:end], is_gap=False, choices=early)
    second = Piece(
        _fresh_id(draft),
        piece.sources,
        time,
        piece.end,
        piece.text[start:],
        piece.modes,
        choices=late,
    )
    return draft.with_pieces([*_without(draft, piece), first, second])


def merged(draft: Draft) -> Draft:
    """The draft with its current window and the next made one."""
    piece = _window(draft)
    later = draft.stops[draft.place + 1 :]
    other = next((each for each in later if each.solid), None)
    if other is None or piece.open_gap:
        raise BadValue("Merging needs a window here, and another after it.")
    both = joined([piece.window, other.window])
    sources = tuple(sorted({*piece.sources, *other.sources}))
    modes = tuple(sorted({*piece.modes, *other.modes}))
    shift = len(both.text) - len(other.text)
    choices = (*piece.choices, *(choice.moved(shift) for choice in other.choices))
    one = Piece(piece.id, sources, both.start, both.end, both.text, modes, choices=choices)
    return draft.with_pieces([*_without(draft, piece, other), one])


def inserted(draft: Draft, time: int, duration: int | None) -> Draft:
    """Add a window at `time`. If the reviewer is on a gap, the gap becomes the window."""
    _windows_only(draft)
    if draft.current.open_gap and draft.current.start <= time < draft.current.end:
        return draft
    solid = [piece for piece in draft.pieces if piece.solid]
    if any(piece.start <= time < piece.end for piece in solid):
        start, end = time, min(time + NEW_WINDOW_MS, duration or time + NEW_WINDOW_MS)
    else:
        start = max((piece.end for piece in solid if piece.end <= time), default=0)
        following = (piece.start for piece in solid if piece.start > time)
        end = min(following, default=duration or time + NEW_WINDOW_MS)
    new = Piece(_fresh_id(draft), (), start, max(end, start + 1), "")
    return draft.with_pieces([*draft.pieces, new], new.id)


def deleted(draft: Draft) -> Draft:
    """Delete the current window, or bring it back if it is already deleted."""
    _windows_only(draft)
    piece = draft.current
    if piece.open_gap:
        raise BadValue("There is no window here to delete.")
    if piece.sources:
        return draft.with_changed(replace(piece, deleted=not piece.deleted))
    return reverted(draft)


def reverted(draft: Draft) -> Draft:
    """The current piece, and any that it was split from or merged with, as the model wrote them."""
    piece = draft.current
    if piece.is_gap:
        return draft.with_changed(replace(piece, text="", modes=(), choices=()))
    if not piece.sources:
        neighbour = draft.stops[draft.place - 1 if draft.place else 1]
        return draft.with_pieces(_without(draft, piece), neighbour.id)
    repair = draft.repair_of(piece)
    sources = sorted({s for each in (repair.pieces if repair else [piece]) for s in each.sources})
    fresh = _fresh_id(draft)
    restored = [
        Piece(fresh + n if n else piece.id, (source,), w.start, w.end, w.text)
        for n, source in enumerate(sources)
        for w in [draft.originals[source]]
    ]
    return draft.with_pieces(
        [*(p for p in draft.pieces if not {*p.sources} & {*sources}), *restored]
    )


def skipped(draft: Draft, pieces: Iterable[Piece]) -> Draft:
    """The draft with these windows left unjudged, for the reason in its skip note."""
    own = [replace(piece, seen=True) for piece in pieces]
    sources = tuple(sorted({source for piece in own for source in piece.sources}))
    doubt = Doubt(draft.skip_note.strip(), at=max(0, draft.current.start), skipped=sources)
    return replace(draft.with_changed(*own), skip_note="", unsure=(*draft.unsure, doubt))


def _windows_only(draft: Draft) -> None:
    if draft.which is Pass.OVERVIEW:
        raise BadValue("Windows are changed once the overviews are done.")


def _window(draft: Draft) -> Piece:
    _windows_only(draft)
    if draft.current.deleted:
        raise BadValue("This window is deleted. Delete it again to bring it back.")
    return draft.current


def _without(draft: Draft, *gone: Piece) -> list[Piece]:
    return [piece for piece in draft.pieces if piece not in gone]


def _fresh_id(draft: Draft) -> int:
    return max(piece.id for piece in draft.pieces) + 1


def _division(text: str, share: float, caret: int | None) -> tuple[int, int]:
    """Where the first part ends and the second starts, never inside a word.

    With no caret, that is the end of a clause if there is one, as near to `share` as may be.
    """
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    if caret is not None and first < caret < last:
        near, boundaries = float(caret), [_ANY_END]
    else:
        near, boundaries = share * len(text), [_CLAUSE_END, _ANY_END]
    for boundary in boundaries:
        if inside := [m for m in boundary.finditer(text) if m.start() > first and m.end() < last]:
            return min(inside, key=lambda m: max(m.start() - near, near - m.end())).span()
    return len(text), len(text)
