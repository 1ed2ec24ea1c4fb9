"""The kinds of scene on which one model falls further than the others do."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from capreview.core.figures.bootstrap import Floats
from capreview.core.figures.rates import LEVEL
from capreview.core.figures.shape import PRIVATE
from capreview.core.figures.t_distribution import t_below
from capreview.core.model.caption import Pass
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.reviewer_mix import TINY, basis_of
from capreview.report.analysis.sample import Sample

Mask = NDArray[np.bool_]
FALSE_SPOTS = 0.02
"""The chance of any false weak spot in a report."""
FEWEST_AT_A_LEVEL = 5


@dataclass(frozen=True, slots=True)
class WeakSpot:
    """A level of a tag on which a model is weak. Each share is of passes accepted."""

    model: str
    tag: str
    level: str
    clips: int
    own: float
    own_elsewhere: float
    others: float
    others_elsewhere: float
    p: float
    p_corrected: float
    captions: list[Judged] = field(metadata=PRIVATE)
    """The model's captions of the clips at this level."""


def weak_spots(sample: Sample, tags: Mapping[str, Mapping[str, str]]) -> list[WeakSpot]:
    """Every weak spot that passes a test corrected for all the models and levels."""
    if len(sample.models) < 2 or not tags:
        return []
    scores = _Scores(sample)
    levels = {tag: dict(scores.levels(tags[tag])) for tag in sorted(tags)}
    tests = len(sample.models) * sum(map(len, levels.values()))
    found = []
    for tag, own in levels.items():
        tagged = np.array([clip in tags[tag] for clip in sample.clips])
        for spot in _spots_on_tag(scores, tag, own, tagged, FALSE_SPOTS / max(1, tests)):
            found.append(replace(spot, p_corrected=spot.p * tests))
    return sorted(found, key=lambda spot: spot.p)


class _Scores:
    """By model and clip: which passes are reviewed, which accepted, and by whom."""

    def __init__(self, sample: Sample) -> None:
        self.sample, shape = sample, (len(sample.models), len(sample.clips))
        names = sorted({name for j in sample.judged for name in j.reviewers})
        self.done, self.accepted = np.zeros((2, *shape, len(Pass)))
        self.shares = np.zeros((*shape, len(names)))
        for m, model in enumerate(sample.models):
            for c, j in enumerate(map(sample.by_model[model].get, sample.clips)):
                if j is not None:
                    self.done[m, c] = [bool(j.failed) or p in j.passes for p in Pass]
                    self.accepted[m, c] = [p in j.passes and j.clean_in([p]) for p in Pass]
                    for name in j.reviewers:
                        self.shares[m, c, names.index(name)] = 1 / len(j.reviewers)

    def levels(self, by_clip: Mapping[str, str]) -> Iterator[tuple[str, Mask]]:
        """Each level that has enough reviewed clips to be tested, with a mask of its clips."""
        reviewed = self.done.any(axis=2).sum(axis=0) > 1
        own = np.array([by_clip.get(clip, "") for clip in self.sample.clips])
        total = (reviewed & (own != "")).sum()
        for level, n in zip(
            *np.unique(own[reviewed & (own != "")], return_counts=True), strict=True
        ):
            if min(n, total - n) >= FEWEST_AT_A_LEVEL:
                yield str(level), own == level

    def against(self, model: int, others: list[int]) -> tuple[Mask, Floats, Floats, Floats]:
        """Which clips the model shares with the others, and three values for each clip.

        They are the model's score, the others' score, and how their reviewers differ.
        """
        both = self.done[model] * self.done[others]
        faced = both.any(axis=2)
        weights = faced / np.maximum(1, faced.sum(axis=0))
        by_pass = weights[..., None] * both / np.maximum(1, both.sum(axis=2, keepdims=True))
        own, theirs = ((by_pass * self.accepted[m]).sum(axis=(0, 2)) for m in (model, others))
        by_people = weights * self.shares[model].any(axis=1) * self.shares[others].any(axis=2)
        mix = (by_people[..., None] * (self.shares[model] - self.shares[others])).sum(axis=0)
        return faced.any(axis=0), own, theirs, mix


def _spots_on_tag(
    scores: _Scores, tag: str, levels: dict[str, Mask], tagged: Mask, limit: float
) -> Iterator[WeakSpot]:
    """The weak spots on one tag, the clearest first.

    A model found weak is left out of later comparisons, where it would flatter the rest.
    """
    models = scores.sample.models
    open_clips = dict.fromkeys(models, tagged)
    weak: set[str] = set()
    while True:
        tried = [
            spot
            for model in models
            for spot in _candidate_spots(scores, model, weak, tag, levels, open_clips[model])
        ]
        clearest = min(tried, key=lambda spot: spot.p, default=None)
        if clearest is None or clearest.p >= limit:
            return
        yield clearest
        weak.add(clearest.model)
        open_clips[clearest.model] = open_clips[clearest.model] & ~levels[clearest.level]


def _candidate_spots(
    scores: _Scores, model: str, weak: set[str], tag: str, levels: dict[str, Mask], clips: Mask
) -> Iterator[WeakSpot]:
    """The levels at which the model itself falls, each with the test against the others."""
    sample = scores.sample
    rivals = [m for m, name in enumerate(sample.models) if name != model]
    sound = [m for m in rivals if sample.models[m] not in weak]
    shared, own, theirs, mix = scores.against(sample.models.index(model), sound or rivals)
    used = shared & clips
    own, theirs, ones = own[used], theirs[used], np.ones((used.sum(), 1))
    plain, by_reviewer = basis_of(ones), basis_of(np.hstack([ones, mix[used]]))
    for level, mask in levels.items():
        at = mask[used]
        if min(at.sum(), (~at).sum()) < FEWEST_AT_A_LEVEL or _one_sided_p(own, at, plain) >= LEVEL:
            continue
        yield WeakSpot(
            model=model,
            tag=tag,
            level=level,
            clips=int(at.sum()),
            own=float(own[at].mean()),
            own_elsewhere=float(own[~at].mean()),
            others=float(theirs[at].mean()),
            others_elsewhere=float(theirs[~at].mean()),
            p=_one_sided_p(own - theirs, at, by_reviewer),
            p_corrected=1.0,
            captions=[sample.by_model[model][sample.clips[c]] for c in np.flatnonzero(used & mask)],
        )


def _one_sided_p(values: Floats, at: Mask, allowed_for: Floats) -> float:
    """The one-sided p that `values` are lower `at` the level, by least squares.

    Of the pooled and the unequal-variance test, the less significant counts.
    """
    level, left = (x - allowed_for @ (allowed_for.T @ x) for x in (at.astype(float), values))
    weight, freedom = float(level @ level), len(values) - allowed_for.shape[1] - 1
    if weight < 1 or freedom < 1 or (change := float(level @ left) / weight) > -TINY:
        return 1.0
    errors = left - change * level
    leverage = (allowed_for**2).sum(axis=1) + level**2 / weight
    parts = (level * errors / weight) ** 2 / np.maximum(TINY, 1 - leverage) + TINY**2
    sides = [(parts[side].sum(), side.sum() - 1) for side in (at, ~at)]
    welch = parts.sum() ** 2 / sum(variance**2 / n for variance, n in sides)
    pooled = errors @ errors / freedom / weight + TINY**2
    tests = ((freedom, pooled), (welch, parts.sum()))
    by_curve = max(t_below(float(df), float(change / variance**0.5)) for df, variance in tests)
    # However clean the split, it is one of only so many ways to choose these clips.
    return max(by_curve, 1 / min(math.comb(len(at), int(at.sum())), 10**300))
