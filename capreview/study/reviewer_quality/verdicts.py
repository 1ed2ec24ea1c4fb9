"""Who accepted and who rejected what. A merge waits for this, so it reads no text or repair."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from capreview.core.model.caption import Pass
from capreview.core.model.review import Outcome
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.contents import Contents
from capreview.store.queries import review_outcomes

_BITS = {which.value: 1 << place for place, which in enumerate(Pass)}


class PassVerdicts(NamedTuple):
    """One person's verdicts on one caption, with a bit for each pass."""

    judged: int = 0
    rejected: int = 0

    def share_rejected(self, passes: int) -> float:
        """The share of `passes`, a bit for each, that this person rejected."""
        return (self.rejected & passes).bit_count() / passes.bit_count()


@dataclass(frozen=True, slots=True)
class TeamVerdicts:
    """The verdicts that people gave themselves. One that is carried over is not given again."""

    given: Mapping[str, Mapping[str, PassVerdicts]]
    """By caption, and then by name."""
    clips: Mapping[str, str]
    """The clip of each caption."""
    rulings: Mapping[str, PassVerdicts] = field(default_factory=dict)


def team_verdicts(contents: Contents) -> TeamVerdicts:
    """Everyone's verdicts and the rulings, without practice captions or excluded reviewers."""
    roster = contents.roster
    names = {key: roster.name_of(key) for key in roster.names}
    left_out = {key for key in roster.names if roster.person(key) in roster.excluded}
    clips = {c: entry.clip for c, entry in contents.live.items() if c not in contents.practice}
    given: dict[str, dict[str, PassVerdicts]] = defaultdict(dict)
    for (caption, which, key), outcome in review_outcomes(contents):
        if caption in clips and key not in left_out:
            _add(given[caption], names.get(key, key), which, outcome)
    rulings: dict[str, PassVerdicts] = {}
    for (caption, which), ruling in heads(contents.file, kinds.RULING).items():
        if ruling.by not in left_out:
            _add(rulings, caption, which, ruling.outcome)
    return TeamVerdicts(given, clips, rulings)


def _add(to: dict[str, PassVerdicts], key: str, which: str, outcome: Outcome) -> None:
    """Add a pass to the verdicts under `key`, if it was accepted or rejected."""
    judged, rejected = to.get(key, (0, 0))
    bit = _BITS[which]
    if outcome is Outcome.ACCEPTED:
        to[key] = _EVERY[judged | bit][rejected]
    elif outcome is Outcome.REJECTED:
        to[key] = _EVERY[judged | bit][rejected | bit]


_EVERY = [[PassVerdicts(judged, rejected) for rejected in range(4)] for judged in range(4)]
"""Shared, since a large study has hundreds of thousands."""
