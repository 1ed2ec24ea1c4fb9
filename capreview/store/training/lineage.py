"""Which models are checkpoints, in what order, and the baseline that they are set against."""

from functools import cached_property

from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.holdings import Holdings
from capreview.store.records import CheckpointRecord
from capreview.store.training.marks import KnownModels

BASELINE_KEY = ("pinned",)


class Lineage:
    """A study's records of checkpoints, read against the models that it has now."""

    def __init__(self, holdings: Holdings) -> None:
        self._holdings, self.known = holdings, KnownModels(holdings)
        self.records = heads(holdings.file, kinds.CHECKPOINT)

    def records_of(self, model: str) -> dict[kinds.Key, CheckpointRecord]:
        """The records that make this model a checkpoint. Two leads may each have written one."""
        return {
            key: record
            for key, record in sorted(self.records.items())
            if record.base and self.known.is_model(record.model, model)
        }

    @cached_property
    def bases(self) -> dict[str, str | None]:
        """Each checkpoint in order, with the model that it came from if that is in the study."""
        found = [
            (first.place, model, self.known.name_of(first.base))
            for model in (self._holdings.models if self.records else ())
            if (own := self.records_of(model))
            if (first := min(own.values(), key=lambda record: record.place)).base
        ]
        return {model: base for _, model, base in sorted(found)}

    @cached_property
    def candidates(self) -> list[str]:
        """The models to choose among: all but the checkpoints, unless there is no other."""
        models = self._holdings.models
        return [model for model in models if model not in self.bases] or models

    @cached_property
    def baseline(self) -> str | None:
        """The model that the lead pinned, or else the first that a checkpoint came from."""
        pinned = heads(self._holdings.file, kinds.BASELINE).get(BASELINE_KEY)
        bases = filter(None, self.bases.values())
        return (pinned and self.known.name_of(pinned.model)) or next(bases, None)

    def after(self, baseline: str) -> list[str]:
        """The checkpoints, in order: all of them, or those later than a baseline that is one."""
        order = list(self.bases)
        return order[order.index(baseline) + 1 :] if baseline in order else order
