"""Who is out of step with the team.

To be lenient or strict, a reviewer must fail a one-sided sign test at 0.05 over twice the number of
reviewers. The gap between the rates of rejection must also exceed a fifth of the higher one, or 10
points if that is less, by two standard errors, with clips as the unit.

One who leans is named only if something bears it out: they lean against most of their colleagues;
the lead's rulings go against them, which takes five; or they lean to accepting, and either show
another sign or reject hardly anything. Rulings that go for them clear them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Set

from msgspec import Struct

from capreview.core.figures.rates import LEVEL
from capreview.core.words import count, listed
from capreview.store.reviewer_quality.comparing import HARSHER, KINDER, Overlap
from capreview.store.reviewer_quality.evidence import FEWEST_CLIPS, Observation, Sign, at_most
from capreview.store.reviewer_quality.verdicts import TeamVerdicts

LEAST_EXCESS, LEAST_ERRATIC = 2.0, 3.3
"""How many standard errors from their colleagues make someone lenient or strict, and erratic."""
ENOUGH_TO_WITNESS, ENOUGH_TO_VOUCH = 1.5, 8
"""How many shared captions must be rejected for a colleague to be heard, and to be heard alone."""


class OutOfStep(Struct, frozen=True):
    """A reviewer whose verdicts are not their colleagues'."""

    name: str
    evidence: Observation
    known: bool
    """Whether anything shows that this reviewer is the one who is wrong, and not the colleagues."""


def out_of_step(verdicts: TeamVerdicts, careless: Set[str] = frozenset()) -> list[OutOfStep]:
    """The reviewers who are out of step with their colleagues.

    The clearest case is taken out before the rest are compared again, so it taints nobody.
    `careless` is the reviewers against whom there is evidence of another kind.
    """
    team, found = _TeamComparison(verdicts, careless), []
    while True:
        cases = [case for name in team.unflagged for case in team.leanings(name)]
        cases.sort(key=lambda case: -case[0])
        if not (first := next((each for _, each in cases if each.known), None) or team.erratic()):
            break
        found.append(first)
        team.unflagged.remove(first.name)
    told: set[str] = set()
    for _, case in cases:
        if case.name not in told:
            found.append(case)
            told.update([case.name, *case.evidence.others])
    return found


