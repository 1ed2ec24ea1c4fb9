"""A clip's sound as PCM, on the picture's clock."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import av
import av.filter

from capreview.media.container import audio_of, open_container, packets
from capreview.media.index import ClipIndex

RATE = 48_000
SAMPLE_BYTES = 4
"""Two channels of 16 bits."""
SECONDS_TO_SETTLE = 0.5
"""Decoders need a run-up before their output is right."""
TOLERATED_DRIFT = RATE // 25


def sound(index: ClipIndex, start: int, end: int, speed: float = 1.0) -> Iterator[bytes]:
    """The sound from `start` to `end`, with silence where the file has none. Pitch is kept."""
    chunks = _cut(index, start * RATE // 1000, end * RATE // 1000)
    return chunks if speed == 1 else _at_speed(chunks, speed)


def _cut(index: ClipIndex, first: int, stop: int) -> Iterator[bytes]:
    """The sound between two places, counted in samples from the first video frame."""
    written = first
    for position, chunk in _placed(index, first / RATE):
        while written < min(position, stop):
            silence = min(min(position, stop) - written, RATE // 10)
            yield bytes(silence * SAMPLE_BYTES)
            written += silence
        if written >= stop:
            return
        if wanted := chunk[(written - position) * SAMPLE_BYTES : (stop - position) * SAMPLE_BYTES]:
            yield wanted
            written += len(wanted) // SAMPLE_BYTES


def _placed(index: ClipIndex, second: float) -> Iterator[tuple[int, bytes]]:
    """Chunks with their positions. Rounded timestamps are ignored until they really drift."""
    with open_container(index.path) as container:
        stream = audio_of(container)
        if stream is None:
            return
        if second > SECONDS_TO_SETTLE:
            # By the sound's own stream, a WebM seek can land seconds late.
            container.seek(round((index.zero + second - SECONDS_TO_SETTLE) * av.time_base))
        resampler, layout = av.AudioResampler("s16", "stereo", RATE), None
        position: int | None = None
        for packet in packets(container, stream):
            try:
                frames = stream.codec_context.decode(packet)
            except av.FFmpegError:
                continue
            for frame in frames:
                if layout != (layout := (frame.format.name, frame.layout.name, frame.rate)):
                    resampler = av.AudioResampler("s16", "stereo", RATE)
                if frame.pts is not None and stream.time_base:
                    stated = round((float(frame.pts * stream.time_base) - index.zero) * RATE)
                    if position is None or abs(stated - position) > TOLERATED_DRIFT:
                        position = stated
                frame.pts = None
                for converted in resampler.resample(frame):
                    yield position or 0, _bytes_of(converted)
                    position = (position or 0) + converted.samples


def _at_speed(chunks: Iterable[bytes], speed: float) -> Iterator[bytes]:
    graph = av.filter.Graph()
    source = graph.add_abuffer(
        format="s16", sample_rate=RATE, layout="stereo", time_base=Fraction(1, RATE)
    )
    # One atempo cannot go below half speed.
    factors = [speed] if speed >= 0.5 else [0.5, speed / 0.5]
    stages = [graph.add("atempo", str(factor)) for factor in factors]
    graph.link_nodes(source, *stages, graph.add("abuffersink")).configure()

    def pulled() -> Iterator[bytes]:
        while True:
            try:
                frame = graph.pull()
            except (av.BlockingIOError, av.EOFError):
                return
            assert isinstance(frame, av.AudioFrame)
            yield _bytes_of(frame)

    for chunk in chunks:
        frame = av.AudioFrame("s16", "stereo", len(chunk) // SAMPLE_BYTES)
        frame.sample_rate = RATE
        frame.planes[0].update(chunk.ljust(frame.planes[0].buffer_size, b"\0"))
        graph.push(frame)
        yield from pulled()
    graph.push(None)
    yield from pulled()


def _bytes_of(frame: av.AudioFrame) -> bytes:
    return bytes(frame.planes[0])[: frame.samples * SAMPLE_BYTES]
