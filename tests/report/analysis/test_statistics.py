"""Each statistic against a value from outside capreview, and in seeded simulations."""

import random

import numpy as np
import pandas as pd
import pytest
from sacrebleu import sentence_bleu
from scipy import stats
from scipy.special import expit, logit
from statsmodels.formula.api import logit as logistic_regression
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.multitest import multipletests

from capreview.core.edits.content import topics
from capreview.core.edits.measure import Severity
from capreview.core.figures.bootstrap import Bootstrap
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.review import ACCEPTED, Outcome, Review
from capreview.core.model.standing import SavedReview, standing
from capreview.report.analysis.adjustment import adjustment
from capreview.report.analysis.agreement import agreement_scores
from capreview.report.analysis.factors import factors
from capreview.report.analysis.hard_clips import separating
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.metrics import audit
from capreview.report.analysis.pairs import CORRECT, mcnemar, pairs_on
from capreview.report.analysis.power import chance_of_finding, power_of
from capreview.report.analysis.reviewer_mix import sign_flip
from capreview.report.analysis.sample import Sample
from capreview.report.analysis.weak_spots import weak_spots

STANDINGS = {
    (who, ok): {Pass.OVERVIEW: standing([SavedReview("", "", Pass.OVERVIEW, who, review)])}
    for who in ("fair", "harsh")
    for ok, review in ((True, ACCEPTED), (False, Review(Outcome.REJECTED)))
}


def sample_of(rows, texts=None):
    """A row is a clip, a model, a reviewer and a verdict. `texts` has overviews by clip."""
    texts = texts or {}
    judged = [
        Judged(
            Caption("", clip, model, texts.get(clip, ""), ()),
            model,
            STANDINGS[who, ok],
            Severity.NONE,
        )
        for clip, model, who, ok in rows
    ]
    return Sample(
        sorted({j.model for j in judged}), sorted({j.clip for j in judged}), judged, [], judged
    )


def verdicts_of(**letters):
    """A sample from a letter a clip for each model: `1` accepts."""
    return sample_of(
        (f"c{clip}", model, "fair", letter == "1")
        for model, own in letters.items()
        for clip, letter in enumerate(own)
    )


def pairs_of(**letters):
    return pairs_on(verdicts_of(**letters), [CORRECT])[CORRECT]


def test_equally_good_models_are_called_different_in_at_most_a_twentieth_of_studies():
    chance, studies, false = random.Random(1), 400, 0
    for _ in range(studies):
        ease = [chance.betavariate(4, 2) for _ in range(120)]
        rows = [
            (f"c{n}", m, "fair", chance.random() < p) for n, p in enumerate(ease) for m in "abcd"
        ]
        false += any(pair.significant for pair in pairs_on(sample_of(rows), [CORRECT])[CORRECT])
    assert 0 < false / studies <= 0.05


def test_the_adjustment_removes_a_harsh_reviewer_who_saw_more_of_one_model():
    chance, rows = random.Random(2), []
    for clip in range(3000):
        for model, exposure in (("lucky", 0.15), ("unlucky", 0.85)):
            who = "harsh" if chance.random() < exposure else "fair"
            rows.append(
                (f"c{clip}", model, who, chance.random() < {"harsh": 0.4, "fair": 0.8}[who])
            )
    raw = {m: np.mean([ok for _, model, _, ok in rows if model == m]) for m in ("lucky", "unlucky")}
    assert raw["lucky"] - raw["unlucky"] > 0.24
    for each in adjustment(sample_of(rows)).models.values():
        assert each.low < 0.6 < each.high and each.high - each.low < 0.06


@pytest.mark.parametrize(("a", "b"), [(0, 1), (3, 12), (35, 34), (400, 480)])
def test_mcnemar_is_the_exact_binomial_test(a, b):
    assert mcnemar(a, b) == pytest.approx(stats.binomtest(a, a + b).pvalue)


def test_power_is_how_often_the_test_really_finds_a_gap():
    draws = np.random.default_rng(3).multinomial(150, [0.25, 0.1, 0.65], 4000)
    found = np.mean([mcnemar(int(a), int(b)) < 0.01 for a, b, _ in draws])
    assert chance_of_finding(150, 0.15, 0.35, 0.01) == pytest.approx(found, abs=0.025)


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("11 101 000 00 111 10", 0.5),
        ("1 1101 010 00 0000 10 11 001 0", 0.20833333),
        ("10 01 110 01", -0.6),
    ],
)
def test_alpha_gives_what_krippendorff_0_9_gives(answers, expected):
    """The constants are from that package's `alpha`, at the nominal level."""
    units = [("c", [letter == "1" for letter in own]) for own in answers.split()]
    assert agreement_scores(units, Bootstrap("c", 0)).alpha == pytest.approx(expected)


