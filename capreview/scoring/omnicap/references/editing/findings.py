"""The rules' problems as the editor shows them: each at its item and field, with names for ids."""

from dataclasses import dataclass
from enum import Enum, auto

from capreview.core.words import count, listed
from capreview.scoring.omnicap.references.editing.fields import Holds, Slot, read_slot, slots_of
from capreview.scoring.omnicap.references.editing.item_json import json_path
from capreview.scoring.omnicap.references.editing.items import ItemTrack, Spot, TrackItem, Tracks
from capreview.scoring.omnicap.references.editing.names import Naming, with_mentions
from capreview.scoring.omnicap.references.editing.video import EditedVideo
from capreview.scoring.omnicap.references.problems import SLIGHT_RULES, Level, Place, Problem

_ABOUT_AN_EMPTY_FIELD = (
    "camera",
    "empty_subshot",
    "missing_description",
    "missing_line",
    "missing_speaker",
)
_BY_THE_SHOTS = "Split, merge or retime a shot, and the given cuts follow."
_ADVICE = {
    "undefined_entity": "Name another, or give an entity that id.",
    "undefined_event": "Name another, or give an event that id.",
    "unlisted_entity": "Add it to the shot’s entities.",
    "unlinked_event": "Say which shots it is in, or delete it.",
    "no_shots": "Add one, or one at each measured cut.",
    "bad_range": "Set its start and its end.",
    "scene_timestamp": "Empty that field.",
    "not_an_object": "Delete it, and add one in its place.",
    "shot_count": _BY_THE_SHOTS,
    "shot_boundary": _BY_THE_SHOTS,
}
"""Where the rules' own advice is for someone who edits the JSON."""


class FindingLevel(Enum):
    """How a finding is shown."""

    ERROR = auto()
    WARNING = auto()
    TO_FILL_IN = auto()
    """Nothing is written there yet, which is no fault while the video is being described."""


@dataclass(frozen=True, slots=True)
class Remark:
    """One problem. It has no `spot` if it is the whole video's."""

    spot: Spot | None
    slot: Slot | None
    where: str
    cause: str
    advice: str
    severity: FindingLevel
    rule: str

    @property
    def is_error(self) -> bool:
        return self.severity is FindingLevel.ERROR

    @property
    def is_fault(self) -> bool:
        """Whether something is wrong, and not just unwritten."""
        return self.severity is not FindingLevel.TO_FILL_IN


def remarks_on(video: EditedVideo, seconds: float | None) -> list[Remark]:
    """Errors first, and otherwise in the order of the editor's list. `seconds` is the clip's."""
    tracks = video.tracks
    naming, items = Naming(tracks), tracks.by_spot()
    order = {spot: number for number, spot in enumerate(items)}

    def remark(problem: Problem) -> Remark:
        spot = _spot(problem.place)
        item = items.get(spot) if spot else None
        slot = _slot(tracks, item, problem) if item else None
        is_empty = item and slot and not read_slot(tracks, item, slot).strip()
        if problem.level is Level.ERROR:
            severity = FindingLevel.ERROR
        elif problem.rule == "no_shots" or (is_empty and problem.rule in _ABOUT_AN_EMPTY_FIELD):
            severity = FindingLevel.TO_FILL_IN
        else:
            severity = FindingLevel.WARNING
        return Remark(
            spot=spot if item else None,
            slot=slot,
            where=title_of(spot, item, naming) if spot and item else "This video",
            cause=with_mentions(problem.cause, lambda id_: _named(naming, id_, problem)),
            advice=_ADVICE.get(problem.rule, problem.advice),
            severity=severity,
            rule=problem.rule,
        )

    found = map(remark, video.problems(seconds))
    return sorted(
        found, key=lambda each: (not each.is_error, order[each.spot] if each.spot else -1)
    )


def unfinished(remarks: list[Remark]) -> str:
    """What would stay in a checked video, such as `2 empty subshots and 1 warning`, or nothing.

    Slight findings do not count, since a sound reference may have them.
    """
    weighty = [each for each in remarks if each.rule not in SLIGHT_RULES]
    subshots = sum(each.rule == "empty_subshot" for each in weighty)
    fields = sum(each.rule != "empty_subshot" and not each.is_fault for each in weighty)
    counts = {
        "empty subshot": subshots,
        "other blank" if subshots else "blank": fields,
        "warning": len(weighty) - subshots - fields,
    }
    return listed(count(number, noun) for noun, number in counts.items() if number)


def title_of(spot: Spot, item: TrackItem, naming: Naming) -> str:
    """`Shot 2`, `Subshot 2.1`, `Dialogue 3`, or an entity's name."""
    track, place, shot = spot
    if track is ItemTrack.SHOT:
        return f"Shot {place + 1}"
    if track is ItemTrack.SUBSHOT:
        return f"Subshot {shot + 1}.{place + 1}"
    if track is ItemTrack.ENTITY:
        return naming.name(item.id) or f"Entity {place + 1}"
    return item.id.replace("_", " ").capitalize().replace("Sfx", "Sound") or f"Event {place + 1}"


def _named(naming: Naming, id_: str, problem: Problem) -> str | None:
    about_the_id = problem.rule.endswith("_id") or id_ not in naming.names
    return None if about_the_id else f"[{naming.name(id_)}]"


def _spot(place: Place) -> Spot | None:
    if place.track is None or place.index is None:
        return None
    if place.subshot is None:
        return Spot(ItemTrack(place.track), place.index)
    return Spot(ItemTrack.SUBSHOT, place.subshot, place.index)


def _slot(tracks: Tracks, item: TrackItem, problem: Problem) -> Slot | None:
    """The field that a problem is about. Of several, such as the camera's, the first empty one."""
    if problem.rule == "unlinked_event":
        return next(slot for slot in slots_of(item) if slot.holds is Holds.SHOTS)
    fits = [
        slot
        for slot in slots_of(item)
        if slot.field and f"{json_path(item, slot.field)}.".startswith(f"{problem.place.field}.")
    ]
    empty = [slot for slot in fits if len(fits) > 1 and not read_slot(tracks, item, slot)]
    return next(iter(empty or fits), None)
