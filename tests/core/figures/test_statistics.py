"""Wilson's interval, Cohen's κ and the bootstrap, against SciPy and statsmodels."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.inter_rater import cohens_kappa as statsmodels_kappa

from capreview.core.figures.bootstrap import Bootstrap, quotient
from capreview.core.figures.kappa import cohens_kappa
from capreview.core.figures.rates import rate
from capreview.scoring.capeval.items import Verdict


@pytest.mark.parametrize(("k", "n"), [(0, 1), (0, 20), (1, 29), (81, 263), (20, 20)])
def test_a_rate_has_scipy_s_wilson_interval(k, n):
    expected = stats.binomtest(k, n).proportion_ci(method="wilson")
    assert (rate(k, n).low, rate(k, n).high) == pytest.approx((expected.low, expected.high))


@pytest.mark.parametrize(
    ("answers", "table"),
    [
        ([True, False], [[20, 5], [10, 15]]),
        ([True, False], [[1, 9], [6, 2]]),
        (list(Verdict), [[22, 3, 6], [1, 9, 4], [8, 2, 30]]),
        (list(Verdict), [[5, 0, 2], [0, 0, 0], [1, 3, 4]]),
    ],
)
def test_kappa_of_reviewers_and_of_a_judge_is_statsmodels_s(answers, table):
    pairs = [(answers[a], answers[b]) for (a, b), n in np.ndenumerate(table) for _ in range(n)]
    assert cohens_kappa(pairs, answers) == pytest.approx(statsmodels_kappa(table).kappa)


@pytest.mark.parametrize("pairs", [[], [(Verdict.NO, Verdict.NO)] * 3])
def test_kappa_is_undefined_without_two_different_answers(pairs):
    assert cohens_kappa(pairs, list(Verdict)) is None


def test_the_bootstrap_gives_scipy_s_percentile_interval():
    chance = np.random.default_rng(0)
    above, below = chance.poisson(3, 80), chance.poisson(2, 80)
    clips = [f"c{n}" for n in range(80)]
    found = Bootstrap(clips, 0).of_sums(clips, np.column_stack([above, below]), quotient)
    expected = stats.bootstrap(
        (above, below),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        method="percentile",
        random_state=chance,
    ).confidence_interval
    # The two make different draws.
    assert (found.low, found.high) == pytest.approx(expected, abs=0.025)


def test_the_bootstrap_draws_whole_clips():
    clips = [f"c{n}" for n in range(100)]
    once = [(n % 2, 1) for n in range(100)]
    bootstrap = Bootstrap(clips, 0)
    interval = bootstrap.of_sums(clips, once, quotient)
    assert (interval.low, interval.high) == pytest.approx((0.4, 0.6), abs=0.015)
    assert bootstrap.of_sums(clips * 6, once * 6, quotient) == interval
