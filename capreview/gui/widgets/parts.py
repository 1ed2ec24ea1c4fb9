"""Small stock widgets, made so that a user's text is always shown as text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Item = QWidget | QLayout | int | None
"""Something to lay out. A number stands for that many pixels of space."""


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads its text as HTML. The style sheet goes by `role`."""
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    return made


def demo_badge() -> QLabel:
    """The mark of a made-up study."""
    badge = label("Made-up demo", "pill")
    set_tone(badge, "moderate")
    return badge


class ShortLabel(QLabel):
    """One line that gives way, with an ellipsis, when there is too little room."""

    def __init__(
        self, role: str = "", elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._elide = elide
        self.brief = ""
        """What to show where the text does not fit, if not just its start."""
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area, text = self.contentsRect(), self.text()
        if self.sizeHint().width() > self.width():
            text = self.fontMetrics().elidedText(self.brief or text, self._elide, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Folding(QFrame):
    """Two rows side by side, or one under the other where they would not fit."""

    def __init__(self, first: QLayout, second: QLayout, spacing: int = 8) -> None:
        super().__init__()
        self._rows, self._spacing = (first, second), spacing
        self._box = row(first, second, spacing=spacing)
        self.setLayout(self._box)
        yielding(self)

    def fit(self) -> None:
        """Fold or unfold. Call this when what the rows hold has changed its width."""
        needed = sum(each.sizeHint().width() for each in self._rows) + self._spacing
        folded, direction = self.isVisible() and needed > self.width(), QBoxLayout.Direction
        if folded != (self._box.direction() == direction.TopToBottom):
            self._box.setDirection(direction.TopToBottom if folded else direction.LeftToRight)
            self._box.setSpacing(4 if folded else self._spacing)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def showEvent(self, event: QShowEvent) -> None:
        self.fit()


def button(
    text: str, action: Callable[[], object], role: str = "", name: str = "", focus: bool = False
) -> QPushButton:
    """A button. Unless `focus` is asked for, a click leaves the keyboard's focus alone."""
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setAccessibleName(name)
    made.setToolTip(tip(name))
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setAutoDefault(False)
    if not focus:
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.clicked.connect(lambda: action())
    return made


def literal(text: str) -> str:
    """A text escaped for a button or menu, where `&` would underline the next letter."""
    return text.replace("&", "&&")


def escaped(text: str) -> str:
    """A user's text as HTML."""
    return html.escape(text).replace("\n", "<br>")


def tip(text: str) -> str:
    """A text as a tooltip. Always HTML, since Qt would otherwise guess."""
    return f"<p>{escaped(text)}</p>" if text else ""


def set_tone(widget: QWidget, tone: str) -> None:
    """Change a widget's `tone`, by which the style sheet colours it."""
    if (widget.property("tone") or "") != tone:
        widget.setProperty("tone", tone)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().polish(widget)
            widget.update()


def row(*items: Item, spacing: int = 8) -> QBoxLayout:
    """A layout of the items, from left to right."""
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: Item, spacing: int = 8) -> QBoxLayout:
    """A layout of the items, from top to bottom."""
    return _filled(QVBoxLayout(), items, spacing)


def framed(layout: QLayout, role: str = "plain", margins: tuple[int, int] = (0, 0)) -> QFrame:
    """A widget that holds a layout."""
    frame = QFrame()
    frame.setProperty("role", role)
    layout.setContentsMargins(*margins, *margins)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    """A widget in an area that scrolls up and down."""
    area = QScrollArea(widgetResizable=True)
    # Asking for Qt's own would make PySide load every class of widget, to see which it is.
    area.setViewport(QWidget())
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def yielding(widget: QWidget) -> None:
    """Let the layout, not the widget's text, decide its width."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())


def _filled(layout: QBoxLayout, items: tuple[Item, ...], spacing: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout
