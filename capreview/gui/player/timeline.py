"""The timeline widget: zooming, scrolling, scrubbing, selecting and dragging."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QEnterEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy, QToolTip

from capreview.gui.player.canvas import (
    Placed,
    fill,
    filmstrip_slots,
    lay_out,
    paint_footage,
    paint_lanes,
)
from capreview.gui.player.dragging import Drag, Hold
from capreview.gui.player.lanes import Lane, Scale
from capreview.gui.player.player import Player
from capreview.gui.widgets.parts import tip
from capreview.gui.widgets.theme import colour, look, paint_focus, scaled
from capreview.media.picture import Picture
from capreview.media.strip import Strip

GRIP_PIXELS = 7
SLIP_PIXELS, HOME_PIXELS = 10, 2
"""A drag begins after the first, and changes nothing if it ends within the second of its start."""


class Timeline(QAbstractSlider):
    """The frames, the sound and the lanes, under the playhead, whose time is the slider's value."""

    picked = Signal(int, int)
    """A lane's number, and the id of its block."""
    dragged = Signal(int, int, bool)
    """Emitted with the dragged block's span, and whether shared boundaries should follow."""
    dropped = Signal(int, int, bool)
    rescaled = Signal()
    menu_wanted = Signal(QPoint)
    _strip_grew = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.lanes: Sequence[Lane] = ()
        self.scale = Scale()
        self.watched: Callable[[], Iterable[tuple[int, int]]] = tuple
        """The spans of the clip that have been played, which a line under the frames shows."""
        self.stand_ins: Callable[[], Iterable[Picture | None]] = tuple
        """More pictures of the clip that may stand in while the playhead is dragged."""
        self.with_frames = True
        """Whether there is a filmstrip, or only a bar to drag along."""
        self.follows = False
        """Whether a long clip is zoomed to the selected block, until the user zooms it."""
        self._zoomed_by_hand = False
        self.strip: Strip | None = None
        self.places = lay_out((), self.scale, with_sound=False)
        self._backdrop: QPixmap | None = None
        self._footage: tuple[object, QPixmap] | None = None
        """The upper part of the backdrop, and what it was painted for."""
        self._drag: Drag | None = None
        self._pressed: tuple[QPointF, Placed | None] | None = None
        self._playhead = 0
        self._redraw = QTimer(self, singleShot=True, interval=120)
        self._redraw.timeout.connect(self.repaint_footage)
        self._strip_grew.connect(self._redraw_soon, Qt.ConnectionType.QueuedConnection)
        self.setMouseTracking(True)
        self.setAccessibleName("Timeline")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setSingleStep(1000)
        self.valueChanged.connect(player.seek)
        player.opened.connect(self._on_opened)
        player.changed.connect(self._follow_playhead)

    def show_lanes(self, lanes: Sequence[Lane]) -> None:
        if lanes == self.lanes:
            return
        before, self.lanes = self._selected(), lanes
        self._measure()
        now = self._selected()
        if now != before and self._pressed is None:
            self._bring_into_view(now)
        self.refresh()

    def zoom_by(self, factor: float, about: int | None = None) -> None:
        self._zoomed_by_hand = True
        self.scale.zoom_by(factor, self._player.time if about is None else about)
        self.refresh()

    def scroll_to(self, first: float) -> None:
        self.scale.scroll_to(first)
        self.refresh()

    def refresh(self) -> None:
        self._measure()
        with_sound = self.strip is not None and self.strip.index.has_sound
        self.places = lay_out(self.lanes, self.scale, with_sound, self.with_frames)
        if self.strip is not None:
            slots = filmstrip_slots(self.places.frames, self.scale, self.strip)
            self.strip.want([frames for _, frames in slots])
        self.setFixedHeight(self.places.height)
        self._repaint_all()
        self.rescaled.emit()

    def release(self) -> None:
        if self.strip is not None:
            self.strip.close(wait=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        density = self.devicePixelRatioF()
        if self._backdrop is None or self._backdrop.devicePixelRatio() != density:
            self._backdrop = self._painted(self._paint_backdrop)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            self._paint_watched(painter)
            paint_focus(painter, self)
            x = self._playhead = round(self.scale.x(self._player.time))
            if self._player.frames and self.scale.left <= x <= self.scale.left + self.scale.width:
                for role, width in (("panel", 4), ("text", 2)):
                    painter.setPen(QPen(colour(role), width))
                    painter.drawLine(QLineF(x, self.places.frames.top() - 3, x, self.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.refresh()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            placed = self._block_at(QPointF(event.pos()))
            QToolTip.showText(
                event.globalPos(), tip(placed.block.description[:1000]) if placed else ""
            )
            return True
        return super().event(event)

    def sliderChange(self, change: QAbstractSlider.SliderChange) -> None:
        """Paint nothing anew: only the playhead's own strip needs it."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # The window's keys move the playhead.

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Select the block under the pointer and put the playhead there, for the menu to act on."""
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            point = QPointF(event.pos())
            time, placed = self.scale.time(point.x()), self._block_at(point)
            self._pressed = point, placed  # The view keeps still under the menu.
            if placed and not (placed.block.selected or self.lanes[placed.lane].guide):
                self.picked.emit(placed.lane, placed.block.id)
            if frames := self._player.frames:
                self._preview(frames.times[frames.at(time)])
            self._pressed = None
        self.menu_wanted.emit(event.globalPos())

    def enterEvent(self, event: QEnterEvent) -> None:
        if self.strip is not None:
            self.strip.want_previews()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1.3 ** (turn.y() / 120), self.scale.time(event.position().x()))
        elif self.scale.zoom > 1:
            self.scroll_to(self.scale.first - (turn.x() or turn.y()) / 1200 * self.scale.length)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position(), self._block_at(event.position())
            if self._pressed[1] is None:
                self._scrub(event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pressed is None:
            placed = self._block_at(point)
            on_edge = placed and placed.block.movable and _hold(placed, point) is not Hold.WHOLE
            self.setCursor(Qt.CursorShape.SizeHorCursor if on_edge else Qt.CursorShape.ArrowCursor)
            return
        origin, placed = self._pressed
        if placed is None:
            self._scrub(point.x())
            return
        far_enough = abs(point.x() - origin.x()) >= SLIP_PIXELS
        if self._drag is None and placed.block.movable and far_enough:
            self._drag = self._begin_drag(placed, origin)
        if self._drag is not None:
            start, end = self._span_at(self._drag, point)
            self.dragged.emit(start, end, _together(event))
            self._preview(end - 1 if self._drag.hold is Hold.END else start)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, drag, self._drag = self._pressed, self._drag, None
        if drag is not None:
            self.dropped.emit(*self._span_at(drag, event.position()), _together(event))
        self._pressed = None
        if drag is None and pressed and (placed := pressed[1]):
            if any(lane.guide for lane in self.lanes[placed.lane : placed.lane + 1]):
                self._player.seek(placed.block.first)
            else:
                self.picked.emit(placed.lane, placed.block.id)

    def _span_at(self, drag: Drag, point: QPointF) -> tuple[int, int]:
        origin, placed = self._pressed or (point, None)
        if placed and abs(point.x() - origin.x()) <= HOME_PIXELS:
            return placed.block.start, placed.block.end
        return drag.span_at(self.scale.time(point.x()))

    def _bring_into_view(self, span: tuple[int, int] | None) -> None:
        if self.follows and not self._zoomed_by_hand:
            self.scale.follow(*span or (0, self.scale.duration))
        elif span:
            self.scale.reveal(*span)

    def _begin_drag(self, placed: Placed, origin: QPointF) -> Drag:
        block, scale = placed.block, self.scale
        others = [each for each in self.lanes[placed.lane].blocks if each.id != block.id]
        magnets = [self._player.time, *(edge for each in others for edge in (each.start, each.end))]
        magnets += [cut for lane in self.lanes for cut in lane.cuts]
        if not block.selected:
            self.picked.emit(placed.lane, block.id)
        hold = _hold(placed, origin)
        span = (block.first, block.last) if hold is not Hold.WHOLE else (block.start, block.end)
        reach = GRIP_PIXELS * scale.length / scale.width
        return Drag(
            hold, *span, scale.time(origin.x()), magnets, reach, self._player.frames, scale.duration
        )

    def _block_at(self, point: QPointF) -> Placed | None:
        """The block under a point. Near a shared boundary, the selected block wins."""
        for placed in reversed(self.places.blocks):
            slack = GRIP_PIXELS / 2 if placed.block.selected and placed.block.movable else 0
            if placed.area.adjusted(-slack, 0, slack, 0).contains(point):
                return placed if point.x() >= self.scale.left - GRIP_PIXELS else None
        return None

    def _scrub(self, x: float) -> None:
        if frames := self._player.frames:
            self._preview(frames.times[frames.at(self.scale.time(x))])

    def _preview(self, time: int) -> None:
        near = None
        if self.strip is not None:
            self.strip.want_previews()
            number = self.strip.index.frames.at(time)
            at_hand = filter(None, (self.strip.nearest(number), *self.stand_ins()))
            near = min(at_hand, key=lambda picture: abs(picture.number - number), default=None)
        self._player.scrub(time, near)

    def _selected(self) -> tuple[int, int] | None:
        blocks = (block for lane in self.lanes for block in lane.blocks)
        return next(((block.first, block.last) for block in blocks if block.selected), None)

    def _measure(self) -> None:
        scale, frames = self.scale, self._player.frames
        titles = max(
            (self.fontMetrics().horizontalAdvance(lane.title) for lane in self.lanes), default=0
        )
        scale.left = max(scaled(64), min(titles + 10, scaled(170)))
        scale.width = max(1, self.width() - scale.left - 3)
        if frames and frames.duration:
            scale.duration = frames.duration
        elif self._pressed is None:
            scale.duration = max(
                [1000, *(block.last for lane in self.lanes for block in lane.blocks)]
            )
        scale.scroll_to(scale.first)

    def _on_opened(self) -> None:
        index = self._player.feed.index if self._player.feed and self._player.frames else None
        if self.strip is not None:
            self.strip.close()
        self.strip = Strip(index, self._strip_grew.emit) if index else None
        self.scale.zoom, self._zoomed_by_hand = 1, False
        self._measure()
        self._bring_into_view(self._selected())
        self.refresh()

    def _follow_playhead(self) -> None:
        time, first = self._player.time, self.scale.first
        self.blockSignals(True)
        self.setMaximum(min(2**31 - 1, self.scale.duration))
        self.setValue(min(self.maximum(), time))
        self.blockSignals(False)
        if self._pressed is None and round(self.scale.x(time)) != self._playhead:
            self.scale.reveal(time, time)
        if self.scale.first != first:
            self.refresh()
        old, new = self._playhead, round(self.scale.x(time))
        for x in (old, new):
            self.update(QRect(x - 3, 0, 6, self.height()))
        if self._player.playing:
            self.update(QRect(old, round(self.places.frames.bottom()), self.width(), 5))

    def _painted(self, paint: Callable[[QPainter], None]) -> QPixmap:
        pixmap, font = QPixmap(self.size() * self.devicePixelRatioF()), self.font()
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(colour("panel"))
        font.setPixelSize(scaled(12))
        with QPainter(pixmap) as painter:
            painter.setFont(font)
            paint(painter)
        return pixmap

    def _paint_backdrop(self, painter: QPainter) -> None:
        places, scale, strip = self.places, self.scale, self.strip
        view = (
            replace(scale),
            strip,
            self.with_frames,
            self.width(),
            self.devicePixelRatioF(),
            look(),
        )
        if self._footage is None or self._footage[0] != view:
            self._footage = view, self._painted(lambda p: paint_footage(p, places, scale, strip))
        painter.drawPixmap(0, 0, self._footage[1])
        paint_lanes(painter, places, scale)

    def _paint_watched(self, painter: QPainter) -> None:
        band = self.places.frames.adjusted(0, self.places.frames.height() + 1, 0, 4)
        for start, end in self.watched():
            left, right = self.scale.x(start), self.scale.x(end)
            fill(painter, QRectF(left, band.top(), right - left, 3) & band, "good")

    def _redraw_soon(self) -> None:
        if not self._redraw.isActive():
            self._redraw.start()

    def repaint_footage(self) -> None:
        """Paint the tiles and the sound that are ready by now."""
        self._footage = None
        self._repaint_all()

    def _repaint_all(self) -> None:
        self._backdrop = None
        self.update()


def _hold(placed: Placed, point: QPointF) -> Hold:
    area: QRectF = placed.area
    grip = min(GRIP_PIXELS, area.width() / 3)
    if point.x() <= area.left() + grip:
        return Hold.START
    return Hold.END if point.x() >= area.right() - grip else Hold.WHOLE


def _together(event: QMouseEvent) -> bool:
    return not event.modifiers() & (
        Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.AltModifier
    )
