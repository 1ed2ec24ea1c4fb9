"""Side by side, a model gains nothing by leaving videos unanswered."""

import pytest

from tests.commands import as_json, refused, run, write_lines
from tests.scoring.samples import GUESS, TRUTH

VIDEOS = [f"v/{number}.mp4" for number in range(4)]


def answer(video, caption, status="success"):
    return {"video_path": video, "status": status, "model_prediction": caption}


@pytest.fixture
def files():
    shy = [answer(VIDEOS[0], TRUTH), answer(VIDEOS[1], TRUTH, "failed"), answer(VIDEOS[2], "{oh")]
    return (
        write_lines("truth.jsonl", [{"video_path": v, "mtss_caption": TRUTH} for v in VIDEOS]),
        write_lines("steady.jsonl", [answer(video, GUESS) for video in VIDEOS]),
        write_lines("shy.jsonl", shy),
    )


def test_an_absent_broken_or_failed_answer_scores_0(files):
    steady, shy = as_json("score", "structured", *files)["models"].values()
    assert (steady["num_evaluated"], shy["num_evaluated"]) == (4, 4)
    assert shy["unanswered"] == VIDEOS[1:]
    for metric in ("shot_f1", "Shot_tIoU", "Ref", "CCC"):
        assert shy["overall"][metric] == pytest.approx(0.25, abs=1e-3)
    assert shy["overall"]["Dialog"] is None
    assert steady["overall"] == as_json("score", "structured", *files[:2])["overall"]
    assert "No answer" in run("score", "structured", *files).stdout


def test_a_model_that_failed_on_all_scores_0_but_paths_written_otherwise_are_refused(files):
    write_lines("shy.jsonl", [answer(video, None, "failed") for video in VIDEOS])
    assert as_json("score", "structured", *files)["models"]["shy"]["overall"]["SGC"] == 0
    write_lines("shy.jsonl", [answer("elsewhere/0.mp4", TRUTH)])
    assert "written alike" in refused("score", "structured", *files)
