"""One note, as a card to type in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from capreview.core.model.clock import clock
from capreview.gui.widgets.parts import (
    ShortLabel,
    button,
    column,
    row,
    tip,
    yielding,
)
from capreview.review.spotting.notes import ClipNote


class _NoteField(QPlainTextEdit):
    """It grows with its words. Enter ends the note, and Shift+Enter a line."""

    finished = Signal()
    grew = Signal()

    def __init__(self, text: str) -> None:
        super().__init__(text, placeholderText="What did you notice?")
        self.setProperty("role", "slot")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.document().documentLayout().documentSizeChanged.connect(self.fit)

    def fit(self) -> None:
        self.ensurePolished()
        lines = max(1, round(self.document().size().height()))
        height = lines * (self.fontMetrics().lineSpacing() + 1) + 14
        if height != self.maximumHeight():
            self.setFixedHeight(height)
            self.grew.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not shifted:
            self.finished.emit()
        else:
            super().keyPressEvent(event)


class NoteCard(QFrame):
    """One note: its time, the sentence that it is about, and its words."""

    def __init__(
        self,
        note: ClipNote,
        go: Callable[["NoteCard"], None],
        retime: Callable[["NoteCard"], None],
        delete: Callable[["NoteCard"], None],
    ) -> None:
        super().__init__()
        self.setProperty("role", "item")
        self.time = button("", partial(go, self), "tool")
        quote, about = note.quote, ShortLabel("small")
        about.setText(f"{quote.model}: “{' '.join(quote.sentence.split())}”" if quote else "")
        about.setToolTip(tip(about.text()))
        yielding(about)
        self.field = _NoteField(note.text)
        heading = row(
            self.time,
            about,
            button(
                "Move here", partial(retime, self), "quiet", "Move here: to the frame on screen"
            ),
            button("✕", partial(delete, self), "quiet", "Delete this note"),
            spacing=6,
        )
        heading.setStretch(1, 1)
        layout = column(heading, self.field, spacing=4)
        layout.setContentsMargins(6, 5, 6, 6)
        self.setLayout(layout)
        self.hold(note)

    def hold(self, note: ClipNote) -> None:
        self.note, time = note, clock(note.time)
        self.time.setText(time)
        self.time.setAccessibleName(f"Go to {time}")
        self.time.setToolTip(tip(f"Go to {time}"))
        self.field.setAccessibleName(f"Note at {time}")
        self.field.setAccessibleDescription(note.quote.sentence if note.quote else "")
