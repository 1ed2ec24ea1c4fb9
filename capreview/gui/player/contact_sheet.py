"""The grid of a clip's chosen and pinned frames."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from capreview.gui.player.tiles import TileSet
from capreview.gui.widgets.parts import label

SPACE, SCROLL_BAR = 4, 11
SMALLEST_TILE = 80 * 80
"""In square pixels. Frames that would be smaller than this scroll instead."""


class ContactSheet(QScrollArea):
    """Tiles in order of time, as large as lets them all be in view."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Contact sheet")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewport(QWidget())
        self._page = QFrame()
        self._page.setProperty("role", "plain")
        self.setWidget(self._page)
        self._page.setAutoFillBackground(False)
        self.tiles = TileSet(self._page)
        self._note = label(role="muted")
        self._note.setParent(self._page)
        self._note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._shape = 16 / 9
        self._fitted: object = None

    def arrange(self, shape: float, note: str) -> None:
        """Lay the tiles out. `shape` is a frame's width over its height, and `note` comes last."""
        self._shape = shape
        self._note.setText(note)
        self._lay_out()
        self._page.show()

    def blank(self) -> None:
        """Show nothing until the tiles are next arranged."""
        self._page.hide()

    def follow(self, time: int) -> None:
        """Ring the tile that stands for this time, and scroll to it unless the pointer is here."""
        for tile in self.tiles.shown:
            start, end = tile.moment.stretch
            entered = start <= time < end and not tile.is_current
            tile.mark_current(start <= time < end)
            if entered and not self.underMouse():
                self.ensureWidgetVisible(tile, 0, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _lay_out(self) -> None:
        tiles, shape, room = self.tiles.shown, self._shape, self.width()
        note = self._note.sizeHint().height() + SPACE if self._note.text() else 0
        if self._fitted == (fitted := (len(tiles), shape, self.size(), note)):
            return
        self._fitted, count = fitted, max(1, len(tiles))

        def width_in(columns: int) -> float:
            rows = math.ceil(count / columns)
            tallest = (self.height() - note + SPACE) / rows - SPACE
            return min((room + SPACE) / columns - SPACE, tallest * shape)

        columns = max(range(1, count + 1), key=width_in)
        width = width_in(columns)
        least = min(math.sqrt(SMALLEST_TILE * shape), self.height() * shape)
        if width < least - 1:
            room -= SCROLL_BAR
            columns = max(1, int((room + SPACE) / (least + SPACE)))
            width = min((room + SPACE) / columns - SPACE, self.height() * shape)
        across, down = max(1, int(width)), max(1, int(width / shape))
        left = (room + SPACE - columns * (across + SPACE)) // 2 if count > columns else 0
        for place, tile in enumerate(tiles):
            row, column = divmod(place, columns)
            tile.setGeometry(left + column * (across + SPACE), row * (down + SPACE), across, down)
        bottom = tiles[-1].geometry().bottom() + 1 if tiles else 0
        self._note.setGeometry(0, bottom, room, note if tiles else self.height())
        self._page.resize(room, self._note.y() + self._note.height())
