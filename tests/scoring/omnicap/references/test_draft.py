import json
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from capreview.core.model.camera import Camerawork
from tests.clips import make_clip
from tests.commands import as_json, call, read_lines, write_lines
from tests.scoring.omnicap.references.samples import ENTITIES, EVENTS, entity, shot, video
from tests.servers.asking.runs import copies, media, parts
from tests.servers.mock import chat_server, fails, says

SHOTS = [shot(1, 0, 1.2), shot(2, 1.2, 3)]
WHO, SEEN = (says(json.dumps(each)) for each in ({"references": ENTITIES}, {"shots": SHOTS}))
YES, NO = says('{"approved": true}'), says('{"approved": "false", "faults": ["It is a cook."]}')


@pytest.fixture(autouse=True)
def one_clip(clips, monkeypatch):
    monkeypatch.setattr("capreview.servers.server.FIRST_PAUSE", 0)
    monkeypatch.delenv("CAPREVIEW_API_KEY", raising=False)
    copies(clips, 1, "clips")


@pytest.fixture
def cuts(monkeypatch):
    """The clips have a cut at 1.2 s, unless a test adds more."""
    times = [1200]
    found = lambda path: Camerawork(0, tuple(times), (), {})  # noqa: E731
    monkeypatch.setattr("capreview.media.camera.cache.camerawork", found)
    return times


def draft(replies, *options, code=0, output="r.jsonl"):
    """The command's result and its requests, each of which got the next reply."""
    waiting = iter(replies)
    with chat_server(lambda request: next(waiting, fails(401))) as (url, requests):
        named = ["--clips", "clips", "--server", url, "--model", "zebra", "-o", output]
        result = call("reference", "draft", *named, "--jobs", 1, *options)
    assert result.exit_code == code, result.output
    assert len(requests) == len(replies)
    return result, requests


def prompt(request):
    return parts(request)[-1]["text"]


def track(name, *items):
    return says(json.dumps({name: items}))


def test_wrong_answers_go_back_with_their_faults_until_the_draft_can_be_scored(cuts):
    replies = [
        says("There is a baker."),
        track("references", ENTITIES[0], ENTITIES[0]),
        says(f"<think>Hm.</think>Here:\n```json\n{json.dumps({'references': ENTITIES})}\n```"),
        track("shots", shot(1, 0, 3)),
        track("shots", SHOTS[0], shot(2, 1.2, 3, "[ANIMAL_1] runs.", ["SFX_1"])),
        SEEN,
    ]
    result, requests = draft(replies, "--price", "1,10")
    said = list(map(prompt, requests))
    assert "There is a baker." in said[1] and 'no JSON object with the key "references"' in said[1]
    assert '"PERSON_1" is used twice' in said[2]
    assert "A shop." in said[3] and "shot_2: [1.2, 3.0]" in said[3]
    assert "It has 1 shot" in said[4]
    assert '"ANIMAL_1" is not defined' in said[5] and "SFX_1" in said[5].split("faults:")[1]
    assert {len(media(request, "image_url")) for request in requests} == {6}
    assert read_lines("r.jsonl") == [
        {
            "video_path": "clips/c00.mp4",
            "duration_sec": 3.0,
            "duration_bucket": "<1min",
            "mtss_caption": {"references": ENTITIES, "events": [], "shots": SHOTS},
            "shot_time": [[0, 1.2], [1.2, 3]],
            "labelling": "model-labelled",
            "missing": ["events"],
            "written_by": {"references": "zebra", "shots": "zebra"},
        }
    ]
    assert "6 requests, 6,000 tokens in and 300 out, at a cost of 0.009" in result.stdout
    assert "dialogue are missing" in result.stdout
    assert as_json("reference", "check", "r.jsonl", "--clips", "clips")["problems"] == []
    guess = {"references": ENTITIES, "events": [], "shots": SHOTS}
    row = {"video_path": "clips/c00.mp4", "status": "success", "model_prediction": guess}
    scores = as_json("score", "structured", "r.jsonl", write_lines("p.jsonl", [row]))
    assert scores["main_table"]["Ref"] == pytest.approx(1)


def test_five_attempts_with_errors_leave_no_draft_until_asked_again(cuts):
    result, _ = draft([WHO, *[track("shots", shot(1, 0, 3))] * 5], code=1)
    assert "round of shots" in result.stderr and not Path("r.jsonl").exists()
    assert "It has 1 shot" in draft([], code=1)[0].stderr
    draft([SEEN], "--retry-failed")
    assert len(read_lines("r.jsonl")) == 1


