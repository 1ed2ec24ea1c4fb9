"""The real google-genai SDK, against a mock of Gemini's API."""

import json
import shutil
from base64 import urlsafe_b64decode
from importlib.metadata import distributions
from pathlib import Path

import pytest

from tests.commands import as_json
from tests.servers.asking.runs import CAPTION, STUDY, caption, pictures_in, stored
from tests.servers.mock import chat_server, fails
from tests.tagged import secrets_in, tagged_clip

pytestmark = pytest.mark.skipif(
    not any(distributions(name="google-genai")), reason="the gemini extra is not installed"
)
pytest.importorskip("pydantic_core", reason="Wine 8 cannot load it", exc_type=ImportError)
USAGE = {"promptTokenCount": 900, "candidatesTokenCount": 40, "thoughtsTokenCount": 60}
FILE = {"name": "files/abc", "uri": "files/abc/uri"}


def answers(text=None, finish="STOP"):
    parts = [{"text": "Let me look.", "thought": True}, {"text": text or json.dumps(CAPTION)}]
    candidate = {"content": {"parts": parts}, "finishReason": finish}
    return 200, {"candidates": [candidate], "usageMetadata": USAGE}, {}


def gemini(*responses, processed="ACTIVE"):
    waiting = iter(responses)

    def respond(request):
        if request.path == "/upload/v1/files":
            return 200, {}, {"x-goog-upload-url": f"http://{request.headers['Host']}/chunks"}
        if request.path == "/chunks":
            return 200, {"file": {**FILE, "state": "PROCESSING"}}, {"x-goog-upload-status": "final"}
        if request.path == "/v1/files/abc":
            return 200, {**FILE, "state": processed} if request.method == "GET" else {}, {}
        assert request.path == "/v1/models/zebra:generateContent"
        return next(waiting, answers())

    return chat_server(respond)


@pytest.fixture
def clip(clips):
    return shutil.copy(clips / "street.mp4", "улица.mp4")


@pytest.fixture
def uploading(monkeypatch):
    monkeypatch.setattr("capreview.servers.gemini.LARGEST_INLINE", 0)
    monkeypatch.setattr("capreview.servers.gemini.FIRST_POLL", 0)


def test_a_small_video_goes_inline_with_no_key_but_ours(clips, clip, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "another-service")
    with gemini(answers("{", "MAX_TOKENS")) as (url, requests):
        caption(url, clip, "--api", "gemini", "--fps", 2)
    video = requests[0]["contents"][0]["parts"][0]
    sent = urlsafe_b64decode(video["inlineData"]["data"])
    assert pictures_in(sent) == pictures_in((clips / "street.mp4").read_bytes())
    assert video["videoMetadata"] == {"fps": 2}
    assert "another-service" not in str(requests[0].headers)
    assert [r["generationConfig"]["maxOutputTokens"] for r in requests] == [2048, 8192]
    assert stored()[0]["windows"] == CAPTION["windows"]
    assert as_json("report", STUDY)["models"]["zebra"]["tokens_out"] == 200


@pytest.mark.parametrize(
    ("responses", "processed", "code"),
    [([], "ACTIVE", 0), ([fails(403)], "ACTIVE", 1), ([], "FAILED", 1)],
)
def test_an_upload_is_deleted_whatever_comes_of_it(clip, uploading, responses, processed, code):
    with gemini(*responses, processed=processed) as (url, requests):
        caption(url, clip, "--api", "gemini", code=code)
    assert [request.method for request in requests[:3]] == ["POST", "POST", "GET"]
    assert (requests[-1].method, requests[-1].path) == ("DELETE", "/v1/files/abc")


@pytest.mark.parametrize(
    "response",
    [(200, {"promptFeedback": {"blockReason": "SAFETY"}}, {}), answers("A man", "RECITATION")],
)
def test_a_block_counts_under_a_reason_of_its_own(clip, response):
    with gemini(response) as (url, _):
        caption(url, clip, "--api", "gemini", "--send", "frames")
    assert stored()[0]["failed"] == "blocked by the host's filter"


