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
    """Whether the reply ran out of room, so that the text may be no more than reasoning."""
    refused: bool = False
    """Whether the server reports a refusal. `raw` then has any reason that was given."""
    tokens_in: int | None = None
    tokens_out: int | None = None
    """The reply's tokens, reasoning included. None where the server counts no tokens."""
    seconds: float = 0.0
    room: int | None = None
    """The limit on the reply's tokens, or None where the server set its own."""
    filtered: bool = False
    """Whether the refusal came from the host's filter, and not from the model."""
    had_most_room: bool = False
    """Whether `room` is the most that the server can give."""
    tokens_apart: int = 0
    """Tokens of the prompt, such as cached ones, that the server left out of `tokens_in`."""

    @property
    def text(self) -> str:
        """The reply without its reasoning or a chat template's tokens."""
        return without_scaffolding(self.raw).strip()


class NoReply(Exception):
    """Why one request got no reply. The next may fare better."""


class Unfinished(NoReply):
    """The server answered, but the model did not get to the end. It is worth trying again."""


class Hopeless(Exception):
    """Why no request of this run could get a true reply, and what to change."""
