"""What asking any server comes to: trying again, adapting, and knowing when to stop."""

import threading
import time
from abc import ABC, abstractmethod
from dataclasses import replace

import httpx

from capreview.errors import Refusal
from capreview.model.address import public_address
from capreview.servers.connection import (
    SHORTEST_SECRET,
    is_untrusted,
    looks_secret,
    secrets_of,
    without_secrets,
)
from capreview.servers.error_responses import ErrorResponse
from capreview.servers.keys import KeySource, ServerKey
from capreview.servers.messages import Content, NoReply, Reply
from capreview.words import quoted

TRIES = 4
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0
LONGEST_QUOTE = 300
ANY_LIMIT = "any limit"
"""Among the rejected fields, where a server would not give as much room as was asked."""


class Halted(Refusal):
    """Nothing more is sent, because someone stopped the run."""


class ModelServer(ABC):
    """One model on one server, for any number of threads. Close it when done."""

    def __init__(self, address: httpx.URL, model: str, key: KeySource) -> None:
        self.name = public_address(str(address))
        """Its address, fit to show and to keep."""
        self.key = ServerKey(key, address)
        self.model = model
        self.rejected: set[str] = set()
        """The fields that it has turned down by name, which are sent no more."""
        self.may_drop_limit = False
        """Whether a server that will not give the room asked for may set its own limit."""
        self.has_answered = False
        """Whether anything has come from it, even an error."""
        self.uploads: set[str] = set()
        """The files that it was sent and has not deleted."""
        self._secrets = (secrets_of(address) - {model}) | {self.key.value}
        self._stopped = threading.Event()
        self._why_stopped: str | None = None

    def ask(self, content: Content, most_tokens: int) -> Reply:
        """Raises `NoReply` if this request failed, and `Refusal` if every request would."""
        cause, pause = "", 0.0
        for attempt in range(TRIES):
            self._wait(pause)
            pause = FIRST_PAUSE * 2**attempt
            try:
                outcome = self._adapting(content, most_tokens)
            except httpx.HTTPError as error:
                self.has_answered |= not isinstance(error, httpx.ConnectError)
                cause = self._cause_of(error)
                continue
            self.has_answered = True
            if isinstance(outcome, Reply):
                self.key.note_accepted()
                return replace(outcome, raw=self._fit_to_keep(outcome.raw))
            cause = f"it answered {outcome.status}, {self.quoted(outcome.message)}"
            self._refuse_if_hopeless(outcome, cause)
            if not outcome.may_pass:
                break
            if outcome.wait is not None:
                pause = min(LONGEST_PAUSE, outcome.wait)
        raise NoReply(cause)

    def quoted(self, words: str) -> str:
        """The server's words as a message may show them: short, and with no key."""
        return quoted(without_secrets(words, self._secrets), LONGEST_QUOTE)

    def stop(self) -> None:
        """Send nothing more, and wake the requests that are waiting to try again."""
        self._stopped.set()

    def close(self) -> None:
        """Stop, and hang up."""
        self.stop()

    @abstractmethod
    def _exchange(
        self, content: Content, most_tokens: int | None, without: frozenset[str]
    ) -> Reply | ErrorResponse:
        """Send one request, leaving out the fields in `without`."""

    @abstractmethod
    def _blamed(self, failure: ErrorResponse, without: frozenset[str]) -> str | None:
        """The field that the server rejects, if a request can do without it."""

    def _adapting(self, content: Content, most_tokens: int) -> Reply | ErrorResponse:
        while True:
            without, began = frozenset(self.rejected), time.monotonic()
            room = None if ANY_LIMIT in without else most_tokens
            outcome = self._exchange(content, room, without)
            if isinstance(outcome, ErrorResponse):
                if outcome.ran_out_of_room:
                    outcome = Reply("", cut_off=True)
                elif outcome.blocks_content:
                    outcome = Reply(without_secrets(outcome.message, self._secrets), refused=True)
                elif (field := self._blamed(outcome, without)) and self._can_drop(field, without):
                    self.rejected.add(field)
                    continue
                else:
                    return outcome
            return replace(outcome, seconds=round(time.monotonic() - began, 3), room=room)

    def _can_drop(self, field: str, without: frozenset[str]) -> bool:
        return field not in without and (field != ANY_LIMIT or self.may_drop_limit)

    def _wait(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            if self._why_stopped:
                raise Refusal(self._why_stopped)
            raise Halted(f"{self.name}: the run was stopped.")

    def _fit_to_keep(self, text: str) -> str:
        """A short key is a stand-in such as `EMPTY`, and may be a word of the caption."""
        if len(self.key.value) >= SHORTEST_SECRET:
            text = text.replace(self.key.value, "[key]")
        text = without_secrets(text, filter(looks_secret, self._secrets))
        return text.encode(errors="replace").decode()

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
        if failure.denies_access:
            check = f"Check the address, the model's name and {self.key.name}."
            if self.key.why_withheld:
                wants_a_key = failure.status in (401, 403)
                check = self.key.excuse if wants_a_key else f"{check} {self.key.excuse}"
            raise self._refusal(f"{cause}. {check}")

    def _refusal(self, why: str) -> Refusal:
        """Every other request ends with the same words, whichever thread is heard first."""
        self._why_stopped = f"{self.name}: {why}"
        self.stop()
        return Refusal(self._why_stopped)
