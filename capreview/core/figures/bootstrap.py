"""Intervals for pooled figures. Whole clips are drawn, since a clip's captions fail together."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from capreview.core.figures.rates import LEVEL, Interval, Unavailable

Floats = NDArray[np.float64]
DRAWS, AT_A_TIME = 2000, 100
FEWEST_CLIPS = 10


class Bootstrap:
    """Seeded draws of whole clips, made once and shared by every interval."""

    def __init__(self, clips: Iterable[str], seed: int) -> None:
        self._place = {clip: place for place, clip in enumerate(sorted(set(clips)))}
        chance, size = np.random.default_rng(seed), len(self._place)
        self._draws = np.zeros((DRAWS, size), np.uint8)
        for row in self._draws if size else ():
            row[:] = np.bincount(chance.integers(size, size=size), minlength=size)

    def places(self, clips: Sequence[str]) -> NDArray[np.intp]:
        """Each clip's column in a draw."""
        return np.array([self._place[clip] for clip in clips], np.intp)

    def interval(
        self, clips: Sequence[str], statistic: Callable[[Floats], Floats]
    ) -> Interval | Unavailable:
        """The 95% percentile interval. `statistic` gets a row a draw, of each clip's count."""
        if len(set(clips)) < FEWEST_CLIPS:
            return Unavailable(f"A pooled figure needs {FEWEST_CLIPS} clips to have an interval.")
        with np.errstate(divide="ignore", invalid="ignore"):
            lots = np.split(self._draws, DRAWS // AT_A_TIME)
            values = np.concatenate([statistic(lot.astype(np.float64)) for lot in lots])
        undefined = np.isnan(values)
        if undefined.mean() <= LEVEL / 2:
            ends = np.quantile(values[~undefined], [LEVEL / 2, 1 - LEVEL / 2], method="nearest")
            if np.isfinite(ends).all() and ends[0] < ends[1]:
                return Interval(*ends.tolist())
        return Unavailable("A pooled figure with few or uniform cases has no interval.")

    def of_sums(
        self,
        clips: Sequence[str],
        counts: Sequence[Sequence[float]] | Floats,
        statistic: Callable[[Floats], Floats],
    ) -> Interval | Unavailable:
        """The interval of a figure made of column sums. `counts` has a row for each clip given."""
        rows = np.asarray(counts, np.float64)
        by_clip = np.zeros((len(self._place), rows.shape[-1]))
        np.add.at(by_clip, self.places(clips), rows)
        return self.interval(clips, lambda drawn: statistic((drawn @ by_clip).T))


def quotient(sums: Floats) -> Floats:
    """The first sum over the second, as a statistic for `Bootstrap.of_sums`."""
    return np.asarray(sums[0] / sums[1])
