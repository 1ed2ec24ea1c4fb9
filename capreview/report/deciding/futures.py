"""The rule and its rounds, played forward many times at once.

A model's summed repair follows a normal random walk, which is what makes this quick. The test is
the rule's own, of the leader against each rival. `benchmarks/forecasting.py` checks the result.
"""

import math
from dataclasses import dataclass

import numpy as np

from capreview.report.deciding.contrast import FAULTLESS_CLIPS, FEWEST_CLIPS, TINY, students_t
from capreview.report.deciding.evidence import Flags, Floats, Numbers
from capreview.report.deciding.outlook import Outlook, possible_truths
from capreview.report.deciding.rounds import FIRST_ROUND, STRAGGLERS

FUTURES, MOST_CELLS = 2000, 20_000
"""Fewer futures are played of many models, so that futures times models stays within this."""
DOUBLINGS, STEPS = 10, 8
"""How far the rounds are followed, and how finely a budget may cut each one."""
NOISE_DOUBT, NOISE_CLIPS = 0.5, 25
"""The standard deviation of the log of the true noise, and the clips that halve its variance."""


@dataclass(frozen=True, eq=False)
class Endings:
    """How each future ended."""

    rounds: Numbers
    reviews: Floats
    """From now on, and without second reviews."""
    clips: Numbers
    """That the leader has by then."""
    decided: Flags
    within: Floats
    """1 where the leader rules the others out at no lesser margin."""


