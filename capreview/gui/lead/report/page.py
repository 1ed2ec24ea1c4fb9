"""The lead's Decide page, which is the report. Its figures are computed in other processes."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QStackedWidget, QWidget

from capreview.gui.lead.export_form import ExportForm
from capreview.gui.lead.report import saving
from capreview.gui.lead.report.about_form import AboutForm
from capreview.gui.lead.report.computing import CasesName, Computed, answer, compute
from capreview.gui.lead.report.evidence import CasesPanel
from capreview.gui.lead.report.filters import Filters
from capreview.gui.lead.report.sheets import AnswerSheet, FiguresSheet, ModelSheet, ReportSheet
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.parts import (
    STRETCH,
    Folding,
    button,
    column,
    literal,
    row,
)
from capreview.gui.widgets.theme import scaled
from capreview.report.analysis.sample import Scope
from capreview.report.chart import AGAINST_PICK
from capreview.study.parts.status import StudySummary

if TYPE_CHECKING:
    from capreview.report.answer.page import ReportAnswer

PARTS = ("The answer", "Each model", "Method and figures")


class ReportPage(LeadPage):
    """The report's three parts, the cases behind them, and the ways to save them.

    The answer comes from the process that has already read the study, and the rest from another.
    """

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._study = lead.study
        self.answered: tuple[Scope, ReportAnswer] | None = None
        self.computed: Computed | None = None
        self._stale = True
        self._seen: StudySummary | None = None
        self.busy = StudyReader(lead.study)
        self.filters = Filters()
        self.filters.changed.connect(self._start)
        self.evidence = CasesPanel(lead.shell.preferences.player, self.busy, self.unpick)
        self.answer, self.model = AnswerSheet(lead.reader), ModelSheet(self.busy)
        self.figures = FiguresSheet(self.busy)
        self.figures.wants_chart_saved.connect(lambda key: self.save(chart=key))
        self.sheets: list[ReportSheet] = [self.answer, self.model, self.figures]
        self._stack = QStackedWidget()
        for sheet in self.sheets:
            self._stack.addWidget(sheet)
            sheet.wants_cases.connect(partial(self._list_cases, sheet))
            sheet.wants_export.connect(self._export)
        body = row(self._stack, self.evidence, spacing=10)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        layout = column(self._tools(), body, self.busy, spacing=10)
        layout.setAlignment(self.busy, Qt.AlignmentFlag.AlignRight)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._turn_to(0)

    def _tools(self) -> QWidget:
        self.tabs = [
            button(name, partial(self._turn_to, part), "tab", focus=True)
            for part, name in enumerate(PARTS)
        ]
        for tab in self.tabs:
            tab.setCheckable(True)
        self.models = QComboBox()
        self.models.setAccessibleName("Whose page")
        self.models.setFixedWidth(scaled(140))
        self.models.activated.connect(self._show_model)
        menu = QMenu(self)
        menu.addAction("The report…", lambda: self.lead.shell.run("save_report"))
        menu.addAction("The answer's chart…", lambda: self.save(chart=AGAINST_PICK))
        self.tables = menu.addMenu("A table")
        self.tables.triggered.connect(lambda entry: self.save(table=entry.data()))
        menu.addSeparator()
        self.anonymous = menu.addAction("Without the reviewers' names and notes")
        self.anonymous.setCheckable(True)
        self.anonymous.setChecked(True)
        save = button("Save  ▾", lambda: None, focus=True)
        save.setMenu(menu)
        name = "Title, description and prices"
        about = button("Describe…", self._describe, name=name, focus=True)
        parts = row(*self.tabs, 6, self.models, STRETCH, spacing=2)
        self._folding = Folding(parts, row(STRETCH, self.filters, about, save))
        return self._folding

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
            if self.answered:
                self._show_answer(*self.answered)
            if self.computed:
                self._show(self.computed)
            return
        self.filters.offer(seen)
        self._folding.fit()
        self._seen, self._stale = seen, True
        if self.isVisible():
            self._start()

    def unpick(self) -> None:
        """Close the list of cases."""
        for sheet in self.sheets:
            sheet.unpick()
            sheet.make_room(False)
        modes = self._seen.settings.modes if self._seen else ()
        self.evidence.clear({mode.id: mode.label for mode in modes})
        self.evidence.hide()

    def has_in_view(self, action: str) -> bool:
        return action == "decide"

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
        for sheet in self.sheets:
            sheet.laying_out.stop()
        self.evidence.player.close()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale and self._seen:
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.evidence.player.seek(self.evidence.player.time)

    def _describe(self) -> None:
        if self._seen:
            open_dialog(AboutForm(self, self._study, self._seen))

    def _export(self, model: str, habit: str) -> None:
        if self._seen:
            form, footer = ExportForm(self, self._study, self._seen), self.lead.shell.footer
            form.choose_habit(model, habit)
            open_dialog(form, lambda: footer.tell(form.outcome, form.warnings, lasting=True))

    def _start(self) -> None:
        scope, self._stale = self.filters.scope, False
        if self.computed and self.computed.scope != scope:
            self.computed = None
            self.model.show_waiting()
            self.figures.show_waiting()
        if self._seen and not self.answered and scope == Scope():
            self.answer.show_decision(self._seen)
        job = self.lead.reader.job(answer, scope)
        query(self, job, partial(self._show_answer, scope), topic="answer")
        query(self, self.busy.job(compute, scope), self._show, topic="report", title="Computing")

    def _turn_to(self, part: int) -> None:
        self.unpick()
        for place, tab in enumerate(self.tabs):
            tab.setChecked(place == part)
        self._stack.setCurrentIndex(part)
        self.models.setVisible(self.sheets[part] is self.model)
        self._folding.fit()

    def _show_answer(self, scope: Scope, found: ReportAnswer) -> None:
        self.answered = scope, found
        if self._stack.currentWidget() is self.answer:
            self.unpick()
        self.answer.show_answer(scope, found)

    def _show(self, computed: Computed) -> None:
        self.computed, chosen = computed, self.models.currentText()
        if self._stack.currentWidget() is not self.answer:
            self.unpick()
        self.tables.clear()
        for key, title in computed.tables.items():
            self.tables.addAction(literal(title)).setData(key)
        names = [page.model for page in computed.pages]
        self.models.clear()
        self.models.addItems(names)
        self.models.setCurrentIndex(names.index(chosen) if chosen in names else 0)
        if names:
            self.model.show_model(computed, self.models.currentIndex())
        else:
            self.model.show_waiting("No caption is reviewed yet.")
        self.figures.show_figures(computed)

    def _show_model(self, number: int) -> None:
        if self.computed:
            self.unpick()
            self.model.show_model(self.computed, number)

    def _list_cases(self, sheet: ReportSheet, name: CasesName, title: str) -> None:
        sheet.make_room(True)
        self.evidence.show()
        self.evidence.show_cases(sheet.reader, name, title)
