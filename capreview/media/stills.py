"""Single frames of a clip as the player shows them, and as JPEG pictures."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import av
import numpy as np

from capreview.media.colour import Converter
from capreview.media.container import decoding
from capreview.media.decoder import Decoder
from capreview.media.index import ClipIndex, Turn, index_clip
from capreview.media.picture import Size, fitted

ROOM = (400, 300)


def stills(path: Path, span: tuple[int, int] | None, most: int) -> Iterator[tuple[int, bytes]]:
    """Frames spread over the span, or the whole clip, each with its time."""
    index = index_clip(path)
    frames = index.frames.within(*span) if span else range(index.frames.last + 1)
    numbers = sorted({frames[(2 * n + 1) * len(frames) // (2 * most)] for n in range(most)})
    for number, picture in zip(numbers, jpegs(index, numbers, ROOM), strict=True):
        yield index.frames.times[number], picture


def jpegs(index: ClipIndex, numbers: Iterable[int], room: Size) -> Iterator[bytes]:
    """The numbered frames as JPEG files that fit `room`."""
    return map(_jpeg, true_frames(index, numbers, fitted(index, room)))


def true_frames(
    index: ClipIndex, numbers: Iterable[int], size: Size
) -> Generator[av.VideoFrame, None, None]:
    """The numbered frames, upright and in true colour. `size` is before turning."""
    converter = Converter()
    with decoding(index.path), closing(Decoder(index)) as decoder:
        for number, repeats in groupby(numbers):
            frame = _upright(converter.bgra(decoder.frame(number), size), index.turn)
            yield from (frame for _ in repeats)


def _upright(frame: av.VideoFrame, turn: Turn) -> av.VideoFrame:
    pixels = frame.to_ndarray()
    a, b, c, d = turn
    pixels = pixels[::d, ::a] if a else pixels.transpose(1, 0, 2)[::b, ::c]
    return av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels, np.uint8), "bgra")


def _jpeg(frame: av.VideoFrame) -> bytes:
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, "yuvj420p"
    encoder.time_base, encoder.qmin, encoder.qmax = Fraction(1), 4, 4
    return b"".join(map(bytes, [*encoder.encode(frame), *encoder.encode(None)]))
