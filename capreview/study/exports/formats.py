"""The table of export formats, and the writers of the simple ones."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from capreview.core.disk.whole import write_text
from capreview.core.words import count
from capreview.formats.captions.native import failure_record, native_record
from capreview.formats.captions.subtitles import srt_text, vtt_text
from capreview.formats.parsing.json_text import json_lines
from capreview.formats.reviews import review_record
from capreview.formats.sheets import write_csv, write_xlsx
from capreview.study.exports.bundles import export_bundle
from capreview.study.exports.predictions import write_predictions
from capreview.study.exports.rows import (
    REPAIR_COLUMNS,
    Selection,
    corrected_caption,
    repair_rows,
    review_lines,
    unreviewed_remark,
)
from capreview.study.exports.sidecars import write_sidecars
from capreview.study.exports.tracks import write_activitynet, write_submission, write_subtitles


def usual_ending(form: str, target: Path) -> str:
    """The usual ending of what this export writes at `target`."""
    if form == "repairs":
        return target.suffix.lower() if target.suffix.lower() in (".csv", ".xlsx") else ".jsonl"
    return EXPORTS[form].ending or (".txt" if form == "sidecars" else f".{form}")


def _captions(selection: Selection, target: Path) -> str:
    captions, failures = selection.captions(), selection.failures()
    write_text(target, json_lines([*map(native_record, captions), *map(failure_record, failures)]))
    failed = f" and {count(len(failures), 'failure')}" if failures else ""
    return count(len(captions), "caption") + failed


def _corrected(selection: Selection, target: Path) -> str:
    captions = selection.captions()
    records = [
        native_record(corrected_caption(selection, caption))
        | {"reviewed": selection.is_judged(caption, *caption.passes)}
        for caption in captions
    ]
    waiting = sum(not record["reviewed"] for record in records)
    return _lines(target, records, "caption") + unreviewed_remark(waiting)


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

    write: Callable[[Selection, Path], str] | None
    """None for training data, which `trainers/` writes."""
    holds: str
    ending: str = ".jsonl"
    has_reviews: bool = True
    is_corrected: bool = False
    """Whether it is made of the reviews that count, and not of everyone's."""


EXPORTS = {
    "archive": Export(
        partial(export_bundle, with_clips=True), "the whole study, with its clips", ".capbundle"
    ),
    "bundle": Export(export_bundle, "captions and every review, with no video", ".capbundle"),
    "captions": Export(_captions, "as they were imported", has_reviews=False),
    "corrected": Export(_corrected, "the captions with every reviewer's catch", is_corrected=True),
    "reviews": Export(_reviews, "each reviewer's latest"),
    "repairs": Export(_repairs, "a row a repair, as .xlsx, .csv or .jsonl", ".xlsx"),
    "vtt": Export(
        partial(write_subtitles, ending=".vtt", text_of=vtt_text),
        "a folder of WebVTT files",
        "",
        is_corrected=True,
    ),
    "srt": Export(
        partial(write_subtitles, ending=".srt", text_of=srt_text),
        "a folder of SRT files",
        "",
        is_corrected=True,
    ),
    "activitynet": Export(
        write_activitynet, "one model's corrected windows", ".json", is_corrected=True
    ),
    "activitynet-submission": Export(
        write_submission, "the same, for the challenge", ".json", is_corrected=True
    ),
    "omnicapbench": Export(
        write_predictions, "one model's structured replies, for scoring", has_reviews=False
    ),
    "sidecars": Export(
        write_sidecars, "a folder with a corrected CLIP.txt for each clip", "", is_corrected=True
    ),
    "pairs": Export(None, "wrong and right texts, for training", is_corrected=True),
    "examples": Export(None, "right texts, for training", is_corrected=True),
}
TRAINING = tuple(name for name, each in EXPORTS.items() if each.write is None)
"""The formats that have a split, and are recorded in the study."""
