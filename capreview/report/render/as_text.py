"""The report for a terminal: the leaderboard and the findings, on one screen."""

from collections.abc import Sequence
from io import StringIO

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table as Grid
from rich.text import Text

from capreview.core.figures.numbers import decimal, percent
from capreview.core.figures.table import Table
from capreview.core.figures.terminal import Printable, table
from capreview.core.words import count, listed
from capreview.report.advice import Advice, advice, comparison_advice
from capreview.report.notes import MADE_UP, not_computed, notes, summary
from capreview.report.section import Chapter
from capreview.report.sections import findings
from capreview.report.sections.agreement import AGREEMENT
from capreview.report.sections.comparison import comparison_table, shifts
from capreview.report.sections.correct_rate import correct_table
from capreview.report.sections.ranking import leaderboard_table
from capreview.report.value import Report

MOST_REASONS, MOST_CLIPS = 3, 8
_SECOND_TABLE = ("Reviewed", "Clean", "Failed", "Absent", "Price", "Latency", "Tokens")


def report_text(report: Report) -> RenderableType:
    """What `capreview report` prints."""
    key = "Repaired is the share of a caption's words that had to be changed."
    scores = report[AGREEMENT].scores
    key += f" Reviewers agree with κ = {decimal(scores.kappa)}." if scores.kappa else ""
    lines = [Text.assemble("• ", (finding.headline, "bold")) for finding in findings(report)]
    reasons = not_computed(report)
    more = [f"And {len(reasons) - MOST_REASONS} more."] if len(reasons) > MOST_REASONS else []
    remarks, correct = notes(report), correct_table(report, technical=True)
    article: list[RenderableType] = [
        Text.assemble("\n", (f"{Chapter.CORRECT_RATE}. ", "bold"), correct.note),
        _table_text(correct, range(len(correct.headings))),
    ]
    remarks += [" ".join(["Not computed:", *reasons[:MOST_REASONS], *more])] if reasons else []
    return Group(
        *([Text(MADE_UP, style="bold yellow")] if report.made_up else []),
        _advice_text(advice(report)),
        Text(summary(report)),
        _Leaderboard(leaderboard_table(report, technical=True)),
        *([Text(key)] if report.totals.reviewed else []),
        *lines,
        *(article if correct.rows else []),
        *(Text(remark, style="yellow") for remark in remarks),
        Text(
            "Severity is a proxy; the result holds for these clips and this prompt. "
            f"Stamp {report.stamp.hash}. For the whole report, add -o report.html.",
            style="dim",
        ),
    )


def plain_text(report: Report) -> str:
    """What `capreview report` prints, as plain text for a file."""
    written = StringIO()
    Console(file=written, width=100, color_system=None).print(Printable(report_text(report)))
    return "".join(f"{line.rstrip()}\n" for line in written.getvalue().splitlines())


def comparison_text(report: Report) -> RenderableType:
    """What `capreview compare` prints, of a report on two models."""
    assert report.comparison
    comparison, labels = report.comparison, report.labels
    clips = count(comparison.shared_clips, "shared clip")
    grid = comparison_table(comparison, labels)
    changed = [
        Text(f"{label}, {way}: {listed(found, MOST_CLIPS)}.")
        for label, shift in shifts(comparison, labels)
        for way, found in (("better", shift.better), ("worse", shift.worse))
        if found
    ]
    for way, own in (("better", comparison.most_better), ("worse", comparison.most_worse)):
        if own:
            each = (f"{c.clip} ({percent(c.before)} → {percent(c.after)})" for c in own)
            changed.append(Text(f"Got most {way}, by the share repaired: {listed(each)}."))
    if not grid.rows:
        return _advice_text(comparison_advice(report))
    return Group(
        _advice_text(comparison_advice(report)),
        Text(f"From {comparison.before} to {comparison.after}, on {clips}."),
        table(grid.headings, grid.rows),
        Text(grid.note, style="dim"),
        *changed,
    )


def _advice_text(said: Advice) -> RenderableType:
    parts = Grid.grid(padding=(0, 2))
    parts.add_column(style="dim", no_wrap=True)
    parts.add_column(overflow="fold")
    for label, text in said.parts:
        parts.add_row(Text(label), Text(text))
    command = [Text(said.command, style="cyan")] if said.command else []
    return Group(Text(said.headline, style="bold"), parts, *command, Text())


class _Leaderboard:
    """One table, or two where the terminal is too narrow for it."""

    def __init__(self, whole: Table) -> None:
        self._whole = whole

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        whole, places = self._whole, range(len(self._whole.headings))
        one = _table_text(whole, places)
        if console.measure(one, options=options.update_width(10_000)).maximum <= options.max_width:
            yield one
        else:
            second = [n for n in places if whole.headings[n].startswith(_SECOND_TABLE)]
            yield _table_text(whole, [n for n in places if n not in second])
            yield _table_text(whole, [0, *second]) if second else Group()
        yield Text(whole.note) if whole.note else Group()


def _table_text(own: Table, places: Sequence[int]) -> RenderableType:
    """A table for the terminal. A heading's basis has its own line, to keep the columns narrow."""
    headings = [
        own.headings[place].replace(" (", "\n(").replace("all its captions", "all its own")
        for place in places
    ]
    return table(headings, ([row[place] for place in places] for row in own.rows))
