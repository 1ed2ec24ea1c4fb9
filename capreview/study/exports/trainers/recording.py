"""Recording a training export in its study, together with putting its files in place."""

from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress

from capreview.core.errors import Refusal
from capreview.store import kinds
from capreview.store.file import StudyFile
from capreview.store.training.marks import key_of
from capreview.store.training.upkeep import forget_export, keep_through_undo
from capreview.store.writer import Writer


@contextmanager
def recorded(file: StudyFile, trained: Set[str], held_out: Set[str]) -> Iterator[None]:
    """Record an export, whose files the block puts in place. If that fails, remove the record.

    The record comes first, so that a power cut never leaves training data that the study does
    not know of.
    """
    with file.transaction():
        history = file.contents.training
        if trained & (history.held_out | history.spoilt) or held_out & history.trained:
            raise Refusal(f"{file.path}: another export split its clips meanwhile. Try again.")
        record = history.export_record(trained, held_out)
        key = key_of(record)
        number = Writer(file).revise(kinds.EXPORT, key, record)
        keep_through_undo(file, key)
    try:
        yield
    except BaseException:
        if number is not None:
            with suppress(Refusal), file.transaction():
                forget_export(file, number)
        raise
