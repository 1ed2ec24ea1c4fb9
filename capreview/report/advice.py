"""The recommendation in words that a reader outside the field can follow."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from capreview.core.figures.numbers import decimal, money, percent, points, seconds, span, with_p
from capreview.core.figures.rates import Rate
from capreview.core.model.caption import Pass
from capreview.core.words import count, listed
from capreview.report.analysis.head_to_head import HeadToHead, PairOutcome
from capreview.report.settling import settling_command, what_would_settle
from capreview.report.value import Report

MOST_NAMED, MOST_MODES = 8, 2
MUCH_SHORTER = 0.7
"""Of the next shortest model's median length."""
_PASS_WORDS = {Pass.OVERVIEW: "overviews", Pass.WINDOWS: "timed windows"}


@dataclass(frozen=True, slots=True)
class Advice:
    """Which model to use. A part with nothing to say is empty."""

    headline: str
    margin: str = ""
    certainty: str = ""
    faults: str = ""
    caution: str = ""
    settle: str = ""
    command: str = ""
    """The one that hands out the work that `settle` calls for."""

    @property
    def parts(self) -> list[tuple[str, str]]:
        """Those that have something to say, each with its label."""
        labelled = {
            "By how much": self.margin,
            "How sure": self.certainty,
            "Still wrong": self.faults,
            "Bear in mind": self.caution,
            "To settle it": self.settle,
        }
        return [(label, text) for label, text in labelled.items() if text]


def advice(report: Report) -> Advice:
    """What comes first in every form of the report."""
    found = report.recommendation
    if not report.totals.reviewed:
        return Advice("No model can be recommended until some captions are reviewed.")
    leader, *rest = found.ranking
    faults = " ".join(_faults(report, model) for model in found.best[:2])
    caution = " ".join(_cautions(report))
    if not rest:
        why = "reviewed far enough to judge" if found.under_review else "in this report"
        return Advice(f"{leader} is the only model {why}.", faults=faults, caution=caution)
    ties = [found.between(leader, other) for other in found.best[1:]]
    every = listed(found.best, MOST_NAMED)
    return Advice(
        headline=f"No single winner: {every} are not separated." if ties else f"Use {leader}.",
        margin=" ".join([margin(found.between(leader, rest[0])), *_ruled_out(report)]),
        certainty=certainty(ties[0]) if ties else _how_sure_of(report, leader),
        faults=faults,
        caution=caution,
        settle=what_would_settle(report, ties),
        command=settling_command(report, ties),
    )


def comparison_advice(report: Report) -> Advice:
    """Whether the later of two models is the better."""
    assert report.comparison
    pair = report.comparison.overall
    if pair.winner:
        way = "better" if pair.winner == pair.a else "worse"
        return Advice(f"{pair.a} is {way} than {pair.b}.", margin(pair), certainty(pair))
    if report.comparison.confounded:
        pair = replace(pair, upshot=PairOutcome.CONFOUNDED)
    return Advice(
        headline=f"{pair.a} and {pair.b} are not separated.",
        margin=margin(pair),
        certainty=certainty(pair),
        settle=what_would_settle(report, [pair]),
        command=settling_command(report, [pair]),
    )


def margin(pair: HeadToHead) -> str:
    """How far the first model of a pair is from the second."""
    if not (pair.clean and pair.repaired):
        return f"{pair.a} and {pair.b} have nothing reviewed in common."
    clean, repaired = pair.clean, pair.repaired
    only = f", judging only their {_PASS_WORDS[pair.passes[0]]}" if len(pair.passes) == 1 else ""
    return (
        f"On the {count(pair.n, 'clip')} that both have{only}, {pair.a} needed no correction on "
        f"{round(clean.a * pair.n):,} and {pair.b} on {round(clean.b * pair.n):,}: a gap of "
        f"{points(clean.difference)} points (95% interval {span(clean.interval)}). On those clips, "
        f"{percent(repaired.a)} of its words had to be repaired, against {percent(repaired.b)}."
    )


