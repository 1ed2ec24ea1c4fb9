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
CUT_CHANGE, CUT_RISE = 0.6, 2.5
"""A cut changes the picture by this much, and by this many times as much as the steps near it."""
NEW_VIEW = 5.0
"""A moment this unlike the frames on both sides always gets one, as after a dissolve or a pan."""
BURST_CHANGE, BURST_RISE = 0.002, 3.0
"""A burst changes the picture by this much, and by this many times what is usual in its shot."""
LAG = 2
"""Movement is measured over this many samples, and a pause no longer than it ends no burst."""
SPREAD = 1.2
"""How much a long stretch without a frame counts for, beside how unlike its frames it is."""

Scores = NDArray[np.float32]
Places = int | slice


def choose(samples: Sequence[av.VideoFrame], fewest: int, most: int) -> list[int]:
    """The places of the samples to show, the most telling first.

    `samples` are tiny BGRA frames at even steps. Shots and bursts may take more than `fewest`.
    """
    footage = _Footage(samples)
    shots = footage.shots()
    bursts = sorted((burst for shot in shots for burst in footage.bursts(shot)), reverse=True)
    peaks = [place for _, place in bursts]
    chosen = [
        next((place for place in peaks if place in shot), shot[len(shot) // 2])
        for shot in sorted(shots, key=len, reverse=True)
    ]
    chosen = list(dict.fromkeys(chosen + peaks))[:most]
    unlike = np.zeros(len(samples), np.float32)
    for before, after in pairwise([-1, *sorted(chosen), len(samples)]):
        unlike[before + 1 : after] = footage.unlike_both(before, after)
    places = np.arange(len(samples))
    while len(chosen) < min(most, len(samples)):
        if len(chosen) >= fewest and unlike.max() < NEW_VIEW:
            break
        apart = np.abs(places[:, None] - chosen).min(axis=1)
        # The clip's very ends have footage on one side only, and are often black.
        apart = np.minimum(apart, 2 * np.minimum(places, places[::-1]) + 1)
        worth = (np.sqrt(unlike) + SPREAD * apart * fewest / len(samples)) * np.sqrt(apart)
        place = int(np.argmax(worth if len(chosen) < fewest else unlike))
        before = max((other for other in chosen if other < place), default=-1)
        after = min((other for other in chosen if other > place), default=len(samples))
        chosen.append(place)
        unlike[place] = 0
        unlike[before + 1 : place] = footage.unlike_both(before, place)
        unlike[place + 1 : after] = footage.unlike_both(place, after)
    return chosen


class _Footage:
    """Samples that can be compared, whatever a shaking camera or its exposure does."""

    def __init__(self, samples: Sequence[av.VideoFrame]) -> None:
        pixels = np.stack([sample.to_ndarray() for sample in samples])
        cells = np.ascontiguousarray(pixels.transpose(0, 3, 1, 2)[:, :3], np.int16)
        self._tint = cells.mean(axis=(2, 3), dtype=np.float32)
        self._cells = cells - self._tint.astype(np.int16)[:, :, None, None]
        self._low = _over_neighbours(np.minimum, self._cells) - NOISE
        self._high = _over_neighbours(np.maximum, self._cells) + NOISE
        self._count = len(samples)

    def shots(self) -> list[range]:
        """The runs of samples between cuts."""
        steps = self._difference(slice(1, None), slice(None, -1)).tolist()
        cuts = []
        for place, step in enumerate(steps):
            near = sorted(steps[max(0, place - 2) : place] + steps[place + 1 : place + 3])
            if step > max(CUT_CHANGE, CUT_RISE * near[(len(near) - 1) // 2] if near else 0):
                cuts.append(place + 1)
        return [range(*ends) for ends in pairwise([0, *cuts, self._count])]

    def bursts(self, shot: range) -> Iterator[tuple[float, int]]:
        """Each burst of movement in a shot: its strength, and the sample that shows most of it."""
        if len(shot) <= 2 * LAG:
            return
        moved = self._change(slice(shot.start + LAG, shot.stop), slice(shot.start, shot.stop - LAG))
        usual = np.sort(moved)[len(moved) // 4]
        active = shot.start + np.flatnonzero(moved > BURST_CHANGE + BURST_RISE * usual)
        for run in np.split(active, np.flatnonzero(np.diff(active) > LAG + 1) + 1):
            if len(run):
                before, after = int(run[0]), int(run[-1]) + LAG
                inside = slice(before + 1, after)
                shown = np.minimum(self._change(inside, before), self._change(inside, after))
                # Of the samples that show it about as well, the middle one is best framed.
                good = np.flatnonzero(shown >= 0.8 * shown.max())
                yield float(shown.max()), before + 1 + int(good[len(good) // 2])

    def unlike_both(self, before: int, after: int) -> Scores:
        """For each sample between two others, how far it is from the one that is more like it."""
        inside = slice(before + 1, after)
        ends = [end for end in (before, after) if 0 <= end < self._count]
        nearest: Scores = np.min([self._difference(inside, end) for end in ends], axis=0)
        return nearest

    def _difference(self, these: slice, those: Places) -> Scores:
        """`_change`, and any large change of the whole picture's colour."""
        tint = np.abs(self._tint[these] - self._tint[those]).max(axis=-1)
        both: Scores = self._change(these, those) + np.maximum(0, tint - NOISE) / 10
        return both

    def _change(self, these: slice, those: Places) -> Scores:
        """The mean level by which cells differ from everything near them in the other sample."""
        ours, theirs = self._cells[these], self._cells[those]
        excess = np.maximum(ours - self._high[those], self._low[those] - ours)
        np.maximum(excess, theirs - self._high[these], out=excess)
        np.maximum(excess, self._low[these] - theirs, out=excess)
        mean: Scores = np.maximum(excess.max(axis=1), 0).mean(axis=(1, 2), dtype=np.float32)
        return mean


def _over_neighbours(pick: np.ufunc, cells: NDArray[np.int16]) -> NDArray[np.int16]:
    """The least or the greatest of each cell and the eight round it."""
    across = cells.copy()
    pick(across[..., 1:], cells[..., :-1], out=across[..., 1:])
    pick(across[..., :-1], cells[..., 1:], out=across[..., :-1])
    both = across.copy()
    pick(both[..., 1:, :], across[..., :-1, :], out=both[..., 1:, :])
    pick(both[..., :-1, :], across[..., 1:, :], out=both[..., :-1, :])
    return both
