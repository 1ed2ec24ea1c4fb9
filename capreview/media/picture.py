"""A decoded frame, scaled and ready to paint."""

import av
from msgspec import Struct

from capreview.media.colour import Converter
from capreview.media.index import UPRIGHT, ClipIndex, Turn

Size = tuple[int, int]


class Picture(Struct, frozen=True):
    """One frame's pixels, with the turn that shows them upright."""

    number: int
    width: int
    height: int
    stride: int
    pixels: memoryview
    """Blue, green, red and a spare byte for each pixel."""
    turn: Turn = UPRIGHT


def fitted(index: ClipIndex, room: Size) -> Size:
    """The size, before turning, at which the clip fills `room`; never more than its own."""
    width, height = index.size
    across, down = room if index.turn[0] else room[::-1]
    scale = min(1.0, across / width, down / height)
    return max(2, round(width * scale)), max(2, round(height * scale))


def picture_of(
    number: int, frame: av.VideoFrame, size: Size, turn: Turn, converter: Converter
) -> Picture:
    """The frame in its true colours, at `size`."""
    return picture_from(number, converter.bgra(frame, size), turn)


def picture_from(number: int, converted: av.VideoFrame, turn: Turn) -> Picture:
    """The picture that a `Converter` has made."""
    plane = converted.planes[0]
    return Picture(number, plane.width, plane.height, plane.line_size, memoryview(plane), turn)
