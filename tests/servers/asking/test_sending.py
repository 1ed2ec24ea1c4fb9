"""What `capreview caption` sends, and what it keeps."""

import json
import os
import shutil
import zipfile
from io import BytesIO
from pathlib import Path

import av
import numpy as np
import pytest

from tests.clips import make_clip, make_still, number_of
from tests.commands import add_reviews, as_json, bundled, call, exported, review, run, write_lines
from tests.servers.asking.runs import (
    CAPTION,
    GOOD,
    STUDY,
    caption,
    copies,
    decoded,
    in_turn,
    media,
    parts,
    pictures_in,
    stored,
)
from tests.servers.mock import chat_server, fails, says


@pytest.fixture
def server():
    with chat_server(lambda request: GOOD) as started:
        yield started


def accept_all():
    rows = (review("r1", each, overview="accept", windows="accept") for each in stored())
    add_reviews(STUDY, *rows)


@pytest.mark.parametrize("kind", ["b_frames", "rotated_90", "late_start"])
def test_frames_are_even_upright_and_labelled_and_the_prompt_comes_last(server, clip_of_kind, kind):
    caption(server[0], clip_of_kind(kind), "--fps", 1, "--server-model", "org/z-7b")
    (request,) = server[1]
    assert [number_of(decoded(data)[0]) for data in media(request, "image_url")] == [12, 37, 62]
    assert [part.get("text") for part in parts(request)] == [
        "Frame at 0.48 s:", None, "Frame at 1.48 s:", None, "Frame at 2.48 s:", None,
        "The video lasts 3.00 seconds.",
        run("prompt").stdout.strip(),
    ]  # fmt: skip
    assert (request["model"], request.path) == ("org/z-7b", "/v1/chat/completions")
    assert stored() == [{"clip": kind, "model": "zebra", **CAPTION}]
    assert as_json("history", STUDY, kind, "--reply") == [json.dumps(CAPTION)]


def test_a_large_clip_is_scaled_and_its_frames_are_capped(server):
    caption(server[0], make_clip(Path("big.mp4"), 8, 2, size=(1280, 720)), "--max-frames", 2)
    frames = [decoded(data)[0] for data in media(server[1][0], "image_url")]
    assert [(f.width, f.height, number_of(f)) for f in frames] == [(768, 432, 2), (768, 432, 6)]


def test_a_plain_video_keeps_its_frames_and_another_is_made_plain(server, clips, clip_of_kind):
    for clip in (clips / "street.mp4", clip_of_kind("rotated_90"), clip_of_kind("late_start")):
        caption(server[0], clip, "--send", "video")
    plain, *others = (media(request, "video_url")[0] for request in server[1])
    assert pictures_in(plain) == pictures_in((clips / "street.mp4").read_bytes())
    for frames in map(decoded, others):
        assert (frames[0].time, number_of(frames[25]), frames[25].time) == (0, 25, 1)


def test_a_video_over_the_limit_is_made_to_fit_with_its_sound(server, monkeypatch):
    noise = np.random.default_rng(1).integers(0, 255, (50, 144, 256, 3), np.uint8)
    clip = make_clip(Path("noise.mp4"), 50, beeps=[1], draw=lambda number, *size: noise[number])
    monkeypatch.setattr("capreview.servers.asking.video.MOST_BYTES", {"openai": 150_000})
    caption(server[0], clip, "--send", "video")
    (sent,) = media(server[1][0], "video_url")
    assert len(sent) <= 150_000 < clip.stat().st_size
    with av.open(BytesIO(sent)) as container:
        assert container.streams.audio and container.streams.video[0].frames == 50
    monkeypatch.setattr("capreview.servers.asking.video.MOST_BYTES", {"openai": 1000})
    told = caption(server[0], clip, "--send", "video", model="b", code=1)
    assert "noise.mp4: it is too long" in told.stderr


def test_a_picture_gets_an_overview():
    with chat_server(lambda request: says("A clock shows 3:15.")) as (url, requests):
        caption(url, make_still(Path("clock.png"), 9), "--send", "video", "--each-window")
    assert number_of(decoded(media(requests[0], "image_url")[0])[0]) == 9
    assert "video" not in parts(requests[0])[-1]["text"]
    assert [(each["overview"], each.get("windows", [])) for each in stored()] == [
        ("A clock shows 3:15.", [])
    ]


def test_a_structured_reply_gives_its_shots_as_windows(clips):
    subshot = {"sub_shot_time": [0, 2], "sub_shot_content": "A gate opens."}
    shot = {"shot_id": "shot_1", "time_range": [0, 3], "visual_description": [subshot]}
    yard = {"ref_id": "SCENE_1", "type": "scene", "semantic_description": "A muddy yard."}
    reply = json.dumps({"references": [yard], "events": [], "shots": [shot]})
    with chat_server(lambda request: says(f"```json\n{reply}\n```")) as (url, requests):
        assert "left out" not in caption(url, copies(clips, 1, "videos"), "--structured").stderr
    assert "sub_shot_content" in parts(requests[0])[-1]["text"]
    assert {"start": 0, "end": 2, "text": "A gate opens."} in stored()[0]["windows"]
    truth = write_lines(
        "truth.jsonl", [{"video_path": "videos/c00.mp4", "mtss_caption": json.loads(reply)}]
    )
    assert exported(STUDY, "omnicapbench")[0]["model_prediction"] == json.loads(reply)
    assert as_json("score", "structured", truth, "exported.jsonl")["num_evaluated"] == 1


