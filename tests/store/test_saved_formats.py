"""Files saved in each released format still open, whole."""

import shutil
from pathlib import Path

import pytest

from capreview.reviewing.queue import ReviewQueue
from capreview.store.file import StudyFile
from capreview.store.kinds import Kind
from capreview.store.schema import FORMAT_VERSION
from capreview.study.team.packs import open_pack
from tests.bundles import records
from tests.commands import as_json, bundled, exported, run

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def saved(request):
    return Path(shutil.copytree(FIXTURES / f"v{request.param}", "saved"))


@pytest.fixture(params=["study.capreview", "bundle.capbundle"])
def study(request, saved):
    if request.param.endswith(".capreview"):
        return saved / request.param
    run("merge", saved / request.param, "-o", "merged.capreview")
    return Path("merged.capreview")


def test_reviews_rulings_and_amendments_are_all_there(study):
    street = exported(study, "corrected", "--model", "zebra")[0]
    assert street["overview"] == "A woman lifts a mug."
    assert [(w["end"], w["text"]) for w in street["windows"]] == [
        (1, "A man sits down."),
        (1.5, "He lifts a cup,"),
        (2, "then drinks."),
    ]
    status = as_json("status", study)
    assert status["practice"] == 1 and "quokka-model" not in status["models"]
    assert (status["reviewers"]["r2"]["skipped"], status["reviewers"]["r4"]["assigned"]) == (1, 3)
    assert status["reviewers"]["r3"]["excluded"]
    past = [(e["outcome"], e["state"]) for e in as_json("history", study, "street")]
    assert past.count(("accepted", "replaced")) == 1


def test_times_that_follow_the_clip_s_length_and_raw_replies_are_there(study):
    ends = {c["model"]: c["windows"][-1]["end"] for c in exported(study, "captions")}
    assert (ends["starts"], ends["shares"]) == (3, 1.5)
    assert "0-50: A man." in as_json("history", study, "street", "--reply")


def test_checklist_verdicts_and_the_judge_s_are_there(study):
    (differs,) = as_json("score", "audit", study)["differences"]
    assert (differs["question"], differs["judge"], differs["people"]) == ("A gate?", "no", "yes")


def test_settings_are_there(study):
    settings = as_json("settings", study)
    assert settings["thresholds"]["critical"] == 0.5 and settings["hide_severity"]
    assert settings["guidelines"] == "Count the cups."
    assert settings["modes"][-1]["label"] == "On-screen text"


def test_no_record_is_lost_on_the_way_out(study, saved):
    again = bundled(study, "again.capbundle")
    for name in ("captions.jsonl", "revisions.jsonl"):
        assert records(again, name) == records(saved / "bundle.capbundle", name)


def test_a_draft_comes_back(saved):
    with StudyFile.open(saved / "study.capreview") as file:
        work = ReviewQueue(file, "r4")
        assert work.draft(work.tasks[0]).current.text == "Half a wor"


def test_a_pack_opens_blind_with_its_clip_and_practice(saved):
    with StudyFile.open(open_pack(saved / "pack.capbundle")) as file:
        work = ReviewQueue(file, file.pack_reviewer)
    assert work.reviewer == "r4" and work.paths["street"].is_file()
    assert work.tasks[0].practice and work.tasks[0].caption.clip == "yard"
    assert {task.caption.model for task in work.tasks} == {None}


def test_the_newest_fixture_and_the_manual_cover_every_kind_of_record():
    held = {r["kind"] for r in records(FIXTURES / f"v{FORMAT_VERSION}/bundle.capbundle")}
    page = (FIXTURES.parents[1] / "docs/format.md").read_text(encoding="utf-8")
    assert held == {*Kind} == {kind for kind in Kind if f"| `{kind}` |" in page}
