"""A video's items in a line each, with the times at which they are on screen or heard."""

from dataclasses import dataclass

from capreview.scoring.omnicap.references.editing.findings import title_of
from capreview.scoring.omnicap.references.editing.item_json import text_in
from capreview.scoring.omnicap.references.editing.items import (
    EditedEntity,
    EditedEvent,
    EditedShot,
    EditedSubshot,
    Spot,
    Times,
    TrackItem,
    Tracks,
)
from capreview.scoring.omnicap.references.editing.names import Naming


@dataclass(frozen=True, slots=True)
class OutlineRow:
    """One item, with names for ids. An entity's times run from its first shot to its last."""

    spot: Spot
    title: str
    times: Times | None
    text: str


def outline_of(tracks: Tracks) -> list[OutlineRow]:
    """A row for each item."""
    naming = Naming(tracks)
    seen: dict[str, list[int]] = {}
    for shot in tracks.shots:
        for id_ in shot.entities:
            seen.setdefault(id_.upper(), []).extend(shot.times or ())
        for subshot in shot.subshots:
            for id_ in naming.mentioned(subshot.words):
                seen.setdefault(id_.upper(), []).extend(subshot.times or ())

    def times_of(item: TrackItem) -> Times | None:
        if not isinstance(item, EditedEntity):
            return item.times
        if edges := seen.get(item.id.upper()):
            return min(edges), max(edges)
        return None if item.moment is None else (item.moment, item.moment)

    return [
        OutlineRow(
            spot=spot,
            title=title_of(spot, item, naming),
            times=times_of(item),
            text=" ".join(naming.shown(_text(item)).split()),
        )
        for spot, item in tracks.by_spot().items()
    ]


def _text(item: TrackItem) -> str:
    if item.is_broken:
        return text_in(item.written)
    if isinstance(item, EditedShot):
        return ", ".join(filter(None, [item.framing, item.angle, item.movement]))
    if isinstance(item, EditedEntity):
        return " · ".join(filter(None, [item.kind, item.looks]))
    if isinstance(item, EditedEvent) and item.kind == "dialogue" and item.line:
        return f"{item.speaker} “{item.line}”"
    return item.words if isinstance(item, EditedSubshot | EditedEvent) else ""
