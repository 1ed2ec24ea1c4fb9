"""What a reviewer can do to a draft. Each returns a new one, or raises `BadValue`."""

import re
from dataclasses import replace
from enum import Enum

from capreview.errors import BadValue
from capreview.model.caption import Pass, joined
from capreview.model.draft import Draft, Piece
from capreview.model.modes import SEGMENTATION

NEW_WINDOW_MS = 2000
_CLAUSE_END = re.compile(r"(?<=[.!?;,:])\s+|(?<=[。、，！？；])")
_WORD_END = re.compile(r"\s+|(?<=[\u3040-\u30ff\u4e00-\u9fff])(?=\w)")


class Lack(Enum):
    """What keeps a piece from being saved."""

    MODE = "mode"
    FIX = "fix"
    TEXT = "text"
    SPAN = "span"


def lack_of(draft: Draft, piece: Piece) -> Lack | None:
    """What a piece needs before it can be saved, if anything."""
    rewrite = draft.rewrite_of(piece)
    if rewrite is None:
        if not piece.sources and not piece.is_gap:
            return Lack.TEXT
        return Lack.FIX if piece.modes else None
    if rewrite.moved and piece.end <= piece.start and piece.window in rewrite.results:
        return Lack.SPAN
    return Lack.MODE if rewrite.lacks_mode else None


def selected(draft: Draft, identity: int) -> Draft:
    """Move to another piece. The one that is left counts as seen."""
    if identity == draft.cursor:
        return draft
    return replace(draft.with_changed(replace(draft.current, seen=True)), cursor=identity)


def accepted(draft: Draft) -> Draft:
    """The draft with its current piece accepted."""
    return draft.with_changed(replace(draft.current, accepted=True))


def next_stop(draft: Draft) -> Piece | None:
    """The stop after this one; at the end, any that was missed or is unfinished."""
    after = draft.stops[draft.stops.index(draft.current) + 1 :]
    owed = (s for s in draft.stops if s.id != draft.cursor and (not s.seen or lack_of(draft, s)))
    return after[0] if after else next(owed, None)


def retyped(draft: Draft, text: str) -> Draft:
    """The draft with a new text for its current piece."""
    return draft.with_changed(replace(draft.current, text=text, deleted=False))


def toggled(draft: Draft, mode: str) -> Draft:
    """The draft with a failure mode switched, on the current piece or for segmentation the pass."""
    if mode == SEGMENTATION:
        if draft.which is Pass.OVERVIEW:
            raise BadValue("Segmentation is judged in the window pass.")
        return replace(draft, segmentation=not draft.segmentation)
    modes = set(draft.current.modes) ^ {mode}
    return draft.with_changed(replace(draft.current, modes=tuple(sorted(modes))))


def retimed(draft: Draft, start: int, end: int, *, pull_neighbours: bool = False) -> Draft:
    """With `pull_neighbours`, a boundary shared with another window moves as one."""
    piece = _window(draft)
    changed = [replace(piece, start=start, end=end)]
    for other in draft.pieces if pull_neighbours and piece.solid else ():
        if other.id != piece.id and other.solid and other.start < other.end:
            if other.end == piece.start != start and other.start < start:
                changed.append(replace(other, end=start))
            elif other.start == piece.end != end and end < other.end:
                changed.append(replace(other, start=end))
    return draft.with_changed(*changed)


def split(draft: Draft, time: int) -> Draft:
    """The text is divided too, so that a split alone changes no word."""
    piece = _window(draft)
    if piece.open_gap or not piece.start < time < piece.end:
        raise BadValue("Put the playhead inside a window to split it.")
    head, tail = _divided(piece.text, (time - piece.start) / (piece.end - piece.start))
    first = replace(piece, end=time, text=head, is_gap=False)
    second = replace(first, id=_fresh_id(draft), start=time, end=piece.end, text=tail)
    second = replace(second, seen=False, accepted=False)
    return draft.with_pieces([*_without(draft, piece), first, second])


def merged(draft: Draft) -> Draft:
    """The draft with its current window and the next made one."""
    piece = _window(draft)
    later = draft.pieces[draft.pieces.index(piece) + 1 :]
    other = next((each for each in later if each.solid), None)
    if other is None or piece.open_gap:
        raise BadValue("Merging needs a window here, and another after it.")
    both = joined([piece.window, other.window])
    sources = tuple(sorted({*piece.sources, *other.sources}))
    modes = tuple(sorted({*piece.modes, *other.modes}))
    one = Piece(piece.id, sources, both.start, both.end, both.text, modes)
    return draft.with_pieces([*_without(draft, piece, other), one])


def inserted(draft: Draft, time: int, duration: int | None) -> Draft:
    """A new window at the playhead. In a gap that the reviewer is on, the gap becomes it."""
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
    """Deleting a deleted window brings it back."""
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
        return draft.with_changed(replace(piece, text="", modes=()))
    if not piece.sources:
        place = draft.stops.index(piece)
        neighbour = draft.stops[place - 1 if place else 1]
        return draft.with_pieces(_without(draft, piece), neighbour.id)
    rewrite = draft.rewrite_of(piece)
    sources = rewrite.sources if rewrite else piece.sources
    fresh = _fresh_id(draft)
    restored = [
        Piece(fresh + n if n else piece.id, (source,), w.start, w.end, w.text)
        for n, source in enumerate(sources)
        for w in [draft.originals[source]]
    ]
    return draft.with_pieces(
        [*(p for p in draft.pieces if not {*p.sources} & {*sources}), *restored]
    )


def _windows_only(draft: Draft) -> None:
    if draft.which is Pass.OVERVIEW:
        raise BadValue("Windows are changed in the window pass.")


def _window(draft: Draft) -> Piece:
    _windows_only(draft)
    if draft.current.deleted:
        raise BadValue("This window is deleted. Delete it again to bring it back.")
    return draft.current


def _without(draft: Draft, *gone: Piece) -> list[Piece]:
    return [piece for piece in draft.pieces if piece not in gone]


def _fresh_id(draft: Draft) -> int:
    return max(piece.id for piece in draft.pieces) + 1


def _divided(text: str, share: float) -> tuple[str, str]:
    """At the end of a clause if there is one, else of a word, as near to `share` as may be."""
    text = text.strip()
    for boundary in (_CLAUSE_END, _WORD_END):
        if inside := [m for m in boundary.finditer(text) if m.start() > 0 and m.end() < len(text)]:
            best = min(inside, key=lambda match: abs(match.start() - share * len(text)))
            return text[: best.start()], text[best.end() :]
    return text, ""
