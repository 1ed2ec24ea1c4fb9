"""Where the reviewer types. It is plain text and nothing else, so input methods and bidi work."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from capreview.formats.parsing.values import LONGEST_TEXT

MS_AFTER_COMPOSING = 40
"""Some input methods confirm a composition and then pass the same Enter on."""


class Editor(QPlainTextEdit):
    typed = Signal(str)
    focus_changed = Signal()

    def __init__(self) -> None:
        super().__init__(undoRedoEnabled=False, tabChangesFocus=True)
        self.setProperty("role", "editor")
        self.setAccessibleName("Caption text")
        self._text = ""
        """The text as the draft has it."""
        self._loaded = ("", "")
        """The text last put in, as it was given and as Qt holds it."""
        self._loading = False
        self._composed = QTimer(self, singleShot=True, interval=MS_AFTER_COMPOSING)
        self._composed.timeout.connect(lambda: self.setProperty("composing", False))
        self.textChanged.connect(self._on_changed)

    def show_text(self, text: str) -> None:
        if text == self._text:
            return
        after = len(self._text) - self.textCursor().position()
        self._loading = True
        self.setPlainText(text)
        self._loading = False
        self._text, self._loaded = text, (text, self.document().toRawText())
        if self.hasFocus():
            cursor = self.textCursor()
            cursor.setPosition(max(0, min(self.document().characterCount() - 1, len(text) - after)))
            self.setTextCursor(cursor)

    def begin(self) -> None:
        self.setFocus()
        self.moveCursor(QTextCursor.MoveOperation.End)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if event.preeditString():
            self._composed.stop()
            self.setProperty("composing", True)
        elif self.property("composing"):
            self._composed.start()
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.property("composing") and event.text() in ("\r", "\n")):
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.setProperty("composing", False)
        self.focus_changed.emit()

    def _on_changed(self) -> None:
        # `toPlainText` would turn no-break spaces into plain ones.
        raw = self.document().toRawText()
        given, held = self._loaded
        text = given if raw == held else raw.replace("\u2029", "\n").replace("\u2028", "\n")
        if not self._loading and text != self._text:
            self._text = text
            self.typed.emit(text[:LONGEST_TEXT])
