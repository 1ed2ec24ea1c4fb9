"""A chart's SVG as a PNG."""

from PySide6.QtCore import QBuffer, QByteArray, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from capreview.study.exports.outputs import PNG_MARK

SHARPNESS = 3
"""Pixels to one unit of the drawing, which is enough for print."""


def png_of(svg: str) -> bytes:
    """Qt must be running, for its fonts. No window is needed."""
    drawing = QSvgRenderer(QByteArray(svg.encode()))
    picture = QImage(drawing.viewBox().size() * SHARPNESS, QImage.Format.Format_RGB32)
    picture.setText("Software", PNG_MARK)
    picture.fill(Qt.GlobalColor.white)
    with QPainter(picture) as painter:
        drawing.render(painter)
    written = QBuffer()
    picture.save(written, "PNG")  # type: ignore[call-overload]
    return bytes(written.data().data())
