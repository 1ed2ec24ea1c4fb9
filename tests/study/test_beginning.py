"""A study that begins from nothing, or from clips alone."""

from pathlib import Path

from capreview.formats.inputs.given import Inputs
from capreview.study.study import Study
from tests.commands import STREET, as_json, run, write_lines


def test_an_empty_study_asks_for_clips():
    with Study(Path("a.capreview")) as study:
        study.imports.add_files(Inputs())
    status = as_json("status", "a.capreview")
    assert status["clips"] == 0 and "--clips" in status["decision"]["next"]["command"]


def test_a_study_of_clips_alone_asks_for_captions_and_then_finds_their_files(clips):
    run("import", "a.capreview", "--clips", clips)
    status = as_json("status", "a.capreview")
    assert status["clips"] == len(list(clips.iterdir()))
    assert "captions" in status["decision"]["next"]["text"]
    run("import", "a.capreview", write_lines("c.jsonl", [STREET | {"clip": "v_Street"}]))
    with Study.open(Path("a.capreview")) as study:
        assert study.clip_paths()["v_Street"].stem == "street"
        assert study.status.progress().clips == 1


def test_the_clips_can_be_taken_back(clips):
    run("import", "a.capreview", "--clips", clips)
    run("undo", "a.capreview")
    assert as_json("status", "a.capreview")["clips"] == 0
