"""A chart as rows of bars, which the HTML and the app each draw in their own way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from capreview.analysis.judged import Judged
from capreview.figures.rates import Interval, Rate
from capreview.report.cases import Focus


@dataclass(frozen=True, slots=True)
class Bar:
    start: float
    end: float
    tone: str
    """A colour of the theme."""
    title: str
    captions: Sequence[Judged]
    focus: Focus = field(default_factory=Focus)
    text: str = ""
    """Written on it, where there is room."""
    shade: float = 1.0


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    bars: Sequence[Bar]
    value: str = ""
    interval: Interval | Rate | None = None


@dataclass(frozen=True, slots=True)
class Chart:
    key: str
    title: str
    note: str
    rows: Sequence[Row]
    ticks: Sequence[tuple[float, str]]
    legend: Sequence[tuple[str, str]] = ()
    """Each tone, and its meaning."""
    line: float | None = None
    """A value to judge the bars against."""
    grid: bool = False
    """Whether the bars are cells, and the ticks the headings of their columns."""

    @property
    def top(self) -> float:
        return len(self.ticks) if self.grid else self.ticks[-1][0]


def ticks_to(
    highest: float, spelling: str = "{:.0%}", least: float = 0.01
) -> list[tuple[float, str]]:
    """At most six round values, from 0 to just past `highest`."""
    steps = (each * least * 10**power for power in range(12) for each in (1, 2, 5))
    step = next(step for step in steps if highest <= 5 * step + 1e-9)
    values = [n * step for n in range(max(1, math.ceil(highest / step - 1e-9)) + 1)]
    return [(value, spelling.format(value)) for value in values]
