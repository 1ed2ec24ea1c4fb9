"""A picture of each clip. Only those in view are decoded, off the window's thread."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPointF, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from capreview.core.errors import Refusal
from capreview.gui.player.images import paint_tag
from capreview.gui.widgets.parts import tip
from capreview.gui.widgets.tables import Index
from capreview.gui.widgets.theme import colour, scaled

ClipRow = tuple[str, str, int | None, str]
"""A clip's key, file, milliseconds and source."""
NARROWEST, GAP, TEXT_HEIGHT = 168, 5, 40
ROOM = 320, 180
MOST_KEPT, POLL_MS = 300, 30
_ROOT = QModelIndex()


def length_in_words(ms: int) -> str:
    """`0:07`, `12:30` or `1:02:00`."""
    minutes, seconds = divmod(max(1, round(ms / 1000)), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


class _TileRows(QAbstractListModel):
    rows: Sequence[ClipRow] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()][0]
        return tip(self.rows[index.row()][1]) if role == Qt.ItemDataRole.ToolTipRole else None


class ClipGrid(QListView):
    """The clips as tiles, each with its name, length and source."""

    def __init__(self) -> None:
        super().__init__()
        self.clips = _TileRows(self)
        self.pictures: OrderedDict[str, QImage] = OrderedDict()
        """By file. One that cannot be decoded has a null picture."""
        self._wanted: dict[str, None] = {}
        self._decoding: tuple[str, Future[QImage]] | None = None
        self._thread = ThreadPoolExecutor(1)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._decode_next)
        self.setAccessibleName("Clips")
        self.setModel(self.clips)
        self.setItemDelegate(_ClipTile(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().valueChanged.connect(self._forget_wanted)

    def show_clips(self, rows: Sequence[ClipRow]) -> None:
        self.clips.beginResetModel()
        self.clips.rows = rows
        self.clips.endResetModel()
        self._fit()

    def picture_of(self, path: str) -> QImage | None:
        """None until it has been decoded, which asking for it begins."""
        if path in self.pictures:
            self.pictures.move_to_end(path)
            return self.pictures[path]
        self._wanted[path] = None
        if not self._poll.isActive():
            self._poll.start()
        return None

    def release(self) -> None:
        self._poll.stop()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        room = self.viewport().width() - 2
        width = room // max(1, room // scaled(NARROWEST))
        self.setGridSize(QSize(width, (width - 2 * GAP) * 9 // 16 + scaled(TEXT_HEIGHT) + 2 * GAP))

    def _forget_wanted(self) -> None:
        """Those that are still in view ask again as they are painted."""
        self._wanted.clear()
        self.viewport().update()

    def _decode_next(self) -> None:
        if self._decoding:
            path, outcome = self._decoding
            if not outcome.done():
                return
            self._decoding = None
            self._wanted.pop(path, None)
            self.pictures[path] = outcome.result()
            if len(self.pictures) > MOST_KEPT:
                self.pictures.popitem(last=False)
            self.viewport().update()
        if self._wanted and self.isVisible():
            path = next(iter(self._wanted))
            self._decoding = path, self._thread.submit(_middle_frame, Path(path))
        else:
            self._poll.stop()


class _ClipTile(QStyledItemDelegate):
    def __init__(self, grid: ClipGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        clip, path, length, source = self._grid.clips.rows[index.row()]
        tile, metrics = option.rect.adjusted(GAP, GAP, -GAP, -GAP), option.fontMetrics
        frame = QRect(tile.left(), tile.top(), tile.width(), tile.width() * 9 // 16)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, colour("accent_soft"))
        self._paint_picture(painter, frame, path)
        if length:
            corner = QPointF(frame.left() + 4, frame.bottom() - metrics.height() - 3)
            paint_tag(painter, length_in_words(length), corner)
        line = QRect(tile.left(), frame.bottom() + 5, tile.width(), metrics.height())
        for role, words in (("text", clip), ("muted", source and f"from {source}")):
            painter.setPen(colour(role))
            painter.drawText(
                line, metrics.elidedText(words, Qt.TextElideMode.ElideMiddle, line.width())
            )
            line.translate(0, metrics.height())
        painter.restore()

    def _paint_picture(self, painter: QPainter, frame: QRect, path: str) -> None:
        picture = self._grid.picture_of(path) if path else QImage()
        if picture is None or picture.isNull():
            painter.fillRect(frame, colour("raised"))
            painter.setPen(colour("muted"))
            words = "" if picture is None else "No picture" if path else "File missing"
            painter.drawText(frame, Qt.AlignmentFlag.AlignCenter, words)
            return
        target = QRect(frame)
        target.setSize(picture.size().scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio))
        target.moveCenter(frame.center())
        painter.fillRect(frame, QColor("black"))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, picture)


def _middle_frame(path: Path) -> QImage:
    from capreview.media.index import index_clip
    from capreview.media.stills import jpegs

    try:
        index = index_clip(path)
        return QImage.fromData(next(jpegs(index, [index.frames.last // 2], ROOM), b""))
    except Refusal:
        return QImage()
