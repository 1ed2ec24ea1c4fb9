"""Putting a question about footage to the model that the user named."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from capreview.core.errors import BadValue, Refusal
from capreview.servers.asking.options import KEY_VARIABLE, OTHER_KEY_VARIABLE, ServerOptions
from capreview.servers.chat import ChatServer
from capreview.servers.keys import KeySource, ServerKey
from capreview.servers.messages import MessagePart, NoReply, Reply
from capreview.servers.server import TO_FIT, ModelServer

if TYPE_CHECKING:
    from capreview.servers.gemini import GeminiServer

ROOMS = (2048, 8192, 32_768)
"""The limits on a reply's tokens, each tried when the one before cut it off."""
SECONDS_TO_LIST = 15.0
_FULL_CONTEXT = f"the context was full before the reply ended. {TO_FIT}"


def is_last_word(reply: Reply) -> bool:
    """Whether there is no use in asking again with more room."""
    if reply.refused or not reply.cut_off:
        return True
    return reply.had_most_room or reply.room is None or reply.room >= ROOMS[-1]


def _fell_short(reply: Reply, room: int) -> bool:
    """Whether the reply was cut off far short of this many tokens, as by a full context."""
    if reply.refused or not reply.cut_off:
        return False
    if reply.tokens_out is None and not reply.raw:  # Its reasoning is hidden, and not counted.
        written = reply.room or 0
    else:
        written = reply.tokens_out or len(reply.raw.encode())  # A token has a byte at least.
    return written < room / 2


class Asker:
    """Asks one model, from any number of threads. Making one sends nothing. Close it when done."""

    def __init__(self, options: ServerOptions, least_room: int = 0) -> None:
        self.options = options
        self.server = _server(options)
        self.server.may_drop_limit = True
        self._least_room = least_room

    def replies(
        self, footage: Sequence[MessagePart], prompt: str, cut_off_at: int = 0
    ) -> Iterator[Reply]:
        """Each reply that is paid for, as it arrives. All but the last were cut off.

        Raises `NoReply` if this question got none, and `Refusal` if no question would.
        """
        is_second_try = bool(cut_off_at)
        for room in ROOMS:
            if room <= cut_off_at or room < self._least_room:
                continue
            reply = self.server.ask([*footage, prompt], room)
            if reply.cut_off and (reply.room or room) < room and not reply.had_most_room:
                # The context had no more room, so a further try would get no further.
                if _fell_short(reply, ROOMS[-1]):
                    raise NoReply(_FULL_CONTEXT)
                reply = replace(reply, had_most_room=True)
            if _fell_short(reply, reply.room or ROOMS[0]) and (
                is_second_try or is_last_word(reply)
            ):
                raise NoReply(_FULL_CONTEXT)
            is_second_try = True
            if not reply.cut_off:  # So the other clips are not each paid for twice.
                self._least_room = max(self._least_room, room)
            yield reply
            if is_last_word(reply):
                return

    def close(self) -> None:
        """Hang up, and delete whatever is still uploaded."""
        self.server.close()


def server_name(options: ServerOptions) -> str:
    """The address, fit to show. Refuses options that no request could be made with."""
    with closing(_server(options)) as server:
        return server.name


def key_for(options: ServerOptions) -> ServerKey:
    """The key that would go to the server, if any would."""
    with closing(_server(options)) as server:
        return server.key


def models_at(options: ServerOptions) -> list[str]:
    """The names in the server's own list of models, in order. Refuses if it gives no list."""
    with closing(
        _server(replace(options, timeout=min(options.timeout, SECONDS_TO_LIST)))
    ) as server:
        return server.models()


def _server(options: ServerOptions) -> ModelServer:
    kind = _gemini() if options.api == "gemini" else ChatServer
    if options.is_other:
        key = KeySource(OTHER_KEY_VARIABLE, options.key_env, option="--other-key-env")
    else:
        key = KeySource(KEY_VARIABLE, options.key_env, options.key)
    try:
        server = kind(options.url.strip(), options.model, key, options.timeout)
    except BadValue as cause:
        raise Refusal(str(cause)) from cause
    server.wanted_temperature = options.wanted_temperature
    server.may_drop_temperature = options.temperature is None
    return server


def _gemini() -> "type[GeminiServer]":
    try:
        from capreview.servers.gemini import GeminiServer
    except ImportError as error:
        raise Refusal(
            'Gemini needs google-genai. Run pip install ".[gemini]" in capreview\'s folder.'
        ) from error
    return GeminiServer
