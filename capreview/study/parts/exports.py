"""`study.exports`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.disk.whole import as_the_outcome
from capreview.core.progress import Progress, no_progress
from capreview.study.handle import Part

if TYPE_CHECKING:
    from capreview.scoring.dense.windows import Videos
    from capreview.study.exports.trainers.rows import TrainingRequest
    from capreview.study.exports.training import Recipe


class ExportsPart(Part):
    """Write the study out in other formats."""

    def write(
        self,
        target: Path,
        form: str = "bundle",
        *,
        reviewer: str | None = None,
        model: str | None = None,
        clip: str | None = None,
        recipe: Recipe | None = None,
    ) -> str:
        """Write the study, or part of it, in an export format. Returns what, in words."""
        from capreview.study.exports.formats import export

        with as_the_outcome():
            return export(self._file, target, form, reviewer, model, recipe, clip)

    def for_trainer(
        self, folder: Path, wanted: TrainingRequest, progress: Progress = no_progress
    ) -> tuple[str, list[str]]:
        """Write training data with its footage. Returns what, in words, and any warnings."""
        from capreview.study.exports.trainers.folder import write_training_folder

        return write_training_folder(self._file, folder, wanted, progress)

    def dense_references(self, model: str | None = None) -> tuple[dict[str, Videos], list[str]]:
        """The corrected windows as a set of references for each model, and any warnings."""
        from capreview.study.exports.dense_references import dense_references

        return dense_references(self._file, model)

    def own_bundle(self, reviewer: str) -> tuple[Path, str]:
        """Write a reviewer's bundle for the lead. Returns where, and what to tell them."""
        from capreview.study.exports.formats import export_own

        return export_own(self._file, reviewer)