class _TeamComparison:
    def __init__(self, verdicts: TeamVerdicts, careless: Set[str]) -> None:
        self._verdicts, self._careless = verdicts, careless
        self._panels = verdicts.panels
        self.unflagged = list(self._panels)
        # Each reviewer is tested both ways.
        self._level = LEVEL / (2 * max(1, len(self._panels)))
        self._accept_all = verdicts.accepting_all

    def leanings(self, name: str) -> Iterator[tuple[float, OutOfStep]]:
        """Each way in which a reviewer leans beyond chance, with its size in standard errors."""
        for way in (KINDER, HARSHER):
            overlap = self._overlap(name, self._trusted(way))
            if way * (overlap.own - overlap.theirs) <= 0 or overlap.chance(way) >= self._level:
                continue
            excess = overlap.excess(way, self._verdicts)
            upheld, overruled = overlap.rulings(way, self._verdicts)
            if excess < LEAST_EXCESS or at_most(overruled, upheld + overruled, 0.5) < LEVEL:
                continue
            known = (
                (way == KINDER and (name in self._accept_all or name in self._careless))
                or at_most(upheld, upheld + overruled, 0.5) < LEVEL
                or self._outvoted(overlap, way)
            )
            evidence = self._evidence(overlap, way, upheld, overruled)
            yield excess, OutOfStep(name, evidence, known)

    def erratic(self) -> OutOfStep | None:
        """Whoever differs both ways from two or more colleagues, far more than the others do."""
        trusted, cases = self._trusted(HARSHER), []
        for name in self.unflagged:
            own, others = self._overlap(name, trusted), trusted - {name}
            both_ways = (own.clips_leaning(way, self._verdicts) for way in (KINDER, HARSHER))
            if len(own.met) < 2 or min(both_ways) < FEWEST_CLIPS:
                continue
            rest = [self._overlap(other, others) for other in own.met]
            if not (shared := sum(each.shared for each in rest)):
                continue
            rate, usual = own.differing / own.shared, sum(e.differing for e in rest) / shared
            limit = max(2 * usual, usual + 0.15)
            pairs = (self._overlap(name, {other}) for other in own.met)
            if rate <= limit or sum(p.differing > limit * p.shared for p in pairs) < 2:
                continue
            among = len({c for each in rest for e in each.encounters for c in e.captions})
            pooled = (rate * own.shared + usual * among) / (own.shared + among)
            error = math.sqrt(pooled * (1 - pooled) * (1 / own.shared + 1 / among))
            error = max(
                error, own.error_of(lambda each: each.differing, self._verdicts) / own.shared
            )
            if rate - usual > LEAST_ERRATIC * error:
                cases.append(((rate - usual) / error, _erratic(own, usual)))
        return max(cases, key=lambda case: case[0])[1] if cases else None

    def _trusted(self, way: int) -> set[str]:
        """The colleagues to compare with, when testing for a lean in this direction.

        A careless person's accepts show nothing, but what they reject still does.
        """
        doubted = self._accept_all | (self._careless if way == HARSHER else set())
        return set(self.unflagged) - doubted

    def _overlap(self, name: str, colleagues: Set[str]) -> Overlap:
        return Overlap(name, colleagues, self._panels[name])

    def _outvoted(self, overlap: Overlap, way: int) -> bool:
        """Whether most colleagues bear the lean out: two, or one whom a third agrees with."""
        pairs = {other: self._overlap(overlap.name, {other}) for other in overlap.met}
        heard = [other for other, pair in pairs.items() if pair.most_rejected >= ENOUGH_TO_WITNESS]
        witnesses = [other for other in heard if pairs[other].seems(way)]
        # Care takes effort, so in a team that is split it is likelier the kind who are wrong.
        if len(witnesses) <= len(heard) * (1 / 2 if way == KINDER else 2 / 3):
            return False
        if len(witnesses) > 1:
            return True
        apart = self._overlap(witnesses[0], self._trusted(way) - {overlap.name})
        return apart.most_rejected >= ENOUGH_TO_VOUCH and not apart.seems(-way)

    def _evidence(self, overlap: Overlap, way: int, upheld: int, overruled: int) -> Observation:
        captions, reverse = (
            tuple(c for each in overlap.leaning(side) for c in each.captions)
            for side in (way, -way)
        )
        did, theirs = ("accepted", "fixed") if way == KINDER else ("fixed", "accepted")
        others = tuple(sorted(overlap.met))
        who = others[0] if len(others) == 1 else "a colleague"
        text = (
            f"{did} what {who} {theirs} on {len(captions):,} of "
            f"{count(overlap.shared, 'shared caption')}, and did the reverse on {len(reverse):,}"
        )
        if overlap.name in self._accept_all:
            text += "; they fix next to nothing"
        if overruled:
            settled = count(upheld + overruled, "settled difference")
            text += f"; {overruled:,} of {settled} went against them"
        sign = Sign.LENIENT if way == KINDER else Sign.STRICT
        return Observation(sign, len(captions), overlap.shared, text, captions, others)


def _erratic(own: Overlap, usual: float) -> OutOfStep:
    captions = tuple(c for each in own.encounters if each.differing for c in each.captions)
    others = tuple(sorted(own.met))
    text = (
        f"differed from {listed(others)} on {len(captions):,} of "
        f"{count(own.shared, 'shared caption')}, where the others differ on {usual:.0%}"
    )
    evidence = Observation(Sign.ERRATIC, len(captions), own.shared, text, captions, others)
    return OutOfStep(own.name, evidence, known=True)
