"""How each checkpoint stands against a baseline, in plain values that a page can show."""

from collections.abc import Container
from dataclasses import dataclass

from capreview.report.deciding.change import ChangeVerdict
from capreview.report.deciding.ratios import ratio_against
from capreview.report.deciding.verdict import NextStep
from capreview.store.contents import Contents
from capreview.study.rounds.next_step import decision_on, verdict_of


@dataclass(frozen=True, slots=True)
class RepairGap:
    """The share repaired of a baseline and of a checkpoint, on the clips that count for both."""

    baseline: float
    checkpoint: float
    clips: int
    low: float
    high: float | None
    """The multiples of the baseline's repair that the test leaves open. None is no upper end."""


@dataclass(frozen=True, slots=True)
class CheckpointStanding:
    """One checkpoint's verdict, and the one thing to do about it."""

    model: str
    verdict: ChangeVerdict
    headline: str
    remarks: list[str]
    """What the verdict does and does not say. They name no command."""
    identical: bool
    may_be_better: bool
    unreviewed: int
    """The clips of both models on which more review is still to be had."""
    repair: RepairGap | None
    reviews: int
    """The checkpoint's captions that people have reviewed, without those carried over."""
    held_out: int
    """The clips that both it and the baseline may be judged on."""
    next: NextStep


@dataclass(frozen=True, slots=True)
class CheckpointsSummary:
    """A study's baseline, and the checkpoints after it."""

    baseline: str | None
    """None only in a study with no model."""
    models: list[str]
    """Those that could be the baseline: the others, and then the checkpoints in order."""
    untracked: list[str]
    """Those that could be made checkpoints."""
    margin: float
    checkpoints: list[CheckpointStanding]


def checkpoints_summary(
    contents: Contents, only: Container[str | None] | None = None
) -> CheckpointsSummary:
    """Until a baseline is pinned or named, it is the study's pick. `only` narrows the verdicts."""
    lineage = contents.lineage
    baseline = lineage.baseline or next(iter(decision_on(contents)[1].ranking), None)
    plain = [model for model in contents.models if model not in lineage.bases]
    later = [
        _standing(contents, baseline, model)
        for model in (lineage.after(baseline) if baseline else [])
        if baseline and (only is None or model in only)
    ]
    return CheckpointsSummary(
        baseline=baseline,
        models=[*plain, *lineage.bases],
        untracked=[model for model in plain if model != baseline],
        margin=contents.settings.margin,
        checkpoints=later,
    )


def _standing(contents: Contents, baseline: str, model: str) -> CheckpointStanding:
    found = verdict_of(contents, [baseline, model])
    assert found.change
    (change, step), evidence = found.change, found.evidence
    matchup = found.decision.matchups[baseline, model]
    # A checkpoint that is worse by its failures alone has those for its figure.
    test = matchup.test if change.verdict is ChangeVerdict.WORSE else matchup.share
    row, ratio = evidence.models.index(model), ratio_against(found.decision, baseline, model)
    low, high = (1.0, 1.0) if change.identical else (ratio.low, ratio.high)
    return CheckpointStanding(
        model=model,
        verdict=change.verdict,
        headline=change.headline,
        remarks=found.change_remarks,
        identical=change.identical,
        may_be_better=change.may_be_better,
        unreviewed=int((evidence.captioned.all(axis=0) & ~evidence.reviewed.all(axis=0)).sum()),
        repair=RepairGap(test.own, test.rival, matchup.clips, low, high) if test else None,
        reviews=int((evidence.reviewed[row] & ~evidence.carried[row]).sum()),
        held_out=int((~evidence.barred.any(axis=0)).sum()),
        next=step,
    )
