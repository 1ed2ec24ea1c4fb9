"""The chart of each model's repair against the pick's."""

from __future__ import annotations

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from capreview.gui.widgets.parts import tip
from capreview.gui.widgets.theme import colour, scaled
from capreview.report.deciding.ratios import RatioChart, RepairRatio
from capreview.report.deciding.rule import ModelState

Align = Qt.AlignmentFlag
GAP = 14
LEAST_PITCH, MOST_PITCH, AXIS = 24, 36, 22


class RatioPlot(QWidget):
    """A line for each model. Those that are still in have the accent's colour."""

    def __init__(self) -> None:
        super().__init__()
        self.chart: RatioChart | None = None

    def show_chart(self, chart: RatioChart) -> None:
        """Call it again after a change of theme."""
        self.chart = chart
        self.setAccessibleName(chart.title)
        told = "\n".join(map(_in_words, chart.rows))
        self.setAccessibleDescription(told)
        self.setToolTip(tip(told))
        self.setMinimumHeight(scaled(LEAST_PITCH * len(chart.rows) + AXIS))
        self.setMaximumHeight(scaled(MOST_PITCH * len(chart.rows) + AXIS))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        rows = len(self.chart.rows) if self.chart else 0
        return QSize(scaled(480), scaled((MOST_PITCH if rows < 6 else LEAST_PITCH) * rows + AXIS))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (chart := self.chart) is None:
            return
        metrics, rows = self.fontMetrics(), chart.rows
        names = min(self.width() // 4, max(metrics.horizontalAdvance(r.model) + 2 for r in rows))
        captions = min(self.width() // 3, max(metrics.horizontalAdvance(r.caption) for r in rows))
        width = self.width() - names - captions - 2 * GAP
        area = QRectF(names + GAP, 0, width, self.height() - scaled(AXIS))
        pitch = area.height() / len(rows)

        def x(ratio: float | None) -> float:
            return area.left() + chart.place(ratio) * area.width()

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            band = QRectF(area.topLeft(), QPointF(x(chart.band), area.bottom()))
            painter.fillRect(band, colour("accent_soft"))
            painter.setPen(QPen(colour("muted"), 1))
            painter.drawLine(QLineF(x(1), 0, x(1), area.bottom()))
            for number, row in enumerate(rows):
                top, middle = number * pitch, (number + 0.5) * pitch
                ink = colour("muted" if row.state is ModelState.OUT else "accent")
                if row.ratio is not None or row.low:
                    painter.setPen(QPen(ink, 3, c=Qt.PenCapStyle.FlatCap))
                    painter.drawLine(QLineF(x(row.low), middle, x(row.high), middle))
                    painter.setBrush(ink)
                    _paint_mark(painter, QPointF(x(row.ratio), middle), chart.place(row.ratio) < 1)
                painter.setPen(colour("text"))
                name = metrics.elidedText(row.model, Qt.TextElideMode.ElideMiddle, names)
                painter.drawText(QRectF(0, top, names, pitch), Align.AlignVCenter, name)
                painter.setPen(colour("muted"))
                beside = QRectF(area.right() + GAP, top, captions, pitch)
                painter.drawText(beside, Align.AlignVCenter, row.caption)
            self._paint_ticks(painter, {x(at): text for at, text in chart.ticks.items()})

    def _paint_ticks(self, painter: QPainter, ticks: dict[float, str]) -> None:
        """The band's label makes way for the next. Any other that has no room is left out."""
        font, reached = QFont(self.font()), 0.0
        font.setPixelSize(scaled(11))
        painter.setFont(font)
        halves = [QFontMetrics(font).horizontalAdvance(text) / 2 for text in ticks.values()]
        middles = list(ticks)
        middles[0] = min(middles[0], middles[1] - halves[1] - halves[0] - GAP)
        for middle, half, text in zip(middles, halves, ticks.values(), strict=True):
            if middle - half >= reached:
                painter.drawText(QPointF(middle - half, self.height() - scaled(5)), text)
                reached = middle + half + 4


def _paint_mark(painter: QPainter, at: QPointF, on_scale: bool) -> None:
    """A dot, or an arrow for a ratio that is off the scale."""
    size = scaled(4)
    if on_scale:
        painter.drawEllipse(at, size, size)
    else:
        corners = (-size, -size), (size, 0), (-size, size)
        painter.drawPolygon([at + QPointF(*corner) for corner in corners])


def _in_words(row: RepairRatio) -> str:
    if row.state is ModelState.PICK or row.ratio is None:
        return f"{row.model}: {row.caption}."
    reach = f"{row.low:.2f} to {row.high:.2f}" if row.high else f"{row.low:.2f} or more"
    return f"{row.model}: {row.ratio:.2f} times the pick's repair ({reach}), {row.caption}."
