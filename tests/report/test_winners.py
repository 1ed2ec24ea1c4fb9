"""A model is called the winner only by a corrected test that the reviewers cannot explain."""

import pytest

from capreview.report.analysis.reviewer_mix import ReviewerMix
from tests.report.studies import LIGHT, Planted


def test_each_p_is_multiplied_by_shaffer_s_factor_for_its_rank():
    """Shaffer (1986) has 6, 3, 3, 3, 2 and 1 for four groups. The method doubles each, and lets
    none be under 4. A lead of n clips to none has an exact p of 2 / 2**n."""
    planted = Planted()
    for model, wrong in {"a": 0, "b": 7, "c": 16, "d": 27}.items():
        planted.add(model, range(wrong), overview=LIGHT).add(model, range(wrong, 30))
    found = planted.report()["recommendation"]
    leads = {"ad": 27, "bd": 20, "ac": 16, "cd": 11, "bc": 9, "ab": 7}
    factors = dict(zip(leads, (12, 6, 6, 6, 4, 4), strict=True))
    corrected = {pair["a"] + pair["b"]: pair["p_corrected"] for pair in found["pairs"]}
    assert corrected == pytest.approx({pair: factors[pair] * 2 / 2**n for pair, n in leads.items()})
    assert sorted(found["best"]) == ["a", "b"]


def assert_confounded_with_no_winner(report):
    (pair,), (on_correct,) = report["recommendation"]["pairs"], report["pairs"]
    assert pair["clean"]["p"] < 1e-6
    assert (pair["confounded"], pair["upshot"], pair["winner"]) == (True, "confounded", None)
    assert not on_correct["significant"] and not on_correct["significant_holm"]
    assert sorted(report["recommendation"]["best"]) == ["a", "b"]


def test_models_that_had_different_reviewers_have_no_winner():
    planted = Planted().add("a", range(30), by="lenient").add("b", range(30), LIGHT, by="strict")
    assert_confounded_with_no_winner(planted.report())


def test_a_confounded_pair_has_no_winner_however_small_its_corrected_p(monkeypatch):
    """Evening out the reviewers also raises p, which would hide the loss of this rule."""
    monkeypatch.setattr(ReviewerMix, "explains", lambda *_: True)
    report = Planted().add("a", range(30)).add("b", range(30), LIGHT).report()
    assert report["recommendation"]["pairs"][0]["p_corrected"] < 1e-6
    assert_confounded_with_no_winner(report)
