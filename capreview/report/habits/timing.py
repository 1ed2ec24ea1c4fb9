"""How far a model's windows are off in seconds, and whether they are off in one way."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean, median

from capreview.core.figures.rates import Number, Unavailable
from capreview.core.figures.shape import PRIVATE
from capreview.core.model.caption import Pass, Window, joined
from capreview.core.words import count
from capreview.report.analysis.judged import AlignedRepair, Judged
from capreview.report.cases import Case

LEVEL = 0.01
"""Of each one-sided sign test over clips, which so takes seven clips."""
LEAST_SCALING, CLOSER_FIT = 0.05, 0.7


class Drift(StrEnum):
    """The way in which a model's times are off."""

    LATE = "late"
    EARLY = "early"
    SQUEEZED = "squeezed"
    STRETCHED = "stretched"
    SHORT = "short"
    """Windows start late and end early."""
    LONG = "long"


@dataclass(frozen=True, slots=True)
class Retiming:
    """One retimed window: a point of the chart, and a case to show."""

    case: Case
    written: Window
    corrected: Window
    has_end: bool
    """Whether the end is the model's own, and was not inferred from the next start."""

    @property
    def clip(self) -> str:
        return self.case.judged.clip

    @property
    def start(self) -> float:
        """The model's start less the corrected one, in seconds."""
        return (self.written.start - self.corrected.start) / 1000

    @property
    def end(self) -> float | None:
        return (self.written.end - self.corrected.end) / 1000 if self.has_end else None


@dataclass(frozen=True, slots=True)
class ModelTiming:
    """The median of a model's times less the corrected ones, over its `n` retimed windows."""

    start: Number
    end: Number
    n: int
    runs: Drift | Unavailable
    scale: Number
    """The model's seconds for each real one, where it runs squeezed or stretched."""
    points: list[Retiming] = field(metadata=PRIVATE)
    """The retimed windows, with the most typical first."""

    @property
    def medians(self) -> str:
        """How far off the retimed windows were, in plain words."""
        if isinstance(self.start, Unavailable):
            return self.start.reason
        medians = f"began {_off(self.start)}"
        if not isinstance(self.end, Unavailable):
            medians += f" and ended {_off(self.end)}"
        return f"Its {count(self.n, 'retimed window')} {medians}, at the median."

    @property
    def sentence(self) -> str:
        """The timing in plain words."""
        medians = self.medians
        if not self.n:
            return medians
        if not self.runs:
            return f"{medians} That shows no steady drift."
        if self.scale:
            scaled = f"10 s of the clip take {10 * self.scale:.1f} s by its times"
            return f"It runs {self.runs}: {scaled}. {medians}"
        if self.runs in (Drift.SHORT, Drift.LONG):
            return f"Its windows are too {self.runs}. {medians}"
        return f"It runs {self.runs}. {medians}"


def timing_of(captions: Sequence[Judged], model: str, *, own_times: bool = True) -> ModelTiming:
    """A model's timing. Without `own_times`, it was asked about windows that were chosen for it."""
    points = [point for judged in captions for point in _retimings(judged)] if own_times else []
    if not points:
        why = f"No window by {model} has been retimed."
        none = Unavailable(why if own_times else f"{model} did not choose its windows' times.")
        return ModelTiming(none, none, 0, none, none, [])
    start = round(median(point.start for point in points), 3)
    ends = [point.end for point in points if point.end is not None]
    end = round(median(ends), 3) if ends else Unavailable(f"{model} gave only starts.")
    points.sort(key=lambda point: abs(point.start - start))
    if scale := _scale(points):
        runs = Drift.SQUEEZED if scale < 1 else Drift.STRETCHED
        return ModelTiming(start, end, len(points), runs, scale, points)
    unscaled = Unavailable(f"The times by {model} are not shown to be scaled.")
    drift = _drift(points) or Unavailable(f"The times by {model} are not shown to be off one way.")
    return ModelTiming(start, end, len(points), drift, unscaled, points)


def _retimings(judged: Judged) -> Iterator[Retiming]:
    """A split or merge counts by its outer edges. Several reviewers' times give their median."""
    if Pass.WINDOWS not in judged.passes:
        return
    by_sources: dict[tuple[int, ...], list[AlignedRepair]] = defaultdict(list)
    for aligned in judged.upheld_repairs(Pass.WINDOWS):
        repair = aligned.repair
        if repair.originals and repair.results and repair.moved:
            old, new = joined(repair.originals), joined(repair.results)
            if old.start != new.start or (old.end != new.end and not judged.caption.inferred_ends):
                by_sources[repair.sources].append(aligned)
    counted: set[int] = set()
    for sources, own in sorted(by_sources.items(), key=lambda each: len(each[0])):
        if counted.isdisjoint(sources):
            counted.update(sources)
            first, results = own[0], [joined(each.repair.results) for each in own]
            start, end = median(w.start for w in results), median(w.end for w in results)
            yield Retiming(
                Case(judged, Pass.WINDOWS, first.repair, first.measured),
                joined(first.repair.originals),
                Window(round(start), round(end), results[0].text),
                not judged.caption.inferred_ends,
            )


def _drift(points: Sequence[Retiming]) -> Drift | None:
    starts = _leaning((point.clip, point.start) for point in points)
    ends = _leaning((point.clip, point.end or 0) for point in points)
    if starts * ends < 0:
        return Drift.SHORT if starts > 0 else Drift.LONG
    return {1: Drift.LATE, -1: Drift.EARLY}.get(starts or ends)


def _scale(points: Sequence[Retiming]) -> float | None:
    """The slope of the model's times on the corrected ones, if that fits better than a shift.

    It rests on the edges that were moved, since one at the clip's start or end cannot be.
    """
    edges = [(p.corrected.start / 1000, p.start, p.clip) for p in points if p.start]
    edges += [(p.corrected.end / 1000, p.end, p.clip) for p in points if p.end]
    edges.sort()
    pairs = zip(edges, edges[len(edges) // 2 :], strict=False)
    slopes = [(b[1] - a[1]) / (b[0] - a[0]) for a, b in pairs if b[0] > a[0]]
    if not slopes or abs(slope := median(slopes)) < LEAST_SCALING or slope <= -1:
        return None

    def shift_at(tried: float) -> float:
        return median(error - tried * time for time, error, _ in edges)

    def misfits(tried: float) -> list[float]:
        shift = shift_at(tried)
        return [abs(error - tried * time - shift) for time, error, _ in edges]

    if abs(slope) * edges[-1][0] < abs(shift_at(slope)) / 2:
        return None  # Even the last edge owes far more of its error to the shift.
    shifted, scaled = misfits(0), misfits(slope)
    gains = ((edge[2], a - b) for edge, a, b in zip(edges, shifted, scaled, strict=True))
    fits = fmean(scaled) < CLOSER_FIT * fmean(shifted) and _leaning(gains) > 0
    return round(1 + slope, 3) if fits else None


def _leaning(values: Iterable[tuple[str, float]]) -> int:
    """1 or -1 if the clips' sums have that sign beyond chance, and otherwise 0."""
    sums: dict[str, float] = defaultdict(float)
    for clip, value in values:
        sums[clip] += value
    above, below = (sum(sign * each > 1e-9 for each in sums.values()) for sign in (1, -1))
    ways = sum(math.comb(above + below, k) for k in range(min(above, below) + 1))
    if ways / 2 ** (above + below) > LEVEL:
        return 0
    return 1 if above > below else -1


def _off(seconds: float) -> str:
    if abs(seconds) < 0.05:
        return "on time"
    return f"{abs(seconds):.1f} s too {'late' if seconds > 0 else 'early'}"
