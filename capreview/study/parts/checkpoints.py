"""`study.checkpoints`: the models trained from a baseline, and how each stands against it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from capreview.core.collector import collector_paused
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.review import Review
from capreview.store.writer import Writer
from capreview.study.handle import StudyPart
from capreview.study.imports.checkpoints import mark_checkpoint, pin_baseline, unmark_checkpoint
from capreview.study.rounds.checkpoints import (
    CheckpointsSummary,
    CheckpointStanding,
    RepairGap,
    checkpoints_summary,
)
from capreview.study.rounds.next_step import verdict_of

if TYPE_CHECKING:
    from capreview.report.analysis.comparison import Comparison

__all__ = ["CheckpointStanding", "CheckpointsPart", "CheckpointsSummary", "RepairGap"]


class CheckpointsPart(StudyPart):
    """Track checkpoints against a baseline."""

    def summary(self) -> CheckpointsSummary:
        """The baseline, and each later checkpoint's verdict and next step."""
        with collector_paused():
            return checkpoints_summary(self._contents)

    def changes(self, baseline: str, model: str) -> Comparison:
        """What `compare` says has changed, without the rest of a report. It loads SciPy."""
        from capreview.report.analysis.choice import recommendation_of
        from capreview.report.analysis.comparison import compare
        from capreview.report.analysis.sample import Scope, sample_of

        with collector_paused():
            verdict = verdict_of(self._contents, [baseline, model])
            sample = sample_of(self._contents, Scope((baseline, model))).fair(verdict.evidence)
            return compare(sample, recommendation_of(verdict, sample, []), verdict.evidence)

    def reviewed_captions(self, model: str) -> dict[str, tuple[Caption, dict[Pass, Review]]]:
        """By clip, a model's caption with the review that stands for each of its passes."""
        standings = self._contents.standings
        return {
            caption.clip: (
                caption,
                {
                    which: standing.counted.review
                    for which in caption.passes
                    if (standing := standings.get((caption.id, which)))
                },
            )
            for caption in self._contents.captions.values()
            if caption.model == model
        }

    def pin(self, baseline: str) -> None:
        """Set later checkpoints against this model."""
        with self._file.transaction():
            pin_baseline(Writer(self._file), baseline)

    def track(self, model: str, base: str) -> None:
        """Make a model a checkpoint of another, which takes it out of the choice among models."""
        with self._file.transaction():
            mark_checkpoint(Writer(self._file), model, base)

    def untrack(self, model: str) -> None:
        """Put a checkpoint back among the models to choose from."""
        with self._file.transaction():
            unmark_checkpoint(Writer(self._file), model)
