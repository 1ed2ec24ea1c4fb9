"""A verdict stays with its question when the checklist changes round it."""

import shutil
from pathlib import Path

from capreview.scoring.capeval.files import Sheet, verdict_record
from capreview.scoring.capeval.items import Item, Verdict
from capreview.study.study import Study
from tests.commands import YARD, as_json, bundled, make_study, run, write_lines

YES, NO = Verdict.YES, Verdict.NO


def ask(study, *questions, clip="yard"):
    items = [{"Tags": "object", "Question": each} for each in questions]
    lists = write_lines("lists.jsonl", [{"id": clip, "instance_checklist": items}])
    run("import", study, "--checklist", lists)


def give(study, *verdicts, first=None):
    with Study.open(Path(study)) as opened:
        session = opened.checklists.session("r1")
        session.at = session.at if first is None else first
        for verdict in verdicts:
            session.give(verdict)


def given(study, reviewer="r1"):
    with Study.open(Path(study)) as opened:
        session = opened.checklists.session(reviewer)
    questions = (item.question for _, item in session.steps)
    return list(zip(questions, session.given, strict=True))


def test_unchanged_questions_keep_their_verdicts_and_a_reworded_one_does_not():
    study = make_study(captions=[YARD])
    ask(study, "A gate?", "A dog?", "A cat?")
    give(study, YES, NO, NO)
    ask(study, "A fence?", "A dog?", "A gate?", "A black cat?")
    expected = [("A fence?", None), ("A dog?", NO), ("A gate?", YES), ("A black cat?", None)]
    assert given(study) == expected
    run("merge", bundled(study), "-o", "other.capreview")
    assert given("other.capreview") == expected


def test_the_later_verdict_stands_when_a_question_goes_back_to_its_place():
    study = make_study(captions=[YARD])
    ask(study, "A gate?")
    give(study, YES)
    ask(study, "A fence?", "A gate?")
    give(study, NO, first=1)
    ask(study, "A gate?")
    assert given(study) == [("A gate?", NO)]
    give(study, YES, first=0)
    assert given(study) == [("A gate?", YES)]


def test_a_question_that_is_asked_twice_keeps_both_verdicts():
    study = make_study(captions=[YARD])
    ask(study, "A gate?", "A gate?")
    give(study, YES, NO)
    ask(study, "A fence?", "A gate?", "A gate?")
    assert [verdict for _, verdict in given(study)] == [None, YES, NO]


def test_an_audit_keeps_its_sample_and_the_judge_s_verdicts():
    study = make_study(captions=[YARD])
    ask(study, "A gate?")
    sheet = Sheet("zebra-model", "yard", [Item(0, "", "", "A gate?")], {0: NO})
    verdicts = write_lines("v.jsonl", [verdict_record(sheet)])
    run("score", "audit", study, "--verdicts", verdicts)
    give(study, YES)
    ask(study, "A fence?", "A gate?")
    for again in ([], ["--verdicts", verdicts]):
        audit = as_json("score", "audit", study, *again)
        assert audit["sampled"] == 1
        assert [(d["judge"], d["people"]) for d in audit["differences"]] == [("no", "yes")]


def test_verdicts_saved_by_a_release_follow_their_questions():
    study = shutil.copy(Path(__file__).parents[2] / "fixtures/v1-team/study.capreview", ".")
    ask(study, "A fence?", "A gate?", "A bus?", clip="gate")
    assert given(study, "lead")[:3] == [("A fence?", None), ("A gate?", NO), ("A bus?", YES)]
