"""The Decide page's cards: the answer, a model's faults, the findings and each chart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QGridLayout, QLabel, QLayout

from capreview.core.edits.diff import DiffRun
from capreview.core.figures.table import Table
from capreview.core.words import shortened
from capreview.gui.lead.ratio_plot import RatioPlot
from capreview.gui.lead.report.computing import Computed
from capreview.gui.lead.report.plot import Plot
from capreview.gui.widgets.changes import marked
from capreview.gui.widgets.parts import (
    STRETCH,
    Item,
    button,
    column,
    escaped,
    framed,
    label,
    row,
    set_tone,
    yielding,
)
from capreview.gui.widgets.theme import hex_of, scaled
from capreview.report.deciding.ratios import HOW_TO_READ

if TYPE_CHECKING:
    from capreview.report.answer.faults import ModelFault
    from capreview.report.answer.page import ReportAnswer
    from capreview.report.model_page import ModelPage, PageTopic
    from capreview.study.parts.status import StudySummary

PADDING = (16, 12)
ROOM_FOR_TWO = 820
"""The width from which a chart and its cases stand side by side."""


class FaultCard(QFrame):
    """One fault, with a frame, a real correction, and the way to its clips."""

    wants_clips = Signal()
    wants_export = Signal()

    def __init__(self, fault: ModelFault) -> None:
        super().__init__()
        self.fault, self._picture = fault, QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._picture.setFixedSize(scaled(128), scaled(72))
        self._picture.hide()
        words: list[Item] = [label(fault.title, "step", wrap=True)]
        words += [label(fault.text, "muted", wrap=True)] if fault.text else []
        if fault.shown:
            words.append(_rich(_diff_html(fault.shown.diff)))
            if fault.shown.retimed:
                words.append(label(fault.shown.place, "small", wrap=True))
        name = f"The clips behind: {fault.title}"
        self.clips = button("See the clips", self.wants_clips.emit, "chip", name, focus=True)
        buttons: list[Item] = [self.clips]
        if fault.habit:
            name = f"Export the captions in which “{fault.habit}” was corrected"
            buttons.append(button("Train on these…", self.wants_export.emit, "chip", name, True))
        text = column(*words, 3, row(*buttons, STRETCH, spacing=6), STRETCH, spacing=2)
        layout = row(self._picture, text, spacing=12)
        layout.setAlignment(self._picture, Qt.AlignmentFlag.AlignTop)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_frame(self, jpeg: bytes) -> None:
        picture = QPixmap()
        if picture.loadFromData(jpeg):
            room = self._picture.size() * self.devicePixelRatio()
            smooth = Qt.TransformationMode.SmoothTransformation
            picture = picture.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, smooth)
            picture.setDevicePixelRatio(self.devicePixelRatio())
            self._picture.setPixmap(picture)
            self._picture.show()


class _Halves(QFrame):
    """Two layouts of equal width, or one under the other where there is no room."""

    def __init__(self, first: QLayout, second: QLayout) -> None:
        super().__init__()
        halves = framed(first), framed(second)
        self._box = row(*halves, spacing=18)
        self.setLayout(self._box)
        for place, half in enumerate(halves):
            yielding(half)
            self._box.setStretch(place, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways, wide = QBoxLayout.Direction, self.width() >= scaled(ROOM_FOR_TWO)
        self._box.setDirection(ways.LeftToRight if wide else ways.TopToBottom)
        for half in (0, 1):
            self._box.setStretch(half, int(wide))


def answer_card(answer: ReportAnswer) -> QFrame:
    """Which model to use, how sure that is, and each model beside it."""
    size = "brand" if len(answer.headline) < 44 else "headline"
    parts: list[Item] = [label(answer.extent, "small", wrap=True)]
    parts += [label(answer.headline, size, wrap=True), _selectable(answer.lead)]
    if cautions := list(filter(None, [answer.made_up, *answer.cautions])):
        parts.append(_caution(" ".join(cautions)))
    if answer.chart:
        plot = RatioPlot()
        plot.show_chart(answer.chart)
        parts += [6, plot, label(HOW_TO_READ, "small", wrap=True)]
    if answer.table.rows:
        parts += [6, _grid(answer.table, first_bold=answer.pick is not None)]
    layout = column(*parts, STRETCH, spacing=4)
    for plot in (part for part in parts if isinstance(part, RatioPlot)):
        layout.setStretchFactor(plot, 100)
    return framed(layout, "card", PADDING)


def decision_card(seen: StudySummary) -> QFrame:
    """The pick and its chart, which the window has before the rest of the answer."""
    parts = column(label(seen.decision.text, "headline", wrap=True), STRETCH)
    if seen.chart:
        parts.insertWidget(1, plot := RatioPlot(), 100)
        plot.show_chart(seen.chart)
    return framed(parts, "card", PADDING)


def faults_card(heading: str, cards: Sequence[FaultCard]) -> QFrame:
    """The pick's worst faults."""
    parts = column(label(heading, "title", wrap=True), *cards, STRETCH, spacing=12)
    return framed(parts, "card", PADDING)


