"""Coverage and precision are pooled over items, and are not means over images."""

from pathlib import Path

from tests.commands import as_json, write_lines
from tests.report.test_figures import matches

VERDICTS = {"y": "yes", "n": "no", "-": "not_mentioned"}


def sheet(model, image, letters, status="ok"):
    """The first item is tagged `colour` and `object`, and the others `object` alone."""
    tags = ["colour, object", *["object"] * (len(letters) - 1)]
    return {
        "model_id": model,
        "image_id": image,
        "status": status,
        "checklist_items": [{"question": f"Thing {n}?", "tags": t} for n, t in enumerate(tags)],
        "gt_verdicts": [{"item_index": n, "verdict": VERDICTS[v]} for n, v in enumerate(letters)],
    }


def test_scores_overall_by_category_and_by_tag():
    sheets = [
        sheet("wordy", "TI001", "yyyyyn"),
        sheet("wordy", "DK001", "n-"),
        sheet("wordy", "DK002", "yy", status="error"),
        sheet("terse", "TI001", "y-----"),
        sheet("terse", "DK001", "-y"),
    ]
    verdicts = write_lines("verdicts.jsonl", sheets)
    found = as_json("score", "checklist", "--verdicts", verdicts, "--plot", "plot.svg")
    by_hand = {
        "wordy": {
            "summary": {"C": 700 / 8, "P": 500 / 7, "total1": 8, "n_images": 2, "n_error": 1},
            "per_category": {
                "Text & Interface": {"C": 100, "P": 500 / 6},
                "Design & Knowledge": {"C": 50, "P": 0},
            },
            "per_tag": {"colour": {"C": 100, "P": 50}, "object": {"total1": 8}},
        },
        "terse": {"summary": {"C": 25, "P": 100}, "per_tag": {"colour": {"C": 50, "P": 100}}},
    }
    matches(found["models"], by_hand, 1e-4)
    assert "coverage: wordy" in found["advice"][0] and "precision: terse" in found["advice"][1]
    assert "wordy" in Path("plot.svg").read_text(encoding="utf-8")
