"""A text field in which names in brackets stand out, and the list that drops from its caret."""

import math

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QFontMetricsF,
    QInputMethodEvent,
    QKeyEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from capreview.gui.widgets.theme import colour, scaled
from capreview.scoring.omnicap.references.editing.fields import Holds, Slot
from capreview.scoring.omnicap.references.editing.names import BRACKETED, Naming
from capreview.scoring.omnicap.references.editing.suggestions import Offer, Suggestion

MOST_LINES, MOST_SUGGESTED = 8, 7


class SuggestionList(QListWidget):
    """It floats over the window and never takes the focus, so typing goes on."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setProperty("role", "suggestions")
        self.setAccessibleName("Suggestions")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._offer = Offer()
        self.hide()

    @property
    def chosen(self) -> Suggestion | None:
        row = self.currentRow()
        return self._offer.suggestions[row] if not self.isHidden() and row >= 0 else None

    @property
    def new_name(self) -> str:
        """The typed name that no entity has, while the list asks what it is."""
        return "" if self.isHidden() else self._offer.new_name

    def offer(self, field: QPlainTextEdit, offer: Offer) -> None:
        """Show the suggestions by the field's caret."""
        self._offer, offered, window = offer, offer.suggestions, self.window()
        self.clear()
        self.addItems([each.label for each in offered])
        self.setCurrentRow(0 if offer.takes_first else -1)
        self.setVisible(bool(offered))
        if not offered:
            return
        width = max(scaled(170), min(self.sizeHintForColumn(0) + 30, scaled(420)))
        height = self.sizeHintForRow(0) * min(len(offered), MOST_SUGGESTED) + 2 * self.frameWidth()
        caret = field.cursorRect().translated(field.viewport().mapTo(window, QPoint()))
        left = field.mapTo(window, QPoint()).x()
        left = min(max(left, caret.left() - scaled(90)), window.width() - width - 8)
        below = caret.bottom() + 10
        top = below if below + height < window.height() else caret.top() - 10 - height
        self.setGeometry(left, top, width, height)
        self.raise_()

    def step(self, way: int) -> None:
        self.setCurrentRow((max(self.currentRow(), min(0, -way)) + way) % self.count())


class SlotField(QPlainTextEdit):
    """One field of an item. It is as tall as its text, and its undo is the editor's."""

    entered = Signal()
    left = Signal()

    def __init__(self, slot: Slot, suggestions: SuggestionList) -> None:
        super().__init__(undoRedoEnabled=False, placeholderText=slot.hint)
        self.slot, self._suggestions = slot, suggestions
        self.naming: Naming | None = None
        self.setProperty("role", "slot")
        self.setAccessibleName(slot.label)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self._marks = _NameMarks(self)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    @property
    def around_caret(self) -> tuple[str, str]:
        """The text before and after the selection. Qt's positions are not Python's."""
        cursor, units = self.textCursor(), self.toPlainText().encode("utf-16-le", "surrogatepass")
        before, after = units[: 2 * cursor.selectionStart()], units[2 * cursor.selectionEnd() :]
        return before.decode("utf-16-le", "ignore"), after.decode("utf-16-le", "ignore")

    def show_text(self, text: str, naming: Naming | None) -> None:
        """Set it without that counting as typing."""
        self.naming = naming
        self.blockSignals(True)
        if text != self.toPlainText():
            self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)
        self._marks.rehighlight()
        self.document().setModified(False)
        self.blockSignals(False)
        self._fit()

    def replace_to_caret(self, start: int, text: str) -> None:
        """Type this over the selection and all before it from `start`."""
        cursor = self.textCursor()
        end = cursor.selectionEnd()
        cursor.setPosition(_units(self.around_caret[0][:start]))
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        self.insertPlainText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if way and not self._suggestions.isHidden():
            self._suggestions.step(way)
        elif event.key() == Qt.Key.Key_Backspace and (start := self._name_at_caret()) is not None:
            self.replace_to_caret(start, "")
        else:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.setProperty("composing", bool(event.preeditString()))
        super().inputMethodEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.entered.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _name_at_caret(self) -> int | None:
        """Where the name that ends at the caret starts. Half of one would name nothing."""
        if self.naming is None or self.textCursor().hasSelection():
            return None
        before, is_prose = self.around_caret[0], self.slot.holds is Holds.PROSE
        for found in BRACKETED.finditer(before):
            if found.end() == len(before if is_prose else before.rstrip()):
                return found.start() if not is_prose or self.naming.id(found[1]) else None
        return None

    def _fit(self) -> None:
        least = 2 if self.slot.holds is Holds.PROSE else 1
        lines = math.ceil(self.document().documentLayout().documentSize().height())
        frame = self.contentsMargins().top() + self.contentsMargins().bottom() + 4
        line = math.ceil(QFontMetricsF(self.font()).lineSpacing())
        self.setFixedHeight(max(least, min(MOST_LINES, lines)) * line + frame)


class _NameMarks(QSyntaxHighlighter):
    """A name that no item has is underlined."""

    def __init__(self, field: SlotField) -> None:
        super().__init__(field.document())
        self._field = field

    def highlightBlock(self, text: str) -> None:
        naming = self._field.naming
        for found in BRACKETED.finditer(text) if naming else ():
            look = QTextCharFormat()
            if naming and naming.id(found[1]):
                look.setBackground(colour("minor_soft" if self._lists_events else "good_soft"))
            else:
                look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
                look.setUnderlineColor(colour("critical"))
            self.setFormat(_units(text[: found.start()]), _units(found[0]), look)

    @property
    def _lists_events(self) -> bool:
        return self._field.slot.holds is Holds.EVENTS


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
