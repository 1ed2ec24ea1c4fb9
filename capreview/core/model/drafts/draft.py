"""The review being edited: one pass of one caption, as a value."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from capreview.core.model.caption import Caption, Pass, Window, joined
from capreview.core.model.drafts.open_repair import OpenRepair
from capreview.core.model.drafts.piece import Piece
from capreview.core.model.flags import LONGEST_UNREMARKED_GAP, uncovered
from capreview.core.model.modes import SEGMENTATION, TIMING
from capreview.core.model.repairs import repairs_in, runs_with_modes, with_fixes_in_form
from capreview.core.model.review import ACCEPTED, Doubt, Outcome, RepairedWindow, Review, review_of

_repair = lru_cache(maxsize=256)(OpenRepair)


class _Order:
    """An index of a draft's pieces. Typing reuses it, so that a key costs little in a long pass."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.places = {piece.id: place for place, piece in enumerate(pieces)}
        self.users: dict[int, list[int]] = defaultdict(list)
        """The places of the pieces that came from each original."""
        for place, piece in enumerate(pieces):
            for source in piece.sources:
                self.users[source].append(place)
        self.has_gaps = any(piece.is_gap for piece in pieces)

    def linked(self, pieces: Sequence[Piece], place: int) -> list[int]:
        found = [place]
        for each in found:
            others = {other for source in pieces[each].sources for other in self.users[source]}
            found += others.difference(found)
        return sorted(found)


