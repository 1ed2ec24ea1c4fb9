"""Which model to use: how much of each had to be repaired, beside the pick."""

from collections.abc import Iterator
from itertools import combinations

from capreview.core.figures.numbers import (
    MISSING,
    of,
    percent,
    points,
    price_of_a_thousand,
    seconds,
    span,
    tokens,
)
from capreview.core.figures.table import Table
from capreview.core.words import count, listed
from capreview.report.advice import MOST_NAMED, margin, own_share
from capreview.report.analysis.choice import HeadToHead, PairedFigure, PairOutcome
from capreview.report.analysis.judged import Judged
from capreview.report.chart import WHOLE, Bar, Chart, Row, reach, ticks_to, verdict_row
from capreview.report.deciding.rule import ModelState
from capreview.report.section import Chapter, Finding, Section
from capreview.report.sections.asking import price_heading
from capreview.report.value import ModelFigures, Report

NOTABLE = 0.05
"""The share of clips from which a model must be absent for the leaderboard to say so."""
UNSEEN = 0.0005
"""Two shares that are this close are written alike."""
_NO_WINNER = {
    PairOutcome.UNSHARED: "nothing shared",
    PairOutcome.CONFOUNDED: "confounded",
    PairOutcome.LENGTH: "differ in length",
    PairOutcome.CHANCE: "not shown",
}


def leaderboard_table(report: Report, technical: bool = False) -> Table:
    """The models in the ranking's order, each beside the pick. `technical` adds the tokens."""
    models = list(report.models.values())
    scores = [each.score for each in models]
    absent = [len(report.whole.absent[name]) for name in report.models]
    unfinished = any(each.reviewed and each.reviewed.rate < 1 for each in models)
    columns = {
        "Model": list(report.models),
        "Result": [_result(report, name) for name in report.models],
        **_repair_columns(report),
        "Reviewed": [of(each.reviewed) for each in models if unfinished],
        "Clean (all its captions)": [percent(s.clean) for s in scores],
        "Failed": [of(s.failed) for s in scores if report.whole.failures],
        "Absent": [
            count(n, "clip") for n in absent if max(absent) > NOTABLE * len(report.whole.clips)
        ],
        price_heading(report): [price_of_a_thousand(each.costs.price) for each in models],
        "Latency": [seconds(each.costs.latency) for each in models],
        "Tokens in": [tokens(each.costs.tokens_in) for each in models if technical],
        "Tokens out": [tokens(each.costs.tokens_out) for each in models if technical],
    }
    shown = {heading: cells for heading, cells in columns.items() if set(cells) - {MISSING, ""}}
    note = (
        "The models were not all reviewed alike, so each is set beside the pick on the clips and "
        "passes that the two share. Compare them by the gap."
    )
    return Table(
        "Leaderboard",
        list(shown),
        list(zip(*shown.values(), strict=True)),
        "" if _like_for_like(report) else note,
        key="leaderboard",
    )


def _beside_pick(report: Report) -> dict[str, tuple[PairedFigure, int]]:
    """By rival, the pick's share repaired and its own, and the clips that the two share."""
    rivals = report.recommendation.against_pick
    return {pair.b: (pair.repaired, pair.n) for pair in rivals if pair.repaired}


def _like_for_like(report: Report) -> bool:
    """Whether each model's own share repaired is the one on which it is compared with the pick."""
    return all(
        isinstance(own := report.models[model].score.repaired, float) and abs(own - share) < UNSEEN
        for pair in report.recommendation.against_pick
        if pair.repaired
        for model, share in ((pair.a, pair.repaired.a), (pair.b, pair.repaired.b))
    )


def _repair_columns(report: Report) -> dict[str, list[str]]:
    beside, rows = _beside_pick(report), []
    for model, own in report.models.items():
        if model in beside:
            gap, clips = beside[model]
            cells = points(-gap.difference, signed=True), percent(gap.b), percent(gap.a)
        else:
            cells, clips = (MISSING, percent(own.score.repaired), MISSING), own.counted
        rows.append((*cells, f"{clips:,}" if clips else MISSING))
    gaps, shares, picks, sizes = ([row[place] for row in rows] for place in range(4))
    if _like_for_like(report):
        return {"Repaired": shares, "Gap to pick (points)": gaps, "Clips": sizes}
    return {
        "Gap to pick (points)": gaps,
        "Repaired": shares,
        "Pick (same clips)": picks,
        "Clips": sizes,
    }


def _result(report: Report, model: str) -> str:
    comparing = len(report.models) > 1 and report.recommendation.pick
    return report.models[model].state.value if comparing else MISSING


