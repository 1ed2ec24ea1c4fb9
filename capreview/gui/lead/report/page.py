"""The lead's Report page. Its figures are computed in another process."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QStackedWidget, QWidget

from capreview.gui.lead.report import saving
from capreview.gui.lead.report.about_form import AboutForm
from capreview.gui.lead.report.cards import advice_card, chart_card, findings_card
from capreview.gui.lead.report.computing import BarName, Computed, compute
from capreview.gui.lead.report.evidence import CasesPanel
from capreview.gui.lead.report.filters import Filters
from capreview.gui.lead.report.plot import Plot
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.parts import (
    STRETCH,
    ShortLabel,
    button,
    column,
    framed,
    literal,
    row,
    scrolling,
    tip,
)
from capreview.study.parts.status import StudySummary


class ReportPage(LeadPage):
    """The recommendation, the charts and the findings, and the ways to save them."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        study, engine, run = lead.study, lead.shell.preferences.player, lead.shell.run
        self._study = study
        self.computed: Computed | None = None
        self.plots: list[Plot] = []
        self._stale = True
        self._seen: StudySummary | None = None
        self.busy = StudyReader(study)
        self._steps: Iterator[None] = iter(())
        self.laying_out = QTimer(self, interval=0)
        self.laying_out.timeout.connect(self._take_a_step)
        self.filters, self.evidence = Filters(), CasesPanel(engine, self.busy, self.unpick)
        self._findings, self._side = scrolling(QWidget()), QStackedWidget()
        for side in (self._findings, self.evidence):
            self._side.addWidget(side)
        self.filters.changed.connect(self._start)
        self._sheet = scrolling(QWidget())
        self.tables = QMenu(self)
        self.tables.triggered.connect(lambda entry: self.save(table=entry.data()))
        self._tables = button("Save a table  ▾", lambda: None, focus=True)
        self._tables.setMenu(self.tables)
        self.anonymous = QCheckBox("Save without names")
        self.anonymous.setChecked(True)
        self.anonymous.setToolTip(tip("Leave the reviewers' names and notes out of what is saved."))
        about = button(
            "Describe…", self._describe, name="Title, description and prices", focus=True
        )
        save = button("Save report…", lambda: run("save_report"), "primary", focus=True)
        body = row(self._sheet, self._side, spacing=10)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        hint = ShortLabel("muted")
        hint.setText("Click a bar to see the captions behind it.")
        handing_on = about, self.anonymous, self._tables, save
        tools = row(self.filters, 8, self.busy, STRETCH, hint, 8, *handing_on)
        layout = column(tools, body, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def state(self, seen: StudySummary) -> StepState:
        found = seen.decision
        if found.pick is None:
            return StepState("no reviews yet")
        if len(found.states) == 1:
            return StepState(f"how {found.pick} fails")
        text = f"use {found.pick}" if found.decided else f"{found.pick} leads"
        return StepState(text, found.decided)

    def show_summary(self, seen: StudySummary) -> None:
        """The same summary again means that only the look has changed."""
        if seen is self._seen:
            if self.computed:
                self._show(self.computed)
            return
        self.filters.offer(seen)
        self._seen, self._stale = seen, True
        if self.isVisible():
            self._start()

    def unpick(self) -> None:
        for plot in self.plots:
            plot.unpick()
        self.evidence.clear(self.computed.labels if self.computed else {})
        self._side.setCurrentWidget(self._findings)

    def save(self, table: str | None = None, chart: str | None = None) -> None:
        """Ask for a file, and write the report to it; or one table or chart, by its key."""
        target = saving.ask_where(self, self._study, table, chart)
        if target is None:
            return
        if self._stale:
            self._start()
        scope = replace(self.filters.scope, anonymous=self.anonymous.isChecked())
        told = f"The {'table' if table else 'chart' if chart else 'report'} is {target}"
        saving.write(
            self.busy,
            scope,
            target,
            table,
            chart,
            partial(self.lead.shell.footer.say, told, "good", True),
        )

    def release(self) -> None:
        self.busy.release()
        self.laying_out.stop()
        self.evidence.player.close()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale and self._seen:
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.evidence.player.seek(self.evidence.player.time)

    def _describe(self) -> None:
        if self._seen:
            open_dialog(AboutForm(self, self._study, self._seen))

    def _start(self) -> None:
        scope, self._stale = self.filters.scope, False
        query(self, self.busy.job(compute, scope), self._show, topic="report", title="Computing")

    def _show(self, computed: Computed) -> None:
        self.computed, self._steps = computed, self._lay_out(computed)
        self.laying_out.start()

    def _take_a_step(self) -> None:
        try:
            next(self._steps)
        except StopIteration:
            self.laying_out.stop()

    def _lay_out(self, computed: Computed) -> Iterator[None]:
        """A card at a time, with a turn of the event loop between."""
        self.unpick()
        self._findings.setWidget(findings_card(computed))
        self.tables.clear()
        for key, title in computed.tables.items():
            self.tables.addAction(literal(title)).setData(key)
        yield
        self.plots, place = [], self._sheet.verticalScrollBar().value()
        cards = column(advice_card(computed), STRETCH, spacing=10)
        self._sheet.setWidget(framed(cards))
        for chart in computed.charts:
            yield
            self.plots.append(plot := Plot(chart, computed.sizes[chart.key]))
            plot.picked.connect(partial(self._pick, computed, plot))
            card = chart_card(plot, partial(self.save, chart=chart.key))
            cards.insertWidget(len(self.plots), card)
        yield
        if place:
            self._sheet.verticalScrollBar().setValue(place)

    def _pick(self, computed: Computed, plot: Plot, place: int) -> None:
        for other in (other for other in self.plots if other is not plot):
            other.unpick()
        name = BarName(computed.scope, plot.chart.key, place)
        self.evidence.show_bar(name, plot.bars[place][1].title, plot.sizes[place])
        self._side.setCurrentWidget(self.evidence)
