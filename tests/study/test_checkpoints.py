"""Checkpoints, through the commands: held-out clips, cheap rounds and the verdict."""

import json
import shutil
from pathlib import Path

import pytest

from capreview.study.study import Study
from tests.bundles import members
from tests.commands import as_json, bundled, call, read_lines, refused, run, write_lines
from tests.study.contests import WRONG, Contest, captions_of, keys

PAIR = "--models", "base,new"


def reviewed_base(clips=60, rate=0.15, reviewed=None):
    """Half of the clips by r1 and half by r2."""
    contest = Contest({"base": rate}, clips)
    wanted = keys(clips) if isinstance(clips, int) else clips
    wanted = wanted if reviewed is None else reviewed(contest)
    contest.review("r1", lambda c: c.clip in wanted[::2])
    return contest.review("r2", lambda c: c.clip in wanted[1::2])


def derived(change, clips=60, rate=0.15, name="new"):
    """The baseline's captions, each as `change` makes it from its clip and text."""
    own = captions_of("base", rate, keys(clips) if isinstance(clips, int) else clips)
    texts = {c["clip"]: change(c["clip"], c["overview"]) for c in own}
    return [
        {"clip": clip, "model": name} | ({"overview": text} if text else {"failed": "It refused."})
        for clip, text in texts.items()
    ]


def mended(clip, text):
    return text.replace(WRONG, "right")


def add_checkpoint(contest, captions, base="base"):
    return run("import", contest.study, write_lines("new.jsonl", captions), "--from", base)


def train(contest, share=0.5):
    """The clips that an export put in training."""
    options = "--format", "examples", "--whole", "--test-share", share
    run("export", contest.study, "-o", "t.jsonl", *options)
    return {row["clip"] for row in read_lines("t-train.jsonl")}


def compared(contest, *models):
    return as_json("compare", contest.study, *(models or ("base", "new")))


def handed(contest):
    return [(name, c.model, c.clip) for name, own in contest.owed().items() for c in own]


def lineage(study):
    with Study.open(Path(study)) as opened:
        return opened.file.contents.lineage.bases


def test_a_merge_gives_the_verdict_on_a_checkpoint_that_it_brought_reviews_for():
    contest = reviewed_base(30)
    add_checkpoint(contest, derived(mended, 30))
    add_checkpoint(contest, derived(lambda clip, text: f"{text} more", 30, name="other"))
    shutil.copy(contest.study, "lead.capreview")
    contest.review("r1", lambda c: c.model == "new")
    told = run("merge", contest.study, "-o", "lead.capreview").stdout
    assert told.endswith("new is better than base.\n") and "other" not in told
    assert as_json("merge", contest.study, "-o", "lead.capreview")["checkpoints"] == []


def test_a_checkpoint_that_memorised_its_training_data_shows_no_gain():
    contest = reviewed_base()
    trained = train(contest)
    own = derived(lambda clip, text: mended(clip, text) if clip in trained else text)
    contest.add(own)
    contest.review("r1", lambda c: c.model == "new" and c.clip in trained)
    screen = as_json("recheck", contest.study, "new")
    assert screen["clips"] == 60 - len(trained) == 30
    assert screen["models"]["new"]["repeated"]["rate"] > 0.9
    gate = call("recheck", contest.study, "base", "new", "--fail-above", 0.2)
    assert gate.exit_code == 1 and "not on the 30 clips in training" in gate.stdout
    found = compared(contest)
    assert (found["verdict"], found["overall"]["repaired"]["difference"]) == ("no_worse", 0)
    assert (found["shared_clips"], found["trained_on"]) == (30, {"new": 30})
    assert "held-out" in found["certainty"] and found["most_better"] == []
    report = as_json("report", contest.study)
    assert [report["models"][m]["counted"] for m in ("base", "new")] == [60, 30]
    assert any("held-out" in note for note in report["notes"])
    assert contest.round(*PAIR)["round"] is None
    run("amend", contest.study, "--untrained", "new")
    assert compared(contest)["overall"]["repaired"]["difference"] < 0


