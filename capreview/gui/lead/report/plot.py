"""One chart, drawn with pyqtgraph. A bar is chosen by a click, or with the arrow keys."""

from __future__ import annotations

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsRectItem, QToolTip

from capreview.gui.widgets.parts import tip
from capreview.gui.widgets.theme import colour, scaled
from capreview.report.chart import Bar, Chart
from capreview.words import count, shortened

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """One chart, whose bars can be clicked."""

    picked = Signal(object)

    def __init__(self, chart: Chart) -> None:
        super().__init__(background=colour("panel"), enableMenu=False)
        self.chart = chart
        half = 0.46 if chart.grid else 0.34
        self.areas: list[tuple[QRectF, Bar]] = [
            (QRectF(bar.start, y - half, bar.end - bar.start, 2 * half), bar)
            for y, row in enumerate(chart.rows)
            for bar in row.bars
        ]
        self._chosen: int | None = None
        self._outline = QGraphicsRectItem()
        self._outline.setPen(pg.mkPen(colour("text"), width=2))
        self._outline.hide()
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription("; ".join(f"{row.label} {row.value}" for row in chart.rows))
        self.setFixedHeight(scaled(30) * (len(chart.rows) + 1))
        self.setAntialiasing(True)
        self._draw_axes()
        self._draw_bars()
        self.addItem(self._outline, ignoreBounds=True)

    def unpick(self) -> None:
        self._chosen = None
        self._outline.hide()

    def bar_at(self, point: QPoint) -> int | None:
        """A bar too thin to hit is also caught just past its end."""
        spot = self.plotItem.vb.mapSceneToView(self.mapToScene(point))
        for slack in (0, self.chart.top / 50):
            for place, (area, _) in enumerate(self.areas):
                if area.adjusted(-slack, 0, slack, 0).contains(spot):
                    return place
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self.bar_at(event.position().toPoint())) is not None:
            self._pick(place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self.bar_at(event.position().toPoint()) is not None
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._pick(0 if self._chosen is None else (self._chosen + step) % len(self.areas))
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        place = self.bar_at(event.pos())
        bar = None if place is None else self.areas[place][1]
        words = f"{bar.title} ({count(len(bar.captions), 'caption')})" if bar else ""
        QToolTip.showText(event.globalPos(), tip(words))
        return True

    def _pick(self, place: int) -> None:
        self._chosen = place
        self._outline.setRect(self.areas[place][0])
        self._outline.show()
        self.picked.emit(self.areas[place][1])

    def _draw_axes(self) -> None:
        chart, item, font = self.chart, self.plotItem, self.font()
        font.setPixelSize(scaled(11 if chart.grid else 12))
        self.setFont(font)
        across = "top" if chart.grid else "bottom"
        most = 90 // len(chart.ticks) if chart.grid else 12
        ticks: dict[str, list[tuple[float, str]]] = {
            "left": [(y, shortened(row.label, 18)) for y, row in enumerate(chart.rows)],
            "right": [(y, row.value) for y, row in enumerate(chart.rows)],
            across: [(x, shortened(text, max(4, most))) for x, text in chart.ticks],
        }
        item.hideAxis("bottom")
        for side, own in ticks.items():
            item.showAxis(side)
            axis = item.getAxis(side)
            axis.setTicks([own])
            axis.setPen(pg.mkPen(None))
            axis.setTextPen(colour("muted" if side == across else "text"))
            axis.setStyle(tickFont=font, tickLength=0, tickAlpha=0, hideOverlappingLabels=False)
            if side != across:
                axis.setWidth(max(self.fontMetrics().horizontalAdvance(t) for _, t in own) + 12)
        item.hideButtons()
        item.setMouseEnabled(False, False)
        item.invertY(True)
        item.setRange(xRange=(0, chart.top), yRange=(-0.5, len(chart.rows) - 0.5), padding=0.01)

    def _draw_bars(self) -> None:
        chart, ink = self.chart, pg.mkPen(colour("text"), width=1.3)
        for x, _ in () if chart.grid else chart.ticks:
            self.addItem(pg.InfiniteLine(x, pen=pg.mkPen(colour("raised"))))
        for area, bar in self.areas:
            fill = colour(bar.tone)
            fill.setAlphaF(bar.shade)
            edges = {"x0": area.left(), "x1": area.right(), "y0": area.top(), "y1": area.bottom()}
            pen = pg.mkPen(colour("panel"), width=3 if chart.grid else 1)
            self.addItem(pg.BarGraphItem(**{k: [v] for k, v in edges.items()}, brush=fill, pen=pen))
            if bar.text and area.width() > chart.top / 12:
                text = pg.TextItem(
                    bar.text, colour("text" if chart.grid else "on_accent"), anchor=(0.5, 0.5)
                )
                text.setFont(self.font())
                text.setPos(area.center())
                self.addItem(text, ignoreBounds=True)
        for y, row in enumerate(chart.rows):
            if row.interval:
                low, high = row.interval.low, row.interval.high
                ups = [y - 0.13, y + 0.13, y, y, y - 0.13, y + 0.13]
                self.plotItem.plot([low, low, low, high, high, high], ups, connect="pairs", pen=ink)
        if chart.line is not None:
            dashed = pg.mkPen(colour("text"), style=Qt.PenStyle.DashLine)
            self.addItem(pg.InfiniteLine(chart.line, pen=dashed))
