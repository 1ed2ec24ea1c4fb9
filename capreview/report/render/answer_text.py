"""The answer for a terminal. It loads none of the other figures' libraries."""

from collections.abc import Iterator, Sequence

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from capreview.core.edits.diff import Fate
from capreview.core.figures.terminal import table
from capreview.core.words import shortened
from capreview.report.answer.faults import ModelFault
from capreview.report.answer.page import ReportAnswer
from capreview.report.deciding.ratios import HOW_TO_READ, RatioChart, RepairRatio
from capreview.report.deciding.rule import ModelState
from capreview.report.examples import ShownCase

MORE = "For a page on each model and every other figure, add --full, or -o report.html."
_MARKS = {
    Fate.KEPT: ("{}", ""),
    Fate.REMOVED: ("[-{}-]", "red"),
    Fate.INSERTED: ("{{+{}+}}", "green"),
}


def answer_text(answer: ReportAnswer, more: str = MORE) -> RenderableType:
    """What `capreview report` prints. `more` says where the rest is."""
    lines = [
        Text(answer.made_up, style="bold yellow"),
        Text(answer.headline, style="bold"),
        Text(answer.lead),
        *(Text(caution, style="yellow") for caution in answer.cautions),
        Text(answer.next and f"Next: {answer.next}"),
    ]
    parts: list[RenderableType] = [line for line in lines if line]
    if answer.chart:
        parts += [Text(), _RatioLines(answer.chart)]
    parts.append(table(answer.table.headings, answer.table.rows) if answer.table.rows else Text())
    if answer.faults:
        parts += [Text(answer.faults_heading, style="bold"), *fault_lines(answer.faults), Text()]
    about = [f"{answer.title} · {answer.extent}", answer.description, more]
    return Group(*parts, *(Text(line, style="dim") for line in about if line))


def fault_lines(faults: Sequence[ModelFault]) -> Iterator[RenderableType]:
    """Each fault, with its case under it."""
    for fault in faults:
        yield Padding(
            Text.assemble((f"{fault.title}.", "bold"), f" {fault.text}"), (0, 0, 0, 2), expand=False
        )
        if fault.shown:
            yield Padding(_case_text(fault.shown), (0, 0, 0, 4), expand=False)


def _case_text(shown: ShownCase) -> Text:
    text = Text.assemble((f"{shown.clip}, {shown.place}: ", "dim"))
    for run in shown.diff:
        mark, style = _MARKS[run.fate]
        text.append(mark.format(run.text.replace("\n", " ")), style)
    return text


class _RatioLines:
    """The chart of each model against the pick, as wide as there is room for."""

    def __init__(self, chart: RatioChart) -> None:
        self._chart = chart

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        rows = self._chart.rows
        names = [Text(shortened(row.model, 24)) for row in rows]
        taken = max(name.cell_len for name in names) + max(len(row.caption) for row in rows) + 4
        width = max(16, min(52, options.max_width - taken))
        grid = Grid.grid(padding=(0, 2))
        for name, row in zip(names, rows, strict=True):
            grid.add_row(name, self._line(row, width), Text(row.caption, style="dim"))
        scale = ""
        for ratio, label in self._chart.ticks.items():
            start = max(0, self._column(ratio, width) - len(label) // 2)
            if (start > len(scale) or not scale) and start + len(label) <= width:
                scale = scale.ljust(start) + label
        grid.add_row(Text(), Text(scale, style="dim"), Text())
        yield grid
        yield Text(HOW_TO_READ, style="dim")

    def _column(self, ratio: float | None, width: int) -> int:
        return round(self._chart.place(ratio) * (width - 1))

    def _line(self, row: RepairRatio, width: int) -> Text:
        shaded, is_out = self._column(self._chart.band, width), row.state is ModelState.OUT
        cells = list("░" * shaded + " " * (width - shaded))
        cells[self._column(1, width)] = "│"
        if row.ratio is not None or row.low:
            low, high = self._column(row.low, width), self._column(row.high, width)
            if row.state is ModelState.IN:  # Rounding must not show it clear of the shade.
                low = max(0, min(low, shaded - 1))
            cells[low : high + 1] = "─" * (high + 1 - low)
            cells[self._column(row.ratio, width)] = "●" if self._chart.place(row.ratio) < 1 else "▶"
        return Text("".join(cells), style="" if is_out else "blue", no_wrap=True)
