"""A model's answer inside the response of an API, or a line of a batch of them."""

import re
from enum import Enum, auto
from typing import Any, NamedTuple

from capreview.core.errors import BadValue
from capreview.core.words import quoted
from capreview.formats.parsing.json_text import Record
from capreview.formats.shapes.structured import object_at, objects


class AnswerEnding(Enum):
    """How an answer ended, where that was the model's doing or its host's filter's."""

    WHOLE = auto()
    CUT_OFF = auto()
    REFUSED = auto()
    FILTERED = auto()


CHOICES, CONVERSATIONS = ("choices", "candidates"), ("conversations", "messages")
_WRAPPERS = ("response", "body", "result", "message")
KEYS = frozenset({"output", "content", "error", "role", *CHOICES, *CONVERSATIONS, *_WRAPPERS})
_STOPS = {
    AnswerEnding.WHOLE: "stop end_turn stop_sequence eos eos_token completed",
    AnswerEnding.CUT_OFF: "length max_tokens max_output_tokens",
    AnswerEnding.REFUSED: "refusal",
    AnswerEnding.FILTERED: "content_filter safety recitation blocklist prohibited_content spii"
    " image_safety image_prohibited_content model_armor",
}
_ENDINGS = {stop: ending for ending, stops in _STOPS.items() for stop in stops.split()}
_BROKEN_OFF = ("abort", "error", "failed", "cancelled", "canceled", "expired", "errored")
_FILTER_ERROR = (
    r"(?i)content.?(?:filter|policy|management)|data.?inspection|moderation|usage polic"
    r"|safety system|prohibited.content"
)


class Answer(NamedTuple):
    """A model's text for one clip."""

    text: str
    is_reply: bool = True
    """Whether the text is a raw reply, so that times in its prose make windows."""
    ending: AnswerEnding = AnswerEnding.WHOLE
    model: Any = None


def own_key(record: Record) -> str | None:
    """The key that holds the answer, if the record is itself a response or a conversation."""
    for key in CHOICES:
        if isinstance(own := record.get(key), list) and len(objects(own)) == len(own):
            return key
    if record.get("object") == "response":
        return "output"
    if record.get("role") in ("assistant", "model"):
        return "content"
    if "promptFeedback" in record or "prompt_feedback" in record:
        return "candidates"
    return next((key for key in CONVERSATIONS if objects(record.get(key))), None)


def is_envelope(value: Any) -> bool:
    """Whether a value is an object with a response in it, or with a request's error."""
    return isinstance(value, dict) and bool(
        own_key(value)
        or isinstance(value.get("error"), dict)
        or value.get("type") in _BROKEN_OFF
        or any(is_envelope(value.get(key)) for key in _WRAPPERS)
    )


def answer_in(record: Record, key: str | None = None) -> Answer:
    """The answer in an envelope. Raises `BadValue` if the request itself went wrong."""
    model, key = record.get("model") or record.get("modelVersion"), key or own_key(record)
    feedback = object_at(record, "promptFeedback") or object_at(record, "prompt_feedback")
    if feedback.get("blockReason") or feedback.get("block_reason"):
        return Answer("", ending=AnswerEnding.FILTERED, model=model)
    if key is None or not record.get(key):
        if inner := next(filter(is_envelope, map(record.get, _WRAPPERS)), None):
            answer = answer_in(inner)
            return answer._replace(model=answer.model or model)
        if failed := failed_request(record):
            return failed._replace(model=model)
    if key is None:
        raise BadValue("the response holds no answer.")
    body, stop = _body(record, key)
    text, ending = _text(body), _ENDINGS.get(str(stop).lower())
    if str(stop).lower() in _BROKEN_OFF or not (ending or text.strip()):
        raise BadValue(f"the request failed (it ended for {quoted(stop or 'no reason')}).")
    return Answer(
        text, True, AnswerEnding.REFUSED if _declines(body) else ending or AnswerEnding.WHOLE, model
    )


def failed_request(record: Record) -> Answer | None:
    """A filter's refusal, for a record with no answer. Any other error is a bad record."""
    status, kind = str(record.get("status") or ""), record.get("type")
    error = record.get("error") or record.get("error_message") or record.get("exception")
    if not error and re.search(r'(?i)error|fail|time.?out|invalid|bad request|"code"', status):
        error = status
    if not error and kind not in _BROKEN_OFF:
        return None
    if re.search(_FILTER_ERROR, str(error)):
        return Answer("", ending=AnswerEnding.FILTERED)
    while isinstance(error, dict) and (inner := error.get("message") or error.get("error")):
        error = inner
    cause = quoted(error or kind, 120)
    raise BadValue(f"the request failed ({cause}), which says nothing of the model. Run it again.")


def last_text(value: Any) -> str:
    """A sample of what the model said in an envelope."""
    try:
        return answer_in(value).text
    except BadValue:
        return ""


def _body(record: Record, key: str) -> tuple[Any, Any]:
    """What the model said, and why it stopped."""
    if key == "content":
        return record, record.get("stop_reason", "stop")
    if key == "output":
        cut = object_at(record, "incomplete_details").get("reason")
        status = record.get("status", "stop")
        return record.get(key), cut or ("length" if status == "incomplete" else status)
    own = objects(record.get(key))
    if key in CONVERSATIONS:
        own = [turn for turn in own if turn.get("role", turn.get("from")) in ("assistant", "gpt")]
    if len(own) != 1:
        what = "conversation" if key in CONVERSATIONS else "response"
        raise BadValue(f"the {what} holds {len(own)} replies. Keep exactly one.")
    (only,) = own
    stops = (only[n] for n in ("finish_reason", "finishReason", "stop_reason") if n in only)
    return only.get("message") or only.get("value") or only, next(stops, "stop")


def _declines(body: Any) -> bool:
    if isinstance(body, list):
        return any(map(_declines, body))
    return isinstance(body, dict) and bool(body.get("refusal") or _declines(body.get("content")))


def _text(body: Any) -> str:
    if isinstance(body, list):
        return "".join(map(_text, body))
    if isinstance(body, dict):
        if body.get("thought") or body.get("type") in ("thinking", "reasoning"):
            return ""
        return _text(body.get("content") or body.get("parts") or body.get("text"))
    return body if isinstance(body, str) else ""
