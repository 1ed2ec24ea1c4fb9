"""Asking a model on an OpenAI-compatible server, with the fields that it turns out to take."""

import json
from base64 import b64encode
from typing import Any

import httpx

from capreview.servers.connection import base_address, open_client
from capreview.servers.error_responses import ErrorResponse, read_error
from capreview.servers.keys import KeySource
from capreview.servers.messages import Content, JpegPart, MessagePart, Reply, VideoPart
from capreview.servers.server import ANY_LIMIT, ModelServer


class ChatServer(ModelServer):
    """A model behind a `chat/completions` endpoint."""

    def __init__(self, url: str, model: str, key: KeySource, timeout: float) -> None:
        address = base_address(url)
        super().__init__(address, model, key)
        if address.userinfo:  # They go in the header that a key would.
            self.key.give_way()
        self.endpoint = address.copy_with(path=f"{address.path}/chat/completions")
        self._client = open_client(address, self.key.value, timeout)

    def close(self) -> None:
        super().close()
        self._client.close()

    def _exchange(
        self, content: Content, most_tokens: int | None, without: frozenset[str]
    ) -> Reply | ErrorResponse:
        parts = content if isinstance(content, str) else [_part(p, without) for p in content]
        optional = {
            _limit_field(without): most_tokens,
            "temperature": 0,
            "media_io_kwargs": _sampling(content),
        }
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": parts}],
            **{name: v for name, v in optional.items() if v is not None and name not in without},
        }
        response = self._client.post(
            self.endpoint, content=json.dumps(body), headers={"Content-Type": "application/json"}
        )
        return (response.status_code == 200 and _reply_in(response)) or read_error(response)

    def _blamed(self, failure: ErrorResponse, without: frozenset[str]) -> str | None:
        if "max_tokens" not in without and failure.lacks("max_tokens"):
            return "max_tokens"
        for field in ("temperature", "media_io_kwargs", "fps"):
            if field not in without and failure.rejects(field):
                return field
        return ANY_LIMIT if failure.rejects(_limit_field(without)) else None


def _limit_field(without: frozenset[str]) -> str:
    """Ollama ignores the newer name, so that is used only where the older is refused."""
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
        choice, usage = body["choices"][0], body.get("usage") or {}
        message, finish = choice["message"], choice.get("finish_reason")
        if finish == "error":  # A gateway's word for a fault behind it.
            return None
        return Reply(
            _text_of(message.get("content")) or _text_of(message.get("refusal")),
            cut_off=finish == "length",
            refused=bool(message.get("refusal")) or finish in ("content_filter", "refusal"),
            tokens_in=_counted(usage.get("prompt_tokens")),
            tokens_out=_counted(usage.get("completion_tokens")),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or "" for part in content or ())


def _counted(tokens: object) -> int | None:
    return tokens if isinstance(tokens, int) and 0 <= tokens < 2**40 else None