@dataclass(frozen=True)
class Draft:
    """One pass as the reviewer has edited it so far, with the piece that they are on."""

    which: Pass
    originals: tuple[Window, ...]
    pieces: tuple[Piece, ...]
    """The pieces in time order."""
    cursor: int
    """The id of the current piece."""
    segmentation: bool = False
    skip_note: str = ""
    unsure: tuple[Doubt, ...] = ()

    @property
    def current(self) -> Piece:
        return self.piece(self.cursor)

    def piece(self, identity: int) -> Piece:
        return self.pieces[self._order.places[identity]]

    @cached_property
    def stops(self) -> tuple[Piece, ...]:
        """The pieces that the reviewer visits: all except gaps that a window now covers."""
        if not self._order.has_gaps:
            return self.pieces
        return tuple(
            piece
            for piece in self.pieces
            if not piece.open_gap or piece.id == self.cursor or self._still_open(piece)
        )

    @cached_property
    def place(self) -> int:
        """The current piece's place among the stops."""
        if not self._order.has_gaps:
            return self._order.places[self.cursor]
        return next(place for place, stop in enumerate(self.stops) if stop.id == self.cursor)

    @cached_property
    def changed(self) -> list[Piece]:
        """The pieces that are not as the model wrote them."""
        return [piece for piece in self.pieces if self._differs(piece)]

    @property
    def has_work(self) -> bool:
        """Whether the draft holds anything that the reviewer would miss."""
        return bool(self.skip_note or self.unsure or any(map(self.repair_of, self.changed)))

    @cached_property
    def review(self) -> Review:
        """The review that saving now would record. Skipped windows never pass for accepted."""
        changes = [change for repair in self.repairs() for change in self._changes(repair)]
        review = review_of(self.originals, changes, self.segmentation)
        if review == ACCEPTED and (notes := [d.note for d in self.unsure if d.skipped]):
            review = Review(Outcome.SKIPPED, note=" ".join(filter(None, notes)))
        return replace(with_fixes_in_form(self.originals, review), unsure=self.unsure)

    def repairs(self) -> Iterator[OpenRepair]:
        """Each repair once, in time order."""
        done: set[int] = set()
        for piece in self.changed:
            if piece.id not in done and (repair := self.repair_of(piece)):
                done.update(each.id for each in repair.pieces)
                yield repair

    def repair_of(self, piece: Piece) -> OpenRepair | None:
        """The repair that a piece is part of, if it is changed."""
        return self._current_repair if piece is self.current else self._find_repair(piece)

    @cached_property
    def _current_repair(self) -> OpenRepair | None:
        """Kept, because the desk asks for it many times on each key."""
        return self._find_repair(self.current)

    def _find_repair(self, piece: Piece) -> OpenRepair | None:
        places = self._order.linked(self.pieces, self._order.places[piece.id])
        if len(places) == 1 and not self._differs(piece):
            return None
        pieces = tuple(self.pieces[place] for place in places)
        sources = sorted({source for each in pieces for source in each.sources})
        modes = tuple(sorted({mode for each in pieces for mode in self.modes_of(each)}))
        originals = tuple(self.originals[source] for source in sources)
        repair = _repair(originals, pieces, modes, self.segmentation)
        return repair if repair.edited else None

    def was(self, piece: Piece) -> Window:
        """The original windows that a piece came from, joined into one."""
        return joined(self.originals[source] for source in piece.sources)

    def is_skipped(self, piece: Piece) -> bool:
        return any(not set(doubt.skipped).isdisjoint(piece.sources) for doubt in self.unsure)

    def with_pieces(self, pieces: Iterable[Piece], cursor: int | None = None) -> "Draft":
        """A draft of these pieces, put in time order."""
        cursor = self.cursor if cursor is None else cursor
        return replace(self, pieces=_ordered(pieces), cursor=cursor)

    def with_changed(self, *changed: Piece) -> "Draft":
        """A draft in which the given pieces replace those with the same ids."""
        pieces = list(self.pieces)
        for piece in changed:
            pieces[self._order.places[piece.id]] = piece
        if any(_rank(piece) != _rank(self.piece(piece.id)) for piece in changed):
            return self.with_pieces(pieces)
        draft = replace(self, pieces=tuple(pieces))
        vars(draft)["_order"] = self._order
        if "changed" in vars(self):
            ids = {piece.id for piece in (*self.changed, *changed)}
            own = (pieces[place] for place in sorted(map(self._order.places.__getitem__, ids)))
            vars(draft)["changed"] = [piece for piece in own if self._differs(piece)]
        return draft

    def modes_of(self, piece: Piece) -> tuple[str, ...]:
        """A piece's modes, or its neighbour's Timing if it only followed a shared boundary."""
        if piece.modes or len(piece.sources) != 1:
            return piece.modes
        was = self.originals[piece.sources[0]]
        if (piece.start, piece.end) == (was.start, was.end):
            return ()
        others = (other for other in self.changed if piece.sources[0] not in other.sources)
        timed = [other for other in others if TIMING in other.modes]
        start_follows = piece.start == was.start or any(o.end == piece.start for o in timed)
        end_follows = piece.end == was.end or any(o.start == piece.end for o in timed)
        return (TIMING,) if start_follows and end_follows else ()

    @cached_property
    def _order(self) -> _Order:
        return _Order(self.pieces)

    def _differs(self, piece: Piece) -> bool:
        if len(piece.sources) != 1:
            return bool(piece.sources or piece.text.strip())
        was = self.originals[piece.sources[0]]
        return piece.deleted or (piece.text, piece.start, piece.end) != (
            was.text,
            was.start,
            was.end,
        )

    def _changes(self, repair: OpenRepair) -> Iterator[RepairedWindow]:
        """A repair's windows. The first survivor carries the fixes, and modes no piece has."""
        first = (repair.results or repair.pieces)[0]
        fixes = tuple(change.fix for change in repair.fixes)
        more = {mode for fix in fixes for mode in fix.modes} - {*repair.modes, SEGMENTATION}
        for piece in repair.pieces:
            if piece not in repair.results:
                change = RepairedWindow(piece.sources, "", modes=piece.modes)
            else:
                text = piece.text if piece.text.strip() else None
                change = RepairedWindow(
                    piece.sources, text, piece.start, piece.end, self.modes_of(piece)
                )
            if piece is first:
                change = replace(change, modes=(*change.modes, *more), fixes=fixes)
            yield change

    def _still_open(self, gap: Piece) -> bool:
        reached = gap.start
        for piece in self.changed:
            if piece.solid and piece.start < gap.end and piece.end > reached:
                if piece.start - reached > LONGEST_UNREMARKED_GAP:
                    return True
                reached = piece.end
        return gap.end - reached > LONGEST_UNREMARKED_GAP


