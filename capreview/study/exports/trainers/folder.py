"""Writing a trainer's folder: its rows, their footage and the card, whole or not at all."""

from contextlib import ExitStack
from pathlib import Path

from capreview.core.disk.scratch import clear_abandoned
from capreview.core.disk.whole import filled_whole
from capreview.core.errors import Refusal
from capreview.core.model.clock import seconds
from capreview.core.progress import Progress
from capreview.core.words import count, listed, quoted
from capreview.formats.parsing.json_text import Record, json_lines
from capreview.store.file import StudyFile
from capreview.store.links import links
from capreview.study.exports.rows import Selection
from capreview.study.exports.trainers.card import data_card
from capreview.study.exports.trainers.cutting import TrainingRow
from capreview.study.exports.trainers.dataset import Dataset
from capreview.study.exports.trainers.rows import (
    TrainingRequest,
    without_placeholders,
)
from capreview.study.exports.trainers.shapes import TRAINERS, DataFiles, Exchange, Trainer

MANIFEST = ".capreview-export"
"""The kind of export and then its files, a line each, so that only they are ever replaced."""


def write_training_folder(
    selection: Selection, folder: Path, wanted: TrainingRequest, progress: Progress
) -> tuple[str, list[str]]:
    """Write and record the rows, with footage and a card. Returns what, and any warnings."""
    file = selection.file
    trainer, kind = TRAINERS[wanted.trainer or ""], f"{wanted.form} for {wanted.trainer}"
    dataset = Dataset(selection, wanted)
    earlier = _replaceable(folder, kind, file)
    with ExitStack() as recording, filled_whole(folder, earlier) as scratch:
        dataset.make_rows(scratch, progress)
        parts = _parts(dataset)
        records = {name: _records(own, trainer) for name, own in parts.items()}
        train, *test = parts
        columns = {name: list(own[0]) for name, own in records.items()}
        files = DataFiles(wanted.form == "pairs", train, next(iter(test), None), columns)
        texts = {name: json_lines(own) for name, own in records.items()} | trainer.settings(files)
        texts["README.md"] = data_card(dataset, trainer, parts, files)
        texts[MANIFEST] = "\n".join([kind, *_files_in(scratch), *texts]) + "\n"
        for name, text in texts.items():
            (scratch / name).write_text(text, encoding="utf-8", newline="")
        if _replaceable(folder, kind, file) != earlier:
            raise Refusal(f"{folder}: another export was written here meanwhile. Try again.")
        recording.enter_context(dataset.recorded())
    rows = [*dataset.train, *dataset.test]
    clips = count(len({row.example.caption.clip for row in rows}), "clip")
    told = listed(f"{count(len(own), wanted.noun)} in {name}" for name, own in parts.items())
    return f"{told}, with footage from {clips}{dataset.remark}", dataset.warnings


def _replaceable(folder: Path, kind: str, study: StudyFile) -> list[str]:
    """The entries of an earlier export of this kind. A folder with anything else is refused."""
    if not folder.exists():
        return []
    if not folder.is_dir():
        raise Refusal(f"{folder}: this is a file, and the export is a folder. Name a new folder.")
    clear_abandoned(folder)
    manifest, advice = folder / MANIFEST, "Name a new or empty folder."
    lines = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
    held = _files_in(folder)
    if strangers := sorted(set(held).difference(lines[1:])):
        raise Refusal(f"{folder}: it already holds {listed(map(quoted, strangers), 3)}. {advice}")
    if held and lines[0] != kind:
        raise Refusal(f"{folder}: it holds {lines[0]}, which would be overwritten. {advice}")
    if any(path.resolve().is_relative_to(folder.resolve()) for path in links(study).values()):
        raise Refusal(f"{folder}: the study's own clips are linked here. {advice}")
    ours = {MANIFEST, *(name.partition("/")[0] for name in lines[1:])}
    return sorted(path.name for path in folder.iterdir() if path.name in ours)


def _files_in(folder: Path) -> list[str]:
    """Hidden entries at the top are never touched, and so do not count."""
    tops = [path for path in folder.iterdir() if not path.name.startswith(".")]
    found = [path for top in tops for path in (top.rglob("*") if top.is_dir() else [top])]
    return sorted(
        path.relative_to(folder).as_posix()
        for path in found
        if not path.is_dir() and path.name not in (".DS_Store", "Thumbs.db")
    )


def _parts(dataset: Dataset) -> dict[str, list[TrainingRow]]:
    """By file name. No file is empty, since loaders fail on one."""
    study, form = dataset.selection.file.path, dataset.wanted.form
    if not dataset.train:
        why = dataset.warnings or ["Review some captions, or loosen the filters."]
        raise Refusal("\n".join([f"{study}: there are no {form} to write.", *why]))
    if not dataset.share:
        return {f"{form}.jsonl": dataset.train}
    parts = {f"{form}-train.jsonl": dataset.train, f"{form}-test.jsonl": dataset.test}
    return {name: own for name, own in parts.items() if own}


def _records(rows: list[TrainingRow], trainer: Trainer) -> list[Record]:
    """Loaders take each column's type from a file's first rows, and fail if later ones differ.

    So no value is null, and a row with each kind of footage comes first.
    """
    firsts = {bool(row.shown.videos): row for row in reversed(rows)}
    records = []
    for row in sorted(rows, key=lambda row: row is not firsts[bool(row.shown.videos)]):
        example, shown = row.example, row.shown
        exchange = Exchange(
            images=shown.images,
            videos=shown.videos,
            prompt=without_placeholders(row.prompt),
            right=without_placeholders(example.right),
            wrong=example.wrong and without_placeholders(example.wrong),
        )
        records.append(
            {
                **({"videos": shown.videos} if True in firsts else {}),
                **({"images": shown.images} if False in firsts else {}),
                **trainer.turns(exchange),
                "clip": example.caption.clip,
                "model": example.caption.model or "",
                "pass": example.part,
                "start": seconds(shown.start),
                "end": seconds(shown.end),
                "modes": ",".join(example.modes),
                "severity": example.severity.value,
            }
        )
    return records
