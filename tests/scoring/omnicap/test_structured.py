import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import distance

from capreview.scoring.omnicap.measures import jaccard, overlap, recall_precision_f1, set_overlap
from tests.commands import as_json, read_lines, refused, run, write_lines
from tests.report.test_figures import matches
from tests.scoring.samples import GUESS, TRUTH, shot, structured_files


def test_every_published_value_and_variant(shared):
    folder = shared / "omnicapbench"
    expected = json.loads((folder / "expected.json").read_text())
    reference, rows = folder / "reference.jsonl", read_lines(folder / "reference.jsonl")

    def predicting(caption):
        made = [
            {"video_path": r["video_path"], "status": "success", "model_prediction": caption(r)}
            for r in rows
        ]
        return write_lines("made.jsonl", made)

    Path("map.json").write_text(json.dumps(expected["variants"]["given_reference_map"]["map"]))
    failed = [
        row | {"status": "failed"} if row["video_path"] == "videos/bakery.mp4" else row
        for row in read_lines(folder / "prediction.jsonl")
    ]
    inputs = {
        "first_video_failed": lambda: [write_lines("failed.jsonl", failed)],
        "main": lambda: [folder / "prediction.jsonl"],
        "given_reference_map": lambda: [folder / "prediction.jsonl", "--matching", "map.json"],
        "reference_against_itself": lambda: [predicting(lambda row: row["mtss_caption"])],
        "three_empty_lists": lambda: [
            predicting(lambda _: {"references": [], "events": [], "shots": []})
        ],
    }
    for name, wanted in {"main": expected, **expected["variants"]}.items():
        found = as_json("score", "structured", reference, *inputs[name]())
        keys = wanted.keys() & {
            "num_gt_total",
            "num_evaluated",
            "num_skipped",
            "overall",
            "per_video",
            "alignment",
        }
        matches(found, {key: wanted[key] for key in keys}, 1e-9)


def test_a_small_case_by_hand():
    found = as_json("score", "structured", *structured_files())["overall"]
    wanted = {
        "shot_f1": 0.5,
        "Shot_tIoU": 1,
        "Subshot": 0.5,
        "Ref": 0,
        "CCC": 0,
        "Event": None,
        "EVSA": None,
    }
    matches(found, {**wanted, "SGC": (5 + 2 / 3) / 7}, 1e-6)


def test_overlaps_and_f1_are_scipy_s_jaccard_and_dice():
    seconds = np.arange(10)
    true, said = seconds < 6, (seconds >= 4) & (seconds < 9)
    expected = pytest.approx(1 - distance.jaccard(true, said))
    assert jaccard(set(seconds[true]), set(seconds[said])) == expected
    assert overlap((0, 6), (4, 9)) == expected
    assert set_overlap([(0, 3), (2, 6)], [(4, 5), (5, 9)]) == expected
    f1 = 1 - distance.dice(true, said)
    assert recall_precision_f1(2, 6, 2, 5) == pytest.approx((2 / 6, 2 / 5, f1))


def test_the_spread_over_videos_is_numpy_s():
    (truth,), (guess,) = map(read_lines, structured_files())
    said = {"a": GUESS, "b": TRUTH, "c": TRUTH}
    reference = write_lines("truth.jsonl", [truth | {"video_path": video} for video in said])
    rows = [guess | {"video_path": video, "model_prediction": said[video]} for video in said]
    found = as_json("score", "structured", reference, write_lines("said.jsonl", rows))
    scores = [0.5, 1, 1]
    expected = {"mean": np.mean(scores), "std": np.std(scores), "median": np.median(scores)}
    matches(found["aggregated"]["shot_f1"], expected, 1e-6)


@pytest.mark.parametrize(("end", "matched"), [(3, 0), (3.01, 1)])
def test_an_overlap_of_exactly_three_tenths_fails(end, matched):
    files = structured_files(
        {**TRUTH, "shots": [shot("a", 0, 10, "x")]}, {**GUESS, "shots": [shot("a", 0, end, "x")]}
    )
    assert as_json("score", "structured", *files)["overall"]["num_matched_shots"] == matched


def test_what_the_rules_pass_over_is_said_aloud():
    reference, guess = structured_files(guess={**GUESS, "shots": [shot("a", 5, 1, "x")]})
    reference.write_text(reference.read_text() + 'oops\n{"video_path": "b", "mtss_caption": {}}\n')
    result = run("score", "structured", reference, guess)
    for words in (
        "1 line of broken JSON: 2",
        "not scored 0: b",
        "2 time ranges invalid",
        "not comparable",
    ):
        assert words in result.stderr
    assert "1 of 2" in result.stdout


def test_models_side_by_side_and_files_the_wrong_way_round():
    reference, guess = structured_files()
    other = write_lines("same.jsonl", [{**read_lines(guess)[0], "model_prediction": TRUTH}])
    models = as_json("score", "structured", reference, guess, other)["models"]
    assert [round(own["overall"]["shot_f1"], 3) for own in models.values()] == [0.5, 1]
    assert "reference file first" in refused("score", "structured", guess, reference)


def test_a_prediction_with_nothing_to_score_is_told_why():
    reference, guess = structured_files()
    (row,) = read_lines(guess)

    def refusal(**changed):
        return refused("score", "structured", reference, write_lines("a.jsonl", [row | changed]))

    assert '"status": "success"' in refusal(status="ok")
    both = f"It has other.mp4, and the reference has {row['video_path']}"
    assert both in refusal(video_path="other.mp4")


def test_a_prediction_saved_as_one_array_scores_the_same():
    reference, prediction = structured_files()
    Path("array.json").write_text(json.dumps(read_lines(prediction), indent=2))
    by_lines, whole = (
        as_json("score", "structured", reference, p) for p in (prediction, "array.json")
    )
    assert whole["overall"] == by_lines["overall"]
