"""What the player needs of something that plays."""

from pathlib import Path

from msgspec import Struct
from PySide6.QtCore import QObject, Signal

from capreview.media.feed import Feed
from capreview.media.frames import Frames
from capreview.media.picture import Size


class Run(Struct, frozen=True):
    """One stretch of playing."""

    feed: Feed
    frames: Frames
    numbers: range
    speed: float
    muted: bool
    room: Size
    volume: int = 100
    """In per cent."""


class Engine(QObject):
    """Plays a run in real time. Where it starts, loops and pauses is the player's business."""

    shown = Signal(object)
    """A `Picture` is due on screen."""
    ended = Signal()
    remarked = Signal(str)
    probed = Signal(object)
    """The `Frames` of a file given to `probe`, or None if this engine cannot play it either."""

    uses_feed = False
    """Whether the feed should decode ahead of the playhead for this engine."""

    def suits(self, run: Run) -> bool:
        return True

    def start(self, run: Run) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        raise NotImplementedError

    def fed(self) -> None:
        """Called when the feed has another picture."""

    def probe(self, path: Path) -> None:
        self.probed.emit(None)

    def still(self, run: Run) -> None:
        """Show the run's first frame, for a file from which the feed gets none."""

    def forget(self) -> None:
        """Drop whatever is under way for the current clip, because another clip is coming."""
        self.stop()

    def close(self) -> None:
        self.stop()
