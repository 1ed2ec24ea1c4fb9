"""Recording that a model is a checkpoint of another, and taking that back."""

from msgspec.structs import replace

from capreview.core.errors import Refusal
from capreview.core.words import quoted
from capreview.store import kinds
from capreview.store.contents import Contents
from capreview.store.records import BaselineRecord, CheckpointRecord
from capreview.store.training.lineage import BASELINE_KEY
from capreview.store.training.marks import key_of
from capreview.store.writer import Writer


def require_base(contents: Contents, model: str, base: str) -> None:
    """Refuse a base that the study lacks, or that is the model itself or came from it."""
    contents.require_model(base)
    bases, line = contents.lineage.bases, [base]
    while (earlier := bases.get(line[-1])) and earlier not in line:
        line.append(earlier)
    if model in line:
        cause = "itself" if model == base else f"{quoted(base)}, which came from it"
        raise Refusal(f"{contents.file.path}: {quoted(model)} cannot be a checkpoint of {cause}.")


def mark_checkpoint(writer: Writer, model: str, base: str) -> None:
    """A model that is a checkpoint already keeps its place, and any other comes last."""
    contents = writer.file.contents
    contents.require_model(model)
    require_base(contents, model, base)
    lineage = contents.lineage
    if lineage.bases.get(model) == base:
        return
    marks, parent = lineage.known.marks_of(model), lineage.known.marks_of(base)
    place = 1 + max((record.place for record in lineage.records.values()), default=0)
    records = lineage.records_of(model) or {key_of(marks): CheckpointRecord(marks, None, place)}
    for key, record in records.items():
        writer.revise(kinds.CHECKPOINT, key, replace(record, base=parent))


def unmark_checkpoint(writer: Writer, model: str) -> None:
    """Put a model back among those to choose from."""
    contents = writer.file.contents
    contents.require_model(model)
    for key, record in contents.lineage.records_of(model).items():
        writer.revise(kinds.CHECKPOINT, key, replace(record, base=None))


def pin_baseline(writer: Writer, model: str) -> None:
    """Set later checkpoints against this model."""
    contents = writer.file.contents
    contents.require_model(model)
    marks = contents.lineage.known.marks_of(model)
    writer.revise(kinds.BASELINE, BASELINE_KEY, BaselineRecord(marks))
