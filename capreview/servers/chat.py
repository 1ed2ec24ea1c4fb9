"""Asking a model on an OpenAI-compatible server, with the fields that it turns out to take."""

import json
import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import httpx

from capreview.errors import Refusal
from capreview.servers.connection import (
    base_address,
    is_untrusted,
    key_in,
    open_client,
    without_secrets,
)
from capreview.servers.error_responses import ErrorResponse, read_error
from capreview.words import quoted

TRIES = 4
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0
LONGEST_QUOTE = 300
Content = str | Sequence[Mapping[str, object]]
"""A text, or the parts of a message."""


class NoReply(Exception):
    """Why one request got no reply. The next may fare better."""


@dataclass(frozen=True, slots=True)
class Reply:
    """What the model wrote, without its reasoning."""

    text: str
    cut_off: bool = False
    """It ran out of room, so the text may be no more than reasoning."""


class ChatServer:
    """One model on one server, for any number of threads. Close it when done."""

    def __init__(self, url: str, model: str, key_variable: str, timeout: float) -> None:
        address = base_address(url)
        self.endpoint = address.copy_with(path=f"{address.path}/chat/completions")
        self.name = str(address.copy_with(userinfo=b"", query=None))
        """Its address, fit to show."""
        self.model = model
        self._key_variable, self._key = key_variable, key_in(key_variable)
        self._client = open_client(address, self._key, timeout)
        self._stopped = threading.Event()
        self._why_stopped = f"{self.name}: the run was stopped."
        # Ollama ignores the limit's newer name, so that is used only where the older is refused.
        self._limit_field, self._sends_temperature = "max_tokens", True

    def ask(self, content: Content, most_tokens: int) -> Reply:
        """Raises `NoReply` if this request failed, and `Refusal` if every request would."""
        cause, pause = "", 0.0
        for attempt in range(TRIES):
            if self._stopped.wait(pause):
                raise Refusal(self._why_stopped)
            pause = FIRST_PAUSE * 2**attempt
            try:
                outcome = self._exchange(content, most_tokens)
            except httpx.HTTPError as error:
                cause = self._cause_of(error)
                continue
            if isinstance(outcome, Reply):
                return outcome
            cause = f"it answered {outcome.status}, {self.quoted(outcome.message)}"
            self._refuse_if_hopeless(outcome, cause)
            if not outcome.may_pass:
                break
            if outcome.wait is not None:
                pause = min(LONGEST_PAUSE, outcome.wait)
        raise NoReply(cause)

    def quoted(self, words: str) -> str:
        """The server's words as a message may show them: short, and with no key."""
        return quoted(without_secrets(words, self._key, self.endpoint), LONGEST_QUOTE)

    def stop(self) -> None:
        """Send nothing more, and wake the requests that are waiting to try again."""
        self._stopped.set()

    def close(self) -> None:
        """Stop, and hang up."""
        self.stop()
        self._client.close()

    def _exchange(self, content: Content, most_tokens: int) -> Reply | ErrorResponse:
        """A field that the server rejects is left out from then on, and it is asked again."""
        while True:
            body = {
                "model": self.model,
                "messages": [{"role": "user", "content": content}],
                self._limit_field: most_tokens,
                **({"temperature": 0} if self._sends_temperature else {}),
            }
            response = self._client.post(
                self.endpoint,
                content=json.dumps(body),
                headers={"Content-Type": "application/json"},
            )
            if response.status_code == 200 and (reply := _reply_in(response)):
                return reply
            failure = read_error(response)
            if failure.ran_out_of_room:
                return Reply("", cut_off=True)
            if "max_tokens" in body and failure.lacks("max_tokens"):
                self._limit_field = "max_completion_tokens"
            elif "temperature" in body and failure.rejects("temperature"):
                self._sends_temperature = False
            else:
                return failure

    def _cause_of(self, error: httpx.HTTPError) -> str:
        if isinstance(error, httpx.TimeoutException):
            return "it timed out"
        if is_untrusted(error):
            raise self._refusal(
                f"its certificate is not trusted, {self.quoted(str(error))}. "
                "If your organisation signed it, name that authority's file in SSL_CERT_FILE."
            ) from error
        return f"the connection failed, {self.quoted(str(error))}"

    def _refuse_if_hopeless(self, failure: ErrorResponse, cause: str) -> None:
        if failure.quota_is_spent:
            raise self._refusal(f"its quota is spent ({cause}). Run this again when it has more.")
        # The statuses left out may pass, or be about this one request: too long, for instance.
        if 300 <= failure.status < 500 and failure.status not in (400, 408, 413, 422, 429):
            raise self._refusal(
                f"{cause}. Check the address, the model's name and {self._key_variable}."
            )

    def _refusal(self, why: str) -> Refusal:
        """Every other request ends with the same words, whichever thread is heard first."""
        self._why_stopped = f"{self.name}: {why}"
        self.stop()
        return Refusal(self._why_stopped)


def _reply_in(response: httpx.Response) -> Reply | None:
    try:
        choice = response.json()["choices"][0]
        text = choice["message"].get("content") or choice["message"].get("refusal") or ""
        answer = re.split(r"</think(?:ing)?>", text)[-1].strip()
        return Reply(answer, cut_off=choice.get("finish_reason") == "length")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
