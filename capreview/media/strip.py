"""A clip's filmstrip and waveform, made in the background with whatever time is spare."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import av

from capreview.core.errors import Refusal
from capreview.media.colour import Converter
from capreview.media.decoder import Decoder
from capreview.media.index import ClipIndex
from capreview.media.picture import Picture, fitted, picture_of
from capreview.media.sound import RATE, SAMPLE_BYTES, sound
from capreview.media.worker import Worker, give_way

THUMBNAIL_ROOM = (320, 96)
MOST_THUMBNAILS = 240
PREVIEW_ROOM, PREVIEWS = (480, 270), 60
PEAK_MS = 10
SECONDS_TO_HOLD_BACK = 0.15
"""The wait before the strip is begun, so that the first pictures of playback come first."""


class Strip(Worker):
    """The thread that makes one clip's thumbnails and sound peaks."""

    def __init__(self, index: ClipIndex, changed: Callable[[], None]) -> None:
        self.index = index
        self.peaks = array("H")
        """The loudest sample of each `PEAK_MS`, as far as the sound has been read."""
        self._thumbnails: dict[int, Picture] = {}
        self._slots: Sequence[range] = ()
        self._previews: dict[int, Picture] = {}
        self._previewed: list[int] = []
        self._decoder = Decoder(index, threads=1)
        self._converter = Converter()
        self._listening = self._listen() if index.has_sound else None
        self._stopped = False
        super().__init__(changed)

    def want(self, slots: Sequence[range]) -> None:
        """Ask for a thumbnail of the middle of each run of frames."""
        if slots != self._slots:
            self._slots = slots
            self._wake.set()

    def thumbnail(self, slot: range) -> Picture | None:
        """The picture for a range of frames, if it is ready."""
        return self._thumbnails.get(_middle(slot))

    def want_previews(self) -> None:
        """Ask for larger pictures all along the clip, to stand in while the playhead is dragged."""
        if not self._previewed:
            frames = self.index.frames.last + 1
            step = -(-frames // PREVIEWS)
            slots = (range(first, min(first + step, frames)) for first in range(0, frames, step))
            self._previewed = list(map(self._quickest, slots))
            self._wake.set()

    def nearest(self, number: int) -> Picture | None:
        """The picture at hand that is closest to this frame."""
        ready = self._thumbnails | self._previews
        return ready[min(ready, key=lambda own: abs(own - number))] if ready else None

    @property
    def complete(self) -> bool:
        """Whether there is nothing more to make."""
        return self._stopped or (self._listening is None and all(map(self.thumbnail, self._slots)))

    def _quickest(self, slot: range) -> int:
        """A keyframe near the middle of the slot if there is one, since it decodes alone."""
        keyframes, middle = self.index.keyframes, _middle(slot)
        after = bisect_left(keyframes, middle)
        near = [key for key in keyframes[max(0, after - 1) : after + 1] if key in slot]
        return min(near, key=lambda key: abs(key - middle), default=middle)

    def _run(self) -> None:
        give_way()
        self._closed.wait(SECONDS_TO_HOLD_BACK)
        try:
            with suppress(Refusal, av.FFmpegError):  # The player is the one to say what is wrong.
                self._serve(self._work)
        finally:
            self._stopped, self._listening = True, None
            self._decoder.close()

    def _work(self) -> bool:
        wanted = list(map(_middle, self._slots))
        if missing := [number for number in wanted if number not in self._thumbnails]:
            for number, frame in self._decoder.step(missing[0]):
                if number in missing:
                    self._keep(number, frame, wanted)
            return True
        if missing := [number for number in self._previewed if number not in self._previews]:
            size, turn = fitted(self.index, PREVIEW_ROOM), self.index.turn
            for number, frame in self._decoder.step(missing[0]):
                if number in missing:
                    self._previews[number] = picture_of(number, frame, size, turn, self._converter)
            return True
        self._decoder.close()
        if self._listening is not None:
            if not next(self._listening, False):
                self._listening = None
            self._changed()
            return True
        return False

    def _keep(self, number: int, frame: av.VideoFrame, wanted: list[int]) -> None:
        size = fitted(self.index, THUMBNAIL_ROOM)
        self._thumbnails[number] = picture_of(number, frame, size, self.index.turn, self._converter)
        if len(self._thumbnails) > MOST_THUMBNAILS:
            self._thumbnails = {n: p for n, p in self._thumbnails.items() if n in wanted}
        self._changed()

    def _listen(self) -> Iterator[bool]:
        """Fills `peaks`, pausing after every few seconds of sound."""
        size = RATE * PEAK_MS // 1000 * SAMPLE_BYTES
        pending = b""
        for count, chunk in enumerate(sound(self.index, 0, self.index.frames.duration), 1):
            pending += chunk
            whole = len(pending) - len(pending) % size
            for start in range(0, whole, size):
                # An odd stride takes from both channels, and is plenty for a drawing.
                samples = memoryview(pending)[start : start + size].cast("h")[::7]
                self.peaks.append(max(max(samples), -min(samples)))
            pending = pending[whole:]
            if count % 200 == 0:
                yield True


def _middle(slot: range) -> int:
    return slot[len(slot) // 2]
