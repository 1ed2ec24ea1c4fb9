"""Lopsided studies with a planted truth, and the model that the report names."""

import math
from pathlib import Path

import pytest

from tests.bundles import members
from tests.commands import add_reviews, as_json, fix, refused, review, run, words_of
from tests.report.studies import HEAVY, LIGHT, TEXT, Planted, caption

ALL = range(50)


def best(report):
    return sorted(report["recommendation"]["best"])


def said(*command):
    return " ".join(run(*command).stdout.split())


def test_good_overviews_do_not_make_up_for_wrecked_windows():
    planted = Planted().add("A", ALL, windows=HEAVY)
    report = planted.add("B", range(42)).add("B", range(42, 50), overview=LIGHT).report()
    assert best(report) == ["B"] and report["models"]["A"]["correct"]["rate"] == 1
    told = {each["topic"]: each["headline"] for each in report["findings"]}
    assert "A has the highest correct rate, which does not make it the pick" in told["leaderboard"]
    assert said("report", "a.capreview").startswith("Use B. Reviewers had to change")


def test_the_lighter_repairs_win_where_no_caption_is_clean():
    report = Planted().add("A", ALL, overview=HEAVY).add("B", ALL, overview=LIGHT).report()
    assert best(report) == ["B"]
    # One word of 13 in the overview, and none of 13 in the window.
    assert report["models"]["B"]["repaired"] == pytest.approx(1 / 26)


def test_a_moved_window_counts_as_repaired_by_the_time_that_it_missed():
    late = {"start": 1, "end": 2, "modes": ["timing"]}
    report = Planted().add("A", [0], overview=None, windows=late).report()
    assert report["models"]["A"]["repaired"] == pytest.approx(0.5)


def test_many_light_faults_beat_a_few_heavy_ones_and_the_clean_rate_is_mentioned():
    planted = Planted().add("A", range(35)).add("A", range(35, 50), HEAVY, HEAVY)
    report = planted.add("B", ALL, overview=LIGHT).report()
    assert best(report) == ["B"]
    assert "A's captions needed no change (70% against 0%)" in report["recommendation"]["caution"]


def test_a_lead_that_rests_on_absent_clips_is_not_claimed():
    planted = Planted().add("A", range(30)).add("B", range(15), overview=LIGHT)
    report = planted.add("B", range(15, 50)).report()
    (pair,) = report["recommendation"]["pairs"]
    assert best(report) == ["A", "B"] and pair["clean"]["p"] == pytest.approx(2 / 2**15)
    assert "Have A caption the 20 clips" in report["recommendation"]["settle"]


def test_a_lead_that_holds_with_absent_clips_counted_is_claimed():
    assert best(Planted().add("A", range(46)).add("B", ALL, overview=LIGHT).report()) == ["A"]


def test_absence_alone_does_not_beat_a_model():
    assert best(Planted().add("A", range(30)).add("B", ALL).report()) == ["A", "B"]


def test_failures_count_against_a_model_and_are_listed_with_their_reasons():
    planted = Planted().add("A", range(30)).fail("A", range(30, 50), "blocked by a filter")
    report = planted.add("B", range(3), overview=LIGHT).add("B", range(3, 50)).report()
    own = report["models"]["A"]
    assert best(report) == ["B"] and report["totals"]["shared_clips"] == 50
    assert (own["clean"]["rate"], own["critical"]["rate"], own["repaired"]) == (0.6, 0.4, 0.4)
    assert own["failures"][0] == {"clip": "c30", "reason": "blocked by a filter"}
    assert own["modes"]["omission"]["n"] == 30 and report["totals"]["failures"] == 20
    assert "“blocked by a filter” (20)" in said("report", "a.capreview", "--full")


def test_a_model_that_always_fails_is_beaten_and_not_under_review():
    report = Planted().fail("A", ALL).add("B", ALL).report()
    assert best(report) == ["B"] and not report["models"]["A"]["under_review"]


