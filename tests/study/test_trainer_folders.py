"""`export --for`. The shapes are those that tests/trainers/load.py has the trainers load."""

import json
import os
import shutil
from pathlib import Path

import av
import pytest

from capreview.study.exports.trainers.rows import TrainingRequest
from capreview.study.study import Study
from tests.clips import make_clip, make_still, number_of
from tests.commands import (
    STREET,
    STREET_TOO,
    YARD,
    as_json,
    call,
    fix,
    make_study,
    read_lines,
    refused,
    review,
    run,
    windows,
)
from tests.report.studies import study_of

CAT = {"sources": [2], **fix("A cat walks by.", "unsupported")}
MENDED = review("ana", overview=fix("A woman lifts a cup."), windows=[CAT])


def export(study, form, trainer, *options, folder="out"):
    return run("export", study, "--format", form, "--for", trainer, "-o", folder, *options)


def rows_of(study, form, trainer, *options):
    shutil.rmtree("out", ignore_errors=True)
    export(study, form, trainer, *options)
    return read_lines(f"out/{form}.jsonl")


def refusal(study, form="pairs", folder="out"):
    return refused("export", study, "--format", form, "--for", "trl", "-o", folder)


def numbers_in(*paths):
    found = []
    for path in paths:
        with av.open(Path("out", path)) as footage:
            found += map(number_of, footage.decode(video=0))
    return found


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def answers(rows):
    return [row["messages"][-1]["content"] for row in rows]


@pytest.fixture
def study(clips):
    return make_study(reviews=[MENDED], clips=clips)


def test_trl_gets_frames_of_the_whole_clip_for_an_overview_and_of_its_stretch_for_a_window(study):
    overview, window = rows_of(study, "pairs", "trl")
    assert numbers_in(*overview["images"]) == [6, 18, 31, 43, 56, 68]
    assert numbers_in(*window["images"]) == [56, 68]
    assert window["chosen"] == [{"role": "assistant", "content": "A cat walks by."}]
    assert window["rejected"] == [{"role": "assistant", "content": "A dog runs past."}]
    (asked,) = window["prompt"]
    assert asked["role"] == "user" and "this stretch" in asked["content"]
    assert "<" not in asked["content"] and overview["prompt"] != window["prompt"]


def test_swift_gets_a_video_of_the_corrected_stretch(clips):
    study = make_study(reviews=[review("r", windows=[{**CAT, "start": 2.4}])], clips=clips)
    (pair,) = rows_of(study, "pairs", "swift")
    assert numbers_in(*pair["videos"]) == list(range(60, 75))
    assert pair["messages"][0]["content"].startswith("<video>Say")
    assert (answers([pair]), pair["rejected_response"]) == (["A cat walks by."], "A dog runs past.")


def test_llamafactory_gets_its_turns_and_its_list_of_data_sets(study):
    _, pair = rows_of(study, "pairs", "llamafactory")
    assert [turn["from"] for turn in pair["conversations"]] == ["human"]
    assert pair["rejected"] == {"from": "gpt", "value": "A dog runs past."}
    columns = {"messages": "conversations", "videos": "videos"}
    assert json.loads(Path("out/dataset_info.json").read_text()) == {
        "pairs": {
            "file_name": "pairs.jsonl",
            "formatting": "sharegpt",
            "ranking": True,
            "columns": {**columns, "chosen": "chosen", "rejected": "rejected"},
        }
    }
    (example,) = rows_of(study, "examples", "llamafactory", "--mode", "unsupported")
    assert example["conversations"][1] == {"from": "gpt", "value": "A cat walks by."}
    assert json.loads(Path("out/dataset_info.json").read_text())["examples"]["columns"] == columns


def test_examples_are_each_judged_text_as_corrected_and_take_the_filters(study):
    untouched = ["A man sits down.", "He lifts a cup, then drinks."]
    everything = ["A woman lifts a cup.", *untouched, "A cat walks by."]
    assert answers(rows_of(study, "examples", "trl")) == everything
    assert answers(rows_of(study, "examples", "trl", "--severity", "none")) == untouched


