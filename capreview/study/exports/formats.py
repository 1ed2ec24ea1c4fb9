"""Writing a study out, in each of the export formats."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from capreview.core.disk.names import numbered_paths, safe_name
from capreview.core.disk.whole import write_text
from capreview.core.words import count, listed
from capreview.formats.captions.native import failure_record, native_record
from capreview.formats.captions.subtitles import srt_text, vtt_text
from capreview.formats.parsing.json_text import json_lines
from capreview.formats.reviews import review_record
from capreview.formats.sheets import write_csv, write_xlsx
from capreview.store.bundle.reading import ENDING
from capreview.store.file import StudyFile
from capreview.store.links import links
from capreview.store.own_work import refuse_unsaved, unsaved_edits
from capreview.study.exports.bundles import export_bundle
from capreview.study.exports.outputs import WouldOverwrite, check_replaceable
from capreview.study.exports.predictions import write_predictions
from capreview.study.exports.rows import (
    REPAIR_COLUMNS,
    Selection,
    corrected_caption,
    repair_rows,
    review_lines,
)
from capreview.study.exports.tracks import write_activitynet, write_submission, write_subtitles
from capreview.study.exports.training import Recipe, split_paths, write_examples, write_pairs
from capreview.study.team.packs import pack_folder


def export(
    file: StudyFile,
    target: Path,
    form: str = "bundle",
    reviewer: str | None = None,
    model: str | None = None,
    recipe: Recipe | None = None,
    clip: str | None = None,
) -> str:
    """Returns what was written, in words."""
    selection = Selection(file, reviewer, model, clip)
    if EXPORTS[form].has_reviews:
        refuse_unsaved_in(selection)
    splitting = recipe and recipe.test_share and form in TRAINING
    for path in split_paths(target) if splitting else [target]:
        check_replaceable(path, _ending(form, target), links(file).values())
    if recipe is None or form not in TRAINING:
        return EXPORTS[form].write(selection, target)
    return TRAINING[form](selection, target, recipe)


def refuse_unsaved_in(selection: Selection) -> None:
    """Refuse to export reviews that have been changed at the desk, and not saved again."""
    person_named, reviewer = selection.contents.roster.person_named, selection.reviewer
    edits = [
        edit
        for edit in unsaved_edits(selection.file)
        if selection.takes(edit.caption.clip, edit.caption.model)
        and (reviewer is None or person_named(reviewer) == person_named(edit.reviewer))
    ]
    refuse_unsaved(selection.file, edits, "exported")


def _ending(form: str, target: Path) -> str:
    """The usual ending of what this export writes at `target`."""
    if form == "repairs":
        return target.suffix.lower() if target.suffix.lower() in (".csv", ".xlsx") else ".jsonl"
    return EXPORTS[form].ending or f".{form}"


def export_own(file: StudyFile, reviewer: str) -> tuple[Path, str]:
    """A reviewer's bundle, beside their study or pack. Returns where it is, and what to tell them.

    A bundle there that holds other work, as from another laptop, is kept.
    """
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
            told = f"Exported {export(file, target, reviewer=reviewer)} to {target}"
            break
        except WouldOverwrite:
            kept.append(target.name)
    if kept:
        told += f". Send {listed(kept)} too: there is work in it that is not on this computer."
    return target, told


def _captions(selection: Selection, target: Path) -> str:
    captions, failures = selection.captions(), selection.failures()
    write_text(target, json_lines([*map(native_record, captions), *map(failure_record, failures)]))
    failed = f" and {count(len(failures), 'failure')}" if failures else ""
    return count(len(captions), "caption") + failed


def _corrected(selection: Selection, target: Path) -> str:
    captions = selection.captions()
    records = [native_record(corrected_caption(selection, caption)) for caption in captions]
    waiting = sum(not all(selection.standing(c, which) for which in c.passes) for c in captions)
    remark = f" ({waiting:,} not yet fully reviewed)" if waiting else ""
    return _lines(target, records, "caption") + remark


def _reviews(selection: Selection, target: Path) -> str:
    from capreview.study.imports.written_order import written_order

    order = partial(written_order, selection.contents)
    records = (review_record(line, order) for line in review_lines(selection))
    return _lines(target, records, "review")


def _repairs(selection: Selection, target: Path) -> str:
    rows = list(repair_rows(selection))
    match target.suffix.lower():
        case ".csv":
            write_csv(target, REPAIR_COLUMNS, rows)
        case ".xlsx":
            write_xlsx(target, "repairs", REPAIR_COLUMNS, rows)
        case _:
            write_text(target, json_lines(rows))
    return count(len(rows), "repair")


def _lines(target: Path, records: Iterable[Mapping[str, object]], noun: str) -> str:
    listed = list(records)
    write_text(target, json_lines(listed))
    return count(len(listed), noun)


class Export(NamedTuple):
    """One export format: its writer, what it holds in words, and its usual ending."""

    write: Callable[[Selection, Path], str]
    holds: str
    ending: str = ".jsonl"
    has_reviews: bool = True


TRAINING = {"pairs": write_pairs, "examples": write_examples}
EXPORTS = {
    "archive": Export(
        partial(export_bundle, with_clips=True), "the whole study, with its clips", ".capbundle"
    ),
    "bundle": Export(export_bundle, "captions and every review, with no video", ".capbundle"),
    "captions": Export(_captions, "as they were imported", has_reviews=False),
    "corrected": Export(_corrected, "the captions with every reviewer's catch"),
    "reviews": Export(_reviews, "each reviewer's latest"),
    "repairs": Export(_repairs, "a row a repair, as .xlsx, .csv or .jsonl", ".xlsx"),
    "vtt": Export(
        partial(write_subtitles, ending=".vtt", text_of=vtt_text), "a folder of WebVTT files", ""
    ),
    "srt": Export(
        partial(write_subtitles, ending=".srt", text_of=srt_text), "a folder of SRT files", ""
    ),
    "activitynet": Export(write_activitynet, "one model's corrected windows", ".json"),
    "activitynet-submission": Export(write_submission, "the same, for the challenge", ".json"),
    "omnicapbench": Export(
        write_predictions, "one model's structured replies, for scoring", has_reviews=False
    ),
    "pairs": Export(partial(write_pairs, recipe=Recipe()), "wrong and right texts, for training"),
    "examples": Export(partial(write_examples, recipe=Recipe()), "whole captions, for training"),
}
