"""The clip's picture, with the current window's text over it."""

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from capreview.gui.player.images import paint_picture, upright_size
from capreview.gui.player.player import Player
from capreview.gui.widgets.theme import paint_focus, scaled
from capreview.media.picture import Picture

MOST_MAGNIFIED = 8.0
MOST_OVERLAID, MOST_LINES = 240, 2
"""A longer text is left off the picture, where it would hide what it is judged by."""
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Screen(QWidget):
    """The picture, which can be magnified and moved about."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.text = ""
        self.overlaid = True
        self.advice = ""
        """What to do when there is no picture."""
        self.magnification = 1.0
        self._shift = QPointF()
        self._grip: QPointF | None = None
        self._painted: tuple[object, str] = None, ""
        self._ahead: Picture | None = None
        self.setAccessibleName("Picture")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        player.changed.connect(self._on_changed)
        player.opened.connect(self._start_afresh)

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 120)

    def show_text(self, text: str) -> None:
        text = text if len(text) <= MOST_OVERLAID else ""
        if text != self.text:
            self.text = text
            self.setAccessibleDescription(text)
            self.update()

    def show_ahead(self, picture: Picture) -> None:
        """Paint a picture now, with no text. It stays only until the window next paints."""
        if self.magnification == 1:
            self._ahead = picture
            self.repaint()
            self._ahead = None
            self.update()

    @property
    def shows_text(self) -> bool:
        """Whether a text is on the picture, whole."""
        return self.overlaid and bool(self.text)

    def toggle_overlay(self) -> None:
        self.overlaid = not self.overlaid
        self.update()

    def cycle_magnification(self) -> None:
        self.magnify(
            1 if self.magnification >= 4 else 2 if self.magnification < 2 else 4, QPointF()
        )

    def magnify(self, factor: float, about: QPointF) -> None:
        """`about`, measured from the centre, is the point that stays still."""
        factor = max(1.0, min(MOST_MAGNIFIED, factor))
        self._shift = about + (self._shift - about) * (factor / self.magnification)
        self.magnification = factor
        self._refit()

    def picture_area(self) -> QRectF:
        picture = self._ahead or self._player.shown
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
            if picture := self._ahead or self._player.shown:
                paint_picture(painter, picture, self.picture_area())
            elif self._player.failure:
                painter.setPen(QColor(214, 219, 228))
                words = f"{self._player.failure}\n\n{self.advice}".strip()
                painter.drawText(self.rect().adjusted(48, 0, -48, -40), _WRAPPED, words)
            if self.overlaid and self.text.strip() and not self._ahead:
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
        self.magnify(1, QPointF())

    def _refit(self) -> None:
        density = self.devicePixelRatioF() * self.magnification
        self._player.fit((round(self.width() * density), round(self.height() * density)))
        self.setCursor(
            Qt.CursorShape.OpenHandCursor if self.magnification > 1 else Qt.CursorShape.ArrowCursor
        )
        self.update()

    def _paint_text(self, painter: QPainter) -> None:
        text = self.text.strip()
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
