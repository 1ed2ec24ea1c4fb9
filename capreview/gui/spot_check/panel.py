"""Each model's caption in words, side by side."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from capreview.core.model.caption import Caption
from capreview.core.words import count
from capreview.gui.player.lanes import Block
from capreview.gui.widgets.markup import Markup, Style, one_under_another
from capreview.gui.widgets.parts import ShortLabel, button, column, label, row, set_tone, yielding
from capreview.gui.widgets.theme import look
from capreview.gui.widgets.tracked_text import TrackedText

MOST_COLUMNS = 3
MOST_WINDOWS = 200


class ModelText(Struct, frozen=True):
    """What a column shows."""

    caption: Caption
    blocks: Sequence[Block]
    hints: Sequence[str]
    """About the overview."""


class _ColumnText(TrackedText):
    clicked = Signal(int)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection():
            self.clicked.emit(self.position_of(self.cursorForPosition(event.position().toPoint())))


class ModelColumn(QFrame):
    """One model's name, flags, overview and windows. The window at the playhead is marked."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self.model, self.verdict, self.words = ShortLabel("title"), label(), _ColumnText("Caption")
        yielding(self.model)
        heading = row(self.model, self.verdict)
        heading.setStretch(0, 1)
        heading.setContentsMargins(0, 0, 6, 0)
        layout = column(heading, self.words, spacing=4)
        layout.setContentsMargins(9, 7, 3, 6)
        self.setLayout(layout)
        self._starts: list[int] = []
        self._shown: tuple[object, ...] = ()
        self.words.clicked.connect(self._on_clicked)

    def show_text(self, text: ModelText, marked: int | None, pixels: int, follow: bool) -> None:
        """With `follow`, it scrolls to a newly marked window."""
        if self._shown == (shown := (text, marked, pixels, look())):
            return
        same_text, self._shown = self._shown[:1] == (text,), shown
        self.model.setText(text.caption.model or "unnamed model")
        odd = sum(bool(b.warning) or b.tone == "gap" for b in text.blocks) + len(text.hints)
        self.verdict.setText(f"⚠ {count(odd, 'flag')}" if odd else "✓ no flags" * bool(text.blocks))
        set_tone(self.verdict, "ask" if odd else "good")
        sections = [(f"⚠ {hint}", Markup("")) for hint in text.hints]
        sections += [("", Markup(text.caption.overview))] if text.caption.overview else []
        first = len(sections)
        for block in text.blocks[:MOST_WINDOWS]:
            style = Style.SELECTED if block.id == marked else Style.MUTED * (block.tone == "gap")
            heading = block.description.partition("\n")[0]
            sections.append((heading, Markup(block.text, (((0, len(block.text)), style),))))
        if rest := text.blocks[MOST_WINDOWS:]:
            sections.append((f"And {len(rest):,} more, on the timeline.", Markup("")))
        markup, starts = one_under_another(sections)
        self._starts = starts[first:]
        self.words.show_for_reading(markup, pixels)
        if (
            follow
            and same_text
            and self.isVisible()
            and marked is not None
            and marked < MOST_WINDOWS
        ):
            self.words.scroll_to(
                self._starts[marked], [*self._starts, len(markup.text)][marked + 1]
            )

    def _on_clicked(self, position: int) -> None:
        if reached := sum(start <= position for start in self._starts):
            self.picked.emit(reached - 1)


class CaptionPanel(QFrame):
    """With more models than columns, those around the current one."""

    picked = Signal(int, int)
    """A model's number, and the id of its block."""

    def __init__(self, run: Callable[[str], None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.columns: list[ModelColumn] = []
        self._texts: Sequence[ModelText] = ()
        self._first = self._current = 0
        self.remark = label(role="muted", wrap=True)
        self._row = row(spacing=6)
        self.review = button("Review these captions", partial(run, "review_these"), "primary")
        foot = row(self.remark, self.review)
        foot.setStretch(0, 1)
        layout = column(self._row, foot)
        layout.setStretch(0, 1)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    def show_texts(self, texts: Sequence[ModelText], current: int) -> None:
        """Follow this with `mark`."""
        self._texts, self._current, shown = texts, current, min(len(texts), MOST_COLUMNS)
        self._first = max(0, min(self._first, current, len(texts) - shown), current - shown + 1)
        while len(self.columns) < shown:
            self.columns.append(made := ModelColumn())
            made.picked.connect(partial(self._on_picked, len(self.columns) - 1))
            self._row.addWidget(made, 1)
        for place, each in enumerate(self.columns):
            if each.isHidden() == (place < shown):  # Or it is styled now, and again for its tone.
                each.setVisible(place < shown)
            set_tone(each, "current" if shown > 1 and self._first + place == current else "")
        remark = f"Models {self._first + 1} to {self._first + shown} of {len(texts)}"
        none = "Drop a caption file on this window to see it against the clip."
        self.remark.setText(remark if len(texts) > shown else "" if texts else none)
        self.review.setEnabled(bool(texts))

    def mark(self, time: int, selected: int | None, playing: bool) -> None:
        """Mark each model's window at this time, or for the current model its selected one.

        Playing alone scrolls nothing, since the overview may be being read.
        """
        texts = self._texts[self._first : self._first + MOST_COLUMNS]
        for place, (each, text) in enumerate(zip(self.columns, texts, strict=False), self._first):
            under = next((b.id for b in text.blocks if b.start <= time < b.end), None)
            own = selected if place == self._current and selected is not None else under
            each.show_text(
                text, own, 13 if len(texts) > 1 else 14, follow=selected is not None or not playing
            )

    def _on_picked(self, place: int, block: int) -> None:
        self.picked.emit(self._first + place, block)
