"""The test of each pair of models, and its power."""

from collections.abc import Iterator

from capreview.core.figures.numbers import chance, points, span, with_p
from capreview.core.figures.table import Table
from capreview.report.analysis.pairs import Pair
from capreview.report.section import Chapter, Section
from capreview.report.value import Report


def sides(pair: Pair) -> tuple[str, str, str]:
    """The model with the higher rate, the other, and their counts in words."""
    more, fewer = (pair.a, pair.b) if pair.difference > 0 else (pair.b, pair.a)
    low, high = sorted(pair.both + only for only in (pair.a_only, pair.b_only))
    return more, fewer, f"{high:,} against {low:,} of {pair.n:,} shared clips, {with_p(pair.p)}"


def _table(report: Report) -> Iterator[Table]:
    note = (
        "Exact McNemar tests on shared clips; a pair differs if it passes Bonferroni's correction."
    )
    if power := report.power:
        gap = f"a gap of {points(power.smallest_gap)} points" if power.smallest_gap else "no gap"
        note += (
            f" At 80% power these clips detect {gap}. A gap of 10 points needs about "
            f"{power.clips_for_10_points:,} clips, and one of 5 about {power.clips_for_5_points:,}."
        )
    yield Table(
        "Correct rate, pair by pair",
        [
            "A and B",
            "Only A right",
            "Only B right",
            "A − B",
            "95% interval",
            "p",
            "Holm p",
            "Differ",
        ],
        [
            (
                f"{p.a} and {p.b}",
                f"{p.a_only:,}",
                f"{p.b_only:,}",
                points(p.difference, signed=True),
                span(p.interval),
                chance(p.p),
                chance(p.p_holm),
                "yes" if p.significant else "confounded" if p.confounded else "not shown",
            )
            for p in sorted(report.pairs, key=lambda pair: pair.p)
        ],
        note,
        key="pairs",
    )


SECTION = Section(Chapter.CORRECT_RATE, tables=[_table])
