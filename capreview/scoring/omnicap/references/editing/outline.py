"""A video's items in a line each, with the times at which they are on screen or heard."""

from dataclasses import dataclass

from capreview.formats.captions.structured import object_at
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.editing.fields import seen_at
from capreview.scoring.omnicap.references.editing.findings import title_of
from capreview.scoring.omnicap.references.editing.items import (
    ItemTrack,
    Spot,
    Times,
    TrackEntry,
    entries,
    listed_in,
    text_in,
)
from capreview.scoring.omnicap.references.editing.names import Naming
from capreview.scoring.omnicap.references.editing.timing import words_of


@dataclass(frozen=True, slots=True)
class OutlineRow:
    """One item, with names for ids. An entity's times run from its first shot to its last."""

    spot: Spot
    title: str
    times: Times | None
    text: str


def outline_of(caption: Record) -> list[OutlineRow]:
    """A row for each item."""
    naming, every = Naming(caption), entries(caption)
    seen: dict[str, list[int]] = {}
    for each in every:
        if each.track is ItemTrack.SHOT:
            ids = list(map(text_in, listed_in(each.record, "references_in_shot")))
        else:
            ids = naming.mentioned(words_of(each)) if each.track is ItemTrack.SUBSHOT else []
        for id_ in ids:
            seen.setdefault(id_.upper(), []).extend(each.times or ())

    def times_of(entry: TrackEntry) -> Times | None:
        if entry.track is not ItemTrack.ENTITY:
            return entry.times
        if edges := seen.get(entry.id.upper()):
            return min(edges), max(edges)
        return None if (moment := seen_at(entry)) is None else (moment, moment)

    return [
        OutlineRow(
            each.spot,
            title_of(each, naming),
            times_of(each),
            " ".join(naming.shown(_text(each)).split()),
        )
        for each in every
    ]


def _text(entry: TrackEntry) -> str:
    record = entry.record
    if not isinstance(entry.value, dict):
        return text_in(entry.value)
    if entry.track is ItemTrack.SHOT:
        return ", ".join(text_in(each) for each in object_at(record, "camera").values() if each)
    if entry.track is ItemTrack.ENTITY:
        features = object_at(record, "appearance_anchor", "id_features")
        return " · ".join(filter(None, [entry.type, text_in(features.get("detail_description"))]))
    if entry.type == "dialogue" and (line := words_of(entry)):
        speaker = text_in(object_at(record, "content").get("speaker"))
        return f"{speaker} “{line}”"
    return words_of(entry)
