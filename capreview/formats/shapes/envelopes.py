"""A model's text inside the response of an API, or a line of a batch of them."""

from typing import Any, NamedTuple

from capreview.errors import BadValue
from capreview.formats.parsing.json_text import Record
from capreview.words import quoted

_CUT_OFF = ("length", "max_tokens", "MAX_TOKENS")
_CONVERSATIONS = ("conversations", "messages")
_WRAPPERS = ("response", "body", "result", "message")
KEYS = frozenset(
    {"choices", "candidates", "output", "content", "error", "role", *_CONVERSATIONS, *_WRAPPERS}
)


class ApiReply(NamedTuple):
    """A model's text from a response, and whether the length limit ended it."""

    text: str
    model: Any
    cut_off: bool
    key: str
    """The record's key that it is under."""


def reply_in(record: Record) -> ApiReply | None:
    """None if this is no envelope."""
    for key in ("choices", "candidates"):
        if isinstance(options := record.get(key), list) and all(
            isinstance(o, dict) for o in options
        ):
            if len(options) != 1:
                raise BadValue(f"the response holds {len(options)} replies. Keep exactly one.")
            (only,) = options
            body = only.get("message") or only.get("content") or only.get("text")
            stop = only.get("finish_reason") or only.get("finishReason")
            return _api_reply(record, key, body, stop)
    if record.get("object") == "response":
        stop = record.get("status") == "incomplete" and "length"
        return _api_reply(record, "output", record.get("output"), stop)
    if record.get("role") in ("assistant", "model"):
        return _api_reply(record, "content", record, record.get("stop_reason"))
    for key in (key for key in _CONVERSATIONS if isinstance(record.get(key), list)):
        own = _answers(record[key])
        if len(own) != 1:
            raise BadValue(f"the conversation holds {len(own)} replies. Keep exactly one.")
        return _api_reply(record, key, own[0].get("content") or own[0].get("value"), None)
    for key in _WRAPPERS:
        if isinstance(inner := record.get(key), dict) and (reply := reply_in(inner)):
            return reply._replace(model=reply.model or record.get("model"), key=key)
    if isinstance(error := record.get("error"), dict):
        raise BadValue(f"the request failed ({quoted(error.get('message', error), 120)}).")
    return None


def last_text(items: list[Any]) -> str:
    """What the model said last, in a conversation or in a response's choices."""
    turns = [each for each in items if isinstance(each, dict)]
    if any("role" in turn or "from" in turn for turn in turns):
        turns = _answers(turns)
    last = turns[-1] if turns else {}
    return _text(last.get("message") or last.get("value") or last)


def _answers(turns: list[Any]) -> list[Record]:
    return [
        turn
        for turn in turns
        if isinstance(turn, dict) and turn.get("role", turn.get("from")) in ("assistant", "gpt")
    ]


def _api_reply(record: Record, key: str, body: Any, stop: Any) -> ApiReply:
    text = _text(body)
    if not text.strip():
        raise BadValue(
            "the response holds no text" + (f" (it ended for {quoted(stop)})." if stop else ".")
        )
    return ApiReply(text, record.get("model") or record.get("modelVersion"), stop in _CUT_OFF, key)


def _text(body: Any) -> str:
    if isinstance(body, list):
        return "".join(map(_text, body))
    if isinstance(body, dict):
        thought = body.get("thought") or body.get("type") in ("thinking", "reasoning")
        return (
            "" if thought else _text(body.get("content") or body.get("parts") or body.get("text"))
        )
    return body if isinstance(body, str) else ""
