"""The report and `compare` say what `status` says, and lead with the share repaired."""

import csv
from pathlib import Path
from statistics import fmean, stdev

import pytest
from scipy import stats

from capreview.core.model.caption import Pass
from tests.commands import as_json, run, windows
from tests.report.deciding.test_rule import finding, of, planted
from tests.study.contests import Contest, captions_of, keys


def reported(contest):
    """The report, which must agree with `status`."""
    report, status = as_json("report", contest.study), contest.status()
    for key in ("pick", "decided", "within", "next", "best"):
        assert report["recommendation"][key] == status["decision"][key], key
    for model, own in status["models"].items():
        figures = report["models"][model]
        assert (figures["state"], figures["reviewed"]["k"]) == (own["state"], own["reviewed"])
    assert list(report["models"]) == report["recommendation"]["ranking"]
    return report


def said(*command):
    return " ".join(run(*command).stdout.split())


def table(study, key):
    run("report", study, "--table", key, "-o", "x.csv")
    return list(csv.DictReader(Path("x.csv").read_text("utf-8-sig").splitlines()))


def assert_is_waiting(contest):
    report = reported(contest)
    new = report["models"]["new"]
    assert report["recommendation"]["ranking"] == ["base", "new"]
    assert (new["state"], new["under_review"], new["counted"]) == ("waiting", True, 0)
    assert new["clean"] is new["repaired"] is new["correct_all"] is None
    assert report["totals"]["shared_clips"] == 24
    alone = as_json("report", contest.study, "--models", "new")
    assert alone["models"]["new"]["clean"] is None is alone["recommendation"]["pick"]
    found = as_json("compare", contest.study, "base", "new")
    assert (found["overall"]["winner"], found["pick"], found["decided"]) == (None, "base", False)
    return new


def test_a_checkpoint_is_not_clean_by_its_unchanged_captions_alone():
    base = planted("base", [1] * 8 + [0] * 16)
    same = [caption | {"model": "new"} for caption in base[8:]]
    contest = Contest(more=base + planted("new", [39] * 8) + same).review(where=of("base"))
    assert_is_waiting(contest)
    assert "100.0%" not in said("report", contest.study, "--full")
    new = reported(contest.review(where=of("new")))["models"]["new"]
    assert (new["clean"]["k"], new["clean"]["n"]) == (16, 24)
    assert new["repaired"] == pytest.approx(39 / 40 / 3)


def test_a_checkpoint_with_unreviewed_windows_is_not_reviewed():
    base = captions_of("base", 0.01, keys(24), timed=True)
    new = [c | {"model": "new", "windows": windows((0, 2, "wrong wrong"))} for c in base]
    contest = Contest(more=base + new).review(where=of("base"))
    assert assert_is_waiting(contest)["reviewed"]["k"] == 0
    assert "new waiting – – 0 of 24" in said("report", contest.study, "--full")


def test_clips_added_for_the_worse_model_alone_leave_the_gap_standing():
    contest = Contest({"a": 0.03, "b": 0.45}, 24, more=captions_of("b", 0.45, keys(6, 24)))
    found = reported(contest.review())["recommendation"]
    (pair,) = found["pairs"]
    assert (pair["winner"], pair["n"], pair["absent"]) == ("a", 24, {"a": 6, "b": 0})
    assert not found["decided"] and "a has no caption for 6 clips" in found["certainty"]
    assert as_json("compare", contest.study, "b", "a")["overall"]["winner"] == "a"


def test_long_captions_that_are_never_clean_have_a_winner():
    more = planted("a", [62, 66] * 10, words=400) + planted("b", [100, 108] * 10, words=400)
    contest = Contest(more=more).review()
    report, shown = reported(contest), said("report", contest.study)
    assert [own["clean"]["k"] for own in report["models"].values()] == [0, 0]
    assert report["findings"][0]["headline"] == "a beats b on the share repaired."
    assert shown.startswith("Use a.") and "a 16.0 0% 400 words b 26.0 0% 400 words" in shown


def test_with_only_overviews_reviewed_the_letters_stand_apart_and_say_what_they_count():
    """A is right far more often, and its few errors weigh as much as B's many."""
    more = planted("a", [0, 0, 0, 0, 6] * 10) + planted("b", [1] * 50)
    more = [c | {"windows": windows((0, 2, c["overview"] + " too"))} for c in more]
    contest = Contest(more=more).review(passes=[Pass.OVERVIEW])
    report, shown = reported(contest), said("report", contest.study, "--full")
    assert [(m, own["group"]) for m, own in report["models"].items()] == [("b", "b"), ("a", "a")]
    assert report["models"]["a"]["repaired"] == pytest.approx(6 / 40 / 5)
    assert "a's captions needed no change (80% against 0%)" in report["recommendation"]["caution"]
    assert "beats" not in shown and "Group" not in table(contest.study, "leaderboard")[0]
    assert shown.index("Repaired") < shown.index("judge only a caption's") < shown.index("Group")


