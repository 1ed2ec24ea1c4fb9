"""When each frame of a clip starts."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Frames:
    """The times of a clip's frames, in milliseconds."""

    times: Sequence[int]
    """Each frame's start, from the first frame. Rounded once, so every comparison agrees."""
    duration: int
    """The clip's length, which is 0 for a still picture."""

    @property
    def last(self) -> int:
        """The last frame's number."""
        return len(self.times) - 1

    @cached_property
    def edges(self) -> list[int]:
        """When each frame starts, and then when the last one ends."""
        return [*self.times, self.duration]

    def at(self, time: int) -> int:
        """The last frame that starts at or before `time`."""
        return max(0, bisect_right(self.times, time) - 1)

    def within(self, start: int, end: int) -> range:
        """The frames seen while `start <= t < end`; at least one."""
        first = self.at(start)
        return range(first, max(first, self.at(end - 1)) + 1)

    def end_of(self, frame: int) -> int:
        return self.times[frame + 1] if frame < self.last else self.duration

    def nearest_edge(self, time: int) -> int:
        """The closest moment at which a frame starts or the clip ends."""
        frame = self.at(time)
        return min(self.times[frame], self.end_of(frame), key=lambda edge: abs(edge - time))
