"""Decoding to exactly the frame asked for, in steps, so that a caller can change its mind."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain

import av
from av.container import InputContainer

from capreview.media.container import Packet, open_container, packets, undecodable, video_of
from capreview.media.index import ClipIndex, decoded

SEEKS_TO_TRY = 3
WORTH_A_SEEK = 8
"""A keyframe fewer frames ahead than this is reached sooner by decoding on."""


def changes_size(index: ClipIndex) -> bool:
    """Whether any keyframe has another size than the first. Every keyframe is decoded."""
    with open_container(index.path) as container:
        stream = video_of(container)
        keys = (packet for packet in packets(container, stream) if packet.is_keyframe)
        frames = (frame for packet in chain(keys, [None]) for frame in decoded(stream, packet))
        return any((frame.width, frame.height) != index.stored_size for frame in frames)


class Decoder:
    """Decodes one clip's frames by number."""

    def __init__(self, index: ClipIndex, threads: int = 0) -> None:
        """Open a decoder for a clip. With `threads` at 0, FFmpeg uses every core."""
        self._index = index
        self._threads = threads
        self._keyframes = list(index.keyframes)
        self._container: InputContainer | None = None
        self._run: Iterator[av.VideoFrame] | None = None
        self._previous: av.VideoFrame | None = None
        self._position = -1
        """The last frame passed."""
        self._needed_from = 0
        """Earlier frames that no other frame refers to are not decoded at all."""
        self._skipped_to = -1
        self._key = 0

    def distance(self, number: int) -> int | None:
        """How many frames lie on the way to `number`; None if it takes a seek."""
        if self._run is None or number <= max(self._position, self._skipped_to):
            return None
        shortcut = self._keyframes[self._key_for(number)] - self._position
        return None if shortcut > WORTH_A_SEEK else number - self._position

    def step(self, number: int, lead: int = 0) -> list[tuple[int, av.VideoFrame]]:
        """Decode the next frame on the way to `number`, the `lead` before it included.

        Returns each frame number settled by the step. A frame that the stream fails to give is
        stood in for by the one before it.
        """
        self._needed_from = number - lead
        if self.distance(number) is None:
            self._start(self._key_for(number))
        assert self._run is not None
        frame = next(self._run, None)
        reached = self._index.frames.last + 1 if frame is None else self._number(frame)
        if reached <= self._position:
            return []
        if reached > number and self._previous is None and self._key > 0:
            # Marked as a keyframe, but decoding cannot start there.
            del self._keyframes[self._key]
            self._run = None
            return []
        settled = [] if frame is None else [(reached, frame)]
        if reached > number:
            stand_in = self._previous or frame
            if stand_in is None:
                raise undecodable(self._index.path, "no frame could be read")
            settled += [(missing, stand_in) for missing in range(number, min(reached, number + 64))]
        self._position, self._previous = reached, frame
        return settled

    def frame(self, number: int) -> av.VideoFrame:
        """Decode to this frame, however many steps it takes."""
        while True:
            for reached, frame in self.step(number):
                if reached == number:
                    return frame

    def close(self) -> None:
        self._run = self._previous = None
        if self._container is not None:
            self._container.close()
            self._container = None

    def _key_for(self, number: int) -> int:
        """The place among the keyframes of the last one at or before a frame."""
        return bisect_right(self._keyframes, number) - 1

    def _number(self, frame: av.VideoFrame) -> int:
        if not self._index.stamps or frame.pts is None:
            return self._position + 1
        return bisect_right(self._index.stamps, frame.pts) - 1

    def _start(self, key: int) -> None:
        self._key, self._previous, self._skipped_to = key, None, -1
        self._position = self._keyframes[key] - 1
        self._run = self._decode(self._packets_from(key))

    def _decode(self, source: Iterator[Packet]) -> Iterator[av.VideoFrame]:
        assert self._container is not None
        stream, stamps = video_of(self._container), self._index.stamps
        for packet in source:
            if stamps and packet.pts is not None:
                number = bisect_right(stamps, packet.pts) - 1
                skip = number < self._needed_from and stream.codec_context.name in ("h264", "hevc")
                stream.codec_context.skip_frame = "NONREF" if skip else "DEFAULT"
                if skip:
                    self._skipped_to = max(self._skipped_to, number)
            yield from (self._in_shape(frame, stream) for frame in decoded(stream, packet))
        yield from (self._in_shape(frame, stream) for frame in decoded(stream, None))

    def _in_shape(self, frame: av.VideoFrame, stream: av.VideoStream) -> av.VideoFrame:
        """The frame in the first frame's shape, with black bars if its own shape differs."""
        index = self._index
        if (frame.width, frame.height) == index.stored_size:
            return frame
        from capreview.media.filters import boxed

        aspect = stream.codec_context.sample_aspect_ratio or 1
        return boxed(frame, index.stored_size, float(aspect / index.stored_aspect))

    def _packets_from(self, key: int) -> Iterator[Packet]:
        """The packets from a keyframe on. A seek can overshoot, so where it landed is checked."""
        index = self._index
        for aim in range(key, max(0, key - SEEKS_TO_TRY), -1):
            container = self._opened()
            stream, wanted = (
                video_of(container),
                index.order[index.stamps[self._keyframes[key]]],
            )
            try:
                container.seek(index.stamps[self._keyframes[aim]], stream=stream)
            except av.FFmpegError:
                break
            source = packets(container, stream)
            for packet in source:
                place = -1 if packet.pts is None else index.order.get(packet.pts, -1)
                if place == wanted and packet.is_keyframe:
                    return chain([packet], source)
                if place > wanted:
                    break
        self.close()
        container = self._opened()
        return packets(container, video_of(container))

    def _opened(self) -> InputContainer:
        if self._container is None:
            self._container = open_container(self._index.path)
            context = video_of(self._container).codec_context
            context.thread_type, context.thread_count = "AUTO", self._threads
        return self._container
