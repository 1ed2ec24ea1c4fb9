"""How many reviews the rounds take to decide, and how often the rule is wrong."""

from pathlib import Path
from statistics import fmean, median

import numpy as np

from benchmarks.results import check, run
from benchmarks.simulated import MARGIN, USUAL, kinds_of_study, made_up, rounds_of
from capreview.report.deciding.rule import decide

STUDIES, CLIPS = 1000, 800
LOOKS = np.unique(np.geomspace(10, CLIPS, 40).round().astype(int))
LIMITS = {"4 systems": 1150, "6 systems": 1400}


def play_rounds(chance, world, **variant):
    """Returns the reviews made, the rounds and the last decision."""
    decisions = [decision for _, decision in rounds_of(chance, world, **variant)]
    return int(world.given.sum()), len(decisions) - 1, decisions[-1]


def cost(what, make, limit=None):
    chance = np.random.default_rng(0)
    played = [play_rounds(chance, make(chance)) for _ in range(STUDIES)]
    reviews = [each[0] for each in played]
    figure = (
        f"{fmean(reviews):,.0f} reviews (median {median(reviews):,.0f}) in "
        f"{fmean(each[1] for each in played):.1f} rounds, "
        f"{fmean(each[2].decided for each in played):.1%} decided"
    )
    if limit is None:
        print(f"note  {what}: {figure}", flush=True)
    else:
        check(what, figure, f"{limit:,}", fmean(reviews) <= limit)


def plain(chance, means):
    return made_up(chance, means, CLIPS), chance.integers(3, size=CLIPS)


def uneven_reviewers(chance, means):
    """One finds a third of what another does, and has most of the last model's captions."""
    reviewers = chance.integers(3, size=(len(means), CLIPS))
    reviewers[-1, chance.random(CLIPS) < 0.5] = 0
    return made_up(chance, means, CLIPS, strictness=(0.5, 1, 1.5)), reviewers


def twenty_clips_a_source(chance, means):
    return made_up(chance, means, CLIPS, per_source=20), chance.integers(3, size=CLIPS)


def failures(chance, means):
    """Every model but the first fails on 4% of clips, and is otherwise that much the better."""
    failing = np.array([0] + [0.04] * (len(means) - 1))
    world, reviewers = plain(chance, (means - failing) / (1 - failing))
    world.failed = chance.random((len(means), CLIPS)) < failing[:, None]
    return world, reviewers


def carried_over(chance, means):
    """The last model repeats the first on the easier two thirds, and lags in review elsewhere."""
    world, reviewers = plain(chance, means)
    same = world.share[0].mean(axis=1) < np.quantile(world.share[0].mean(axis=1), 2 / 3)
    other, _ = plain(chance, means)
    hard = np.sort(other.share[0].mean(axis=1))[-int((~same).sum()) :]
    world.share[-1, ~same] = (chance.permutation(hard) + 3 * (means[-1] - means[0]))[:, None]
    world.share[-1, same], world.carried[-1] = world.share[0, same], same
    return world, reviewers


def looks(chance, kind, means):
    """The decision at each look, as every model is reviewed to the last clip."""
    world, reviewers = kind(chance, np.array(means))
    lagging = np.where(world.carried.any(axis=1), 0.5, 1)[:, None]
    for clips in LOOKS:
        world.review(np.arange(CLIPS) < clips * lagging, reviewers)
        yield decide(world.evidence(), MARGIN)


def errors(kind) -> None:
    def outside(decision):
        return decision.decided and decision.pick != "m0"

    def sole_winner(decision):
        return len(decision.best) == 1 < len([n for n in decision.counted.values() if n >= 10])

    for what, means, wrong in (
        ("a pick outside the margin is decided", [USUAL * (0.999 - MARGIN), USUAL, USUAL], outside),
        ("one of two equal models beats the other", [USUAL, USUAL], sole_winner),
    ):
        chance = np.random.default_rng(0)
        share = fmean(any(map(wrong, looks(chance, kind, means))) for _ in range(STUDIES))
        check(f"{kind.__name__.replace('_', ' ')}: {what}", f"{share:.1%}", "5%", share < 0.05)


def benchmark(_: Path) -> None:
    for what, make in kinds_of_study(3200).items():
        cost(what, make, LIMITS.get(what.rpartition(", ")[2]))
    for kind in (plain, uneven_reviewers, twenty_clips_a_source, failures, carried_over):
        errors(kind)


if __name__ == "__main__":
    run(benchmark)
