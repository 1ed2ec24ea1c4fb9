"""One checkpoint's recheck against its baseline, as a page shows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.figures.rates import Share, Unavailable
from capreview.scoring.recheck.estimates import RateShift
from capreview.scoring.recheck.gate import GateFault
from capreview.scoring.recheck.grounds import grounds_for
from capreview.scoring.recheck.hits import RecheckHit
from capreview.scoring.recheck.results import recheck
from capreview.scoring.recheck.wording import FIGURES, gaps
from capreview.store.contents import Contents


@dataclass(frozen=True, slots=True)
class ScreenFigure:
    """One of the recheck's four rates, for a checkpoint and its baseline."""

    name: str
    """`repeated`, `covered`, `unverified` or `kept`."""
    label: str
    checkpoint: Share
    baseline: Share
    change: RateShift | Unavailable


@dataclass(frozen=True, slots=True)
class CheckpointScreen:
    """Whether a checkpoint is sound enough to be worth reviewing."""

    baseline: str
    checkpoint: str
    passed: bool
    faults: list[GateFault]
    """Why it did not pass, each with a `reason` in plain words."""
    clips: int
    figures: list[ScreenFigure]
    notes: list[str]
    """What it was tried on, and what it could not be."""
    hits: list[RecheckHit]


def screen(
    contents: Contents,
    baseline: str,
    checkpoint: str,
    paths: Mapping[str, Path],
    limit: float | None = None,
) -> CheckpointScreen:
    """Recheck the two together. If only they are reviewed, recheck the checkpoint alone."""
    if baseline == checkpoint:
        raise Refusal(f"{contents.file.path}: {baseline} cannot be its own baseline.")
    contents.require_model(baseline)
    pair = [baseline, checkpoint]
    models = pair if grounds_for(contents, pair).reviewed else [checkpoint]
    found = recheck(contents, models, paths, limit=limit)
    own, none = found.models[checkpoint], Unavailable(found.grounds)
    figures = [
        ScreenFigure(
            name,
            label,
            checkpoint=getattr(own, name),
            baseline=getattr(found.models[baseline], name) if found.changes else none,
            change=getattr(found.changes[0], name) if found.changes else none,
        )
        for name, label in FIGURES.items()
    ]
    faults = own.gate.faults if own.gate else []
    return CheckpointScreen(
        baseline, checkpoint, not faults, faults, found.clips, figures, gaps(found), own.hits
    )