def test_failures_on_clips_in_training_do_not_count():
    contest = reviewed_base()
    trained = train(contest)
    own = derived(lambda clip, text: "" if clip in trained else text)
    contest.add(own)
    assert contest.status()["models"]["new"]["failures"] == 30
    assert compared(contest)["verdict"] == "no_worse"
    assert as_json("report", contest.study)["models"]["new"]["failures"] == []
    assert as_json("recheck", contest.study, "new")["models"]["new"]["missing_clips"] == []


def test_with_no_held_out_clip_there_is_no_figure_and_each_command_gives_the_way_on():
    contest = reviewed_base(20)
    run("export", contest.study, "-o", "t.jsonl", "--format", "pairs", "--test-share", 0)
    add_checkpoint(contest, derived(mended, 20))
    gate = call("recheck", contest.study, "base", "new", "--fail-above", 1, "--json")
    own = json.loads(gate.stdout)["models"]["new"]
    assert [own[name] for name in ("repeated", "covered", "unverified", "kept")] == [None] * 4
    assert gate.exit_code == 1
    assert "amend --untrained new" in gate.stderr and "new clips" in gate.stderr
    found = compared(contest)
    assert (found["verdict"], found["overall"]["repaired"]) == ("unknown", None)
    assert "amend --untrained new" in found["caution"] and "new clips" in found["next"]["text"]
    said = run("compare", contest.study, "base", "new").stdout
    assert "not known yet" in said and "%" not in said
    none = contest.round(*PAIR)
    assert none["round"] is None and "amend --untrained new" in " ".join(none["warnings"])
    assert as_json("report", contest.study, "--models", "base,new")["totals"]["shared_clips"] == 0


def test_earlier_models_keep_their_clips_beside_a_later_one():
    contest = Contest({"base": 0.15, "rival": 0.16}, 60).review()
    trained = train(contest)
    contest.add(captions_of("late", 0.15, keys(60)))
    contest.play()
    report = as_json("report", contest.study)
    pairs = {(p["a"], p["b"]): p["n"] for p in report["recommendation"]["pairs"]}
    assert pairs["base", "rival"] == report["totals"]["shared_clips"] == 60
    assert 0 < pairs["base", "late"] <= 60 - len(trained)
    assert contest.status()["models"]["late"]["reviewed"] == pairs["base", "late"]


def test_a_round_hands_only_changed_held_out_captions_to_the_baseline_s_reviewers():
    last = {}

    def the_last_of_the_order(contest):
        last["clips"] = contest.order()[-50:]
        return last["clips"]

    contest = reviewed_base(100, reviewed=the_last_of_the_order)
    trained, changed = train(contest), set(keys(100)[::2])
    add_checkpoint(contest, derived(lambda c, text: f"{text} more" if c in changed else text, 100))
    did = {clip: ("r1", "r2")[n % 2] for n, clip in enumerate(last["clips"])}
    assert contest.round(*PAIR, reviewers="r1,r2,r3")["round"]["models"] == ["new"]
    wanted = [clip for clip in did if clip in changed - trained]
    assert sorted(handed(contest)) == sorted((did[clip], "new", clip) for clip in wanted)
    assert "A round is out" in compared(contest)["next"]["text"]


def test_when_the_baseline_s_reviews_run_out_both_models_are_handed_out():
    contest = reviewed_base(80, reviewed=lambda contest: contest.order()[-6:])
    add_checkpoint(contest, captions_of("new", 0.03, keys(80)))
    sizes = contest.play(*PAIR)
    assert [(size["clips"], size["models"]) for size in sizes] == [
        (6, ["new"]),
        (19, ["base", "new"]),
    ]
    found = compared(contest)
    assert found["verdict"] == "better" and found["modes"]["wrong_detail"]["better"]
    gains = [each["before"] - each["after"] for each in found["most_better"]]
    assert gains == sorted(gains, reverse=True) and gains[-1] > 0
    assert compared(contest, "new", "base")["verdict"] == "worse"


