"""Planning a study's size and cost."""

import itertools
import math

import numpy as np
import pytest
from scipy.stats import binom

from capreview.report.analysis.power import MOST_SUMMED, chance_of_finding, clips_for
from tests.commands import as_json, call, make_study, refused, run
from tests.report.studies import study_of
from tests.study.teams import Team


def power_by_tables(clips, gap, differ, level):
    """The summed chance of every table whose exact p is under the level."""
    split, behind = np.ogrid[: clips + 1, : clips + 1]
    chance = binom.pmf(split, clips, differ) * binom.pmf(behind, split, (1 - gap / differ) / 2)
    return chance[2 * binom.cdf(behind, split, 0.5) < level].sum()


@pytest.mark.parametrize(
    ("models", "gap", "differ"),
    [(2, 20, 0.3), (4, 25, 0.5), (2, 30, 1), (3, 40, 0.98), (2, 35, 1), (6, 29, 0.29), (2, 100, 1)],
)
def test_clips_is_the_fewest_that_reach_80_percent_though_power_dips(models, gap, differ):
    terms = gap / 100, differ, 0.05 / math.comb(models, 2)
    fewest = next(n for n in itertools.count(1) if power_by_tables(n, *terms) >= 0.8)
    found = as_json("plan", "--models", models, "--gap", gap, "--differ", differ)
    assert found["clips"] == fewest
    assert found["power"] == pytest.approx(power_by_tables(fewest, *terms))


def test_a_tiny_gap_is_answered_by_the_normal_curve_which_meets_the_exact_sum():
    by_connor = (1.959964 + 0.841621) ** 2 * 0.3 / 0.0001**2
    assert clips_for(0.0001, 0.3, 0.05) == pytest.approx(by_connor, rel=0.001)
    summed, curve = (chance_of_finding(2 * MOST_SUMMED + n, 0.0025, 0.5, 0.05) for n in (0, 1))
    assert curve == pytest.approx(summed, abs=0.0001)


def test_reviews_and_hours_follow_the_overlap_the_team_and_the_pace():
    terms = ["--models", 3, "--gap", 20, "--differ", "30%", "--pace", 60, "--reviewers", 4]
    found = as_json("plan", *terms, "--overlap", 3, "--share", 0.5)
    assert found["reviews"] == found["clips"] * 3 * 2
    assert (found["hours"], found["hours_each"]) == (found["reviews"] / 60, found["reviews"] / 240)
    assert f"{found['clips']} clips find a gap of 20 points" in run("plan", *terms).stdout


def test_a_budget_buys_the_smallest_gap_that_its_clips_find():
    terms = ["--models", 2, "--differ", 0.4, "--pace", 90]
    budget = as_json("plan", *terms, "--hours", 10)["budget"]
    assert budget["clips"] == 100
    smaller, found = (power_by_tables(100, (budget["gap"] - d) / 100, 0.4, 0.05) for d in (0.1, 0))
    assert smaller < 0.8 <= found
    for hours in (0.01, 1):
        assert as_json("plan", *terms, "--hours", hours)["budget"]["gap"] is None


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("--models 2 --gap 30 --differ 0.2", "impossible"),
        ("--models 1 --gap 10", "two models"),
        ("--models 2 --gap 0", "in points"),
        ("--models 2 --gap nan", "in points"),
        ("--models 2 --gap 101", "in points"),
        ("--models 2 --gap 10 --differ 30", "30%"),
        ("--models 2 --gap 10 --differ 0", "above 0"),
        ("--models 2 --gap 10 --overlap 3 --reviewers 2", "lower --overlap"),
        ("nowhere.capreview", "nowhere.capreview"),
    ],
)
def test_an_impossible_plan_is_refused(terms, cause):
    assert cause in refused("plan", *terms.split())


@pytest.mark.parametrize("terms", ["--gap 5", "--models 2 --words 0", "--models 2 --hours nan"])
def test_a_plan_that_lacks_a_number_is_a_wrong_call(terms):
    assert call("plan", *terms.split()).exit_code == 2


def test_a_study_s_plan_and_its_report_agree():
    study = study_of({"a": "." * 30 + "w" * 10, "b": "w" * 7 + "." * 19 + "w" * 11 + "." * 3})
    found, report = as_json("plan", study, "--gap", 5), as_json("report", study)
    assert (found["differ"], found["differ_from"]) == (14 / 40, "study")
    assert found["clips"] == report["power"]["clips_for_5_points"]


def test_a_study_with_no_reviews_is_planned_on_assumptions():
    new = as_json("plan", make_study("new.capreview"))
    assert (new["differ_from"], new["pace_from"]) == ("assumed", "assumed")


def test_the_pace_is_the_middle_reviewer_s():
    team = Team(clips=6)
    for name, seconds in {"racer": 1, "steady": 40, "slow": 70}.items():
        team.review(name, seconds=seconds)
    found = as_json("plan", team.study, "--models", 2)
    assert (found["pace"], found["pace_from"], found["reviewers"]) == (40, "study", 3)
