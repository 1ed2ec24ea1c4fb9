"""A reference as lanes: shots, subshots, events and entities."""

from collections.abc import Sequence

from capreview.gui.player.canvas import MOST_ROWS
from capreview.gui.player.lanes import Block, Lane, stacked
from capreview.scoring.omnicap.references.editing.findings import Remark
from capreview.scoring.omnicap.references.editing.items import ItemTrack, Spot
from capreview.scoring.omnicap.references.editing.outline import OutlineRow

TONES = {
    ItemTrack.SHOT: "plain",
    ItemTrack.SUBSHOT: "plain",
    ItemTrack.EVENT: "minor",
    ItemTrack.ENTITY: "good",
}
TITLES = dict(zip(ItemTrack, ("Shots", "Subshots", "Events", "Entities"), strict=True))


def reference_lanes(
    rows: Sequence[OutlineRow],
    remarks: Sequence[Remark],
    chosen: Spot | None,
    cuts: tuple[int, ...],
) -> list[Lane]:
    """A block's id is its row's number. An item without times is a stub at the start."""
    causes = {each.spot: each.cause for each in reversed(remarks) if each.is_fault}
    blocks: dict[ItemTrack, list[Block]] = {track: [] for track in ItemTrack}
    for number, row in enumerate(rows):
        track = row.spot.track
        titled = {
            ItemTrack.SHOT: f"{row.spot.place + 1} · {row.text}".removesuffix(" · "),
            ItemTrack.ENTITY: row.title,
        }
        blocks[track].append(
            Block(
                number,
                *(row.times or (0, 0)),
                text=titled.get(track, row.text),
                tone=TONES[track],
                warning=causes.get(row.spot, ""),
                selected=row.spot == chosen,
                movable=track is not ItemTrack.ENTITY,
            )
        )
    return [
        Lane(TITLES[track] if place == 0 else "", own, cuts=cuts if track is ItemTrack.SHOT else ())
        for track in ItemTrack
        for place, own in enumerate(_without_overlaps(blocks[track]))
    ]


def _without_overlaps(blocks: list[Block]) -> list[tuple[Block, ...]]:
    """As many lanes as it takes, since a dozen entities may all be on screen at once."""
    rows = stacked(
        [(block.first, max(block.last, block.first + 1)) for block in blocks], len(blocks)
    )
    return [
        tuple(block for block, row in zip(blocks, rows, strict=True) if row // MOST_ROWS == lane)
        for lane in range(max(rows, default=0) // MOST_ROWS + 1)
    ]
