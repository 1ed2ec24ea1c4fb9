"""A team's files, saved by a release halfway through the work, still open whole."""

import shutil
from pathlib import Path

import pytest

from capreview.review.queue import ReviewQueue
from capreview.study.study import Study
from tests.commands import as_json, run
from tests.questions import questions

FIXTURE = Path(__file__).parents[1] / "fixtures" / "v1-team"


@pytest.fixture
def saved():
    return Path(shutil.copytree(FIXTURE, "saved"))


@pytest.fixture(params=["study.capreview", "bundle.capbundle"])
def study(request, saved):
    if request.param.endswith(".capreview"):
        return saved / request.param
    run("merge", saved / request.param, "-o", "merged.capreview")
    return Path("merged.capreview")


def test_a_run_of_caption_is_there(study):
    zebra = as_json("report", study)["models"]["zebra"]
    assert [failure["clip"] for failure in zebra["failures"]] == ["yard"]
    assert (zebra["tokens_in"], zebra["asked"][0]["max_frames"]) == (1000, 2)
    assert "He sits." in run("history", study, "gate", "--model", "zebra", "--reply").stdout


def test_questions_and_their_answers_are_there(study):
    answered = [(each["note"], each["answer"]) for each in questions(study) if each["answer"]]
    assert answered == [("Is that a cup or a mug?", "Either will do.")]
    assert {each["kind"] for each in questions(study)} == {"unsure", "skip"}


def test_hidden_checks_are_there(study):
    caught = as_json("status", study)["reviewers"]["r2"]["checks_caught"]
    assert caught["k"] == 0 < caught["n"]


def test_checklist_verdicts_are_there(study):
    models = as_json("score", "checklist", "--study", study)["models"].values()
    assert [(m["summary"]["yes1"], m["summary"]["no1"]) for m in models] == [(1, 1)]


def test_a_half_typed_answer_comes_back(saved):
    with Study.open(saved / "study.capreview") as opened:
        assert [each.draft for each in opened.questions.all() if each.draft] == ["Half an ans"]


@pytest.mark.parametrize(
    ("file", "reviewer"),
    [("study.capreview", "lead"), ("study.capreview", "r2"), ("work.capreview", "r1")],
)
def test_a_draft_comes_back_with_the_mode_of_each_fix(saved, file, reviewer):
    with Study.open(saved / file) as opened:
        work = ReviewQueue(opened, reviewer)
        (draft,) = [work.draft(task) for task in work.tasks if work.has_draft(task)]
    (change,) = draft.review.changes
    assert change.text == "A blue bus turns from right to left. A dog runs off."
    assert [(each.after, each.modes) for each in change.fixes] == [
        ("blue", ("wrong_detail",)),
        ("off", ("timing",)),
    ]


def test_the_pack_opens_blind_with_its_clips_and_the_lead_s_answer(saved):
    with Study.open(Study.take_in_pack(saved / "pack.capbundle")) as opened:
        work = ReviewQueue(opened, opened.last_reviewer)
        assert [each.text for each in opened.inbox("r1").messages] == ["Either will do."]
    assert all(path.is_file() for path in work.paths.values()) and work.paths
    assert {task.caption.model for task in work.tasks} == {None}