def test_models_are_compared_on_the_passes_that_both_have():
    planted = Planted().add("A", ALL, windows=LIGHT).add("B", range(25), None)
    report = planted.add("B", range(25, 50), None, LIGHT).report()
    assert best(report) == ["B"] and report["recommendation"]["pairs"][0]["passes"] == ["windows"]
    wrong_overviews = Planted().add("A", ALL, overview=HEAVY).add("B", ALL, None)
    assert best(wrong_overviews.report("b.capreview")) == ["A", "B"]


def test_a_lenient_reviewer_who_alone_saw_one_version_confounds_it_until_the_work_is_shared():
    planted = Planted().add("v1", range(25), by="strict").add("v2", ALL, by="lenient")
    study = planted.add("v1", range(25, 50), overview=LIGHT, by="strict").study()
    found, report = as_json("compare", study, "v1", "v2"), as_json("report", study)
    assert found["confounded"] is True and not found["correct"]["significant"]
    assert best(report) == ["v1", "v2"] and not report["pairs"][0]["significant"]
    assert (found["overall"]["upshot"], found["overall"]["winner"]) == ("confounded", None)
    assert "Have the same people review both" in said("compare", study, "v1", "v2")

    packs = as_json(*words_of(found["command"])[1:])["packs"]
    assert {pack["reviewer"]: pack["captions"] for pack in packs} == {"lenient": 50, "strict": 50}
    add_reviews(
        study,
        *(review("strict", caption(n, "v2"), overview="accept", windows="accept") for n in ALL),
    )
    found = as_json("compare", study, "v1", "v2")
    assert not found["confounded"] and found["correct"]["significant"]
    assert best(as_json("report", study)) == ["v2"]


def test_a_gap_that_is_only_a_lenient_reviewers_larger_share_is_confounded():
    planted = Planted().add("v1", range(10), by="lenient").add("v2", range(40), by="lenient")
    planted.add("v1", range(10, 50), LIGHT, by="strict").add(
        "v2", range(40, 50), LIGHT, by="strict"
    )
    assert as_json("compare", planted.study(), "v1", "v2")["confounded"]


def test_reviewers_who_cross_over_evenly_confound_nothing():
    planted = (
        Planted().add("v1", range(25), LIGHT, by="r1").add("v1", range(25, 50), LIGHT, by="r2")
    )
    study = planted.add("v2", range(25), by="r2").add("v2", range(25, 50), by="r1").study()
    found = as_json("compare", study, "v1", "v2")
    assert not found["confounded"] and found["overall"]["winner"] == "v2"


def test_a_model_under_review_is_shown_apart_and_moves_no_other_figure():
    planted = Planted().add("A", range(150)).add("B", range(100)).add("B", range(100, 150), LIGHT)
    levels = ["day", "night"] * 75
    before = planted.report(light=levels)
    planted.add("C", range(9), HEAVY).add("C", range(9, 150), by=None)
    after = planted.report(light=levels)
    assert after["models"].pop("C")["under_review"] and best(after) == ["A"]
    for key in ("models", "pairs", "pooled", "factors", "metrics", "power", "comparison"):
        assert after[key] == before[key], key
    assert after["totals"]["shared_clips"] == 150 and after["stamp"] != before["stamp"]
    assert "9 of 150" in said("report", "a.capreview", "--full")
    assert as_json("compare", "a.capreview", "A", "C")["shared_clips"] == 9


@pytest.mark.parametrize(("reviewed", "under_review"), [(0, True), (3, True), (4, False)])
def test_under_review_is_under_half_of_the_furthest_models_share(reviewed, under_review):
    planted = Planted().add("A", range(8)).add("A", [8, 9], by=None)
    report = planted.add("B", range(reviewed)).add("B", range(reviewed, 10), by=None).report()
    assert report["models"]["B"]["under_review"] is under_review


def test_one_model_that_fails_at_night_is_weak_there_and_no_other_is():
    planted = Planted()
    for n, model in enumerate("ABCDE"):
        wrong = {c for c in range(60) if c % 5 == n or (model == "A" and c >= 42)}
        planted.add(model, wrong, LIGHT).add(model, set(range(60)) - wrong)
    report = planted.report(light=["day"] * 40 + ["night"] * 20)
    weak = {model: own["weak_on"] for model, own in report["models"].items() if own["weak_on"]}
    assert weak == {"A": [{"tag": "light", "level": "night"}]}


