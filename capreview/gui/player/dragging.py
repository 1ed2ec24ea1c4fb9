"""A window being dragged by an edge or as a whole."""

from collections.abc import Sequence
from enum import Enum

from msgspec import Struct

from capreview.media.frames import Frames


class Hold(Enum):
    """Which part of a window the pointer has hold of."""

    START = "start"
    END = "end"
    WHOLE = "whole"


class Drag(Struct, frozen=True):
    """A drag in progress, which snaps to frames and to other edges."""

    hold: Hold
    start: int
    end: int
    grabbed_at: int
    magnets: Sequence[int]
    """Other windows' edges, and the playhead."""
    reach: float
    """How near a magnet must be to catch an edge."""
    frames: Frames | None
    duration: int

    def span_at(self, time: int) -> tuple[int, int]:
        if self.hold is Hold.START:
            start = self._snapped(time)
            return (start if start < self.end else self._just_before(self.end)), self.end
        if self.hold is Hold.END:
            end = self._snapped(time)
            return self.start, end if end > self.start else self._just_after(self.start)
        length = abs(self.end - self.start)
        first = min(self.start, self.end) + time - self.grabbed_at
        first = max(0, min(first, self.duration - length))
        if self._magnet(first) is None and (last := self._magnet(first + length)) is not None:
            return self._snapped(last - length), last
        first = self._snapped(first)
        return first, max(self._on_frame(first + length), self._just_after(first))

    def _magnet(self, time: int) -> int | None:
        nearest = min([0, self.duration, *self.magnets], key=lambda edge: abs(edge - time))
        return nearest if abs(nearest - time) <= self.reach else None

    def _snapped(self, time: int) -> int:
        magnet = self._magnet(time)
        return self._on_frame(time) if magnet is None else magnet

    def _on_frame(self, time: int) -> int:
        time = max(0, min(self.duration, time))
        return self.frames.nearest_edge(time) if self.frames else round(time, -1)

    def _just_before(self, time: int) -> int:
        return self.frames.times[self.frames.at(time - 1)] if self.frames else time - 10

    def _just_after(self, time: int) -> int:
        return max(time + 1, self.frames.end_of(self.frames.at(time))) if self.frames else time + 10
