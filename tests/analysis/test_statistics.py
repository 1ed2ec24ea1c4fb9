"""Known values, and seeded simulations."""

import random

import numpy as np
import pytest
from sacrebleu import sentence_bleu
from scipy.stats import binomtest

from capreview.analysis.adjustment import adjustment
from capreview.analysis.agreement import accord
from capreview.analysis.bleu import bleu_4
from capreview.analysis.cider import cider_d
from capreview.analysis.judged import Judged
from capreview.analysis.pairs import CORRECT, mcnemar, pairs_on
from capreview.analysis.power import chance_of_finding
from capreview.analysis.sample import Sample
from capreview.edits.content import topics
from capreview.edits.measure import Severity
from capreview.figures.bootstrap import Bootstrap, quotient
from capreview.model.caption import Caption, Pass
from capreview.model.review import ACCEPTED, Outcome, Review
from capreview.model.standing import SavedReview, standing

STANDINGS = {
    (who, ok): {Pass.OVERVIEW: standing([SavedReview("", "", Pass.OVERVIEW, who, review)])}
    for who in ("fair", "harsh")
    for ok, review in ((True, ACCEPTED), (False, Review(Outcome.REJECTED)))
}


def sample_of(rows):
    judged = [
        Judged(Caption("", clip, model, "", ()), model, STANDINGS[who, ok], Severity.NONE)
        for clip, model, who, ok in rows
    ]
    return Sample(
        sorted({j.model for j in judged}), sorted({j.clip for j in judged}), judged, [], judged
    )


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
    assert mcnemar(a, b) == pytest.approx(binomtest(a, a + b).pvalue)


def test_power_is_how_often_the_test_really_finds_a_gap():
    draws = np.random.default_rng(3).multinomial(150, [0.25, 0.1, 0.65], 4000)
    found = np.mean([mcnemar(int(a), int(b)) < 0.01 for a, b, _ in draws])
    assert chance_of_finding(150, 0.15, 0.35, 0.01) == pytest.approx(found, abs=0.025)


def test_cider_gives_what_pycocoevalcap_1_2_gives():
    cases = {
        "a man lifts a red cup": ["a man lifts a cup", "a woman lifts a red cup slowly"],
        "a dog runs past the the gate": ["a dog runs past a gate"],
        "two people talk": ["two people talk in the rain", "people talk", "they talk and talk"],
        "nothing alike here at all": ["a man sits down"],
    }
    expected = [5.56749424, 4.90386373, 2.99241585, 0]
    assert cider_d(list(cases), list(cases.values())) == pytest.approx(expected)


def test_bleu_gives_what_sacrebleu_gives():
    chance = random.Random(4)

    def text():
        return " ".join(
            chance.choices(["a", "A", "man,", "cup.", "3.5", "it's"], k=chance.randint(0, 12))
        )

    cases = [(text(), [text() + " x" for _ in range(chance.randint(1, 3))]) for _ in range(200)]
    expected = [sentence_bleu(*case).score for case in cases]
    assert bleu_4(*zip(*cases, strict=True)) == pytest.approx(expected)


def test_alpha_gives_what_the_krippendorff_package_gives():
    units = [
        ("c", [letter == "1" for letter in own]) for own in ("11", "101", "000", "00", "111", "10")
    ]
    assert accord(units, Bootstrap("c", 0)).alpha == pytest.approx(0.5)


def test_the_bootstrap_draws_whole_clips():
    clips = [f"c{n}" for n in range(100)]
    once = [(n % 2, 1) for n in range(100)]
    bootstrap = Bootstrap(clips, 0)
    interval = bootstrap.of_sums(clips, once, quotient)
    assert (interval.low, interval.high) == pytest.approx((0.4, 0.6), abs=0.015)
    assert bootstrap.of_sums(clips * 6, once * 6, quotient) == interval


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
