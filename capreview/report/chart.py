"""A chart as rows of bars, which the HTML and the app each draw in their own way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import mode

from capreview.core.figures.numbers import MISSING, percent
from capreview.core.figures.rates import Interval, Rate, Share
from capreview.core.model.caption import Pass
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.sample import Sample
from capreview.report.cases import Case, Focus

AGAINST_PICK = "against-pick"
"""The key by which the answer's chart is saved."""


@dataclass(frozen=True, slots=True)
class Bar:
    """One bar or cell of a chart, with the captions that a click on it lists."""

    start: float
    end: float
    tone: str
    """A colour of the theme."""
    title: str
    captions: Sequence[Judged]
    focus: Focus = field(default_factory=Focus)
    text: str = ""
    """A label that is written on the bar, where there is room."""
    shade: float = 1.0
    cases: Sequence[Case] = ()
    """The very repairs to list, where no focus picks them out."""
    counted: int = 0
    """How many captions it had, in a copy that is sent on without them."""


@dataclass(frozen=True, slots=True)
class Row:
    """One labelled line of a chart: its bars, its interval, and the figure at its right."""

    label: str
    bars: Sequence[Bar]
    value: str = ""
    interval: Interval | Rate | None = None


@dataclass(frozen=True, slots=True)
class Chart:
    """Rows of bars on one axis, with a title and a note."""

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
        """The value at the far end of the axis."""
        return len(self.ticks) if self.grid else self.ticks[-1][0]


def ticks_to(
    highest: float, spelling: str = "{:.0%}", least: float = 0.01
) -> list[tuple[float, str]]:
    """At most six round values, from 0 to just past `highest`."""
    steps = (each * least * 10**power for power in range(12) for each in (1, 2, 5))
    step = next(step for step in steps if highest <= 5 * step + 1e-9)
    values = [n * step for n in range(max(1, math.ceil(highest / step - 1e-9)) + 1)]
    return [(value, spelling.format(value)) for value in values]


WHOLE = ticks_to(1)


def judged_by(sample: Sample) -> str:
    """What a chart's verdicts are of: a caption's overview, where it has one."""
    passes = {judged.caption.passes[0] for judged in sample.judged}
    if len(passes) > 1:
        return "Overviews (or windows, where there is none)"
    return "Overviews" if Pass.OVERVIEW in passes else "Captions"


def verdicts_alike(sample: Sample) -> bool:
    """Whether the models' verdicts are mostly of one pass, so that their rates can be compared."""
    firsts = ([j.caption.passes[0] for j in sample.captions_of(m)] for m in sample.models)
    return len({mode(own) for own in firsts if own}) < 2


def verdict_row(
    label: str, own: Sequence[Judged], rate: Share, after: str = "", whole: bool = False
) -> Row:
    """A row of accepted and then rejected captions, with `after` written after the rate.

    With `whole`, it is of clean captions and the rest.
    """
    if not rate:
        return Row(label, [], MISSING)
    good, bad = (
        [j for j in own if (j.clean if whole else j.accepted) is ok] for ok in (True, False)
    )
    yes, no = ("clean", "not clean") if whole else ("accepted", "rejected")
    bars = [
        Bar(0, rate.rate, "accent", f"{label}: {yes}", good),
        Bar(rate.rate, 1, "raised", f"{label}: {no}", bad),
    ]
    return Row(label, [b for b in bars if b.captions], f"{percent(rate)}  {after}".strip(), rate)


def share_row(
    label: str, rate: Share, tone: str, title: str, found: list[Judged], focus: Focus
) -> Row:
    """A row with one bar for a share, and its interval."""
    if not rate:
        return Row(label, [], MISSING)
    return Row(label, [Bar(0, rate.rate, tone, title, found, focus)], percent(rate), rate)


def reach(rows: Sequence[Row]) -> float:
    """The highest value that any bar or interval of these rows reaches."""
    ends = [bar.end for row in rows for bar in row.bars]
    return max([0, *ends, *(row.interval.high for row in rows if row.interval)])


def stacked(parts: Sequence[tuple[float, Bar]]) -> list[Bar]:
    """Bars laid end to end, each as long as its size. Empty ones are left out."""
    bars, reached = [], 0.0
    for size, bar in parts:
        if size:
            bars.append(replace(bar, start=reached, end=reached + size))
            reached += size
    return bars
