"""Single frames of a clip as small JPEG pictures."""

from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from capreview.media.colour import Converter
from capreview.media.container import decoding
from capreview.media.decoder import Decoder
from capreview.media.index import Turn, index_clip
from capreview.media.picture import fitted

ROOM = (400, 300)


def stills(path: Path, span: tuple[int, int] | None, most: int) -> Iterator[tuple[int, bytes]]:
    """Frames spread over the span, or the whole clip, each with its time."""
    index = index_clip(path)
    frames = index.frames.within(*span) if span else range(index.frames.last + 1)
    numbers = sorted({frames[(2 * n + 1) * len(frames) // (2 * most)] for n in range(most)})
    converter, size = Converter(), fitted(index, ROOM)
    with decoding(path), closing(Decoder(index)) as decoder:
        for number in numbers:
            frame = converter.bgra(decoder.frame(number), size)
            yield index.frames.times[number], _jpeg(_upright(frame, index.turn))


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
