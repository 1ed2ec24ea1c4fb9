"""Every table and chart of a report, each under the key by which it is saved."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from capreview.core.figures.table import Table
from capreview.report.chart import AGAINST_PICK
from capreview.report.render.as_svg import chart_svg, ratio_svg
from capreview.report.sections import charts, tables
from capreview.report.sections.checklist import CHECKLIST
from capreview.report.sections.comparison import comparison_table
from capreview.report.value import Report
from capreview.scoring.capeval.tables import checklist_plot, checklist_tables


@dataclass(frozen=True, slots=True)
class SavableChart:
    """A chart's title, and how to draw it as an SVG file."""

    title: str
    svg: Callable[[], str]


def every_table(report: Report) -> dict[str, Table]:
    """The report's tables that have a row to show, by key, with the leaderboard first."""
    found = tables(report)
    if report.comparison:
        found.append(comparison_table(report.comparison, report.labels))
    if scores := report[CHECKLIST]:
        found += [
            replace(table, key=table.title.lower().replace(" ", "-"))
            for table in checklist_tables(scores)
        ]
    return {table.key: table for table in found if table.rows}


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
