"""How often a weak spot is claimed among models that are all equal."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from scipy.optimize import brentq
from scipy.special import expit

from benchmarks.results import check, run
from capreview.core.edits.measure import DEFAULT_THRESHOLDS, Severity
from capreview.core.model.caption import Caption, Pass, Window
from capreview.core.model.repairs import measure_repair, repairs_in
from capreview.core.model.review import ACCEPTED, RepairedWindow, review_of
from capreview.core.model.standing import SavedReview, Standing, standing
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.sample import Sample
from capreview.report.analysis.weak_spots import weak_spots

STUDIES, CLIPS, WORDS = 400, 200, 20
TEXT = " ".join(f"w{n}" for n in range(WORDS))
STRICTNESS = {"r1": -1.0, "r2": -0.3, "r3": 0.3, "r4": 1.0}
"""In log odds. The most lenient passes about 40 points more than the strictest."""
NAMES = list(STRICTNESS)
EASE = (-1.0, -0.3, 0.3, 1.0)
"""Of a clip, in log odds, for every model alike."""
Team = Callable[[random.Random, int, int], tuple[str, ...]]
"""Who reviews a clip's caption by a model, given the numbers of both."""


def by_clip(chance: random.Random, clip: int, model: int) -> tuple[str, ...]:
    return (NAMES[clip % 4],)


def by_caption(chance: random.Random, clip: int, model: int) -> tuple[str, ...]:
    return (chance.choice(NAMES),)


def favouring(chance: random.Random, clip: int, model: int) -> tuple[str, ...]:
    """The lenient reviewer has most of the first model, and the others are often seen twice."""
    if model == 0 and chance.random() < 0.7:
        return ("r1",)
    return tuple(chance.sample(NAMES, chance.choice((1, 2))))


def apart(chance: random.Random, clip: int, model: int) -> tuple[str, ...]:
    """The lenient reviewer alone has the first model, and no other."""
    return ("r1",) if model == 0 else (NAMES[1 + clip % 3],)


@dataclass(frozen=True)
class Design:
    """A kind of study. The first model is the one that may be absent from hard clips."""

    models: int
    team: Team = by_clip
    missing: float = 0.0
    dodging: bool = False


@cache
def skill(clean: float) -> float:
    """The log odds that give this clean rate, over all clips and reviewers."""

    def excess(odds: float) -> float:
        cells = [odds + ease - strict for ease in EASE for strict in STRICTNESS.values()]
        return float(expit(cells).mean()) - clean

    return float(brentq(excess, -9, 9))


@cache
def stands(which: Pass, cuts: tuple[tuple[str, int], ...]) -> Standing | None:
    """What stands when each reviewer has cut so many words."""
    originals, saved = (Window(0, 0, TEXT),), []
    for name, cut in cuts:
        change = RepairedWindow((0,), " ".join(TEXT.split()[cut:]), modes=("unsupported",))
        review = review_of(originals, [change]) if cut else ACCEPTED
        repairs = tuple(
            measure_repair(r, DEFAULT_THRESHOLDS) for r in repairs_in(originals, review)
        )
        saved.append(SavedReview("", "", which, name, review, repairs))
    return standing(saved)


def study(design: Design, seed: int) -> tuple[Sample, dict[str, dict[str, str]]]:
    """A study's reviewed captions, and its tags. Night clips are harder for every model."""
    chance, judged = random.Random(seed), []
    models, clips = [f"m{n}" for n in range(design.models)], [f"c{n:03}" for n in range(CLIPS)]
    absent: dict[str, list[str]] = {model: [] for model in models}
    tags: dict[str, dict[str, str]] = {"light": {}, "camera": {}, "crowd": {}}
    for c, clip in enumerate(clips):
        ease = chance.choice(EASE)
        tags["light"][clip] = "night" if ease < 0 and chance.random() < 0.6 else "day"
        tags["camera"][clip] = chance.choice(["fixed", "handheld", "moving"])
        tags["crowd"][clip] = "crowd" if chance.random() < 0.08 else "few"
        for m, model in enumerate(models):
            dodged = design.dodging and m == 0 and ease < 0 and chance.random() < 0.8
            if dodged or chance.random() < design.missing:
                absent[model].append(clip)
                continue
            odds = skill(0.4) + ease
            luck, cut = chance.random(), chance.choice((1, 1, 2, 3, 6, 12))
            faulty = chance.choice([[Pass.OVERVIEW], [Pass.WINDOWS], list(Pass)])
            team = sorted(design.team(chance, c, m))
            caught = {name: luck > 1 / (1 + math.exp(STRICTNESS[name] - odds)) for name in team}
            passes = {
                p: stands(p, tuple((name, cut * (caught[name] and p in faulty)) for name in team))
                for p in Pass
            }
            caption = Caption("", clip, model, TEXT, (Window(0, 1000, TEXT),))
            judged.append(Judged(caption, model, passes, Severity.NONE))
    return Sample(models, clips, judged, [], judged, absent=absent), tags


def false_claims(design: Design, studies: int = STUDIES) -> float:
    """The share of studies that name any weak spot."""
    return sum(bool(weak_spots(*study(design, seed))) for seed in range(studies)) / studies


def main(work: Path) -> None:
    for what, design in {
        "two models": Design(2),
        "four models": Design(4),
        "two models, a reviewer drawn for each caption": Design(2, by_caption),
        "two models, one mostly with a lenient reviewer": Design(2, favouring),
        "two models, one only with a lenient reviewer": Design(2, apart),
        "two models, one absent from the hard clips": Design(2, dodging=True),
        "four models, uneven reviewers, a tenth missing": Design(4, favouring, missing=0.1),
    }.items():
        share = false_claims(design)
        check(f"equal, {what}", f"a false claim in {share:.1%}", "5%", share < 0.05)


if __name__ == "__main__":
    run(main)
