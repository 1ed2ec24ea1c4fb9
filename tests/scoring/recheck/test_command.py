"""`capreview recheck`, and its place in the metric audit."""

import json
from pathlib import Path

import pytest
from statsmodels.stats.proportion import proportion_confint

from capreview.scoring.capeval.items import Verdict
from capreview.study.study import Study
from tests.commands import (
    add_reviews,
    as_json,
    call,
    fix,
    make_study,
    refused,
    review,
    run,
    windows,
)
from tests.servers.mock import chat_server, says

TRUE = "A man sits at a table."
TIGER = f"{TRUE} A tiger leaps onto the table."


def caption(clip, model, overview):
    return {"clip": f"c{clip}", "model": model, "overview": overview}


def study_with(new, clips=1):
    """On each clip, "old" saw a tiger that was not there, and missed a phone."""
    old = [caption(clip, "old", f"{TIGER} He waits.") for clip in range(clips)]
    fixes = [
        {"before": "A tiger leaps onto the table.", "after": "", "modes": ["unsupported"]},
        {"before": "", "after": "A phone rings.", "modes": ["omission"]},
    ]
    mended = fix(f"{TRUE} He waits. A phone rings.", "unsupported", "omission") | {"fixes": fixes}
    others = [caption(n, model, text) for model, own in new.items() for n, text in enumerate(own)]
    return make_study(
        captions=old + others, reviews=[review("r1", c, overview=mended) for c in old]
    )


def counts(rate):
    return rate and (rate["k"], rate["n"])


def test_rates_come_by_mode_with_each_hit_s_sentence_correction_and_frame():
    texts = ["He sits. Then a tiger leaps onto the table.", "His phone is ringing.", "He sits."]
    study = study_with({"new": texts}, clips=4)
    before = study.read_bytes()
    found = as_json("recheck", study, "new")
    own = found["models"]["new"]
    assert (counts(own["repeated"]), counts(own["covered"])) == ((2, 4), (1, 4))  # c3 is missing.
    assert counts(own["modes"]["unsupported"]["repeated"]) == (2, 4)
    assert counts(own["modes"]["omission"]["covered"]) == (1, 4)
    assert (own["median_length"], own["missing_clips"], own["sources"]) == (4, ["c3"], ["old"])
    hit = own["hits"][0]
    assert hit["sentence"] == "Then a tiger leaps onto the table." and "time" in hit["frame"]
    assert (hit["correction"]["before"], hit["correction"]["after"]) == (TIGER[len(TRUE) + 1 :], "")
    printed = run("recheck", study, "new").stdout
    assert "[-A tiger leaps onto the table.-]" in printed and "silent model" in printed
    assert found["estimate"] and study.read_bytes() == before


def test_a_word_false_in_one_window_and_true_in_another_is_a_hit_only_in_the_first():
    def timed(model, *rows):
        return {"clip": "c", "model": model, "windows": windows(*rows)}

    old = timed("old", (0, 4, "A gate opens. A dog barks."), (4, 8, "A dog barks at the gate."))
    captions = [
        old,
        timed("early", (0, 3, "There is a dog."), (3, 8, "A gate.")),
        timed("right", (0, 3.5, "A gate opens."), (3.5, 8, "A dog barks.")),
        timed("whole", (0, 8, "A gate opens and a dog barks.")),
        {"clip": "c", "model": "untimed", "overview": "A dog barks."},
    ]
    cut = [{"sources": [0], **fix("A gate opens.", "timing")}]
    study = make_study(captions=captions, reviews=[review("r1", old, windows=cut)])
    found = as_json("recheck", study, "early", "right", "whole", "untimed")["models"]
    assert [counts(own["repeated"]) for own in found.values()] == [(1, 1), (0, 1), (0, 1), (0, 1)]
    assert found["early"]["hits"][0]["frame"]["time"] == 1.5


def test_a_model_is_not_tried_on_its_own_facts_even_when_its_review_was_carried_over():
    study = study_with({"copy": [f"{TIGER} He waits."]})
    found = as_json("recheck", study, "old", "copy")
    assert found["models"]["old"]["repeated"] is None
    assert found["models"]["old"]["left_out"]["own"] == 2
    assert counts(found["models"]["copy"]["repeated"]) == (1, 1)
    assert found["changes"][0]["repeated"] is None
    assert as_json("report", study)["metrics"]["recheck"]["auc"] is None


def test_facts_in_another_language_are_left_out_and_not_counted_as_avoided():
    own = as_json("recheck", study_with({"new": ["一只老虎跳上了桌子。"]}), "new")["models"]["new"]
    assert own["repeated"] is None and own["left_out"]["other_language"] == 2


def test_the_change_is_paired_and_comes_from_the_reviews_of_two_other_models():
    texts = {"a": ["A tiger."] * 9 + ["A cat."] * 3, "b": ["A tiger!"] * 3 + ["Hm."] * 9}
    study = study_with(texts | {"second": [TRUE]}, 12)
    alone = as_json("recheck", study, "a", "b")
    assert counts(alone["models"]["b"]["repeated"]) == (3, 12)
    assert alone["changes"][0]["repeated"] is alone["changes"][0]["kept"] is None
    assert "rank nothing" in alone["unavailable"]["changes.0.repeated"]
    add_reviews(study, review("r1", caption(0, "second", TRUE), overview="accept"))
    (change,) = as_json("recheck", study, "a", "b")["changes"]
    shift = change["repeated"]
    assert (counts(shift["before"]), counts(shift["after"]), shift["change"]) == (
        (9, 12),
        (3, 12),
        -0.5,
    )
    assert -1 < shift["interval"]["low"] < -0.5 < shift["interval"]["high"] < 0
    assert change["modes"]["unsupported"]["repeated"] == shift


