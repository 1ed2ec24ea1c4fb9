"""A chart as SVG: inside the HTML, or as a picture that stands alone."""

import textwrap
from functools import cache
from itertools import accumulate

from jinja2 import Template
from rich.cells import cell_len

from capreview.core.figures.templates import report_templates
from capreview.core.words import count, shortened
from capreview.report.chart import Chart
from capreview.report.deciding.ratios import HOW_TO_READ, RatioChart

TONES = {
    "text": "#1a2029",
    "muted": "#657083",
    "raised": "#e9edf3",
    "accent": "#3b82dd",
    "good": "#1d8355",
    "minor": "#1b8294",
    "moderate": "#b06f00",
    "critical": "#c63d27",
}
LONGEST_LABEL, TICK = 22, 31
LETTER = 7.2
"""The width allowed for a character, since the reader's font is not known."""


def chart_svg(chart: Chart, alone: bool = False) -> str:
    """A chart as SVG. With `alone`, it has its title, its note and a white ground."""
    margin, width = 18 * alone, 960 if chart.grid else 640 if alone else 464
    labels = [shortened(row.label, LONGEST_LABEL) for row in chart.rows]
    left = margin + 14 + LETTER * max(map(cell_len, labels))
    right = 0 if chart.grid else 18 + LETTER * max(cell_len(row.value) for row in chart.rows)
    scale = max(60, width - margin - left - right) / chart.top
    heading = [chart.title, *textwrap.wrap(chart.note, int(width / 6.8))] if alone else []
    top = margin + 18 * len(heading) + (24 if chart.grid else 4) + (6 if alone else 0)
    step = 34 if chart.grid else 29
    bottom = top + step * len(chart.rows)
    keys = [32 + round(6.6 * cell_len(meaning)) for _, meaning in chart.legend]
    starts = accumulate(keys, initial=(width - sum(keys)) // 2)
    room = max(4, int(scale / 6.5)) if chart.grid else LONGEST_LABEL
    crowded = not chart.grid and scale * chart.top < TICK * (len(chart.ticks) - 1)
    ticks = [chart.ticks[0], chart.ticks[-1]] if crowded else chart.ticks
    return _template("chart.svg").render(
        chart=chart,
        alone=alone,
        heading=heading,
        labels=labels,
        ticks=[(value, shortened(text, room)) for value, text in ticks],
        legend=[(x, *key) for x, key in zip(starts, chart.legend, strict=False)],
        width=width,
        height=bottom + (2 if chart.grid else 22) + (24 if keys else 0) + margin,
        margin=margin,
        left=left,
        top=top,
        bottom=bottom,
        step=step,
        scale=scale,
        tones=TONES,
        count=count,
    )


def ratio_svg(chart: RatioChart, alone: bool = False) -> str:
    """The chart of each model against the pick. `alone` is as for `chart_svg`."""
    margin, width, step = 18 * alone, 860, 34 if len(chart.rows) < 7 else 26
    labels = [shortened(row.model, LONGEST_LABEL + 8) for row in chart.rows]
    left = margin + 24 + (LETTER + 1) * max(map(cell_len, labels))
    right = width - margin - 18 - LETTER * max(len(row.caption) for row in chart.rows)
    top = margin + (42 if alone else 0)
    bottom = top + step * len(chart.rows)

    def x(ratio: float | None) -> float:
        return round(left + max(120, right - left) * chart.place(ratio), 1)

    (band, shaded), *others = chart.ticks.items()
    ticks, reached = [(min(x(band), x(1) - 3 * len(shaded + others[0][1]) - 6), shaded)], 0.0
    for ratio, text in others:
        if x(ratio) - 3 * len(text) >= reached:
            ticks.append((x(ratio), text))
            reached = x(ratio) + 3 * len(text)
    return _template("ratios.svg").render(
        chart=chart,
        alone=alone,
        how_to_read=HOW_TO_READ,
        labels=labels,
        ticks=ticks,
        x=x,
        width=width,
        height=bottom + 24 + margin,
        margin=margin,
        top=top,
        bottom=bottom,
        step=step,
        tones=TONES,
    )


@cache
def _template(name: str) -> Template:
    return report_templates().get_template(name)
