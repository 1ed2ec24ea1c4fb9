"""A clip's frames, small and upright."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from cv2.typing import MatLike

from capreview.media.container import decoding
from capreview.media.decoder import Decoder
from capreview.media.filters import deinterlaced
from capreview.media.index import ClipIndex
from capreview.media.picture import fitted

ROOM, THUMBNAIL = (288, 288), (48, 32)
_PLANAR = ("yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p")


@dataclass(frozen=True, slots=True)
class SmallFrame:
    """One frame, reduced for tracking and for finding cuts."""

    number: int
    time: int
    grey: MatLike
    thumbnail: MatLike
    """Brightness and the two colour differences."""


def small_frames(index: ClipIndex, threads: int) -> Iterator[SmallFrame]:
    """Decode and reduce each frame of a clip in turn."""
    size, reformatter = fitted(index, ROOM), VideoReformatter()
    a, b, c, d = index.turn
    with decoding(index.path), closing(Decoder(index, threads)) as decoder:
        for number, time in enumerate(index.frames.times):
            frame = decoder.frame(number)
            if frame.format.name not in _PLANAR:
                if frame.interlaced_frame:  # FFmpeg 9 will not scale fields that split unevenly.
                    frame = deinterlaced(frame, size[1])
                frame = reformatter.reformat(frame, *size, "yuv444p")
            grey = _shrunk(_plane(frame, 0), size)
            colours = [
                cv2.resize(_plane(frame, n), THUMBNAIL, interpolation=cv2.INTER_LINEAR)
                for n in (1, 2)
            ]
            thumbnail = cv2.merge([_shrunk(grey, THUMBNAIL), *colours])
            upright = grey[::d, ::a] if a else grey.T[::b, ::c]
            yield SmallFrame(number, time, np.ascontiguousarray(upright), thumbnail)


def _plane(frame: av.VideoFrame, number: int) -> MatLike:
    plane = frame.planes[number]
    rows = np.frombuffer(memoryview(plane), np.uint8, plane.height * plane.line_size)
    return rows.reshape(plane.height, plane.line_size)[:, : plane.width]


def _shrunk(picture: MatLike, size: tuple[int, int]) -> MatLike:
    """By halves first, which OpenCV averages many times faster than any other ratio."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        half = picture.shape[1] // 2, picture.shape[0] // 2
        picture = cv2.resize(
            picture[: 2 * half[1], : 2 * half[0]], half, interpolation=cv2.INTER_AREA
        )
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
