"""What the camera did in a clip, as measured."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from msgspec import Struct

from capreview.core.model.clock import seconds

LEVELS = {
    "camera": ("static", "moving", "handheld", "mixed"),
    "cuts": ("none", "1 to 3", "4 or more"),
    "motion": ("low", "medium", "high"),
    "clutter": ("low", "medium", "high"),
    "duration": ("under 10 s", "10 to 30 s", "over 30 s"),
}
"""The levels of each measured tag."""


class Motion(StrEnum):
    """What the camera does. In a pan right the camera turns right, so the picture slides left."""

    STATIC = "static"
    PAN_LEFT = "pan_left"
    PAN_RIGHT = "pan_right"
    TILT_UP = "tilt_up"
    TILT_DOWN = "tilt_down"
    ZOOM_IN = "zoom_in"
    ZOOM_OUT = "zoom_out"
    HANDHELD = "handheld"
    UNKNOWN = "unknown"

    @property
    def words(self) -> str:
        return self.replace("_", " ")

    @property
    def is_move(self) -> bool:
        return "_" in self


class Stretch(Struct, frozen=True):
    """A span of a clip in which the camera does one thing."""

    start: int
    end: int
    motion: Motion


class Camerawork(Struct, frozen=True):
    """A clip's cuts and camera motion, and the tags that follow from them."""

    duration: int
    cuts: tuple[int, ...]
    """When the first frame of each new shot starts."""
    stretches: tuple[Stretch, ...]
    """Stretches that cover the whole clip. No stretch crosses a cut."""
    tags: Mapping[str, str]

    def time_in(self, start: int, end: int) -> Counter[Motion]:
        """The milliseconds of each motion between two times."""
        found: Counter[Motion] = Counter()
        for each in self.stretches:
            found[each.motion] += max(0, min(end, each.end) - max(start, each.start))
        return found

    def record(self) -> dict[str, Any]:
        """The measurements as JSON, with times in seconds."""
        return {
            "duration": seconds(self.duration),
            "cuts": list(map(seconds, self.cuts)),
            "camera": [
                {"start": seconds(s.start), "end": seconds(s.end), "motion": s.motion.value}
                for s in self.stretches
            ],
            "tags": dict(self.tags),
        }


def camerawork_of(record: Mapping[str, Any]) -> Camerawork:
    """The inverse of `Camerawork.record`."""

    def ms(value: float) -> int:
        return round(value * 1000)

    stretches = (
        Stretch(ms(s["start"]), ms(s["end"]), Motion(s["motion"])) for s in record["camera"]
    )
    cuts = tuple(map(ms, record["cuts"]))
    return Camerawork(ms(record["duration"]), cuts, tuple(stretches), dict(record["tags"]))
