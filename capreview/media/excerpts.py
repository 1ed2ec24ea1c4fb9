"""A stretch of a clip as an MP4 file that any decoder shows as the player does."""

from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction
from typing import BinaryIO

import av
from av.container import OutputContainer
from av.video.reformatter import Colorspace, VideoReformatter

from capreview.media.container import decoding
from capreview.media.frames import Frames
from capreview.media.index import ClipIndex
from capreview.media.picture import Size, fitted
from capreview.media.sound import RATE, SAMPLE_BYTES, sound
from capreview.media.stills import true_frames

USUAL_RATE = 30
"""A faster clip keeps every second frame, or third, whichever comes nearest to this."""
SMALL_SOUND_BITRATE = 48_000
FEWEST_FRAMES = 4
"""The fewest frames in an excerpt. Models that take frames in pairs refuse too few."""
_TAGS = {"colorspace": "smpte170m", "color_primaries": "bt709", "color_trc": "bt709"}
"""BT.601's matrix is the only one that comes out right in decoders that ignore the tag."""


def spread_over(frames: Frames, start: int, end: int, count: int) -> list[int]:
    """The frame seen in the middle of each of `count` equal parts of the span."""
    return [frames.at(start + (2 * n + 1) * (end - start) // (2 * count)) for n in range(count)]


def write_excerpt(
    index: ClipIndex, start: int, end: int, room: Size, file: BinaryIO, bitrate: int | None = None
) -> None:
    """Encode the span, with its sound: upright, in true colour, and at a steady frame rate.

    `bitrate` caps the picture's bits a second, and makes the sound small too.
    """
    count = _frame_count(index.frames, start, end)
    rate = Fraction(count * 1000, end - start).limit_denominator(1000)
    across, down = (side - side % 2 for side in fitted(index, room))
    numbers, reformatter = spread_over(index.frames, start, end, count), VideoReformatter()
    with av.open(file, "w", "mp4") as container:
        options = {"preset": "superfast", "crf": "20", "color_range": "tv", **_TAGS}
        if bitrate:
            options |= {"maxrate": str(bitrate), "bufsize": str(bitrate)}
        video = container.add_stream("libx264", rate, options)
        assert isinstance(video, av.VideoStream)
        encoder = video.codec_context
        encoder.width, encoder.height = (across, down) if index.turn[0] else (down, across)
        encoder.pix_fmt, encoder.thread_type = "yuv420p", "FRAME"
        if index.has_sound:
            _add_sound(container, _sound_frames(index, start, end), small=bool(bitrate))
        with closing(true_frames(index, numbers, (across, down))) as frames:
            for place, frame in enumerate(frames):
                plain = reformatter.reformat(
                    frame,
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU601,
                    dst_color_range="MPEG",
                    threads=1,
                )
                plain.pts, plain.time_base = place, 1 / rate
                container.mux(video.encode(plain))
        container.mux(video.encode())


def _add_sound(container: OutputContainer, frames: Iterator[av.AudioFrame], small: bool) -> None:
    audio = container.add_stream("aac", RATE, {"aac_coder": "fast"})
    assert isinstance(audio, av.AudioStream)
    if small:
        audio.codec_context.bit_rate = SMALL_SOUND_BITRATE
    for frame in frames:
        container.mux(audio.encode(frame))
    container.mux(audio.encode())


def _sound_frames(index: ClipIndex, start: int, end: int) -> Iterator[av.AudioFrame]:
    position = 0
    with decoding(index.path):
        for chunk in sound(index, start, end):
            frame = av.AudioFrame("s16", "stereo", len(chunk) // SAMPLE_BYTES)
            frame.sample_rate, frame.pts = RATE, position
            frame.planes[0].update(chunk.ljust(frame.planes[0].buffer_size, b"\0"))
            position += frame.samples
            yield frame


def _frame_count(frames: Frames, start: int, end: int) -> int:
    """How many frames the span has at its own mean rate, once a fast clip is thinned."""
    own = frames.within(start, end)
    rate = 1000 * len(own) / max(1, frames.end_of(own[-1]) - frames.times[own[0]])
    step = max(1, round(rate / USUAL_RATE))
    return max(FEWEST_FRAMES, round((end - start) * rate / step / 1000))