class Futures:
    """Seeded futures of one study. Arrays are by future, then mark if any, and then model.

    A *mark* is the place in `marks` of a number of clips that a model may be brought up to.
    """

    def __init__(self, outlook: Outlook) -> None:
        chance = np.random.default_rng(0)
        self._number = min(FUTURES, MOST_CELLS // outlook.still_in)
        truths = possible_truths(outlook, chance, self._number)
        self._outlook = outlook = outlook.without_those_out()
        self._each = np.arange(self._number)
        present = outlook.owed.shape[1]
        doublings = DOUBLINGS + max(0, int(outlook.reviewed[0] // FIRST_ROUND).bit_length() - 5)
        fine = FIRST_ROUND * 2 ** (np.arange(-11, doublings * STEPS + 1) / STEPS)
        self.marks = np.unique([0, *fine.round(), *outlook.reviewed, present]).astype(np.intp)
        self._stops = np.searchsorted(self.marks, _round_sizes(outlook, doublings))
        self._start = np.searchsorted(self.marks, outlook.reviewed)
        self._worth = outlook.worth(self.marks)
        self._units = outlook.sources(self.marks)
        self._t = np.array([students_t(outlook.level, max(2, n)) for n in self._units.tolist()])
        owed = np.pad(outlook.owed.cumsum(axis=1), ((0, 0), (1, 0)))
        self._cost = owed[:, np.minimum(self.marks, present)] + np.maximum(0, self.marks - present)
        self._draw(truths, chance)

    def _draw(self, truths: Floats, chance: np.random.Generator) -> None:
        outlook, seen = self._outlook, int(self._outlook.reviewed[0])
        doubt = NOISE_DOUBT / math.sqrt(1 + seen / NOISE_CLIPS)
        # The less a model has to repair, the less that varies.
        unseen = np.where(outlook.reviewed, 1, truths / (truths.mean(1, keepdims=True) + TINY))
        self._scale = np.sqrt(unseen * chance.lognormal(0, doubt, (self._number, 1)))
        steps = chance.normal(size=(self._number, len(self.marks), len(outlook.means)))
        steps = steps @ np.linalg.cholesky(outlook.noise).T * self._scale[:, None]
        lengths = np.diff(self._worth, prepend=0)[:, None]
        self._sums = (steps * np.sqrt(lengths) + truths[:, None] * lengths).cumsum(axis=1)
        stays = math.sqrt(seen / FAULTLESS_CLIPS) if outlook.means[0] == 0 else 0
        self._faultless = chance.random(self._number) < stays

    def play(self, clips: float = math.inf, reviews: float = math.inf) -> Endings:
        """Until each is decided, or has used so many clips or reviews."""
        reach = np.tile(self._start, (self._number, 1))
        rounds, spent = np.zeros(self._number, np.intp), np.zeros(self._number)
        last = min(int(self._stops[-1]), int(np.searchsorted(self.marks, clips, "right")) - 1)
        leader, going = np.zeros(self._number, np.intp), np.ones(self._number, bool)
        rivals = np.ones(reach.shape, bool)
        decided = np.zeros(self._number, bool)
        while True:
            target = self._next_stop(np.where(rivals, reach, last).min(axis=1)).clip(max=last)
            paid = np.take_along_axis(self._cost.T, reach, axis=0)
            afforded = self._afforded(target, rivals, paid, reviews - spent)
            further = np.where(rivals & going[:, None], np.maximum(reach, afforded[:, None]), reach)
            going &= (further > reach).any(axis=1)
            if not going.any():
                within = self._within(leader, reach)
                return Endings(rounds, spent, self.marks[reach.max(axis=1)], decided, within)
            cost = (np.take_along_axis(self._cost.T, further, axis=0) - paid).sum(axis=1)
            reach, spent, rounds = further, spent + cost, rounds + (cost > 0)
            leader = self._leader(leader, reach)
            rivals = ~self._rules_out(leader, reach, self._outlook.margin)
            decided |= going & (rivals.sum(axis=1) == 1)
            going &= ~decided & (afforded == target)

    def _next_stop(self, reached: Numbers) -> Numbers:
        """Where the next round ends. One that would be tiny is joined to the one after."""
        sizes = self.marks[self._stops]
        place = np.searchsorted(sizes * (1 - STRAGGLERS), self.marks[reached], "right")
        found = self._stops[place.clip(max=len(sizes) - 1)]
        present = np.searchsorted(self.marks, self._outlook.owed.shape[1])
        return np.asarray(np.where(reached < present, np.minimum(found, present), found))

    def _afforded(self, target: Numbers, rivals: Flags, paid: Floats, left: Floats) -> Numbers:
        """The furthest mark, up to the target, that the reviews left can bring these models to."""
        if np.isinf(left).all():
            return target
        costs = np.maximum(0, self._cost - paid[..., None]) * rivals[..., None]
        payable = costs.sum(axis=1) <= left[:, None] + TINY
        return np.asarray(np.minimum(target, payable.sum(axis=1) - 1))

    def _pairs(self, leader: Numbers, reach: Numbers) -> tuple[Floats, Floats, Numbers, Floats]:
        """The leader's mean and each rival's, the mark that they share, and how much is new."""
        each, own, others = self._each[:, None], leader[:, None], np.arange(reach.shape[1])
        shared = np.minimum(reach, reach[each, own])
        before = np.minimum(self._start, self._start[own])
        worth = np.maximum(self._worth[shared], TINY)
        means = [
            self._outlook.means[model] * self._worth[before]
            + self._sums[each, shared, model]
            - self._sums[each, before, model]
            for model in (own, others)
        ]
        return means[0] / worth, means[1] / worth, shared, 1 - self._worth[before] / worth

    def _leader(self, leader: Numbers, reach: Numbers) -> Numbers:
        """The one furthest ahead of the last leader, among those that have kept up with it."""
        own, rival, shared, _ = self._pairs(leader, reach)
        level = shared == reach[self._each, leader][:, None]
        return np.where(self._faultless, 0, np.where(level, rival - own, np.inf).argmin(axis=1))

    def _rules_out(self, leader: Numbers, reach: Numbers, margin: float | Floats) -> Flags:
        own, rival, shared, new = self._pairs(leader, reach)
        kept, noise, failing = 1 - margin, self._outlook.noise, self._outlook.failing

        def variance(of: Floats, first: Floats | float = 1, second: Floats | float = 1) -> Floats:
            first = first * kept
            alone = np.diag(of) * second**2 + np.diag(of)[leader, None] * first**2
            return np.asarray(alone - 2 * of[leader] * first * second).clip(0)

        to_come = variance(noise, self._scale[self._each, leader, None], self._scale)
        spread = new * to_come + (1 - new) * variance(noise)
        error = np.sqrt(spread / np.maximum(self._worth[shared], TINY) + variance(failing))
        holds = rival - kept * own - self._t[shared] * error > TINY
        holds |= self._faultless[:, None] & (self._units[shared] >= FAULTLESS_CLIPS)
        holds &= self._units[shared] >= FEWEST_CLIPS
        holds[self._each, leader] = False
        return np.asarray(holds)

    def _within(self, leader: Numbers, reach: Numbers) -> Floats:
        low, high = np.zeros((self._number, 1)), np.ones((self._number, 1))
        for _ in range(10):
            middle = (low + high) / 2
            holds = (~self._rules_out(leader, reach, middle)).sum(axis=1, keepdims=True) == 1
            low, high = np.where(holds, low, middle), np.where(holds, middle, high)
        return np.where(low > 0, high, 0)[:, 0]


def _round_sizes(outlook: Outlook, doublings: int) -> list[int]:
    """25, 50, 100 and so on, and the last of the clips that the study has."""
    sizes = {FIRST_ROUND * 2**n for n in range(doublings + 1)} | {outlook.owed.shape[1]}
    return sorted(sizes - {0})
