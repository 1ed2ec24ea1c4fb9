"""A checkpoint's repair as a multiple of its baseline's: a dot, and a line for its doubt."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from capreview.gui.widgets.theme import colour, scaled
from capreview.study.parts.checkpoints import RepairGap

MOST = 2.4
"""The multiple at the chart's right edge. Anything beyond it is drawn there, with an arrow."""
TICKS = {0.0: "no repair", 1.0: "as much", 2.0: "twice as much"}
INSET = 10


class _Scale(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def across(self, multiple: float) -> float:
        return INSET + (self.width() - 2 * INSET) * max(0.0, min(MOST, multiple)) / MOST


class RepairAxis(_Scale):
    """The words above the chart."""

    def sizeHint(self) -> QSize:
        return QSize(scaled(300), self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            font = painter.font()
            font.setPixelSize(scaled(12))
            painter.setFont(font)
            painter.setPen(colour("muted"))
            for multiple, words in TICKS.items():
                width = painter.fontMetrics().horizontalAdvance(words)
                left = max(0.0, min(self.width() - width, self.across(multiple) - width / 2))
                area = QRectF(left, 0, width + 2, self.height())
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, words)


class RepairLine(_Scale):
    """One row of the chart. The band is what counts as no worse."""

    def __init__(self, gap: RepairGap | None, margin: float, tone: str) -> None:
        super().__init__()
        self._gap, self._margin, self._tone = gap, margin, tone

    def sizeHint(self) -> QSize:
        return QSize(scaled(300), scaled(40))

    def paintEvent(self, event: QPaintEvent) -> None:
        level, height = self.across(1), self.height()
        with QPainter(self) as painter:
            band = QRectF(level, 0, self.across(1 / (1 - self._margin)) - level, height)
            painter.fillRect(band, colour("accent_soft"))
            painter.fillRect(QRectF(level, 0, 1, height), colour("muted"))
            if self._gap is not None:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_gap(painter, self._gap)

    def _paint_gap(self, painter: QPainter, gap: RepairGap) -> None:
        def point(multiple: float | None) -> QPointF:
            return QPointF(self.across(MOST if multiple is None else multiple), self.height() / 2)

        unscaled = None if gap.checkpoint else 1.0
        dot = point(gap.checkpoint / gap.baseline if gap.baseline else unscaled)
        ink, radius = colour(self._tone), scaled(5)
        is_tested = bool(gap.low) or gap.high is not None
        painter.setPen(QPen(ink, 3 if is_tested else 1, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(point(gap.low), point(gap.high))
        painter.setBrush(ink if is_tested else colour("panel"))
        if gap.checkpoint > MOST * gap.baseline:
            tail = [dot + QPointF(-radius, way * radius) for way in (-1, 1)]
            painter.drawPolygon([dot + QPointF(radius, 0), *tail])
        else:
            painter.drawEllipse(dot, radius, radius)
