import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from capreview.core.model.review import ACCEPTED
from capreview.media.index import index_clip
from capreview.review.queue import ReviewQueue
from capreview.study.demo.building import build_demo
from capreview.study.demo.captioners import attempt
from capreview.study.demo.history import TEAM, VISITOR
from capreview.study.demo.story import stories
from capreview.study.study import Study
from tests.commands import as_json, make_study, refused, run

DEMO = "d/demo.capreview"
STORIES = {story.clip: story for story in stories()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build_demo(tmp_path_factory.mktemp("demo")).parent


@pytest.fixture
def demo(built):
    shutil.copytree(built, "d")


def right_review(task):
    return attempt(STORIES[task.caption.clip], task.caption.model).answers[task.which]


def finish(reviewer, review_of=right_review):
    """Review all that the desk would ask of someone. Returns those tasks."""
    with Study.open(Path(DEMO)) as study:
        queue = ReviewQueue(study, reviewer)
        owed = list(filter(queue.is_owed, queue.tasks))
        queue.save({task: review_of(task) for task in owed}, queue.tasks[0])
    return owed


def test_with_no_display_the_demo_prints_its_report_and_says_why_no_window_opened(demo):
    finish(VISITOR)
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-m", "capreview", "demo", "--dir", "d"]
    if sys.platform != "linux":
        # Windows and macOS always have a display.
        command.append("--no-window")
    done = subprocess.run(command, env=bare, capture_output=True, encoding="utf-8", check=True)
    assert "Made up" in done.stdout and "demo-careful" in done.stdout
    assert sys.platform != "linux" or "there is no display" in done.stderr
    assert as_json("status", DEMO)["decision"]["decided"], "the visitor's work is kept"


@pytest.mark.parametrize("review_of", [right_review, lambda task: ACCEPTED], ids=["mend", "accept"])
def test_the_visitor_s_few_captions_decide_the_study(demo, review_of):
    status = as_json("status", DEMO)
    before, models = status["decision"], status["models"]
    assert (before["decided"], before["pick"]) == (False, "demo-careful")
    assert before["next"]["command"].endswith("demo.capreview --round")
    assert [models[f"demo-{name}"]["state"] for name in ("terse", "inventive")] == ["in", "out"]

    owed = finish(VISITOR, review_of)
    assert len({task.caption.id for task in owed}) == 5
    assert ACCEPTED not in map(right_review, owed)
    after = as_json("status", DEMO)["decision"]
    assert (after["decided"], after["pick"]) == (True, "demo-careful")


def test_the_report_finds_each_model_s_habits_and_a_reviewer_has_a_question(demo):
    models = as_json("report", DEMO)["models"]
    for model, word in {"careful": "rainbow", "terse": "lanterns", "inventive": "dog"}.items():
        assert word in str(models[f"demo-{model}"]["habits"])
    assert "late" in models["demo-terse"]["timing"].values()
    assert "early" in models["demo-inventive"]["timing"].values()
    with Study.open(Path(DEMO)) as study:
        assert study.settings.prices.keys() == {*models, "demo-tuned"}
        assert [question.state for question in study.questions.all()] == ["open"]


def test_the_checkpoint_passes_its_screen_and_is_shown_better_by_one_round(demo):
    with Study.open(Path(DEMO)) as study:
        summary = study.checkpoints.summary()
        (checkpoint,) = summary.checkpoints
        assert (summary.baseline, checkpoint.verdict) == ("demo-careful", "unknown")
        assert (checkpoint.next.step, checkpoint.held_out) == ("hand_out", 18)
        assert study.results.screen("demo-careful", "demo-tuned").passed
    pair = ("--models", "demo-careful,demo-tuned")
    run("assign", DEMO, "--round", *pair, "--reviewers", ",".join(TEAM), "--no-clips", "-o", "p")
    for reviewer in TEAM:
        finish(reviewer)
    with Study.open(Path(DEMO)) as study:
        assert study.checkpoints.summary().checkpoints[0].verdict == "better"


def test_a_clip_spliced_from_shared_beats_is_whole_and_unlike_any_other(built):
    clips = sorted(built.rglob("*.mp4"))
    assert len({clip.read_bytes() for clip in clips}) == len(STORIES)
    assert index_clip(clips[0]).frames.duration == 6000


def test_the_demo_leaves_a_real_study_of_its_name_alone():
    make_study("demo.capreview")
    assert "study of your own" in refused("demo", "--dir", ".", "--no-window")