def model_card(page: ModelPage) -> QFrame:
    """The head of a model's page: how it stands, and its main figures."""
    name = f"{page.model} · {page.standing}" if page.standing else page.model
    figures = [
        column(label(value, "headline"), label(what, "small", wrap=True), STRETCH, spacing=0)
        for value, what in page.figures
    ]
    parts: list[Item] = [label(name, "headline", wrap=True)]
    parts += [_selectable(page.beside)] if page.beside else []
    return framed(column(*parts, 4, row(*figures, spacing=18), spacing=4), "card", PADDING)


def topic_card(topic: PageTopic, plot: Plot | None, cards: Sequence[FaultCard]) -> QFrame:
    """One topic of a model's page."""
    parts: list[Item] = [label(topic.title, "title", wrap=True)]
    parts += [_selectable(topic.text)] if topic.text else []
    if plot:
        chart = column(*_plotted(plot), STRETCH, spacing=4)
        parts.append(_Halves(chart, column(*cards, STRETCH, spacing=10)))
    else:
        for first in range(0, len(cards), 2):
            parts.append(_Halves(column(cards[first]), column(*cards[first + 1 : first + 2])))
    return framed(column(*parts, spacing=8), "card", PADDING)


def findings_card(report: Computed) -> QFrame:
    """The findings, the cautions, the method, and why any figure is missing."""
    parts: list[Item] = [label("Findings", "title"), label(report.summary, "small", wrap=True)]
    for headline, detail in report.findings:
        parts += [8, label(headline, wrap=True)]
        parts += [label(detail, "small", wrap=True)] if detail else []
    for text in report.cautions:
        parts += [8, _caution(text)]
    parts += [14, label("METHOD", "heading")]
    parts += [label(paragraph, "small", wrap=True) for paragraph in report.method]
    if report.missing:
        parts += [14, label("WHY SOME FIGURES ARE MISSING", "heading")]
        parts += [label(f"• {reason}", "small", wrap=True) for reason in report.missing]
    return framed(column(*parts, STRETCH, spacing=2), "card", PADDING)


def chart_card(plot: Plot, save: Callable[[], object]) -> QFrame:
    """A chart with its title, note and legend."""
    title = plot.chart.title
    saving = button("Save…", save, "chip", f"Save “{title}” as SVG or PNG", focus=True)
    heading = row(label(title, "title", wrap=True), saving)
    heading.setStretch(0, 1)
    return framed(column(heading, *_plotted(plot), spacing=4), "card", PADDING)


def waiting_card(text: str) -> QFrame:
    """Stands in for a part that has nothing to show yet."""
    waiting = label(text, "muted")
    waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return framed(column(waiting), "card", PADDING)


def _plotted(plot: Plot) -> list[Item]:
    parts: list[Item] = [label(plot.chart.note, "small", wrap=True), plot]
    if legend := plot.chart.legend:
        keys = [f'<span style="color:{hex_of(t)}">■</span> {escaped(m)}' for t, m in legend]
        parts.append(QLabel(" &nbsp; ".join(keys), alignment=Qt.AlignmentFlag.AlignCenter))
    return parts


def _grid(table: Table, first_bold: bool) -> QFrame:
    grid = QGridLayout()
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(5)
    for line, cells in enumerate([table.headings, *table.rows]):
        role = "small" if not line else "step" if line == 1 and first_bold else ""
        for place, text in enumerate(cells):
            cell = label(text if place else shortened(text, 24), role, wrap=not line)
            side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
            cell.setAlignment(side | Qt.AlignmentFlag.AlignBottom)
            grid.addWidget(cell, line, place)
    return framed(grid)


def _selectable(text: str) -> QLabel:
    words = label(text, wrap=True)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return words


def _caution(text: str) -> QLabel:
    remark = label(text, "small", wrap=True)
    set_tone(remark, "ask")
    return remark


def _rich(html: str) -> QLabel:
    made = label(html, wrap=True)
    made.setTextFormat(Qt.TextFormat.RichText)
    return made


def _diff_html(runs: Sequence[DiffRun]) -> str:
    return "".join(marked(run.fate, run.text) for run in runs)
