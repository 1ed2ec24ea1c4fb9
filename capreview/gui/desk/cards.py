"""All the windows of a pass, a card each, with the current one marked."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct
from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from capreview.core.edits.alignment import Span
from capreview.gui.desk.editor import Editor
from capreview.gui.player.card_frames import HEIGHT, LEAST_HEIGHT, CardFrames
from capreview.gui.widgets.markup import Markup
from capreview.gui.widgets.parts import ShortLabel, label, set_tone
from capreview.gui.widgets.theme import look, scaled

MOST_CARDS = 20
"""A longer pass is shown this many windows at a time."""
CARDS_IN_HAND, MS_BETWEEN_SPARES = 8, 60
"""Spare cards are made in idle moments, so that the first pass of windows comes as fast as any."""
SCROLL_BAR, SPACE = 11, 5
BREAK_PIXELS = 14
"""The height that a sentence's line break costs on average: half a line, and a margin."""
LONGEST_LINED = 2400
"""A text of more characters cannot fit with each sentence on its own line."""


class CardContent(Struct, frozen=True):
    """What a card shows."""

    piece: int
    title: str
    about: str
    tone: str
    """The tone in which `about` is shown."""
    markup: Markup
    placeholder: str
    is_current: bool
    folded: bool
    """Whether only the heading shows, as for a gap that the reviewer is not at."""
    pixels: int
    times: tuple[int, int] | None = None
    """The stretch of the clip whose frames the card shows."""
    headed: bool = True
    """Whether the title shows. An overview needs none."""


