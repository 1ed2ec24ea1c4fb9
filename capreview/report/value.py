"""Everything that a report says, computed once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from capreview.analysis.adjustment import Adjusted
from capreview.analysis.comparison import Comparison
from capreview.analysis.leaderboard import Score, Shrinkage
from capreview.analysis.pairs import Pair
from capreview.analysis.power import Power
from capreview.analysis.profile import Profile
from capreview.analysis.sample import Sample, Scope
from capreview.figures.bootstrap import Bootstrap
from capreview.figures.rates import Unavailable
from capreview.figures.shape import FLAT, PRIVATE, members, shaped
from capreview.report.stamp import Stamp
from capreview.store.contents import Contents

Value = TypeVar("Value", covariant=True)
KEY_ORDER = (
    "study",
    "made_up",
    "provisional",
    "scope",
    "totals",
    "caveats",
    "models",
    "pooled",
    "pairs",
    "critical_pairs",
    "mode_pairs",
    "comparison",
    "modes",
    "labels",
    "agreement",
    "factors",
    "defeated_all",
    "separating",
    "metrics",
    "power",
    "checklist",
    "stamp",
)
"""Of the JSON. A key that is not listed comes after these."""


@dataclass(frozen=True, slots=True)
class Totals:
    """How many clips, captions and disputes a report covers."""

    clips: int
    shared_clips: int
    reviewed: int
    rejected: int
    disputes: int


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


@dataclass(frozen=True, slots=True)
class ModelFigures:
    """One model's rates, group letters, adjusted rate and profile."""

    score: Score = field(metadata=FLAT)
    group: str | Unavailable
    adjusted: Adjusted | Unavailable
    habits: Profile = field(metadata=FLAT)


@dataclass(frozen=True)
class Figure(Generic[Value]):
    """A value that a section adds to the report. `report[figure]` gives it, with its type."""

    key: str
    """In the JSON."""
    measure: Callable[[Report, Contents], Value]
    """Called once, with the figures of earlier sections already in the report."""


@dataclass(frozen=True, slots=True)
class Report:
    """What the sections share, such as each model's rates, and the figures that they add."""

    study: str
    """Its file's name."""
    made_up: bool
    provisional: bool
    scope: Scope
    totals: Totals
    caveats: Caveats
    models: dict[str, ModelFigures]
    """The highest correct rate first."""
    pooled: Score
    pairs: list[Pair]
    critical_pairs: list[Pair]
    mode_pairs: dict[str, list[Pair]]
    comparison: Comparison | Unavailable
    labels: dict[str, str]
    """Of the failure modes."""
    power: Power | Unavailable
    stamp: Stamp
    sample: Sample = field(metadata=PRIVATE)
    tags: Mapping[str, Mapping[str, str]] = field(metadata=PRIVATE)
    bootstrap: Bootstrap = field(metadata=PRIVATE)
    figures: Mapping[Figure[object], object] = field(metadata=PRIVATE)

    def __getitem__(self, figure: Figure[Value]) -> Value:
        return cast(Value, self.figures[figure])

    def as_data(self) -> dict[str, Any]:
        """Its fields and figures in JSON's types, with the reason for each null."""
        values = members(self) | {figure.key: value for figure, value in self.figures.items()}
        return shaped({key: values[key] for key in KEY_ORDER} | values)
