"""The judge's commands, against servers that behave as the real ones are documented to."""

import json
import shutil
import ssl
import subprocess
import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest

from tests.commands import call
from tests.scoring.samples import checklist_files, structured_files
from tests.servers.mock import chat_server, fails, says

QUESTIONS = 4


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that each retry would have waited."""
    asked, wait = [], threading.Event.wait

    def noted(event, timeout=None):
        if timeout:
            asked.append(timeout)
        return wait(event, timeout and 0)

    monkeypatch.setattr(threading.Event, "wait", noted)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return asked


def judge(url, jobs=1):
    server = ("--judge", url, "--judge-model", "j", "--jobs", jobs)
    return call("score", "checklist", *checklist_files(), *server, "-o", "v.jsonl", "--json")


def yeses(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["models"]["quokka"]["summary"]["yes1"]


def refusal(result):
    assert result.exit_code == 1 and not Path("v.jsonl").exists(), result.output
    return " ".join(result.stderr.split())


def at_first(response):
    responses = iter([response])
    return lambda request: next(responses, says("yes"))


def openai_reasoning(request):
    if "max_tokens" in request:
        message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        return fails(400, message, param="max_tokens", code="unsupported_parameter")
    if "temperature" in request:
        return fails(400, "Only the default (1) value is supported.", param="temperature")
    return says("yes") if request["max_completion_tokens"] > 1000 else says(None, "length")


@pytest.mark.parametrize("jobs", [1, 4])
def test_a_reasoning_model_is_asked_as_it_demands(jobs):
    with chat_server(openai_reasoning) as (url, requests):
        assert yeses(judge(url, jobs)) == QUESTIONS
    assert len(requests) <= QUESTIONS + 3 * jobs


def test_only_the_field_that_is_rejected_is_left_out():
    def respond(request):
        deprecated = fails(400, "`temperature` is deprecated for this model.")
        return deprecated if "temperature" in request else says("yes")

    with chat_server(respond) as (url, requests):
        assert yeses(judge(url)) == QUESTIONS
    assert set(requests[-1]) == {"model", "messages", "max_tokens"}


def test_other_servers_get_only_the_fields_that_they_all_obey():
    too_long = fails(400, "'max_tokens' or 'max_completion_tokens' is too large: 64.")
    with chat_server(at_first(too_long)) as (url, requests):
        assert judge(url).exit_code == 0
    assert all(set(r) == {"model", "messages", "max_tokens", "temperature"} for r in requests)


@pytest.mark.parametrize(
    "cut_off",
    [
        says("Okay, the user asks whether", "length"),
        says("<think>Okay", "length"),
        fails(400, "Could not finish because max_tokens or model output limit was reached."),
    ],
)
def test_a_reply_cut_off_in_its_reasoning_is_given_room(cut_off):
    def respond(request):
        return says("Okay. No?</think>yes") if request["max_tokens"] > 1000 else cut_off

    with chat_server(respond) as (url, _):
        assert yeses(judge(url)) == QUESTIONS


@pytest.mark.parametrize(
    ("response", "shown"),
    [
        (fails(400, "No such model."), '400, "No such model."'),
        ((422, {"detail": "Unexpected keys"}, {}), '422, "Unexpected keys"'),
        ((500, {"error": "out of memory"}, {}), '500, "out of memory"'),
        ((200, "<html>Sign in</html>", {}), "Sign in"),
        (says("Bananas."), "Bananas."),
        (says("On and on", "length"), "cut off at 4,000 tokens"),
    ],
)
def test_with_nothing_judged_it_fails_in_the_servers_words(response, shown):
    with chat_server(lambda request: response) as (url, _):
        assert shown in refusal(judge(url))
        server = ("--judge", url, "--judge-model", "j")
        assert shown in refusal(call("score", "structured", *structured_files(), *server))


def test_with_one_item_unjudged_the_warning_has_the_servers_words():
    with chat_server(at_first(fails(400, "Overflow."))) as (url, _):
        result = judge(url)
    assert result.exit_code == 0 and "Overflow." in result.stderr


@pytest.mark.parametrize("status", [200, 400, 401, 402, 500])
@pytest.mark.parametrize("lead", [0, 140, 285])
def test_a_key_that_the_server_repeats_is_not_shown(status, lead, monkeypatch):
    key = "sk-hush-0123456789-0123456789"
    monkeypatch.setenv("CAPREVIEW_JUDGE_KEY", key)
    words = "x" * lead + key
    with chat_server(lambda _: says(words) if status == 200 else fails(status, words)) as (url, _):
        assert "sk-h" not in refusal(judge(url))


def test_a_secret_in_the_address_is_not_shown():
    with chat_server(lambda request: fails(401, "hush-word, hush-query")) as (url, _):
        secret = url.replace("//", "//me:hush-word@") + "?key=hush-query"
        assert "hush" not in refusal(judge(secret))
        assert "hush" not in refusal(judge(secret.replace("http", "htp")))


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "2500", "Retry-After": "9"}, 2.5),
        ({"Retry-After": "7.5"}, 7.5),
        ({"Retry-After": "86400"}, 60),
        ({"Retry-After": "nan", "retry-after-ms": "soon"}, 1),
    ],
)
def test_it_waits_as_long_as_the_server_asks(headers, seconds, pauses):
    with chat_server(at_first(fails(429, headers=headers))) as (url, _):
        assert yeses(judge(url)) == QUESTIONS
    assert pauses == [seconds]


def test_it_waits_until_the_date_that_the_server_names(pauses):
    def respond(request):
        date = formatdate(time.time() + 40, usegmt=True)
        return says("yes") if pauses else fails(503, headers={"Retry-After": date})

    with chat_server(respond) as (url, _):
        assert yeses(judge(url)) == QUESTIONS
    assert 20 < pauses[0] <= 40


def test_a_request_is_not_repeated_against_the_servers_word():
    with chat_server(lambda _: fails(500, headers={"x-should-retry": "false"})) as (url, requests):
        refusal(judge(url))
    assert len(requests) == QUESTIONS


def gemini(quota, message="Quota exceeded, limit: 10"):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": "36s"}]
    return 429, [{"error": {"code": 429, "message": message, "details": details}}], {}


@pytest.mark.parametrize(
    "spent",
    [
        fails(429, type="insufficient_quota"),
        fails(429, code="credit_balance_exhausted"),
        fails(429, code="project_spend_limit_exceeded"),
        fails(429, code="organization_usage_limit_exceeded"),
        fails(402),
        fails(429, details={"error_code": "workspace_spend_limit_reached"}),
        fails(400, code="Arrearage"),
        gemini("GenerateRequestsPerDayPerProject"),
        gemini("GenerateRequestsPerMinute", "Quota exceeded, limit: 0, model: j"),
    ],
)
def test_a_spent_quota_stops_the_run_at_once(spent):
    with chat_server(lambda request: spent) as (url, requests):
        assert "quota is spent" in refusal(judge(url))
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("throttled", "seconds"),
    [
        (fails(429, "Allocated quota exceeded.", type="insufficient_quota"), 1),
        (fails(429, "Over quota: see help.aliyun.com.", code="insufficient_quota"), 1),
        (gemini("GenerateRequestsPerMinute"), 36),
    ],
)
def test_mere_throttling_is_waited_out(throttled, seconds, pauses):
    with chat_server(at_first(throttled)) as (url, _):
        assert yeses(judge(url)) == QUESTIONS
    assert pauses == [seconds]


@pytest.fixture
def tls():
    """A server's side of TLS. Its certificate is `own/cert.pem`, and is listed in that folder."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")

    def openssl(words):
        return subprocess.run(["openssl", *words.split()], check=True, capture_output=True).stdout

    Path("own").mkdir()
    Path("req.cnf").write_text("[req]\ndistinguished_name = none\n[none]\n")
    openssl(
        "req -config req.cnf -addext basicConstraints=critical,CA:TRUE "
        "-x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out own/cert.pem "
        "-subj /CN=own -addext subjectAltName=IP:127.0.0.1"
    )
    name = openssl("x509 -hash -noout -in own/cert.pem").decode().strip()
    shutil.copy("own/cert.pem", f"own/{name}.0")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("own/cert.pem", "key.pem")
    return context


@pytest.mark.parametrize(
    ("variable", "value"), [("SSL_CERT_FILE", "own/cert.pem"), ("SSL_CERT_DIR", "own")]
)
def test_a_named_authority_is_trusted_and_no_proxy_is_used(variable, value, tls, monkeypatch):
    with (
        chat_server(lambda request: says("yes"), tls) as (url, _),
        chat_server(lambda request: says("no")) as (proxy, _),
    ):
        for name in ("https_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert "certificate is not trusted" in refusal(judge(url))
        monkeypatch.setenv(variable, value)
        assert yeses(judge(url)) == QUESTIONS


def test_an_unreadable_file_of_authorities_is_named(tls, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "absent.pem")
    with chat_server(lambda request: says("yes"), tls) as (url, _):
        assert "no certificate can be read from absent.pem" in refusal(judge(url))
