import json
import shutil
from pathlib import Path

import pytest

from capreview import Refusal, open_study
from tests.commands import (
    CAPTIONS,
    STREET,
    add_reviews,
    as_json,
    call,
    exported,
    fix,
    make_study,
    refused,
    review,
    run,
    windows,
    write_lines,
)


def test_captions_come_back_as_imported_and_importing_again_changes_nothing():
    study = make_study()
    before = study.read_bytes()
    assert "0 captions added (3 already there)" in run("import", study, "captions.jsonl").stdout
    assert study.read_bytes() == before
    assert exported(study, "captions") == [CAPTIONS[1], CAPTIONS[0], CAPTIONS[2]]


def test_a_models_backwards_window_is_kept_and_windows_are_sorted():
    study = make_study(captions=[{**STREET, "windows": windows((5, 2, "b"), (1, 99, "a"))}])
    assert exported(study, "captions")[0]["windows"] == windows((1, 99, "a"), (5, 2, "b"))


def test_a_file_that_names_no_model_takes_its_stem_or_the_option():
    path = write_lines("run7.jsonl", [{"clip": "videos/street.MP4", "overview": "x"}])
    run("import", "a.capreview", path)
    run("import", "a.capreview", path, "--model", "other")
    found = [(row["clip"], row["model"]) for row in exported("a.capreview", "captions")]
    assert found == [("street", "other"), ("street", "run7")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_json_array_in_any_usual_encoding(encoding):
    caption = {**STREET, "overview": "A café’s door."}
    text = json.dumps([caption], ensure_ascii=False, indent=2).replace("\n", "\r\n")
    Path("c.json").write_bytes(text.encode(encoding))
    run("import", "a.capreview", "c.json")
    assert exported("a.capreview", "captions") == [caption]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"clip": "a", "overview": "x"', "not valid JSON"),
        ("[1]", "not a JSON object"),
        ('{"overview": "x"}', "the clip is missing"),
        ('{"clip": "a", "overview": 7}', "is not text"),
        ('{"clip": "a", "overview": "\\ud800"}', "half of a Unicode character"),
        (
            '{"clip": "a", "windows": [{"start": "0:6O", "end": 7, "text": ""}]}',
            '"0:6O" is not a time',
        ),
        ('{"clip": "a", "windows": [{"start": NaN, "end": 7, "text": ""}]}', "is not a time"),
        ('{"clip": "a", "windows": [{"start": true, "end": 7, "text": ""}]}', "is not a time"),
        ('{"clip": "a", "windows": [{"start": 1, "text": ""}]}', "the end is missing"),
    ],
)
def test_a_bad_record_is_named_and_nothing_is_written(line, cause):
    Path("c.jsonl").write_text(f"{json.dumps(STREET)}\n{line}\n")
    message = refused("import", "a.capreview", "c.jsonl")
    assert "c.jsonl, line 2: " in message and cause in message
    assert not [path for path in Path().iterdir() if "capreview" in path.name]
    assert "line 2" in run("import", "a.capreview", "c.jsonl", "--skip-bad").stderr
    assert as_json("status", "a.capreview")["captions"] == 1


@pytest.mark.parametrize("content", [b"", b" \n", b"\x89PNG\r\n\x1a\n\0\0\0\r", b"[" * 100_000])
def test_a_file_that_holds_no_captions_is_refused(content):
    Path("c.jsonl").write_bytes(content)
    assert refused("import", "a.capreview", "c.jsonl").startswith("c.jsonl")


def test_other_text_under_the_same_clip_and_model_is_refused():
    study = make_study()
    other = write_lines("other.jsonl", [{**STREET, "overview": "Changed."}])
    assert "--model" in refused("import", study, other)
    run("import", study, other, "--model", "zebra-v2")
    assert as_json("status", study)["captions"] == 4


