"""Putting a question about footage to the model that the user named."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from capreview.asking.options import KEY_VARIABLE, OTHER_KEY_VARIABLE, ServerOptions
from capreview.errors import BadValue, Refusal
from capreview.servers.chat import ChatServer
from capreview.servers.keys import KeySource, ServerKey
from capreview.servers.messages import MessagePart, Reply
from capreview.servers.server import ModelServer

if TYPE_CHECKING:
    from capreview.servers.gemini import GeminiServer

ROOMS = (2048, 8192, 32_768)
"""The limits on a reply's tokens, each tried when the one before cut it off."""


def is_last_word(reply: Reply) -> bool:
    """Whether there is no use in asking again with more room."""
    return reply.refused or not reply.cut_off or reply.room is None or reply.room >= ROOMS[-1]


class Asker:
    """One model, for any number of threads. Making it sends nothing. Close it when done."""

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
        for room in ROOMS:
            if room <= cut_off_at or room < self._least_room:
                continue
            reply = self.server.ask([*footage, prompt], room)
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


def _server(options: ServerOptions) -> ModelServer:
    kind = _gemini() if options.api == "gemini" else ChatServer
    if options.is_other:
        key = KeySource(OTHER_KEY_VARIABLE, options.key_env, option="--other-key-env")
    else:
        key = KeySource(KEY_VARIABLE, options.key_env, options.key)
    try:
        return kind(options.url.strip(), options.model, key, options.timeout)
    except BadValue as cause:
        raise Refusal(str(cause)) from cause


def _gemini() -> "type[GeminiServer]":
    try:
        from capreview.servers.gemini import GeminiServer
    except ImportError as error:
        raise Refusal(
            'Gemini needs google-genai. Run pip install ".[gemini]" in capreview\'s folder.'
        ) from error
    return GeminiServer
