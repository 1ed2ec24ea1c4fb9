"""A small true frame that can be pointed at and clicked, and a set of them."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton, QWidget

from capreview.core.model.clock import precise_clock
from capreview.gui.player.canvas import fill
from capreview.gui.player.images import paint_picture, paint_tag
from capreview.gui.widgets.theme import colour, look, scaled
from capreview.media.picture import Picture


class TileFrame(Struct, frozen=True):
    """One frame on a tile."""

    number: int
    time: int
    stretch: tuple[int, int]
    """The footage that the frame stands for."""
    pinned: bool = False


class TileListener(Protocol):
    """What is told of the pointer's doings on tiles."""

    def point_at(self, tile: "Tile | None") -> None: ...

    def go_to(self, tile: "Tile") -> None: ...

    def offer_menu(self, tile: "Tile", place: QPoint) -> None: ...


class Tile(QAbstractButton):
    """A button that shows a frame, whole, and its time."""

    def __init__(self, parent: QWidget, listener: TileListener) -> None:
        super().__init__(parent)
        self._listener = listener
        self.moment = TileFrame(-1, 0, (0, 0))
        self.picture: Picture | None = None
        self.is_current = False
        self._painted: tuple[object, QPixmap] | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: listener.go_to(self))

    @property
    def in_view(self) -> bool:
        """Whether most of the frame is on screen."""
        shown = self.visibleRegion().boundingRect().height()
        return self.picture is not None and 2 * shown > self.height()

    def show_moment(self, moment: TileFrame, picture: Picture | None) -> None:
        if moment != self.moment or picture is not self.picture:
            self.moment, self.picture, self._painted = moment, picture, None
            pinned = ", pinned" if moment.pinned else ""
            self.setAccessibleName(f"Frame at {precise_clock(moment.time)}{pinned}")
            self.update()

    def mark_current(self, current: bool) -> None:
        """Ring the tile, or stop, as the playhead enters or leaves its stretch."""
        if current != self.is_current:
            self.is_current = current
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.size(), self.devicePixelRatioF(), look()
        if self._painted is None or self._painted[0] != view:
            self._painted = view, self._drawn()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._painted[1])
            if self.is_current:
                painter.setPen(QPen(colour("accent"), 5))
                painter.drawRect(self.rect())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        # Only a pointer that moves previews: one that rests here must not hide the clip.
        if event.buttons() == Qt.MouseButton.NoButton:
            self._listener.point_at(self)
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._listener.point_at(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._listener.offer_menu(self, event.globalPos())

    def _drawn(self) -> QPixmap:
        pixmap, font = QPixmap(self.size() * self.devicePixelRatioF()), self.font()
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        font.setPixelSize(min(scaled(11), max(10, self.height() // 5)))
        moment, area = self.moment, QRectF(QPointF(), QSizeF(self.size()))
        with QPainter(pixmap) as painter:
            painter.setFont(font)
            fill(painter, area.adjusted(0, 0, 1, 1), "raised")
            if self.picture is not None:
                paint_picture(painter, self.picture, area)
            time = precise_clock(moment.time)[:-2]
            if painter.fontMetrics().horizontalAdvance(time) + 6 <= self.width():
                paint_tag(painter, time, QPointF())
            if moment.pinned:
                foot = QPointF(0, self.height() - painter.fontMetrics().height())
                paint_tag(painter, "pinned", foot, bright=True)
        return pixmap


class TileSet:
    """The tiles in one widget, which are used again when the frames change."""

    def __init__(self, parent: QWidget) -> None:
        self._parent = parent
        self._pool: list[Tile] = []
        self.shown: list[Tile] = []

    def resize(self, count: int, listener: TileListener) -> Sequence[Tile]:
        """Have this many tiles showing."""
        self._pool += [Tile(self._parent, listener) for _ in range(count - len(self._pool))]
        for tile in self.shown[count:]:
            tile.hide()
        for tile in self._pool[len(self.shown) : count]:
            tile.show()
        self.shown = self._pool[:count]
        return self.shown

    def clear(self) -> None:
        for tile in self.shown:
            tile.hide()
        self.shown = []
