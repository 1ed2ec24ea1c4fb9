"""The verdict on planted studies, as `status` gives it."""

import random
from statistics import fmean, stdev

import pytest
from scipy import stats

from capreview.core.model.caption import Pass
from capreview.core.model.review import RepairedWindow, review_of
from capreview.report.deciding.contrast import level_for, students_t
from tests.commands import run, windows
from tests.study.contests import WRONG, Contest, captions_of, found_in, keys, text


def of(*models):
    return lambda caption: caption.model in models


def planted(model, wrong, clips=None, words=40):
    """So many wrong words on each clip in turn."""
    return [
        {"clip": clip, "model": model, "overview": text(clip, model, n, words)}
        for clip, n in zip(clips or keys(len(wrong)), wrong, strict=True)
    ]


def finding(most):
    """A reviewer who stops after so many fixes."""

    def review(caption, which):
        mended = caption.overview.replace(WRONG, "right", most)
        change = RepairedWindow((0,), mended, modes=("wrong_detail",))
        return review_of(caption.originals(which), [change] * (mended != caption.overview))

    return review


@pytest.mark.parametrize("units", [10, 25, 400])
@pytest.mark.parametrize("models", [2, 12])
def test_the_quantile_is_student_s(units, models):
    level = level_for(models)
    assert level == min(0.00135, 0.01 / models)
    assert students_t(level, units) == pytest.approx(stats.t.ppf(1 - level, units - 1), rel=1e-4)


def test_within_is_the_margin_at_which_the_bound_reaches_nought():
    chance = random.Random(1)
    own, rival = ([chance.randint(low, low + 6) for _ in range(30)] for low in (2, 3))
    decision = Contest(more=planted("a", own) + planted("b", rival)).review().decision

    def bound(margin):
        gaps = [(b - (1 - margin) * a) / 40 for a, b in zip(own, rival, strict=True)]
        return fmean(gaps) - stats.t.ppf(1 - 0.00135, 29) * stdev(gaps) / 30**0.5

    assert decision["pick"] == "a"
    assert bound(decision["within"] - 0.001) < 0 < bound(decision["within"] + 0.001)


def test_a_checkpoint_is_not_judged_by_its_unchanged_captions_alone():
    base = captions_of("base", 0.02, keys(24))
    nonsense = planted("new", [39] * 8)
    contest = Contest(more=[*base, *nonsense, *(c | {"model": "new"} for c in base[8:])])
    contest.review(where=of("base"))
    assert contest.states == {"base": "pick", "new": "waiting"}
    assert contest.decision["best"] == ["base"] and not contest.decision["decided"]


def test_a_checkpoint_s_unreviewed_windows_are_not_covered_by_its_overviews():
    base = captions_of("base", 0.05, keys(24), timed=True)
    new = [c | {"model": "new", "windows": windows((0, 2, "wrong wrong"))} for c in base]
    contest = Contest(more=base + new).review(where=of("base"))
    assert contest.states == {"base": "pick", "new": "waiting"}
    assert contest.status()["models"]["new"]["reviewed"] == 0
    contest.review(where=of("new"), passes=[Pass.WINDOWS])
    assert contest.states == {"base": "pick", "new": "out"}


def test_cuts_of_one_video_count_once():
    """Twelve videos, of which eight favour one model. As 120 clips, that would be a win."""
    first = [2 if video < 8 else 6 for video in range(12) for _ in range(10)]
    second = [8 - wrong for wrong in first]
    cuts = [f"film{video}-Scene-{n:03}" for video in range(12) for n in range(10)]
    apart = Contest(more=planted("a", first) + planted("b", second)).review()
    cut = Contest(name="b.capreview", more=planted("a", first, cuts) + planted("b", second, cuts))
    assert apart.decision["best"] == ["a"]
    assert cut.review().decision["best"] == ["a", "b"]
    assert cut.status()["sources"]["count"] == 12
    assert "12 videos" in run("status", cut.study).stdout


