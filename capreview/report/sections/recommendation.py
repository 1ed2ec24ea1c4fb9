"""Which model to use: the clean rate, how much had to be repaired, and each pair's tests."""

from collections.abc import Iterator
from itertools import combinations

from capreview.core.figures.numbers import (
    MISSING,
    chance,
    money,
    of,
    percent,
    points,
    seconds,
    span,
    tokens,
)
from capreview.core.figures.rates import Share
from capreview.core.figures.table import Table
from capreview.core.words import count
from capreview.report.analysis.head_to_head import HeadToHead, PairOutcome
from capreview.report.chart import WHOLE, Bar, Chart, Row, reach, ticks_to, verdict_row
from capreview.report.section import Chapter, Section
from capreview.report.value import Report

NOTABLE = 0.05
"""The share of clips from which a model must be absent for the leaderboard to say so."""
_NOT_SEPARATED = {
    PairOutcome.UNSHARED: "nothing shared",
    PairOutcome.CONFOUNDED: "confounded",
    PairOutcome.OPPOSITE: "opposite ways",
    PairOutcome.ABSENT: "absent clips",
    PairOutcome.CHANCE: "not shown",
}


def leaderboard_table(report: Report, technical: bool = False) -> Table:
    """The models in the recommendation's order. `technical` adds the groups and the remedies."""
    found, shared = report.recommendation, report.totals.shared_clips
    models = [report.models[name] for name in found.ranking]
    scores = [each.score for each in models]
    absent = [len(report.sample.absent[name]) for name in found.ranking]
    basis = f"{shared:,} shared clips" if shared else "all its captions"
    columns = {
        "Model": found.ranking,
        "Result": [_result(report, name) for name in found.ranking],
        "Clean (all its captions)": [percent(s.clean) for s in scores],
        "95% interval": [span(s.clean) for s in scores],
        "Repaired (all its captions)": [percent(s.repaired) for s in scores],
        f"Correct ({basis})": [percent(s.correct if shared else s.correct_all) for s in scores],
        "Group": [each.group or MISSING for each in models if technical],
        "Critical (all its captions)": [percent(s.critical) for s in scores],
        "Failed": [of(s.failed) for s in scores if report.sample.failures],
        "Absent": [
            count(n, "clip") for n in absent if max(absent) > NOTABLE * len(report.sample.clips)
        ],
        "Price": [money(each.costs.price) for each in models],
        "Latency": [seconds(each.costs.latency) for each in models],
        "Tokens in": [tokens(each.costs.tokens_in) for each in models if technical],
        "Tokens out": [tokens(each.costs.tokens_out) for each in models if technical],
        "Remedy": [
            e.habits.remedy.kind if e.habits.remedy else MISSING for e in models if technical
        ],
    }
    if technical:
        del columns["Repaired (all its captions)"]
    shown = {heading: cells for heading, cells in columns.items() if set(cells) - {MISSING, ""}}
    note = (
        "The models were not all reviewed on the same parts of a caption, so these rates are not "
        "like for like. The result rests only on the parts that two models share."
    )
    return Table(
        "Leaderboard",
        list(shown),
        list(zip(*shown.values(), strict=True)),
        note if len({_usual_passes(report, name) for name in found.ranking} - {()}) > 1 else "",
        key="leaderboard",
    )


def under_review_table(report: Report) -> Table:
    """The models that are shown apart, with what is known of each so far."""
    rows = [
        (name, of(own.reviewed), *(_counted(rate) for rate in (s.clean, s.correct_all, s.critical)))
        for name in report.recommendation.under_review
        for own in [report.models[name]]
        for s in [own.score]
    ]
    return Table(
        "Under review",
        ["Model", "Reviewed", "Clean so far", "Correct so far", "Critical so far"],
        rows,
        "Not half as far along as the furthest model, and so left out of the other figures.",
        key="under-review",
    )


def _counted(rate: Share) -> str:
    return of(rate) or MISSING


def _usual_passes(report: Report, model: str) -> tuple[str, ...]:
    passes = [tuple(j.passes) for j in report.sample.captions_of(model)]
    return max(sorted(set(passes)), key=passes.count, default=())


def _result(report: Report, model: str) -> str:
    found = report.recommendation
    if len(found.ranking) < 2 or not report.totals.reviewed:
        return MISSING
    if model not in found.best:
        return "beaten"
    return "best" if len(found.best) == 1 else "unbeaten"


def _clean_chart(report: Report) -> Iterator[Chart]:
    rows = []
    for model in report.recommendation.ranking:
        finished = [j for j in report.sample.results_of(model) if j.finished]
        own = report.models[model]
        costs = [
            f"· {text}"
            for text in (money(own.costs.price), seconds(own.costs.latency))
            if text != MISSING
        ]
        rows.append(verdict_row(model, finished, own.score.clean, " ".join(costs), whole=True))
    note = (
        "Captions that needed no correction anywhere, of all of each model's, with 95% intervals."
    )
    if any("·" in row.value for row in rows):
        note += " A caption's price and latency follow."
    yield Chart("clean", "Clean captions", note, rows, WHOLE)


def _repaired_chart(report: Report) -> Iterator[Chart]:
    rows = []
    for model in report.recommendation.ranking:
        share = report.models[model].score.repaired
        found = [j for j in report.sample.results_of(model) if j.finished and not j.clean]
        found.sort(key=lambda j: -j.repaired_in(list(j.passes)))
        bars = [Bar(0, share, "moderate", f"{model}: repaired", found)] if share else []
        rows.append(Row(model, bars, percent(share)))
    note = (
        "Words cut, added, swapped or moved in time, on average over all of each model's captions."
    )
    yield Chart("repaired", "How much had to be repaired", note, rows, ticks_to(reach(rows)))


def _pair_row(pair: HeadToHead) -> list[str]:
    gaps = [
        f"{points(each.difference, signed=True)} ({span(each.interval)})" if each else MISSING
        for each in (pair.clean, pair.repaired)
    ]
    return [
        f"{pair.a} and {pair.b}",
        f"{pair.n:,}",
        "both" if len(pair.passes) > 1 else "".join(pair.passes) or MISSING,
        *gaps,
        chance(pair.p_corrected) if pair.deciding else MISSING,
        pair.winner or _NOT_SEPARATED[pair.upshot],
    ]


def _tables(report: Report) -> Iterator[Table]:
    found = report.recommendation
    yield leaderboard_table(report)
    yield under_review_table(report)
    yield Table(
        "Head to head",
        ["A and B", "Clips", "Passes", "Clean, A − B", "Repaired, A − B", "Corrected p", "Winner"],
        [_pair_row(found.between(a, b)) for a, b in combinations(found.ranking, 2)],
        "In points, with 95% intervals, on the clips and passes that the two share. A win must "
        "also hold with absent clips counted against their model, and with reviewers evened out.",
        key="head-to-head",
    )


SECTION = Section(Chapter.WHICH_MODEL, charts=[_clean_chart, _repaired_chart], tables=[_tables])