def test_rounds_go_on_where_only_the_baseline_rules_the_checkpoint_out():
    contest = reviewed_base(200)
    add_checkpoint(contest, captions_of("new", 0.165, keys(200)))
    undecided = 0
    while contest.round(*PAIR)["round"]:
        contest.answer()
        found = compared(contest)
        if found["verdict"] == "unknown" and found["overall"]["rules_out"]["base"]:
            undecided += 1
            assert "--models base,new" in found["next"]["command"]
    assert undecided
    assert found["verdict"] != "unknown" or found["overall"]["n"] == 200


def test_an_identical_copy_shows_exactly_no_change_and_needs_no_review():
    """Errors are so rare that the test alone could not say so."""
    contest = reviewed_base(12, rate=0.004)
    add_checkpoint(contest, derived(lambda clip, text: text, 12, 0.004))
    found = compared(contest)
    assert not any(found["overall"]["rules_out"].values())
    assert found["verdict"] == "no_worse" and found["correct"]["change"] == 0
    assert found["overall"]["repaired"]["interval"] == {"low": 0, "high": 0}
    assert contest.round(*PAIR)["round"] is None


def test_a_checkpoint_that_fails_on_most_clips_is_worse_without_review():
    contest = reviewed_base()
    add_checkpoint(contest, derived(lambda c, text: mended(c, text) if c[-1] == "0" else ""))
    assert compared(contest)["verdict"] == "worse" and contest.round(*PAIR)["round"] is None
    assert compared(contest)["most_worse"][0]["after"] == 1


def test_a_checkpoint_that_leaves_clips_out_is_not_called_better():
    contest = reviewed_base()
    add_checkpoint(contest, derived(mended)[:30])
    contest.review("r1", lambda c: c.model == "new" and c.clip in keys(60)[::2])
    found = compared(contest)
    assert found["verdict"] == "unknown" and "30 clips that it lacks" in found["next"]["text"]


def test_held_out_clips_of_a_few_videos_still_give_a_verdict_for_those():
    clips = [f"film{video}x_{cut:02}" for video in range(15) for cut in range(6)]
    contest = reviewed_base(clips)
    train(contest, 0.2)
    add_checkpoint(contest, derived(mended, clips))
    contest.play(*PAIR)
    found = compared(contest)
    assert found["verdict"] == "better" and "3 videos" in found["certainty"]


def test_a_checkpoint_leaves_the_choice_of_model_as_it_was():
    contest = Contest({"base": 0.1, "drift": 0.3}, 60)
    contest.play()
    before, decision = as_json("report", contest.study), contest.decision
    add_checkpoint(contest, captions_of("new", 0.01, keys(70)))
    for _ in range(2):
        after = as_json("report", contest.study)
        assert contest.decision == decision and contest.states["new"] == "checkpoint"
        assert (after["totals"], after["models"]) == (before["totals"], before["models"])
        assert contest.round()["round"] is None
        contest.play(*PAIR)
    assert after["caveats"]["checkpoints"] == ["new"] and compared(contest)["verdict"] == "better"
    assert "checkpoint" in run("status", contest.study).stdout


def test_a_checkpoint_s_round_and_the_choice_s_do_not_wait_for_each_other():
    contest = Contest({"base": 0.1, "rival": 0.1}, 120)
    contest.round()
    contest.answer()
    add_checkpoint(contest, captions_of("new", 0.1, keys(120)))
    assert contest.round(*PAIR)["round"]["models"] == ["new"]
    assert contest.round()["round"]["models"] == ["base", "rival"]