def test_kappa_and_its_interval_are_those_of_statsmodels_and_scipy():
    def kappa(first, second):
        return cohens_kappa(stats.contingency.crosstab(first, second).count, return_results=False)

    said = [(True, True)] * 70 + [(True, False)] * 25 + [(False, True)] * 10 + [(False, False)] * 45
    units = [(f"c{n}", pair) for n, pair in enumerate(said)]
    found = agreement_scores(units, Bootstrap((clip for clip, _ in units), 0))
    reviewers = tuple(np.transpose(said))
    expected = stats.bootstrap(
        reviewers, kappa, n_resamples=3000, paired=True, method="percentile", random_state=0
    ).confidence_interval
    assert found.kappa == pytest.approx(kappa(*reviewers))
    assert (found.kappa_interval.low, found.kappa_interval.high) == pytest.approx(
        expected, abs=0.015
    )


def test_three_reviewers_give_kappa_three_pairs():
    units = [("c", [True, True, False]), ("c", [False, False, False]), ("c", [True, True])]
    expected = cohens_kappa([[2, 2], [0, 3]]).kappa
    assert agreement_scores(units, Bootstrap("c", 0)).kappa == pytest.approx(expected)


def test_holm_and_bonferroni_correct_as_statsmodels_does():
    right = {"a": 30, "b": 23, "c": 22, "d": 12}
    pairs = pairs_of(**{model: "1" * n + "0" * (30 - n) for model, n in right.items()})
    chances = [pair.p for pair in pairs]
    by_holm, adjusted, _, _ = multipletests(chances, method="holm")
    by_bonferroni = multipletests(chances, method="bonferroni")[0]
    assert [pair.p_holm for pair in pairs] == pytest.approx(adjusted)
    assert [pair.significant_holm for pair in pairs] == list(by_holm)
    assert [pair.significant for pair in pairs] == list(by_bonferroni) != list(by_holm)


@pytest.mark.parametrize("table", [(1, 1, 7, 12), (53, 16, 8, 9), (5, 0, 0, 5), (0, 3, 0, 0)])
def test_agresti_min_is_the_wald_interval_once_each_cell_gains_a_half(table):
    (pair,) = pairs_of(
        a="".join(np.repeat(list("1100"), table)), b="".join(np.repeat(list("1010"), table))
    )
    cells, a_less_b = np.array(table) + 0.5, np.array([0, 1, -1, 0])
    shares = cells / cells.sum()
    variance = a_less_b @ stats.multinomial.cov(1, shares) @ a_less_b / cells.sum()
    expected = np.clip(stats.norm.interval(0.95, a_less_b @ shares, variance**0.5), -1, 1)
    assert (pair.interval.low, pair.interval.high) == pytest.approx(expected)


def test_chi_squared_and_its_shuffles_of_whole_clips_are_scipy_s():
    letters = {"a": "111110100", "b": "110110000", "c": "101001010"}
    levels = ["day"] * 3 + ["dusk"] * 2 + ["night"] * 4
    tags = {"light": {f"c{n}": level for n, level in enumerate(levels)}}
    found = factors(verdicts_of(**letters), tags, measured=(), seed=0)["light"]

    def pearson(*groups):
        table = [(sum(own), len(letters) * len(own) - sum(own)) for own in groups]
        return stats.chi2_contingency(table, correction=False)

    accepted = np.array([list(map(int, own)) for own in letters.values()]).sum(axis=0)
    groups = np.split(accepted, [3, 5])
    expected = pearson(*groups)
    assert (found.chi2, found.df, found.p) == pytest.approx(
        (expected.statistic, expected.dof, expected.pvalue)
    )
    every_shuffle = stats.permutation_test(
        groups, lambda *own: pearson(*own).statistic, n_resamples=np.inf, alternative="greater"
    )
    assert found.p_by_clip == pytest.approx(every_shuffle.pvalue, abs=0.005)


def test_auc_is_the_mann_whitney_statistic_with_scipy_s_interval():
    chance, truth = random.Random(5), "a man lifts a red cup"
    kept = {f"c{n}": chance.randint(1, 6) for n in range(120)}
    texts = {clip: " ".join(truth.split()[:n]) for clip, n in kept.items()}
    accepted = np.array([chance.random() < n / 7 for n in kept.values()])
    sample = sample_of(
        [(clip, "m", "fair", ok) for clip, ok in zip(kept, accepted.tolist(), strict=True)], texts
    )
    found = audit(sample, {clip: [truth] for clip in kept}, Bootstrap(kept, 0)).bleu4

    def auc(scores, good):
        of_good, of_bad = scores[good == 1], scores[good == 0]
        return stats.mannwhitneyu(of_good, of_bad).statistic / (len(of_good) * len(of_bad))

    scores = np.array([sentence_bleu(text, [truth]).score for text in texts.values()])
    expected = stats.bootstrap(
        (scores, accepted), auc, n_resamples=2000, paired=True, method="percentile", random_state=0
    ).confidence_interval
    assert found.auc == pytest.approx(auc(scores, accepted))
    assert (found.auc_interval.low, found.auc_interval.high) == pytest.approx(expected, abs=0.012)


