"""Whether the forecast of the rounds comes true, when the product's own rule plays them."""

from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.results import check, run
from benchmarks.simulated import MQM, USUAL, any_systems, kinds_of_study, made_up, rounds_of
from capreview.study.rounds.forecast import ForecastBasis, ForecastRequest, forecast

STUDIES, CLIPS = 200, 3200
CLOSE = [0.09, 0.1, 0.11, 0.13]
FORECASTS = 100
"""Of the studies, those that are forecast after their first round."""


def played(make, seed):
    """A study's reviews and `within` after each round, and how it stood after the first."""
    chance = np.random.default_rng(seed)
    world, reviews, within, first = make(chance), [], [], None
    for number, standing in enumerate(rounds_of(chance, world)):
        reviews.append(int(world.given.sum()))
        within.append(standing[1].within)
        first = standing if number == 1 else first
    return reviews, within, first, float(world.length.mean())


def compare(what, usual, worst, actual):
    """The forecasts, one or one a study, against the reviews that the studies took."""
    told, median = np.median(usual), np.median(actual)
    figure = f"usually {told:,.0f} reviews, against a median of {median:,.0f}"
    check(what, f"{figure} ({told / median - 1:+.0%})", "a third", abs(told - median) <= median / 3)
    held = float(np.mean(np.asarray(actual) <= worst))
    check(what, f"at worst {np.median(worst):,.0f}, held in {held:.0%}", "80%", held >= 0.8)


def forecasts_of(what, make, unseen=True) -> None:
    totals, ahead, rest, withins = [], [], [], []
    for seed in range(STUDIES):
        reviews, within, first, words = played(make, seed)
        totals.append(reviews[-1])
        if seed < FORECASTS and len(reviews) > 2:
            # The budget is what the second round of this study cost.
            wanted = ForecastRequest(pace=3600, hours=reviews[2] - reviews[1])
            ahead.append(forecast(wanted, ForecastBasis(first, words)))
            rest.append(reviews[-1] - reviews[1])
            withins.append(within[2])
    if unseen:
        blind = forecast(ForecastRequest(len(first[0].models), words), ForecastBasis())
        compare(f"{what}, with no reviews", blind.usual.reviews, blind.worst.reviews, totals)
    what = f"{what}, after a round"
    compare(what, [f.usual.reviews for f in ahead], [f.worst.reviews for f in ahead], rest)
    told, came = (
        np.median([1 if each is None else each for each in own])
        for own in ([f.budget.within for f in ahead], withins)
    )
    figure = f"a budget buys within {told:.2f}, against {came:.2f}"
    check(what, figure, "0.05 apart", abs(told - came) <= 0.05)


def of_few_videos(chance):
    return made_up(chance, CLOSE, CLIPS, per_source=20)


def with_failures(chance):
    world = made_up(chance, CLOSE, CLIPS)
    world.failed = chance.random(world.failed.shape) < 0.02
    return world


def benchmark(_: Path) -> None:
    kinds = kinds_of_study(CLIPS)
    kinds["two made-up models"] = partial(made_up, means=[USUAL, 1.3 * USUAL], clips=CLIPS)
    for name in ("zh-en.csv", "en-de.csv") if MQM.is_dir() else ():
        kinds[f"{name}, any 4 systems"] = partial(any_systems, name=name, systems=4, clips=CLIPS)
    for what, make in kinds.items():
        forecasts_of(what, make)
    forecasts_of("made-up, 20 clips a video", of_few_videos, unseen=False)
    forecasts_of("made-up, 2% failures", with_failures, unseen=False)


if __name__ == "__main__":
    run(benchmark)
