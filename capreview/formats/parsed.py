"""A caption as some file has it, before its times are read and its names are settled."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from capreview.core.errors import BadValue
from capreview.formats.parsing.values import folder_of

MOST_WINDOWS = 10_000


class Span(NamedTuple):
    """A window with its times as the file spells them."""

    start: Any
    end: Any
    """The end, or None if the window lasts until the next window starts."""
    text: str
    place: str | None = None
    """Where the window is in the file, if it is a record of its own."""
    shot: bool = False
    lasts: Any = None
    """A `duration` beside a start with no end: the window's, or perhaps the clip's."""


@dataclass(slots=True)
class ParsedCaption:
    """One caption of a file. What the file does not say is None."""

    place: str
    clip: str | None = None
    model: str | None = None
    overview: str | None = None
    spans: list[Span] = field(default_factory=list)
    events: list[Span] = field(default_factory=list)
    unit: str | None = None
    """The unit of time that the names of the columns or keys state."""
    duration: Any = None
    fps: Any = None
    frames: Any = None
    """How many frames the clip has."""
    reply: str | None = None
    """The model's raw reply, if it was read from one."""
    rows: list[tuple[int, int, str]] | None = None
    """The windows, in place of `spans`, where the times are already milliseconds."""
    folders: tuple[str, ...] = ()
    """Each folder in the clip's name, as the file wrote it."""
    failed: str | None = None
    """Why the model gave no caption, if it gave none."""

    def note_folder(self, clip_name: Any) -> None:
        """Remember the folder in a clip's name, which its key leaves out."""
        if (folder := folder_of(clip_name)) and folder not in self.folders:
            self.folders += (folder,)

    @property
    def has_ends(self) -> bool:
        """Whether any window states its end. Windows read from a reply do not count."""
        return self.reply is None and (
            bool(self.rows) or any(s.end is not None for s in self.spans)
        )


@dataclass(slots=True)
class ParsedFile:
    """What a format's reader found in one file."""

    captions: list[ParsedCaption]
    columns: dict[str, str] = field(default_factory=dict)
    """The column or key that was taken for each role."""


class CaptionRows:
    """Gathers windows that are each a record of their own into captions."""

    def __init__(self) -> None:
        self.captions: dict[tuple[str | None, str | None], ParsedCaption] = {}

    def of(self, clip: str | None, model: str | None, place: str) -> ParsedCaption:
        """The caption of this clip and model, begun at `place` if it is new."""
        found = self.captions.get((clip, model))
        if found is None:
            found = self.captions[clip, model] = ParsedCaption(place, clip, model)
        return found


def too_many_windows() -> BadValue:
    """The error for a caption that is over the limit."""
    return BadValue(f"there are over {MOST_WINDOWS:,} windows in one caption.")
