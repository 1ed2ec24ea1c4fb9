import json
from pathlib import Path

import pytest

from capreview.scoring.omnicap.references.file import read_reference_file
from capreview.scoring.omnicap.references.record import mark_checked
from tests.commands import as_json, call, run, write_lines
from tests.scoring.omnicap.references.samples import video

FAULTY = video({"video_path": "v/yard.mp4", "events.0.time_range": [2, 1], "note": "né \ud800"})


def checked(*arguments, code=0):
    result = call("reference", "check", *arguments, "--json")
    assert result.exit_code == code, result.output
    return json.loads(result.stdout)


def rules(report):
    return [(each["line"], each["rule"]) for each in report["problems"]]


def test_a_problem_has_its_video_its_place_and_what_to_do():
    file = write_lines("r.jsonl", [video(), FAULTY])
    before = file.read_bytes()
    (problem,) = checked(file)["problems"]
    assert (problem["level"], problem["video"], problem["line"]) == ("warning", "v/yard.mp4", 2)
    assert problem["place"] == "event 1 (DIALOGUE_1), time_range"
    assert problem["advice"] == "Swap or correct the times."
    assert (problem["track"], problem["index"], problem["field"]) == ("events", 0, "time_range")
    assert run("reference", "check", file).stdout.splitlines() == [
        "Line 2, v/yard.mp4",
        f"  warning: {problem['place']}: {problem['message']}",
        "r.jsonl: 2 videos, 1 warning.",
    ]
    assert checked(file, "--strict", code=1)["warnings"] == 1
    assert file.read_bytes() == before


def test_a_broken_line_is_an_error_and_the_others_are_still_checked():
    lines = [json.dumps(video())[:-40], json.dumps(FAULTY), "7", json.dumps(FAULTY)]
    Path("r.jsonl").write_text("\n".join(lines))
    assert rules(checked("r.jsonl", code=1)) == [
        (1, "not_json"),
        (2, "backwards_range"),
        (3, "not_json"),
        (4, "duplicate_video"),
        (4, "backwards_range"),
    ]


@pytest.mark.parametrize("text", [None, "", "Words.", "[" * 9999, '{"model_prediction": {}}'])
def test_json_is_printed_even_for_what_is_no_reference(text):
    if text is not None:
        Path("r.jsonl").write_text(text)
    (problem,) = checked("r.jsonl", code=1)["problems"]
    assert problem["level"] == "error" and "r.jsonl" in problem["message"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: ("\ufeff" + "\r\n\r\n".join(map(json.dumps, rows))).encode(),
        lambda rows: "\n".join(map(json.dumps, rows)).encode("utf-16"),
        lambda rows: json.dumps(rows, indent=2).encode(),
        lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows).encode(),
    ],
)
def test_a_file_is_checked_and_scored_alike_however_it_was_saved(saved):
    Path("r.jsonl").write_bytes(saved([video(), FAULTY]))
    report = checked("r.jsonl")
    assert (report["videos"], [rule for _, rule in rules(report)]) == (2, ["backwards_range"])
    assert scored("r.jsonl")["num_gt_total"] == 2


def test_writing_a_file_back_keeps_unknown_fields_and_broken_lines():
    Path("r.jsonl").write_text(f'{{"video_path": "cut sh\n{json.dumps(FAULTY)}\n')
    read_reference_file(Path("r.jsonl")).write()
    record, broken = Path("r.jsonl").read_text(encoding="utf-8").splitlines()
    assert (json.loads(record), broken) == (FAULTY, '{"video_path": "cut sh')


def test_the_clips_give_the_lengths(clips):
    unmeasured = video({"video_path": "yard.mp4", "duration_sec": ...})
    file = write_lines("r.jsonl", [video(), unmeasured, video({"video_path": "gone.mp4"})])
    assert rules(checked(file)) == []
    report = checked(file, "--clips", clips)
    assert rules(report) == [(1, "wrong_duration"), (2, "past_the_end"), (3, "no_clip")]


def scored(reference):
    guess = {"video_path": "v/street.mp4", "status": "success"}
    write_lines("p.jsonl", [{**guess, "model_prediction": video()["mtss_caption"]}])
    return as_json("score", "structured", reference, "p.jsonl")


def doubts(record):
    warnings = scored(write_lines("r.jsonl", [record]))["warnings"]
    return " ".join(each for each in warnings if each.startswith("r.jsonl"))


def test_scoring_mentions_a_reference_that_is_faulty_or_unchecked():
    assert doubts(video({"shots.0.active_events": []})) == ""
    said = doubts(video({"events.0.type": "talk"}))
    assert "faulty" in said and "event 1" in said and "reference check" in said
    draft = video({"labelling": "model-labelled"})
    assert "model-labelled" in doubts(draft)
    mark_checked(draft, "reviewer-a")
    assert doubts(draft) == ""


def test_the_shared_sample_s_undefined_view_is_found(shared):
    found = checked(shared / "omnicapbench/reference.jsonl")["problems"]
    assert {each["video"] for each in found} == {"videos/park.mp4"}
    assert sum("SCENE_1_VIEW_1" in each["cause"] for each in found) == 2
