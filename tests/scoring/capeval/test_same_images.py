"""Models' checklist scores are over the same images."""

from capreview.scoring.capeval.files import Sheet
from capreview.scoring.capeval.items import Item, Verdict
from capreview.scoring.capeval.scores import checklist_scores
from tests.commands import as_json, write_lines


def row(model, image, verdict, status="ok"):
    return {
        "model_id": model,
        "image_id": image,
        "status": status,
        "checklist_items": [{"question": "A gate?"}],
        "gt_verdicts": [{"item_index": 0, "verdict": verdict}],
    }


def coverages(*rows):
    steady = [row("steady", image, "yes") for image in "abc"] + [
        row("steady", "d", "not_mentioned")
    ]
    scores = as_json("score", "checklist", "--verdicts", write_lines("v.jsonl", [*steady, *rows]))
    return {model: own["summary"]["C"] for model, own in scores["models"].items()}


def test_an_image_with_no_caption_counts_as_not_mentioned():
    assert coverages(row("shy", "a", "yes")) == {"steady": 75, "shy": 25}


def test_a_row_that_the_judge_failed_on_does_not_count_against_the_model():
    other = [row("other", image, "yes") for image in "abc"]
    assert coverages(*other, row("other", "d", "yes", "error")) == {"steady": 75, "other": 100}


def test_an_image_that_is_yet_to_be_judged_for_one_model_is_left_out_for_all():
    items = [Item(0, "", "", "A gate?")]
    given = [("a", "gate", Verdict.YES), ("a", "yard", Verdict.NO), ("b", "gate", Verdict.YES)]
    sheets = [Sheet(model, clip, items, {0: verdict}) for model, clip, verdict in given]
    scores = checklist_scores(sheets, captioned={("b", "yard")})
    assert [own.summary.P for own in scores.models.values()] == [100, 100]