def draft_of(
    caption: Caption, which: Pass, saved: Review | None = None, duration: int | None = None
) -> Draft:
    """A pass as the model wrote it, or as a saved review left it. `duration` is the clip's."""
    return draft_from(caption.originals(which), which, saved, duration)


def draft_from(
    originals: tuple[Window, ...],
    which: Pass,
    saved: Review | None = None,
    duration: int | None = None,
) -> Draft:
    """A pass as a saved review left it, made from the pass's original windows."""
    review = saved or ACCEPTED
    changed = {source for change in review.changes for source in change.sources}
    untouched = [
        RepairedWindow((source,)) for source in range(len(originals)) if source not in changed
    ]
    seen = saved is not None and saved.has_verdict
    pieces = []
    for change in [*untouched, *review.changes]:
        w = change.result(originals) or joined(originals[source] for source in change.sources)
        pieces.append(
            Piece(0, change.sources, w.start, w.end, w.text, change.modes, change.deletes)
        )
    pieces += _gaps(originals, which, duration)
    numbered = [
        replace(piece, id=n, seen=seen, accepted=seen) for n, piece in enumerate(_ordered(pieces))
    ]
    if which is Pass.OVERVIEW and numbered[0].deleted:
        numbered = [replace(numbered[0], text="", deleted=False)]
    draft = Draft(
        which, originals, tuple(numbered), 0, review.segmentation, review.note, review.unsure
    )
    if not review.changes:
        return draft
    first = next(p for p in draft.pieces if not p.open_gap or draft._still_open(p))
    return _with_saved_fixes(replace(draft, cursor=first.id), review)


def with_gaps(draft: Draft, duration: int | None) -> Draft:
    """A stored draft with the gaps that it lacks, as when its clip's length was not yet known."""
    own = [piece for piece in draft.pieces if piece.is_gap]
    spans = {(piece.start, piece.end) for piece in own}
    lacking = [
        gap
        for gap in _gaps(draft.originals, draft.which, duration)
        if (gap.start, gap.end) not in spans
        and not any(piece.start < gap.end and gap.start < piece.end for piece in own)
    ]
    if not lacking:
        return draft
    fresh = max(piece.id for piece in draft.pieces) + 1
    added = (replace(gap, id=identity) for identity, gap in enumerate(lacking, fresh))
    return draft.with_pieces([*draft.pieces, *added])


def _gaps(originals: tuple[Window, ...], which: Pass, duration: int | None) -> list[Piece]:
    found = uncovered(originals, duration) if which is Pass.WINDOWS else []
    return [Piece(0, (), gap.start, gap.end, "", is_gap=True) for gap in found]


def _with_saved_fixes(draft: Draft, review: Review) -> Draft:
    saved = {each.sources or each.results: each for each in repairs_in(draft.originals, review)}
    pieces = []
    for opened in draft.repairs():
        sources = tuple(sorted({source for piece in opened.pieces for source in piece.sources}))
        if opened.fixes and (repair := saved.get(sources or (opened.pieces[0].window,))):
            modes = (fix.modes for fix in runs_with_modes(repair))
            pieces += opened.with_modes(dict(enumerate(modes)))
    return draft.with_changed(*pieces)


def _rank(piece: Piece) -> tuple[int, int, tuple[int, ...], int]:
    return piece.start, piece.end, piece.sources, piece.id


def _ordered(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    return tuple(sorted(pieces, key=_rank))
