"""The lead's Report page. Figures are computed on a thread, so the window never waits."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QStackedWidget, QWidget

from capreview.analysis.sample import Scope
from capreview.errors import Refusal, refusing_bad_paths
from capreview.gui.lead.report import saving
from capreview.gui.lead.report.about_form import AboutForm
from capreview.gui.lead.report.cards import advice_card, findings_card
from capreview.gui.lead.report.evidence import Evidence
from capreview.gui.lead.report.filters import Filters
from capreview.gui.shell.jobs import on_study
from capreview.gui.widgets.parts import (
    STRETCH,
    Item,
    ShortLabel,
    button,
    column,
    converse,
    escaped,
    framed,
    label,
    literal,
    row,
    scrolling,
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
    """All that the page shows, as it comes from the thread."""

    report: Report
    clips: dict[str, Path]
    charts: list[Chart]
    tables: dict[str, str]
    """Each one's title, by its key."""


def _compute(study: Path, scope: Scope) -> Computed:
    from capreview.report.catalogue import every_table
    from capreview.report.sections import charts

    with Study.open(study) as opened:
        report = opened.report(scope)
        clips = {clip: path for clip, path in opened.clip_paths().items() if is_present(path)}
    titles = {key: table.title for key, table in every_table(report).items()}
    return Computed(report, clips, charts(report), titles)


class ReportPage(QFrame):
    """The recommendation, the charts and the findings, and the ways to save them."""

    failed = Signal(str)
    saved = Signal(str)
    changed_study = Signal()

    def __init__(self, study: Path, engine: str, run: Callable[[str], None]) -> None:
        super().__init__()
        self._study = study
        self.computed: Computed | None = None
        self.plots: list[Plot] = []
        self._stale = True
        self._seen: StudySummary | None = None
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
        self.tables = QMenu(self)
        self.tables.triggered.connect(lambda entry: self.save(table=entry.data()))
        self._tables = button("Save a table  ▾", lambda: None, focus=True)
        self._tables.setMenu(self.tables)
        about = button(
            "Describe…", self._describe, name="Title, description and prices", focus=True
        )
        save = button("Save report…", lambda: run("save_report"), "primary", focus=True)
        body = row(self._sheet, self._side, spacing=10)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        hint = ShortLabel("muted")
        hint.setText("Click a bar to see the captions behind it.")
        tools = row(self.filters, 8, self.busy, STRETCH, hint, 8, about, self._tables, save)
        layout = column(tools, body, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_summary(self, seen: StudySummary) -> None:
        self.filters.offer(seen)
        self._seen = seen
        self._stale = True
        if self.isVisible():
            self._start()

    def unpick(self) -> None:
        for plot in self.plots:
            plot.unpick()
        if self.computed:
            self.evidence.clear(self.computed.clips, self.computed.report.labels)
        self._side.setCurrentWidget(self._findings)

    def save(self, table: str | None = None, chart: str | None = None) -> None:
        """Ask for a file, and write the report to it; or one table or chart, by its key."""
        target = saving.ask_where(self, self._study, table, chart)
        if target is None:
            return
        shown = None if self._stale or self._job or not self.computed else self.computed.report
        write = partial(saving.write, shown, self.filters.scope, target, table, chart)
        try:
            with refusing_bad_paths():
                on_study(self._study, write)
        except Refusal as refusal:
            self.failed.emit(str(refusal))
        else:
            self.saved.emit(
                f"The {'table' if table else 'chart' if chart else 'report'} is {target}"
            )

    def release(self) -> None:
        self._poll.stop()
        self._worker.shutdown(wait=False, cancel_futures=True)
        self.evidence.player.close()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.evidence.player.seek(self.evidence.player.time)

    def _describe(self) -> None:
        if self._seen and converse(AboutForm(self, self._study, self._seen)):
            self.changed_study.emit()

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
        self._findings.setWidget(findings_card(self.computed.report))
        self.tables.clear()
        for key, title in self.computed.tables.items():
            self.tables.addAction(literal(title)).setData(key)
        self.plots, place = [], self._sheet.verticalScrollBar().value()
        cards = [advice_card(self.computed.report), *map(self._card, self.computed.charts)]
        self._sheet.setWidget(framed(column(*cards, STRETCH, spacing=10)))
        self._sheet.verticalScrollBar().setValue(place)

    def _card(self, chart: Chart) -> QFrame:
        from capreview.gui.lead.report.plot import Plot

        plot = Plot(chart)
        plot.picked.connect(lambda bar: self._pick(plot, bar))
        self.plots.append(plot)
        name = f"Save “{chart.title}” as SVG or PNG"
        save = button("Save…", lambda: self.save(chart=chart.key), "chip", name, focus=True)
        heading = row(label(chart.title, "title", wrap=True), save)
        heading.setStretch(0, 1)
        parts: list[Item] = [
            heading,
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
