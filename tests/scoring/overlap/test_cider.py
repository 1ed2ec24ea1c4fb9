import pytest

from capreview.scoring.overlap import ngrams
from capreview.scoring.overlap.cider import cider_d


@pytest.mark.parametrize("at_a_time", [3, ngrams.ROWS_AT_A_TIME])
def test_cider_gives_what_pycocoevalcap_1_2_gives(monkeypatch, at_a_time):
    """The constants are from its `Cider().compute_score`, which computes CIDEr-D."""
    monkeypatch.setattr(ngrams, "ROWS_AT_A_TIME", at_a_time)
    cases = {
        "a man lifts a red cup": ["a man lifts a cup", "a woman lifts a red cup slowly"],
        "a dog runs past the the gate": ["a dog runs past a gate"],
        "two people talk": ["two people talk in the rain", "people talk", "they talk and talk"],
        "nothing alike here at all": ["a man sits down"],
    }
    expected = [5.56749424, 4.90386373, 2.99241585, 0]
    assert cider_d(list(cases), list(cases.values())) == pytest.approx(expected)


def test_texts_too_short_for_an_n_gram_score_on_what_they_have():
    """One shared word gives a cosine of 1 for one of the four lengths, and scores are out of 10."""
    assert cider_d(["rain", "snow", "..."], [["rain"], ["hail"], ["!"]]) == pytest.approx(
        [2.5, 0, 0]
    )
    assert cider_d(["..."], [["!"]]) == [0]
    assert cider_d([], []) == []
