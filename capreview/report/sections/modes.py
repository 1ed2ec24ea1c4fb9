"""How often each model fails in each way."""

from collections import defaultdict
from collections.abc import Iterator

from capreview.core.figures.numbers import MISSING, decimal, percent, span
from capreview.core.figures.rates import Rate
from capreview.core.figures.table import Table
from capreview.core.words import count
from capreview.report.analysis.pairs import Pair
from capreview.report.cases import Focus
from capreview.report.chart import Bar, Chart, Row
from capreview.report.section import Chapter, Finding, Section
from capreview.report.sections.pairs import sides
from capreview.report.sections.window_pass import GAIN_AND_COST
from capreview.report.value import Report

MOST_TOLD = 2


def _finding(report: Report) -> Iterator[Finding]:
    """A finding for pairs of models that are level on correct rate but differ by failure mode."""
    level = {(p.a, p.b): abs(p.difference) for p in report.pairs if not p.significant}
    ways: dict[tuple[str, str], list[tuple[str, Pair]]] = defaultdict(list)
    for mode, pairs in report.mode_pairs.items():
        for pair in (p for p in pairs if p.significant and (p.a, p.b) in level):
            ways[pair.a, pair.b].append((report.labels[mode], pair))

    def interest(names: tuple[str, str]) -> tuple[int, float]:
        """A sort key: first the pairs in which each has its own weakness, then the closest."""
        own = [pair for _, pair in ways[names]]
        return -len({pair.difference > 0 for pair in own}), level[names]

    for a, b in sorted(ways, key=interest)[:MOST_TOLD]:
        told = [(label, *sides(pair)) for label, pair in ways[a, b]]
        yield Finding(
            "modes",
            f"{a} and {b} are not distinguished on correct rate, but fail in different ways.",
            " ".join(f"{label} is commoner in {more} ({rates})." for label, more, _, rates in told),
        )


def _chart(report: Report) -> Iterator[Chart]:
    rates = {
        (model, mode): rate
        for model, each in report.ranked.items()
        for mode, rate in each.score.modes.items()
        if isinstance(rate, Rate)
    }
    highest = max((rate.rate for rate in rates.values()), default=0)

    def cell(model: str, mode: str, column: int) -> Bar:
        rate, found = (
            rates[model, mode],
            [j for j in report.sample.captions_of(model) if mode in j.modes],
        )
        title, shade = f"{model}: {report.labels[mode]}", 0.04 + 0.56 * rate.rate / highest
        return Bar(column, column + 1, "accent", title, found, Focus(mode), percent(rate, 0), shade)

    if highest:
        rows = [
            Row(m, [cell(m, mode, n) for n, mode in enumerate(report.labels) if (m, mode) in rates])
            for m in report.ranked
        ]
        ticks = [(n + 0.5, label) for n, label in enumerate(report.labels.values())]
        note = "Reviewed captions with the mode in either pass. A caption can have several."
        yield Chart("modes", "How each model fails", note, rows, ticks, grid=True)


def _table(report: Report) -> Iterator[Table]:
    def passes(mode: str) -> list[str]:
        own = report[GAIN_AND_COST].get(mode)
        if own is None:
            return [MISSING] * 5
        cost = percent(own.cost) + (f" ({span(own.cost_interval)})" if own.cost_interval else "")
        gain = decimal(own.gain, own.gain_interval, 1)
        return [f"{own.overview:,}", f"{own.windows:,}", gain, cost, f"{own.new_windows:,}"]

    pooled, late = report.pooled, count(report.caveats.overviews_after_windows, "overview")
    yield Table(
        "Failure modes, pooled",
        ["Mode", "Rate", "If rejected", "Overviews", "Windows", "Gain", "Cost", "New windows"],
        [
            (label, percent(pooled.modes[m]), percent(pooled.modes_if_rejected[m]), *passes(m))
            for m, label in report.labels.items()
            if pooled.modes[m]
        ],
        "“If rejected” counts a mode only in rejected captions, as CaptionBench did. New windows "
        f"are always critical. Saved after their windows had been seen: {late}.",
        key="modes",
    )


SECTION = Section(Chapter.HOW_THEY_FAIL, findings=[_finding], charts=[_chart], tables=[_table])