def certainty(pair: HeadToHead) -> str:
    """Why a pair is separated, or is not."""
    both = f"{pair.a} and {pair.b}"
    match pair.upshot:
        case PairOutcome.SEPARATED:
            return f"Chance alone would seldom give such a gap ({_corrected(pair.p_corrected)})."
        case PairOutcome.UNSHARED:
            return f"Nothing can be said of which of {both} is the better."
        case PairOutcome.CONFOUNDED:
            return (
                f"The comparison is confounded: {both} were judged by different people, so a gap "
                "may only show who was the more lenient."
            )
        case PairOutcome.OPPOSITE:
            cleaner = pair.a if pair.clean and pair.clean.difference > 0 else pair.b
            return (
                f"The two tests point opposite ways: {cleaner} is wrong less often, but "
                f"{pair.other(cleaner)} needs less repair."
            )
        case PairOutcome.ABSENT:
            absent = [
                f"{m} has no caption of {count(n, 'clip')}" for m, n in pair.absent.items() if n
            ]
            return f"{listed(absent)}. The gap does not hold once those are counted against it."
    return f"The gap between {both} could be chance. That does not show them to be equal."


def _corrected(p: float) -> str:
    return f"{with_p(p)}, corrected for the number of tests"


def _how_sure_of(report: Report, leader: str) -> str:
    found = report.recommendation
    pairs = [found.between(leader, other) for other in found.ranking[1:]]
    won = [pair for pair in pairs if pair.winner == leader]
    if not won:
        return "No model beats it, and each of the others is beaten by some other."
    told = (
        f"It beats {listed((pair.b for pair in won), MOST_NAMED)}, by more than chance would "
        f"explain ({_corrected(max(pair.p_corrected for pair in won))})."
    )
    if any(any(pair.absent.values()) for pair in won):
        told += " That holds with missing captions left out, and with them counted as wrong."
    if others := [pair.b for pair in pairs if pair.winner != leader]:
        told += f" It is not shown to beat {listed(others, MOST_NAMED)}, which another model beats."
    return told


def _ruled_out(report: Report) -> Iterator[str]:
    found = report.recommendation
    beaten = [model for model in found.ranking if model not in found.best]
    if len(found.best) > 1 and beaten:
        told = (f"{model} (beaten by {listed(found.beaters(model), 3)})" for model in beaten)
        yield f"Ruled out: {listed(told, 4)}."


def _faults(report: Report, model: str) -> str:
    own = report.models[model]
    clean, failures = own.score.clean, len(own.failures)
    rates = {m: rate for m, rate in own.score.modes.items() if isinstance(rate, Rate) and rate.k}
    commonest = sorted(rates, key=lambda mode: -rates[mode].k)[:MOST_MODES]
    told = []
    if commonest:
        named = listed(f"“{report.labels[mode]}” in {rates[mode].k:,}" for mode in commonest)
        reviewed = count(rates[commonest[0]].n, "reviewed caption")
        told.append(f"Of {model}'s {reviewed}, reviewers found {named}.")
    elif clean and clean.k == clean.n - failures > 0:
        told.append(f"Reviewers found nothing wrong in {model}'s captions.")
    if failures:
        told.append(f"{model} gave no caption of {count(failures, 'clip')}.")
    if own.weak_on:
        where = (f"{spot['tag']} is “{spot['level']}”" for spot in own.weak_on)
        told.append(f"{model} is weak where {listed(where)}.")
    return " ".join(told)


def _cautions(report: Report) -> Iterator[str]:
    found = report.recommendation
    leader, *rest = found.ranking
    lengths = {m: n for m in found.ranking if (n := report.models[m].length.median_length)}
    others = [lengths[model] for model in rest if model in lengths]
    if others and leader in lengths and lengths[leader] < MUCH_SHORTER * min(others):
        rival = min((model for model in rest if model in lengths), key=lengths.__getitem__)
        own, theirs = (
            decimal(report.models[m].length.fixes_per_100_words, digits=1) for m in (leader, rival)
        )
        yield (
            f"{leader} is much the shortest, at a median of {lengths[leader]:,.0f} words against "
            f"{lengths[rival]:,.0f} for {rival}, and a model that says less has less to get wrong. "
            f"In 100 words it needs {own} fixes, against {theirs}."
        )
    for model in found.ranking[: max(2, len(found.best))]:
        if costs := running_costs(report, model):
            yield f"A caption by {model} {costs}."
    if waiting := found.under_review:
        verb = "is" if len(waiting) == 1 else "are"
        yield f"{listed(waiting, MOST_NAMED)} {verb} still under review, and not compared."


def running_costs(report: Report, model: str) -> str:
    """What one caption costs and takes, as far as that is known."""
    own = report.models[model]
    known = [
        (own.costs.price, f"costs {money(own.costs.price)}"),
        (own.costs.latency, f"takes {seconds(own.costs.latency)}"),
    ]
    return " and ".join(words for value, words in known if isinstance(value, float))
