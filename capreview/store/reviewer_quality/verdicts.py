"""Who accepted and who rejected what. A merge waits for this, so it reads no text or repair."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from capreview.core.model.caption import Pass
from capreview.core.model.review import Outcome
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.holdings import Holdings

HARDLY_ANY = 0.03
"""Someone who rejects no more than this share of their captions accepts everything."""
_BITS = {which.value: 1 << place for place, which in enumerate(Pass)}
_REJECTS = {Outcome.ACCEPTED: False, Outcome.REJECTED: True}


class PassVerdicts(NamedTuple):
    """One person's verdicts on one caption, with a bit for each pass."""

    judged: int = 0
    rejected: int = 0

    def share_rejected(self, passes: int) -> float:
        """The share of `passes`, a bit for each, that this person rejected."""
        return (self.rejected & passes).bit_count() / passes.bit_count()


Panel = tuple[tuple[str, PassVerdicts], ...]
"""The reviewers of a caption, each with their verdicts."""


@dataclass(frozen=True)
class TeamVerdicts:
    """The verdicts that people gave themselves. One that is carried over is not given again."""

    given: Mapping[str, Mapping[str, PassVerdicts]]
    """By caption, and then by name."""
    clips: Mapping[str, str]
    """The clip of each caption."""
    rulings: Mapping[str, PassVerdicts] = field(default_factory=dict)

    @cached_property
    def panels(self) -> dict[str, dict[Panel, list[str]]]:
        """By reviewer, their captions under each panel. A large study has few different panels."""
        captions: dict[Panel, list[str]] = defaultdict(list)
        for caption, given in self.given.items():
            captions[tuple(sorted(given.items()))].append(caption)
        found: dict[str, dict[Panel, list[str]]] = defaultdict(dict)
        for panel, own in captions.items():
            for name, _ in panel:
                found[name][panel] = own
        return dict(sorted(found.items()))

    @cached_property
    def accepting_all(self) -> set[str]:
        """The reviewers who reject next to nothing, whether or not there is anything to reject."""
        return {
            name
            for name, panels in self.panels.items()
            if sum(len(own) for panel, own in panels.items() if dict(panel)[name].rejected)
            <= HARDLY_ANY * sum(map(len, panels.values()))
        }


def team_verdicts(holdings: Holdings) -> TeamVerdicts:
    """Everyone's verdicts and the rulings, without practice captions or excluded reviewers."""
    roster = holdings.roster
    excluded = roster.excluded_by_lead
    left_out = {key for key in roster.names if roster.person(key) in excluded}
    clips = {c: entry.clip for c, entry in holdings.live.items() if c not in holdings.practice}
    given: dict[str, dict[str, PassVerdicts]] = defaultdict(dict)
    names_left_out = set(map(roster.name_of, left_out))
    for caption, which, name, outcome in holdings.outcomes():
        if caption in clips and name not in names_left_out:
            _add(given[caption], name, which, outcome)
    rulings: dict[str, PassVerdicts] = {}
    for (caption, which), ruling in heads(holdings.file, kinds.RULING).items():
        if ruling.by not in left_out:
            _add(rulings, caption, which, ruling.outcome)
    return TeamVerdicts(given, clips, rulings)


def _add(to: dict[str, PassVerdicts], key: str, which: str, outcome: Outcome) -> None:
    """Add a pass to the verdicts under `key`, if it was accepted or rejected."""
    if outcome in _REJECTS:
        (judged, rejected), bit = to.get(key, (0, 0)), _BITS[which]
        to[key] = _EVERY[judged | bit][rejected | bit if _REJECTS[outcome] else rejected]


_EVERY = [[PassVerdicts(judged, rejected) for rejected in range(4)] for judged in range(4)]
"""Shared, since a large study has hundreds of thousands."""
