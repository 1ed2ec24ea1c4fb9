"""Files saved in each released format still open, whole."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from capreview.core.model.identity import canonical
from capreview.review.queue import ReviewQueue
from capreview.store.chains import revision_id
from capreview.store.kinds import KINDS
from capreview.store.schema import FORMAT_VERSION
from capreview.study.study import Study
from tests.bundles import records, rewritten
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
    with Study.open(saved / "study.capreview") as opened:
        work = ReviewQueue(opened, "r4")
        assert work.draft(work.tasks[0]).current.text == "Half a wor"


def test_a_pack_opens_blind_with_its_clip_and_practice(saved):
    with Study.open(Study.take_in_pack(saved / "pack.capbundle")) as opened:
        work = ReviewQueue(opened, opened.last_reviewer)
    assert work.reviewer == "r4" and work.paths["street"].is_file()
    assert work.tasks[0].practice and work.tasks[0].caption.clip == "yard"
    assert {task.caption.model for task in work.tasks} == {None}


def test_the_manual_covers_every_kind_of_record():
    page = (FIXTURES.parents[1] / "docs/format.md").read_text(encoding="utf-8")
    assert [name for name in KINDS if f"| `{name}` |" not in page] == []


def test_each_record_of_a_release_is_written_today_with_the_same_bytes(saved):
    for record in records(saved / "bundle.capbundle"):
        typed = msgspec.convert(record["content"], KINDS[record["kind"]].content)
        assert canonical(msgspec.to_builtins(typed)) == canonical(record["content"])


def test_a_kind_and_a_field_of_a_later_release_are_carried_along_and_kept_out_of_packs(saved):
    later = [
        ("question", ["street"], {"text": "Is zebra the new one?"}),
        ("tag", ["street", "light"], {"level": "dusk", "by": "a later release"}),
    ]

    def add_later_records(files, _):
        for kind, key, content in later:
            identity = revision_id(kind, canonical(key), "[]", canonical(content))
            line = {"id": identity, "kind": kind, "key": key, "parents": [], "content": content}
            files["revisions.jsonl"] += json.dumps(line).encode() + b"\n"

    run(
        "merge", rewritten(saved / "bundle.capbundle", add_later_records, True), "-o", "s.capreview"
    )
    kept = [(r["kind"], r["key"], r["content"]) for r in records(bundled("s.capreview"))]
    assert all(record in kept for record in later)
    assert "dusk" in as_json("report", "s.capreview")["factors"]["light"]["levels"]
    run("assign", "s.capreview", "--reviewers", "r5", "--overlap", 3, "-o", "packs")
    assert "question" not in {r["kind"] for r in records("packs/r5.capbundle")}