def test_the_record_survives_renaming_merging_and_undo_and_is_in_no_pack():
    contest = reviewed_base(20)
    shutil.copy(contest.study, "b.capreview")
    add_checkpoint(contest, derived(mended, 20))
    run("undo", contest.study)
    assert lineage(contest.study) == {}
    run("merge", "a-undone.capbundle", "-o", contest.study)
    run("amend", contest.study, "--rename-model", "new", "week1")
    run("amend", contest.study, "--rename-model", "base", "old")
    other = write_lines("two.jsonl", captions_of("week2", 0.1, keys(20)))
    run("import", "b.capreview", other, "--from", "base")
    ours, theirs = bundled(contest.study), bundled("b.capreview")
    run("merge", theirs, "-o", contest.study)
    run("merge", ours, "-o", "b.capreview")
    for study in (contest.study, "b.capreview"):
        assert list(lineage(study).items()) == [("week1", "old"), ("week2", "old")]
    contest.round("--models", "old,week1")
    packed = b"".join(members("packs/r1.capbundle").values())
    assert b'"assignment"' in packed and b'"checkpoint"' not in packed


@pytest.mark.parametrize(("base", "cause"), [("nobody", "no model"), ("new", "of itself")])
def test_a_base_that_cannot_be_is_refused_and_nothing_is_added(base, cause):
    contest = reviewed_base(12)
    file = write_lines("new.jsonl", derived(mended, 12))
    assert cause in refused("import", contest.study, file, "--from", base)
    assert list(contest.status()["models"]) == ["base"]


@pytest.mark.parametrize(
    ("rate", "verdict"), [(0.05, "better"), (0.14, "no_worse"), (0.3, "worse")]
)
def test_the_page_s_interval_lies_where_the_verdict_says(rate, verdict):
    contest = reviewed_base(120)
    add_checkpoint(contest, captions_of("new", rate, keys(120)))
    contest.play(*PAIR)
    with Study.open(contest.study) as study:
        (own,) = study.checkpoints.summary().checkpoints
    low, high = own.repair.low, own.repair.high
    shown = "better" if high < 1 else "worse" if low > 1 else "no_worse" if high < 1.25 else None
    assert own.verdict == shown == verdict


def test_hours_go_on_past_no_worse_to_show_that_a_checkpoint_is_better():
    contest = reviewed_base(200)
    add_checkpoint(contest, captions_of("new", 0.11, keys(200)))
    contest.play(*PAIR)
    assert compared(contest)["verdict"] == "no_worse"
    contest.round(*PAIR, "--hours", 1)
    assert "A round is out" in compared(contest)["next"]["text"]
    contest.answer()
    contest.play(*PAIR, "--hours", 1)
    found = compared(contest)
    assert found["verdict"] == "better" and found["overall"]["n"] < 200


def test_a_pinned_checkpoint_is_the_baseline_of_later_ones_on_a_fair_sample_of_its_reviews():
    """Its carried-over captions are all reviewed, and are those that it did not improve."""
    contest, changed = reviewed_base(120), set(keys(120)[::2])
    add_checkpoint(contest, derived(lambda c, text: mended(c, text) if c in changed else text, 120))
    contest.play(*PAIR)
    add_checkpoint(contest, captions_of("later", 0.02, keys(120)), base="new")
    with Study.open(contest.study) as study:
        assert study.checkpoints.summary().baseline == "base"
        study.checkpoints.pin("new")
        assert [each.model for each in study.checkpoints.summary().checkpoints] == ["later"]
    contest.round("--models", "new,later")
    clips = [clip for _, model, clip in handed(contest) if model == "later"]
    assert len(clips) == len(handed(contest)) >= 20
    assert 0.3 < len(changed.intersection(clips)) / len(clips) < 0.7


def test_rounds_end_where_a_shorter_checkpoint_has_more_share_but_fewer_words_repaired():
    contest = Contest({"base": 0.05}, 200, words=300)
    add_checkpoint(contest, captions_of("new", 0.2, keys(200), words=30))
    assert [size["clips"] for size in contest.play(*PAIR)] == [25]
    found = as_json("compare", contest.study, "base", "new")
    assert (found["verdict"], found["overall"]["upshot"]) == ("unknown", "length")
    assert "No more review" in found["next"]["text"]
