"""What other ways of running the rounds would save, on the same studies."""

from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.results import run
from benchmarks.rounds import play_rounds
from benchmarks.simulated import MARGIN, kinds_of_study, whole_round
from capreview.report.deciding.rounds import FIRST_ROUND, next_round

STUDIES, CLIPS = 60, 1600


def up_to(sizes):
    """Rounds that end at these numbers of clips."""

    def choose(evidence, decision, wanted):
        done = wanted.owed.any(axis=0).argmax()
        reach = next((size for size in sizes if size > done), CLIPS)
        return whole_round(evidence, decision, next_round(evidence, decision, reach=reach))

    return choose


def growing(factor):
    return up_to([round(FIRST_ROUND * factor**n) for n in range(20)])


def without_any_ruled_out(evidence, decision, wanted):
    """A model that any other in the round rules out sits it out, unless that leaves one."""
    owed = whole_round(evidence, decision, wanted)
    rivals = [model for model in wanted.models if model != decision.leader]
    resting = [
        evidence.models.index(model)
        for model in rivals
        if any(decision.matchups[m, model].rules_out(MARGIN) for m in rivals if m != model)
    ]
    fewer = owed.copy()
    fewer[resting] = False
    return fewer if fewer.any() and len(resting) < len(rivals) else owed


HALVES = sorted(int(FIRST_ROUND * 2**n * part) for n in range(7) for part in (1, 1.5))
VARIANTS = {
    "the product's rounds": {},
    "a look half way through each later round": {"choose": up_to(HALVES)},
    "rounds that grow by a quarter": {"choose": growing(1.25)},
    "rounds that treble": {"choose": growing(3)},
    "resting a model that any other rules out": {"choose": without_any_ruled_out},
    "a second reviewer on a tenth": {"overlap": 0.1},
    "no second reviewer": {"overlap": 0},
}


def benchmark(_: Path) -> None:
    usual = None
    for what, variant in VARIANTS.items():
        played = [
            play_rounds(chance, make(chance), **variant)
            for make in kinds_of_study(CLIPS).values()
            for chance in map(np.random.default_rng, range(STUDIES))
        ]
        reviews = np.array([each[0] for each in played])
        usual = reviews if usual is None else usual
        error = (reviews - usual).std() / len(played) ** 0.5 / usual.mean()
        print(
            f"note  {what}: {reviews.mean():,.0f} reviews ({reviews.mean() / usual.mean() - 1:+.0%}"
            f" ± {error:.0%}) in {fmean(each[1] for each in played):.1f} rounds",
            flush=True,
        )


if __name__ == "__main__":
    run(benchmark)
