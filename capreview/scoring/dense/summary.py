"""Each model's means over the videos, with their intervals, and the models compared in pairs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from capreview.core.errors import Refusal
from capreview.core.figures.bootstrap import FEWEST_CLIPS, Bootstrap, Floats
from capreview.core.figures.rates import LEVEL, Interval, Number, Unavailable, holm_adjusted
from capreview.core.words import count, listed
from capreview.scoring.dense.metrics import METRICS, TIOUS, DenseVideo, video_scores
from capreview.scoring.dense.remarks import PassedOver, model_remarks, passed_over, window_remarks
from capreview.scoring.dense.windows import Videos

_TOO_FEW = Unavailable(f"An interval or a test needs {FEWEST_CLIPS} videos.")
_ALL_ALIKE = Unavailable("Nearly every video has the same value.")


@dataclass(frozen=True, slots=True)
class DenseScore:
    """One model's figures, by metric."""

    mean: dict[str, float]
    by_tiou: dict[str, list[float]]
    interval: dict[str, Interval | Unavailable]
    passed_over: PassedOver


@dataclass(frozen=True, slots=True)
class DenseGap:
    """How far model `a` is above model `b` on one metric, over the same videos."""

    a: str
    b: str
    metric: str
    difference: float
    interval: Interval | Unavailable
    p: Number
    p_holm: Number = _TOO_FEW
    significant: bool = False


@dataclass(frozen=True, slots=True)
class DenseResults:
    """All that `score dense` gives."""

    tious: tuple[float, ...]
    videos: int
    references: list[str]
    models: dict[str, DenseScore]
    pairs: list[DenseGap]
    warnings: list[str]


def dense_results(
    references: Mapping[str, Videos], models: Mapping[str, Videos], shared_only: bool, seed: int
) -> DenseResults:
    """Score and compare the models. `shared_only` keeps just the videos that all of them have."""
    ids = sorted({video for own in references.values() for video in own if own[video]})
    odd = {model: passed_over(own, ids) for model, own in models.items()}
    warnings = []
    for name, own in references.items():
        if bare := sorted(own.keys() - set(ids)):
            warnings.append(
                f"{name}: {count(len(bare), 'video')} with no windows, left out: {listed(bare)}."
            )
        warnings += window_remarks(name, own)
    for model, own in models.items():
        warnings += model_remarks(model, own, odd[model], shared_only)
    if shared_only and not (ids := [v for v in ids if all(own.get(v) for own in models.values())]):
        raise Refusal("\n".join([*warnings, "No video is shared, so there is nothing to score."]))

    truths = [[own[video] for own in references.values() if own.get(video)] for video in ids]
    draws, scores, by_video = Bootstrap(ids, seed), {}, {}

    def interval(values: Floats) -> Interval | Unavailable:
        if len(ids) < FEWEST_CLIPS:
            return _TOO_FEW
        return draws.interval(ids, lambda drawn: drawn @ values / len(ids)) or _ALL_ALIKE

    for model, own in models.items():
        found = video_scores(
            [DenseVideo(own.get(v, ()), t) for v, t in zip(ids, truths, strict=True)]
        )
        by_video[model] = dict(zip(METRICS, found.mean(axis=1), strict=True))
        scores[model] = DenseScore(
            mean=dict(zip(METRICS, found.mean(axis=2).mean(axis=1).tolist(), strict=True)),
            by_tiou=dict(zip(METRICS, found.mean(axis=2).tolist(), strict=True)),
            interval={metric: interval(values) for metric, values in by_video[model].items()},
            passed_over=odd[model],
        )
    gaps = []
    for a, b in combinations(models, 2):
        for metric in METRICS:
            each = by_video[a][metric] - by_video[b][metric]
            gaps.append(DenseGap(a, b, metric, float(each.mean()), interval(each), _paired_p(each)))
    return DenseResults(TIOUS, len(ids), list(references), scores, _corrected(gaps), warnings)


def _paired_p(differences: Floats) -> Number:
    """The two-sided p of the paired t test, from each video's difference between two models."""
    if len(differences) < FEWEST_CLIPS:
        return _TOO_FEW
    if np.allclose(differences, differences[0], rtol=1e-12, atol=0):  # The test needs a spread.
        return 0.0 if differences.any() else 1.0
    from scipy.stats import ttest_1samp  # Slow to load, and one model alone needs no test.

    return float(ttest_1samp(differences, 0).pvalue)


def _corrected(gaps: list[DenseGap]) -> list[DenseGap]:
    chances = [gap.p for gap in gaps if isinstance(gap.p, float)]
    if not chances:
        return gaps
    return [
        replace(gap, p_holm=p, significant=p < LEVEL)
        for gap, p in zip(gaps, holm_adjusted(chances), strict=True)
    ]