def test_a_whole_caption_answers_a_prompt_for_its_form_that_gives_the_frames_times(study):
    (pair,) = rows_of(study, "pairs", "trl", "--whole")
    asked, reply = pair["prompt"][0]["content"], json.loads(pair["chosen"][0]["content"])
    assert "lasts 3.0 seconds" in asked and "0.2, 0.7, 1.2" in asked and '"windows"' in asked
    assert reply["windows"][2] == {"start": 2, "end": 3, "text": "A cat walks by."}
    assert json.loads(pair["rejected"][0]["content"])["overview"] == STREET["overview"]


def test_what_is_no_full_answer_is_left_out_and_said_to_be(clips):
    odd = {**STREET_TOO, "windows": windows((0, 1, "Unseen."), (2, 1, "Back."), (5, 6, "Late."))}
    added = {"sources": [], "start": 0.2, "end": 0.6, **fix("A bird lands.", "omission")}
    reviews = [
        review("r", windows=[{"sources": [0], **fix("", "unsupported")}, added, CAT]),
        review("r", odd, windows="accept", unsure={"windows": [{"skipped": [0]}]}),
        review("r", YARD, windows=[], segmentation=True),
    ]
    study = make_study(captions=[STREET, odd, YARD], reviews=reviews, clips=clips)
    told = export(study, "pairs", "trl", folder="pairs")
    assert "1 pair in pairs.jsonl" in told.stdout
    assert (
        "1 pair: the text was deleted" in told.stderr and "1 pair: the reviewer add" in told.stderr
    )
    told = export(study, "examples", "trl").stderr
    kept = ["A bird lands.", "He lifts a cup, then drinks.", "A cat walks by."]
    assert answers(read_lines("out/examples.jsonl")) == kept
    for why in (
        "1 example: the reviewer skipped",
        "2 examples: a window is back",
        "2 examples: the w",
    ):
        assert why in told and why in Path("out/README.md").read_text(encoding="utf-8")


def test_pictures_awkward_names_and_tags_in_captions(clips):
    Path("media").mkdir()
    make_still(Path("media/100% 雨 #1.png"), 7)
    name = "con2.x" if os.name == "nt" else "con.x"  # Windows can have no file called "con".
    make_clip(Path(f"media/{name}.mp4"), frames=5, rotation=90)
    captions = [
        {"clip": clip, "model": "m", "overview": "A <video> or <image> tag."}
        for clip in (name, "100% 雨 #1")
    ]
    reviews = [review("r", each, overview="accept") for each in captions]
    study = make_study(captions=captions, reviews=reviews, clips="media")
    picture, video = rows_of(study, "examples", "swift")
    assert (numbers_in(*picture["images"]), picture["videos"]) == ([7], [])
    assert (numbers_in(*video["videos"]), video["images"]) == ([0, 1, 2, 3, 4], [])
    for row, tags in ((picture, [1, 0]), (video, [0, 1])):
        assert [json.dumps(row).count(tag) for tag in ("<image>", "<video>")] == tags
    assert answers([video]) == ["A <video > or <image > tag."]
    assert picture["images"][0].isascii() and "%" not in picture["images"][0]


def test_the_models_own_prompt_is_used_where_a_plain_text_answers_it(clips):
    plain = {"clip": "street", "model": "m", "overview": "A man."}
    reviews = [review("r", each, overview="accept") for each in (plain, STREET)]
    study = make_study(captions=[plain, STREET], reviews=reviews, clips=clips)
    Path("prompt.txt").write_text("Tell all.")
    run("import", study, "--prompt", "prompt.txt")
    asked = [row["messages"][0]["content"] for row in rows_of(study, "examples", "trl")]
    assert [prompt == "Tell all." for prompt in asked] == [True, False]


