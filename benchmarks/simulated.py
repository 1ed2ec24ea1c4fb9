"""Studies with a known truth, as the evidence that the decision reads."""

import csv
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np

from capreview.core.model.sharing import SECOND_REVIEWER_SHARE
from capreview.report.deciding.evidence import OVERVIEW, PASS_SETS, Evidence
from capreview.report.deciding.rounds import next_round
from capreview.report.deciding.rule import decide

MQM = Path(__file__).parents[2] / "shared/data/mqm"
MARGIN, USUAL = 0.2, 0.1
"""The second is the share repaired of a made-up model."""


@dataclass
class World:
    """What each reviewer would find in each caption, by model, clip and reviewer."""

    share: np.ndarray
    length: np.ndarray
    sources: np.ndarray | None = None
    failed: np.ndarray | None = None
    carried: np.ndarray | None = None
    """Captions that repeat the first model's, and take its reviews."""
    given: np.ndarray = field(init=False)

    def __post_init__(self):
        shape = self.length.shape
        self.sources = np.arange(shape[1]) if self.sources is None else self.sources
        self.failed = np.zeros(shape, bool) if self.failed is None else self.failed
        self.carried = np.zeros(shape, bool) if self.carried is None else self.carried
        self.given = np.zeros(self.share.shape, bool)

    def review(self, captions, reviewers):
        """`captions` by model and clip, each by the reviewer given for it or for its clip."""
        chosen = np.arange(self.share.shape[2]) == np.asarray(reviewers)[..., None]
        self.given |= (captions & ~self.failed & ~self.carried)[..., None] & chosen

    def evidence(self):
        given = np.where(self.carried[..., None], self.given[0], self.given)
        found = np.where(given, self.share, np.nan).transpose(0, 2, 1)
        share, words = np.full((2, *found.shape[:2], PASS_SETS, found.shape[2]), np.nan)
        share[:, :, OVERVIEW], words[:, :, OVERVIEW] = found, found * self.length[:, None]
        return Evidence(
            models=[f"m{n}" for n in range(len(share))],
            clips=range(len(self.sources)),
            sources=self.sources,
            passes=np.where(self.failed, 0, OVERVIEW),
            captioned=~self.failed,
            failed=self.failed,
            excused=np.zeros_like(self.failed),
            carried=self.carried,
            length=self.length,
            share=share,
            words=words,
        )


def whole_round(evidence, decision, wanted):
    """The product's round, as the captions to review by model and clip."""
    owed = np.zeros(evidence.captioned.shape, bool)
    owed[:, wanted.clips] = wanted.owed
    return owed


def rounds_of(chance, world, choose=whole_round, overlap=SECOND_REVIEWER_SHARE):
    """Plays the rounds to their end. Yields the evidence and decision at first and after each."""
    clips, team = world.share.shape[1:]
    first = chance.integers(team, size=clips)
    second = (first + chance.integers(1, team, size=clips)) % team
    twice = np.diff(np.ceil(np.arange(clips + 1) * overlap - 1e-9)) > 0
    while True:
        evidence = world.evidence()
        yield evidence, (decision := decide(evidence, MARGIN))
        if (wanted := next_round(evidence, decision)).ending:
            return
        owed = choose(evidence, decision, wanted)
        world.review(owed, first)
        world.review(owed & twice, second)


@cache
def mqm_labels(name, systems):
    """Shares and lengths of the first systems by name, on the segments that three people rated."""
    found = defaultdict(lambda: defaultdict(dict))
    with (MQM / name).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            words = int(row["words"])
            rating = min(1, int(row["marked"]) / max(1, words)), words
            found[row["document"], row["segment"]][row["system"]][row["rater"]] = rating
    names = sorted({system for segment in found.values() for system in segment})[:systems]
    whole = [
        [[segment[system][rater] for rater in raters] for system in names]
        for segment in found.values()
        if len(raters := sorted(set.intersection(*(set(segment[s]) for s in names)))[:3]) == 3
    ]
    labels = np.array(whole, float).transpose(1, 0, 2, 3)
    return labels[..., 0], labels[..., 0, 1]


def from_mqm(chance, name, systems, clips):
    """Segments are drawn with replacement."""
    share, length = mqm_labels(name, systems)
    drawn = chance.integers(share.shape[1], size=clips)
    return World(share[:, drawn], length[:, drawn])


def any_systems(chance, name, systems, clips):
    """So many of a file's ten systems, drawn afresh for each study."""
    world, drawn = from_mqm(chance, name, 10, clips), chance.permutation(10)[:systems]
    return World(world.share[drawn], world.length[drawn])


def made_up(chance, means, clips, strictness=(1, 1, 1), per_source=1):
    """Captions of 400 words, with errors of 12 words each. Some clips are hard for every model.

    Clips of one source share their hardness, and each model has its own luck with that source.
    """
    sources = np.arange(clips) % (clips // per_source)
    hard = chance.gamma(4, 1 / 4, clips)[sources]
    luck = chance.gamma(8, 1 / 8, (len(means), clips))[:, sources]
    errors = chance.poisson(np.array(means)[:, None] * hard * luck * 400 / 12)
    seen = chance.gamma(16, 1 / 16, (*errors.shape, len(strictness))) * strictness
    share = np.minimum(1, errors[..., None] * seen * 12 / 400)
    return World(share, np.full(errors.shape, 400.0), sources)


def kinds_of_study(clips):
    """By name, what makes a world of so many clips from a random generator."""
    real = {
        f"{name}, {systems} systems": partial(from_mqm, name=name, systems=systems, clips=clips)
        for name in (("zh-en.csv", "en-de.csv") if MQM.is_dir() else ())
        for systems in (4, 6)
    }
    return real | {
        "four equal made-up models": partial(made_up, means=[USUAL] * 4, clips=clips),
        "six made-up models": partial(made_up, means=np.linspace(0.08, 0.18, 6), clips=clips),
    }
