"""Asking a model on an OpenAI-compatible server, with the fields that it turns out to take."""

import json
import threading
from base64 import b64encode
from dataclasses import replace
from typing import Any

import httpx

from capreview.servers.connection import base_address, open_client
from capreview.servers.endings import ended_reply
from capreview.servers.error_responses import ErrorResponse, read_error
from capreview.servers.keys import KeySource
from capreview.servers.listings import names_in
from capreview.servers.messages import Content, JpegPart, MessagePart, Reply, Unfinished, VideoPart
from capreview.servers.ollama import OllamaModel, ollama_at
from capreview.servers.server import ANY_LIMIT, ModelServer

FITS_ANY_CONTEXT = 4000
"""A size of text, in bytes, so short that Ollama would drop none of the message."""


class ChatServer(ModelServer):
    """A model behind a `chat/completions` endpoint, or behind Ollama's own API."""

    def __init__(self, url: str, model: str, key: KeySource, timeout: float) -> None:
        address = base_address(url)
        super().__init__(address, model, key)
        if address.userinfo:  # They go in the header that a key would.
            self.key.give_way()
        self.endpoint = address.copy_with(path=f"{address.path}/chat/completions")
        self._client = open_client(address, self.key.value, timeout)
        self._address, self._detecting = address, threading.Lock()
        self._ollama: OllamaModel | None = None
        self._times_detected = 0
        self._wants_detecting = True

    def close(self) -> None:
        super().close()
        self._client.close()

    def _exchange(
        self, content: Content, most_tokens: int | None, without: frozenset[str]
    ) -> Reply | ErrorResponse:
        is_short = isinstance(content, str) and len(json.dumps(content)) <= FITS_ANY_CONTEXT
        if ollama := self._ollama if is_short else self._detected_ollama():
            return ollama.exchange(content, most_tokens, self._temperature(without))
        is_first_look = self._times_detected == 1 and not is_short
        parts = content if isinstance(content, str) else [_part(p, without) for p in content]
        optional = {
            _limit_field(without): most_tokens,
            "temperature": self._temperature(without),
            "media_io_kwargs": None if "media_io_kwargs" in without else _sampling(content),
        }
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": parts}],
            **{name: v for name, v in optional.items() if v is not None},
        }
        response = self._client.post(
            self.endpoint, content=json.dumps(body), headers={"Content-Type": "application/json"}
        )
        if is_first_look and b'"fp_ollama"' in response.content:
            # It may have been too busy to say what it is, and this reply may be to a part only.
            self._wants_detecting = True
            raise Unfinished("it is Ollama, but its own API did not answer")
        return (response.status_code == 200 and _reply_in(response)) or read_error(response)

    def _listing(self) -> list[str] | ErrorResponse:
        """An Ollama that has no `/v1/models` is asked by its own API."""
        address = self._address
        response = self._client.get(address.copy_with(path=f"{address.path}/models"))
        if response.status_code == 404 and address.path.endswith("/v1"):
            tags = f"{address.path.removesuffix('/v1')}/api/tags"
            response = self._client.get(address.copy_with(path=tags))
        names = names_in(response)
        return read_error(response) if names is None else names

    def _detected_ollama(self) -> OllamaModel | None:
        with self._detecting:
            if self._wants_detecting and not self._ollama:
                self._ollama = ollama_at(self._client, self._address, self.model)
                self._wants_detecting = False
                self._times_detected += 1
            return self._ollama

    def _blamed(self, failure: ErrorResponse, without: frozenset[str]) -> str | None:
        if "max_tokens" not in without and failure.lacks("max_tokens"):
            return "max_tokens"
        for field in ("temperature", "media_io_kwargs", "fps"):
            if field not in without and failure.rejects(field):
                return field
        return ANY_LIMIT if failure.rejects(_limit_field(without)) else None


def _limit_field(without: frozenset[str]) -> str:
    """The field that limits a reply. Some servers ignore the newer name, so the older is first."""
    return "max_completion_tokens" if "max_tokens" in without else "max_tokens"


def _part(part: MessagePart, without: frozenset[str]) -> dict[str, object]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if isinstance(part, JpegPart):
        return {"type": "image_url", "image_url": {"url": _data_url("image/jpeg", part.data)}}
    with part.source.open() as file:
        url = _data_url(part.mime_type, file.read())
    rate = {"fps": part.fps} if part.fps and "fps" not in without else {}  # DashScope's.
    return {"type": "video_url", "video_url": {"url": url}, **rate}


def _data_url(mime_type: str, data: bytes) -> str:
    return f"data:{mime_type};base64,{b64encode(data).decode()}"


def _sampling(content: Content) -> dict[str, object] | None:
    """How vLLM is told to sample a video."""
    for part in content:
        if isinstance(part, VideoPart) and (part.fps or part.max_frames):
            wanted = {"fps": part.fps, "num_frames": part.max_frames}
            return {"video": {name: value for name, value in wanted.items() if value}}
    return None


def _reply_in(response: httpx.Response) -> Reply | None:
    try:
        body = response.json()
        if body.get("error") and not body.get("choices"):
            return None
        choice, usage = (body["choices"] or [{}])[0], body.get("usage") or {}
        message, finish = choice.get("message") or {}, choice.get("finish_reason")
        refusal = _text_of(message.get("refusal"))
        reply = ended_reply(
            "error" if choice.get("error") else "refusal" if refusal else finish,
            _text_of(message.get("content")) or refusal,
            reasoning=_text_of(message.get("reasoning_content") or message.get("reasoning")),
            tokens_in=usage.get("prompt_tokens"),
            tokens_out=usage.get("completion_tokens"),
        )
        return replace(reply, tokens_apart=_counted_apart(usage, reply.tokens_in or 0))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or "" for part in content or ())


def _counted_apart(usage: dict[str, Any], total: int) -> int:
    """The tokens that the server left out of its total, known by a detail that exceeds it."""
    details = usage.get("prompt_tokens_details")
    parts = details.values() if isinstance(details, dict) else ()
    beside = (usage.get(f"cache_{how}_input_tokens") for how in ("read", "creation"))
    left_out = [n for n in parts if isinstance(n, int) and n > total]
    return min(2**40, sum([*left_out, *(n for n in beside if isinstance(n, int) and n > 0)]))