def test_a_clip_that_is_missing_changed_or_damaged_is_left_out_by_name(clips):
    Path("media").mkdir()
    captions = [{**STREET, "clip": clip} for clip in ("broken", "changed", "fine", "gone")]
    for each in captions:
        shutil.copy(clips / "street.mp4", f"media/{each['clip']}.mp4")
    Path("media/broken.mp4").write_bytes(b"no video")
    reviews = [review("r", each, windows=[CAT]) for each in captions]
    study = make_study(captions=captions, reviews=reviews, clips="media")
    Path("media/gone.mp4").unlink()
    shutil.copy(clips / "more/yard.mp4", "media/changed.mp4")
    told = export(study, "pairs", "trl").stderr
    for words in ('decoded ("broken")', 'linked ("changed")', 'missing ("gone")'):
        assert words in told
    assert [row["clip"] for row in read_lines("out/pairs.jsonl")] == ["fine"]
    shutil.rmtree("media")
    assert "no pairs to write" in refusal(study, folder="new") and not Path("new").exists()


def test_a_split_is_that_of_the_plain_export_and_the_card_tells_of_it(clips):
    reviews = [MENDED, review("b`o<b>", YARD, overview=fix("A door opens."))]
    study, options = make_study(reviews=reviews, clips=clips), ("--test-share", 0.5)
    run("export", study, "--format", "pairs", "-o", "pairs.jsonl", *options)
    export(study, "pairs", "trl", "--model", "zebra-model", "--names", *options)
    for name in ("pairs-train.jsonl", "pairs-test.jsonl"):
        plain, shaped = ([row["clip"] for row in read_lines(p)] for p in (name, f"out/{name}"))
        assert plain == shaped != []
    card = Path("out/README.md").read_text(encoding="utf-8")
    for words in (
        "a.capreview",
        "model `zebra-model`",
        "50%",
        "`ana` (2)",
        "`` b`o<b> `` (1)",
    ):
        assert words in card
    assert "trl dpo" in card and "pairs-train.jsonl" in Path("out/trl.yaml").read_text()


def test_only_an_earlier_export_of_the_same_kind_is_replaced(study):
    export(study, "pairs", "trl")
    export(study, "pairs", "trl", "--mode", "unsupported")
    (pair,) = read_lines("out/pairs.jsonl")
    assert sorted(Path("out").rglob("*.jpg")) == [Path("out", path) for path in pair["images"]]
    before = everything_in("out")
    assert "it holds pairs for trl" in refusal(study, "examples")
    assert everything_in("out") == before
    Path("out/frames/mine.txt").write_text("Keep me.")
    assert '"frames/mine.txt"' in refusal(study)
    assert "this is a file" in refusal(study, folder=study)
    assert "already holds" in refusal(study, folder=".")
    assert call("export", study, "--for", "trl", "-o", "x").exit_code == 2


def test_stopping_leaves_the_folder_as_it_was(study):
    def stop(done, total):
        if done == total - 1:
            raise KeyboardInterrupt

    export(study, "pairs", "trl", "--mode", "unsupported")
    before = everything_in(".")
    for folder in ("out", "new"):
        with Study.open(study) as opened, pytest.raises(KeyboardInterrupt):
            opened.exports.for_trainer(Path(folder), TrainingRequest("pairs", "trl"), stop)
    assert everything_in(".") == before


def test_a_remedys_command_writes_the_folder():
    study = study_of({"wild": "u" * 14})
    Path("media").mkdir()
    make_clip(Path("media/c0.mp4"), frames=5)
    run("relink", study, "media")
    command = as_json("report", study)["models"]["wild"]["remedy"]["commands"][-1]
    assert "--for trl" in command
    run(*command.split()[1:])
    rows = read_lines("wild-pairs/pairs-train.jsonl")
    assert [row["pass"] for row in rows] == ["overview", "windows"]


@pytest.mark.parametrize(
    ("trainer", "words"),
    [("swift", ["qwen-vl-utils decord", "--use_hf true --"]), ("llamafactory", ["65,536"])],
)
def test_the_card_says_what_its_trainer_needs(study, trainer, words):
    export(study, "pairs", trainer)
    card = Path("out/README.md").read_text(encoding="utf-8")
    assert all(each in card for each in [*words, "separate Python environments"])
