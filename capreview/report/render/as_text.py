"""The report for a terminal: the leaderboard and the findings, on one screen."""

from rich.console import Group, RenderableType
from rich.text import Text

from capreview.analysis.comparison import Comparison
from capreview.figures.numbers import MISSING, decimal, percent, span
from capreview.figures.terminal import table
from capreview.report.notes import MADE_UP, not_computed, notes, summary
from capreview.report.sections import findings
from capreview.report.sections.agreement import AGREEMENT
from capreview.report.sections.comparison import comparison_table, shifts
from capreview.report.value import Report
from capreview.words import count, listed

MOST_REASONS, MOST_CLIPS = 3, 8


def report_text(report: Report) -> RenderableType:
    """What `capreview report` prints."""
    unshared = not report.totals.shared_clips
    headings = ["Model", "Group", "Correct", "95% interval", "Critical", "95% interval", "Remedy"]
    rows = []
    for name, each in report.models.items():
        correct = each.score.correct_all if unshared else each.score.correct
        rates = [f(rate) for rate in (correct, each.score.critical) for f in (percent, span)]
        remedy = each.habits.remedy.kind if each.habits.remedy else MISSING
        rows.append([name, each.group or MISSING, *rates, remedy])
    key = "Models that share a letter are not distinguished." if report.pairs else ""
    key += "Each rate is on that model's own clips." if unshared and report.totals.reviewed else ""
    key += (
        " Both rates judge a caption's overview, where it has one."
        if report.totals.reviewed
        else ""
    )
    accord = report[AGREEMENT].accord
    key += f" Reviewers agree with κ = {decimal(accord.kappa)}." if accord.kappa else ""
    lines = [Text.assemble("• ", (finding.headline, "bold")) for finding in findings(report)]
    reasons = not_computed(report)
    more = [f"And {len(reasons) - MOST_REASONS} more."] if len(reasons) > MOST_REASONS else []
    remarks = notes(report)
    remarks += [" ".join(["Not computed:", *reasons[:MOST_REASONS], *more])] if reasons else []
    return Group(
        *([Text(MADE_UP, style="bold yellow")] if report.made_up else []),
        Text(summary(report)),
        table(headings, rows),
        *([Text(key.strip())] if key else []),
        *lines,
        *(Text(remark, style="yellow") for remark in remarks),
        Text(
            "Severity is a proxy; the result holds for these clips and this prompt. "
            f"Stamp {report.stamp.hash}. For the whole report, add -o report.html.",
            style="dim",
        ),
    )


def comparison_text(comparison: Comparison, labels: dict[str, str]) -> RenderableType:
    """What `capreview compare` prints."""
    clips = count(comparison.shared_clips, "shared clip")
    grid = comparison_table(comparison, labels)
    changed = [
        Text(f"{label}, {way}: {listed(found, MOST_CLIPS)}.")
        for label, shift in shifts(comparison, labels)
        for way, found in (("better", shift.better), ("worse", shift.worse))
        if found
    ]
    return Group(
        Text(f"From {comparison.before} to {comparison.after}, on {clips}."),
        table(grid.headings, grid.rows),
        Text(grid.note, style="dim"),
        *changed,
    )
