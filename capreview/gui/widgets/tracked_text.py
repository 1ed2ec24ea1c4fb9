"""One text with its changes in place: struck out and underlined, and never by colour alone."""

from functools import cache

from PySide6.QtCore import (
    QMimeData,
    QObject,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    QTextBoundaryFinder,
    QUrl,
)
from PySide6.QtGui import (
    QAccessible,
    QAccessibleInterface,
    QFont,
    QFontMetrics,
    QPainter,
    QPixmap,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from capreview.core.edits.alignment import Span
from capreview.gui.widgets.markup import BADGE_PLACE, Markup, Paragraph, Shown, Style, soft_breaks
from capreview.gui.widgets.theme import colour, look, scaled
from capreview.gui.widgets.utf16 import from_qt, to_qt

KEEP_ANCHOR = QTextCursor.MoveMode.KeepAnchor
WIDEST_BADGE = 260
Underline = QTextCharFormat.UnderlineStyle


def sentences_of(text: str) -> list[Span]:
    """The spans of a text's sentences by Unicode's rules, without the space around each."""
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Sentence, text)
    found, start = [], 0
    while (boundary := finder.toNextBoundary()) > 0:
        end = from_qt(text, boundary)
        if words := text[start:end].strip():
            first = text.index(words, start)
            found.append((first, first + len(words)))
        start = end
    return found


def _sentence_breaks(text: str) -> list[int]:
    """Where each sentence starts, but for those that already start a line."""
    return [start for start, _ in sentences_of(text)[1:] if text[start - 1] not in "\r\n\u2029"]


def _spoken(_: str, part: QObject) -> QAccessibleInterface | None:
    if not isinstance(part, TrackedText):
        return None
    from capreview.gui.widgets.spoken_text import SpokenText

    return SpokenText(part, lambda: part.text, part.selection, part.select)


@cache
def _speak_plain_text() -> None:
    QAccessible.installFactory(_spoken)


