"""Which frames go on a contact sheet. Only the footage decides: no caption is ever consulted.

Each shot gets a frame, and so does each burst of movement within a shot. The rest go, one at a
time, to the moment that is least like the chosen frames on either side of it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import av
import numpy as np
from numpy.typing import NDArray

NOISE = 12
"""A cell whose level, out of 255, differs by no more than this has not changed."""
EXPOSURE = 16
"""The whole picture's level may drift by this much a sample, and that is no change."""
STEADY, JOLTING = 0.002, 0.1
"""Usual changes in larger shares of cells than these may be a camera shaking, a little or much."""
CUT_SHARE, CUT_RISE = 0.25, 1.6
"""A cut changes this share of the cells, and this many times as many as the steps near it."""
NEW_VIEW = 0.75
"""A moment that differs from the frames on both sides in this share of cells always gets one."""
BURST_SHARE, BURST_RISE = 0.0003, 4.0
"""A burst changes this share of the cells, and this many times what is usual in its shot."""
LAGS = (2, 3, 5, 8)
"""Movement must differ from the samples this far back. A shaking camera comes back to one."""
LONGEST_PAUSE = 4
"""A pause of up to this many samples does not end a burst."""
SPREAD = 0.25
"""How much a long stretch without a frame counts for, beside how unlike its frames it is."""

Shares = NDArray[np.float32]


