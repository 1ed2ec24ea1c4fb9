"""One of a reviewer's windows, while it is being edited."""

from dataclasses import dataclass, replace

from capreview.core.edits.alignment import Span
from capreview.core.edits.replacements import spans_sentences
from capreview.core.model.caption import Window


@dataclass(frozen=True, slots=True)
class Choice:
    """A stretch of a piece's text that was changed as one, with the modes of the fix there."""

    start: int
    end: int
    modes: tuple[str, ...]
    family: int = 0
    """A number shared by the fixes of one "change them all", so that they share a later mode."""
    preset: tuple[str, ...] = ()
    """The modes that the desk gave the fix. A mode that the reviewer chooses replaces them."""
    only_typed: bool = False
    """Whether only the stretch is recorded, with nothing decided about its modes."""

    def touches(self, span: Span) -> bool:
        return self.start <= span[1] and self.end >= span[0]

    def is_for(self, span: Span, reach: Span, abuts: bool) -> bool:
        """Whether this is the choice of the fix at `span`. Fixes that abut do not share one."""
        if not abuts:
            return self.touches(reach)
        if self.start == self.end:
            return span[0] == span[1] and self.touches(reach)
        if span[0] == span[1]:
            return self.start < span[0] <= self.end
        return self.start < span[1] and self.end > span[0]

    def lies_in(self, span: Span) -> bool:
        return span[0] <= self.start and self.end <= span[1]

    def moved(self, by: int) -> "Choice":
        return replace(self, start=max(0, self.start + by), end=max(0, self.end + by))


@dataclass(frozen=True, slots=True)
class Piece:
    """One of the reviewer's windows. A gap is a piece too, which typing turns into a window."""

    id: int
    sources: tuple[int, ...]
    start: int
    end: int
    text: str
    modes: tuple[str, ...] = ()
    """The modes of a retiming or deletion, and any chosen before the text was changed."""
    deleted: bool = False
    is_gap: bool = False
    seen: bool = False
    accepted: bool = False
    """Whether the reviewer confirmed the piece, and did not just move on."""
    choices: tuple[Choice, ...] = ()

    @property
    def window(self) -> Window:
        return Window(self.start, self.end, self.text)

    @property
    def open_gap(self) -> bool:
        """Whether this is a gap that the reviewer has not filled."""
        return self.is_gap and not self.text.strip()

    @property
    def solid(self) -> bool:
        """Whether the piece stands as a window on the timeline."""
        return not self.deleted and not self.open_gap

    def spliced(self, span: Span, words: str, *, typed: bool = True) -> "Piece":
        """The piece with `words` in place of a stretch of its text.

        Typed words are one replacement, and belong to any fix that they touch or overwrite.
        Otherwise, or if several sentences are overwritten, a choice within the stretch goes.
        """
        start, end = span
        stop, kept = start + len(words), []
        sweeping = spans_sentences(self.text[start:end])

        def place(old: int) -> int:
            return old if old <= start else max(old, end) - end + stop

        for choice in self.choices:
            first, last = place(choice.start), place(choice.end)
            within = start < choice.start and choice.end < end
            cut_before = choice.start == choice.end == start < end and choice.modes and not sweeping
            if cut_before or not (typed and choice.touches(span)):
                if not within:
                    kept.append(replace(choice, start=first, end=last))
            elif not (sweeping and span != (choice.start, choice.end) and choice.lies_in(span)):
                preset = choice.modes if within else choice.preset
                kept.append(
                    replace(choice, start=min(first, start), end=max(last, stop), preset=preset)
                )
        if typed and not any(c.start <= start and stop <= c.end for c in kept):
            kept.append(Choice(start, stop, (), only_typed=True))
        text = self.text[:start] + words + self.text[end:]
        return replace(self, text=text, deleted=False, choices=tuple(kept))
