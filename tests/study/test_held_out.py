"""What a training export records, and so which clips a later model may be judged on."""

import shutil
import sqlite3
from pathlib import Path

import pytest

from capreview.study.study import Study
from tests.bundles import members
from tests.clips import make_clip
from tests.commands import bundled, fix, make_study, read_lines, refused, review, run, write_lines

STUDY = "a.capreview"


def named(number):
    """Clips whose names suggest no common source."""
    return [f"{n}x" for n in range(number)]


def captions_by(model, clips, text="A man lifts a cup."):
    return [{"clip": clip, "model": model, "overview": text} for clip in clips]


def add_reviewed(clips, study=STUDY, footage=None):
    own = captions_by("base", clips)
    reviews = [review("r", each, overview=fix("A woman lifts a cup.")) for each in own]
    return make_study(study, own, reviews, footage)


def add_model(model, clips, study=STUDY, text="A woman lifts a cup."):
    make_study(study, captions_by(model, clips, text))


def tag_sources(source_of):
    rows = "".join(f"{clip},{source}\n" for clip, source in source_of.items())
    Path("tags.csv").write_text(f"clip,source\n{rows}")
    run("import", STUDY, "--tags", "tags.csv")


def split(*options, study=STUDY, share=0.2):
    run("export", study, "--format", "pairs", "-o", "t.jsonl", "--test-share", share, *options)
    return [{row["clip"] for row in read_lines(f"t-{side}.jsonl")} for side in ("train", "test")]


def trained_on(model, study=STUDY):
    with Study.open(Path(study)) as opened:
        return opened.file.contents.trained_on(model)


def test_only_a_model_that_arrives_after_an_export_is_kept_off_its_clips():
    add_reviewed(clips := named(20))
    add_model("rival", clips[:5])
    assert trained_on("base") == trained_on("absent") == set()
    train, test = split()
    assert (len(train), len(test)) == (16, 4)
    add_model("memoriser", clips)
    add_model("rival", clips[5:])
    assert trained_on("memoriser") == trained_on("absent") == train
    assert trained_on("base") == trained_on("rival") == set()
    add_reviewed(named(30)[20:])
    more, _ = split()
    add_model("second", clips)
    assert (trained_on("memoriser"), trained_on("second")) == (train, more) and more > train


def test_only_clips_with_rows_count_as_trained_on():
    add_reviewed(clips := named(3))
    run("export", STUDY, "--format", "examples", "-o", "one.jsonl", "--clip", clips[1])
    run("export", STUDY, "--format", "corrected", "-o", "all.jsonl")
    assert trained_on("later") == {clips[1]}


def test_a_model_is_known_by_its_captions_and_not_by_its_name():
    add_reviewed(clips := named(10))
    add_model("away", clips)
    make_study(captions=[{"clip": clips[0], "model": "shy", "failed": "refused"}])
    run("amend", STUDY, "--withdraw-model", "away")
    train, test = split()
    run("amend", STUDY, "--restore-model", "away", "--rename-model", "base", "old")
    add_model("base", clips)
    add_model("shy", clips)
    assert [trained_on(model) for model in ("old", "away", "shy")] == [set()] * 3
    assert trained_on("base") == train
    run("amend", STUDY, "--rename-model", "base", "new")
    assert trained_on("new") == train
    # A checkpoint takes over a name, and repeats the old captions wherever it was not trained.
    run("amend", STUDY, "--withdraw-model", "away")
    add_model("away", test)
    add_model("away", train, text="Memorised.")
    assert trained_on("away") == train


def test_undo_leaves_the_record_and_a_model_that_comes_back_is_still_earlier():
    add_reviewed(clips := named(10))
    add_model("rival", clips)
    train, _ = split()
    run("undo", STUDY)
    add_model("rival", clips, text="Another model altogether.")
    assert trained_on("rival") == train
    run("undo", STUDY)
    run("merge", "a-undone.capbundle", "-o", STUDY)
    assert trained_on("rival") == set()


def test_untrained_follows_its_model_travels_and_can_be_taken_back():
    add_reviewed(clips := named(10))
    train, _ = split()
    add_model("vendor", clips[:5])
    assert "8 clips" in run("amend", STUDY, "--untrained", "vendor").stdout
    add_model("vendor", clips[5:])
    run("amend", STUDY, "--rename-model", "vendor", "v")
    add_model("vendor", clips, text="Tuned.")
    run("merge", bundled(STUDY), "-o", "b.capreview")
    assert (trained_on("v", "b.capreview"), trained_on("vendor", "b.capreview")) == (set(), train)
    run("amend", STUDY, "--trained", "v")
    assert trained_on("v") == train
    assert "has not been said" in refused("amend", STUDY, "--trained", "v")
    assert "no model" in refused("amend", STUDY, "--untrained", "nobody")
    run("assign", STUDY, "--reviewers", "x", "-o", "packs")
    assert b"trained" not in b"".join(members("packs/x.capbundle").values())


def test_no_clip_changes_sides_as_the_study_grows_whatever_the_seed_or_share():
    add_reviewed(named(10))
    train, test = split()
    for size, seed, share in ((20, 1, 0.2), (40, 2, 0.2), (40, 3, 0.5), (50, 4, 0.05)):
        add_reviewed(named(size))
        was_train, was_test = train, test
        train, test = split("--seed", seed, share=share)
        assert train >= was_train and test >= was_test and not train & test
        assert share > 0.2 or len(test) == max(len(was_test), size * share)
    told = run("export", STUDY, "--format", "examples", "-o", "all.jsonl").stderr
    assert {row["clip"] for row in read_lines("all.jsonl")} == train and "held the clip out" in told
    assert "8 held-out clips" in run("export", STUDY, "--format", "sidecars", "-o", "s").stdout
    assert "stays out" in refused(
        "export", STUDY, "--format", "pairs", "-o", "x", "--test-share", 0.2, "--clip", min(test)
    )


