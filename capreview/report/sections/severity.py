"""How badly each model fails."""

from collections.abc import Iterator

from capreview.core.edits.measure import Severity
from capreview.core.figures.numbers import percent, span
from capreview.core.figures.table import Table
from capreview.report.analysis.leaderboard import WEIGHTS
from capreview.report.chart import (
    Bar,
    Chart,
    Row,
    judged_by,
    reach,
    stacked,
    ticks_to,
    verdicts_alike,
)
from capreview.report.section import Chapter, Finding, Section
from capreview.report.sections.correct_rate import most_correct_first
from capreview.report.sections.pairs import sides
from capreview.report.value import Report


def _finding(report: Report) -> Iterator[Finding]:
    if not verdicts_alike(report.sample):
        return
    order = most_correct_first(report)
    level = {(pair.a, pair.b) for pair in report.pairs if not pair.significant}
    for pair in sorted((p for p in report.critical_pairs if p.significant), key=lambda p: p.p):
        worse, better, rates = sides(pair)
        if (pair.a, pair.b) in level or order.index(worse) < order.index(better):
            accuracy = "is not distinguished from" if (pair.a, pair.b) in level else "is ahead of"
            yield Finding(
                "severity",
                f"{worse} {accuracy} {better} on correct rate, but fails badly more often.",
                f"Critical repairs: {rates}.",
            )
            return
    critical = {m: rate.rate for m, each in report.ranked.items() if (rate := each.score.critical)}
    if not report.pairs or not any(critical.values()):
        return
    order = [model for model in order if model in critical]
    worst, best = max(order[::-1], key=critical.__getitem__), min(order, key=critical.__getitem__)
    apart = any(p.significant and {p.a, p.b} == {worst, best} for p in report.critical_pairs)
    detail = (
        f"Of all a model's captions, critical rates run from {percent(critical[best])} ({best}) "
        f"to {percent(critical[worst])} "
        f"({worst}), a gap that {'holds' if apart else 'does not hold'} in the paired test."
    )
    if worst != order[-1]:
        place = f"number {order.index(worst) + 1} of {len(order)} on correct rate"
        headline = f"{worst}, {place}, has the highest critical rate"
        yield Finding(
            "severity", headline + ("." if apart else ", though that may be chance."), detail
        )
    elif apart:
        yield Finding("severity", f"{worst} also fails badly more often than {best}.", detail)


def _chart(report: Report) -> Iterator[Chart]:
    def part(model: str, weight: Severity) -> tuple[float, Bar]:
        rate = report.models[model].score.severity[weight]
        found = [j for j in report.sample.results_of(model) if j.severity is weight]
        bar = Bar(0, 0, weight, f"{model}: {weight}", found, text=percent(rate, 0))
        return rate.rate if rate else 0, bar

    rows = [
        Row(model, stacked([part(model, w) for w in WEIGHTS[::-1]]), percent(each.score.critical))
        for model, each in report.ranked.items()
    ]
    note = (
        f"{judged_by(report.sample)}, by how much was rewritten. At the right is the critical "
        f"rate, of all its captions: under {report.stamp.thresholds.critical:.0%} of the wording "
        "kept."
    )
    legend = [(weight.value, weight.value) for weight in WEIGHTS[::-1]]
    yield Chart("severity", "How badly they fail", note, rows, ticks_to(reach(rows)), legend)


def _table(report: Report) -> Iterator[Table]:
    yield Table(
        "Severity",
        ["Model", "All its captions", *(weight.capitalize() for weight in WEIGHTS)],
        [
            (
                model,
                f"{own.score.critical.n:,}",
                *(f"{percent(rate)} ({span(rate)})" for rate in own.score.severity.values()),
            )
            for model, own in report.ranked.items()
            if own.score.critical
        ],
        f"{judged_by(report.sample)}, by how much was rewritten, with 95% intervals.",
        key="severity",
    )


SECTION = Section(Chapter.CORRECT_RATE, findings=[_finding], charts=[_chart], tables=[_table])
