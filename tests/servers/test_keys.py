"""A key goes only to the server that it is for."""

import json
from pathlib import Path

import pytest

from tests.commands import call, write_lines
from tests.servers.asking.runs import GOOD, caption, copies
from tests.servers.mock import chat_server, fails, says

KEY, VARIABLE = "sk-0123456789abcdef", "CAPREVIEW_API_KEY"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv(VARIABLE, KEY)
    monkeypatch.setattr("capreview.servers.keys.HASH_ROUNDS", 10)


@pytest.fixture
def one(clips):
    return copies(clips, 1)


def sent(requests):
    return [request.headers["Authorization"] for request in requests]


def wants_a_key(request):
    return GOOD if request.headers["Authorization"] else fails(401, "Who are you?")


def outlook(url, folder, *options):
    return caption(url, folder, "--dry-run", *options, model="dry").stdout


def test_an_accepted_key_goes_to_no_other_server_unless_it_is_named(one):
    with chat_server(wants_a_key) as (first, own), chat_server(wants_a_key) as (second, others):
        caption(first, one)
        told = caption(second, one, model="okapi", code=1).stderr
        assert sent(others) == [None]
        assert first in told and f"--key-env {VARIABLE}" in told and "Who are you?" in told
        caption(second, one, "--key-env", VARIABLE, model="okapi")
        caption(second, one, model="wren", code=1)
        caption(f"{first}/api/v2", one, model="wren")
    assert sent(own) == [f"Bearer {KEY}"] * 2 and sent(others) == [None, f"Bearer {KEY}", None]
    files = [path for path in Path().rglob("*") if path.is_file()]
    assert not any(KEY in str(path) or KEY.encode() in path.read_bytes() for path in files)


def test_a_key_that_was_turned_down_or_only_forecast_is_still_free(one):
    with chat_server(lambda _: fails(401)) as (first, _), chat_server(wants_a_key) as (second, _):
        assert f"The key in {VARIABLE} would go" in outlook(first, one)
        caption(first, one, code=1)
        caption(second, one)
        assert "No key would go" in outlook(first, one)


def test_each_key_has_its_own_server_whatever_its_variable(one, monkeypatch):
    with chat_server(wants_a_key) as (first, _), chat_server(wants_a_key) as (second, _):
        caption(first, one)
        monkeypatch.setenv("SECOND", "sk-another-key")
        caption(second, one, "--key-env", "SECOND", model="okapi")
        assert "No key would go" in outlook(second, one)
        monkeypatch.setenv(VARIABLE, "sk-another-key")
        assert "No key" in outlook(first, one) and "No key" not in outlook(second, one)


@pytest.mark.parametrize(
    ("url", "goes"),
    [
        ("http://gpu.example:8000", False),
        ("http://localhost.example", False),
        ("http://127.0.0.1.example", False),
        ("http://192.0.2.7", False),
        ("https://gpu.example", True),
        ("http://LOCALHOST:8000", True),
        ("http://[::1]:8000", True),
    ],
)
def test_no_key_would_cross_the_network_in_the_clear(one, url, goes):
    told = outlook(url, one)
    assert ("No key would go" not in told) == goes == ("plain http" not in told)
    assert f"The key in {VARIABLE} would go" in outlook(url, one, "--key-env", VARIABLE)


def test_a_provider_takes_its_key_back_from_a_server_on_this_computer(one):
    import httpx

    from capreview.servers.keys import KeySource, ServerKey

    with chat_server(lambda _: GOOD) as (local, _):
        caption(local, one)
    assert "No key" in outlook("https://a.example", one)
    for provider in ("https://a.example", "https://b.example"):
        ServerKey(KeySource(VARIABLE, VARIABLE), httpx.URL(provider)).note_accepted()
    assert "No key" not in outlook("https://A.example:443/v1", one)
    assert "No key" in outlook("https://b.example", one) and "No key" in outlook(local, one)


def test_a_variable_that_is_not_set_is_refused_without_repeating_a_key(one):
    assert "NOWHERE" in caption("http://localhost:9", one, "--key-env", "NOWHERE", code=1).stderr
    assert KEY not in caption("http://localhost:9", one, "--key-env", KEY, code=1).stderr


def test_a_judge_s_key_keeps_to_its_server(monkeypatch):
    monkeypatch.setenv("CAPREVIEW_JUDGE_KEY", KEY)
    items = [{"Tags": "object", "Question": "A gate?"}]
    lists = write_lines("lists.jsonl", [{"id": "yard", "instance_checklist": items}])
    captions = write_lines("c.jsonl", [{"clip": "yard", "model": "m", "overview": "A gate."}])

    def judged(*options):
        with chat_server(lambda _: says(json.dumps({}))) as (url, requests):
            asked = ["--judge", url, "--judge-model", "owl", "-o", "verdicts", *options]
            told = call("score", "checklist", lists, captions, *asked)
        assert requests, told.output
        return set(sent(requests))

    assert [judged(), judged(), judged("--key-env", VARIABLE)] == [
        {f"Bearer {KEY}"},
        {None},
        {f"Bearer {KEY}"},
    ]


def test_one_key_does_not_go_to_two_further_servers_of_a_draft(one, monkeypatch):
    monkeypatch.setenv("CAPREVIEW_OTHER_API_KEY", "sk-another-key")
    draft = ["reference", "draft", "--clips", one, "-o", "r.jsonl", "--model", "zebra", "--dry-run"]
    draft += ["--server", "http://gpu.example", "--evaluator", "owl@https://a.example"]
    told = call(*draft).stdout
    assert "No key would go to http://gpu.example" in told
    assert "CAPREVIEW_OTHER_API_KEY would go to https://a.example" in told
    draft += ["--evaluator", "wren@https://b.example"]
    assert (refusal := call(*draft)).exit_code == 1 and "--other-key-env" in refusal.stderr
    assert call(*draft, "--other-key-env", "CAPREVIEW_OTHER_API_KEY").exit_code == 0
