"""`study.exports`: writing a study out for other people and programs."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.disk.names import numbered_paths, safe_name
from capreview.core.disk.whole import as_the_outcome
from capreview.core.errors import Refusal
from capreview.core.model.caption import Pass
from capreview.core.model.review import corrected
from capreview.core.progress import Progress, no_progress
from capreview.core.words import count, listed
from capreview.store.bundle.reading import ENDING
from capreview.store.file import StudyFile
from capreview.store.links import links
from capreview.store.own_work import refuse_unsaved, unsaved_edits
from capreview.study.exports.formats import EXPORTS, TRAINING, usual_ending
from capreview.study.exports.outputs import WouldOverwrite, check_replaceable
from capreview.study.exports.rows import Selection
from capreview.study.exports.trainers.recipe import Recipe, suggested_prompt
from capreview.study.exports.trainers.rows import TrainingRequest
from capreview.study.exports.trainers.shapes import TRAINERS
from capreview.study.exports.trainers.split import usual_share
from capreview.study.handle import StudyPart
from capreview.study.team.packs import pack_folder

if TYPE_CHECKING:
    from capreview.scoring.dense.windows import Videos

__all__ = [
    "EXPORTS",
    "TRAINERS",
    "TRAINING",
    "ExportsPart",
    "Recipe",
    "TrainingRequest",
    "suggested_prompt",
    "usual_share",
]


class ExportsPart(StudyPart):
    """Write the study out in other formats."""

    def write(
        self,
        target: Path,
        form: str = "bundle",
        *,
        reviewer: str | None = None,
        model: str | None = None,
        clip: str | None = None,
    ) -> str:
        """Write the study, or part of it, in an export format. Returns what, in words."""
        if form in TRAINING:
            wanted = TrainingRequest(form, None, Recipe(), reviewer, model, clip)
            written, warnings = self.for_trainer(target, wanted)
            return ". ".join([written, *(warning.removesuffix(".") for warning in warnings)])
        with as_the_outcome():
            return self._write(Selection(self._file, reviewer, model, clip), target, form)

    def for_trainer(
        self, target: Path, wanted: TrainingRequest, progress: Progress = no_progress
    ) -> tuple[str, list[str]]:
        """Write training data, and record its clips. Returns what, in words, and any warnings."""
        from capreview.study.exports.trainers.folder import write_training_folder
        from capreview.study.exports.trainers.text_file import write_training_text

        _require_recordable(self._file)
        selection = Selection(self._file, wanted.reviewer, wanted.model, wanted.clip)
        _refuse_unsaved_in(selection)
        if wanted.trainer:
            written, warnings = write_training_folder(selection, target, wanted, progress)
        else:
            with as_the_outcome():
                written, warnings = write_training_text(selection, target, wanted)
        return _with_set_aside(written, selection), warnings

    def dense_references(self, model: str | None = None) -> tuple[dict[str, Videos], list[str]]:
        """The corrected windows as a set of references for each model, and any warnings."""
        from capreview.scoring.dense.windows import segments

        file = self._file
        selection, waiting = Selection(file, model=model), 0
        found: dict[str, Videos] = {}
        for caption in selection.captions():
            saved = selection.correction(caption, Pass.WINDOWS)
            if saved is None:
                waiting += bool(caption.windows)
            elif (caption.id, Pass.WINDOWS) not in selection.repeats:
                own = found.setdefault(f"{file.path} ({caption.model})", {})
                own[caption.clip] = segments(corrected(caption.windows, saved.review))
        if not any(windows for own in found.values() for windows in own.values()):
            raise Refusal(
                f"{file.path}: it has no reviewed windows, so it cannot be a reference yet."
            )
        warnings = [
            f"{file.path}: corrected windows keep much of their model's wording and timing, so "
            "they favour that model and its relatives."
        ]
        if waiting:
            warnings.append(
                f"{file.path}: left out {count(waiting, 'caption')} with unreviewed windows."
            )
        return found, warnings

    def own_bundle(self, reviewer: str) -> tuple[Path, str]:
        """Write a reviewer's bundle beside their study or pack. Returns where, and what to say.

        A bundle there that holds other work, as from another laptop, is kept.
        """
        file = self._file
        study, name = file.path.resolve(), safe_name(reviewer)
        folder, stem = study.parent, f"{study.stem}-{name}"
        if file.pack_reviewer:
            # The pack may have come on a stick that has since been pulled out.
            places = [pack_folder(file), Path.home() / "Documents", Path.home()]
            folder = next((p for p in places if p and os.access(p, os.W_OK) and p.is_dir()), folder)
            stem = f"{name}-reviews"
        kept: list[str] = []
        for target in numbered_paths(folder, stem, ENDING):
            try:
                written = self._write(Selection(file, reviewer), target, "bundle")
                told = f"Exported {written} to {target}"
                break
            except WouldOverwrite:
                kept.append(target.name)
        if kept:
            told += f". Send {listed(kept)} too: there is work in it that is not on this computer."
        return target, told

    def _write(self, selection: Selection, target: Path, form: str) -> str:
        export = EXPORTS[form]
        assert export.write, form
        if export.has_reviews:
            _refuse_unsaved_in(selection)
        check_replaceable(target, usual_ending(form, target), links(self._file).values())
        written = export.write(selection, target)
        if not export.is_corrected:
            return written
        return _with_set_aside(written + _held_out_remark(selection), selection)


def _require_recordable(file: StudyFile) -> None:
    """Refuse to write training data that the lead's study would not know of."""
    why = "A training export is recorded in the study, so that no model is tested on its clips."
    if file.pack_reviewer:
        raise Refusal(
            f"{file.path}: this is the work on a pack. {why} Merge it into the lead's study, and "
            "export from there."
        )
    try:
        file.check_writable()
    except Refusal as refusal:
        raise Refusal(f"{refusal} {why}") from refusal


def _held_out_remark(selection: Selection) -> str:
    """A caution for corrected captions, which have no split, if any is of a held-out clip."""
    held_out = selection.contents.training.held_out
    clips = {each.clip for each in selection.captions() if each.clip in held_out}
    if not clips:
        return ""
    return f" (with {count(len(clips), 'held-out clip')}, so train no captioning model on this)"


def _with_set_aside(written: str, selection: Selection) -> str:
    remark = selection.set_aside_remark()
    return f"{written} ({remark})" if remark else written


def _refuse_unsaved_in(selection: Selection) -> None:
    """Refuse to export reviews that have been changed at the desk, and not saved again."""
    person_named, reviewer = selection.contents.roster.person_named, selection.reviewer
    edits = [
        edit
        for edit in unsaved_edits(selection.file)
        if selection.takes(edit.caption.clip, edit.caption.model)
        and (reviewer is None or person_named(reviewer) == person_named(edit.reviewer))
    ]
    refuse_unsaved(selection.file, edits, "exported")
