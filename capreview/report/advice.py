"""The recommendation in words that a reader outside the field can follow."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from capreview.core.figures.numbers import decimal, percent, price_of_a_thousand, seconds
from capreview.core.figures.rates import Rate
from capreview.core.model.caption import Pass
from capreview.core.words import count, listed
from capreview.report.analysis.choice import HeadToHead
from capreview.report.answer.cautions import cleaner_rival, next_shortest
from capreview.report.deciding.change import ChangeVerdict
from capreview.report.deciding.verdict import StepKind
from capreview.report.value import Report
from capreview.store.training.wording import if_untrained

MOST_NAMED, MOST_MODES = 8, 2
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
    """The next step, unless that is only to read the report."""
    command: str = ""
    """The one that takes that step."""

    @property
    def parts(self) -> list[tuple[str, str]]:
        """Those that have something to say, each with its label."""
        labelled = {
            "By how much": self.margin,
            "How sure": self.certainty,
            "Still wrong": self.faults,
            "Bear in mind": self.caution,
            "Next": self.settle,
        }
        return [(label, text) for label, text in labelled.items() if text]


def advice(report: Report) -> Advice:
    """The recommendation's sentences, as the JSON has them."""
    verdict, found = report.verdict, report.recommendation
    said = Advice(verdict.headline)
    if found.next.step is not StepKind.READ_REPORT:
        # A command with the reviewers' numbers for names would hand work to strangers.
        runs = not (report.scope.anonymous and found.next.reviewers)
        said = replace(said, settle=found.next.text, command=found.next.command if runs else "")
    if not isinstance(pick := found.pick, str):
        return said
    nearest = [margin(pair) for pair in found.against_pick[:1]]
    return replace(
        said,
        margin=" ".join([*nearest, *_ruled_out(report)]) or own_share(report, pick),
        certainty=" ".join([verdict.strength, *verdict.reservations]).strip(),
        faults=_faults(report, pick),
        caution=" ".join([*cleaner_rival(found), *_shortest(report, pick), *_costs(report)]),
    )


def comparison_advice(report: Report) -> Advice:
    """The verdict on the later of two models, in a report that names those two."""
    assert report.comparison and report.verdict.change
    (change, step), pair = report.verdict.change, report.comparison.overall
    cautions = list(cleaner_rival(report.recommendation))
    anonymous = report.scope.anonymous and step.reviewers
    if change.verdict is ChangeVerdict.UNKNOWN and report.caveats.trained_on:
        cautions.append(if_untrained(list(report.caveats.trained_on)))
    return Advice(
        change.headline,
        margin=margin(pair),
        certainty=" ".join(report.verdict.change_remarks),
        caution=" ".join(cautions),
        settle=step.text,
        command="" if step.step is StepKind.READ_REPORT or anonymous else step.command,
    )


def margin(pair: HeadToHead) -> str:
    """How much repair each model of a pair needs, on the clips that count for both."""
    if not (repaired := pair.repaired):
        return f"No clip counts for both {pair.a} and {pair.b} yet."
    if failing := pair.by_failures:
        own = pair.seen_from(failing)
        assert own.repaired
        return (
            f"{failing}'s failures alone come to {percent(own.repaired.a)} repaired, against "
            f"{percent(own.repaired.b)} in all for {own.b}."
        )
    only = f", judging only their {_PASS_WORDS[pair.passes[0]]}" if len(pair.passes) == 1 else ""
    return (
        f"On the {count(pair.n, 'clip')} that both have{only}, {percent(repaired.a)} of {pair.a}'s "
        f"words had to be repaired, against {percent(repaired.b)} of {pair.b}'s."
    )


def own_share(report: Report, model: str) -> str:
    """How much repair one model needs, on all its clips that count."""
    own = report.models[model]
    clips = count(own.counted, "reviewed clip")
    return f"On {clips}, {percent(own.score.repaired)} of {model}'s words had to be repaired."


def _ruled_out(report: Report) -> Iterator[str]:
    rivals = report.recommendation.against_pick
    if len(rivals) > 1 and (out := [pair.b for pair in rivals if pair.rules_out[pair.a]]):
        yield f"It rules out {listed(out, MOST_NAMED)}."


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


def _shortest(report: Report, pick: str) -> Iterator[str]:
    lengths = {m: n for m, own in report.ranked.items() if (n := own.length.median_length)}
    if rival := next_shortest(lengths, pick):
        own, theirs = (
            decimal(report.models[m].length.fixes_per_100_words, digits=1) for m in (pick, rival)
        )
        yield (
            f"{pick} is much the shortest, at a median of {lengths[pick]:,.0f} words against "
            f"{lengths[rival]:,.0f} for {rival}, and a model that says less has less to get wrong. "
            f"In 100 words it needs {own} fixes, against {theirs}."
        )


def _costs(report: Report) -> Iterator[str]:
    for model in report.recommendation.ranking[:2]:
        costs = report.models[model].costs
        known = [
            (
                costs.price,
                f"costs {price_of_a_thousand(costs.price, report.currency)} for 1,000 clips",
            ),
            (costs.latency, f"takes {seconds(costs.latency)} a clip"),
        ]
        if told := [words for value, words in known if isinstance(value, float)]:
            yield f"{model} {' and '.join(told)}."