def test_after_five_attempts_the_one_with_the_fewest_warnings_is_kept_unmended(cuts):
    one, two = (
        [SHOTS[0], shot(2, 1.2, 3, text)] for text in ("[ANIMAL_1]", "[ANIMAL_1] [ANIMAL_2]")
    )
    result, _ = draft([WHO, *(track("shots", *own) for own in (two, one, two, two)), says("")])
    assert read_lines("r.jsonl")[0]["mtss_caption"]["shots"] == one
    assert "lists 1 warning" in result.stdout


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([says(None, refusal="No.")], "refused"),
        ([says("a a a", "length", (1000, room)) for room in (2048, 8192, 32768)], "cut off"),
    ],
)
def test_a_refusal_or_an_endless_reply_fails_the_clip_at_once(cuts, replies, cause):
    assert cause in draft(replies, code=1)[0].stderr


def test_a_stopped_run_carries_on_and_leaves_a_person_s_work_alone(cuts):
    shutil.copy("clips/c00.mp4", "clips/c01.mp4")
    mine = video({"video_path": "elsewhere/c00.mp4", "checked_by": ["reviewer-a"]})
    write_lines("r.jsonl", [mine])
    draft([WHO, fails(401)], code=1)
    with Path("r.jsonl.replies").open("a") as journal:
        journal.write('{"video":"cut short by a ki')
    draft([SEEN])
    first, second = read_lines("r.jsonl")
    assert first == mine and second["video_path"] == "clips/c01.mp4"
    assert "already had 2 clips" in draft([])[0].stdout


def test_a_namesake_in_another_folder_gets_a_draft_of_its_own(cuts, clips):
    Path("old").mkdir()
    shutil.copy(clips / "more/yard.mp4", "old/c00.mp4")
    write_lines("r.jsonl", [video({"video_path": "old/c00.mp4"})])
    draft([WHO, SEEN])
    assert [row["video_path"] for row in read_lines("r.jsonl")] == ["old/c00.mp4", "clips/c00.mp4"]


def test_sound_is_asked_about_only_when_it_is_sent(cuts, clips):
    cuts.clear()
    shutil.copy(clips / "more/yard.mp4", "clips/c00.mp4")
    seen = [shot(1, 0, 6, events=["DIALOGUE_1"])]
    replies = [WHO, track("events", *EVENTS), track("shots", *seen)]
    _, requests = draft(replies, "--send", "video")
    assert "Next!" in prompt(requests[2]) and len(media(requests[1], "video_url")) == 1
    (heard,) = read_lines("r.jsonl")
    assert heard["mtss_caption"]["events"] == EVENTS and "missing" not in heard
    unheard = track("shots", shot(1, 0, 6))
    draft([WHO, unheard], output="frames.jsonl")
    deaf = says('{"events": [], "heard": false}')
    draft([WHO, deaf, unheard], "--send", "video", output="deaf.jsonl")
    assert [read_lines(f"{name}.jsonl")[0]["missing"] for name in ("frames", "deaf")] == [
        ["events"]
    ] * 2


def test_further_models_evaluate_reword_and_choose(cuts):
    better = [entity("PERSON_1", "person", "A tall baker."), entity("SCENE_1", "scene", "A room.")]
    retimed = [shot(1, 0, 1), shot(2, 1, 3)]
    entities = [track("references", *better[:1]), NO, WHO, says("Fine!"), YES]
    entities += [track("references", *better), YES, says('{"choices": {"1": "b", "2": "A"}}')]
    further = ["--evaluator", "owl", "--rewriter", "wren", "--chooser", "lark"]
    result, requests = draft([*entities, SEEN, YES, track("shots", *retimed)], *further)
    asked = " ".join(request["model"] for request in requests)
    assert asked == "zebra owl zebra owl owl wren owl lark zebra owl wren"
    assert "It is a cook." in prompt(requests[2])
    (made,) = read_lines("r.jsonl")
    assert made["mtss_caption"]["references"] == [{**better[0], "written_by": "wren"}, ENTITIES[1]]
    assert made["mtss_caption"]["shots"] == SHOTS and "more than the words" in result.stderr
    assert made["approved_by"] == {"references": ["owl"], "shots": ["owl"]}
    assert made["chosen_by"] == {"references": "lark"}


def test_one_server_s_key_never_goes_to_another(cuts, monkeypatch):
    monkeypatch.setenv("CAPREVIEW_API_KEY", "first-server-key")
    with chat_server(lambda request: YES) as (url, others):
        _, requests = draft([WHO, SEEN], "--evaluator", f"owl@{url}")
    assert "first-server-key" in requests[0].headers["Authorization"]
    assert len(others) == 2 and not any("first-server-key" in str(r.headers) for r in others)


