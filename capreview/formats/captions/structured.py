"""The parts of an OmniCapBench row, for the packages that score and show one."""

from capreview.formats.shapes.structured import (
    TRACKS,
    event_text,
    object_at,
    objects,
    shot_text,
    tracks_of,
)

__all__ = ["TRACKS", "event_text", "object_at", "objects", "shot_text", "tracks_of"]