def test_facts_that_go_together_on_a_clip_give_the_interval_of_the_clips():
    false = "A tiger leaps. A dog barks. Snow falls."
    old = [caption(clip, "old", f"{TRUE} {false}") for clip in range(12)]
    new = [caption(clip, "new", false if clip < 4 else TRUE) for clip in range(12)]
    study = make_study(
        captions=old + new, reviews=[review("r1", c, overview=fix(TRUE)) for c in old]
    )
    rate = as_json("recheck", study, "new")["models"]["new"]["repeated"]
    assert counts(rate) == (12, 36)
    assert (rate["low"], rate["high"]) == pytest.approx(
        proportion_confint(11 / 3, 11, method="wilson")
    )


def test_the_gate_fails_above_its_rate_and_for_a_model_that_nothing_tests():
    study = study_with({"new": [TIGER, TRUE]}, clips=2)
    run("recheck", study, "new", "--fail-above", "0.5")
    failed = call("recheck", study, "new", "--fail-above", "49%", "--json")
    assert failed.exit_code == 1 and "1 of 2" in failed.stderr and json.loads(failed.stdout)
    assert "Nothing tests old" in call("recheck", study, "old", "--fail-above", 1).stderr
    for rate in ("20", "nan", "many"):
        assert call("recheck", study, "new", "--fail-above", rate).exit_code == 2
    assert 'no model "neu"' in refused("recheck", study, "neu")


def test_a_judge_is_asked_each_fact_and_people_can_audit_its_verdicts():
    def respond(request):
        question = str(request["messages"]).partition("</caption>")[2]
        return says("yes" if "tiger" in question else "not_mentioned")

    study = study_with({"new": ["It is day. A striped cat lands on the table."]})
    files = "--checklist", "questions.jsonl", "--verdicts", "verdicts.jsonl"
    with chat_server(respond) as (url, requests):
        found = as_json(
            "recheck", study, "old", "new", "--judge", url, "--judge-model", "m", *files
        )
    own = found["models"]["new"]
    assert (counts(own["repeated"]), counts(own["covered"]), len(requests)) == ((1, 1), (0, 1), 2)
    assert own["hits"][0]["sentence"] == "A striped cat lands on the table."
    run("import", study, "--checklist", "questions.jsonl")
    run("score", "audit", study, "--verdicts", "verdicts.jsonl")
    with Study.open(study) as opened:
        session = opened.checklists.session("r2")
        while not session.finished:
            session.give(Verdict.NOT_MENTIONED)
    audit = as_json("score", "audit", study)
    assert counts(audit["same"]) == (1, 2) and "tiger" in audit["differences"][0]["question"]


def test_a_question_that_the_judge_leaves_open_is_not_counted_and_holds_the_gate():
    def respond(request):
        return says("no" if "tiger" in str(request["messages"]) else "Perhaps")

    study = study_with({"new": ["He sits."]})
    with chat_server(respond) as (url, _):
        judge = "--judge", url, "--judge-model", "m"
        result = call("recheck", study, "new", *judge, "--fail-above", 0.5, "--json")
        assert "a study" in refused("recheck", study, "new", *judge, "--verdicts", Path(study))
    assert result.exit_code == 1 and json.loads(result.stdout)["models"]["new"]["covered"] is None


def test_the_metric_audit_scores_each_model_on_the_others_corrections():
    texts = {"a": TIGER, "b": f"{TRUE} A tiger appears.", "c": f"{TRUE} Snow falls.", "d": TRUE}
    captions = [caption(0, model, text) for model, text in texts.items()]
    reviews = [review("r1", c, overview=fix(TRUE, "unsupported")) for c in captions[:3]]
    study = make_study(
        captions=captions, reviews=[*reviews, review("r1", captions[3], overview="accept")]
    )
    found = as_json("report", study)["metrics"]["recheck"]
    # Nobody else saw snow, so "c" ties with the one accepted caption, which beats the other two.
    assert found["means"] == {"a": 0.5, "b": 0.5, "c": 1, "d": 1}
    assert found["auc"] == pytest.approx(2.5 / 3)


def test_the_metric_audit_of_a_large_study_stops_at_a_whole_clip(monkeypatch):
    monkeypatch.setattr("capreview.report.analysis.metrics.ENOUGH_TRIALS", 2)
    wrong, right = (
        [caption(n, m, text) for n in range(4)] for m, text in (("a", TIGER), ("b", TRUE))
    )
    reviews = [review("r1", c, overview=fix(TRUE)) for c in wrong]
    reviews += [review("r1", c, overview="accept") for c in right]
    found = as_json("report", make_study(captions=wrong + right, reviews=reviews))["metrics"]
    assert (found["recheck_clips"], found["captions"]) == (2, 8)
