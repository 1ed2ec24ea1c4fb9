"""A clip's contact sheet, and any other small frames that are asked for, made in the background."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, suppress
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from capreview.core.errors import Refusal
from capreview.media.colour import Converter
from capreview.media.decoder import Decoder
from capreview.media.frames import Frames
from capreview.media.index import ClipIndex, index_clip
from capreview.media.picture import Picture, Size, fitted, picture_from, picture_of
from capreview.media.worker import Worker, give_way

TILE_ROOM, GRID = (256, 192), (64, 36)
SAMPLE_MS = 160
"""The footage is looked at this often, so a shorter shot can be missed."""
PART_MS, MOST_PARTS = 40_000, 30
"""A long clip is done a part at a time, which bounds memory. Past 20 minutes, samples thin out."""
FEWEST_FRAMES, MOST_FRAMES = 12, 720
FEWEST_A_PART, MOST_A_PART = 2, 48


class ClipSurvey(Worker):
    """The thread that chooses one clip's frames, in a single pass through the footage."""

    def __init__(
        self, path: Path, changed: Callable[[], None], index: ClipIndex | None = None
    ) -> None:
        self.path, self.index = path, index
        self.chosen: dict[int, int] = {}
        """By frame number, in order: each frame's rank in its part, 0 being the most telling."""
        self.surveyed = 0
        """How many of the clip's frames the choice covers so far."""
        self.whole = False
        """Whether the choice is finished, or has gone as far as the clip can be decoded."""
        self.enlarged: Picture | None = None
        self._tiles: dict[int, Picture] = {}
        self._extras: dict[int, Picture] = {}
        self._wanted: Sequence[int] = ()
        self._to_enlarge: tuple[int, Size] | None = None
        self._converter = Converter()
        super().__init__(changed)

    def picture(self, number: int) -> Picture | None:
        """The small picture of a chosen or wanted frame, if it is ready."""
        return self._tiles.get(number) or self._extras.get(number)

    def few_of(self, stretch: range, count: int, pinned: Collection[int]) -> list[int]:
        """A frame from each of `count` equal parts of a stretch.

        Each is the part's pinned frame, or else its most telling one, or else its middle one.
        """
        ranks = self.chosen | dict.fromkeys(pinned, -1)
        inside = sorted((number for number in ranks if number in stretch), key=ranks.__getitem__)
        edges = sorted({len(stretch) * n // count for n in range(count + 1)})
        parts = (stretch[first:last] for first, last in pairwise(edges))
        return [next((n for n in inside if n in part), part[len(part) // 2]) for part in parts]

    def want(self, numbers: Sequence[int]) -> None:
        """Ask for small pictures of these frames, in place of those last asked for."""
        if numbers != self._wanted:
            self._wanted = numbers
            self._wake.set()

    def enlarge(self, number: int, room: Size) -> None:
        """Ask for one frame to fit `room`. It comes as `enlarged`, before any other work."""
        self._to_enlarge = number, room
        self._wake.set()

    def _run(self) -> None:
        # Loading NumPy holds the interpreter, which a thread that has given way would hold long.
        import_module("capreview.media.sheet.choosing")
        give_way()
        try:
            with suppress(Refusal, av.FFmpegError):  # The player is the one to say what is wrong.
                index = self.index = self.index or index_clip(self.path)
                with closing(Decoder(index, 1)) as fetching, closing(Decoder(index, 1)) as passing:
                    survey = self._survey(index, passing)
                    self._serve(lambda: self._fetch(index, fetching) or next(survey, False))
        finally:
            self.whole = True
            self._changed()

    def _fetch(self, index: ClipIndex, decoder: Decoder) -> bool:
        """Take a step towards a frame that was asked for. False if none is lacking."""
        if asked := self._to_enlarge:
            for number, frame in decoder.step(asked[0]):
                if number == asked[0] and self._to_enlarge is asked:
                    size, self._to_enlarge = fitted(index, asked[1]), None
                    self.enlarged = picture_of(number, frame, size, index.turn, self._converter)
                    self._changed()
            return True
        wanted = self._wanted
        missing = [number for number in wanted if self.picture(number) is None]
        if not missing:
            decoder.close()
            return False
        for number, frame in decoder.step(missing[0]):
            if number in missing:
                size = fitted(index, TILE_ROOM)
                made = picture_of(number, frame, size, index.turn, self._converter)
                self._extras = {n: p for n, p in self._extras.items() if n in wanted}
                self._extras[number] = made
                self._changed()
        return True

    def _survey(self, index: ClipIndex, decoder: Decoder) -> Iterator[bool]:
        """Fill `chosen`, pausing after each sample."""
        from capreview.media.sheet.choosing import choose

        size, converter, shrinker = fitted(index, TILE_ROOM), Converter(), VideoReformatter()
        parts = _parts(index.frames)
        fewest = max(FEWEST_A_PART, math.ceil(FEWEST_FRAMES / len(parts)))
        most = min(MOST_A_PART, MOST_FRAMES // len(parts))
        for part in parts:
            tiles, samples = [], []
            for number in part:
                tiles.append(tile := converter.bgra(decoder.frame(number), size))
                samples.append(shrinker.reformat(tile, *GRID, interpolation="AREA", threads=1))
                yield True
            ranks = {}
            for rank, place in enumerate(choose(samples, fewest, most)):
                self._tiles[part[place]] = picture_from(part[place], tiles[place], index.turn)
                ranks[part[place]] = rank
            self.surveyed = (index.frames.last if part is parts[-1] else part[-1]) + 1
            self.chosen = self.chosen | dict(sorted(ranks.items()))
            self.whole = part is parts[-1]
            self._changed()
        decoder.close()


def _parts(frames: Frames) -> list[list[int]]:
    """The numbers of the frames to sample, in parts of about equal length."""
    count = max(1, min(MOST_PARTS, math.ceil(frames.duration / PART_MS)))
    step = max(SAMPLE_MS, SAMPLE_MS * frames.duration // (count * PART_MS))
    step = max(1, min(step, frames.duration // FEWEST_FRAMES))
    numbers = sorted({*map(frames.at, range(step // 2, frames.duration, step))}) or [0]
    edges = sorted({len(numbers) * n // count for n in range(count + 1)})
    return [numbers[first:last] for first, last in pairwise(edges)]
