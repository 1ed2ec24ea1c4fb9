"""The people and hours that a lead has for a study, and how much of that is spent."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from capreview.store.file import StudyFile
from capreview.store.reviewer_quality.work_sessions import work_sessions
from capreview.study.rounds.stock import team_of

_PLAN = "people and hours"


@dataclass(frozen=True, slots=True)
class TeamEffort:
    """Who reviews, and for how long."""

    people: list[str]
    """Those who have been handed work; or before that, those whom the lead has named."""
    budget: float | None
    """The hours that the whole team has for the study, if the lead has said."""
    spent: float
    """The hours timed at the desk."""
    last_review: dict[str, str]
    """By name, when each timed reviewer last gave a verdict, by their own clock."""

    @property
    def left(self) -> float | None:
        return None if self.budget is None else max(0.0, self.budget - self.spent)


def effort_of(file: StudyFile) -> TeamEffort:
    """The plan stays in this file, and is in no pack or bundle."""
    contents, (named, budget) = file.contents, json.loads(file.local(_PLAN) or "[[], null]")
    if contents.assignments:
        named = sorted(map(contents.roster.name_of, team_of(contents) - contents.left_out))
    sessions = work_sessions(contents)
    spent = sum(each.active_ms for each in sessions) / 3_600_000
    return TeamEffort(named, budget, spent, {each.reviewer: each.at for each in sessions})


def keep_plan(file: StudyFile, people: Sequence[str], budget: float | None) -> None:
    """Remember the people and hours. Call inside a transaction."""
    file.set_local(_PLAN, json.dumps([list(people), budget]))
