"""Where the reviewer types. Qt edits the text as shown, and each edit is traced back."""

from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
)

from capreview.core.edits.alignment import Span, changed_stretch, shared_start
from capreview.formats.parsing.values import LONGEST_TEXT
from capreview.gui.widgets.markup import PART_OF_ONE, Markup
from capreview.gui.widgets.tracked_text import KEEP_ANCHOR, TrackedText
from capreview.gui.widgets.utf16 import from_qt
from capreview.gui.widgets.word_edges import unspaced_word

MS_AFTER_COMPOSING = 40
"""Some input methods confirm a composition and then pass the same Enter on."""
Keys = QKeySequence.StandardKey
_DELETES = (Keys.Delete, Keys.DeleteEndOfWord)
_COMING_BACK = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right)
_WORD_ON = (Keys.MoveToNextWord, Keys.SelectNextWord, Keys.DeleteEndOfWord)
_WORD_BACK = (Keys.MoveToPreviousWord, Keys.SelectPreviousWord, Keys.DeleteStartOfWord)
_RETRACING = {"edit-undo": "undo", "edit-redo": "redo"}
"""The entries of Qt's own menu, by name, with the desk's action for each."""


class Editor(TrackedText):
    """The text editor. Its caret steps over struck words and badges, which no key can change."""

    typed = Signal(object, str)
    """A span of the plain text, and the words that take its place."""
    caret_moved = Signal(int)
    focus_changed = Signal(bool)
    refused = Signal(str)
    retraced = Signal(str)
    """The menu's "undo" or "redo" was chosen. The steps are the desk's, and not the document's."""
    badge_clicked = Signal(int, QPoint)
    """The number of a fix, and where on the screen its badge was clicked."""
    wants_menu = Signal(object, QPoint)
    """Qt's menu for editing text, to be added to and shown at a point of the screen."""

    def __init__(self) -> None:
        super().__init__("Caption text")
        self.setReadOnly(False)
        self.setTabChangesFocus(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLineWrapMode(self.LineWrapMode.FixedPixelWidth)
        self._busy = self._edited = self._preedit = False
        self._edit_from: int | None = None
        self._clicked_word: Span | None = None
        """The word double-clicked in a script without spaces, until the button is let go."""
        self._composed = QTimer(self, singleShot=True, interval=MS_AFTER_COMPOSING)
        self._composed.timeout.connect(lambda: self.setProperty("composing", False))
        self.textChanged.connect(self._on_changed)
        self.cursorPositionChanged.connect(self._on_moved)

    @property
    def position(self) -> int:
        """A place in the caret's sentence: at the end of a line, that of the line's last letter."""
        start, end = sorted(self.selection())
        if start < end or not start or self.textCursor().atBlockStart():
            return start
        # The letter before a caret is on the caret's line, which the letter after may not be.
        return start - 1 if self.text[start - 1] != " " or start == len(self.text) else start

    def show_markup(self, markup: Markup, pixels: int = 14) -> None:
        """Show the text's marks, except during a composition, when Qt cannot have text moved."""
        if self._preedit and markup.text == self.text:
            self.markup, self._stale = markup, True
        elif not self._edited:
            super().show_markup(markup, pixels)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.property("composing") and event.text() in ("\r", "\n"):
            return
        if self._go_by_word(event):
            return
        forward = any(map(event.matches, _DELETES))
        if (
            forward or event.key() == Qt.Key.Key_Backspace
        ) and not self.textCursor().hasSelection():
            self._step_over(forward)
        was, place = self.selection(), self.textCursor().position()
        self._begin_edit()
        super().keyPressEvent(event)
        now = self.textCursor().position()
        if event.key() in _ARROWS and now != place and self.selection() == was:
            self._step_over(forward=now > place)
            super().keyPressEvent(event)
        self._end_edit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if (fix := self.badge_at(point)) is not None:
            if event.button() == Qt.MouseButton.LeftButton:
                self.badge_clicked.emit(fix, event.globalPosition().toPoint())
            return
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._clicked_word = unspaced_word(self.text, self._letter_under(event))
            if self._clicked_word:
                self.select(self._clicked_word)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            on_text, shape = self.badge_at(event.position().toPoint()) is None, Qt.CursorShape
            self.viewport().setCursor(shape.IBeamCursor if on_text else shape.PointingHandCursor)
        if self._clicked_word is None:
            super().mouseMoveEvent(event)
            return
        (start, end), letter = self._clicked_word, self._letter_under(event)
        first, last = unspaced_word(self.text, letter) or (letter, letter + 1)
        self.select((end, first) if first < start else (start, max(end, last)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._clicked_word = None
        super().mouseReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == event.Reason.Mouse:
            if (fix := self.badge_at(event.pos())) is not None:
                self.badge_clicked.emit(fix, event.globalPos())
                return
            self.setFocus()
            own, clicked = self.textCursor(), self.cursorForPosition(event.pos())
            if not own.selectionStart() <= clicked.position() <= own.selectionEnd():
                self.setTextCursor(clicked)
        menu = self.createStandardContextMenu()
        for entry in menu.actions():
            if action := _RETRACING.get(entry.objectName()):
                entry.setEnabled(True)
                entry.triggered.connect(lambda _=False, name=action: self.retraced.emit(name))
        self.wants_menu.emit(menu, event.globalPos())

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._preedit = bool(event.preeditString())
        if self._preedit:
            self._composed.stop()
            self.setProperty("composing", True)
        elif self.property("composing"):
            self._composed.start()
        self._begin_edit()
        super().inputMethodEvent(event)
        self._end_edit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        start, end = sorted(self.selection())
        if len(self.text) - (end - start) + len(source.text()) > LONGEST_TEXT:
            self.refused.emit(
                f"Nothing was pasted: a text holds up to {LONGEST_TEXT:,} characters."
            )
            return
        self._begin_edit()
        super().insertFromMimeData(source)
        self._end_edit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.setProperty("composing", False)
        self._preedit = False
        if event.reason() not in _COMING_BACK:
            cursor = self.textCursor()
            cursor.clearSelection()
            self.setTextCursor(cursor)
            if self._lined and not self._edited:
                self._break_anew()  # Typing leaves the lines as they are.
        self.focus_changed.emit(False)

    def _go_by_word(self, event: QKeyEvent) -> bool:
        """Move, select or delete by a word, where Qt would take all up to a space for one."""
        key = next(filter(event.matches, (*_WORD_ON, *_WORD_BACK)), None)
        if key is None:
            return False
        (anchor, caret), text, forward = self.selection(), self.text, key in _WORD_ON
        deletes = key in (Keys.DeleteEndOfWord, Keys.DeleteStartOfWord)
        word = unspaced_word(text, caret if forward else len(text[:caret].rstrip(" ")) - 1)
        if word is None or (deletes and anchor != caret):
            return False
        edge = len(text) - len(text[word[1] :].lstrip(" ")) if forward else word[0]
        moves = key in (Keys.MoveToNextWord, Keys.MoveToPreviousWord)
        self.select((edge if moves else anchor, edge))
        if deletes:
            self._begin_edit()
            self.textCursor().removeSelectedText()
            self._end_edit()
        return True

    def _letter_under(self, event: QMouseEvent) -> int:
        """The place in the plain text of the letter under the pointer."""
        point = event.position().toPoint()
        cursor = self.cursorForPosition(point)
        is_before = point.x() < self.cursorRect(cursor).left()
        return max(0, min(self.position_of(cursor) - is_before, len(self.text) - 1))

    def _step_over(self, forward: bool) -> None:
        """Move the caret past whatever is shown aside where it stands, keeping any selection."""
        cursor = self.textCursor()
        anchor, caret = self.selection()
        place = self._cursor_at(self._shown.edges(caret)[forward]).position()
        cursor.setPosition(place, KEEP_ANCHOR if anchor != caret else cursor.MoveMode.MoveAnchor)
        self.setTextCursor(cursor)

    def _begin_edit(self) -> None:
        self._busy, self._edit_from = (
            True,
            from_qt(self._shown.text, self.textCursor().selectionStart()),
        )

    def _end_edit(self) -> None:
        start, self._edit_from, self._busy = self._edit_from, None, False
        if self._edited:
            self._edited = False
            self._take_edit(start)
        self.show_markup(self.markup, self._size)
        self._on_moved()

    def _take_edit(self, start: int | None) -> None:
        """Trace Qt's edit back to the plain text. `start` is where the selection began."""
        shown = self._shown
        # `toPlainText` would turn no-break spaces into plain ones.
        old, new = shown.text, self.document().toRawText().replace("\u2029", "\n")
        caret = from_qt(new, self.textCursor().position())
        tail = len(new) - (caret if old.endswith(new[caret:]) else changed_stretch(old, new)[2])
        most = min(len(old) - tail, len(new) - tail, len(old) if start is None else start)
        head = shared_start(old[:most], new)
        span, words = (shown.plain(head), shown.plain(len(old) - tail)), new[head : len(new) - tail]
        if (head, words) == (len(old) - tail, ""):
            return
        ends_line = span[0] in self._breaks and shown.is_before_break(head)
        ends_line = ends_line and self.text[span[0] - 1] != " "
        shown.splice(head, len(old) - tail, words)
        self._stale = True
        words = words.replace("\u2028", "\n")
        text, by = (
            self.text[: span[0]] + words + self.text[span[1] :],
            len(words) - (span[1] - span[0]),
        )
        # A break goes with the space that it stands for, and stays after what is typed before it.
        spaced = self.text[span[1] - 1 : span[1]] == " "
        kept = [
            at if at < span[0] + (not ends_line) else at + by
            for at in self._breaks
            if not span[0] < at < span[1] + spaced
        ]
        self._breaks = self._breaks_of(text) if abs(by) > PART_OF_ONE else kept
        if text != self.text:
            self.markup = Markup(text)
            self.typed.emit(span, words)

    def _render(self) -> None:
        was, self._busy = self.selection(), True
        place = from_qt(self._shown.text, self.textCursor().position())
        ends_line = was[0] == was[1] in self._breaks and self._shown.is_before_break(place)
        super()._render()
        self.select((min(was[0], len(self.text)), min(was[1], len(self.text))))
        if ends_line and self.text[was[1] - 1 : was[1]] != " ":
            # With no space between two sentences, one position is at both ends of their break.
            self.setTextCursor(self._cursor_at(self._shown.edges(was[1])[0]))
        self._busy = False

    def _on_changed(self) -> None:
        if self._edit_from is not None:
            self._edited = True
        elif not self._busy:  # The context menu cut something.
            self._edited = True
            QTimer.singleShot(0, self, self._end_edit)

    def _on_moved(self) -> None:
        if self.hasFocus() and not (self._busy or self._edited):
            self.caret_moved.emit(self.selection()[1])
