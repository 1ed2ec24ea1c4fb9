"""One chart. A bar is chosen by a click, or with the arrow keys."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from capreview.core.words import count, shortened
from capreview.gui.widgets.parts import tip
from capreview.gui.widgets.theme import colour, scaled
from capreview.report.chart import Chart

Align = Qt.AlignmentFlag
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
GAP = 12
"""Pixels between a label and the bars."""


class Plot(QWidget):
    """One chart, whose bars can be clicked."""

    picked = Signal(int)
    """A bar's place among all the chart's."""

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.chart = chart
        self.bars = [(line, bar) for line, row in enumerate(chart.rows) for bar in row.bars]
        self._chosen: int | None = None
        self._font, self._pitch = QFont(self.font()), scaled(30)
        self._font.setPixelSize(scaled(11 if chart.grid else 12))
        self._labels = [shortened(row.label, 18) for row in chart.rows]
        self._left, self._right = (
            max(map(QFontMetrics(self._font).horizontalAdvance, texts), default=0) + 2 * GAP
            for texts in (self._labels, [row.value for row in chart.rows])
        )
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription("; ".join(f"{row.label} {row.value}" for row in chart.rows))
        self.setFixedHeight(self._pitch * (len(chart.rows) + 1))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def unpick(self) -> None:
        self._chosen = None
        self.update()

    def area(self, place: int) -> QRectF:
        """Where a bar is drawn."""
        (line, bar), half = self.bars[place], 0.46 if self.chart.grid else 0.34
        return QRectF(self._point(bar.start, line - half), self._point(bar.end, line + half))

    def bar_at(self, point: QPoint) -> int | None:
        """A bar too thin to hit is also caught just past its end."""
        for slack in (0, GAP):
            for place in range(len(self.bars)):
                if self.area(place).adjusted(-slack, 0, slack, 0).contains(point):
                    return place
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self.bar_at(event.position().toPoint())) is not None:
            self._pick(place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self.bar_at(event.position().toPoint()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.bars and (step := _STEPS.get(Qt.Key(event.key()))):
            self._pick(0 if self._chosen is None else (self._chosen + step) % len(self.bars))
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        words = ""
        if (place := self.bar_at(event.pos())) is not None:
            _, bar = self.bars[place]
            words = f"{bar.title} ({count(bar.counted, 'caption')})"
        QToolTip.showText(event.globalPos(), tip(words))
        return True

    def paintEvent(self, event: QEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            self._draw_axes(painter)
            self._draw_bars(painter)
            self._draw_marks(painter)

    def _pick(self, place: int) -> None:
        self._chosen = place
        self.update()
        self.picked.emit(place)

    def _point(self, value: float, line: float) -> QPointF:
        """A grid's headings take a line above the rows, and an axis takes one below."""
        room = self.width() - self._left - self._right
        down = line + (1.5 if self.chart.grid else 0.6)
        return QPointF(self._left + room * value / self.chart.top, down * self._pitch)

    def _rule(self, value: float) -> QLineF:
        return QLineF(self._point(value, -0.5), self._point(value, len(self.chart.rows) - 0.5))

    def _draw_axes(self, painter: QPainter) -> None:
        chart, pitch = self.chart, self._pitch
        painter.setPen(colour("text"))
        for line, (text, row) in enumerate(zip(self._labels, chart.rows, strict=True)):
            top = self._point(0, line - 0.5).y()
            left = QRectF(0, top, self._left - GAP, pitch)
            right = QRectF(self.width() - self._right + GAP, top, self._right, pitch)
            painter.drawText(left, Align.AlignVCenter | Align.AlignRight, text)
            painter.drawText(right, Align.AlignVCenter | Align.AlignLeft, row.value)
        room = (self.width() - self._left - self._right) // len(chart.ticks)
        for value, text in chart.ticks:
            box = QRectF(0, 0, room, pitch)
            box.moveCenter(self._point(value, -0.9 if chart.grid else len(chart.rows) - 0.1))
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room - 4)
            painter.setPen(colour("muted"))
            painter.drawText(box, Align.AlignCenter, fitted)
            if not chart.grid:
                painter.setPen(colour("raised"))
                painter.drawLine(self._rule(value))

    def _draw_bars(self, painter: QPainter) -> None:
        chart = self.chart
        for place, (_, bar) in enumerate(self.bars):
            area, fill = self.area(place), colour(bar.tone)
            fill.setAlphaF(bar.shade)
            painter.setBrush(fill)
            painter.setPen(QPen(colour("panel"), 3 if chart.grid else 1))
            painter.drawRect(area)
            if bar.text and painter.fontMetrics().horizontalAdvance(bar.text) + 4 < area.width():
                painter.setPen(colour("text" if chart.grid else "on_accent"))
                painter.drawText(area, Align.AlignCenter, bar.text)

    def _draw_marks(self, painter: QPainter) -> None:
        """The intervals, the value to judge against, and the chosen bar's outline."""
        point, ink = self._point, colour("text")
        painter.setPen(QPen(ink, 1.3))
        for line, row in enumerate(self.chart.rows):
            if row.interval:
                ends = row.interval.low, row.interval.high
                painter.drawLine(point(ends[0], line), point(ends[1], line))
                for end in ends:
                    painter.drawLine(point(end, line - 0.13), point(end, line + 0.13))
        if self.chart.line is not None:
            painter.setPen(QPen(ink, 1, Qt.PenStyle.DashLine))
            painter.drawLine(self._rule(self.chart.line))
        if self._chosen is not None:
            painter.setPen(QPen(ink, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.area(self._chosen))