def test_a_pair_s_bound_is_the_rule_s():
    own, rival = [2, 5, 3, 4] * 5, [4, 5, 7, 5] * 5
    report = reported(Contest(more=planted("a", own) + planted("b", rival)).review())
    (pair,) = report["recommendation"]["pairs"]
    gaps = [(b - 0.8 * a) / 40 for a, b in zip(own, rival, strict=True)]
    bound = fmean(gaps) - stats.t.ppf(1 - 0.00135, 19) * stdev(gaps) / 20**0.5
    assert pair["bound"]["a"] == pytest.approx(bound, rel=1e-4) and pair["bound"]["b"] < 0
    assert pair["rules_out"] == {"a": True, "b": False}
    assert (pair["repaired"]["a"], pair["repaired"]["b"]) == pytest.approx((3.5 / 40, 5.25 / 40))


def test_the_share_repaired_is_the_reviewers_mean_with_failures_from_every_clip():
    failed = [{"clip": clip, "model": "a", "failed": "refused"} for clip in keys(10, 30)]
    contest = Contest(more=planted("a", [8] * 30) + failed)
    for name, most in (("r1", 8), ("r2", 4)):
        contest.review(name, lambda caption: caption.clip < "c012", finding(most))
    assert reported(contest)["models"]["a"]["repaired"] == pytest.approx(0.25 + 0.75 * 6 / 40)


def stopped_at(contest, **sizes):
    return contest.review(where=lambda caption: int(caption.clip[1:]) < sizes[caption.model])


def test_models_that_went_out_early_shrink_nothing_and_are_set_beside_the_pick():
    """The first clips are easy, so C, which stopped there, has the least repair of its own."""
    ease = [0, 1] * 6 + [9, 10] * 18
    extra = {"a": 0, "b": 1, "d": 2, "c": 3}
    more = [c for m, n in extra.items() for c in planted(m, [n + each for each in ease])]
    contest = stopped_at(Contest(more=more), a=48, b=48, d=24, c=12)
    report = reported(contest)
    models = report["models"]
    assert list(models) == ["a", "b", "d", "c"] and report["totals"]["shared_clips"] == 48
    assert models["c"]["repaired"] < models["a"]["repaired"]
    assert not any(own["under_review"] for own in models.values())
    assert [own["correct"]["n"] for own in models.values()] == [48, 48, 24, 12]
    assert {p["a"] + p["b"]: p["n"] for p in report["pairs"]}.items() >= {
        ("ab", 48),
        ("ad", 24),
        ("cd", 12),
    }
    rows = table(contest.study, "leaderboard")
    assert [row["Gap to pick (points)"] for row in rows] == ["–", "2.5", "5.0", "7.5"]
    assert list(rows[3].values())[1:6] == ["out", "7.5", "8.8%", "1.2%", "12"]
    assert as_json("compare", contest.study, "a", "c")["shared_clips"] == 12


@pytest.mark.parametrize(("late", "state"), [([1, 9], "in"), ([0, 0], "pick")])
def test_a_model_that_is_far_behind_does_not_shrink_the_shared_clips(late, state):
    more = planted("a", [4] * 40) + planted("b", [5, 4] * 20) + planted("late", late * 20)
    report = reported(stopped_at(Contest(more=more), a=40, b=40, late=12))
    own = report["models"]["late"]
    assert (own["state"], own["under_review"]) == (state, state == "in")
    assert (report["totals"]["shared_clips"], own["correct"]["n"]) == (40, 12)


def test_a_report_on_some_clips_is_decided_on_those():
    more = planted("a", [1, 2] * 6 + [9] * 12) + planted("b", [4, 6] * 6 + [2] * 12)
    contest = Contest(more=more).review()
    rows = (f"{clip},{'day' if n < 12 else 'night'}\n" for n, clip in enumerate(keys(24)))
    Path("tags.csv").write_text("clip,light\n" + "".join(rows))
    run("import", contest.study, "--tags", "tags.csv")
    by_day = as_json("report", contest.study, "--tag", "light=day")["recommendation"]
    assert (by_day["pick"], by_day["decided"], contest.decision["pick"]) == ("a", True, "b")