def test_a_second_reviewer_who_finds_less_does_not_hide_the_gap():
    contest = Contest({"a": 0.1, "b": 0.3}, 20).review()
    assert contest.decision["best"] == ["a"]
    assert contest.review("r2", how=finding(1)).decision["best"] == ["a"]


def test_clips_added_for_the_worse_model_alone_are_named_as_what_is_lacking():
    contest = Contest({"a": 0.03, "b": 0.45}, 24)
    contest.add(captions_of("b", 0.45, keys(6, 24)))
    decision = contest.review().decision
    assert (decision["pick"], decision["within"], decision["decided"]) == ("a", 0, False)
    assert "6 clips" in decision["text"] and "a caption the 6 clips" in decision["next"]["text"]


def test_long_captions_that_are_never_clean_are_told_apart():
    decision = Contest({"a": 0.16, "b": 0.26}, 20, words=400).review().decision
    assert (decision["best"], decision["decided"], decision["within"]) == (["a"], True, 0)


def test_a_kind_of_pass_that_nobody_has_reviewed_is_left_aside():
    contest = Contest({"a": 0.05, "b": 0.2}, 50, timed=True).review(passes=[Pass.OVERVIEW])
    assert (contest.decision["best"], contest.decision["decided"]) == (["a"], True)


def test_failures_count_although_the_reviewed_clips_have_none():
    contest = Contest({"a": 0.03}, 200)
    order = contest.order()
    failed = [{"clip": clip, "model": "b", "failed": "refused"} for clip in order[-30:]]
    contest.add(captions_of("b", 0.01, order[:-30]) + failed)
    contest.review(where=lambda caption: caption.clip in order[:25])
    assert (contest.decision["pick"], contest.decision["best"]) == ("a", ["a"])


def test_one_failure_does_not_save_a_model_that_is_beaten_without_it():
    failed = [{"clip": "c029", "model": "b", "failed": "refused"}]
    more = planted("a", [1] * 30) + planted("b", [2, 3] * 14 + [2]) + failed
    decision = Contest(more=more).review().decision
    assert (decision["best"], decision["decided"]) == (["a"], True)


def test_a_model_that_failed_on_nearly_all_is_out_without_review():
    failed = [{"clip": clip, "model": "b", "failed": "refused"} for clip in keys(29, 1)]
    contest = Contest({"a": 0.1}, 30, more=[*failed, *planted("b", [0])]).review(where=of("a"))
    assert contest.states == {"a": "pick", "b": "out"} and contest.decision["decided"]


def test_a_long_caption_does_not_win_by_its_length():
    long, short = planted("long", [10, 11] * 8, words=400), planted("short", [3, 4] * 8, words=50)
    decision = Contest(more=long + short).review().decision
    assert sorted(decision["best"]) == ["long", "short"] and decision["decided"]
    assert all(fact in decision["text"] for fact in ("2.6%", "7.0%", "10.5", "3.5", "400", "50"))


def test_the_cheapest_of_those_good_enough_is_the_pick():
    contest = Contest(more=planted("a", [10, 12] * 10) + planted("b", [11, 12] * 10)).review()
    run("settings", contest.study, "--price", "b", "1")
    assert contest.decision["pick"] == "a"
    run("settings", contest.study, "--price", "a", "2")
    assert (contest.decision["pick"], contest.decision["decided"]) == ("b", True)


def test_models_that_different_people_reviewed_have_no_winner():
    contest = Contest({"a": 0.2, "b": 0.2}, 30)
    contest.review("kind", of("a"), finding(2)).review("strict", of("b"), found_in)
    decision = contest.decision
    assert sorted(decision["best"]) == ["a", "b"] and not decision["decided"]
    assert "strictness" in decision["text"]
    contest.follow()
    assert {name: {c.model for c in own} for name, own in contest.owed().items()} == {
        "kind": {"b"},
        "strict": {"a"},
    }


def test_sixty_faultless_clips_are_enough():
    contest = Contest({"a": 0, "b": 0}, 60)
    last = contest.order()[-1]
    assert not contest.review(where=lambda caption: caption.clip != last).decision["decided"]
    assert contest.review().decision["decided"]
