"""Ollama's own API. Its OpenAI-compatible one silently drops whatever does not fit the context.

So a server is first asked for `/api/version`. Ollama is then asked for a context that holds every
frame and the reply, with truncation forbidden, and a model with no vision is refused.
"""

import json
import math
import threading
from base64 import b64encode
from contextlib import suppress
from typing import Any

import httpx

from capreview.core.words import quoted
from capreview.servers.endings import ended_reply
from capreview.servers.error_responses import ErrorResponse, read_error
from capreview.servers.messages import Content, Hopeless, JpegPart, MessagePart, Reply, VideoPart

SECONDS_TO_SAY_WHAT_IT_IS = 10.0
CONTEXT_STEP, LARGEST_CONTEXT = 4096, 2**20
TOKENS_FOR_A_FRAME, PIXELS_FOR_A_TOKEN, BYTES_FOR_A_TOKEN = 1024, 784, 3
"""Generous guesses, from Qwen-VL. A request that still does not fit is given more."""


class OllamaModel:
    """One model on an Ollama server, for any number of threads."""

    def __init__(
        self, client: httpx.Client, endpoint: httpx.URL, name: str, shown: dict[str, Any]
    ) -> None:
        """`shown` is what `/api/show` says of the model."""
        self._client, self._endpoint, self._name = client, endpoint, name
        able, facts = shown.get("capabilities"), shown.get("model_info")
        self._is_blind = isinstance(able, list) and "vision" not in able
        lengths = [
            length
            for fact, length in (facts.items() if isinstance(facts, dict) else ())
            if fact.partition(".")[2] == "context_length" and isinstance(length, int) and length > 0
        ]
        self._most_context = min([*lengths, LARGEST_CONTEXT])
        self._context, self._growing = 0, threading.Lock()

    def exchange(
        self, content: Content, most_tokens: int | None, temperature: float | None
    ) -> Reply | ErrorResponse:
        """Ask with a context that holds the whole message and the reply."""
        parts = [content] if isinstance(content, str) else content
        if self._is_blind and not all(isinstance(part, str) for part in parts):
            raise Hopeless(
                f"{quoted(self._name)} has no vision, so it would not see the footage. "
                "Name a vision model, such as qwen2.5vl."
            )
        messages = [_message(part) for part in parts]
        wanted = sum(map(_tokens_of, parts)) + (most_tokens or 0)
        while True:
            context = self._context_for(wanted)
            options = {"num_ctx": context, "num_predict": most_tokens, "temperature": temperature}
            body = {
                "model": self._name,
                "messages": messages,
                "stream": False,
                "truncate": False,
                "shift": False,  # Or a long reply would push the first frames out.
                "options": {name: value for name, value in options.items() if value is not None},
            }
            response = self._client.post(
                self._endpoint,
                content=json.dumps(body),
                headers={"Content-Type": "application/json"},
            )
            if response.status_code == 200 and (reply := _reply_in(response)):
                return reply
            failure = read_error(response)
            if not failure.overflows or context >= self._most_context:
                return failure
            wanted = 2 * context

    def _context_for(self, tokens: int) -> int:
        """The context size for a request. It grows in steps, as each change reloads the model."""
        with self._growing:
            rounded = math.ceil(tokens / CONTEXT_STEP) * CONTEXT_STEP
            self._context = min(max(self._context, rounded), self._most_context)
            return self._context


def ollama_at(client: httpx.Client, address: httpx.URL, model: str) -> OllamaModel | None:
    """The model, if the server with this `/v1` address is Ollama and has it."""
    if not address.path.endswith("/v1"):
        return None

    def api(name: str) -> httpx.URL:
        return address.copy_with(path=f"{address.path.removesuffix('/v1')}/api/{name}")

    wait = min(SECONDS_TO_SAY_WHAT_IT_IS, client.timeout.read or math.inf)
    try:
        if not isinstance(_object_in(client.get(api("version"), timeout=wait)).get("version"), str):
            return None
    except (httpx.ConnectError, httpx.ConnectTimeout):
        raise
    except httpx.HTTPError:  # Another kind of server may do anything with a path that it lacks.
        return None
    shown = _object_in(client.post(api("show"), json={"model": model}))
    if not {"capabilities", "model_info", "modelfile"} & shown.keys():
        return None
    return OllamaModel(client, api("chat"), model, shown)


def _object_in(response: httpx.Response) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if response.status_code == 200 and isinstance(body := response.json(), dict):
            return body
    return {}


def _message(part: MessagePart) -> dict[str, object]:
    """One part as its own message, which keeps the parts' order as Ollama's `/v1` does."""
    if isinstance(part, VideoPart):
        raise Hopeless("Ollama takes no video. Use --send frames.")
    if isinstance(part, str):
        return {"role": "user", "content": part}
    return {"role": "user", "content": "", "images": [b64encode(part.data).decode()]}


def _tokens_of(part: MessagePart) -> int:
    if isinstance(part, JpegPart):
        return max(TOKENS_FOR_A_FRAME, part.pixels // PIXELS_FOR_A_TOKEN)
    return len(str(part).encode(errors="replace")) // BYTES_FOR_A_TOKEN + 16


def _reply_in(response: httpx.Response) -> Reply | None:
    try:
        body = response.json()
        message = body["message"]
        return ended_reply(
            body.get("done_reason") if body.get("done", True) else "not done",
            message.get("content") or "",
            reasoning=message.get("thinking") or "",
            tokens_in=body.get("prompt_eval_count"),
            tokens_out=body.get("eval_count", 0),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
