"""Each model's correct rate, had every model met the same mix of reviewers.

The logistic regression is our own, since statsmodels takes about a second to import. The tests hold
it to statsmodels' results.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from capreview.core.figures.bootstrap import FEWEST_CLIPS, Floats
from capreview.core.figures.rates import Unavailable, Z
from capreview.report.analysis.sample import Sample

RUNAWAY = 12
"""Log odds this large mean that the data fixes no finite estimate."""
MOST_STEPS, SETTLED = 50, 1e-12


@dataclass(frozen=True, slots=True)
class Adjusted:
    """A model's correct rate with the reviewers' strictness evened out, and its 95% interval."""

    rate: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Adjustment:
    """Every model's adjusted rate, and the reviewers who could not be used for it."""

    models: dict[str, Adjusted | Unavailable]
    left_out: list[str]
    """Reviewers whose verdicts are all alike, and so say nothing about how models differ."""


class _Verdict(NamedTuple):
    model: str
    reviewer: str
    clip: str
    accepted: bool


def adjustment(sample: Sample) -> Adjustment:
    """Fit verdicts on model and reviewer, and average each model over one mix of reviewers."""
    given = [
        _Verdict(j.model, saved.reviewer, j.clip, saved.accepted)
        for j in sample.judged
        for saved in j.verdict.verdicts
    ]
    rows = _informative_verdicts(given)
    everyone, kept = {v.reviewer for v in given}, {v.reviewer for v in rows}
    fitted: dict[str, Adjusted] | Unavailable
    if len(everyone) < 2:
        fitted = Unavailable("Adjusting for reviewers needs two or more of them.")
    elif len(kept) < 2:
        fitted = Unavailable("Adjusting for reviewers needs two who both accept and reject.")
    elif len({v.clip for v in rows}) < FEWEST_CLIPS:
        fitted = Unavailable(f"Adjusting for reviewers needs at least {FEWEST_CLIPS} clips.")
    else:
        fitted = _fit(rows)
    if isinstance(fitted, Unavailable):
        return Adjustment(dict.fromkeys(sample.models, fitted), [])
    alike = Unavailable("A model needs both accepted and rejected captions to be adjusted.")
    return Adjustment({m: fitted.get(m, alike) for m in sample.models}, sorted(everyone - kept))


def _informative_verdicts(rows: list[_Verdict]) -> list[_Verdict]:
    """The verdicts without any model or reviewer whose verdicts are all alike.

    Such a one has infinite log odds.
    """
    while True:
        seen: dict[tuple[str, str], set[bool]] = defaultdict(set)
        for v in rows:
            seen["model", v.model].add(v.accepted)
            seen["by", v.reviewer].add(v.accepted)
        kept = [v for v in rows if len(seen["model", v.model]) == len(seen["by", v.reviewer]) == 2]
        if len(kept) == len(rows):
            return rows
        rows = kept


def _fit(rows: Sequence[_Verdict]) -> dict[str, Adjusted] | Unavailable:
    models, mix = sorted({v.model for v in rows}), Counter(v.reviewer for v in rows)
    reviewers = sorted(mix)

    def design(cells: Sequence[tuple[str, str]]) -> Floats:
        own = np.eye(len(models))[[models.index(model) for model, _ in cells]]
        by = np.eye(len(reviewers))[[reviewers.index(reviewer) for _, reviewer in cells]]
        return np.hstack([own, by[:, 1:]])

    tangled = Unavailable("Reviewers and models overlap too little to tell their effects apart.")
    terms = design([(v.model, v.reviewer) for v in rows])
    if np.linalg.matrix_rank(terms) < terms.shape[1]:
        return tangled
    clusters = np.unique([v.clip for v in rows], return_inverse=True)[1]
    try:
        effects, spread = _regression(terms, np.array([v.accepted for v in rows], float), clusters)
    except np.linalg.LinAlgError:
        return tangled
    if not (np.isfinite(spread).all() and np.abs(effects).max() < RUNAWAY):
        return tangled
    weights = np.array([mix[reviewer] for reviewer in reviewers]) / len(rows)
    return {
        model: _adjusted_rate(design([(model, r) for r in reviewers]), weights, effects, spread)
        for model in models
    }


@np.errstate(all="ignore")  # A fit that goes wrong is known by its result.
def _regression(
    terms: Floats, accepted: Floats, clusters: NDArray[np.intp]
) -> tuple[Floats, Floats]:
    """A logistic regression by Newton's method: the effects, and their clustered covariance.

    That is the sandwich of Liang and Zeger (1986), with the usual allowance for few clusters.
    """
    (rows, size), groups = terms.shape, clusters.max() + 1
    effects = np.zeros(size)
    for _ in range(MOST_STEPS):
        chances = expit(terms @ effects)
        bread = np.linalg.inv((terms.T * chances * (1 - chances)) @ terms)
        step = bread @ ((accepted - chances) @ terms)
        effects += step
        if np.abs(step).max() < SETTLED:
            break
    scores = np.zeros((groups, size))
    np.add.at(scores, clusters, terms * (accepted - chances)[:, None])
    allowance = groups / (groups - 1) * (rows - 1) / (rows - size)
    return effects, allowance * bread @ (scores.T @ scores) @ bread


def _adjusted_rate(cells: Floats, weights: Floats, effects: Floats, spread: Floats) -> Adjusted:
    """A model's rate, averaged over the mix of reviewers, with its interval.

    The interval is by the delta method on the log odds, so that it stays within 0 and 1.
    """
    chances = expit(cells @ effects)
    mean = float(weights @ chances)
    slope = (weights * chances * (1 - chances)) @ cells / (mean * (1 - mean))
    reach = Z * max(0.0, float(slope @ spread @ slope)) ** 0.5
    return Adjusted(mean, float(expit(logit(mean) - reach)), float(expit(logit(mean) + reach)))