def power_by_scipy(clips, gap, discordance, level):
    """The summed chance of every table in which the exact test finds the better model."""
    a, b = np.array([(a, b) for a in range(clips + 1) for b in range(min(a, clips - a + 1))]).T
    differ = max(discordance, gap)
    shares = [(differ + gap) / 2, (differ - gap) / 2, 1 - differ]
    chances = stats.multinomial.pmf(np.column_stack([a, b, clips - a - b]), clips, shares)
    return chances[2 * stats.binom.cdf(b, a + b, 0.5) < level].sum()


@pytest.mark.parametrize("terms", [(30, 0.3, 0.4, 0.05), (150, 0.15, 0.35, 0.01)])
def test_power_is_the_summed_chance_of_every_significant_table(terms):
    assert chance_of_finding(*terms) == pytest.approx(power_by_scipy(*terms))


def test_the_smallest_gap_and_the_clips_needed_are_where_power_reaches_80_percent():
    found = power_of(pairs_of(a="1" * 100, b="0" * 20 + "1" * 80))
    assert found.discordance == 0.2
    gap = found.smallest_gap
    assert power_by_scipy(100, gap - 0.001, 0.2, 0.05) < 0.8 <= power_by_scipy(100, gap, 0.2, 0.05)
    for clips, gap in ((found.clips_for_10_points, 0.1), (found.clips_for_5_points, 0.05)):
        one_fewer = power_by_scipy(clips - 1, gap, 0.2, 0.05)
        assert one_fewer < 0.8 <= power_by_scipy(clips, gap, 0.2, 0.05)


def test_the_adjusted_rate_is_statsmodels_s_average_prediction():
    chance, rows = random.Random(6), []
    for clip in range(80):
        ease = chance.random()
        for model, exposure in (("a", 0.2), ("b", 0.5), ("c", 0.6)):
            who = "harsh" if chance.random() < exposure else "fair"
            rows.append((f"c{clip}", model, who, chance.random() < ease + 0.3 * (who == "fair")))
    data = pd.DataFrame(rows, columns=["clip", "model", "who", "ok"]).astype({"ok": int})
    fit = logistic_regression("ok ~ model + who", data).fit(
        disp=False, cov_type="cluster", cov_kwds={"groups": data["clip"].factorize()[0]}
    )
    for model, found in adjustment(sample_of(rows)).models.items():
        average = fit.get_prediction(data.assign(model=model), average=True)
        rate, error = average.predicted.item(), average.se.item()
        ends = expit(stats.norm.interval(0.95, logit(rate), error / (rate * (1 - rate))))
        assert (found.rate, found.low, found.high) == pytest.approx((rate, *ends), abs=1e-6)


def test_separating_clips_are_ordered_by_numpy_s_covariance():
    letters = {"a": "111110", "b": "110101", "c": "100100", "d": "000110"}
    right = np.array([list(map(int, own)) for own in letters.values()])
    merit = {f"c{n}": np.cov(own, right.sum(axis=1) - own)[0, 1] for n, own in enumerate(right.T)}
    expected = sorted((clip for clip in merit if merit[clip] > 1e-9), key=lambda c: -merit[c])
    assert [each.clip for each in separating(verdicts_of(**letters))] == expected != []


@pytest.mark.parametrize(
    ("before", "after", "about"),
    [
        ("Two red cars", "3 blue cars", {"count", "colour"}),
        ("He is on the left", "He isn't on the right", {"negation", "spatial_relation"}),
        ("A dog runs.", "The dog runs!", {"wording_only"}),
        ("A dog chases a cat", "A cat chases a dog", {"other_content"}),
    ],
)
def test_what_an_edit_is_about(before, after, about):
    assert topics(before, after) == about


def test_the_sign_flip_p_is_close_to_scipy_s_permutation_test():
    gaps = np.random.default_rng(7).normal(0.3, 1, 60)
    expected = stats.permutation_test(
        (gaps,), np.sum, permutation_type="samples", n_resamples=50_000, random_state=0
    )
    assert sign_flip(gaps).p == pytest.approx(expected.pvalue, abs=0.02)
    assert sign_flip(np.full(5, -0.2)).p >= 2 / 2**5


def test_a_weak_spot_s_p_is_the_larger_of_student_s_and_welch_s():
    letters = {"a": "1" * 26 + "0" * 4 + "0" * 17 + "1" * 3, "b": "11110" * 10}
    tags = {"light": {f"c{n}": "day" if n < 30 else "night" for n in range(50)}}
    (spot,) = weak_spots(verdicts_of(**letters), tags)
    gaps = np.array([int(a) - int(b) for a, b in zip(*letters.values(), strict=True)])
    tests = (
        stats.ttest_ind(gaps[30:], gaps[:30], equal_var=pooled, alternative="less")
        for pooled in (True, False)
    )
    expected = max(test.pvalue for test in tests)
    assert (spot.p, spot.p_corrected) == pytest.approx((expected, 4 * expected), rel=1e-4)
