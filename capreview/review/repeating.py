"""The offer to change a replaced word wherever else it stands in the pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from capreview.core.edits.alignment import Span
from capreview.core.edits.repeats import Replacement, whole_words
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.drafts.fixing import changed_everywhere
from capreview.core.model.drafts.piece import Piece


class Typing(Struct, frozen=True):
    """What has been typed at one place, without moving the caret away."""

    original: str
    text: str
    head: int
    tail: int
    """How many characters at each end of the text the typing has left alone."""

    @classmethod
    def after(cls, last: "Typing | None", text: str, span: Span, words: str) -> "Typing":
        """The typing so far, once `words` are put in place of a span of `text`."""
        typed = text[: span[0]] + words + text[span[1] :]
        head, tail = span[0], len(text) - span[1]
        if last and last.text == text and span[0] <= last.span[1] and span[1] >= last.head:
            return cls(last.original, typed, min(head, last.head), min(tail, last.tail))
        return cls(text, typed, head, tail)

    @property
    def span(self) -> Span:
        return self.head, len(self.text) - self.tail

    def replacement(self) -> tuple[Replacement | None, Span]:
        """The typing as a replacement of whole words, with where the new words stand."""
        texts = self.original, self.text
        old, new = (whole_words(text, (self.head, len(text) - self.tail)) for text in texts)
        head, tail = min(old[0], new[0]), min(len(texts[0]) - old[1], len(texts[1]) - new[1])
        before, after = (text[head : len(text) - tail] for text in texts)
        return Replacement.of(before, after), (head, len(self.text) - tail)


@dataclass(frozen=True)
class Repeats:
    """A replacement made at `span` of the current piece, and the places that still lack it."""

    draft: Draft
    replacement: Replacement
    span: Span
    counted: dict[str, int]
    """How often the model wrote some words in this pass, kept from one key to the next."""

    @classmethod
    def at(
        cls, draft: Draft, caret: int, typing: Typing | None, counted: dict[str, int]
    ) -> "Repeats | None":
        """The offer for what was last typed, if the caret is still there, or for the fix there."""
        repair = draft.repair_of(draft.current)
        if repair is None or (number := repair.nearest_fix(draft.cursor, caret)) is None:
            return None
        fix, replacement = repair.fixes[number], None
        if typing and typing.text == draft.current.text and typing.head <= caret <= typing.span[1]:
            replacement, span = typing.replacement()
        if replacement is None and fix.piece == draft.cursor and not fix.distance(caret):
            replacement, span = Replacement.of(fix.removed, fix.added), fix.span
        offer = replacement and cls(draft, replacement, span, counted)
        return offer if offer and offer.count else None

    @cached_property
    def count(self) -> int:
        draft, places = self.draft, self.replacement.places
        if (before := self.replacement.before) not in self.counted:
            self.counted[before] = sum(len(places(window.text)) for window in draft.originals)
        changed = {source for piece in draft.changed for source in piece.sources}
        gone = sum(len(places(draft.originals[source].text)) for source in changed)
        return self.counted[before] - gone + sum(len(self.places(p)) for p in draft.changed)

    def places(self, piece: Piece) -> Sequence[Span]:
        """The places to change in a piece, except in the reviewer's words or already changed."""
        found: Sequence[Span] = () if piece.deleted else self.replacement.places(piece.text)
        if not found:
            return found
        repair = self.draft.repair_of(piece)
        taken = [fix.span for fix in repair.fixes if fix.piece == piece.id] if repair else []
        taken += [self.span] if piece.id == self.draft.cursor else []
        if self.replacement.places(self.replacement.after):
            taken += Replacement(self.replacement.after, "").places(piece.text)
        for start, end in taken:
            found = [span for span in found if span[0] >= end or span[1] <= start]
        return found

    def applied(self) -> Draft:
        """The draft with the replacement made at every place."""
        draft = self.draft
        repair = draft.repair_of(draft.current)
        assert repair is not None
        first = repair.fixes_at(draft.cursor, self.span)
        places = {
            piece.id: [(span, self._words(piece, span)) for span in spans]
            for piece in draft.pieces
            if (spans := self.places(piece))
        }
        return changed_everywhere(draft, first, places)

    def shift(self, position: int) -> int:
        """How far `applied` moves a place in the current piece."""
        piece = self.draft.current
        earlier = (span for span in self.places(piece) if span[1] <= position)
        return sum(len(self._words(piece, span)) - (span[1] - span[0]) for span in earlier)

    def _words(self, piece: Piece, span: Span) -> str:
        return self.replacement.for_form(piece.text[slice(*span)])
