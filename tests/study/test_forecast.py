"""The forecast of the rounds, against what the rounds then do."""

import numpy as np
import pytest

from benchmarks.simulated import made_up, rounds_of
from capreview.study.parts.team import ForecastRequest
from capreview.study.study import Study
from tests.commands import as_json, refused, run
from tests.study.contests import Contest, captions_of, keys

CLOSE = {"a": 0.1, "b": 0.105}


def forecast(*terms):
    return as_json("plan", *terms)["forecast"]


def first_round(rates, clips, **form):
    contest = Contest(rates, clips, **form)
    contest.round()
    contest.answer()
    return contest


def test_what_the_plan_promises_is_what_happens():
    """The old plan promised 80% and named a winner in 58%. These models differ as it assumes."""
    promised = forecast("--models", 3, "--words", 400, "--hours", 200, "--pace", 3600)
    reviews = []
    for chance in map(np.random.default_rng, range(100)):
        world = made_up(chance, 0.1 * chance.lognormal(0, 0.25, 3), 800)
        *_, (_, decision) = rounds_of(chance, world)
        reviews.append(world.given.sum() if decision.decided else np.inf)
    assert promised["usual"]["reviews"] == pytest.approx(np.median(reviews), rel=1 / 3)
    assert np.mean(np.array(reviews) <= promised["worst"]["reviews"]) >= 0.85
    afforded = np.mean(np.array(reviews) <= 200)
    assert promised["budget"]["chance_decided"] == pytest.approx(afforded, abs=0.15)


def test_a_study_is_forecast_from_where_it_stands_until_it_is_decided():
    contest = first_round(CLOSE | {"bad": 0.4}, 200)
    found = forecast(contest.study)
    assert (found["rests_on"], found["out"], found["enough_clips"]) == ("reviews", ["bad"], True)
    assert (found["words"], found["pace"], found["reviewers"]) == (40, 30 + 0.6 * 40, 2)
    with Study.open(contest.study) as study:
        assert study.team.forecast().usual.reviews == found["usual"]["reviews"]
        assert study.team.forecast(ForecastRequest(hours=2)).budget.within > 0
    rounds = contest.play()
    taken = sum(1.2 * each["clips"] * len(each["models"]) for each in rounds)
    assert abs(len(rounds) - found["usual"]["rounds"]) <= 1 and taken <= found["worst"]["reviews"]
    after = forecast(contest.study)
    assert after["decided"] and after["usual"]["reviews"] == after["worst"]["rounds"] == 0
    assert "is decided" in run("plan", contest.study).stdout
    assert forecast(contest.study, "--models", 4)["usual"]["reviews"] >= 25


def test_the_margin_is_the_study_s():
    contest = first_round(CLOSE, 30)
    usual = forecast(contest.study)["usual"]["reviews"]
    run("settings", contest.study, "--margin", 0.05)
    narrow = forecast(contest.study)
    assert narrow["margin"] == 0.05 and narrow["usual"]["reviews"] > 2 * usual


def test_too_few_clips_are_said_to_be_with_what_they_alone_would_give():
    contest = Contest(CLOSE, 25)
    found = forecast(contest.study, "--hours", 1000)
    assert (found["clips"], found["enough_clips"], found["rests_on"]) == (25, False, "assumptions")
    assert found["budget"]["within"] <= 0.2 < found["all_clips"]["within"]
    assert found["all_clips"]["hours"] == pytest.approx(25 * 2 * 1.2 * 54 / 3600)
    assert "25 clips will probably not suffice" in run("plan", contest.study).stdout
    run("settings", contest.review().study, "--margin", 0.02)
    assert "25 clips did not suffice" in run("plan", contest.study).stdout


def test_clips_of_a_few_videos_are_worth_less():
    cut = [f"film{chr(97 + video)}_{n:02}" for video in range(12) for n in range(10)]
    few, many = (
        forecast(Contest(CLOSE, clips, name).study)
        for clips, name in ((cut, "a.capreview"), (120, "b.capreview"))
    )
    assert (few["videos"], many["videos"]) == (12, None)
    assert few["all_clips"]["chance_decided"] < many["all_clips"]["chance_decided"] - 0.2


def test_a_model_that_lacks_clips_is_named():
    contest = Contest(CLOSE, 30, more=captions_of("late", 0.1, keys(5)))
    assert forecast(contest.study)["lacking"] == ["late"]


def test_faultless_models_need_sixty_clips_and_so_the_round_of_100():
    found = forecast(first_round({"a": 0, "b": 0}, 100).study)
    assert (found["usual"]["clips"], found["usual"]["reviews"]) == (100, 75 * 2 * 1.2)


def test_short_captions_are_quicker_to_review_and_need_more_reviews():
    short, long = (forecast("--models", 4, "--words", words) for words in (20, 400))
    assert (short["pace"], long["pace"]) == (42, 270)
    assert short["usual"]["reviews"] > long["usual"]["reviews"]
    assert long["usual"]["hours"] == long["usual"]["reviews"] * 270 / 3600


def test_one_reviewer_has_no_overlap_and_more_hours_buy_a_surer_pick():
    team, alone = (forecast("--models", 4, "--reviewers", n)["usual"]["reviews"] for n in (3, 1))
    assert team == round(1.2 * alone)
    none, some, more = (forecast("--models", 4, "--hours", h)["budget"] for h in (0.5, 3, 10))
    assert none["within"] is None and some["within"] > more["within"]


def test_the_article_s_test_is_shown_only_when_asked_for_and_after_the_forecast():
    alone, both = (run("plan", "--models", 6, *more).stdout for more in ([], ["--gap", 10]))
    assert "Usually" in alone and "article" not in alone
    assert both.startswith(alone) and "article's test" in both and "5,244 reviews" in both


def test_a_study_of_one_model_is_refused():
    assert "two models" in refused("plan", Contest({"a": 0.1}, 3).study)
