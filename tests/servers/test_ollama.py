"""Ollama is asked through its own API, and finding out what a server is harms no other."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from capreview.servers.judge import Judge
from tests.servers.asking.conftest import no_waiting  # noqa: F401
from tests.servers.asking.runs import CAPTION, GOOD, STUDY, caption, stored
from tests.servers.mock import chat_server


def ollama(able=("completion", "vision"), a_frame=1024, most=128_000, busy=0):
    """Its `/v1` answers whatever fits or not, as the real one does."""
    failing = iter(range(busy))

    def respond(request):
        if request.path == "/api/version":
            is_busy = next(failing, None) is not None
            return (503, {}, {}) if is_busy else (200, {"version": "0.24.0"}, {})
        if request.path == "/api/show":
            return 200, {"capabilities": able, "model_info": {"qwen.context_length": most}}, {}
        if request.path != "/api/chat":
            return 200, {**GOOD[1], "system_fingerprint": "fp_ollama"}, {}
        tokens = 300 + a_frame * sum(len(each.get("images", ())) for each in request["messages"])
        if tokens > request["options"]["num_ctx"]:
            return 400, {"error": "the input length exceeds the context length"}, {}
        ending = {"done": True, "done_reason": "stop", "prompt_eval_count": tokens, "eval_count": 9}
        return 200, {"message": {"content": json.dumps(CAPTION)}, **ending}, {}

    return chat_server(respond, every_path=True)


def chats(requests):
    return [request for request in requests if "chat" in request.path]


def test_every_frame_gets_room_and_none_may_be_dropped(clips):
    with ollama() as (url, requests):
        caption(f"{url}/v1", clips)
    assert [r.path for r in requests] == ["/api/version", "/api/show", "/api/chat", "/api/chat"]
    for request in chats(requests):
        frames = sum("images" in message for message in request["messages"])
        assert frames in (6, 12) and request["options"]["num_ctx"] >= frames * 1024 + 2048
        assert request["truncate"] is request["shift"] is request["stream"] is False
    assert [each["windows"] for each in stored()] == [CAPTION["windows"]] * 2


def test_the_context_grows_until_the_frames_fit(clips):
    with ollama(a_frame=4000) as (url, requests):
        caption(url, clips / "street.mp4")
    assert [request["options"]["num_ctx"] for request in chats(requests)] == [12288, 24576]


def test_frames_that_the_model_cannot_hold_name_max_frames(clips):
    with ollama(most=4096) as (url, requests):
        assert "--max-frames" in caption(url, clips / "street.mp4", code=1).stderr
    assert len(chats(requests)) == 1 and not Path(STUDY).exists()


@pytest.mark.parametrize(
    ("able", "send", "words"),
    [(["completion"], "frames", "no vision"), (["vision"], "video", "--send frames")],
)
def test_footage_that_would_not_be_seen_is_not_sent(clips, able, send, words):
    with ollama(able) as (url, requests):
        assert words in caption(url, clips, "--send", send, code=1).stderr
    assert not chats(requests) and not Path(STUDY).exists()


def test_an_ollama_that_did_not_say_so_at_first_is_asked_again(clips):
    with ollama(busy=1) as (url, requests):
        caption(url, clips / "street.mp4")
    assert [request.path for request in chats(requests)] == ["/v1/chat/completions", "/api/chat"]


def test_a_judge_s_long_question_is_not_cut_and_needs_no_vision():
    with ollama(["completion"]) as (url, requests), closing(Judge(url, "m")) as judge:
        assert judge.ask_all(["word " * 9000], json.loads, 100) == [CAPTION]
    assert chats(requests)[0]["options"]["num_ctx"] > 9000


@pytest.mark.parametrize("more", [{}, {"version": "1.0"}])
def test_a_server_that_answers_every_path_alike_is_not_taken_for_ollama(clips, more):
    with chat_server(lambda _: (200, GOOD[1] | more, {}), every_path=True) as (url, requests):
        caption(url, clips)
    assert [request.path for request in chats(requests)] == ["/v1/chat/completions"] * 2
    assert len(stored()) == 2
