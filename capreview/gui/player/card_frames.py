"""The row of frames in the heading of a window's card."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from capreview.gui.player.tiles import TileSet
from capreview.gui.widgets.theme import scaled

HEIGHT, LEAST_HEIGHT, SPACE, MOST_FRAMES = 46, 27, 3, 5
USUAL_SHARE, LEAST_SHARE = 0.7, 0.3
"""How much of a heading's width the frames take. They shrink to let its words be read."""


class CardFrames(QWidget):
    """Room for a few frames of a card's stretch. The desk fills it when no key is waiting."""

    def __init__(self, card: QWidget) -> None:
        super().__init__(card)
        self.tiles = TileSet(self)
        self.span: tuple[int, int] | None = None
        self._shape, self._usual_width = 16 / 9, 0
        self.lowered = 0
        """How many pixels of its usual height the row gives up, so that a whole pass is in view."""
        self.setAccessibleName("Frames of this window")
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(self._usual_width, scaled(HEIGHT) - self.lowered)

    def width_beside(self, words: int, heading: int) -> int:
        """The width to take of a heading that also holds words this wide; 0 with no frames."""
        if self.span is None:
            return 0
        self._usual_width = int(heading * USUAL_SHARE)
        spare = heading - words - 10
        least = int(heading * LEAST_SHARE) * self.sizeHint().height() // scaled(HEIGHT)
        return max(least, min(self._usual_width, spare))

    def show_span(self, span: tuple[int, int] | None, duration: int) -> None:
        """Make room for the part of a span that the footage has, and drop any other's frames."""
        first, last = (max(0, min(span)), min(duration, max(span))) if span else (0, 0)
        if self.span != (within := (first, last) if first < last else None):
            self.span = within
            self.tiles.clear()
            self.setVisible(within is not None)

    def capacity(self, shape: float) -> int:
        """How many frames of this width over height the row takes."""
        fitting = (self._usual_width + SPACE) / (scaled(HEIGHT) * shape + SPACE)
        return max(1, min(MOST_FRAMES, round(fitting)))

    def arrange(self, shape: float) -> None:
        """Lay the tiles out against the right edge."""
        self._shape, tiles = shape, self.tiles.shown
        widest = (self.width() + SPACE) // max(1, len(tiles)) - SPACE
        width = max(1, min(widest, round((self.height() - 2) * shape)))
        left = self.width() + SPACE - len(tiles) * (width + SPACE)
        for place, tile in enumerate(tiles):
            tile.setGeometry(left + place * (width + SPACE), 1, width, round(width / shape))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange(self._shape)
