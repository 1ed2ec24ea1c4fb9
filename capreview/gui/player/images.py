"""Painting a decoded picture."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from capreview.gui.widgets.theme import colour
from capreview.media.picture import Picture


def upright_size(picture: Picture) -> QSizeF:
    """A picture's size once it is turned the right way up."""
    size = QSizeF(picture.width, picture.height)
    return size if picture.turn[0] else size.transposed()


def paint_picture(painter: QPainter, picture: Picture, target: QRectF) -> None:
    """Paint a picture upright. The Qt image borrows its buffer, so must not outlive this call."""
    image = QImage(
        picture.pixels, picture.width, picture.height, picture.stride, QImage.Format.Format_RGB32
    )
    size = target.size() if picture.turn[0] else target.size().transposed()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.translate(target.center())
    painter.setTransform(QTransform(*picture.turn, 0, 0), combine=True)
    painter.drawImage(
        QRectF(-size.width() / 2, -size.height() / 2, size.width(), size.height()), image
    )
    painter.restore()


def paint_tag(painter: QPainter, words: str, corner: QPointF, bright: bool = False) -> None:
    """Paint a few words on a plate of their own, so that they can be read over any picture."""
    metrics = painter.fontMetrics()
    area = QRectF(corner, QSizeF(metrics.horizontalAdvance(words) + 8, metrics.height()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("accent") if bright else QColor(0, 0, 0, 170))
    painter.drawRect(area)
    painter.setPen(colour("on_accent") if bright else QColor(255, 255, 255))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, words)