def test_the_cuts_are_those_measured_in_the_clip():
    def two_shots(number, width=256, height=144):
        blocks = np.random.default_rng(int(number >= 30)).integers(0, 255, (9, 16, 3), np.uint8)
        return blocks.repeat(height // 9, 0).repeat(width // 16, 1) // (1 + (number >= 30))

    make_clip(Path("clips/c00.mp4"), draw=two_shots)
    draft([WHO, SEEN])
    assert read_lines("r.jsonl")[0]["shot_time"] == [[0, 1.2], [1.2, 3]]


def test_each_shot_gets_a_frame_within_the_limit(cuts):
    cuts[:] = [80, 200]
    _, (request,) = draft([fails(401)], "--max-frames", 4, code=1)
    times = [float(time) for time in re.findall(r"Frame at ([\d.]+)", str(parts(request)))]
    assert len(times) == 4 and times[0] < 0.08 <= times[1] < 0.2 <= times[2]


def test_a_dry_run_sends_and_writes_nothing():
    Path("clips/spoilt.mp4").write_text("No video.")
    result, _ = draft([], "--dry-run", "--evaluator", "owl")
    assert "4 requests with 24 frames, about 1 clip" in result.stdout
    assert "spoilt.mp4" in result.stderr and not list(Path().glob("r.jsonl*"))


@pytest.mark.parametrize("output", ["clips/c00.mp4", "p.jsonl", "clips"])
def test_the_output_replaces_nothing_else(output):
    write_lines("p.jsonl", [{"video_path": "a.mp4", "model_prediction": {}}])
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert output in draft([], output=output, code=1)[0].stderr.replace("\\", "/")
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_a_clip_with_more_shots_than_frames_waits_for_more_frames(cuts):
    result, _ = draft([], "--max-frames", 1, code=1)
    assert "--max-frames 2" in result.stderr and not Path("r.jsonl").exists()
    draft([WHO, SEEN], "--max-frames", 2)


@pytest.mark.parametrize("more", [(), ("--dry-run",)])
@pytest.mark.parametrize("option", ["--model", "--server-model", "--evaluator", "--rewriter"])
def test_a_file_is_not_carried_on_by_other_models(cuts, option, more):
    draft([WHO, SEEN])
    shutil.copy("clips/c00.mp4", "clips/c01.mp4")
    told = draft([], option, "owl", *more, code=1)[0].stderr
    assert '"owl"' in told and "-o" in told
    draft([WHO, SEEN], "--max-frames", 3)


def test_without_the_replies_the_file_itself_says_who_drafted_it(cuts):
    draft([WHO, YES, SEEN, YES], "--evaluator", "owl")
    shutil.copy("clips/c00.mp4", "clips/c01.mp4")
    Path("r.jsonl.replies").unlink()
    assert '"owl"' in draft([], code=1)[0].stderr
    assert '"zebra"' in draft([], "--model", "okapi", "--evaluator", "owl", code=1)[0].stderr
    draft([WHO, YES, SEEN, YES], "--evaluator", "owl")


def test_a_half_finished_draft_keeps_its_writer_and_may_change_its_evaluator(cuts):
    draft([WHO, fails(404)], "--evaluator", "mistyped", code=1)
    assert '"zebra"' in draft([], "--server-model", "okapi", code=1)[0].stderr
    draft([YES, SEEN, YES], "--evaluator", "owl")


def test_another_model_may_try_where_nothing_was_drafted(cuts):
    draft([says(None, refusal="No.")], code=1)
    draft([WHO, SEEN], "--model", "okapi")


def test_replies_that_name_no_cast_are_carried_on_from(cuts):
    draft([WHO, fails(401)], code=1)
    write_lines("r.jsonl.replies", [e for e in read_lines("r.jsonl.replies") if "reply" in e])
    assert '"zebra"' in draft([], "--model", "okapi", code=1)[0].stderr
    draft([SEEN])


def test_a_clip_that_got_no_reply_goes_last(cuts, monkeypatch):
    monkeypatch.setattr("capreview.servers.asking.runner.UNANSWERED_IN_A_ROW", 1)
    for name in ("c01", "c02"):
        shutil.copy("clips/c00.mp4", f"clips/{name}.mp4")
    draft([WHO, SEEN, fails(400)], code=1)
    draft([WHO, SEEN, fails(400)], code=1)
    assert [row["video_path"][-7:-4] for row in read_lines("r.jsonl")] == ["c00", "c02"]


def test_a_second_start_sends_nothing(cuts):
    reached, go_on = threading.Event(), threading.Event()

    def respond(request):
        reached.set()
        go_on.wait(60)
        return fails(401)

    with chat_server(respond) as (url, _):
        named = ["--clips", "clips", "--server", url, "--model", "okapi", "-o", "r.jsonl"]
        with subprocess.Popen([sys.executable, "-m", "capreview", "reference", "draft", *named]):
            assert reached.wait(60)
            try:
                assert "already" in draft([], output="clips/../r.jsonl", code=1)[0].stderr
            finally:
                go_on.set()
    assert not list(Path().glob(".*.lock"))
