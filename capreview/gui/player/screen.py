"""The clip's picture, with the current window's text over it."""

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy

from capreview.gui.player.images import paint_picture, paint_tag, upright_size
from capreview.gui.player.player import Player
from capreview.gui.widgets.parts import button
from capreview.gui.widgets.theme import paint_focus, scaled
from capreview.media.picture import Picture, Size

MOST_MAGNIFIED = 8.0
MOST_OVERLAID, MOST_LINES = 240, 2
"""A longer text is left off the picture, where it would hide what it is judged by."""
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Screen(QLabel):
    """The picture, which can be magnified and moved about."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.overlay = ""
        self.overlaid = True
        self.advice = ""
        """What to do when there is no picture."""
        self.magnification = 1.0
        self.has_painted = False
        """Whether any picture has been painted yet."""
        self._shift = QPointF()
        self._grip: QPointF | None = None
        self._painted: tuple[object, str] = None, ""
        self._ahead: Picture | None = None
        self._preview: tuple[Picture, str] | None = None
        self._reset: QPushButton | None = None
        self.setAccessibleName("Picture")
        self.setPixmap(QPixmap(1, 1))  # A screen reader takes a label that has one for a graphic.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        player.changed.connect(self._on_changed)
        player.opened.connect(self._start_afresh)

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 120)

    def show_text(self, text: str) -> None:
        text = text if len(text) <= MOST_OVERLAID else ""
        if text != self.overlay:
            self.overlay = text
            self.setAccessibleDescription(text)
            self.update()

    def show_ahead(self, picture: Picture) -> None:
        """Paint a picture now, with no text. It stays only until the window next paints."""
        if self.magnification == 1:
            self._ahead = picture
            self.repaint()
            self._ahead = None
            self.update()

    def preview(self, picture: Picture | None, words: str = "") -> None:
        """Show another frame of the clip, tagged with `words`, in place of the playhead's."""
        if picture is not None or self._preview is not None:
            self._preview = None if picture is None else (picture, words)
            self.update()

    @property
    def room(self) -> Size:
        """The size, in device pixels, at which pictures are painted."""
        density = self.devicePixelRatioF() * self.magnification
        return round(self.width() * density), round(self.height() * density)

    @property
    def _shown(self) -> Picture | None:
        return self._ahead or (self._preview[0] if self._preview else self._player.shown)

    @property
    def shows_text(self) -> bool:
        """Whether a text is on the picture, whole."""
        return self.overlaid and bool(self.overlay)

    def toggle_overlay(self) -> None:
        self.overlaid = not self.overlaid
        self.update()

    def cycle_magnification(self) -> None:
        self.magnify(
            1 if self.magnification >= 4 else 2 if self.magnification < 2 else 4, QPointF()
        )

    def magnify(self, factor: float, about: QPointF) -> None:
        """`about`, measured from the centre, is the point that stays still."""
        factor = max(1.0, min(MOST_MAGNIFIED, round(factor, 6)))
        self._shift = about + (self._shift - about) * (factor / self.magnification)
        self.magnification = factor
        self._refit()

    def picture_area(self) -> QRectF:
        picture = self._shown
        if picture is None:
            return QRectF()
        room = QSizeF(self.size())
        size = upright_size(picture).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        size *= self.magnification
        spare = ((size - room) / 2).expandedTo(QSizeF(0, 0))
        spare_x, spare_y = spare.width(), spare.height()
        self._shift = QPointF(
            max(-spare_x, min(spare_x, self._shift.x())),
            max(-spare_y, min(spare_y, self._shift.y())),
        )
        area = QRectF(QPointF(), size)
        area.moveCenter(QRectF(self.rect()).center() + self._shift)
        return QRectF(area.toRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            font = self.font()
            font.setPixelSize(scaled(max(15, min(26, self.height() / 30))))
            painter.setFont(font)
            if picture := self._shown:
                paint_picture(painter, picture, self.picture_area())
                self.has_painted = True
            elif self._player.failure:
                painter.setPen(QColor(214, 219, 228))
                words = f"{self._player.failure}\n\n{self.advice}".strip()
                painter.drawText(self.rect().adjusted(48, 0, -48, -40), _WRAPPED, words)
            if self._preview and not self._ahead:
                font.setPixelSize(scaled(13))
                painter.setFont(font)
                paint_tag(painter, self._preview[1], QPointF(8, 8), bright=True)
            elif self.overlaid and self.overlay.strip() and not self._ahead:
                self._paint_text(painter)
            paint_focus(painter, self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        about = event.position() - QRectF(self.rect()).center()
        self.magnify(self.magnification * 1.25 ** (event.angleDelta().y() / 120), about)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.magnification > 1:
            self._grip = event.position() - self._shift
        else:
            self._player.toggle()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._shift = event.position() - self._grip
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def _on_changed(self) -> None:
        picture, failure = self._player.shown, self._player.failure
        if picture is not self._painted[0] or failure != self._painted[1]:
            self._painted = picture, failure
            self.update()

    def _start_afresh(self) -> None:
        self._preview = None
        self.magnify(1, QPointF())

    def _refit(self) -> None:
        self._player.fit(self.room)
        self._show_magnification()
        self.setCursor(
            Qt.CursorShape.OpenHandCursor if self.magnification > 1 else Qt.CursorShape.ArrowCursor
        )
        self.update()

    def _show_magnification(self) -> None:
        if self._reset is None and self.magnification > 1:
            self._reset = button("", self._start_afresh, "on picture", "Show the whole picture")
            self._reset.setParent(self)
        if self._reset is not None:
            words = f"Zoomed {round(self.magnification, 1):g}×"
            self._reset.setText(f"{words} · Reset")
            self._reset.setAccessibleName(f"{words}. Show the whole picture")
            self._reset.adjustSize()
            self._reset.move(self.width() - self._reset.width() - 8, 8)
            self._reset.setVisible(self.magnification > 1)

    def _paint_text(self, painter: QPainter) -> None:
        text = self.overlay.strip()
        room = QRectF(self.rect()).adjusted(self.width() * 0.08, 0, -self.width() * 0.08, 0)
        area = painter.boundingRect(room, _WRAPPED, text)
        if area.height() > (MOST_LINES + 0.5) * painter.fontMetrics().lineSpacing():
            return
        area.moveBottom(self.height() - 22)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 185))
        painter.drawRoundedRect(area.adjusted(-14, -7, 14, 7), 6, 6)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(
            QRectF(room.left(), area.top(), room.width(), area.height()), _WRAPPED, text
        )
