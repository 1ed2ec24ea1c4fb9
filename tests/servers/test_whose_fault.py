"""What each kind of server does when it gives no caption, and whose failure that is."""

import gzip
import json
import threading
from itertools import repeat
from pathlib import Path

import pytest

from tests.commands import as_json, call
from tests.servers.asking.conftest import no_waiting  # noqa: F401
from tests.servers.asking.runs import CAPTION, GOOD, STUDY, caption, in_turn, stored
from tests.servers.mock import chat_server, fails, says

FILTERED = "blocked by the host's filter"


@pytest.fixture
def clip(clips):
    return clips / "street.mp4"


def results():
    return [each.get("failed", "caption") for each in stored()] if Path(STUDY).exists() else []


def endless(most=10**6):
    return lambda request: says("and", "length", (1000, min(most, request["max_tokens"])))


def rooms(requests):
    return [request["max_tokens"] for request in requests]


@pytest.mark.parametrize("tokens", [0, 300, 3000])
def test_a_full_context_is_ours_and_names_max_frames(clip, tokens):
    with chat_server(endless(tokens)) as (url, requests):
        told = caption(url, clip, code=1).stderr
    assert "--max-frames" in told and not results() and rooms(requests) == [2048, 8192]


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (fails(400, "Too long.", type="exceed_context_size_error"), "--max-frames"),
        (fails(400, "prompt is too long: 210000 tokens > 200000 maximum"), "--max-frames"),
        (fails(400, "At most 4 image(s) may be provided in one prompt."), "--max-frames"),
        (fails(413), "--max-frames"),
        (fails(500, "Context size has been exceeded."), "--jobs 1"),
        ((200, iter([b"{"]), {"Content-Length": 99}), "--jobs 1"),
    ],
)
def test_too_much_for_the_server_says_what_to_lower(clip, response, advice):
    with chat_server(lambda _: response) as (url, _):
        assert advice in caption(url, clip, code=1).stderr
    assert not results()


@pytest.mark.parametrize(
    "response",
    [
        says("A man wal", "abort"),
        says("", "abort"),
        says("A man wal", "error"),
        says("A man wal", "insufficient_system_resource"),
        says("", None, (0, 0)),
        says("", "stop", (1000, 0)),
        says(None, None, reasoning_content="Let me see"),
        (200, {"choices": []}, {}),
        (200, {"error": {"code": 429, "message": "Rate limited."}}, {}),
    ],
)
def test_a_reply_that_the_server_broke_off_is_asked_again_and_never_kept(clip, response):
    with chat_server(in_turn(*[response] * 5)) as (url, requests):
        caption(url, clip, code=1)
        assert not results() and len(requests) == 4
        caption(url, clip)
    assert stored()[0]["windows"] == CAPTION["windows"]


@pytest.mark.parametrize(
    "response",
    [
        fails(403, 'It requires moderation. Your input was flagged for "violence".'),
        fails(403, "No.", metadata={"reasons": ["violence"], "flagged_input": "Frame"}),
        fails(400, "The response was filtered.", code="content_filter"),
        fails(400, "Inappropriate.", code="DataInspectionFailed"),
        says("A man", "content_filter"),
    ],
)
def test_a_host_s_filter_has_a_reason_of_its_own_and_stops_nothing(clips, response):
    with chat_server(in_turn(response)) as (url, _):
        caption(url, clips)
    assert sorted(results()) == [FILTERED, "caption"]


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        (
            " of 4096 tokens. You requested a total of 5048 tokens: 3000 tokens from the input "
            "messages and 2048 tokens for the completion.",
            [2048, 1095],
        ),
        (".", [2048, 1024]),
    ],
)
def test_less_room_is_asked_for_where_the_context_is_short_of_it(clip, numbers, expected):
    too_much = fails(400, f"Requested token count exceeds the maximum context length{numbers}")
    with chat_server(lambda r: too_much if r["max_tokens"] > 1095 else GOOD) as (url, requests):
        caption(url, clip)
    assert rooms(requests) == expected and results() == ["caption"]


def test_a_reply_cut_off_in_what_the_context_left_is_ours(clip):
    too_much = fails(400, "Requested token count exceeds the model's maximum context length.")
    with chat_server(lambda r: too_much if r["max_tokens"] > 1500 else endless()(r)) as (url, _):
        assert "--max-frames" in caption(url, clip, code=1).stderr
    assert not results()


