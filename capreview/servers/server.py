"""What asking any server comes to: trying again, adapting, and knowing when to stop."""

import threading
import time
from abc import ABC, abstractmethod
from dataclasses import replace

import httpx

from capreview.core.address import public_address
from capreview.core.errors import Refusal
from capreview.core.model.tasks import natural
from capreview.core.words import quoted
from capreview.servers.connection import (
    SHORTEST_SECRET,
    is_untrusted,
    looks_secret,
    secrets_of,
    without_secrets,
)
from capreview.servers.error_responses import ErrorResponse
from capreview.servers.keys import KeySource, ServerKey
from capreview.servers.messages import Content, Hopeless, NoReply, Reply, Unfinished
from capreview.servers.sight import dropped_footage, fewest_tokens, footage_mark
from capreview.servers.transport import TooLarge

TRIES = 4
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0
LONGEST_QUOTE = 300
ANY_LIMIT = "any limit"
"""Put among the rejected fields when a server would not give as much room as was asked."""
TO_FIT = "Lower --max-frames, or give the server a larger context"
TO_LIGHTEN = "If it ran out of context or memory, use --jobs 1 or lower --max-frames"


class Halted(Refusal):
    """Nothing more is sent, because someone stopped the run."""


class ModelServer(ABC):
    """One model on one server, for any number of threads. Close it when done."""

    def __init__(self, address: httpx.URL, model: str, key: KeySource) -> None:
        self.name = public_address(str(address))
        """The server's address, fit to show and to keep."""
        self.key = ServerKey(key, address)
        self.model = model
        self.rejected: set[str] = set()
        """The fields that the server has turned down by name, which are sent no more."""
        self.may_drop_limit = False
        """Whether a server that will not give the room asked for may set its own limit."""
        self.wanted_temperature: float | None = 0.0
        """The temperature to ask for. None leaves it to the server."""
        self.may_drop_temperature = True
        """Whether a server that rejects the temperature may use its own."""
        self.has_answered = False
        """Whether anything has come from the server, even an error."""
        self.uploads: set[str] = set()
        """The files that were uploaded to the server and not yet deleted."""
        self._secrets = (secrets_of(address) - {model}) | {self.key.value}
        self._stopped = threading.Event()
        self._why_stopped: str | None = None
        self._most_room: int | None = None
        self._footage_seen: set[int] = set()

    @property
    def temperature(self) -> float | None:
        """The temperature that is sent, as far as is known. None is the server's own."""
        return self._temperature(frozenset(self.rejected))

    def ask(self, content: Content, most_tokens: int) -> Reply:
        """Ask the model. Raises `NoReply` if this request failed, and `Refusal` if all would."""
        cause, pause, advice = "", 0.0, ""
        for attempt in range(TRIES):
            self._wait(pause)
            pause = FIRST_PAUSE * 2**attempt
            try:
                outcome = self._adapting(content, most_tokens)
            except Hopeless as why:
                raise self._refusal(str(why)) from why
            except (httpx.HTTPError, Unfinished) as error:
                self.has_answered |= not isinstance(error, httpx.ConnectError)
                cause = self._cause_of(error)
                if isinstance(error, TooLarge):
                    break
                if isinstance(error, httpx.RemoteProtocolError | httpx.ReadError):
                    advice = TO_LIGHTEN  # It may have died of this request.
                continue
            self.has_answered = True
            if isinstance(outcome, Reply):
                self.key.note_accepted()
                self._refuse_if_unseen(content, outcome)
                return replace(outcome, raw=self._fit_to_keep(outcome.raw))
            cause = f"it answered {outcome.status}, {self.quoted(outcome.message)}"
            self._refuse_if_hopeless(outcome, cause)
            advice = _advice_on(outcome)
            if not outcome.may_pass:
                break
            if outcome.wait is not None:
                pause = min(LONGEST_PAUSE, outcome.wait)
        has_footage = not isinstance(content, str)
        raise NoReply(f"{cause}. {advice}" if advice and has_footage else cause)

    def models(self) -> list[str]:
        """The server's own list of models, by name. The key goes by the rules of any request."""
        try:
            listing = self._listing()
        except httpx.HTTPError as error:
            cause = self._cause_of(error)
            raise Refusal(f"{self.name}: {cause}. Check the address, and that it runs.") from error
        if isinstance(listing, ErrorResponse):
            if listing.denies_access and listing.status != 404:
                cause = f"it answered {listing.status}, {self.quoted(listing.message)}"
                advice = self.key.excuse if self.key.why_withheld else "Check the key."
                raise Refusal(f"{self.name}: {cause}. {advice}")
            raise Refusal(
                f"{self.name}: it gave no list of models (it answered {listing.status}). Check "
                "the address, or type the model's name."
            )
        self.key.note_accepted()
        return sorted({name for name in listing if self._fit_to_keep(name) == name}, key=natural)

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
    def _listing(self) -> list[str] | ErrorResponse:
        """Ask for the names of the server's models."""

    @abstractmethod
    def _blamed(self, failure: ErrorResponse, without: frozenset[str]) -> str | None:
        """The field that the server rejects, if a request can do without it."""

    def _temperature(self, without: frozenset[str]) -> float | None:
        is_dropped = "temperature" in without and self.may_drop_temperature
        return None if is_dropped else self.wanted_temperature

    def _adapting(self, content: Content, most_tokens: int) -> Reply | ErrorResponse:
        while True:
            without, began, most = frozenset(self.rejected), time.monotonic(), self._most_room
            room = None if ANY_LIMIT in without else min(most_tokens, most or most_tokens)
            outcome = self._exchange(content, room, without)
            if isinstance(outcome, ErrorResponse):
                if outcome.ran_out_of_room:
                    outcome = Reply("", cut_off=True)
                elif outcome.blocks_content:
                    words = without_secrets(outcome.message, self._secrets)
                    outcome = Reply(words, refused=True, filtered=True)
                elif room and (fits := outcome.room_that_fits(room)):
                    most_tokens = fits
                    continue
                elif room and (named := outcome.most_room(room)):
                    self._most_room = named
                    continue
                elif self._drops_a_field(outcome, without):
                    continue
                else:
                    return outcome
            seconds = round(time.monotonic() - began, 3)
            had_most = room is not None and room == most
            return replace(outcome, seconds=seconds, room=room, had_most_room=had_most)

    def _drops_a_field(self, failure: ErrorResponse, without: frozenset[str]) -> bool:
        if not self.may_drop_temperature and failure.rejects("temperature"):
            raise Hopeless(
                f"it will not take that temperature, {self.quoted(failure.message)}. "
                "Give another, or use --temperature server."
            )
        field = None if failure.overflows else self._blamed(failure, without)
        if not field or field in without or (field == ANY_LIMIT and not self.may_drop_limit):
            return False
        self.rejected.add(field)
        return True

    def _refuse_if_unseen(self, content: Content, reply: Reply) -> None:
        """Refuse if the model was not shown new footage. Repeats may be cached, and uncounted."""
        mark = footage_mark(content)
        if mark is None or mark in self._footage_seen or reply.filtered or not reply.tokens_in:
            return
        if reply.tokens_in + reply.tokens_apart < fewest_tokens(content):
            raise self._refusal(dropped_footage(content, reply.tokens_in))
        self._footage_seen.add(mark)

    def _wait(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            if self._why_stopped:
                raise Refusal(self._why_stopped)
            raise Halted(f"{self.name}: the run was stopped.")

    def _fit_to_keep(self, text: str) -> str:
        """A reply without the key. A short key such as `EMPTY` stays, as it may be a real word."""
        if len(self.key.value) >= SHORTEST_SECRET:
            text = text.replace(self.key.value, "[key]")
        text = without_secrets(text, filter(looks_secret, self._secrets))
        return text.encode(errors="replace").decode()

    def _cause_of(self, error: httpx.HTTPError | Unfinished) -> str:
        if isinstance(error, Unfinished | TooLarge):
            return without_secrets(str(error), self._secrets)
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
        """The refusal that ends the run. Every other thread's request ends with the same words."""
        self._why_stopped = f"{self.name}: {why}"
        self.stop()
        return Refusal(self._why_stopped)


def _advice_on(failure: ErrorResponse) -> str:
    """What to change, where the same request would fail in the same way."""
    if failure.status >= 500:  # llama.cpp's requests share one context.
        return TO_LIGHTEN if failure.overflows or "memory" in failure.message else ""
    if failure.overflows:
        return TO_FIT
    return "Lower --max-frames" if failure.is_too_much else ""
