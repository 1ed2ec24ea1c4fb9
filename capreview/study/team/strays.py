"""Inputs of a merge that come from another study."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from capreview.core.errors import Refusal
from capreview.store import kinds
from capreview.store.bundle.sources import MergeSource
from capreview.store.chains import heads
from capreview.store.figures import regrade
from capreview.store.file import StudyFile
from capreview.store.queries import caption_ids
from capreview.store.records import AliasRecord, ExclusionRecord, Record
from capreview.store.settings import mode_records, setting_records
from capreview.store.writer import Writer


class StrayInputs(Refusal):
    """A line for each input from another study, and a last line on how to go on."""

    def __init__(self, strays: Sequence[MergeSource]) -> None:
        cause = "it is from another study, and shares no caption with this one."
        advice = "Nothing was merged. Leave that out, or give --combine to make the studies one."
        super().__init__("\n".join([*(f"{each.path}: {cause}" for each in strays), advice]))


def strays_among(file: StudyFile, sources: Sequence[MergeSource]) -> list[MergeSource]:
    """The sources with another study id that share no caption with this study or its inputs."""
    doubted = [source for source in sources if source.study_id != file.study_id]
    if not doubted:
        return []
    known = caption_ids(file)
    doubted = [each for each in doubted if known.isdisjoint(c.id for c in each.captions())]
    held = {each: {c.id for c in each.captions()} for each in sources} if doubted else {}
    belonging = [each for each in held if each not in doubted]
    while belonging:
        known = set().union(*(held[each] for each in belonging))
        belonging = [each for each in doubted if not known.isdisjoint(held[each])]
        doubted = [each for each in doubted if each not in belonging]
    return doubted


@contextmanager
def own_terms_standing(file: StudyFile, batch: int) -> Iterator[None]:
    """Whatever the block merges, the study keeps its settings, its modes and who counts in it.

    They are saved after those that arrive, so merging the same input again changes nothing.
    """
    ours, roster = file.contents.settings, file.contents.roster
    yield
    merged, writer = file.contents.settings, Writer(file, batch)
    settings = replace(
        ours,
        made_up=ours.made_up or merged.made_up,
        prices=merged.prices | ours.prices,
        currency=ours.currency or merged.currency,
        latencies=merged.latencies | ours.latencies,
    )
    standing: dict[str, Mapping[kinds.Key, Record]] = {
        kinds.SETTING.name: setting_records(settings),
        kinds.MODE.name: mode_records(ours.modes),
        kinds.ALIAS.name: {(key,): AliasRecord(roster.aliases.get(key)) for key in roster.names},
        kinds.EXCLUSION.name: {
            (key,): ExclusionRecord(
                roster.exclusions.get(key, False), undecided=key not in roster.exclusions
            )
            for key in roster.names
        },
    }
    for name, records in standing.items():
        kind = kinds.KINDS[name]
        for key in sorted(heads(file, kind).keys() & records.keys()):
            writer.revise(kind, key, records[key])
    if merged.thresholds != ours.thresholds:
        regrade(file, ours.thresholds)
