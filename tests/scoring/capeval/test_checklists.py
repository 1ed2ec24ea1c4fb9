import json
from pathlib import Path

import pytest

from capreview.formats.findings import Findings
from capreview.scoring.capeval.files import read_checklists
from capreview.scoring.capeval.judging import read_verdict
from tests.commands import as_json, call, read_lines, refused, write_lines
from tests.report.test_figures import matches
from tests.scoring.samples import checklist_files, judge_server, structured_files


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("capreview.servers.server.FIRST_PAUSE", 0.001)


def test_the_authors_aggregation_and_the_real_checklist(shared):
    folder = shared / "capeval"
    found = as_json(
        "score", "checklist", "--verdicts", folder / "verdicts.jsonl", "--plot", "p.svg"
    )
    matches(
        found["models"], json.loads((folder / "verdicts.expected.json").read_text())["models"], 1e-4
    )
    assert "thorough" in Path("p.svg").read_text()
    assert "understanding, which follows coverage: thorough" in found["advice"][0]
    lists = read_checklists(folder / "checklist.jsonl", Findings())
    assert (len(lists), sum(map(len, lists.values()))) == (300, 14_965)


def judged(server, *options):
    return as_json("score", "checklist", *checklist_files(), *server, "-o", "v.jsonl", *options)[
        "models"
    ]["quokka"]


def test_a_judge_s_verdicts_are_scored_written_and_cached(monkeypatch):
    monkeypatch.setenv("CAPREVIEW_JUDGE_KEY", "hush-hush")
    words = {
        "A man?": "Yes.",
        "A cup?": "<think>yes</think>no",
        "A sign?": "not mentioned",
        "A gate?": "yes",
    }
    with judge_server(lambda prompt, _: next(v for k, v in words.items() if k in prompt)) as (
        server,
        asked,
    ):
        scores = judged(server)
        assert judged(server) == scores and len(asked) == 4
    assert (scores["summary"]["C"], scores["summary"]["P"]) == (75, 66.6667)
    assert scores["per_tag"]["colour"]["total1"] == 4 and asked[0][1:] == (
        "Bearer hush-hush",
        "/v1/chat/completions",
    )
    assert as_json("score", "checklist", "--verdicts", "v.jsonl")["models"]["quokka"] == scores
    assert not any(b"hush" in path.read_bytes() for path in Path().rglob("*") if path.is_file())


@pytest.mark.parametrize("trouble", ["slow", 429, 503, "torn", "cut", "Perhaps"])
def test_trouble_that_passes_is_retried(trouble):
    with judge_server(lambda _, nth: trouble if nth == 1 else "no") as (server, _):
        assert judged(server, "--timeout", 0.5)["summary"]["no1"] == 4


@pytest.mark.parametrize(
    ("trouble", "tries"), [("No, it is not mentioned.", 2), ("cut", 2), (500, 4)]
)
def test_an_answer_that_cannot_be_had_is_never_a_verdict_and_a_second_run_asks_only_for_it(
    trouble, tries
):
    mended = []
    with judge_server(lambda prompt, _: trouble if "cup" in prompt and not mended else "yes") as (
        server,
        asked,
    ):
        scores = judged(server)
        assert (scores["summary"]["total1"], scores["summary"]["n_error"], len(asked)) == (
            1,
            1,
            3 + tries,
        )
        mended.append(True)
        assert judged(server)["summary"]["total1"] == 4 and len(asked) == 4 + tries


@pytest.mark.parametrize(
    ("status", "cause"), [(401, "CAPREVIEW_JUDGE_KEY"), (500, "keeps failing")]
)
def test_a_server_that_never_answers_stops_the_run(status, cause):
    lists, captions = checklist_files()
    twice = write_lines(
        "other.jsonl", [{**row, "caption": "Else."} for row in read_lines(captions)]
    )
    with judge_server(lambda *_: status) as (server, _):
        assert cause in refused(
            "score", "checklist", lists, captions, twice, *server, "-o", "v.jsonl"
        )
    assert not Path("v.jsonl").exists()


def test_the_judge_matches_references_and_an_unreadable_score_is_not_a_three():
    def answer(prompt, _):
        if "matches" in prompt:
            return '{"matches": [{"pred_ref_id": "person_2", "gt_ref_id": "PERSON_1", "match": 1}]}'
        return (
            "<match>1</match>"
            if "<match>" in prompt
            else "Hm."
            if "camera" in prompt
            else "<score>4</score>"
        )

    with judge_server(answer) as (server, _):
        found = as_json("score", "structured", *structured_files(), *server)
    assert found["overall"]["Ref"] == pytest.approx(1) and found["unjudged"]["items"] == 1
    assert found["semantic"]["LLM_shot_fact"] == {"value": None, "judged": 0, "unjudged": 1}
    assert found["semantic"]["LLM_subshot_recall"]["value"] == 0.75


def test_a_bad_verdict_is_refused_and_judging_needs_a_server():
    row = {
        "image_id": "a",
        "checklist_items": [{"question": "?"}],
        "gt_verdicts": [{"item_index": 0, "verdict": "maybe"}],
    }
    assert "v.jsonl, line 1" in refused(
        "score", "checklist", "--verdicts", write_lines("v.jsonl", [row])
    )
    assert call("score", "checklist", *checklist_files(), "-o", "x").exit_code == 2


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("**Yes**", "yes"),
        ("Yes: the sky is above the trees.", "yes"),
        ("no: the caption says something that contradicts it.", "no"),
        ("Not mentioned. It says nothing of a sky.", "not_mentioned"),
        ("No, it is not mentioned.", None),
        ("No. The caption is about cows.", None),
        ("Yes, but it doesn't say so.", None),
        ("yes, no and not_mentioned", None),
        ("Nobody knows", None),
    ],
)
def test_a_reason_may_follow_a_verdict_only_if_the_two_agree(reply, verdict):
    assert read_verdict(reply) == verdict
