"""The review being edited: one pass of one caption, as a value."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from capreview.model.caption import Caption, Pass, Window, joined
from capreview.model.flags import LONGEST_UNREMARKED_GAP, gaps
from capreview.model.repairs import Rewrite, rewrites
from capreview.model.review import ACCEPTED, Change, Review, review_of

TIMING = "timing"


@dataclass(frozen=True, slots=True)
class Piece:
    """One of the reviewer's windows. A gap is a piece too, which typing turns into a window."""

    id: int
    sources: tuple[int, ...]
    start: int
    end: int
    text: str
    modes: tuple[str, ...] = ()
    deleted: bool = False
    is_gap: bool = False
    seen: bool = False
    accepted: bool = False
    """Left by confirming it, and not just by moving on."""

    @property
    def window(self) -> Window:
        return Window(self.start, self.end, self.text)

    @property
    def open_gap(self) -> bool:
        """Whether this is a gap that the reviewer has not filled."""
        return self.is_gap and not self.text.strip()

    @property
    def solid(self) -> bool:
        """Whether it stands as a window on the timeline."""
        return not self.deleted and not self.open_gap


@dataclass(frozen=True)
class Draft:
    """One pass as the reviewer has it so far, with the piece that they are on."""

    which: Pass
    originals: tuple[Window, ...]
    pieces: tuple[Piece, ...]
    """In time order."""
    cursor: int
    """The id of the current piece."""
    segmentation: bool = False
    skip_note: str = ""

    @cached_property
    def current(self) -> Piece:
        return self.piece(self.cursor)

    def piece(self, identity: int) -> Piece:
        return next(piece for piece in self.pieces if piece.id == identity)

    @cached_property
    def stops(self) -> tuple[Piece, ...]:
        """What the reviewer visits: every piece, but for gaps that they have since covered."""
        return tuple(
            piece
            for piece in self.pieces
            if not piece.open_gap or piece.id == self.cursor or self._still_open(piece)
        )

    @cached_property
    def review(self) -> Review:
        """The review that saving now would record."""
        return review_of(
            self.originals, filter(None, map(self._change, self.pieces)), self.segmentation
        )

    @cached_property
    def _rewrites(self) -> dict[int | Window, Rewrite]:
        found = rewrites(self.originals, self.review)
        return {key: each for each in found for key in each.sources or each.results}

    def rewrite_of(self, piece: Piece) -> Rewrite | None:
        """The repair that a piece is part of, if it is changed."""
        return self._rewrites.get(piece.sources[0] if piece.sources else piece.window)

    def was(self, piece: Piece) -> Window:
        """The original windows that a piece came from, joined into one."""
        return joined(self.originals[source] for source in piece.sources)

    def with_pieces(self, pieces: Iterable[Piece], cursor: int | None = None) -> "Draft":
        """A draft of these pieces, put in time order."""
        cursor = self.cursor if cursor is None else cursor
        return replace(self, pieces=_ordered(pieces), cursor=cursor)

    def with_changed(self, *changed: Piece) -> "Draft":
        """A draft in which these replace the pieces with the same ids."""
        by_id = {piece.id: piece for piece in changed}
        return self.with_pieces(by_id.get(piece.id, piece) for piece in self.pieces)

    def modes_of(self, piece: Piece) -> tuple[str, ...]:
        """A window that only followed a shared boundary shares its neighbour's timing error."""
        if piece.modes or len(piece.sources) != 1:
            return piece.modes
        was = self.originals[piece.sources[0]]
        if piece.text != was.text or piece.window == was:
            return ()
        timed = [other for other in self.pieces if TIMING in other.modes]
        start_follows = piece.start == was.start or any(o.end == piece.start for o in timed)
        end_follows = piece.end == was.end or any(o.start == piece.end for o in timed)
        return (TIMING,) if start_follows and end_follows else ()

    def _change(self, piece: Piece) -> Change | None:
        if piece.deleted:
            return Change(piece.sources, "", modes=piece.modes)
        was = self.was(piece)
        if len(piece.sources) == 1 and piece.window == was and not self._is_split(piece):
            return None
        # A window that the model left blank is not deleted by staying blank.
        text = (
            None if piece.sources and not (piece.text.strip() or was.text.strip()) else piece.text
        )
        return Change(piece.sources, text, piece.start, piece.end, self.modes_of(piece))

    @cached_property
    def _shared_sources(self) -> set[int]:
        used: set[int] = set()
        shared: set[int] = set()
        for piece in self.pieces:
            shared.update(used.intersection(piece.sources))
            used.update(piece.sources)
        return shared

    def _is_split(self, piece: Piece) -> bool:
        return not self._shared_sources.isdisjoint(piece.sources)

    def _still_open(self, gap: Piece) -> bool:
        reached = gap.start
        for piece in self.pieces:
            if piece.solid and piece.start < gap.end and piece.end > reached:
                if piece.start - reached > LONGEST_UNREMARKED_GAP:
                    return True
                reached = piece.end
        return gap.end - reached > LONGEST_UNREMARKED_GAP


def draft_of(caption: Caption, which: Pass, saved: Review | None = None) -> Draft:
    """A pass as the model wrote it, or as a saved review left it."""
    originals, review = caption.originals(which), saved or ACCEPTED
    changed = {source for change in review.changes for source in change.sources}
    untouched = [Change((source,)) for source in range(len(originals)) if source not in changed]
    seen = saved is not None and saved.has_verdict
    pieces = []
    for change in [*untouched, *review.changes]:
        w = change.result(originals) or joined(originals[source] for source in change.sources)
        pieces.append(
            Piece(0, change.sources, w.start, w.end, w.text, change.modes, change.deletes)
        )
    pieces += [Piece(0, (), gap.start, gap.end, "", is_gap=True) for gap in gaps(originals)]
    numbered = [
        replace(piece, id=n, seen=seen, accepted=seen) for n, piece in enumerate(_ordered(pieces))
    ]
    if which is Pass.OVERVIEW and numbered[0].deleted:
        numbered = [replace(numbered[0], text="", deleted=False)]
    return Draft(which, originals, tuple(numbered), 0, review.segmentation, review.note)


def _ordered(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    return tuple(
        sorted(pieces, key=lambda piece: (piece.start, piece.end, piece.sources, piece.id))
    )
