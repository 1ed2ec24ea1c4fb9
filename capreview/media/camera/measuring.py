"""One pass over a clip, for its cuts, its camera movement and its scene factors."""

import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import cv2
from msgspec.structs import replace

from capreview.core.model.camera import LEVELS, Camerawork, Motion
from capreview.media.camera.cuts import CutFinder
from capreview.media.camera.frames import SmallFrame, small_frames
from capreview.media.camera.movement import MotionSample, stretches_of
from capreview.media.camera.tracking import Displacement, shift_between
from capreview.media.index import index_clip

SAMPLE_EVERY = 78
"""Milliseconds between samples: every second frame at 25 a second, and every third at 30."""
EDGES_EVERY = 6
"""How many samples pass between two measurements of edges."""
CHANGED, BUSY, CLUTTERED = 10, (0.03, 0.15), (0.06, 0.14)
"""Grey levels; and the shares of pixels that part low, medium and high."""


def measure(path: Path, threads: int = 0) -> Camerawork:
    """Measure a clip's camerawork. With `threads` at 0, the decoder uses every core."""
    cv2.setNumThreads(1)  # The pictures are too small to share out.
    index, finder = index_clip(path), CutFinder()
    samples: list[MotionSample] = []
    changed: list[float] = []
    edges: list[float] = []
    last: SmallFrame | None = None
    for frame in small_frames(index, threads):
        finder.see(frame)
        if last is not None and frame.time - last.time < SAMPLE_EVERY:
            continue
        if len(samples) % EDGES_EVERY == 0:
            edges.append(cv2.countNonZero(cv2.Canny(frame.grey, 60, 140)) / frame.grey.size)
        if last is not None:
            samples.append(_sample(last, frame))
            changed.append(float((cv2.absdiff(last.grey, frame.grey) > CHANGED).mean()))
        last = frame
    duration = index.frames.duration
    cuts = tuple(index.frames.times[number] for number in finder.finish())
    starts, ends = [s.start for s in samples], [s.end for s in samples]
    stretches = [
        stretch
        for start, end in pairwise([0, *cuts, duration])
        for stretch in stretches_of(
            samples[bisect_left(starts, start) : bisect_left(ends, end)], start, end
        )
    ]
    work = Camerawork(duration, cuts, tuple(stretches) if duration else (), {})
    return replace(work, tags=_tags(work, changed, edges))


def _sample(before: SmallFrame, after: SmallFrame) -> MotionSample:
    shift, elapsed = shift_between(before.grey, after.grey), (after.time - before.time) / 1000
    return MotionSample(
        before.time, after.time, shift and Displacement(*(float(part) / elapsed for part in shift))
    )


def _tags(work: Camerawork, changed: Sequence[float], edges: Sequence[float]) -> dict[str, str]:
    places = {"clutter": bisect_right(CLUTTERED, statistics.median(edges))}
    if changed:
        places["cuts"] = bisect_right((1, 4), len(work.cuts))
        places["motion"] = bisect_right(BUSY, statistics.fmean(changed))
        places["duration"] = bisect_right((10_000, 30_001), work.duration)
    tags = {tag: LEVELS[tag][place] for tag, place in places.items()}
    time = work.time_in(0, work.duration)
    known = work.duration - time[Motion.UNKNOWN]
    if known > work.duration / 2:
        styles = {
            "static": time[Motion.STATIC] > 0.85 * known,
            "handheld": time[Motion.HANDHELD] > 0.4 * known,
            "moving": sum(ms for motion, ms in time.items() if motion.is_move) > 0.5 * known,
        }
        tags["camera"] = next((style for style, holds in styles.items() if holds), "mixed")
    return {tag: tags[tag] for tag in LEVELS if tag in tags}
