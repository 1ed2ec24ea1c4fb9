"""The rules' problems as the editor shows them: each at its item and field, with names for ids."""

from dataclasses import dataclass

from capreview.formats.captions.structured import tracks_of
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.checking import length_problems
from capreview.scoring.omnicap.references.editing.fields import Holds, Slot, read_slot, slots_of
from capreview.scoring.omnicap.references.editing.items import (
    ItemTrack,
    Spot,
    TrackEntry,
    entries,
    text_in,
)
from capreview.scoring.omnicap.references.editing.names import Naming, with_mentions
from capreview.scoring.omnicap.references.problems import Level, Place, Problem
from capreview.scoring.omnicap.references.record import CAPTION
from capreview.scoring.omnicap.references.rules import problems_of

_WRITTEN_AS = {
    "time_range": Holds.START,
    "sub_shot_time": Holds.START,
    "ref_id": Holds.ID,
    "event_id": Holds.ID,
}
_BY_THE_SHOTS = "Split, merge or retime a shot, and the given cuts follow."
_ADVICE = {
    "undefined_entity": "Name another, or give an entity that id.",
    "undefined_event": "Name another, or give an event that id.",
    "unlisted_entity": "Add it to the shot’s entities.",
    "unlinked_event": "Say which shots it is in, or delete it.",
    "bad_range": "Set its start and its end.",
    "scene_timestamp": "Empty that field.",
    "not_an_object": "Delete it, and add one in its place.",
    "shot_count": _BY_THE_SHOTS,
    "shot_boundary": _BY_THE_SHOTS,
}
"""Where the rules' own advice is for someone who edits the JSON."""


@dataclass(frozen=True, slots=True)
class Remark:
    """One problem. It has no `spot` if it is the whole video's."""

    spot: Spot | None
    slot: Slot | None
    where: str
    cause: str
    advice: str
    is_error: bool


def remarks_on(video: Record, seconds: float | None) -> list[Remark]:
    """Errors first, and otherwise in the order of the editor's list. `seconds` is the clip's."""
    caption = tracks_of(video.get(CAPTION))
    naming, every = Naming(caption), {each.spot: each for each in entries(caption)}
    order = {spot: number for number, spot in enumerate(every)}

    def remark(problem: Problem) -> Remark:
        spot = _spot(problem.place)
        entry = every.get(spot) if spot else None
        return Remark(
            spot=entry.spot if entry else None,
            slot=_slot(caption, entry, problem) if entry else None,
            where=title_of(entry, naming) if entry else "This video",
            cause=with_mentions(problem.cause, lambda id_: _named(naming, id_, problem)),
            advice=_ADVICE.get(problem.rule, problem.advice),
            is_error=problem.level is Level.ERROR,
        )

    lengths = length_problems(video, seconds) if seconds else ()
    found = map(remark, [*lengths, *problems_of(video, seconds)])
    return sorted(
        found, key=lambda each: (not each.is_error, order[each.spot] if each.spot else -1)
    )


def title_of(entry: TrackEntry, naming: Naming) -> str:
    """`Shot 2`, `Subshot 2.1`, `Dialogue 3`, or an entity's name."""
    track, place, shot = entry.spot
    if track is ItemTrack.SHOT:
        return f"Shot {place + 1}"
    if track is ItemTrack.SUBSHOT:
        return f"Subshot {shot + 1}.{place + 1}"
    if track is ItemTrack.ENTITY:
        return naming.name(entry.id) or f"Entity {place + 1}"
    return entry.id.replace("_", " ").capitalize().replace("Sfx", "Sound") or f"Event {place + 1}"


def _named(naming: Naming, id_: str, problem: Problem) -> str | None:
    about_the_id = problem.rule.endswith("_id") or id_ not in naming.names
    return None if about_the_id else f"[{naming.name(id_)}]"


def _spot(place: Place) -> Spot | None:
    if place.track is None or place.index is None:
        return None
    if place.subshot is None:
        return Spot(ItemTrack(place.track), place.index)
    return Spot(ItemTrack.SUBSHOT, place.subshot, place.index)


def _slot(caption: Record, entry: TrackEntry, problem: Problem) -> Slot | None:
    """Of several, such as the camera's, the first that is empty."""
    field = text_in(problem.place.field)
    holds = Holds.SHOTS if problem.rule == "unlinked_event" else _WRITTEN_AS.get(field)
    fits = [
        slot
        for slot in slots_of(entry)
        if slot.holds is holds or (field and f"{'.'.join(slot.path)}.".startswith(f"{field}."))
    ]
    empty = [slot for slot in fits if len(fits) > 1 and not read_slot(caption, entry, slot)]
    return next(iter(empty or fits), None)
