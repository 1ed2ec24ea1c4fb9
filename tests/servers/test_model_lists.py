"""Asking a server which models it has."""

import pytest

from capreview.core.errors import Refusal
from capreview.servers.asking.asker import models_at
from capreview.servers.asking.options import ServerOptions
from tests.servers.mock import chat_server, fails

KEY = "sk-listing-0123456789"
BLIND = {"id": "blind", "architecture": {"input_modalities": ["text"]}}


def serving(path, body):
    return chat_server(lambda asked: (200, body, {}) if asked.path == path else fails(404))


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/models", {"data": [{"id": "m10"}, {"id": "m2"}, BLIND, {"id": 3}, "x", {"id": KEY}]}),
        ("/v1/models", [{"id": "m10"}, {"id": "m2"}]),
        ("/api/tags", {"models": [{"name": "m2"}, {"name": "m10"}]}),
    ],
)
def test_the_names_come_in_order_without_those_that_cannot_see(path, body):
    with serving(path, body) as (url, _):
        assert models_at(ServerOptions(url, "", key=KEY)) == ["m2", "m10"]


def test_gemini_lists_those_that_generate():
    pytest.importorskip("google.genai")
    kinds = {"flash": "generateContent", "embedder": "embedContent"}
    models = [{"name": f"models/{n}", "supportedGenerationMethods": [m]} for n, m in kinds.items()]
    with serving("/v1beta/models?pageSize=1000", {"models": models}) as (url, requests):
        assert models_at(ServerOptions(url, "", "gemini", key=KEY)) == ["flash"]
    assert requests[0].headers["x-goog-api-key"] == KEY


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (fails(401, f"{KEY} is wrong."), "Check the key"),
        ((200, "<html>", {}), "no list"),
        (fails(404), "type the model's name"),
    ],
)
def test_no_list_is_refused_with_the_way_on_and_without_the_key(response, words):
    with chat_server(lambda _: response) as (url, _), pytest.raises(Refusal, match=words) as told:
        models_at(ServerOptions(url, "", key=KEY))
    assert KEY not in str(told.value)


def test_the_variable_s_key_stays_with_the_server_that_first_listed_with_it(monkeypatch):
    monkeypatch.setenv("CAPREVIEW_API_KEY", KEY)
    listing = "/v1/models", {"data": []}
    with serving(*listing) as (first, asked_first), serving(*listing) as (second, asked_second):
        for url in (first, second):
            models_at(ServerOptions(url, "", key=""))
    sent = [asked[0].headers["Authorization"] for asked in (asked_first, asked_second)]
    assert sent == [f"Bearer {KEY}", None]