class TrackedText(QTextEdit):
    """Shows a `Markup`, laying out again only the paragraphs that have changed."""

    def __init__(self, name: str) -> None:
        _speak_plain_text()
        super().__init__(undoRedoEnabled=False, acceptRichText=False, readOnly=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(1)
        self.markup = Markup("")
        self._shown = Shown(self.markup)
        self._breaks: list[int] = []
        self._lined = False
        self._size = 14
        self._stale = False
        """Whether the document may differ from `markup`."""
        self._look: tuple[object, ...] = ()
        self._formats: dict[tuple[str, int], QTextCharFormat] = {}

    @property
    def text(self) -> str:
        """The plain text, without what is struck out."""
        return self.markup.text

    def show_markup(self, markup: Markup, pixels: int = 14) -> None:
        """Show a markup in letters of `pixels`, before the reviewer's own scale."""
        if markup.text != self.markup.text:
            self._breaks = self._breaks_of(markup.text)
        if (wanted := (look(), pixels)) != self._look:
            self._look, self._formats = wanted, {}
            self._shown.paragraphs = [None] * len(self._shown.paragraphs)
        elif markup == self.markup and not self._stale:
            return
        self.markup, self._size, self._stale = markup, pixels, False
        self._render()

    def line_sentences(self, wanted: bool) -> None:
        """Start each sentence on a line of its own, or not. The text itself is not changed."""
        if wanted != self._lined:
            self._lined = wanted
            self._break_anew()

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

    def badge_at(self, point: QPoint) -> int | None:
        """The number of the fix whose badge is at a point of the viewport."""
        layout = self.document().documentLayout()
        if not layout.imageAt(point):
            return None
        place = layout.hitTest(point, Qt.HitTestAccuracy.ExactHit)
        number = self._shown.badges_before(from_qt(self._shown.text, place))
        badges = [aside for aside in self.markup.asides if aside.style & Style.BADGE]
        return badges[number].fix if number < len(badges) else None

    def show_for_reading(self, markup: Markup, pixels: int = 14) -> None:
        """Show a markup, and scroll a new text to its start, not to Qt's unseen caret."""
        is_another = markup.text != self.text
        self.show_markup(markup, pixels)
        if is_another:
            self.moveCursor(QTextCursor.MoveOperation.Start)
            self.verticalScrollBar().setValue(0)

    def place_of(self, position: int) -> QRect:
        """Where a position of the plain text is, in this widget."""
        return self.cursorRect(self._cursor_at(self._shown.caret(position)))

    def scroll_to(self, start: int, end: int) -> None:
        """Bring a stretch of the plain text into view, or as much of it as fits."""
        bar, top = self.verticalScrollBar(), self.place_of(start).top()
        below = self.place_of(end).bottom() - self.viewport().height()
        bar.setValue(bar.value() + min(top, max(0, below)))

    def position_of(self, cursor: QTextCursor) -> int:
        """A cursor's position in the plain text."""
        return self._shown.plain(from_qt(self._shown.text, cursor.position()))

    def selection(self) -> Span:
        """The anchor and the caret, in the plain text."""
        cursor, shown = self.textCursor(), self._shown
        return shown.plain(from_qt(shown.text, cursor.anchor())), self.position_of(cursor)

    def createMimeDataFromSelection(self) -> QMimeData:
        data = super().createMimeDataFromSelection()
        data.text()  # Qt fills it when it is first read.
        data.clear()
        data.setText(self.text[slice(*sorted(self.selection()))])
        return data

    def _break_anew(self) -> None:
        self._breaks = self._breaks_of(self.text)
        self._render()

    def _breaks_of(self, text: str) -> list[int]:
        return _sentence_breaks(text) if self._lined else soft_breaks(text)

    def _cursor_at(self, place: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(
            min(to_qt(self._shown.text, place), self.document().characterCount() - 1)
        )
        return cursor

    def _render(self) -> None:
        old, self._shown = self._shown.paragraphs, Shown(self.markup, self._breaks, self._lined)
        new, same = self._shown.paragraphs, 0
        if len(old) == len(new):
            stale = [(n, n + 1, n + 1) for n in range(len(old)) if old[n] != new[n]]
        else:
            shorter, tail = min(len(old), len(new)) - 1, 0
            while same < shorter and old[same] == new[same]:
                same += 1
            while same + tail < shorter and old[-1 - tail] == new[-1 - tail]:
                tail += 1
            stale = [(same, len(old) - tail, len(new) - tail)]
        for first, old_stop, new_stop in stale:
            self._replace(first, old_stop, [each or () for each in new[first:new_stop]])

    def _replace(self, first: int, stop: int, paragraphs: list[Paragraph]) -> None:
        cursor = QTextCursor(self.document().findBlockByNumber(first))
        last = self.document().findBlockByNumber(stop - 1)
        cursor.setPosition(last.position() + last.length() - 1, KEEP_ANCHOR)
        cursor.beginEditBlock()
        cursor.removeSelectedText()
        for number, runs in enumerate(paragraphs):
            if number:
                cursor.insertBlock()
            cursor.setBlockFormat(self._spacing(first + number, runs))
            cursor.setBlockCharFormat(self._format("", 0))
            for text, style in runs:
                if style & Style.BADGE:
                    cursor.insertText(BADGE_PLACE, self._format(text, style))
                else:
                    cursor.insertText(text, self._format("", style))
        cursor.endEditBlock()

    def _spacing(self, number: int, runs: Paragraph) -> QTextBlockFormat:
        spacing, is_heading = QTextBlockFormat(), bool(runs and runs[0][1] & Style.HEADING)
        # A least height, so that a badge or a mark never moves the lines below it.
        least = QTextBlockFormat.LineHeightTypes.MinimumHeight.value
        spacing.setLineHeight(scaled(self._size * (1.36 if self._size < 15 else 1.4)), least)
        spacing.setTopMargin(scaled(9) if is_heading and number else 0)
        spacing.setBottomMargin(0 if is_heading else scaled(5 if self._lined else 3))
        return spacing

    def _format(self, badge: str, style: int) -> QTextCharFormat:
        if (badge, style) not in self._formats:
            made = self._badge(badge, Style(style)) if badge else _words(Style(style))
            font = QFont(self.font())
            font.setPixelSize(scaled(12 if style & Style.HEADING else self._size))
            made.setFont(
                font, QTextCharFormat.FontPropertiesInheritanceBehavior.FontPropertiesSpecifiedOnly
            )
            self._formats[badge, style] = made
        return self._formats[badge, style]

    def _badge(self, text: str, style: Style) -> QTextCharFormat:
        font, density = QFont(self.font()), self.devicePixelRatioF()
        font.setPixelSize(scaled(11))
        text = QFontMetrics(font).elidedText(
            text, Qt.TextElideMode.ElideMiddle, scaled(WIDEST_BADGE)
        )
        size = QSize(QFontMetrics(font).horizontalAdvance(text) + scaled(15), scaled(15))
        pixmap = QPixmap(size * density)
        pixmap.setDevicePixelRatio(density)
        pixmap.fill(Qt.GlobalColor.transparent)
        role = "accent" if style & Style.SELECTED else "moderate" if style & Style.ASKING else ""
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour(role or "line"))
            painter.setBrush(colour(f"{role}_soft" if role else "raised"))
            area = QRectF(2.5, 0.5, size.width() - 4, size.height() - 1)
            painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
            painter.setFont(font)
            painter.setPen(colour("text"))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
        made = QTextImageFormat()
        made.setName(f"badge:{len(self._formats)}")
        made.setWidth(size.width())
        made.setHeight(size.height())
        made.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        kind = QTextDocument.ResourceType.ImageResource
        self.document().addResource(kind, QUrl(made.name()), pixmap)
        return made


def _words(style: Style) -> QTextCharFormat:
    made = QTextCharFormat()
    if style & (Style.HEADING | Style.MUTED):
        made.setForeground(colour("muted"))
    if style & Style.ASKING:
        made.setForeground(colour("moderate"))
    if style & Style.STRUCK:
        made.setFontStrikeOut(True)
        made.setForeground(colour("critical"))
    if style & Style.ADDED:
        made.setUnderlineStyle(Underline.SingleUnderline)
        made.setForeground(colour("good"))
        made.setBackground(colour("good_soft"))
    if style & Style.REPEAT:
        made.setUnderlineStyle(Underline.DotLine)
        made.setUnderlineColor(colour("moderate"))
        made.setBackground(colour("moderate_soft"))
    if style & Style.MISSPELT:
        made.setUnderlineStyle(Underline.WaveUnderline)
        made.setUnderlineColor(colour("critical"))
    if style & Style.SELECTED:
        made.setBackground(colour("selected"))
    if style & Style.QUOTED:
        made.setBackground(colour("moderate_soft"))
    if style & Style.LONE:
        made.setUnderlineStyle(Underline.DotLine)
        made.setForeground(colour("minor"))
    return made
