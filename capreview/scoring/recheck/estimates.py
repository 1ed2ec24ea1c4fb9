"""Rates of facts, with intervals that allow for a clip's facts standing or falling together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from capreview.core.figures.bootstrap import FEWEST_CLIPS, Bootstrap, quotient
from capreview.core.figures.rates import Interval, Rate, Share, Unavailable, wilson
from capreview.scoring.recheck.trials import Trial


@dataclass(frozen=True, slots=True)
class RateShift:
    """How a rate changed from one model to another, on the facts that both were tried on."""

    before: Rate
    after: Rate
    change: float
    interval: Interval | Unavailable


def rate_over_clips(trials: Sequence[Trial], reason: str) -> Share:
    """The share of facts that were found. Wilson's interval, at the effective number of facts."""
    return _rate(trials) if trials else Unavailable(reason)


def _rate(trials: Sequence[Trial]) -> Rate:
    tried = Counter(trial.fact.clip for trial in trials)
    found = Counter(trial.fact.clip for trial in trials if trial.sighting)
    k, n, clips = found.total(), tried.total(), len(tried)
    share = k / n
    # At worst, all of a clip's facts are found or none is.
    effective = n**2 / sum(size**2 for size in tried.values())
    if clips >= FEWEST_CLIPS and 0 < k < n:
        spread = sum((found[clip] - share * size) ** 2 for clip, size in tried.items())
        variance = clips / (clips - 1) * spread / n**2
        effective = min(n, share * (1 - share) / variance) if variance else n
    ends = wilson(share * effective, effective)
    return Rate(k, n, share, ends.low, ends.high)


def shift(
    before: Sequence[Trial], after: Sequence[Trial], bootstrap: Bootstrap
) -> RateShift | Unavailable:
    """The paired change between two models, on the facts that both were tried on."""
    later = {trial.fact: trial for trial in after}
    pairs = [(trial, later[trial.fact]) for trial in before if trial.fact in later]
    if not pairs:
        return Unavailable(
            "No fact tests both models: neither is tried on what only its own captions showed."
        )
    was, now = (_rate(side) for side in zip(*pairs, strict=True))
    counts = [(bool(new.sighting) - bool(old.sighting), 1) for old, new in pairs]
    interval = bootstrap.of_sums([old.fact.clip for old, _ in pairs], counts, quotient)
    return RateShift(was, now, (now.k - was.k) / len(pairs), interval)
