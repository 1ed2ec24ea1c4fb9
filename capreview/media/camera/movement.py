"""Naming what the camera does, from how the background moved."""

import statistics
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import hypot
from typing import NamedTuple

from capreview.core.model.camera import Motion, Stretch
from capreview.media.camera.tracking import Displacement

SLOWEST_PAN, SLOWEST_ZOOM, FAINTEST_SHAKE = 0.016, 0.022, 0.012
"""Speeds a second: in widths of the frame, or for a zoom in the picture's own size."""
SMOOTHED_OVER, SHORTEST = 2, 380
"""Samples on either side; milliseconds."""
SHAKE_GAP, SHAKES, STEADY = 750, 3, 0.8


class MotionSample(NamedTuple):
    """How fast the background moved between two times, where that could be told."""

    start: int
    end: int
    speed: Displacement | None


def stretches_of(samples: Sequence[MotionSample], start: int, end: int) -> list[Stretch]:
    """The stretches of camera motion in one shot."""
    if not samples:
        return [Stretch(start, end, Motion.UNKNOWN)]
    names = [
        _named(samples[max(0, n - SMOOTHED_OVER) : n + SMOOTHED_OVER + 1])
        for n in range(len(samples))
    ]
    for shaky in _shaky(samples):
        if not _steady(samples[shaky.start : shaky.stop]):
            names[shaky.start : shaky.stop] = [Motion.HANDHELD] * len(shaky)
    edges = [start, *(sample.start for sample in samples[1:]), end]
    return _settled(
        [Stretch(a, b, name) for (a, b), name in zip(pairwise(edges), names, strict=True)]
    )


def _named(near: Sequence[MotionSample]) -> Motion:
    known = [sample.speed for sample in near if sample.speed is not None]
    if 2 * len(known) <= len(near):
        return Motion.UNKNOWN
    x, y, zoom = (statistics.median(part) for part in zip(*known, strict=True))
    # A zoom towards a corner also slides the centre, by up to half as much.
    if abs(zoom) >= SLOWEST_ZOOM and 0.7 * abs(zoom) >= hypot(x, y):
        return Motion.ZOOM_IN if zoom > 0 else Motion.ZOOM_OUT
    if hypot(x, y) < SLOWEST_PAN:
        return Motion.STATIC
    if abs(x) >= abs(y):
        return Motion.PAN_LEFT if x > 0 else Motion.PAN_RIGHT
    return Motion.TILT_UP if y > 0 else Motion.TILT_DOWN


def _shaky(samples: Sequence[MotionSample]) -> list[range]:
    """Runs in which the camera keeps turning back. One reversal is only a pan the other way."""
    turns: set[tuple[int, int]] = set()
    for axis in (0, 1):
        moving = [
            (n, s.speed[axis])
            for n, s in enumerate(samples)
            if s.speed and abs(s.speed[axis]) > FAINTEST_SHAKE
        ]
        turns.update(
            (a, b)
            for (a, was), (b, now) in pairwise(moving)
            if was * now < 0 and samples[b].start - samples[a].start < SHAKE_GAP
        )
    runs: list[list[tuple[int, int]]] = []
    for turn in sorted(turns):
        if runs and samples[turn[0]].start - samples[runs[-1][-1][0]].start <= SHAKE_GAP:
            runs[-1].append(turn)
        else:
            runs.append([turn])
    return [range(run[0][0], max(b for _, b in run) + 1) for run in runs if len(run) >= SHAKES]


def _steady(samples: Sequence[MotionSample]) -> bool:
    """Whether the camera gets somewhere, as in a pan or a zoom by hand, despite shaking."""
    steps = [(s.speed.x, s.speed.y, s.speed.zoom / 2) for s in samples if s.speed]
    return hypot(*map(sum, zip(*steps, strict=True))) > STEADY * sum(hypot(*step) for step in steps)


def _settled(stretches: list[Stretch]) -> list[Stretch]:
    """Share each brief stretch between its neighbours. Many in a row are unknown."""
    runs = _joined(stretches)
    kept: list[Stretch] = []
    for brief, group in groupby(runs, key=lambda run: run.end - run.start < SHORTEST):
        own = list(group)
        if not brief:
            kept += own
        elif own[-1].end - own[0].start > 3 * SHORTEST or len(own) == len(runs):
            kept.append(
                Stretch(
                    own[0].start, own[-1].end, own[0].motion if len(own) == 1 else Motion.UNKNOWN
                )
            )
    starts = [sample.start for sample in stretches]
    middles = [
        min(
            (t for t in starts if a.end <= t <= b.start), key=lambda t: abs(2 * t - a.end - b.start)
        )
        if a.end < b.start
        else a.end
        for a, b in pairwise(kept)
    ]
    edges = pairwise([runs[0].start, *middles, runs[-1].end])
    return _joined([Stretch(a, b, run.motion) for (a, b), run in zip(edges, kept, strict=True)])


def _joined(stretches: list[Stretch]) -> list[Stretch]:
    groups = ((motion, list(own)) for motion, own in groupby(stretches, key=lambda s: s.motion))
    return [Stretch(own[0].start, own[-1].end, motion) for motion, own in groups]
