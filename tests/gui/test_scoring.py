from pathlib import Path

import pytest

from capreview.scoring.omnicap.pairing import pairing
from capreview.study.study import Study
from tests.bundles import members
from tests.commands import as_json, run
from tests.gui.driver import press, words_on
from tests.scoring.samples import checklist_files, judge_server, structured_files


@pytest.fixture
def study(clips):
    lists, captions = checklist_files()
    run("import", "a.capreview", captions, "--checklist", lists, "--clips", clips)
    return Path("a.capreview")


def test_two_people_judge_blind_packs_and_their_verdicts_merge(app, study):
    run("assign", study, "--reviewers", "r1,r2", "-o", "packs")
    for name, keys in (("r1", "Y N M Y"), ("r2", "Y Y Ctrl+Z N Y 1")):
        app.review(Study.take_in_pack(Path(f"packs/{name}.capbundle")))
        assert "A man in a street." in words_on(app.window) and "quokka" not in words_on(app.window)
        press(app.window, f"{keys} Ctrl+E")
        assert "Every item is judged" in words_on(app.window)
    assert (
        "4 new checklist verdicts"
        in run("merge", *Path("packs").glob("*-reviews*"), "-o", study).stdout
    )
    summary = as_json("report", study, "-o", "r.html")["checklist"]["models"]["quokka"]["summary"]
    assert (summary["yes1"], summary["no1"], summary["total1"]) == (2, 1, 3)
    assert "Coverage against precision" in Path("r.html").read_text(encoding="utf-8")
    people = as_json("status", study)["reviewers"].values()
    assert [(own["checklists_done"], own["done"]) for own in people] == [(2, 0), (2, 0)]
    again = ("assign", study, "--reviewers", "r1,r2", "-o", "packs")
    assert "nothing new" in run(*again).stdout
    assert [pack["captions"] for pack in as_json(*again, "--resend")["packs"]] == [2, 2]


def test_judging_resumes_and_leads_to_the_rewriting_desk(app, study, qtbot):
    app.review(study, "r1")
    press(app.window, "Y")
    app.review(study, "r1")
    assert app.window.question.text() == "A cup?"
    press(app.window, "Ctrl+Shift+C")
    qtbot.waitUntil(lambda: hasattr(app.window, "session"))


def test_an_audit_asks_only_its_sample_blind_and_lists_the_differences(app, study):
    with judge_server(lambda *_: "not_mentioned") as (server, _):
        run("score", "checklist", "checklist.jsonl", "quokka.jsonl", *server, "-o", "v.jsonl")
    run("score", "audit", study, "--verdicts", "v.jsonl", "--sample", 3)
    run("assign", study, "--reviewers", "r1", "-o", "packs")
    assert b"not_mentioned" not in members("packs/r1.capbundle")["revisions.jsonl"]
    app.review(study, "r1")
    press(app.window, "M Y M N")
    found = as_json("score", "audit", study)
    assert (found["same"]["k"], found["same"]["n"], found["kappa"]) == (2, 3, pytest.approx(0))
    assert [(d["judge"], d["people"]) for d in found["differences"]] == [("not_mentioned", "yes")]


def test_correcting_the_reference_matching_changes_the_scores_here_and_in_the_command(app, clips):
    files = structured_files()
    app.against_reference(pairing(clips / "street.mp4", *files, None))
    window = app.window
    assert "✕ missed: [PERSON_1]" in words_on(window) and "＋ invented: [PERSON_2]" in words_on(
        window
    )
    assert window.scores["Ref"].text() == "0.0" and window.timeline.lanes[0].links == ((0, 0),)
    window.boxes["PERSON_2"].setFocus()
    press(window, "Down")
    assert window.scores["Ref"].text() == "100.0"
    assert as_json("score", "structured", *files)["overall"]["Ref"] == pytest.approx(1)


def test_an_audit_whose_checklists_were_taken_back_does_not_stop_the_handing_out():
    lists, captions = checklist_files()
    run("import", "b.capreview", captions)
    run("import", "b.capreview", "--checklist", lists)
    with judge_server(lambda *_: "yes") as (server, _):
        run("score", "checklist", lists, captions, *server, "-o", "v.jsonl")
    run("score", "audit", "b.capreview", "--verdicts", "v.jsonl")
    run("undo", "b.capreview")
    (pack,) = as_json("assign", "b.capreview", "--reviewers", "r1", "-o", "packs")["packs"]
    assert pack["captions"] == 2


def test_whoever_answered_a_checklist_is_still_asked_to_rewrite(app, study):
    app.review(study, "r2")
    press(app.window, "Y Y Y Y")
    handed = as_json("assign", study, "--reviewers", "r1,r2", "--overlap", 1, "-o", "packs")
    assert [pack["captions"] for pack in handed["packs"]] == [0, 2]


def test_two_reviewers_reports_have_two_stamps(app, study):
    for name, keys in (("r1", "Y Y Y Y"), ("r2", "N N N N")):
        app.review(study, name)
        press(app.window, keys)
    one, two = (as_json("report", study, "--reviewer", name) for name in ("r1", "r2"))
    assert one["checklist"] != two["checklist"] and one["stamp"]["hash"] != two["stamp"]["hash"]
