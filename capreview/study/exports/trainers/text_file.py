"""Writing training rows without their footage, as one JSON Lines file or a pair of them."""

from contextlib import ExitStack
from pathlib import Path

from capreview.core.disk.whole import written_whole
from capreview.core.model.clock import seconds
from capreview.core.progress import no_progress
from capreview.core.words import count, listed
from capreview.formats.parsing.json_text import Record, json_lines
from capreview.store.links import links
from capreview.study.exports.outputs import check_replaceable
from capreview.study.exports.rows import Selection
from capreview.study.exports.trainers.cutting import TrainingRow
from capreview.study.exports.trainers.dataset import Dataset
from capreview.study.exports.trainers.rows import TrainingRequest


def write_training_text(
    selection: Selection, target: Path, wanted: TrainingRequest
) -> tuple[str, list[str]]:
    """Write the rows, and record them in the study. Returns what, in words, and any warnings."""
    dataset = Dataset(selection, wanted)
    parts = {target: dataset.train}
    dataset.make_rows(target.parent, no_progress)
    if dataset.share:
        sides = {"train": dataset.train, "test": dataset.test}
        parts = {target.with_stem(f"{target.stem}-{side}"): own for side, own in sides.items()}
    # The training file arrives last, so that a failure never leaves it without its record.
    with ExitStack() as recording, ExitStack() as files:
        for path, own in parts.items():
            check_replaceable(path, ".jsonl", links(selection.file).values())
            scratch = files.enter_context(written_whole(path))
            scratch.write_text(json_lines(map(_record, own)), encoding="utf-8", newline="")
        recording.enter_context(dataset.recorded())
    told = listed(
        count(len(own), wanted.noun) + (f" in {path.name}" if path != target else "")
        for path, own in parts.items()
    )
    return told + dataset.remark, dataset.warnings


def _record(row: TrainingRow) -> Record:
    example, span = row.example, row.shown if row.example.span else None
    turns: Record = {"prompt": row.prompt, "chosen": example.right, "rejected": example.wrong}
    if example.wrong is None:
        said = (("user", row.prompt), ("assistant", example.right))
        messages = [{"role": role, "content": content} for role, content in said]
        turns = {"messages": messages, "corrected": bool(example.repairs)}
    return {
        **turns,
        "clip": example.caption.clip,
        "model": example.caption.model,
        "pass": example.part,
        "start": seconds(span.start) if span else None,
        "end": seconds(span.end) if span else None,
        "modes": example.modes,
        "severity": example.severity.value,
    }
