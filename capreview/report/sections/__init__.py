"""The report's sections, a module each, in the order in which they are shown."""

from dataclasses import replace

from capreview.core.figures.table import Table
from capreview.report.chart import Chart
from capreview.report.section import Chapter, Finding
from capreview.report.sections import (
    agreement,
    asking,
    checklist,
    comparison,
    correct_rate,
    edit_content,
    factors,
    failures,
    habits,
    hard_clips,
    length,
    metrics,
    modes,
    pairs,
    ranking,
    remedies,
    repairs,
    severity,
    weak_spots,
    window_pass,
)
from capreview.report.value import Report
from capreview.scoring.capeval.tables import checklist_tables

SECTIONS = (
    ranking.SECTION,
    failures.SECTION,
    asking.SECTION,
    weak_spots.SECTION,
    comparison.SECTION,
    correct_rate.SECTION,
    pairs.SECTION,
    habits.SECTION,
    severity.SECTION,
    modes.SECTION,
    window_pass.SECTION,
    repairs.SECTION,
    length.SECTION,
    remedies.SECTION,
    agreement.SECTION,
    factors.SECTION,
    edit_content.SECTION,
    metrics.SECTION,
    hard_clips.SECTION,
    checklist.SECTION,
)


def findings(report: Report) -> list[Finding]:
    """Every section's sentences, or else one to say that nothing is reviewed."""
    sections = [each for each in SECTIONS if report.totals.reviewed or not each.needs_reviews]
    found = [finding for each in sections for make in each.findings for finding in make(report)]
    return found or [Finding("leaderboard", "No caption is reviewed yet.")]


def charts(report: Report, chapter: Chapter | None = None) -> list[Chart]:
    """The charts that have a bar to show, of one chapter or of all."""
    sections = [each for each in SECTIONS if chapter in (None, each.chapter)]
    made = (chart for each in sections for make in each.charts for chart in make(report))
    return [chart for chart in made if any(row.bars for row in chart.rows)]


def tables(report: Report, chapter: Chapter | None = None) -> list[Table]:
    """The tables that have a row to show, of one chapter or of all."""
    sections = [each for each in SECTIONS if chapter in (None, each.chapter)]
    made = (table for each in sections for make in each.tables for table in make(report))
    return [table for table in made if table.rows]


def every_table(report: Report) -> dict[str, Table]:
    """The report's tables that have a row to show, by key, with the leaderboard first."""
    found = tables(report)
    if report.comparison:
        found.append(comparison.comparison_table(report.comparison, report.labels))
    if scores := report[checklist.CHECKLIST]:
        found += [
            replace(table, key=table.title.lower().replace(" ", "-"))
            for table in checklist_tables(scores)
        ]
    return {table.key: table for table in found if table.rows}
