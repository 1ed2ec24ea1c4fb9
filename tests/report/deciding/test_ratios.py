"""The chart of each model's repair against the pick's."""

import random

import numpy as np
import pytest
from scipy import stats

from capreview.study.study import Study
from tests.report.deciding.test_rule import planted
from tests.study.contests import Contest


def chart_of(contest):
    with Study.open(contest.study) as study:
        return study.status.summary().chart


def test_the_interval_is_fieller_s():
    chance = random.Random(1)
    own, rival = ([chance.randint(low, low + 6) for _ in range(30)] for low in (2, 3))
    pick, row = chart_of(Contest(more=planted("a", own) + planted("b", rival)).review()).rows
    a, b = np.mean(own), np.mean(rival)
    (aa, ab), (_, bb) = np.cov(own, rival) / 30 * stats.t.ppf(1 - 0.00135, 29) ** 2
    low, high = sorted(np.roots([a * a - aa, -2 * (a * b - ab), b * b - bb]))
    assert (row.ratio, row.low, row.high) == pytest.approx((b / a, low, high), abs=1e-3)
    assert pick.caption.startswith(f"{100 * a / 40:.1f} words in 100")


@pytest.mark.parametrize(
    ("rates", "clips", "out"),
    [
        ({"a": 0.05, "b": 0.052, "c": 0.3}, 25, ["c"]),
        ({"a": 0.05, "b": 0.3}, 5, []),
        ({"a": 0.0, "b": 0.0, "c": 0.2}, 12, ["c"]),
        ({"a": 0.0, "b": 0.0}, 60, ["b"]),
    ],
)
def test_a_line_is_clear_of_the_band_exactly_when_its_model_is_out(rates, clips, out):
    contest = Contest(rates, clips).review()
    chart = chart_of(contest)
    rivals = chart.rows[1:]
    assert [row.model for row in rivals if row.low > chart.band] == out
    assert [model for model, state in contest.states.items() if state == "out"] == out
    assert [row.model for row in rivals if row.caption == f"out after {clips} clips"] == out
    assert all(
        0 <= chart.place(r.low) <= chart.place(r.ratio) <= chart.place(r.high) for r in rivals
    )


def test_there_is_no_chart_before_a_review():
    assert chart_of(Contest({"a": 0.1, "b": 0.1}, 3)) is None