@pytest.mark.parametrize(
    "words",
    [
        "max_tokens is too large: 8192. This model supports at most 4096 completion tokens.",
        "max_tokens: 8192 > 4,096, which is the maximum for claude-3-haiku-20240307",
        "maxOutputTokens is 8192 but the range is from 1 (inclusive) to 4097 (exclusive).",
    ],
)
def test_the_most_that_a_server_names_is_asked_for(clips, words):
    def respond(request):
        return fails(400, words) if request["max_tokens"] > 4096 else endless()(request)

    with chat_server(respond) as (url, requests):
        caption(url, clips)
    assert rooms(requests) == [2048, 8192, 4096, 2048, 4096]
    assert all("cut off" in result for result in results())


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_an_answer_given_as_reasoning_is_kept_unless_it_was_cut_off(clip, field):
    thinking = says(None, "length", (1000, 2048), **{field: "A bus, or is it"})
    with chat_server(in_turn(thinking, says(None, **{field: json.dumps(CAPTION)}))) as (url, _):
        caption(url, clip)
    assert [each["overview"] for each in stored()] == [CAPTION["overview"]]


@pytest.mark.parametrize("options", [(), ("--send", "video")])
def test_too_few_prompt_tokens_stop_the_run_with_nothing_kept(clips, options):
    with chat_server(lambda _: says(json.dumps(CAPTION), tokens=(150, 50))) as (url, requests):
        told = caption(url, clips, *options, code=1).stderr
    assert "vision model" in told and len(requests) == 1 and not Path(STUDY).exists()


def test_too_few_prompt_tokens_stop_a_draft(clips):
    with chat_server(lambda _: says("{}", tokens=(150, 50))) as (url, requests):
        server = ("--model", "m", "--server", url, "--jobs", 1)
        told = call("reference", "draft", "--clips", clips, "-o", "r.json", *server)
    assert told.exit_code == 1 and "--max-frames" in told.stderr and len(requests) == 1


@pytest.mark.parametrize(
    "usage",
    [
        None,
        {"prompt_tokens": 0, "completion_tokens": 0},
        {"prompt_tokens": 170 + 6 * 64},
        {"prompt_tokens": 3, "cache_read_input_tokens": 900},
        {"prompt_tokens": 3, "prompt_tokens_details": {"cached_tokens": 900}},
    ],
)
def test_a_sparing_model_a_cache_or_no_count_is_no_sign_of_dropped_frames(clip, usage):
    with chat_server(lambda _: (200, {**GOOD[1], "usage": usage}, {})) as (url, _):
        caption(url, clip)
    assert results() == ["caption"]


def test_footage_that_was_seen_once_may_come_from_a_cache_uncounted(clip):
    cached = says(json.dumps(CAPTION), tokens=(1, 50))
    with chat_server(in_turn(says("and", "length", (1000, 2048)), cached)) as (url, _):
        caption(url, clip)
    assert results() == ["caption"]


def test_blanks_do_not_outlast_the_time_out(clip):
    over = threading.Event()

    def blanks():
        while not over.wait(0.01):
            yield b" "

    with chat_server(lambda _: (200, blanks(), {})) as (url, _):
        told = caption(url, clip, "--timeout", 0.2, code=1).stderr
        over.set()
    assert "timed out" in told


@pytest.mark.parametrize("packed", [False, True])
def test_a_huge_reply_is_given_up(clip, packed):
    body = iter([gzip.compress(b" " * 20_000_000)]) if packed else repeat(b" " * 65536)
    headers = {"Content-Encoding": "gzip"} if packed else {}
    with chat_server(lambda _: (200, body, headers)) as (url, requests):
        assert "too large" in caption(url, clip, code=1).stderr
    assert len(requests) == 1


def test_a_compressed_reply_is_read(clip):
    body = iter([gzip.compress(json.dumps(GOOD[1]).encode())])
    with chat_server(lambda _: (200, body, {"Content-Encoding": "gzip"})) as (url, _):
        caption(url, clip)
    assert results() == ["caption"]


@pytest.mark.parametrize(("given", "sent"), [(None, 0), ("0.7", 0.7), ("server", None)])
def test_the_temperature_is_sent_and_recorded(clip, given, sent):
    with chat_server(in_turn()) as (url, requests):
        caption(url, clip, *(("--temperature", given) if given else ()))
    assert requests[0].get("temperature") == sent
    assert as_json("report", STUDY)["models"]["zebra"]["asked"][0]["temperature"] == sent


def test_a_temperature_that_was_asked_for_is_never_dropped(clip):
    with chat_server(in_turn(fails(400, "No.", param="temperature"))) as (url, requests):
        assert "--temperature server" in caption(url, clip, "--temperature", 1, code=1).stderr
        caption(url, clip, "--temperature", "nan", code=2)
    assert len(requests) == 1
