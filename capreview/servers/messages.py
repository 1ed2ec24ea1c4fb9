"""What is sent to a model and what comes back, whichever kind of server it is on."""

from collections.abc import Sequence
from dataclasses import dataclass

from capreview.core.disk.pieces import Pieces
from capreview.formats.replies.outcome import without_scaffolding


@dataclass(frozen=True, slots=True)
class JpegPart:
    """One frame, or a picture."""

    data: bytes
    pixels: int


@dataclass(frozen=True, slots=True)
class VideoPart:
    """A video, with how the user would have the server sample it."""

    source: Pieces
    mime_type: str
    fps: float | None = None
    max_frames: int | None = None


MessagePart = str | JpegPart | VideoPart
Content = str | Sequence[MessagePart]
"""A text, or the parts of a message."""


@dataclass(frozen=True, slots=True)
class Reply:
    """What the model wrote, and what that took."""

    raw: str
    cut_off: bool = False
    """It ran out of room, so the text may be no more than reasoning."""
    refused: bool = False
    """The server says so. `raw` then has whatever was given as the reason."""
    tokens_in: int | None = None
    tokens_out: int | None = None
    """Reasoning included. Both are None where the server does not count them."""
    seconds: float = 0.0
    room: int | None = None
    """The limit on its tokens, or None where the server set its own."""
    filtered: bool = False
    """It was `refused` by the host's filter, and not by the model."""
    had_most_room: bool = False
    """`room` is the most that the server can give."""
    tokens_apart: int = 0
    """Tokens of the prompt, such as cached ones, that the server left out of `tokens_in`."""

    @property
    def text(self) -> str:
        """Without its reasoning or a chat template's tokens."""
        return without_scaffolding(self.raw).strip()


class NoReply(Exception):
    """Why one request got no reply. The next may fare better."""


class Unfinished(NoReply):
    """The server answered, but the model did not get to the end. It is worth trying again."""


class Hopeless(Exception):
    """Why no request of this run could get a true reply, and what to change."""
