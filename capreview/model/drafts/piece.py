"""One of a reviewer's windows, while it is being edited."""

from dataclasses import dataclass, replace

from capreview.edits.alignment import Span
from capreview.model.caption import Window


@dataclass(frozen=True, slots=True)
class Choice:
    """The modes chosen for whatever fix lies at this stretch of a piece's text."""

    start: int
    end: int
    modes: tuple[str, ...]
    family: int = 0
    """Shared by the fixes that one "change them all" made, so that they share a later mode."""

    def touches(self, span: Span) -> bool:
        return self.start <= span[1] and self.end >= span[0]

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
    """Those of its new times or its deletion, and any chosen before the text was changed."""
    deleted: bool = False
    is_gap: bool = False
    seen: bool = False
    accepted: bool = False
    """Left by confirming it, and not just by moving on."""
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
        """Whether it stands as a window on the timeline."""
        return not self.deleted and not self.open_gap

    def spliced(self, span: Span, words: str) -> "Piece":
        """With these words in place of a stretch. A choice well inside that goes with it."""
        start, end = span

        def place(old: int) -> int:
            return old if old <= start else max(old, end) - end + start + len(words)

        kept = tuple(
            replace(choice, start=place(choice.start), end=place(choice.end))
            for choice in self.choices
            if not (start < choice.start and choice.end < end)
        )
        text = self.text[:start] + words + self.text[end:]
        return replace(self, text=text, deleted=False, choices=kept)