def choose(samples: Sequence[av.VideoFrame], fewest: int, most: int) -> list[int]:
    """The places of the samples to show, the most telling first.

    `samples` are tiny BGRA frames at even steps. Shots and bursts may take more than `fewest`.
    """
    footage = _Footage(samples)
    shots = sorted(footage.shots(), key=len, reverse=True)
    bursts = sorted((burst for shot in shots for burst in footage.bursts(shot)), reverse=True)
    peaks = [place for _, place in bursts]
    own = [next((peak for peak in peaks if peak in shot), shot[len(shot) // 2]) for shot in shots]
    chosen = list(dict.fromkeys(own + peaks))[:most]
    unlike, places = np.zeros(len(samples), np.float32), np.arange(len(samples))
    for before, after in pairwise([-1, *sorted(chosen), len(samples)]):
        unlike[before + 1 : after] = footage.unlike_both(before, after)
    while len(chosen) < min(most, len(samples)):
        if len(chosen) < fewest:
            apart = np.abs(places[:, None] - chosen).min(axis=1)
            # The very ends have footage on one side only, and are often black.
            apart = np.minimum(apart, 2 * np.minimum(places, places[::-1]) + 1)
            empty = SPREAD * apart * fewest / len(samples)
            place = int(np.argmax((np.sqrt(unlike) + empty) * np.sqrt(apart)))
        elif unlike[place := int(np.argmax(unlike))] < NEW_VIEW:
            break
        before = max((other for other in chosen if other < place), default=-1)
        after = min((other for other in chosen if other > place), default=len(samples))
        chosen.append(place)
        unlike[place] = 0
        unlike[before + 1 : place] = footage.unlike_both(before, place)
        unlike[place + 1 : after] = footage.unlike_both(place, after)
    return chosen


class _Footage:
    """Samples, with the share of cells in which one differs from another."""

    def __init__(self, samples: Sequence[av.VideoFrame]) -> None:
        pixels = np.stack([sample.to_ndarray() for sample in samples])
        cells = np.ascontiguousarray(pixels.transpose(0, 3, 1, 2)[:, :3], np.int16)
        greens = np.sort(cells[:, 1, ::2, ::2].reshape(len(cells), -1))
        quarter = greens.shape[1] // 4
        level = greens[:, quarter:-quarter].mean(axis=1)
        drift = np.cumsum(np.diff(level, prepend=level[0]).clip(-EXPOSURE, EXPOSURE))
        cells -= drift.astype(np.int16)[:, None, None, None]
        self._cells, self._low, self._high = cells, cells - NOISE, cells + NOISE
        self._widen()
        if len(cells) > 1:
            self._allow_for_shaking()

    def shots(self) -> list[range]:
        """The runs of samples between cuts."""
        steps = self._changed(slice(1, None), slice(None, -1)).tolist()
        cuts = []
        for place, step in enumerate(steps):
            near = sorted(steps[max(0, place - 2) : place] + steps[place + 1 : place + 3])
            if step > max(CUT_SHARE, CUT_RISE * near[len(near) // 2] if near else 0):
                cuts.append(place + 1)
        return [range(*ends) for ends in pairwise([0, *cuts, len(self._cells)])]

    def bursts(self, shot: range) -> Iterator[tuple[float, int]]:
        """Each burst of movement in a shot: its strength, and the sample that shows most of it."""
        if len(shot) <= 2 * LAGS[0]:
            return
        moved = np.ones(len(shot), np.float32)
        for lag in (lag for lag in LAGS if lag < len(shot)):
            later, earlier = slice(shot.start + lag, shot.stop), slice(shot.start, shot.stop - lag)
            moved[lag:] = np.minimum(moved[lag:], self._changed(later, earlier))
        moved = moved[LAGS[0] :]
        usual = np.sort(moved)[len(moved) // 3]
        active = shot.start + LAGS[0] + np.flatnonzero(moved > BURST_SHARE + BURST_RISE * usual)
        for run in np.split(active, np.flatnonzero(np.diff(active) > LONGEST_PAUSE + 1) + 1):
            if len(run):
                inside = slice(int(run[0]) - 1, int(run[-1]) + 1)
                ends = [end for end in (inside.start - 1, inside.stop) if end in shot]
                shown = np.min([self._strength(inside, end) for end in ends], axis=0)
                # Of the samples that show it about as well, the middle one is best framed.
                good = np.flatnonzero(shown >= 0.8 * shown.max())
                peak = inside.start + int(good[len(good) // 2])
                if not self._is_a_jolt(peak, shot, active):
                    yield float(shown.max()), peak

    def unlike_both(self, before: int, after: int) -> Shares:
        """For each sample between two others, how far it is from the one that is more like it."""
        ends = [end for end in (before, after) if 0 <= end < len(self._cells)]
        nearest: Shares = np.min([self._changed(slice(before + 1, after), e) for e in ends], axis=0)
        return nearest

    def _is_a_jolt(self, place: int, shot: range, active: NDArray[np.intp]) -> bool:
        """Whether a sample shows only what calm ones of its shot show, before it and after."""
        unlike = self._changed(slice(shot.start, shot.stop), place)
        unlike[np.append(active, place) - shot.start] = 1
        before, after = np.split(unlike <= BURST_SHARE, [place - shot.start])
        return bool(before.any() and after.any())

    def _allow_for_shaking(self) -> None:
        """Widen further if that stills the footage, as it does when only the camera moves."""
        restless, narrow = self._usual_step(), (self._cells, self._low, self._high)
        if restless <= STEADY:
            return
        if restless > JOLTING:  # Each jolt also brings new things into the picture's edges.
            self._cells, self._low, self._high = (each[..., 3:-3, 3:-3] for each in narrow)
        for _ in range(2 if restless > JOLTING else 1):
            self._widen()
            if self._usual_step() <= restless / 20:
                return
        self._cells, self._low, self._high = narrow

    def _widen(self) -> None:
        """Hold each cell to one more ring of those round it, so that a shift is no change."""
        self._low = _over_neighbours(np.minimum, self._low)
        self._high = _over_neighbours(np.maximum, self._high)

    def _usual_step(self) -> float:
        """The change from one sample to the next that a fifth of the steps exceed."""
        steps = np.sort(self._changed(slice(1, None, 5), slice(None, -1, 5)))
        return float(steps[4 * len(steps) // 5])

    def _changed(self, these: slice, those: slice | int) -> Shares:
        """The share of cells that are unlike everything near them in the other sample."""
        ours, theirs = self._cells[these], self._cells[those]
        outside = (ours > self._high[those]) | (ours < self._low[those])
        outside |= (theirs > self._high[these]) | (theirs < self._low[these])
        share: Shares = outside.any(axis=1).mean(axis=(1, 2), dtype=np.float32)
        return share

    def _strength(self, these: slice, that: int) -> Shares:
        """How strongly samples differ from another: a few cells by much outweigh many by little."""
        cells = self._cells[these]
        difference = np.maximum(cells - self._high[that], self._low[that] - cells).max(axis=1)
        strength: Shares = np.square(difference.clip(0), dtype=np.float32).mean(axis=(1, 2))
        return strength


def _over_neighbours(pick: np.ufunc, cells: NDArray[np.int16]) -> NDArray[np.int16]:
    """The least or the greatest of each cell and the eight round it."""
    across = cells.copy()
    pick(across[..., 1:], cells[..., :-1], out=across[..., 1:])
    pick(across[..., :-1], cells[..., 1:], out=across[..., :-1])
    both = across.copy()
    pick(both[..., 1:, :], across[..., :-1, :], out=both[..., 1:, :])
    pick(both[..., :-1, :], across[..., 1:, :], out=both[..., :-1, :])
    return both
