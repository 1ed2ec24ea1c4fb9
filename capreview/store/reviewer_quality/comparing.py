"""One reviewer's verdicts beside those of some colleagues, on the captions that they share."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from functools import cached_property, reduce
from operator import and_
from statistics import fmean

from msgspec import Struct

from capreview.store.reviewer_quality.evidence import FEWEST_CLIPS, at_most
from capreview.store.reviewer_quality.verdicts import Panel, TeamVerdicts

KINDER, HARSHER = -1, 1


class Encounter(Struct, frozen=True):
    """The captions on which the same people gave the same verdicts."""

    captions: list[str]
    passes: int
    own: float
    """The share of those passes that the reviewer rejected."""
    theirs: tuple[float, ...]
    differing: float
    """The share of the colleagues whose verdicts are not the reviewer's."""


class Overlap:
    """What one reviewer shares with some colleagues."""

    def __init__(self, name: str, colleagues: Set[str], panels: dict[Panel, list[str]]) -> None:
        self.name = name
        self.met: set[str] = set()
        self.encounters: list[Encounter] = []
        for panel, captions in panels.items():
            own = dict(panel)[name]
            others = {
                other: given
                for other, given in panel
                if other != name and other in colleagues and given.judged & own.judged
            }
            passes = reduce(and_, (given.judged for given in others.values()), own.judged)
            if others and passes:
                self.met.update(others)
                theirs = tuple(given.share_rejected(passes) for given in others.values())
                unlike = fmean(bool((g.rejected ^ own.rejected) & passes) for g in others.values())
                self.encounters.append(
                    Encounter(captions, passes, own.share_rejected(passes), theirs, unlike)
                )
        self.shared = sum(len(each.captions) for each in self.encounters)
        self.own = sum(len(each.captions) * each.own for each in self.encounters)
        self.theirs = sum(len(each.captions) * fmean(each.theirs) for each in self.encounters)

    @cached_property
    def differing(self) -> float:
        """On how many captions a colleague's verdicts are not theirs."""
        return sum(len(each.captions) * each.differing for each in self.encounters)

    @property
    def most_rejected(self) -> float:
        """By whichever side rejects more."""
        return max(self.own, self.theirs)

    def in_passes(self) -> tuple[float, float, int]:
        """The passes that the reviewer rejected, that a colleague did, and that they share."""
        sized = [(len(each.captions) * each.passes.bit_count(), each) for each in self.encounters]
        return (
            math.fsum(size * each.own for size, each in sized),
            math.fsum(size * fmean(each.theirs) for size, each in sized),
            sum(size for size, _ in sized),
        )

    def leaning(self, way: int) -> Iterator[Encounter]:
        """Those in which the reviewer is kinder, or harsher, than some colleague."""
        return (e for e in self.encounters if any(way * (e.own - each) > 0 for each in e.theirs))

    def seems(self, way: int) -> bool:
        """Whether they lean that way by much, chance or not."""
        gap = way * (self.own - self.theirs)
        return gap > 0 and gap >= min(self.most_rejected / 3, self.shared / 5)

    def chance(self, way: int) -> float:
        """Of leaning so far, if each caption's verdicts were dealt among its reviewers by lot.

        The binomial at the mean of the captions' chances has the longer tail, so this errs high.
        """
        split = against = 0
        expected = 0.0
        for each in self.encounters:
            everyone = [way * share for share in (each.own, *each.theirs)]
            if (least := min(everyone)) < max(everyone):
                split += len(each.captions)
                against += len(each.captions) * (way * each.own == least)
                expected += len(each.captions) * everyone.count(least) / len(everyone)
        return at_most(against, split, expected / split) if split else 1.0

    def excess(self, way: int, verdicts: TeamVerdicts) -> float:
        """How far the lean is past what sound people differ by, in standard errors by clip."""
        if self.clips_leaning(way, verdicts) < FEWEST_CLIPS:
            return 0.0
        allowed = min(self.most_rejected / 5, self.shared / 10)
        error = self.error_of(lambda each: each.own - fmean(each.theirs), verdicts)
        return (way * (self.own - self.theirs) - allowed) / error

    def rulings(self, way: int, verdicts: TeamVerdicts) -> tuple[int, int]:
        """On the captions where the reviewer leans, how many rulings uphold and overrule them."""
        sides = [
            way * (each.own - ruling.share_rejected(each.passes)) > 0
            for each in self.leaning(way)
            for ruling in filter(None, map(verdicts.rulings.get, each.captions))
            if ruling.judged & each.passes
        ]
        return sides.count(False), sides.count(True)

    def clips_leaning(self, way: int, verdicts: TeamVerdicts) -> int:
        """On how many clips they lean that way."""
        return len({verdicts.clips[c] for each in self.leaning(way) for c in each.captions})

    def error_of(self, figure: Callable[[Encounter], float], verdicts: TeamVerdicts) -> float:
        """The standard error of a figure's sum over the captions. Those of a clip go together."""
        mean = sum(figure(each) * len(each.captions) for each in self.encounters) / self.shared
        by_clip: dict[str, float] = defaultdict(float)
        for each in self.encounters:
            residual = figure(each) - mean
            for caption in each.captions:
                by_clip[verdicts.clips[caption]] += residual
        return max(0.5, math.hypot(*by_clip.values()))