def test_a_scene_that_is_hard_for_all_is_nobodys_weak_spot():
    planted = Planted()
    for model in "ABC":
        planted.add(model, range(30)).add(model, range(30, 50), LIGHT)
    report = planted.report(light=["day"] * 30 + ["night"] * 20)
    assert report["weak_spots"] == [] and report["factors"]["light"]["significant"]


def test_a_strict_reviewer_of_one_models_night_clips_is_no_weak_spot():
    planted = Planted().add("A", range(30)).add("A", range(30, 50), LIGHT, by="strict")
    assert planted.add("B", ALL).report(light=["day"] * 30 + ["night"] * 20)["weak_spots"] == []


def test_late_windows_call_for_examples():
    late = {"start": 0.5, "end": 2.5, "modes": ["timing"]}
    own = Planted().add("m", range(20), windows=late).report()["models"]["m"]
    assert own["remedy"]["kind"] == "examples" and own["profile"] is None
    assert own["errors_per_caption"]["timing"] == 1 and own["fixes_per_100_words"] == 0


def test_errors_are_counted_a_fix_at_a_time():
    fixes = [
        {"before": "man", "after": "woman", "modes": ["wrong_detail"]},
        {"before": "red", "after": "blue", "modes": ["wrong_detail"]},
        {"before": "and drinks from it", "after": "", "modes": ["unsupported"]},
    ]
    text = "A woman in a blue coat lifts a cup"
    mended = fix(text, "wrong_detail", "unsupported") | {"fixes": fixes}
    own = Planted().add("m", [0], mended).add("m", [1]).report()["models"]["m"]
    errors = own["errors_per_caption"]
    assert (errors["wrong_detail"], errors["unsupported"], errors["camera"]) == (1, 0.5, 0)
    assert own["median_length"] == 2 * len(TEXT.split())
    assert own["fixes_per_100_words"] == pytest.approx(100 * 3 / 52)


def test_a_leader_that_is_much_the_shortest_is_said_to_be():
    planted = Planted().add("long", ALL, LIGHT).add("terse", ALL)
    assert "shortest" not in planted.report()["recommendation"]["caution"]
    for row in planted.captions[50:]:
        row["overview"] = row["windows"][0]["text"] = "A man drinks"
    caution = planted.report("b.capreview")["recommendation"]["caution"]
    assert "terse is much the shortest, at a median of 6 words against 26" in caution


def test_a_tie_says_how_much_better_the_other_could_be_and_what_to_do():
    planted = Planted().add("A", range(10), LIGHT).add("A", range(10, 50))
    planted.add("B", range(35)).add("B", range(35, 50), LIGHT)
    found = planted.report()["recommendation"]
    assert (found["best"], found["pick"], found["decided"]) == (["A", "B"], "A", False)
    assert f"up to {math.ceil(100 * found['within'])}% less repair" in found["certainty"]
    assert "add more clips" in found["settle"] and found["command"] == found["next"]["command"]


def test_price_and_latency_stand_beside_quality_follow_a_renaming_and_enter_no_pack():
    study = Planted().add("secret", range(3)).add("other", range(3)).study()
    run("settings", study, "--price", "secret", "0,004", "--latency", "secret", 2.5)
    run("amend", study, "--rename-model", "secret", "hidden")
    own = as_json("report", study)["models"]
    assert (own["hidden"]["price"], own["hidden"]["latency"]) == (0.004, 2.5)
    assert own["other"]["price"] is None and "4.00 2.5 s" in said("report", study)
    run("settings", study, "--title", "hidden or other", "--description", "Is hidden better?")
    run("assign", study, "--reviewers", "r1,r2", "-o", "packs")
    assert b"hidden" not in b"".join(members(Path("packs/r2.capbundle")).values())
    assert "plain number" in refused("settings", study, "--price", "other", "cheap")
    assert 'no model "typo"' in refused("settings", study, "--price", "typo", 1)
