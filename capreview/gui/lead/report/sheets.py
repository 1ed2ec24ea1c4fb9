"""The three parts of the report as the Decide page lays them out, a card at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from capreview.gui.lead.report import cards
from capreview.gui.lead.report.cards import FaultCard
from capreview.gui.lead.report.computing import ANSWER, CasesName, Computed, frames
from capreview.gui.lead.report.plot import Plot
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.parts import STRETCH, column, framed, row, scrolling
from capreview.report.analysis.sample import Scope
from capreview.report.chart import Chart

if TYPE_CHECKING:
    from capreview.report.answer.faults import ModelFault
    from capreview.report.answer.page import ReportAnswer
    from capreview.study.parts.status import StudySummary

WORKING = "Working it out…"


class ReportSheet(QFrame):
    """One part of the report, with the process that holds the cases behind it."""

    wants_cases = Signal(object, str)
    """A `CasesName`, and the list's title."""
    wants_export = Signal(str, str)
    """A model, and the words of its habit."""

    def __init__(self, reader: StudyReader) -> None:
        super().__init__()
        self.reader = reader
        self.plots: list[Plot] = []
        self.faults: list[FaultCard] = []
        self._steps: Iterator[None] = iter(())
        self.laying_out = QTimer(self, interval=0)
        self.laying_out.timeout.connect(self._take_a_step)
        self._area, self._aside = scrolling(QWidget()), scrolling(QWidget())
        self._halves = row(self._area, self._aside, spacing=10)
        self._halves.setStretch(0, 3)
        self._halves.setStretch(1, 2)
        self.setLayout(self._halves)
        self._gives_way: QScrollArea | None = None
        self._making_room = False
        self.show_waiting()

    def show_waiting(self, text: str = WORKING) -> None:
        self._lay_out(iter(()))
        self._fill(cards.waiting_card(text))

    def make_room(self, wanted: bool) -> None:
        """Hide the half that a list of cases takes the place of."""
        self._making_room = wanted
        if self._gives_way:
            self._gives_way.setVisible(not wanted)

    def unpick(self, but: Plot | None = None) -> None:
        for plot in self.plots:
            if plot is not but:
                plot.unpick()

    def _lay_out(self, steps: Iterator[None]) -> None:
        """Take a step each turn of the event loop, so that the window stays in use."""
        self.plots, self.faults, self._steps = [], [], steps
        self.laying_out.start()

    def _take_a_step(self) -> None:
        try:
            next(self._steps)
        except StopIteration:
            self.laying_out.stop()

    def _fill(
        self, main: QWidget, aside: QWidget | None = None, gives_way: QScrollArea | None = None
    ) -> None:
        self._area.setWidget(framed(column(main)))
        self._aside.setWidget(framed(column(aside)) if aside else QWidget())
        self._area.show()
        self._aside.setVisible(aside is not None)
        self._gives_way = gives_way
        self.make_room(self._making_room)

    def _plot(self, chart: Chart, name: CasesName) -> Plot:
        def pick(place: int) -> None:
            self.unpick(but=plot)
            self.wants_cases.emit(name._replace(place=place), plot.bars[place][1].title)

        self.plots.append(plot := Plot(chart))
        plot.picked.connect(pick)
        return plot

    def _fault_cards(
        self, model: str, faults: Sequence[ModelFault], name: CasesName
    ) -> list[FaultCard]:
        made = list(map(FaultCard, faults))
        for place, card in enumerate(made):
            own, title = name._replace(place=place), f"{model}: {card.fault.title}"
            card.wants_clips.connect(partial(self.wants_cases.emit, own, title))
            card.wants_export.connect(partial(self.wants_export.emit, model, card.fault.habit))
        self.faults += made
        return made

    def _fetch_frames(self) -> None:
        own = self.faults
        shown = [(card, card.fault.shown) for card in own if card.fault.shown]

        def show(jpegs: list[bytes]) -> None:
            if own is self.faults:
                for (card, _), jpeg in zip(shown, jpegs, strict=True):
                    card.show_frame(jpeg)

        if shown:
            job = self.reader.job(frames, [(case.clip, case.span) for _, case in shown])
            query(self, job, show, topic="frames")


class AnswerSheet(ReportSheet):
    """The pick beside the other models, and its worst faults."""

    def show_decision(self, seen: StudySummary) -> None:
        self._fill(cards.decision_card(seen), cards.waiting_card(WORKING))

    def show_answer(self, scope: Scope, answer: ReportAnswer) -> None:
        self._lay_out(self._steps_for(scope, answer))

    def _steps_for(self, scope: Scope, answer: ReportAnswer) -> Iterator[None]:
        main = cards.answer_card(answer)
        if not (answer.pick and answer.faults):
            self._fill(main)
            return
        own = self._fault_cards(answer.pick, answer.faults, CasesName(scope, ANSWER))
        self._fill(main, cards.faults_card(answer.faults_heading, own), self._area)
        yield
        self._fetch_frames()


class ModelSheet(ReportSheet):
    """One model's page."""

    def show_model(self, computed: Computed, number: int) -> None:
        self._lay_out(self._steps_for(computed, number))

    def _steps_for(self, computed: Computed, number: int) -> Iterator[None]:
        page = computed.pages[number]
        stack = column(cards.model_card(page), STRETCH, spacing=10)
        self._fill(framed(stack))
        for place, topic in enumerate(page.topics):
            yield
            bars, faults = (
                CasesName(computed.scope, (what, number, place)) for what in ("bars", "faults")
            )
            plot = self._plot(topic.chart, bars) if topic.chart else None
            own = self._fault_cards(page.model, topic.faults, faults)
            stack.insertWidget(1 + place, cards.topic_card(topic, plot, own))
        self._fetch_frames()


class FiguresSheet(ReportSheet):
    """Every other chart, beside the findings and the method."""

    wants_chart_saved = Signal(str)

    def show_figures(self, computed: Computed) -> None:
        self._lay_out(self._steps_for(computed))

    def _steps_for(self, computed: Computed) -> Iterator[None]:
        place, stack = self._area.verticalScrollBar().value(), column(STRETCH, spacing=10)
        self._fill(framed(stack), cards.findings_card(computed), self._aside)
        for number, chart in enumerate(computed.charts):
            yield
            plot = self._plot(chart, CasesName(computed.scope, ("chart", number)))
            saving = partial(self.wants_chart_saved.emit, chart.key)
            stack.insertWidget(number, cards.chart_card(plot, saving))
        yield
        if place:
            self._area.verticalScrollBar().setValue(place)
