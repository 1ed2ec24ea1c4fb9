"""Every chart of a report, each under the key by which it is saved."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from capreview.report.chart import AGAINST_PICK
from capreview.report.render.as_svg import chart_svg, ratio_svg
from capreview.report.sections import charts
from capreview.report.sections.checklist import CHECKLIST
from capreview.report.value import Report
from capreview.scoring.capeval.tables import checklist_plot


@dataclass(frozen=True, slots=True)
class SavableChart:
    """A chart's title, and how to draw it as an SVG file."""

    title: str
    svg: Callable[[], str]


def every_chart(report: Report) -> dict[str, SavableChart]:
    """The report's charts that have something to show, by key, with the share repaired first."""
    found = {
        c.key: SavableChart(c.title, partial(chart_svg, c, alone=True)) for c in charts(report)
    }
    if ratios := report.answer.chart:
        found[AGAINST_PICK] = SavableChart(ratios.title, partial(ratio_svg, ratios, alone=True))
    if scores := report[CHECKLIST]:
        found["checklist"] = SavableChart("Coverage and precision", partial(checklist_plot, scores))
    return found