@pytest.mark.parametrize(
    ("passes", "cause"),
    [
        ({"overview": {"text": "A woman."}}, "needs at least one failure mode"),
        ({"overview": fix("A woman.", "typo")}, '"typo" is not a failure mode'),
        ({"overview": fix("A woman.", "segmentation")}, "window pass"),
        ({"overview": "yes"}, 'Write "accept"'),
        ({"windows": [{"sources": [3], **fix("x")}]}, "the source 3 is not a window"),
        ({"windows": [{"sources": [], **fix("x")}]}, 'needs "text", "start" and "end"'),
        ({"windows": [{"sources": [0], "end": 0.5}]}, "needs at least one failure mode"),
        ({"windows": [{"sources": [1], "end": 0.5, "modes": ["timing"]}]}, "end after it starts"),
        ({"overview": "accept", "model": "nobody"}, "no caption of the clip"),
    ],
)
def test_a_bad_review_leaves_the_study_as_it_was(passes, cause):
    study = make_study()
    before = study.read_bytes()
    path = write_lines("r.jsonl", [review("r1", overview="accept"), review("r2", **passes)])
    message = refused("import", study, "--reviews", path)
    assert "r.jsonl, line 2: " in message and cause in message
    assert study.read_bytes() == before


def test_a_pass_saved_before_is_ignored_and_a_different_one_is_the_latest():
    first, second = review("Ann", overview="accept"), review("ANN", overview=fix("A woman."))
    study = make_study(reviews=[first, second])
    add_reviews(study, first)
    assert exported(study, "reviews") == [{**second, "reviewer": "Ann"}]


def test_clips_are_found_loosely_and_trouble_with_them_is_a_warning(clips):
    Path("c/deep").mkdir(parents=True)
    shutil.copy(clips / "street.mp4", "c/deep/v_STREET.MP4")
    Path("c/yard.mp4").write_text("not a video")
    captions = write_lines("c.jsonl", [*CAPTIONS, {**STREET, "clip": "lost"}])
    result = run("import", "a.capreview", captions, "--clips", "c")
    assert "2 clips linked" in result.stdout
    assert "yard.mp4: this clip cannot be decoded" in result.stderr
    assert "1 clip: lost" in result.stderr and "--clips" in result.stderr


def test_two_files_for_one_clip_are_not_guessed_between(clips):
    Path("c").mkdir()
    shutil.copy(clips / "street.mp4", "c/street.mp4")
    shutil.copy(clips / "more/yard.mp4", "c/street.mkv")
    result = run("import", "a.capreview", write_lines("c.jsonl", [STREET]), "--clips", "c")
    assert f"could be {Path('c/street.mkv')} and {Path('c/street.mp4')}" in result.stderr
    assert "0 clips linked" in result.stdout


def test_tags_are_read_under_a_title_with_any_separator():
    study = make_study()
    Path("t.csv").write_text("My tags\n\nClip;camera;light\nstreet.mp4;tripod;\nyard;hand;dim\n")
    assert "3 tags set" in run("import", study, "--tags", "t.csv").stdout
    Path("t.csv").write_text("clip,camera\nyard,a\nyard,b\n")
    assert "t.csv, row 3" in refused("import", study, "--tags", "t.csv")


@pytest.mark.parametrize("command", [["status"], ["report"], ["export", "-o", "x"], ["open"]])
def test_a_file_that_is_not_a_study_is_refused_and_none_is_made(command):
    Path("text.capreview").write_text("hello")
    assert "not a capreview study" in refused(command[0], "text.capreview", *command[1:])
    assert "no such file" in refused(command[0], "typo.capreview", *command[1:])
    assert not Path("typo.capreview").exists()


def test_a_cut_off_study_is_called_damaged():
    study = make_study()
    study.write_bytes(study.read_bytes()[:5000])
    assert "damaged" in refused("status", study)
    with pytest.raises(Refusal), open_study(study) as opened:
        opened.captions()


def test_a_wrong_call_exits_with_2():
    assert call("import", "a.capreview").exit_code == 2
    assert call("export", "a.capreview", "-o", "x", "--format", "pdf").exit_code == 2


def test_positions_that_went_through_a_data_frame_are_whole_numbers():
    changes = [{"sources": [1.0], **fix("He drinks.")}, {"sources": ["2"], **fix("A cat runs.")}]
    study = make_study(reviews=[review("r1", windows=changes)])
    assert [row["sources"] for row in exported(study, "repairs")] == [[1], [2]]
