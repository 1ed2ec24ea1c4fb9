"""What training exports have recorded: each clip's side, and which models came after them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from functools import cached_property

from capreview.core.model.sources import SOURCE_TAG, sources_of, stem_among
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.holdings import Holdings
from capreview.store.records import ExportRecord, ModelMarks, UntrainedRecord
from capreview.store.tags import levels_set_by_lead
from capreview.store.training.marks import MARK_DIGITS, KnownModels, key_of


class TrainingHistory:
    """A study's training exports, read against the clips and models that it has now."""

    def __init__(self, holdings: Holdings) -> None:
        self._holdings, self.known = holdings, KnownModels(holdings)
        self.exports = list(heads(holdings.file, kinds.EXPORT).values())
        self._trained_on: dict[str | None, Set[str]] = {}

    def trained_on(self, model: str | None) -> Set[str]:
        """The clips of the exports made before a model arrived, with their sources and copies."""
        if model not in self._trained_on:
            before = [
                export
                for export in self.exports
                if not any(self.known.is_model(marks, model) for marks in export.models)
            ]
            clear = not before or self.declared_untrained(model)
            self._trained_on[model] = frozenset() if clear else self._trained_by(before)
        return self._trained_on[model]

    def declared_untrained(self, model: str | None) -> dict[kinds.Key, UntrainedRecord]:
        """The records in which the lead says that this model never saw any training export."""
        return {
            key: record
            for key, record in heads(self._holdings.file, kinds.UNTRAINED).items()
            if record.untrained and self.known.is_model(record.model, model)
        }

    @cached_property
    def trained(self) -> Set[str]:
        """The clips that any export put in training, with their sources and copies."""
        return self._trained_by(self.exports)

    @cached_property
    def held_out(self) -> Set[str]:
        """The clips that were held out, with their sources and copies, but for any in `trained`."""
        return self._with_kin(export.held_out for export in self.exports) - self.trained

    @cached_property
    def spoilt(self) -> Set[str]:
        """The clips that were only ever held out, but whose source or copy was trained on."""
        held = {clip for export in self.exports for clip in export.held_out}
        return (held & self.trained).difference(*(export.trained for export in self.exports))

    def export_record(self, trained: Iterable[str], held_out: Iterable[str]) -> ExportRecord:
        """The record of an export made now. A withdrawn model is there too, as it may come back."""
        holdings, footage = self._holdings, self._holdings.footage
        models = [self.known.marks_of(model) for model in holdings.models]
        marked = self.known.captions.items()
        models += [ModelMarks(own) for (name, gone), own in marked if name and gone]
        # Blind captions may be by any number of models.
        models += [
            ModelMarks({entry.clip: identity[:MARK_DIGITS]})
            for identity, entry in holdings.entries.items()
            if entry.model is None
        ]

        def with_files(clips: Iterable[str]) -> dict[str, str]:
            return {clip: footage[clip].fingerprint if clip in footage else "" for clip in clips}

        stems = {s for clip, s in sources_of(holdings.clips, {}, {}).of.items() if s != clip}
        return ExportRecord(
            with_files(trained),
            with_files(held_out),
            tuple(sorted(models, key=key_of)),
            tuple(sorted(stems)),
        )

    @cached_property
    def _by_recorded_stem(self) -> Mapping[str, str]:
        """The source of each clip that has no tag for it, as the exports read it from the keys."""
        if not (stems := {stem for export in self.exports for stem in export.stems}):
            return {}
        tagged = levels_set_by_lead(self._holdings.file, SOURCE_TAG)
        return {c: stem_among(c, stems) for c in self._holdings.clips if c not in tagged}

    def _trained_by(self, exports: Iterable[ExportRecord]) -> Set[str]:
        return self._with_kin(export.trained for export in exports)

    def _with_kin(self, sides: Iterable[Mapping[str, str]]) -> frozenset[str]:
        """The study's clips that are among these, or share a file or a source with one."""
        holdings, recorded = self._holdings, [pair for side in sides for pair in side.items()]
        if not recorded:
            return frozenset()
        files = {fingerprint for _, fingerprint in recorded if fingerprint}
        found = {clip for clip, _ in recorded}
        found.update(clip for clip, each in holdings.footage.items() if each.fingerprint in files)
        groupings = [self._by_recorded_stem, holdings.sources.of]
        # A clip that has left the study still ties its source to its side.
        if gone := found.difference(holdings.clips):
            groupings.insert(0, holdings.sources_with(gone, {}).of)
        for source_of in groupings:
            sources = {source_of[clip] for clip in found if clip in source_of}
            found = found | {clip for clip, source in source_of.items() if source in sources}
        return frozenset(found.intersection(holdings.clips))
