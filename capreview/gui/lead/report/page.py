"""The lead's Report page. Figures are computed on a thread, so the window never waits."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QStackedWidget, QWidget

from capreview.analysis.sample import Scope
from capreview.errors import Refusal
from capreview.gui.lead.report.evidence import Evidence
from capreview.gui.lead.report.filters import Filters
from capreview.gui.widgets.parts import (
    STRETCH,
    Item,
    button,
    column,
    escaped,
    framed,
    label,
    row,
    scrolling,
    set_tone,
)
from capreview.gui.widgets.theme import hex_of
from capreview.media.files import is_present
from capreview.study.status.summary import StudySummary
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.gui.lead.report.plot import Plot
    from capreview.report.chart import Bar, Chart
    from capreview.report.value import Report


@dataclass(frozen=True, slots=True)
class Computed:
    report: Report
    clips: dict[str, Path]
    charts: list[Chart]


def _compute(study: Path, scope: Scope) -> Computed:
    from capreview.report.sections import charts

    with Study.open(study) as opened:
        report = opened.report(scope)
        clips = {clip: path for clip, path in opened.clip_paths().items() if is_present(path)}
    return Computed(report, clips, charts(report))


class ReportPage(QFrame):
    failed = Signal(str)

    def __init__(self, study: Path, engine: str, run: Callable[[str], None]) -> None:
        super().__init__()
        self._study = study
        self.computed: Computed | None = None
        self.plots: list[Plot] = []
        self._stale = True
        self._worker = ThreadPoolExecutor(1)
        self._job: Future[Computed] | None = None
        self._poll = QTimer(self, interval=40)
        self._poll.timeout.connect(self._collect)
        self.filters, self.evidence = Filters(), Evidence(engine, self.unpick)
        self._findings, self._side = scrolling(QWidget()), QStackedWidget()
        for side in (self._findings, self.evidence):
            self._side.addWidget(side)
        self.filters.changed.connect(self._start)
        self.busy = label("Computing…", "muted")
        self._sheet = scrolling(QWidget())
        save = button("Save as HTML…", lambda: run("save_report"), "primary", focus=True)
        body = row(self._sheet, self._side, spacing=10)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        hint = label("Click a bar to see the captions behind it.", "muted")
        layout = column(row(self.filters, 8, self.busy, STRETCH, hint, 8, save), body, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_summary(self, seen: StudySummary) -> None:
        self.filters.offer(seen)
        self._stale = True
        if self.isVisible():
            self._start()

    def unpick(self) -> None:
        for plot in self.plots:
            plot.unpick()
        if self.computed:
            self.evidence.clear(self.computed.clips, self.computed.report.labels)
        self._side.setCurrentWidget(self._findings)

    def release(self) -> None:
        self._poll.stop()
        self._worker.shutdown(wait=False, cancel_futures=True)
        self.evidence.player.close()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.evidence.player.seek(self.evidence.player.time)

    def _start(self) -> None:
        """The newest request wins."""
        if self._job is not None:
            self._job.cancel()
        self._job = self._worker.submit(_compute, self._study, self.filters.scope)
        self._stale = False
        self.busy.show()
        self._poll.start()

    def _collect(self) -> None:
        if self._job is None or not self._job.done():
            return
        job, self._job = self._job, None
        self._poll.stop()
        self.busy.hide()
        try:
            self.computed = job.result()
        except Refusal as refusal:
            self.failed.emit(str(refusal))
            return
        self.unpick()
        self._findings.setWidget(_findings(self.computed.report))
        self.plots, place = [], self._sheet.verticalScrollBar().value()
        cards = list(map(self._card, self.computed.charts))
        self._sheet.setWidget(framed(column(*cards, STRETCH, spacing=10)))
        self._sheet.verticalScrollBar().setValue(place)

    def _card(self, chart: Chart) -> QFrame:
        from capreview.gui.lead.report.plot import Plot

        plot = Plot(chart)
        plot.picked.connect(lambda bar: self._pick(plot, bar))
        self.plots.append(plot)
        parts: list[Item] = [
            label(chart.title, "title", wrap=True),
            label(chart.note, "small", wrap=True),
            plot,
        ]
        if chart.legend:
            keys = [
                f'<span style="color:{hex_of(t)}">■</span> {escaped(m)}' for t, m in chart.legend
            ]
            parts.append(QLabel(" &nbsp; ".join(keys), alignment=Qt.AlignmentFlag.AlignCenter))
        return framed(column(*parts, spacing=4), "card", (14, 10))

    def _pick(self, plot: Plot, bar: Bar) -> None:
        for other in (other for other in self.plots if other is not plot):
            other.unpick()
        self.evidence.show_bar(bar)
        self._side.setCurrentWidget(self.evidence)


def _findings(report: Report) -> QFrame:
    from capreview.report.notes import not_computed, notes, summary
    from capreview.report.sections import findings

    parts: list[Item] = [label("Findings", "title"), label(summary(report), "small", wrap=True)]
    for finding in findings(report):
        parts += [8, label(finding.headline, wrap=True)]
        parts += [label(finding.detail, "small", wrap=True)] if finding.detail else []
    for text in notes(report):
        parts += [8, remark := label(text, "small", wrap=True)]
        set_tone(remark, "ask")
    if reasons := not_computed(report):
        parts += [14, label("WHY SOME FIGURES ARE MISSING", "heading")]
        parts += [label(f"• {reason}", "small", wrap=True) for reason in reasons]
    return framed(column(*parts, STRETCH, spacing=2), "card", (14, 10))
