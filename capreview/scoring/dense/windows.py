"""The windows that are scored, with their times as exact as their file has them."""

from collections.abc import Iterable
from typing import NamedTuple

from capreview.core.model.caption import Window
from capreview.core.model.clock import seconds
from capreview.formats.inputs.caption_file import ReadCaption


class Segment(NamedTuple):
    """A window, timed in seconds."""

    start: float
    end: float
    text: str


Videos = dict[str, list[Segment]]
"""One model's or one annotator's windows, by video."""


def segments(windows: Iterable[Window]) -> list[Segment]:
    """A caption's windows, to the millisecond."""
    return [Segment(seconds(each.start), seconds(each.end), each.text) for each in windows]


def as_written(read: ReadCaption) -> list[Segment]:
    """A caption's windows in the file's order and unrounded, if its times are plain seconds.

    Both matter: only the first windows are scored, and an overlap can lie right on a threshold.
    """
    try:
        exact = [Segment(float(span.start), float(span.end), span.text) for span in read.spans]
    except (TypeError, ValueError):
        exact = []
    return exact or segments(read.caption.windows)
