"""What `status` says of a study that begins from nothing, or from clips alone."""

from pathlib import Path

from capreview.study.study import Study
from tests.commands import STREET, as_json, make_study, review, run


def test_an_empty_study_asks_for_clips():
    with Study(Path("a.capreview")) as study:
        study.imports.begin()
    status = as_json("status", "a.capreview")
    assert status["clips"] == 0 and "--clips" in status["decision"]["next"]["command"]


def test_a_study_of_clips_alone_asks_for_captions(clips):
    run("import", "a.capreview", "--clips", clips)
    status = as_json("status", "a.capreview")
    assert status["clips"] == len(list(clips.iterdir()))
    assert "captions" in status["decision"]["next"]["text"]


def test_clips_that_wait_for_captions_are_asked_for_before_new_ones(clips):
    run("import", "a.capreview", "--clips", clips)
    other = {"clip": "street", "model": "other", "overview": "A street."}
    reviews = [review("r", STREET, overview="accept", windows="accept")]
    make_study(captions=[STREET, other], reviews=[*reviews, review("r", other, overview="accept")])
    waiting = len(list(clips.iterdir())) - 1
    assert (
        f"caption the {waiting} clip"
        in as_json("status", "a.capreview")["decision"]["next"]["text"]
    )
