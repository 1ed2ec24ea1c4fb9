"""What got better or worse between exactly two models."""

from collections.abc import Iterator

from capreview.core.figures.numbers import chance, percent, points, span
from capreview.core.figures.table import Table
from capreview.report.analysis.comparison import Comparison, Shift
from capreview.report.cases import Focus
from capreview.report.chart import Bar, Chart, Row, reach, stacked, ticks_to
from capreview.report.section import Chapter, Section
from capreview.report.value import Report


def shifts(comparison: Comparison, labels: dict[str, str]) -> list[tuple[str, Shift]]:
    """Each rate that could be compared, with its label."""
    every = [("Correct", comparison.correct), ("Critical", comparison.critical)]
    every += [(labels[mode], shift) for mode, shift in comparison.modes.items()]
    return [(label, shift) for label, shift in every if shift]


def comparison_table(comparison: Comparison, labels: dict[str, str]) -> Table:
    """Each rate before and after, with its paired test."""
    return Table(
        f"From {comparison.before} to {comparison.after}",
        [
            "On shared clips",
            "Before",
            "After",
            "Points",
            "95% interval",
            "Better",
            "Worse",
            "p",
            "Change",
        ],
        [
            (
                label,
                percent(s.before),
                percent(s.after),
                points(s.change, signed=True),
                span(s.interval),
                f"{len(s.better):,}",
                f"{len(s.worse):,}",
                chance(s.p),
                s.direction or ("confounded" if s.confounded else "not shown"),
            )
            for label, s in shifts(comparison, labels)
        ],
        "Better and worse count clips. Tests are exact McNemar; those of modes are corrected.",
        key="changes",
    )


def _chart(report: Report) -> Iterator[Chart]:
    if not (comparison := report.comparison):
        return
    rows, by_model = [], report.whole.by_model
    figures = [("Verdict", comparison.correct, None), ("Critical", comparison.critical, None)]
    named = [(report.labels[mode], shift, mode) for mode, shift in comparison.modes.items()]
    for label, shift, mode in [*figures, *named]:
        if shift:
            # The caption worth seeing is the one that has the fault.
            ways = [("better", "good", shift.better, comparison.before)]
            ways += [("worse", "critical", shift.worse, comparison.after)]
            parts = [
                (
                    len(clips),
                    Bar(0, 0, tone, f"{label}: {way}", found, Focus(mode), str(len(clips))),
                )
                for way, tone, clips, model in ways
                for found in [[by_model[model][clip] for clip in clips]]
            ]
            rows.append(
                Row(
                    label,
                    stacked(parts),
                    shift.direction or ("confounded" if shift.confounded else "unclear"),
                )
            )
    yield Chart(
        "changes",
        f"{comparison.after} against {comparison.before}",
        f"Clips on which {comparison.after} does better or worse, and what the paired test says.",
        rows,
        ticks_to(reach(rows), "{:.0f}", 1),
        [("good", "better"), ("critical", "worse")],
    )


SECTION = Section(Chapter.WHICH_MODEL, charts=[_chart])
