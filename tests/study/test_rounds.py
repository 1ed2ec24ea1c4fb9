"""`assign --round` hands out only what the decision needs, and `next` always says what to do."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from tests.commands import as_json, bundled, call, refused, run, words_of
from tests.study.contests import Contest, captions_of, keys, skipping

CLOSE = {"aurora": 0.05, "borealis": 0.05, "drift": 0.3}


def holders(contest):
    """By clip and reviewer, the models whose captions are owed."""
    found = defaultdict(lambda: defaultdict(set))
    for name, own in contest.owed().items():
        for caption in own:
            found[caption.clip][name].add(caption.model)
    return found


def test_the_first_round_is_25_whole_clips_and_a_fifth_have_a_second_reviewer():
    contest = Contest(CLOSE, 60)
    handed = contest.round()
    assert (handed["round"]["clips"], handed["round"]["models"]) == (25, sorted(CLOSE))
    clips = holders(contest)
    assert set(clips) == set(contest.order()[:25])
    assert Counter(map(len, clips.values())) == {1: 20, 2: 5}
    assert all(models == set(CLOSE) for own in clips.values() for models in own.values())
    assert handed["round"]["hours"] == pytest.approx(90 * handed["pace"] / 3600, abs=0.01)


def test_one_reviewer_means_no_overlap():
    contest = Contest(CLOSE, 30)
    contest.round(reviewers="r1")
    assert len(contest.owed()["r1"]) == 75


def test_rounds_double_and_leave_out_a_model_that_is_ruled_out():
    contest = Contest(CLOSE, 420)
    sizes = contest.play()
    assert [size["clips"] for size in sizes] == [25, 25, 50, 100, 200][: len(sizes)]
    assert len(sizes) > 1 and all("drift" not in size["models"] for size in sizes[1:])
    assert contest.decision["decided"] and contest.decision["within"] <= 0.2
    assert sorted(contest.states.values()) == ["out", "out", "pick"]
    assert contest.status()["models"]["drift"]["reviewed"] == 25


@pytest.mark.parametrize(
    ("rates", "clips", "answered", "why"),
    [
        (CLOSE, 60, False, "A round is out"),
        ({"aurora": 0.05, "drift": 0.3}, 60, True, "decided"),
        ({"aurora": 0.02, "borealis": 0.02}, 12, True, "No clip is left"),
    ],
)
def test_with_no_round_to_give_nothing_is_written_and_the_reason_is_said(
    rates, clips, answered, why
):
    contest = Contest(rates, clips)
    contest.round()
    if answered:
        contest.answer()
    before = contest.study.read_bytes()
    said = run("assign", contest.study, "--round", "--reviewers", "r1,r2,r3", "-o", "more").stdout
    assert why in said
    assert not Path("more").exists() and contest.study.read_bytes() == before


def test_hours_size_a_round_either_way():
    for hours, name in ((0.5, "a.capreview"), (3, "b.capreview")):
        contest = Contest(CLOSE, 100, name)
        handed = contest.round("--hours", hours, "--dry-run")
        a_clip = 3 * handed["pace"] / 3600
        assert hours - 2 * a_clip < handed["round"]["hours"] <= hours + a_clip / 2
    assert handed["round"]["clips"] > 25


def test_only_the_models_named_are_judged():
    contest = Contest(CLOSE, 60)
    assert [size["models"] for size in contest.play("--models", "drift,aurora")] == [
        ["aurora", "drift"]
    ]
    assert contest.states == {"aurora": "pick", "borealis": "waiting", "drift": "out"}
    assert not contest.decision["decided"]
    assert "nobody" in refused(
        "assign", contest.study, "--round", "--reviewers", "r1", "--models", "nobody", "--dry-run"
    )


@pytest.mark.parametrize(
    "options", [["--hours", "2"], ["--round", "--hours", "0"], ["--round", "--hours", "nan"]]
)
def test_hours_need_a_round_and_a_number(options):
    study = Contest(CLOSE, 2).study
    assert call("assign", study, "--reviewers", "r1", "--dry-run", *options).exit_code == 2


def test_with_one_model_rounds_go_on_until_the_clips_run_out():
    contest = Contest({"aurora": 0.1}, 70)
    assert [size["clips"] for size in contest.play()] == [25, 25, 20]
    assert (contest.decision["pick"], contest.decision["decided"]) == ("aurora", False)


def test_next_offers_to_release_someone_who_has_not_answered():
    contest = Contest(CLOSE, 60)
    contest.round()
    assert "hand their work" in contest.decision["next"]["text"]
    contest.answer("r1")
    assert "--release r2" in contest.decision["next"]["command"]
    contest.follow()
    assert contest.owed()["r1"]
    contest.answer("r1")
    assert contest.status()["models"]["aurora"]["reviewed"] >= 25
    assert "--reviewers r1 --round" in contest.decision["next"]["command"]


def test_naming_a_newcomer_while_nobody_has_answered_gives_the_command_that_releases_them():
    contest = Contest(CLOSE, 60)
    contest.round()
    command = contest.round(reviewers="r3")["no_round"]["command"]
    run(*words_of(command)[1:], "--no-clips")
    assert list(contest.owed()) == ["r3"] and len(contest.owed()["r3"]) == 75


def test_a_round_is_back_once_a_released_reviewer_s_late_work_answers_all_of_it():
    contest = Contest(CLOSE, 60)
    contest.round(reviewers="r1")
    theirs = contest.owed()["r1"]
    contest.round("--release", "r1", reviewers="r2")
    contest.review("r1", theirs.__contains__)
    assert "round is out" not in contest.decision["next"]["text"]
    assert contest.round(reviewers="r1")["round"]["clips"] == 25


@pytest.mark.parametrize(("old", "new"), [("aurora, 7B", '"drift"'), ("-aurora", "it's new")])
def test_the_next_command_runs_as_printed_whatever_the_names(old, new):
    contest = Contest({old: 0.05, new: 0.4}, 30)
    first = contest.order()[:2]
    contest.review("Lee, Ann", lambda caption: caption.clip in first)

    def follow(*options):
        found = json.loads(run("compare", "--json", contest.study, "--", old, new).stdout)
        run(*words_of(found["next"]["command"])[1:], *options)
        return found["verdict"]

    assert follow("--no-clips") == "unknown"
    assert list(contest.owed()) == ["lee, ann"]
    contest.review("Lee, Ann")
    assert follow() == "worse" and Path("changes.html").exists()


def test_a_release_while_others_still_work_passes_on_only_that_work():
    contest = Contest(CLOSE, 60)
    contest.round()
    theirs = set(contest.owed()["r2"])
    contest.round("--release", "r2", reviewers="r3")
    assert set(contest.owed()["r3"]) == theirs


def test_a_skipped_clip_goes_to_a_colleague_and_then_is_passed_over():
    contest = Contest({"aurora": 0.02, "borealis": 0.02}, 30)
    bad = contest.order()[0]
    contest.review("r1", lambda caption: caption.clip == bad, skipping)
    contest.round()
    assert list(holders(contest)[bad]) == ["r2"]
    contest.review("r2", lambda caption: caption.clip == bad, skipping)
    contest.answer()
    last = contest.round()["round"]
    assert (last["clips"], last["passed_over"]) == (5, 1)
    contest.answer()
    assert contest.round()["round"] is None


def test_a_clip_that_one_model_lacks_is_passed_over_and_counted():
    whole = Contest({"aurora": 0.1}, 60, "order.capreview").order()
    contest = Contest({"aurora": 0.1}, 60, more=captions_of("borealis", 0.1, whole[2:]))
    size = contest.round()["round"]
    assert (size["clips"], size["passed_over"]) == (25, 2)
    assert set(holders(contest)) == set(whole[2:27])


def test_a_model_that_lacks_many_clips_is_left_out_and_next_says_to_caption_it():
    contest = Contest(CLOSE, 60, more=captions_of("cirrus", 0.1, keys(20)))
    assert "cirrus" in contest.decision["next"]["text"]
    size = contest.round()["round"]
    assert (size["models"], size["left_out"]) == (sorted(CLOSE), ["cirrus"])


def test_a_late_model_is_brought_up_by_those_who_know_the_clips():
    contest = Contest({"aurora": 0.05, "drift": 0.3}, 60)
    contest.round()
    before = {clip: set(own) for clip, own in holders(contest).items()}
    contest.answer()
    contest.add(captions_of("late", 0.01, keys(60)))
    assert contest.states == {"aurora": "pick", "drift": "out", "late": "waiting"}
    assert not contest.decision["decided"]
    assert contest.round()["round"]["models"] == ["late"]
    assert {clip: set(own) for clip, own in holders(contest).items()} == before
    contest.answer()
    assert (contest.decision["pick"], contest.decision["decided"]) == ("late", True)


def test_a_caption_that_repeats_one_of_a_model_outside_the_round_is_still_reviewed():
    base = captions_of("aurora", 0.05, keys(30))
    contest = Contest({"drift": 0.3}, 30, more=[*base, *(c | {"model": "copy"} for c in base)])
    assert len(contest.play("--models", "copy,drift")) == 1
    assert contest.status()["models"]["copy"]["reviewed"] == 25


def test_rounds_end_when_more_clips_of_the_same_videos_cannot_decide():
    cuts = {video: [f"film{video}_{n:02}" for n in range(12)] for video in "abcdefghij"}
    captions = [
        caption
        for place, own in enumerate(cuts.values())
        for model, rate in zip("xy", (0.05, 0.4)[:: 1 if place % 2 else -1], strict=True)
        for caption in captions_of(model, rate, own)
    ]
    contest = Contest(more=captions)
    assert sum(size["clips"] for size in contest.play()) < 120
    assert "new videos" in contest.decision["next"]["text"]


def test_rounds_end_when_two_models_share_no_kind_of_pass():
    timed = [c | {"overview": None} for c in captions_of("timed", 0.1, keys(60), timed=True)]
    contest = Contest({"plain": 0.1}, 60, more=timed)
    assert len(contest.play()) == 1
    assert "same form" in contest.decision["next"]["text"]


def test_of_models_that_share_nothing_the_one_with_less_repair_leads_whatever_its_name():
    timed = [c | {"overview": None} for c in captions_of("timed", 0.05, keys(12), timed=True)]
    contest = Contest({"plain": 0.4}, 12, more=timed).review()
    assert (contest.decision["pick"], contest.decision["decided"]) == ("timed", False)


def test_plain_assign_still_hands_out_everything():
    contest = Contest(CLOSE, 30)
    run("assign", contest.study, "--reviewers", "r1,r2", "--no-clips", "-o", "packs")
    assert [len(own) for own in contest.owed().values()] == [90, 90]


def test_with_no_reviews_there_is_no_pick_and_next_is_the_first_round():
    contest = Contest(CLOSE, 30)
    decision = contest.decision
    assert (decision["pick"], decision["decided"], decision["within"]) == (None, False, None)
    assert set(decision["next"]) == {"text", "command"}
    contest.follow()
    assert sum(map(len, contest.owed().values())) == 90


def test_merge_ends_with_the_decision():
    contest = Contest({"aurora": 0.05, "drift": 0.3}, 20).review()
    bundle = bundled(contest.study)
    lines = run("merge", bundle, "-o", "b.capreview").stdout.splitlines()
    assert lines[-3] == "Use aurora. It beats drift."
    assert lines[-1].split() == ["capreview", "report", "b.capreview", "-o", "report.html"]
    assert as_json("merge", bundle, "-o", "b.capreview")["decision"]["within"] == 0


def test_a_wider_margin_decides_sooner():
    contest = Contest({"aurora": 0.05, "borealis": 0.05}, 50).review()
    within = contest.decision["within"]
    assert within > 0.2 and not contest.decision["decided"]
    run("settings", contest.study, "--margin", within - 0.01)
    assert not contest.decision["decided"]
    run("settings", contest.study, "--margin", within)
    assert contest.decision["decided"]
    for margin in ("0", "1"):
        assert "margin" in refused("settings", contest.study, "--margin", margin)


def test_the_margin_may_be_given_as_the_percentage_that_its_refusal_suggests():
    contest = Contest(CLOSE, 2)
    assert "20%" in refused("settings", contest.study, "--margin", "0")
    run("settings", contest.study, "--margin", "35%")
    assert contest.decision["margin"] == 0.35


def test_a_report_on_some_models_sends_the_lead_to_a_report_on_the_same_ones():
    study = Contest({"aurora": 0.02, "borealis": 0.1, "drift": 0.4}, 25).review().study
    found = as_json("report", study, "--models", "borealis,drift")["recommendation"]
    followed = as_json(*words_of(found["next"]["command"])[1:])["recommendation"]
    assert found["pick"] == followed["pick"] == "borealis"


def test_the_finding_that_the_pick_beats_a_model_gives_that_model_s_figures():
    twin = [each | {"model": "borealis"} for each in captions_of("aurora", 0.05, keys(25))]
    study = Contest({"aurora": 0.05, "drift": 0.4}, 25, more=twin).review().study
    finding = as_json("report", study)["findings"][0]
    assert "drift" in finding["headline"] and "drift" in finding["detail"]
