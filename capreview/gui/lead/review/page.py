"""The Review step: which models are still in, who reviews, and what needs the lead."""

from __future__ import annotations

from capreview.core.words import count
from capreview.gui.lead.ratio_plot import RatioPlot
from capreview.gui.lead.review.needs import NeedsCard
from capreview.gui.lead.review.plan_card import PlanCard
from capreview.gui.lead.review.team_card import TeamCard
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.widgets.parts import ShortLabel, column, framed, label, row, scrolling
from capreview.report.deciding.ratios import HOW_TO_READ
from capreview.report.deciding.verdict import StepKind
from capreview.study.parts.status import StudySummary


class ReviewPage(LeadPage):
    """Until there is a chart, the people and hours have its place."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self.plan, self.team, self.needs = PlanCard(lead), TeamCard(lead), NeedsCard(lead)
        self.plot, self._title = RatioPlot(), ShortLabel("step")
        chart = column(self._title, self.plot, label(HOW_TO_READ, "small", wrap=True))
        self._chart = framed(chart, "card", (18, 14))
        self._left = column(self._chart, self.plan, self.team, spacing=10)
        self._left.setStretch(2, 1)
        self._right = column(self.needs, spacing=10)
        self._right.setStretch(0, 1)
        halves = row(self._left, self._right, spacing=10)
        halves.setStretch(0, 8)
        halves.setStretch(1, 5)
        self.setLayout(column(scrolling(framed(halves))))
        self._chart.hide()

    def state(self, seen: StudySummary) -> StepState:
        status, step = seen.status, seen.decision.next.step
        if step in (StepKind.TAKE_IN, StepKind.RELEASE):
            return StepState("a round is out")
        if not status.reviews:
            return StepState("not begun")
        return StepState(f"{count(status.reviews, 'review')} in", step is StepKind.READ_REPORT)

    def read(self, seen: StudySummary) -> None:
        self._chart.setVisible(seen.chart is not None)
        if seen.chart:
            self._title.setText(seen.chart.title)
            self.plot.show_chart(seen.chart)
        home, other = (self._right, self._left) if seen.chart else (self._left, self._right)
        if home.indexOf(self.plan) < 0:
            other.removeWidget(self.plan)
            home.insertWidget(1, self.plan)
        for card in (self.team, self.needs, self.plan):
            card.show_summary(seen)
