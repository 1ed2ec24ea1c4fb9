"""Whose failure each is, and that nothing is paid for twice."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.commands import as_json
from tests.processes import posix_only
from tests.servers.asking.runs import (
    GOOD,
    STUDY,
    arguments,
    caption,
    copies,
    in_turn,
    parts,
    stored,
)
from tests.servers.mock import chat_server, fails, says


@pytest.fixture
def clip(clips):
    return clips / "street.mp4"


@pytest.mark.parametrize(
    ("response", "reason", "reply"),
    [
        (says(None, refusal="Not that."), "refused", "Not that."),
        (says("I’m sorry, but I can’t help."), "refused", "I’m sorry, but I can’t help."),
        (says(" "), "empty reply", " "),
        (says("{}"), "unreadable reply", "{}"),
        (says('{"windows": [{"start": "x"'), "unreadable reply", '{"windows": [{"start": "x"'),
    ],
)
def test_the_model_s_failure_is_kept_and_asked_again_only_if_told(clip, response, reason, reply):
    with chat_server(in_turn(response)) as (url, requests):
        caption(url, clip)
        caption(url, clip)
        assert len(requests) == 1
        assert stored() == [{"clip": "street", "model": "zebra", "failed": reason}]
        assert as_json("history", STUDY, "street", "--reply") == [reply]
        caption(url, clip, "--retry-failed")
    assert stored()[0]["overview"] == "Stripes flicker."


def test_a_description_that_admits_a_doubt_is_no_refusal(clip):
    words = "I can't make out the sign, but a bus passes."
    with chat_server(in_turn(says(words))) as (url, _):
        assert "--each-window" in caption(url, clip).stderr
    assert stored()[0]["overview"] == words


def test_a_reply_that_was_cut_off_gets_more_room_and_so_do_later_clips(clips):
    def respond(request):
        return GOOD if request["max_tokens"] > 3000 else says('{"overview": "Str', "length")

    with chat_server(respond) as (url, requests):
        caption(url, clips)
    assert [request["max_tokens"] for request in requests] == [2048, 8192, 8192]
    assert as_json("report", STUDY)["models"]["zebra"]["tokens_in"] == 1500


def test_a_model_that_never_ends_fails_and_no_try_is_repeated(clip):
    first, *later = (says("and then", "length", (1000, n)) for n in (2048, 8192, 32768))
    with chat_server(in_turn(first, fails(400), *later)) as (url, requests):
        caption(url, clip, code=1)
        caption(url, clip)
    assert [request["max_tokens"] for request in requests] == [2048, 8192, 8192, 32768]
    assert "cut off" in stored()[0]["failed"]


@pytest.mark.parametrize("status", [408, 429, 500, 503])
def test_our_failure_is_tried_again_and_then_left_for_the_next_run(clips, status):
    with chat_server(in_turn(*[fails(status, "Later.")] * 5)) as (url, requests):
        told = caption(url, clips, code=1)
        assert len(requests) == 6 and "street" in told.stderr and "Later." in told.stderr
        assert [each["clip"] for each in stored()] == ["yard"]
        caption(url, clips)
    assert len(requests) == 7 and not any("failed" in each for each in stored())


def test_a_time_out_is_ours(clip):
    over = threading.Event()
    with chat_server(lambda request: over.wait() and GOOD) as (url, _):
        told = caption(url, clip, "--timeout", 0.03, code=1)
        over.set()
    assert "timed out" in told.stderr and not Path(STUDY).exists()


def test_a_server_that_is_down_is_given_up(clips):
    folder = copies(clips, 12)
    with chat_server(lambda request: fails(400, "Too many images.")) as (url, requests):
        assert "Too many images." in caption(url, folder, "--fps", 0.1, code=1).stderr
    assert len(requests) == 8
    assert "the connection failed" in caption(url, folder, code=1).stderr


def test_clips_that_got_no_reply_do_not_hold_up_the_next_run(clips, monkeypatch):
    monkeypatch.setattr("capreview.servers.asking.runner.UNANSWERED_IN_A_ROW", 1)
    folder = copies(clips, 3)
    with chat_server(in_turn(GOOD, fails(400), GOOD, fails(400))) as (url, _):
        caption(url, folder, code=1)
        caption(url, folder, code=1)
    assert [each["clip"] for each in stored()] == ["c00", "c02"]


@pytest.mark.parametrize(
    "response",
    [
        fails(401, "Incorrect API key provided."),
        fails(404, "The model `zebra` does not exist."),
        fails(400, "model 'zebra' not found"),
        fails(429, "You exceeded your current quota.", type="insufficient_quota"),
        fails(400, "Your account is in arrears.", code="Arrearage"),
        fails(402, "Add credit."),
    ],
)
def test_a_wrong_key_or_model_or_a_spent_quota_stops_at_once(clips, response):
    with chat_server(lambda request: response) as (url, requests):
        told = caption(url, clips, code=1)
    assert len(requests) == 1 and response[1]["error"]["message"] in told.stderr
    assert not Path(STUDY).exists()


def test_a_rejected_parameter_is_adapted_once_and_remembered(clips):
    def respond(request):
        if "max_tokens" in request:
            return fails(400, "Unsupported parameter: 'max_tokens'.", param="max_tokens")
        if "temperature" in request:
            return fails(400, "Only the default (1) is supported.", param="temperature")
        if "media_io_kwargs" in request:
            return 422, {"detail": "Unexpected fields in the request: {'media_io_kwargs'}"}, {}
        return GOOD

    options = ("--send", "video", "--fps", 4)
    with chat_server(respond) as (url, requests):
        caption(url, clips, *options, "--limit", 1)
        caption(url, clips, *options)
    assert len(requests) == 5 and requests[0]["media_io_kwargs"] == {"video": {"fps": 4}}
    assert requests[-1]["max_completion_tokens"] == 2048 and parts(requests[-1])[0]["fps"] == 4
    assert as_json("report", STUDY)["models"]["zebra"]["asked"][0]["temperature"] is None


def test_a_server_that_allows_less_room_sets_its_own_limit(clip):
    with chat_server(in_turn(fails(400, "max_tokens is too large"))) as (url, sent):
        caption(url, clip)
    assert not {"max_tokens", "max_completion_tokens"} & sent[1].keys()


def stopped_at_the_third_request(folder, stop):
    """Returns how many requests the stopped run and the next one made together."""
    reached, go_on = threading.Event(), threading.Event()

    def respond(request):
        if len(requests) == 3:
            reached.set()
            go_on.wait(60)
        return GOOD

    with chat_server(respond) as (url, requests):
        command = [sys.executable, "-m", "capreview", *arguments(url, folder, "--jobs", "1")]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            assert reached.wait(60)
            stop(process)
            go_on.set()
            process.communicate()
        assert process.returncode
        kept = len(stored())
        caption(url, folder)
    assert len(stored()) == 5
    return kept, len(requests)


def test_a_kill_loses_only_the_reply_on_its_way(clips):
    def kill(process):
        process.kill()
        process.wait()

    assert stopped_at_the_third_request(copies(clips, 5), kill) == (2, 6)


@posix_only
def test_ctrl_c_waits_for_the_reply_on_its_way(clips):
    def interrupt(process):
        process.send_signal(signal.SIGINT)
        assert "Stopping" in process.stderr.readline()

    assert stopped_at_the_third_request(copies(clips, 5), interrupt) == (3, 5)
