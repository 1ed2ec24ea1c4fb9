"""Everything that a report says, computed once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from capreview.core.figures.bootstrap import Bootstrap
from capreview.core.figures.rates import Share, Unavailable
from capreview.core.figures.shape import FLAT, PRIVATE, members, shaped
from capreview.core.model.modes import Mode
from capreview.report.analysis.adjustment import Adjusted
from capreview.report.analysis.choice import Recommendation
from capreview.report.analysis.comparison import Comparison
from capreview.report.analysis.leaderboard import Score, Shrinkage
from capreview.report.analysis.length import Length
from capreview.report.analysis.pairs import Pair
from capreview.report.analysis.power import Power
from capreview.report.analysis.profile import Profile
from capreview.report.analysis.sample import Sample, Scope
from capreview.report.analysis.weak_spots import WeakSpot
from capreview.report.answer.page import ReportAnswer
from capreview.report.deciding.rule import ModelState
from capreview.report.deciding.verdict import StudyVerdict
from capreview.report.habits.phrases import PhraseHabits
from capreview.report.habits.repaired_by import RepairedBy
from capreview.report.habits.timing import ModelTiming
from capreview.report.running_costs import RunningCosts
from capreview.report.stamp import Stamp
from capreview.store.contents import Contents

Value = TypeVar("Value", covariant=True)


@dataclass(frozen=True, slots=True)
class Totals:
    """How many clips, captions and disputes a report covers."""

    clips: int
    shared_clips: int
    reviewed: int
    rejected: int
    disputes: int
    conflicts: int
    failures: int
    carried_over: int
    """Passes that take the review of an identical one."""


@dataclass(frozen=True, slots=True)
class Caveats:
    """What may have bent the figures."""

    ties: int
    """Captions whose verdict is a tie, counted as rejected."""
    blind: int
    """Captions left out for want of a model's name."""
    overviews_after_windows: int
    camera_lane: bool
    passes_with_camera_lane: int
    shrinkage: list[Shrinkage]
    unadjusted_reviewers: list[str]
    asked_differently: list[str]
    """The settings in which the models' requests differed."""
    asked_unevenly: dict[str, list[str]]
    """By model, the settings in which its own requests differed from clip to clip."""
    each_window: list[str]
    """The models whose windows' times are not their own."""
    trained_on: dict[str, int]
    """For each model that came after a training export, the clips that it is not judged on."""
    checkpoints: list[str]
    """The models that are left out for being checkpoints."""


@dataclass(frozen=True, slots=True)
class ModelFigures:
    """One model's rates, group letters, habits, timing, profile, length and running costs."""

    score: Score = field(metadata=FLAT)
    group: str | Unavailable
    adjusted: Adjusted | Unavailable
    phrases: PhraseHabits = field(metadata=FLAT)
    timing: ModelTiming
    repaired_by: RepairedBy | Unavailable
    repair_profile: Profile = field(metadata=FLAT)
    length: Length = field(metadata=FLAT)
    state: ModelState
    counted: int
    """The reviewed clips that count for the model in the decision."""
    under_review: bool
    reviewed: Share
    """The share of the model's captions that are reviewed whole."""
    failures: list[dict[str, str]]
    """Each failure's `clip` and `reason`."""
    weak_on: list[dict[str, str]]
    """Each weak spot's `tag` and `level`."""
    costs: RunningCosts = field(metadata=FLAT)


@dataclass(frozen=True)
class Figure(Generic[Value]):
    """A value that a section adds to the report. `report[figure]` gives it, with its type."""

    key: str
    """The figure's key in the JSON."""
    measure: Callable[[Report, Contents], Value]
    """Called once, with the figures of earlier sections already in the report."""
    names_nobody: bool = False
    """Whether it is the same in an anonymous report, and so need not be measured for both."""


@dataclass(frozen=True, slots=True)
class Report:
    """What the sections share, such as each model's rates, and the figures that they add."""

    study: str
    """The name of the study's file."""
    title: str
    description: str
    currency: str
    recommendation: Recommendation
    made_up: bool
    provisional: bool
    scope: Scope
    totals: Totals
    caveats: Caveats
    models: dict[str, ModelFigures]
    """Each model's figures, in the ranking's order."""
    pooled: Score
    pairs: list[Pair]
    critical_pairs: list[Pair]
    mode_pairs: dict[str, list[Pair]]
    comparison: Comparison | Unavailable
    labels: dict[str, str]
    """Each failure mode's label, by its id."""
    defined_modes: tuple[Mode, ...] = field(metadata=PRIVATE)
    power: Power | Unavailable
    weak_spots: list[WeakSpot]
    stamp: Stamp
    answer: ReportAnswer = field(metadata=PRIVATE)
    sample: Sample = field(metadata=PRIVATE)
    """The captions in scope, without the models under review. `whole` has those too."""
    whole: Sample = field(metadata=PRIVATE)
    verdict: StudyVerdict = field(metadata=PRIVATE)
    tags: Mapping[str, Mapping[str, str]] = field(metadata=PRIVATE)
    bootstrap: Bootstrap = field(metadata=PRIVATE)
    figures: Mapping[Figure[object], object] = field(metadata=PRIVATE)

    @property
    def ranked(self) -> dict[str, ModelFigures]:
        """The models that are not under review, in the ranking's order."""
        return {name: own for name, own in self.models.items() if not own.under_review}

    def __getitem__(self, figure: Figure[Value]) -> Value:
        return cast(Value, self.figures[figure])

    def as_data(self) -> dict[str, Any]:
        """The report's fields and figures in JSON's types, with the reason for each null."""
        figures = {figure.key: value for figure, value in self.figures.items()}
        return shaped(members(self) | figures)