def _finding(report: Report) -> Iterator[Finding]:
    found = report.recommendation
    if not isinstance(pick := found.pick, str):
        return
    if not (rivals := found.against_pick):
        yield Finding("repaired", own_share(report, pick))
        return
    if beaten := [pair.b for pair in rivals if pair.winner == pick]:
        headline = f"{pick} beats {listed(beaten, MOST_NAMED)} on the share repaired."
    elif beaters := [pair.b for pair in rivals if pair.winner == pair.b]:
        headline = f"{listed(beaters, MOST_NAMED)} needed less repair than {pick}, the pick."
    elif any(pair.repaired for pair in rivals):
        headline = f"{pick} is not shown to need less repair than any other model."
    else:
        headline = "The models cannot be compared yet."
    nearest = found.nearest(pick, report.verdict.decision.states) or rivals[0]
    if beaten and nearest.winner != pick:
        nearest = next(pair for pair in rivals if pair.winner == pick)
    yield Finding("repaired", headline, margin(nearest))


def _repaired_chart(report: Report) -> Iterator[Chart]:
    """Each model's share, or where those are not like for like, its gap to the pick."""
    pick, beside, rows = report.recommendation.pick, _beside_pick(report), []
    alike = _like_for_like(report)
    for model, own in _judged_models(report).items():
        if alike:
            size, value = own.score.repaired or 0.0, percent(own.score.repaired)
        elif model in beside:
            gap, clips = beside[model]
            size = -gap.difference
            value = f"{points(size, signed=True)} · {count(clips, 'clip')}"
        else:
            size, value = 0.0, "the pick" if model == pick else MISSING
        bar = Bar(0, size, "moderate", f"{model}: repaired", _heaviest_first(report, model))
        rows.append(Row(model, [bar] if size > 0 else [], value))
    if alike:
        title, basis = "How much had to be repaired", "as a share of a caption's words"
    else:
        title, basis = f"Repair beyond {pick}'s", f"in points more than {pick} on the same clips"
    note = f"Words cut, added, swapped or moved in time, {basis}."
    yield Chart("repaired", title, note, rows, ticks_to(reach(rows)))


def _judged_models(report: Report) -> dict[str, ModelFigures]:
    """Without any model that is still under review on too few clips to be judged."""
    return {
        model: own
        for model, own in report.models.items()
        if not (own.under_review and own.state is ModelState.WAITING)
    }


def _heaviest_first(report: Report, model: str) -> list[Judged]:
    shares = report.verdict.evidence.shares_of(model)
    found = [j for j in report.whole.results_of(model) if j.failed or shares.get(j.clip)]
    return sorted(found, key=lambda j: -shares.get(j.clip, 1.0))


def _clean_chart(report: Report) -> Iterator[Chart]:
    rows = []
    for model, own in _judged_models(report).items():
        finished = [j for j in report.whole.results_of(model) if j.finished]
        costs = [
            f"· {text}"
            for text in (
                price_of_a_thousand(own.costs.price, report.currency),
                seconds(own.costs.latency),
            )
            if text != MISSING
        ]
        rows.append(verdict_row(model, finished, own.score.clean, " ".join(costs), whole=True))
    note = (
        "Captions that needed no correction anywhere, of all of each model's, with 95% intervals."
    )
    if any("·" in row.value for row in rows):
        note += " Any price of 1,000 clips, and wait for one, follow."
    yield Chart("clean", "Clean captions", note, rows, WHOLE)


def _pair_row(pair: HeadToHead) -> list[str]:
    gap = pair.repaired
    out = [other for model, other in ((pair.a, pair.b), (pair.b, pair.a)) if pair.rules_out[model]]
    reach = f" ({span(gap.interval)})" if gap and any(map(bool, pair.bound.values())) else ""
    return [
        f"{pair.a} and {pair.b}",
        f"{pair.n:,}",
        "both" if len(pair.passes) > 1 else "".join(pair.passes) or MISSING,
        f"{percent(gap.a)} and {percent(gap.b)}" if gap else MISSING,
        points(gap.difference, signed=True) + reach if gap else MISSING,
        pair.winner or _NO_WINNER[pair.upshot],
        "each" if len(out) > 1 else "".join(out) or "neither",
    ]


def _tables(report: Report) -> Iterator[Table]:
    found = report.recommendation
    yield leaderboard_table(report)
    yield Table(
        "Head to head",
        ["A and B", "Clips", "Passes", "Repaired", "A − B", "Winner", "Ruled out"],
        [_pair_row(found.between(a, b)) for a, b in combinations(found.ranking, 2)],
        "On the clips and passes that the two share. The gap is in points, with an interval of "
        "three standard errors or more. A model is ruled out once it cannot need "
        f"{100 * report.stamp.margin:g}% less repair than the other.",
        key="head-to-head",
    )


SECTION = Section(
    Chapter.WHICH_MODEL,
    findings=[_finding],
    charts=[_repaired_chart, _clean_chart],
    tables=[_tables],
    needs_reviews=False,
)
