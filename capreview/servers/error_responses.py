"""What a server says when it gives no answer, and whether to ask again."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

_SPENT_CODE = re.compile(
    r"credit_balance_exhausted|\w+_spend_limit_exceeded|organization_usage_limit_exceeded"
    r"|\w*spend_limit_reached|Arrearage"
)
_DASHSCOPE = re.compile(r"dashscope|aliyun|alibabacloud|allocated quota", re.I)
_UNSUPPORTED = re.compile(
    r"unsupported|not support|deprecated|unknown|unrecognized|unexpected|not permitted", re.I
)
_NO_ACCESS = re.compile(
    r"api[ _-]?key (?:not valid|expired)|(?:invalid|incorrect)[ _]api[ _-]?key|API_KEY_INVALID"
    r"|model_not_found|(?:invalid|unknown) model\b|server is pinned to"
    r"|\bmodel (?:\S+ )?(?:is |was )?(?:not found|does not exist)|not a valid model",
    re.I,
)
_BLOCKED = re.compile(
    r"data_?inspection_?failed|content[_ ]?filter|content_policy_violation|ResponsibleAIPolicy"
    r"|content (?:management policy|safety system)|inappropriate content",
    re.I,
)
_FLAGGED = re.compile(r"flagged|moderation|guardrail", re.I)
_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window|limit)|maximum model length|max_model_len"
    r"|(?:prompt|input) is too long|input token count|range of input length|\binput length \(",
    re.I,
)
_TOO_MANY = re.compile(r"(?:too many|at most \d+|maximum (?:number )?of(?: \d+)?) image", re.I)
_REPLY_TOKENS = re.compile(
    r"max_?(?:completion_|output_?|new_)?tokens|(?:completion|output) tokens", re.I
)
_SHARED_WITH_REPLY = re.compile(rf"{_REPLY_TOKENS.pattern}|requested|completion\b", re.I)
_NUMBER = re.compile(r"(?<![\w.-])(\d{1,3}(?:,\d{3})+|\d{1,9})(?![\w-])( \(exclusive\))?")
_CONTEXT = re.compile(r"context (?:length|limit|window) (?:is|of) (?:only )?(\d{1,9})\b")
_PROMPT = re.compile(
    r"(?<!at least )\b(\d{1,9}) (?:input tokens|tokens from the input|in the messages)"
)
LEAST_ROOM = 256
"""The fewest tokens of room that make a reply worth asking for."""


@dataclass(frozen=True, slots=True)
class ErrorResponse:
    """A server's error, read from whichever shape it came in."""

    status: int
    message: str
    """The error in the server's own words, which may repeat the key."""
    field: str
    """The part of the request that the server blames, if it names one."""
    codes: str
    """The server's own names for the error, with spaces between."""
    quota_is_spent: bool
    may_pass: bool
    """Whether the same request may succeed later."""
    wait: float | None
    """The seconds that the server asks to be left alone."""

    def rejects(self, field: str) -> bool:
        """Whether the server will not take this field as it was sent."""
        return self.status in (400, 422) and (field == self.field or field in self.message)

    def lacks(self, field: str) -> bool:
        """Whether the server will not take this field at all, whatever its value."""
        return self.rejects(field) and bool(_UNSUPPORTED.search(self.message))

    @property
    def denies_access(self) -> bool:
        """Whether the address, the key or the model's name is wrong."""
        if self.status == 400:  # Gemini's status for a wrong key, and some servers' for a model.
            return bool(_NO_ACCESS.search(f"{self.message} {self.codes}"))
        # The statuses left out may pass, or be about this one request: too long, for instance.
        return 300 <= self.status < 500 and self.status not in (408, 409, 413, 415, 422, 429)

    @property
    def blocks_content(self) -> bool:
        """Whether the host's filter turned down this one input. OpenRouter's says 403."""
        words = f"{self.message} {self.codes}"
        if self.status == 403 and _FLAGGED.search(words):
            return True
        return self.status in (400, 403) and bool(_BLOCKED.search(words))

    @property
    def overflows(self) -> bool:
        """Whether the request does not fit in the model's context."""
        is_about_size = self.status in (400, 413, 422, 500)
        return is_about_size and bool(_OVERFLOW.search(f"{self.message} {self.codes}"))

    @property
    def is_too_much(self) -> bool:
        """Whether the request has more bytes or pictures than the server takes."""
        return self.status == 413 or bool(_TOO_MANY.search(self.message))

    def room_that_fits(self, asked: int) -> int | None:
        """Less room to ask for, where the prompt and the reply's room overflow together."""
        if not (self.overflows and _SHARED_WITH_REPLY.search(self.message)):
            return None
        context, prompt = _CONTEXT.search(self.message), _PROMPT.search(self.message)
        # One token is spared, because SGLang will not fill its context to the brim.
        left = int(context[1]) - int(prompt[1]) - 1 if context and prompt else asked
        room = left if left < asked else asked // 2
        return room if room >= LEAST_ROOM else None

    def most_room(self, asked: int) -> int | None:
        """The most tokens that the server gives any reply, if its error names that limit."""
        about_room = _REPLY_TOKENS.search(f"{self.message} {self.field}")
        if self.status not in (400, 422) or self.overflows or not about_room:
            return None
        named = (
            int(number.replace(",", "")) - bool(exclusive)
            for number, exclusive in _NUMBER.findall(self.message)
        )
        return max((n for n in named if LEAST_ROOM <= n < asked and n != self.status), default=None)

    @property
    def ran_out_of_room(self) -> bool:
        """Whether the error only reports a reply cut off in its reasoning, as OpenAI's can."""
        return self.status == 400 and "output limit was reached" in self.message


