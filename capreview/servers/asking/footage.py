"""A clip, or a stretch of it, as the parts of a message."""

import math
from collections.abc import Callable, Sequence

from capreview.media.excerpts import spread_over
from capreview.media.index import ClipIndex
from capreview.media.picture import fitted
from capreview.media.stills import jpegs
from capreview.servers.asking.options import ServerOptions
from capreview.servers.asking.video import video_for
from capreview.servers.messages import JpegPart, MessagePart, VideoPart

FRAME_ROOM, PICTURE_ROOM = (768, 768), (1536, 1536)
Stretch = tuple[int, int]
"""A start and an end, in milliseconds."""


def is_picture(index: ClipIndex) -> bool:
    """Whether the clip is one still picture."""
    return not index.frames.duration


def frames_to_send(index: ClipIndex, options: ServerOptions, span: Stretch | None) -> list[int]:
    """The frame at the middle of each of some equal slices. There are none beside a video."""
    if is_picture(index):
        return [0]
    fps, most = options.sampling
    if options.sends_video or not (fps and most):
        return []
    start, end = span or (0, index.frames.duration)
    slices = max(1, round(min(most, (end - start) / 1000 * fps)))
    return sorted(set(spread_over(index.frames, start, end, slices)))


def footage_of(
    index: ClipIndex,
    options: ServerOptions,
    span: Stretch | None = None,
    stopped: Callable[[], bool] = lambda: False,
    numbers: Sequence[int] = (),
) -> list[MessagePart]:
    """The footage, and a sentence on its length. The prompt goes after these.

    `numbers` names frames to send in place of the evenly spread ones.
    """
    pixels = math.prod(fitted(index, PICTURE_ROOM if is_picture(index) else FRAME_ROOM))
    if is_picture(index):
        return [JpegPart(data, pixels) for data in jpegs(index, [0], PICTURE_ROOM)]
    parts: list[MessagePart] = []
    whole = index.frames.duration
    start, end = span or (0, whole)
    if options.sends_video:
        source, mime_type = video_for(index, options.api, span, stopped)
        fps, most = options.sampling
        if most and (fps or options.api == "gemini"):  # Gemini takes a rate alone, 1 unless told.
            fps = min(fps or 1, most * 1000 / (end - start))
        parts.append(VideoPart(source, mime_type, fps, most))
    else:
        numbers = numbers or frames_to_send(index, options, span)
        for number, data in zip(numbers, jpegs(index, numbers, FRAME_ROOM), strict=True):
            label = f"Frame at {index.frames.times[number] / 1000:.2f} s:"
            parts += [label, JpegPart(data, pixels)]
    length = f"The video lasts {whole / 1000:.2f} seconds."
    shown = f" This is the part from {start / 1000:.2f} s to {end / 1000:.2f} s." if span else ""
    return [*parts, length + shown]
