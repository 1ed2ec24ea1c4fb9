"""Clips are added before any model has captioned them."""

import shutil
from pathlib import Path

import pytest

from capreview.core.errors import Refusal
from capreview.study.study import Study
from tests.commands import STREET, as_json, make_study, run, write_lines
from tests.servers.asking.runs import STUDY, caption, copies, in_turn
from tests.servers.mock import chat_server, says


@pytest.fixture
def study():
    with Study(Path(STUDY).absolute()) as opened:
        yield opened


def test_damaged_files_duplicates_and_namesakes_are_named(study, clips):
    shutil.copytree(clips, "all")
    shutil.copy("all/street.mp4", "all/twin.mp4")
    shutil.copy("all/street.mp4", "all/more/zoo.mp4")
    shutil.copy("all/more/yard.mp4", "all/more/street.mp4")
    Path("all/broken.mp4").write_bytes(b"not a video")
    assert study.clips.add([Path("all")]).outcome == "4 clips added, 2 left out."
    survey = study.clips.survey()
    lengths = {clip: ms for clip, _, ms, _ in survey.clips}
    assert lengths == {"street": 3000, "twin": 3000, "yard": 6000, "zoo": 3000}
    assert (survey.length, survey.videos) == (15_000, 2) and "under 10" in survey.warning
    troubles = dict(survey.troubles)
    assert list(troubles) == ["broken.mp4", "street.mp4", "twin.mp4", "zoo.mp4"]
    assert "Another clip" in troubles["street.mp4"] and '"street"' in troubles["twin.mp4"]
    shutil.copy("all/more/yard.mp4", "all/broken.mp4")
    assert study.clips.add([Path("all")]).outcome.startswith("1 clip added, 4 already")
    assert "duplicate" in dict(study.clips.survey().troubles)["yard.mp4"]


def test_a_folder_with_no_clip_is_refused_and_makes_no_study(study):
    Path("empty").mkdir()
    with pytest.raises(Refusal, match="no video or picture"):
        study.clips.add([Path("empty")])
    assert not study.path.exists()


def test_later_captions_find_their_clip_under_a_like_name(study, clips):
    study.clips.add([clips])
    run("import", STUDY, write_lines("c.jsonl", [{**STREET, "clip": "Street"}]))
    assert study.clip_paths()["Street"] == clips / "street.mp4"
    assert [clip for clip, *_ in study.clips.survey().clips] == ["Street", "yard"]
    (model,) = study.captioning.survey().models
    assert (model.captions, model.left, model.order) == (1, 1, None)
    with chat_server(in_turn()) as (url, _):
        caption(url, clips, model="okapi")
    assert as_json("status", STUDY)["clips"] == 2


def test_a_folder_gives_captioned_and_moved_clips_their_files(clips):
    shutil.copytree(clips, "here")
    with Study(make_study()) as study:
        assert len(study.clips.survey().troubles) == 2
        study.clips.add([Path("here")])
        Path("here").rename("there")
        Path("there/street.mp4").rename("there/renamed.mp4")
        assert "missing" in study.clips.survey().troubles[0][1]
        assert study.clips.add([Path("there")]).outcome.startswith("0 clips added")
        assert study.clips.survey().troubles == []


def test_adding_clips_can_be_taken_back(study, clips):
    study.clips.add([clips])
    run("undo", STUDY)
    assert len(study.clips.survey().clips) == 0


def test_the_forecast_speaks_only_from_ten_videos_up(study, clips):
    study.clips.add([Path(copies(clips, 12))])
    assert "come from 1," in study.clips.survey().warning and study.clips.outlook() == ("", False)
    Path("own").mkdir()
    for number, name in enumerate("abcdefghijkl"):
        Path(f"own/{name}.mp4").write_bytes((clips / "street.mp4").read_bytes() + b"x" * number)
    study.clips.add([Path("own")])
    words, enough = study.clips.outlook()
    assert not study.clips.survey().warning and not enough and "between 2 models" in words


def test_a_model_s_counts_add_up_and_its_order_carries_on(study, clips):
    study.clips.add([Path(copies(clips, 4))])
    Path("p.txt").write_text("Say what happens.")
    options = "--limit", 3, "--prompt", "p.txt", "--temperature", 0.5, "--price", "2,10"
    with chat_server(in_turn(says(""))) as (url, _):
        caption(url, "many", *options)
    (model,) = study.captioning.survey().models
    assert (model.captions, sum(model.failures.values()), model.left) == (2, 1, 1)
    assert model.price == pytest.approx((1000 * 2 + 50 * 10) / 1e6)
    assert (model.order.prompt, model.order.server.temperature) == ("Say what happens.", 0.5)
