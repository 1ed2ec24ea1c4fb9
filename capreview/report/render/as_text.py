"""The report for a terminal: all three parts, and the comparison of two models."""

from collections.abc import Iterator, Sequence
from io import StringIO

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table as Grid
from rich.text import Text

from capreview.core.figures.numbers import percent
from capreview.core.figures.table import Table
from capreview.core.figures.terminal import Printable, table
from capreview.core.words import count, listed
from capreview.report.advice import Advice, comparison_advice
from capreview.report.chart import Chart
from capreview.report.model_page import ModelPage, model_pages
from capreview.report.notes import commands, limits, method, not_computed, notes, summary
from capreview.report.render.answer_text import answer_text, fault_lines
from capreview.report.sections import every_table, findings
from capreview.report.sections.comparison import comparison_table, shifts
from capreview.report.sections.correct_rate import correct_table
from capreview.report.sections.ranking import leaderboard_table
from capreview.report.value import Report

MOST_CLIPS, BAR = 8, 30
_SECOND_TABLE = ("Reviewed", "Clean", "Failed", "Absent", "Price", "Latency", "Tokens")


def report_text(report: Report) -> RenderableType:
    """What `capreview report --full` prints."""
    pages = (part for page in model_pages(report, ()) for part in _model_text(page))
    return Group(answer_text(report.answer, more=""), *pages, *_method_text(report))


def _heading(text: str) -> RenderableType:
    return Group(Text(), Rule(Text(text, style="bold"), align="left", style="dim"))


def _model_text(page: ModelPage) -> Iterator[RenderableType]:
    yield _heading(f"{page.model}: {page.standing}" if page.standing else page.model)
    yield Text(" · ".join(f"{value} {what}" for value, what in page.figures))
    yield Text(page.beside) if page.beside else Group()
    for topic in page.topics:
        yield Text.assemble("\n", (f"{topic.title}.", "bold underline"), f" {topic.text}")
        if topic.chart:
            yield Padding(_chart_text(topic.chart), (0, 0, 0, 2), expand=False)
        yield from fault_lines(topic.faults)


def _chart_text(chart: Chart) -> RenderableType:
    """A row's first bar is solid, and any other is shaded."""
    grid, first = Grid.grid(padding=(0, 2)), chart.legend[0][0] if chart.legend else None
    for row in chart.rows:
        bars = (
            ("█" if first in (None, bar.tone) else "▒")
            * max(1, round(BAR * (bar.end - bar.start) / chart.top))
            for bar in row.bars
        )
        value = row.value or " and ".join(bar.text for bar in row.bars)
        grid.add_row(Text(row.label), Text("".join(bars), style="blue"), Text(value))
    keys = [f"{sign} {meaning}" for sign, (_, meaning) in zip("█▒", chart.legend, strict=False)]
    return Group(Text(" ".join([chart.note, *keys]), style="dim"), grid)


def _method_text(report: Report) -> Iterator[RenderableType]:
    yield _heading("The method, and every other figure")
    yield Text("\n".join([summary(report), *method(report)]))
    yield from (Text(remark, style="yellow") for remark in notes(report))
    yield Text()
    for finding in findings(report):
        yield Text.assemble("• ", (finding.headline, "bold"), f" {finding.detail}")
    technical = [leaderboard_table(report, technical=True), correct_table(report, technical=True)]
    fuller = {own.key: own for own in technical}
    for key, each in every_table(report).items():
        own = fuller.get(key, each)
        yield Text(f"\n{own.title}", style="bold")
        if key == "leaderboard":
            yield _Leaderboard(own)
        else:
            yield Text(own.note, style="dim") if own.note else Group()
            yield _table_text(own, range(len(own.headings)))
    for heading, lines in (("Limits", limits(report)), ("Not computed", not_computed(report))):
        if lines:
            yield Text.assemble("\n", (heading, "bold"), *(f"\n• {line}" for line in lines))
    for purpose, lines in commands(report).items():
        yield Text.assemble(f"\n{purpose}", *((f"\n  {line}", "cyan") for line in lines))
    yield Text(f"\nStamp {report.stamp.hash}.", style="dim")


def plain_text(report: Report) -> str:
    """What `capreview report --full` prints, as plain text for a file."""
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
