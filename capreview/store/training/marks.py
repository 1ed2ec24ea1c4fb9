"""Knowing a model by its captions, so that a record about it outlasts any change of name."""

from collections import defaultdict
from functools import cached_property

import msgspec

from capreview.core.model.identity import canonical, digest
from capreview.store import kinds
from capreview.store.holdings import Holdings
from capreview.store.records import ModelMarks, Record

MARK_DIGITS = 10
"""A mark only has to tell apart the captions of one clip."""


class KnownModels:
    """The marks of a study's models."""

    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings

    def marks_of(self, model: str | None) -> ModelMarks:
        """What a model is known by, whatever it is called later."""
        captions = self.captions.get((model, False), {}) if model else {}
        return ModelMarks(captions, () if captions else tuple(sorted(self._failures(model))))

    def is_model(self, marks: ModelMarks, model: str | None) -> bool:
        """Whether a model still has one of the marked captions, and has replaced none of them.

        A checkpoint that takes over an old name often repeats some of the old captions exactly.
        """
        own = self.captions.get((model, False), {}) if model else {}
        if same := [own[clip] == mark for clip, mark in marks.captions.items() if clip in own]:
            return all(same)
        return bool(marks.failures) and not self._failures(model).isdisjoint(marks.failures)

    def name_of(self, marks: ModelMarks) -> str | None:
        """What the model with these marks is called now, if it is in the study."""
        return next((model for model in self._holdings.models if self.is_model(marks, model)), None)

    @cached_property
    def captions(self) -> dict[tuple[str | None, bool], dict[str, str]]:
        """The mark of each clip's caption, by its model and whether it is withdrawn."""
        found: dict[tuple[str | None, bool], dict[str, str]] = defaultdict(dict)
        for identity, entry in sorted(self._holdings.entries.items()):
            found[entry.model, entry.withdrawn][entry.clip] = identity[:MARK_DIGITS]
        return dict(found)

    def _failures(self, model: str | None) -> set[str]:
        """The marks of a model's failures, with those that a caption has since replaced."""
        return {
            digest(canonical(key))[:MARK_DIGITS]
            for key, record in self._holdings.failure_records.items()
            if (record.model or key[1]) == model and not record.withdrawn
        }


def key_of(record: Record) -> kinds.Key:
    """A key made from a record's content, so that two copies of a study cannot fork it."""
    return (digest(canonical(msgspec.to_builtins(record))),)
