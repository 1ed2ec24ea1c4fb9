"""The Checkpoints page's work, as its other process does it. It loads no Qt."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from capreview.core.figures.numbers import percent
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.modes import Mode
from capreview.core.model.review import Review
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.study.parts.checkpoints import CheckpointsSummary

MOST_HITS = 50
"""Of a screen's repeated errors, the number that can be opened at the footage."""
_FIGURES = {
    "repeated": "Known errors made again",
    "covered": "Known omissions now covered",
    "unverified": "Words that no review bears out",
    "kept": "Accepted content still said",
}


@dataclass(frozen=True, slots=True)
class SeenClip:
    """A clip to look at, with the baseline's caption and the checkpoint's."""

    clip: str
    why: str
    figure: str
    path: Path | None
    sides: list[tuple[Caption, dict[Pass, Review]]]
    """Each caption that there is, with the review that stands for each pass."""
    time: int | None = None
    """The moment to open it at."""
    known_fix: tuple[str, str] | None = None
    """For a repeated error, the text that a reviewer mended, before and after."""


@dataclass(frozen=True, slots=True)
class SeenScreen:
    """A checkpoint's quick screen."""

    passed: bool | None
    """None if there was nothing to try it on."""
    clips: int
    faults: list[str]
    figures: list[tuple[str, str, str]]
    """Each one's label, the baseline's rate and the checkpoint's."""
    hits: list[SeenClip]


class KindShift(NamedTuple):
    """On how many clips a kind of mistake was found, before and after."""

    label: str
    before: int
    after: int
    is_sure: bool


@dataclass(frozen=True, slots=True)
class SeenChanges:
    """What reviewers found to have changed."""

    kinds: list[KindShift]
    """The greatest change first."""
    clips: list[SeenClip]
    modes: tuple[Mode, ...]


def summary(study: Study) -> CheckpointsSummary:
    """The baseline, and each checkpoint's verdict."""
    return study.checkpoints.summary()


def screen(study: Study, baseline: str, model: str) -> SeenScreen:
    """Try a checkpoint on the reviews so far."""
    found, pair = study.results.screen(baseline, model), _PairOfModels(study, baseline, model)
    hits = [
        pair.seen(
            hit.clip,
            "Known error",
            f"“{hit.words}”",
            hit.time,
            (hit.correction.before, hit.correction.after),
        )
        for hit in [hit for hit in found.hits if hit.kind == "repeated"][:MOST_HITS]
    ]
    figures = [
        (_FIGURES[each.name], percent(each.baseline, 0), percent(each.checkpoint, 0))
        for each in found.figures
        if each.checkpoint
    ]
    faults = [fault.reason for fault in found.faults] if figures else []
    return SeenScreen(found.passed if figures else None, found.clips, faults, figures, hits)


def changes(study: Study, baseline: str, model: str) -> SeenChanges:
    """The kinds of mistake that fell or rose, and the clips that got most better and worse."""
    found, pair = study.checkpoints.changes(baseline, model), _PairOfModels(study, baseline, model)
    modes = tuple(study.settings.modes)
    kinds = [
        KindShift(mode.label, shift.before.k, shift.after.k, shift.significant)
        for mode in modes
        if (shift := found.modes.get(mode.id)) and shift.before and shift.after and shift.change
    ]
    clips = [
        pair.seen(each.clip, why, f"{percent(each.before, 0)} → {percent(each.after, 0)}")
        for why, own in (("▲ Worse", found.most_worse), ("▼ Better", found.most_better))
        for each in own
    ]
    return SeenChanges(sorted(kinds, key=lambda k: -abs(k.after - k.before)), clips, modes)


def pin(study: Study, baseline: str) -> None:
    """Set later checkpoints against this model."""
    study.checkpoints.pin(baseline)


def track(study: Study, model: str, base: str) -> None:
    """Make a model a checkpoint."""
    study.checkpoints.track(model, base)


def untrack(study: Study, model: str) -> None:
    """Put a checkpoint back among the models to choose from."""
    study.checkpoints.untrack(model)


class _PairOfModels:
    def __init__(self, study: Study, baseline: str, model: str) -> None:
        self._paths = study.clip_paths()
        self._captions = [study.checkpoints.reviewed_captions(name) for name in (baseline, model)]

    def seen(
        self,
        clip: str,
        why: str,
        figure: str,
        time: int | None = None,
        known_fix: tuple[str, str] | None = None,
    ) -> SeenClip:
        sides = [own[clip] for own in self._captions if clip in own]
        return SeenClip(clip, why, figure, self._paths.get(clip), sides, time, known_fix)