def test_each_window_divides_at_the_cut_and_resumes_within_a_clip():
    scenes = np.random.default_rng(2).integers(0, 255, (2, 9, 16, 3), np.uint8)
    scenes = scenes.repeat(16, 1).repeat(16, 2)
    clip = make_clip(Path("cut.mp4"), draw=lambda number, *size: scenes[int(number >= 25)])
    replies = says("Before."), fails(400), says("After."), says("It cuts.")
    with chat_server(in_turn(*replies)) as (url, requests):
        assert (
            "3 requests with 12 frames" in caption(url, clip, "--each-window", "--dry-run").stdout
        )
        caption(url, clip, "--each-window", code=1)
        caption(url, clip, "--each-window")
    assert [len(media(request, "image_url")) for request in requests] == [2, 4, 4, 6]
    (made,) = stored()
    assert made["overview"] == "It cuts."
    assert [tuple(w.values()) for w in made["windows"]] == [(0, 1, "Before."), (1, 3, "After.")]
    report = as_json("report", STUDY)
    assert report["models"]["zebra"]["tokens_in"] == 3000
    assert any("times are not the model's" in note for note in report["notes"])


def test_a_dry_run_counts_and_neither_sends_nor_writes(server, clips):
    told = caption(server[0], clips, "--dry-run", "--max-frames", 10).stdout
    assert "2 requests with 16 frames" in told and server[0] in told
    assert server[1] == [] and not Path(STUDY).exists()


def test_a_limit_is_the_first_clips_and_undo_takes_a_whole_run_back(server, clips):
    folder = copies(clips, 4)
    for _ in range(2):
        caption(server[0], folder, "--limit", 2)
    assert len(server[1]) == 2
    caption(server[0], folder)
    assert "with 2 captions" in run("undo", STUDY).stdout
    assert [each["clip"] for each in stored()] == ["c00", "c01"]


def test_files_that_cannot_be_sent_are_named_and_the_rest_are_captioned(server, clips):
    folder = Path(copies(clips, 2))
    (folder / "broken.mp4").write_text("no video")
    (folder / "sub").mkdir()
    shutil.copy(clips / "more/yard.mp4", folder / "sub/c01.mp4")
    make_still(folder / "c00.png", 1)
    told = caption(server[0], folder).stderr
    assert "broken.mp4: this clip cannot be decoded" in told and '"c01" could be' in told
    assert [each["clip"] for each in stored()] == ["c00"] and len(server[1]) == 1
    shutil.copy(clips / "more/yard.mp4", folder / "c00.mp4")
    assert "not the file that the study has" in caption(server[0], folder, model="b", code=1).stderr


def test_the_report_has_the_costs_and_warns_of_different_prompts(server, clips):
    Path("own.txt").write_text("Say what you see.", encoding="utf-16")
    told = caption(server[0], clips, "--price", "2,10").stdout
    assert "2,000 tokens in and 100 out, at a cost of 0.005" in told
    caption(server[0], clips, model="same")
    accept_all()
    assert as_json("report", STUDY)["caveats"]["asked_differently"] == []
    caption(server[0], clips, "--prompt", "own.txt", model="quokka")
    accept_all()
    run("amend", STUDY, "--rename-model", "zebra", "okapi")
    run("merge", bundled(STUDY), "-o", "copy.capreview")
    report = as_json("report", "copy.capreview")
    own = report["models"]["okapi"]
    assert (own["price"], own["tokens_in"], own["tokens_out"]) == (0.0025, 1000, 50)
    assert own["latency"] < 5 and report["models"]["quokka"]["price"] is None
    assert report["models"]["quokka"]["asked"][0]["prompt"] == "Say what you see."
    assert any("different ways" in note and "the prompt" in note for note in report["notes"])
    assert 'renamed "okapi"' in caption(server[0], clips, code=1).stderr


def test_carrying_on_in_another_way_is_remarked(server, clips):
    caption(server[0], clips, "--limit", 1)
    assert "the frames a second" in caption(server[0], clips, "--fps", 1).stderr
    unevenly = as_json("report", STUDY)["caveats"]["asked_unevenly"]
    assert unevenly == {"zebra": ["the frames a second"]}


def test_the_key_is_sent_and_never_kept_and_a_pack_holds_nothing_of_the_asking(clips, monkeypatch):
    monkeypatch.setenv("CAPREVIEW_API_KEY", key := "sk-0123456789abcdef")
    with chat_server(in_turn(says(f"Your key is {key}.", refusal="No."))) as (url, requests):
        told = caption(url, clips, "--server-model", "secret-7b", "--price", "1,1").output
    assert requests[0].headers["Authorization"] == f"Bearer {key}" and key not in told
    written = [Path(folder, name) for folder, _, names in os.walk(".") for name in names]
    assert not any(key.encode() in path.read_bytes() for path in written)
    run("assign", STUDY, "--reviewers", "r1", "-o", "packs", "--no-clips")
    with zipfile.ZipFile("packs/r1.capbundle") as pack:
        text = b"".join(map(pack.read, pack.namelist())).decode()
    assert not any(word in text for word in ("secret-7b", "zebra", url, "tokens", "Describe"))


@pytest.mark.parametrize(
    "options", [("--price", "3"), ("--fps", "0"), ("--structured", "--each-window")]
)
def test_a_wrong_call_sends_nothing(server, clips, options):
    caption(server[0], clips, *options, code=2)
    assert server[1] == []


def test_a_study_that_cannot_be_written_is_refused_before_anything_is_paid_for(server, clips):
    Path("file").touch()
    result = call(
        "caption", "file/s.capreview", "--clips", clips, "--model", "m", "--server", server[0]
    )
    assert result.exit_code == 1 and "cannot be written" in result.stderr and server[1] == []