def test_a_fifth_of_what_is_reviewed_is_held_out_when_most_is_not():
    add_model("base", named(200)[10:])
    add_reviewed(named(10))
    assert [len(side) for side in split()] == [8, 2]


def test_a_few_sources_stay_whole_and_their_new_clips_follow_them():
    add_reviewed(clips := named(12))
    source_of = {clip: "abc"[n % 3] for n, clip in enumerate(named(18))}
    tag_sources({clip: source_of[clip] for clip in clips})
    train, test = split()
    (held,) = {source_of[clip] for clip in test}
    assert (len(train), len(test)) == (8, 4)
    add_reviewed(named(18))
    tag_sources(source_of)
    others = {clip for clip, source in source_of.items() if source != held}
    assert trained_on("later") == others
    assert split("--seed", 7) == [others, source_of.keys() - others]


def test_cuts_named_after_one_video_and_copies_of_a_file_stay_together():
    Path("media").mkdir()
    make_clip(Path("media/ant_0.mp4"), frames=3)
    shutil.copy("media/ant_0.mp4", "media/bee_1.mp4")
    films = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "ibis", "jay", "kid", "lark"]
    add_reviewed([f"{film}_{n}" for film in films for n in range(2)], footage="media")
    for seed in range(4):
        shutil.copy(STUDY, "b.capreview")
        sides = split("--seed", seed, study="b.capreview", share=0.5)
        train, test = ({clip[:-2] for clip in side} for side in sides)
        assert not train & test and ("ant" in train) == ("bee" in train)
    run("export", STUDY, "--format", "pairs", "-o", "one.jsonl", "--clip", "ant_1")
    assert trained_on("later") == {"ant_0", "ant_1", "bee_0", "bee_1"}


def test_new_cuts_follow_their_video_even_when_they_swamp_the_study():
    add_reviewed([f"{film}_{n}" for film in "abcdefghij" for n in range(2)])
    train, test = split()
    trained, held = ({f"{min(side)[0]}_{n}" for n in range(2, 12)} for side in (train, test))
    add_reviewed([*trained, *held])
    assert trained_on("later") == train | trained
    assert split() == [train | trained, test | held]


def test_where_two_sides_meet_in_a_source_the_held_out_clip_is_on_neither():
    add_reviewed(named(10))
    train, test = split()
    tag_sources({min(train): "film", min(test): "film"})
    assert trained_on("later") == train | {min(test)}
    assert split() == [train, test - {min(test)}]


def test_copies_that_split_differently_merge_alike_in_any_order():
    add_reviewed(clips := named(20))
    shutil.copy(STUDY, "b.capreview")
    (train, test), (other_train, other_test) = split(), split("--seed", 1, study="b.capreview")
    assert test != other_test
    add_model("tuned", clips, "b.capreview")
    for name, inputs in (("c", [STUDY, "b.capreview"]), ("d", ["b.capreview", STUDY])):
        run("merge", *inputs, "-o", merged := f"{name}.capreview")
        assert trained_on("tuned", merged) == train | other_train
        assert trained_on("base", merged) == set()
        assert split(study=merged) == [train | other_train, test & other_test]
        assert "Forked" not in run("status", merged).stdout


def test_an_export_of_ones_own_outlives_the_merge_that_brought_the_same_record():
    add_reviewed(named(10))
    shutil.copy(STUDY, "b.capreview")
    split(study="b.capreview")
    run("merge", "b.capreview", "-o", STUDY)
    train, _ = split()
    run("undo", STUDY)
    assert trained_on("later") == train


@pytest.mark.parametrize(
    ("clips", "rows"), [(9, {"pairs": 9}), (10, {"pairs-train": 8, "pairs-test": 2})]
)
def test_a_trainers_folder_holds_out_a_fifth_from_ten_clips_up(clips, rows):
    Path("media").mkdir()
    for number, clip in enumerate(named(clips)):
        make_clip(Path(f"media/{clip}.mp4"), frames=2 + number)
    add_reviewed(named(clips), footage="media")
    run("export", STUDY, "--format", "pairs", "--for", "trl", "-o", "out")
    assert {path.stem: len(read_lines(path)) for path in Path("out").glob("*.jsonl")} == rows
    assert len(trained_on("later")) == max(rows.values())


def test_files_that_cannot_be_put_in_place_leave_no_record(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    add_reviewed(named(10))
    monkeypatch.setattr(Path, "replace", full)
    assert "No space" in refused("export", STUDY, "--format", "pairs", "-o", "t.jsonl")
    assert trained_on("later") == set()


@pytest.mark.parametrize("options", [(), ("--for", "trl")])
def test_a_study_that_cannot_record_the_export_gets_no_files(options, monkeypatch):
    add_reviewed(named(10))
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda address, **how: connect(address.replace("=rw", "=ro"), **how)
    )
    told = refused("export", STUDY, "--format", "pairs", "-o", "out", *options)
    assert "read-only" in told and "recorded" in told and not Path("out").exists()


def test_the_work_on_a_pack_makes_no_training_data():
    run("import", STUDY, write_lines("c.jsonl", captions_by("base", named(2))))
    run("assign", STUDY, "--reviewers", "x", "-o", "packs")
    Study.take_in_pack(pack := Path("packs/x.capbundle"))
    assert "lead's study" in refused("export", pack, "--format", "examples", "-o", "out")