def test_throttling_is_waited_out(clip):
    with gemini(fails(429, details=[{"retryDelay": "0s"}]), fails(503)) as (url, requests):
        caption(url, clip, "--api", "gemini")
    assert len(requests) == 3


@pytest.mark.parametrize(
    "response",
    [
        fails(400, "API key not valid. Please pass a valid API key."),
        fails(429, "Quota exceeded.", details=[{"violations": [{"quotaId": "RequestsPerDay"}]}]),
    ],
)
def test_a_wrong_key_or_a_daily_quota_stops_at_once(clips, response):
    with gemini(response) as (url, requests):
        told = caption(url, clips, "--api", "gemini", code=1)
    assert len(requests) == 1 and response[1]["error"]["message"] in told.stderr


def test_a_page_that_is_not_gemini_s_leaves_the_clip(clip):
    with gemini((200, "<html>Welcome</html>", {})) as (url, _):
        assert "not Gemini's" in caption(url, clip, "--api", "gemini", code=1).stderr


def test_an_upload_has_no_tags_and_no_name(uploading):
    clip = tagged_clip(Path("at-the-clinic.mp4"))
    with gemini() as (url, requests):
        caption(url, clip, "--api", "gemini")
    assert pictures_in(requests[1].data) == pictures_in(clip.read_bytes())
    assert not any(secrets_in(r.data) or "clinic" in f"{r.headers}{r.data}" for r in requests)


def test_an_upload_goes_to_no_other_server(clip, uploading):
    with chat_server(lambda _: fails(500)) as (elsewhere, strays):
        answer = 200, {}, {"x-goog-upload-url": f"{elsewhere}/chunks"}
        with chat_server(lambda _: answer) as (url, _):
            caption(url, clip, "--api", "gemini", code=1)
    assert not strays


@pytest.mark.parametrize(
    "response",
    [
        answers("A man wal", "OTHER"),
        answers("A man wal", "FINISH_REASON_UNSPECIFIED"),
        answers("A man wal", "MALFORMED_RESPONSE"),
        (200, {}, {}),
    ],
)
def test_an_ending_that_says_nothing_of_the_model_is_asked_again(clip, response):
    with gemini(response) as (url, requests):
        caption(url, clip, "--api", "gemini")
    assert len(requests) == 2 and stored()[0]["windows"] == CAPTION["windows"]


def test_a_continuation_is_a_token_limit_that_the_sdk_does_not_follow(clip):
    response = answers("{", "CONTINUATION")
    response[1]["candidates"][0]["continuationToken"] = "YWJj"
    with gemini(response) as (url, requests):
        caption(url, clip, "--api", "gemini")
    assert [r["generationConfig"]["maxOutputTokens"] for r in requests] == [2048, 8192]


def test_a_closed_account_stops_the_run(clips):
    with gemini(answers(" ", "PUP_LIMITED_DISABLED")) as (url, requests):
        assert "account" in caption(url, clips, "--api", "gemini", code=1).stderr
    assert len(requests) == 1 and not Path(STUDY).exists()


@pytest.mark.parametrize(("options", "sent"), [((), None), (("--temperature", 0), 0)])
def test_the_temperature_is_gemini_s_own_unless_told(clip, options, sent):
    with gemini() as (url, requests):
        caption(url, clip, "--api", "gemini", *options)
    assert requests[0]["generationConfig"].get("temperature") == sent
    assert as_json("report", STUDY)["models"]["zebra"]["asked"][0]["temperature"] == sent


def test_a_preview_model_is_found_in_v1beta_unless_the_address_names_a_version(clip):
    with chat_server(lambda r: answers() if "/v1beta/" in r.path else fails(404)) as (url, _):
        caption(f"{url}/v1", clip, "--api", "gemini", code=1)
        caption(url, clip, "--api", "gemini")
    assert stored()[0]["windows"] == CAPTION["windows"]


def test_a_huge_reply_is_given_up(clip):
    with gemini((200, " " * 9_000_000, {})) as (url, _):
        assert "too large" in caption(url, clip, "--api", "gemini", code=1).stderr
