"""What a lead can do about two models that are not separated."""

import shlex
from collections import Counter
from collections.abc import Sequence
from statistics import median_low

from capreview.core.figures.numbers import points
from capreview.core.words import count, listed
from capreview.report.analysis.head_to_head import HeadToHead, PairOutcome
from capreview.report.analysis.power import clips_to_settle
from capreview.report.value import Report


def what_would_settle(report: Report, ties: Sequence[HeadToHead]) -> str:
    """A remedy for each kind of obstacle among these pairs, told of the first that has it."""
    first: dict[PairOutcome, HeadToHead] = {}
    for pair in ties:
        first.setdefault(pair.upshot, pair)
    return " ".join(_remedy(report, pair) for pair in first.values())


def settling_command(report: Report, ties: Sequence[HeadToHead]) -> str:
    """The `assign` that gives a confounded pair's captions another reviewer who knows the clip."""
    pairs = [pair for pair in ties if pair.upshot is PairOutcome.CONFOUNDED]
    if not pairs or report.scope.anonymous:
        return ""
    usual = min(
        median_low(len(j.reviewers) for j in report.whole.captions_of(model))
        for model in (pairs[0].a, pairs[0].b)
    )
    team = [
        "--reviewers",
        ",".join(report.team),
        "--overlap",
        str(min(usual + 1, len(report.team))),
    ]
    return shlex.join(["capreview", "assign", report.study, *team, "-o", "packs"])


def _remedy(report: Report, pair: HeadToHead) -> str:
    both = f"{pair.a} and {pair.b}"
    match pair.upshot:
        case PairOutcome.UNSHARED:
            return f"Have {both} caption the same clips in the same form, and review both."
        case PairOutcome.CONFOUNDED:
            first, second = (
                _more_of(report, model, pair.other(model)) for model in (pair.a, pair.b)
            )
            ways = [
                f"{model}'s captions to {name}"
                for model, name in ((pair.a, second), (pair.b, first))
                if name
            ]
            work = ", or ".join(ways) or "both to one reviewer"
            return f"Assign {work}, so that the same person judges both."
        case PairOutcome.OPPOSITE:
            return f"More clips will not part {both}: choose between fewer errors and lighter ones."
        case PairOutcome.ABSENT:
            model = max(pair.absent, key=pair.absent.__getitem__)
            lacking = count(pair.absent[model], "clip")
            return f"Import {model}'s captions of the {lacking} that it lacks, or its failures."
    return _more_clips(report, pair)


def _more_of(report: Report, model: str, other: str) -> str | None:
    """The reviewer who saw the most more of this model than of the other."""
    seen = Counter(name for j in report.whole.captions_of(model) for name in j.reviewers)
    seen.subtract(name for j in report.whole.captions_of(other) for name in j.reviewers)
    return max(sorted(+seen), key=seen.__getitem__, default=None)


def _more_clips(report: Report, pair: HeadToHead) -> str:
    assert pair.clean
    seen, told = abs(pair.clean.difference), []
    gap, needed = clips_to_settle(pair, len(report.recommendation.ranking))
    waiting = {m: n for m in (pair.a, pair.b) if (n := len(report.whole.waiting.get(m, ())))}
    if waiting:
        told.append(
            f"Review the {count(sum(waiting.values()), 'caption')} left by {listed(waiting)}."
        )
    if needed > pair.n:
        size = f"this gap of {points(gap)}" if gap == seen else f"a gap of {100 * gap:.0f}"
        told.append(f"To show {size} points would take about {needed:,} clips in all.")
    elif gap == seen:
        told.append("Review more clips, with the same people judging both models.")
    if gap != seen:
        guide = "price or the kind of fault may be the better guide"
        told.append(f"{pair.a} and {pair.b} look close, so {guide}.")
    return " ".join(told)