class Card(QFrame):
    """A heading, and a text as tall as its words."""

    clicked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("role", "side")
        self.title, self.about, self.editor = (
            label(role="card title"),
            ShortLabel("small"),
            Editor(),
        )
        for part in (self.title, self.about, self.editor):
            part.setParent(self)
        self.frames = CardFrames(self)
        self.content: CardContent | None = None
        self._fitted: tuple[object, ...] = ()

    def show_content(self, content: CardContent) -> None:
        last, self.content = self.content, content
        self.editor.show_markup(content.markup, content.pixels)
        if content != last:
            self.title.setText(content.title)
            self.about.setText(content.about)
            self.title.setVisible(content.headed)
            self.about.setVisible(content.headed)
            self.editor.setAccessibleName(f"{content.title}: caption text")
            set_tone(self.about, content.tone)
            set_tone(self, "current" if content.is_current else "")
            set_tone(self.title, "here" if content.is_current else "")
            self.editor.setPlaceholderText(content.placeholder)
            self.editor.setVisible(not content.folded)

    def fit(self, width: int) -> int:
        """Lay the card out at this width. Returns the height that it needs."""
        assert self.content is not None
        side, text_width = scaled(9), width - 2 * scaled(9)
        line = scaled(18) if self.content.headed else 2
        if self.editor.lineWrapColumnOrWidth() != text_width:
            self.editor.setLineWrapColumnOrWidth(text_width)
        text = 0 if self.content.folded else round(self.editor.document().size().height())
        if text and self.content.placeholder and not self.content.markup.text:
            text = max(text, scaled(38))
        tall = self.frames.sizeHint().height()
        stacked, words = tall >= 2 * line, self.about.sizeHint().width()
        words += 0 if stacked else self.title.sizeHint().width() + 10
        beside = self.frames.width_beside(words, text_width)
        head = tall if beside else line
        if self._fitted != (fitted := (width, text, beside, head, self.content.title, look())):
            self._fitted, title = fitted, self.title.sizeHint().width()
            self.title.setGeometry(side + 1, 4, title, line)
            self.about.setGeometry(side + title + 10, 4, text_width - title - 10 - beside, line)
            if beside and stacked:
                self.about.setGeometry(side + 1, 4 + line, text_width - beside - 8, line)
            if beside:
                self.frames.setGeometry(side + text_width - beside, 4, beside, head)
            self.editor.setGeometry(side, 4 + head, text_width, text + 1)
        return 4 + head + text + 4

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class Cards(QScrollArea):
    """The scrolling list of cards, which knows whether all of the current card has been in view."""

    made = Signal(object)
    """Emitted with each new `Card`."""
    viewed = Signal()
    """More of the current card may have come into view."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._sheet = QFrame()
        self._sheet.setProperty("role", "plain")
        self.setViewport(QWidget())
        self.setWidget(self._sheet)
        self._sheet.setAutoFillBackground(False)
        self._more = label(role="small")
        self._more.setParent(self._sheet)
        self._pool: list[Card] = []
        self.shown: list[Card] = []
        self.footage_ms = 0
        """The length of the footage that the cards have frames of."""
        self._lined = True
        self._seen_to = 0
        """How far down the current card has been in view, without a break."""
        self.verticalScrollBar().valueChanged.connect(self.viewed)
        self._spares = QTimer(self, interval=MS_BETWEEN_SPARES)
        self._spares.timeout.connect(self._add_spare)

    def show_contents(self, contents: Sequence[CardContent], more: str) -> None:
        """Show a card for each content. `more` says what lies on other pages."""
        while len(self._pool) < len(contents):
            self._add_card()
        for card in self.shown[len(contents) :]:
            card.hide()
        self.shown = self._pool[: len(contents)]
        for card, content in zip(self.shown, contents, strict=True):
            card.editor.line_sentences(self._lined)
            card.show_content(content)
            card.frames.show_span(content.times, self.footage_ms)
            if content.is_current:
                self.current = card
            if card.isHidden():
                card.show()
        self._more.setText(more)
        self._lay_out()

    def choose_lines(self) -> None:
        """Start each sentence on its own line, unless that would put text out of view.

        If the pass is then still a little too long, its frames are made smaller.
        """
        if not self.isVisible():
            return
        room = self.viewport().height()
        self._lower_frames(0)
        rows = sum(card.frames.span is not None for card in self.shown)
        spare = rows * (scaled(HEIGHT) - scaled(LEAST_HEIGHT))
        self._line(max(len(card.editor.text) for card in self.shown) <= LONGEST_LINED)
        excess = self._sheet.height() - room
        if self._lined and excess > 0:
            breaks = sum(card.editor.document().blockCount() - 1 for card in self.shown)
            scrolls_anyway = excess > breaks * scaled(BREAK_PIXELS) + spare
            if not (scrolls_anyway and all(card.height() <= room for card in self.shown)):
                self._line(False)
        if 0 < (excess := self._sheet.height() - room) <= spare:
            self._lower_frames(ceil(excess / rows))
            self._lay_out()

    def _lower_frames(self, pixels: int) -> None:
        for card in self._pool:
            card.frames.lowered = pixels

    def _line(self, wanted: bool) -> None:
        self._lined = wanted
        for card in self.shown:
            card.editor.line_sentences(wanted)
        self._lay_out()

    def card_of(self, piece: int) -> Card | None:
        return next((c for c in self.shown if c.content and c.content.piece == piece), None)

    def start_reading(self) -> None:
        """Show as much of a newly current card as fits, from its top."""
        area = self.current.geometry()
        self._reveal(QRect(0, area.bottom(), 1, scaled(30)))
        self._reveal(QRect(0, area.top(), 1, 1))
        self._seen_to = 0

    @property
    def read_through(self) -> bool:
        card, bar = self.current, self.verticalScrollBar()
        if self.isVisible() and bar.value() - card.y() <= max(self._seen_to, card.editor.y()):
            self._seen_to = max(self._seen_to, bar.value() + self.viewport().height() - card.y())
        return self._seen_to >= card.height() - scaled(10)

    def read_on(self) -> None:
        """Scroll to the part of the card not yet seen, keeping a line or two that has been."""
        top = self.current.y() + max(0, self._seen_to - scaled(44))
        self.verticalScrollBar().setValue(top)

    def reveal(self, card: Card, span: Span) -> None:
        """Scroll to a stretch of a card's text."""
        for position in dict.fromkeys(reversed(span)):
            place = card.editor.place_of(position).translated(card.editor.pos() + card.pos())
            self._reveal(place.adjusted(0, -scaled(24), 0, scaled(8)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.shown:
            self._lay_out()
            # A line that opens below the cards must not rearrange a text that is being mended.
            at_work = any(c.editor.hasFocus() or c.editor.markup.asides for c in self.shown)
            if event.size().width() != event.oldSize().width() or not at_work:
                self.choose_lines()
            self._seen_to = 0
            self.viewed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._spares.start()
        if self.shown:
            self.choose_lines()
            self.viewed.emit()

    def _add_card(self) -> Card:
        self._pool.append(card := Card(self._sheet))
        self.made.emit(card)
        return card

    def _add_spare(self) -> None:
        if len(self._pool) >= CARDS_IN_HAND:
            self._spares.stop()
            return
        card = self._add_card()
        card.hide()
        card.ensurePolished()

    def _reveal(self, area: QRect) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(min(area.top(), max(bar.value(), area.bottom() - self.viewport().height())))

    def _lay_out(self) -> None:
        # The scroll bar's room is always kept, so that its coming never wraps the text anew.
        width, top = self.width() - SCROLL_BAR, 0
        for card in self.shown:
            card.setGeometry(0, top, width, card.fit(width))
            top += card.height() + SPACE
        self._more.setGeometry(scaled(10), top, width, scaled(20) if self._more.text() else 0)
        self._sheet.resize(width, top - SPACE + self._more.height())
