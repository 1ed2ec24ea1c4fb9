"""One clip's pictures, decoded on a thread of their own. The newest plan always wins."""

import math
from collections.abc import Callable
from pathlib import Path

import av
from msgspec import Struct

from capreview.core.disk.log import log_fault
from capreview.core.errors import Refusal
from capreview.media.colour import Converter
from capreview.media.container import decoding
from capreview.media.decoder import Decoder
from capreview.media.head_start import opened
from capreview.media.index import ClipIndex
from capreview.media.picture import Picture, Size, fitted, picture_of
from capreview.media.worker import Worker

CACHE_BYTES = 128 * 2**20
FEWEST_CACHED, MOST_CACHED = 12, 120
LEAD = 6
"""Frames just before a target are kept on the way to it, so that a step back is ready at once."""
MOST_MOVING_HDR_PIXELS = 1024 * 576
"""Converting HDR costs by the pixel, so a larger picture is made only when playback pauses."""


class Plan(Struct, frozen=True):
    """The frames to hold, by number. Every other frame is let go."""

    now: tuple[int, ...] = ()
    """The frames at the playhead and just after it, the most urgent first."""
    later: tuple[int, ...] = ()
    """Frames that a second decoder fetches when nothing is urgent."""
    keep: range = range(0)
    """Frames that are held if they happen to be decoded."""
    park: int | None = None
    """Where a decoder should wait, because playback will jump there."""
    moving: bool = False
    """Whether the pictures must come in real time."""


class Feed(Worker):
    """A decoding thread that calls `changed` when `index`, `failure` or a picture arrives."""

    def __init__(self, path: Path, changed: Callable[[], None]) -> None:
        self.path = path
        self.index: ClipIndex | None = None
        self.failure: Refusal | None = None
        self._orders = Plan(), (2, 2)
        self._pictures: dict[int, Picture] = {}
        self._raw: dict[int, av.VideoFrame] = {}
        self._decoders: list[Decoder] = []
        self._size: Size = (0, 0)
        self._converter = Converter()
        super().__init__(changed)

    def follow(self, plan: Plan, room: Size) -> None:
        """Work on this plan from now on, scaling pictures to fit `room`."""
        if (plan, room) != self._orders:
            self._orders = plan, room
            self._wake.set()

    def picture(self, number: int) -> Picture | None:
        """The frame's picture if it is ready. This never waits."""
        return self._pictures.get(number)

    def capacity(self, room: Size) -> int:
        """How many pictures a plan may name."""
        width, height = fitted(self.index, room) if self.index else room
        return max(FEWEST_CACHED, min(MOST_CACHED, CACHE_BYTES // (4 * width * height)))

    def _run(self) -> None:
        try:
            index, self._raw[0] = opened(self.path)
            self.index = index
            self._decoders = [Decoder(index), Decoder(index)]
            self._changed()
            with decoding(self.path):
                self._serve(lambda: self._work(index, *self._orders))
        except Refusal as refusal:
            self.failure = refusal
            self._changed()
        except Exception as fault:
            self.failure = Refusal(f"{self.path}: {log_fault(fault)}")
            self._changed()
        finally:
            self._pictures, self._raw = {}, {}
            for decoder in self._decoders:
                decoder.close()

    def _work(self, index: ClipIndex, plan: Plan, room: Size) -> bool:
        """Do one small piece of the plan. False when there is nothing left to do."""
        if not plan.now and not self._pictures:
            return False  # The first frame is kept until there is a plan.
        wanted = {*plan.now, *plan.later, *plan.keep}
        size = fitted(index, room)
        self._let_go(wanted, size, plan.moving)
        if plan.moving and index.is_hdr:
            size = _at_most(size, MOST_MOVING_HDR_PIXELS)
        for number in (*plan.now, *sorted(self._raw, reverse=True), *plan.later):
            if number in self._pictures:
                continue
            if number in self._raw:
                frame = self._raw.pop(number)
                self._pictures[number] = picture_of(
                    number, frame, size, index.turn, self._converter
                )
                self._changed()
            elif number in plan.now:
                self._decoders.sort(key=lambda decoder: decoder.distance(number) or 2**62)
                self._advance(self._decoders[0], number, wanted)
            else:
                self._advance(self._decoders[1], number, wanted)
            return True
        return plan.park is not None and self._park(plan.park)

    def _park(self, number: int) -> bool:
        if number == 0 or any(decoder.distance(number) == 1 for decoder in self._decoders):
            return False
        # Done once the frame before has come, even as a stand-in for a damaged one.
        return all(reached != number - 1 for reached, _ in self._decoders[1].step(number - 1))

    def _advance(self, decoder: Decoder, number: int, wanted: set[int]) -> None:
        lead = 0
        while (
            lead < LEAD and number - lead - 1 in wanted and number - lead - 1 not in self._pictures
        ):
            lead += 1
        for reached, frame in decoder.step(number, lead):
            if reached in wanted and reached >= number - lead and reached not in self._pictures:
                self._raw[reached] = frame

    def _let_go(self, wanted: set[int], size: Size, moving: bool) -> None:
        if size != self._size:
            self._size, self._pictures = size, {}
        if not moving:
            self._pictures = {
                number: picture
                for number, picture in self._pictures.items()
                if (picture.width, picture.height) == size
            }
        for held in (self._pictures, self._raw):
            for number in held.keys() - wanted:
                del held[number]


def _at_most(size: Size, pixels: int) -> Size:
    scale = min(1.0, math.sqrt(pixels / (size[0] * size[1])))
    return max(2, round(size[0] * scale)), max(2, round(size[1] * scale))