def read_error(response: httpx.Response) -> ErrorResponse:
    """Read a response that holds no answer."""
    status, error = response.status_code, _error_in(response)
    if status == 200 and re.fullmatch(r"[45]\d\d", str(error.get("code"))):
        status = int(error["code"])  # A gateway has sent its 200 before the model is asked.
    message = str(error.get("message") or error.get("detail") or response.text)
    listed = error.get("details")
    details = [d for d in (listed if isinstance(listed, list) else [listed]) if isinstance(d, dict)]
    codes = [error.get("code"), error.get("type"), *(each.get("error_code") for each in details)]
    if isinstance(more := error.get("metadata"), dict) and "flagged_input" in more:
        codes.append("flagged")
    # DashScope gives OpenAI's word for a spent quota when it merely throttles.
    throttles = _DASHSCOPE.search(f"{response.url.host} {message}")
    spent = (
        status == 402
        or any(_SPENT_CODE.fullmatch(str(code)) for code in codes)
        or ("insufficient_quota" in codes and not throttles)
        or (status == 429 and _is_over_for_today(message, details))
    )
    forbidden = response.headers.get("x-should-retry", "").lower() == "false"
    return ErrorResponse(
        status=status,
        message=message,
        field=str(error.get("param") or ""),
        codes=" ".join(str(code) for code in codes if code),
        quota_is_spent=spent,
        may_pass=(status in (408, 429) or status >= 500) and not (spent or forbidden),
        wait=_wait(response.headers, details),
    )


def _error_in(response: httpx.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except (ValueError, RecursionError):
        return {}
    if isinstance(body, list) and body:  # Gemini's.
        body = body[0]
    if not isinstance(body, dict):
        return {}
    error = body.get("error") or body
    return error if isinstance(error, dict) else {"message": error}


def _is_over_for_today(message: str, details: list[dict[str, Any]]) -> bool:
    """Whether a quota is daily or zero. Gemini names a wait even then."""
    daily = any("PerDay" in str(each.get("violations")) for each in details)
    return daily or bool(re.search(r"limit: 0(?!\.?\d)", message))


def _wait(headers: httpx.Headers, details: list[dict[str, Any]]) -> float | None:
    after = headers.get("retry-after", "")
    waits = [
        _seconds(headers.get("retry-after-ms", ""), unit=0.001),
        _seconds(after),
        _seconds_until(after),
        *(_seconds(str(each.get("retryDelay")).removesuffix("s")) for each in details),
    ]
    return next((wait for wait in waits if wait is not None), None)


def _seconds(number: str, unit: float = 1) -> float | None:
    with suppress(ValueError):
        if 0 <= float(number) < math.inf:
            return float(number) * unit
    return None


def _seconds_until(date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(date)
    except (ValueError, OverflowError):
        return None
    left = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)
    return max(0.0, left.total_seconds())
