"""Cutting the footage that the rows are about into files of its own."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.disk.names import distinct_names
from capreview.core.model.identity import digest

if TYPE_CHECKING:
    from capreview.media.index import ClipIndex

VIDEO_SIDE, FRAME_SIDE, PICTURE_SIDE = 1280, 768, 2048
"""The longest side of each, in pixels. Nothing is enlarged."""
FRAMES_A_SECOND, FEWEST_FRAMES, MOST_FRAMES = 2, 2, 16
UNKNOWN_END = 2**53


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The files that show one stretch of a clip, by their paths within the folder."""

    start: int
    end: int
    """`UNKNOWN_END` for all of a clip whose file the study has never seen."""
    videos: tuple[str, ...] = ()
    images: tuple[str, ...] = ()
    frame_times: tuple[int, ...] = ()

    @property
    def is_picture(self) -> bool:
        return self.end == 0


def plain_names(clips: Iterable[str]) -> dict[str, str]:
    """A file name for each clip, in ASCII, since decoders read `%`, `:` and `?` as syntax."""
    plain = {
        clip: clip
        if re.fullmatch(r"[\w-]+", clip, re.ASCII)
        else f"{re.sub(r'[^A-Za-z0-9-]+', '_', clip)[:30]}_{digest(clip)[:8]}"
        for clip in clips
    }
    distinct = distinct_names(plain.values())
    return {clip: distinct[name] for clip, name in plain.items()}


class Stretches:
    """The stretches of a clip of some length, with no files to show them."""

    def __init__(self, duration: int) -> None:
        self._duration = duration

    def covers(self, span: tuple[int, int]) -> bool:
        """Whether the clip has any footage in this span."""
        return max(0, span[0]) < min(self._duration, span[1])

    def excerpt(self, span: tuple[int, int] | None) -> Excerpt:
        """As much of the span as the clip has, or the whole clip."""
        start, end = span or (0, self._duration)
        return Excerpt(max(0, start), min(self._duration, end))


class ClipCutter(Stretches):
    """Writes one clip's excerpts under a folder, each of them once."""

    def __init__(self, index: ClipIndex, folder: Path, name: str, as_video: bool) -> None:
        super().__init__(index.frames.duration)
        self._index, self._folder, self._name, self._as_video = index, folder, name, as_video
        self._made: dict[tuple[int, int], Excerpt] = {}

    def excerpt(self, span: tuple[int, int] | None) -> Excerpt:
        """As much of the span as the clip has, or the whole clip, with its files."""
        stretch, duration = super().excerpt(span), self._duration
        start, end = stretch.start, stretch.end
        if (start, end) not in self._made:
            cut = self._picture if not duration else self._video if self._as_video else self._frames
            self._made[start, end] = cut(start, end)
        return self._made[start, end]

    def _picture(self, start: int, end: int) -> Excerpt:
        from capreview.media.stills import jpegs

        name = f"pictures/{self._name}.jpg"
        (picture,) = jpegs(self._index, [0], (PICTURE_SIDE, PICTURE_SIDE))
        self._place(name).write_bytes(picture)
        return Excerpt(start, end, images=(name,))

    def _video(self, start: int, end: int) -> Excerpt:
        from capreview.media.excerpts import write_excerpt

        name = f"clips/{self._name}/{start}-{end}.mp4"
        with self._place(name).open("wb") as file:
            write_excerpt(self._index, start, end, (VIDEO_SIDE, VIDEO_SIDE), file)
        return Excerpt(start, end, videos=(name,))

    def _frames(self, start: int, end: int) -> Excerpt:
        from capreview.media.excerpts import spread_over
        from capreview.media.stills import jpegs

        frames = self._index.frames
        wanted = min(MOST_FRAMES, max(FEWEST_FRAMES, round((end - start) * FRAMES_A_SECOND / 1000)))
        numbers = sorted(set(spread_over(frames, start, end, wanted)))
        names = {number: f"frames/{self._name}/{frames.times[number]}.jpg" for number in numbers}
        new = [number for number in numbers if not (self._folder / names[number]).exists()]
        pictures = jpegs(self._index, new, (FRAME_SIDE, FRAME_SIDE))
        for number, picture in zip(new, pictures, strict=True):
            self._place(names[number]).write_bytes(picture)
        times = tuple(frames.times[number] for number in numbers)
        return Excerpt(start, end, images=tuple(names.values()), frame_times=times)

    def _place(self, name: str) -> Path:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path
