"""Checklist scores as tables, and the plot of coverage against precision."""

import math

from capreview.core.figures.numbers import decimal
from capreview.core.figures.rates import Interval, Number, Unavailable
from capreview.core.figures.table import Table
from capreview.core.figures.templates import report_templates
from capreview.core.words import shortened
from capreview.scoring.capeval.scores import ChecklistScores, Tally

HEADINGS = ("Coverage", "Precision", "Yes", "No", "Not mentioned", "Images")


def checklist_tables(scores: ChecklistScores) -> list[Table]:
    """The scores as three tables: by model, by category and by tag."""

    def cells(t: Tally) -> list[str]:
        counts = (t.yes1, t.no1, t.not_mentioned1, t.n_images)
        return [
            decimal(t.C, t.C_interval, 1),
            decimal(t.P, t.P_interval, 1),
            *(f"{n:,}" for n in counts),
        ]

    models = scores.models.items()
    by_part = [
        Table(
            f"Checklists by {name}",
            (name.capitalize(), "Model", *HEADINGS),
            sorted(
                [part, model, *cells(t)]
                for model, own in models
                for part, t in getattr(own, f"per_{name}").items()
            ),
        )
        for name in ("category", "tag")
    ]
    note = (
        "Coverage is the share of items that a caption speaks to; "
        "precision, the share of those it gets right."
    )
    return [
        Table(
            "Checklists",
            ("Model", *HEADINGS),
            [[m, *cells(own.summary)] for m, own in models],
            note,
        ),
        *by_part,
    ]


def checklist_plot(scores: ChecklistScores) -> str:
    """Each model's coverage against its precision, as SVG."""
    tallies = {
        m: own.summary
        for m, own in scores.models.items()
        if not isinstance(own.summary.P, Unavailable)
    }
    points = [
        (shortened(model, 24), _reach(t.C, t.C_interval), _reach(t.P, t.P_interval))
        for model, t in tallies.items()
    ]
    across = _ticks([value for _, coverage, _ in points for value in coverage])
    up = _ticks([value for _, _, precision in points for value in precision])
    return (
        report_templates().get_template("checklist.svg").render(points=points, across=across, up=up)
    )


def _reach(value: Number, interval: Interval | Unavailable) -> tuple[float, float, float]:
    middle = value or 0.0
    return (interval.low, middle, interval.high) if interval else (middle, middle, middle)


def _ticks(values: list[float]) -> list[int]:
    low, high = max(0, min(values, default=0) - 2), min(100, max(values, default=100) + 2)
    step = 5 if high - low < 30 else 10
    return list(range(step * int(low // step), step * math.ceil(high / step) + 1, step))
