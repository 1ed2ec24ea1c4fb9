"""Where the reviewer types. Qt edits the text as shown, and each edit is traced back."""

from PySide6.QtCore import QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QKeySequence

from capreview.edits.alignment import Span, changed_stretch, shared_start
from capreview.formats.parsing.values import LONGEST_TEXT
from capreview.gui.widgets.markup import PART_OF_ONE, Markup, soft_breaks
from capreview.gui.widgets.tracked_text import KEEP_ANCHOR, TrackedText, from_qt

MS_AFTER_COMPOSING = 40
"""Some input methods confirm a composition and then pass the same Enter on."""
Keys = QKeySequence.StandardKey
_DELETES = (Keys.Delete, Keys.DeleteEndOfWord)
_COMING_BACK = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right)


class Editor(TrackedText):
    """The caret steps over struck words and badges, and no key can change them."""

    typed = Signal(object, str)
    """A span of the plain text, and the words that take its place."""
    caret_moved = Signal(int)
    focus_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__("Caption text")
        self.setReadOnly(False)
        self.setTabChangesFocus(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLineWrapMode(self.LineWrapMode.FixedPixelWidth)
        self._busy = self._edited = self._preedit = False
        self._edit_from: int | None = None
        self._composed = QTimer(self, singleShot=True, interval=MS_AFTER_COMPOSING)
        self._composed.timeout.connect(lambda: self.setProperty("composing", False))
        self.textChanged.connect(self._on_changed)
        self.cursorPositionChanged.connect(self._on_moved)

    def select(self, span: Span) -> None:
        """Put the caret at the span's end, with the span selected."""
        shown, (anchor, caret) = self._shown, span
        if anchor == caret:
            places = shown.caret(caret), shown.caret(caret)
        else:
            forward = anchor < caret
            places = shown.edges(anchor)[forward], shown.edges(caret)[not forward]
        cursor = self._cursor_at(places[0])
        cursor.setPosition(self._cursor_at(places[1]).position(), KEEP_ANCHOR)
        self.setTextCursor(cursor)

    def show_markup(self, markup: Markup, pixels: int = 14) -> None:
        """During a composition the marks stay as they were: Qt cannot have its text moved."""
        if self._preedit and markup.text == self.text:
            self.markup, self._stale = markup, True
        elif not self._edited:
            super().show_markup(markup, pixels)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.property("composing") and event.text() in ("\r", "\n"):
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
        if len(self.text) + len(source.text()) <= LONGEST_TEXT:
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
        self.focus_changed.emit(False)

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
        """`start` is where the selection began. Nothing after the caret has changed."""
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
        shown.splice(head, len(old) - tail, words)
        self._stale = True
        words = words.replace("\u2028", "\n")
        text, by = (
            self.text[: span[0]] + words + self.text[span[1] :],
            len(words) - (span[1] - span[0]),
        )
        kept = [
            at if at <= span[0] else at + by for at in self._breaks if not span[0] < at < span[1]
        ]
        self._breaks = soft_breaks(text) if abs(by) > PART_OF_ONE else kept
        if text != self.text:
            self.markup = Markup(text)
            self.typed.emit(span, words)

    def _render(self) -> None:
        was, self._busy = self.selection(), True
        super()._render()
        self.select((min(was[0], len(self.text)), min(was[1], len(self.text))))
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
