"""What a screen reader gets of a tracked text: the final words, without those struck out."""

from collections.abc import Callable
from typing import cast

from PySide6.QtGui import QAccessible, QTextCursor
from PySide6.QtWidgets import QAccessibleWidget, QTextEdit
from shiboken6 import VoidPtr

from capreview.core.edits.alignment import Span
from capreview.gui.widgets.utf16 import from_qt, to_qt


class SpokenText(QAccessibleWidget):
    """Answers for a `TrackedText` from an unseen editor that holds only its plain text.

    PySide cannot implement all of `QAccessibleTextInterface`, so Qt's own is borrowed.
    """

    def __init__(
        self,
        shown: QTextEdit,
        words: Callable[[], str],
        selection: Callable[[], Span],
        select: Callable[[Span], None],
    ) -> None:
        """The functions give the plain text, and get and set the selection in it."""
        super().__init__(shown, QAccessible.Role.EditableText)
        self._shown, self._held = shown, ""
        self._words, self._selection, self._select = words, selection, select
        self._plain = QTextEdit(shown, readOnly=True, undoRedoEnabled=False)
        self._plain.hide()
        self._plain.cursorPositionChanged.connect(self._pass_caret_on)

    def text(self, kind: QAccessible.Text) -> str:
        return self._words() if kind == QAccessible.Text.Value else super().text(kind)

    def childCount(self) -> int:
        return 0

    def state(self) -> QAccessible.State:
        state, read_only = super().state(), self._shown.isReadOnly()
        state.multiLine = state.selectableText = True
        state.editable, state.readOnly = not read_only, read_only
        return state

    def interface_cast(self, kind: QAccessible.InterfaceType) -> int:
        if kind != QAccessible.InterfaceType.TextInterface:
            # PySide would hand Qt the address of None, which a screen reader then crashes on.
            own = super().interface_cast(kind)
            return cast(int, VoidPtr(0)) if own is None else own
        self._catch_up()
        return QAccessible.queryAccessibleInterface(self._plain).interface_cast(kind)

    def _catch_up(self) -> None:
        plain, text = self._plain, self._words()
        plain.blockSignals(True)
        if text != self._held:
            self._held = text
            plain.setPlainText(text.replace("\r", "\u200b"))
        anchor, caret = (to_qt(text, place) for place in self._selection())
        if (anchor, caret) != (plain.textCursor().anchor(), plain.textCursor().position()):
            cursor = QTextCursor(plain.document())
            cursor.setPosition(anchor)
            cursor.setPosition(caret, QTextCursor.MoveMode.KeepAnchor)
            plain.setTextCursor(cursor)
        plain.blockSignals(False)

    def _pass_caret_on(self) -> None:
        cursor, text = self._plain.textCursor(), self._held
        self._select((from_qt(text, cursor.anchor()), from_qt(text, cursor.position())))
