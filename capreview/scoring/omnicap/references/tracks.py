"""A video's three tracks as the rules see them, and the checks that all tracks share."""

import json
from collections.abc import Iterator
from typing import Any

from capreview.core.words import listed, quoted
from capreview.formats.captions.structured import TRACKS, objects, tracks_of
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.problems import ID_KEYS, NOUNS, Place, Problem, bare
from capreview.scoring.omnicap.references.record import CAPTION
from capreview.scoring.omnicap.references.values import (
    ID_FORMS,
    Times,
    exceeds,
    ids_in,
    is_blank,
    span,
    times_of,
    without_view,
)

PAST_THE_END = 3
_ID_EXAMPLES = {
    "references": "PERSON_1, ANIMAL_1, OBJECT_1, SCENE_1 or SCENE_1_VIEW_2",
    "events": "DIALOGUE_1, SFX_1 or MUSIC_1",
    "shots": "shot_1",
}


class CheckedTracks:
    """The items of each track with their places, and the ids that they define."""

    def __init__(self, video: Record, duration: float | None) -> None:
        self.written = tracks_of(video.get(CAPTION))
        self.duration = duration
        self.items = {
            track: [
                (Place(track, index), item) for index, item in numbered(self.written.get(track))
            ]
            for track in TRACKS
        }
        self.ids = {
            track: {
                name: item
                for item in objects(self.written.get(track))
                if isinstance(name := item.get(ID_KEYS[track]), str)
            }
            for track in TRACKS
        }
        self.used: dict[str, dict[str, None]] = {"references": {}, "events": {}}
        """The ids that have been given to `link`, in order."""

    def link(self, place: Place, track: str, name: str) -> Iterator[Problem]:
        """Check that a track defines an id. Links into an empty track are reported together."""
        self.used[track][name] = None
        if name in self.ids[track] or not self.items[track]:
            return
        meant, advice = name.strip("[] ").upper(), f'Add it to "{track}", or correct or remove it.'
        if meant in self.ids[track]:
            advice = f"Write it as {bare(meant)}."
        elif (whole := without_view(meant)) in self.ids[track]:
            advice = f'Add it to "{track}", or write {bare(whole)}: scoring tells the two apart.'
        noun = NOUNS[track]
        cause = f"The {noun} {quoted(name)} is not defined."
        yield Problem(f"undefined_{noun}", place, cause, advice)

    def check_mentions(self, place: Place, text: Any) -> Iterator[Problem]:
        """Check that each id in a text is defined."""
        for name in ids_in(text):
            is_event = name in self.ids["events"] or ID_FORMS["events"].fullmatch(name)
            yield from self.link(place, "events" if is_event else "references", name)

    def check_range(self, place: Place, value: Any) -> Iterator[Problem]:
        """Check the time range of an event, shot or subshot."""
        times = times_of(value)
        if times is None:
            cause = "It has no times." if value is None else f"{shown(value)} is not two numbers."
            yield Problem("bad_range", place, cause, "Write [start, end] in seconds: [2, 6.5].")
        elif times[1] < times[0]:
            cause = f"The range runs backwards, from {span(times)}."
            yield Problem("backwards_range", place, cause, "Swap or correct the times.")
        elif place.subshot is None:
            yield from self._check_bounds(place, times)

    def _check_bounds(self, place: Place, times: Times) -> Iterator[Problem]:
        start, end = times
        if start < 0:
            cause = f"It starts at {start:g} s, before the video."
            yield Problem("negative_start", place, cause, "Start it at 0 or later.")
        if self.duration and exceeds(end - self.duration, PAST_THE_END):
            cause = f"It ends at {end:g} s, and the video at {self.duration:g} s."
            yield Problem("past_the_end", place, cause, "End it within the video.")

    def check_ids(self, track: str) -> Iterator[Problem]:
        """Check that each item of a track has an id of the right form, and of its own."""
        key, first = ID_KEYS[track], dict[str, int]()
        for place, item in self.items[track]:
            name, advice = item.get(key), f"Give it one like {_ID_EXAMPLES[track]}."
            if name is None or name == "":
                yield Problem("missing_id", place.at(key), "It has no id.", advice)
                continue
            if not isinstance(name, str) or not ID_FORMS[track].fullmatch(name):
                cause = f"The id {quoted(name)} has the wrong form."
                yield Problem("bad_id", place.at(key), cause, advice)
            # Scoring compares ids in capitals.
            earlier = first.setdefault(str(name).upper(), place.index or 0)
            if earlier != place.index:
                cause = f"The id {quoted(name)} is used twice: {NOUNS[track]} {earlier + 1} has it."
                advice = "Give each its own id, or keep only one of them."
                yield Problem("duplicate_id", place.at(key), cause, advice)


def numbered(value: Any) -> list[tuple[int, Record]]:
    """The objects in a list, each with its position among all of the entries."""
    entries = value if isinstance(value, list) else []
    return [(index, each) for index, each in enumerate(entries) if isinstance(each, dict)]


def forwards(value: Any) -> Times | None:
    """A range that other rules can rely on: two numbers, in order."""
    times = times_of(value)
    return times if times and times[0] <= times[1] else None


def shown(value: Any) -> str:
    """A value as JSON, for a message."""
    return bare(json.dumps(value, ensure_ascii=False))


def not_an_object(place: Place, value: Any) -> Problem:
    """The problem of an entry that scoring drops."""
    cause = f"{shown(value)} is not an object."
    return Problem("not_an_object", place, cause, "Write it as one, or remove it.")


def check_type(place: Place, item: Record, types: tuple[str, ...]) -> Iterator[Problem]:
    """Check an entity's or event's type, and that its id begins with the same word."""
    kind, name = item.get("type"), item.get(ID_KEYS[place.track or ""])
    if kind not in types:
        cause = f"The type {shown(kind)} is unknown." if kind else "It has no type."
        yield Problem("bad_type", place.at("type"), cause, f"Write one of {listed(types)}.")
    elif isinstance(name, str) and (prefix := name.split("_")[0].lower()) in set(types) - {kind}:
        cause = f"Its id says {prefix}, and its type says {kind}."
        yield Problem("id_against_type", place.at("type"), cause, "Correct the one that is wrong.")


def check_text(rule: str, place: Place, value: Any, what: str) -> Iterator[Problem]:
    """Check that a field has words in it."""
    if is_blank(value):
        wrong = value is not None and not isinstance(value, str)
        cause = f"Its {what}, {shown(value)}, is not text." if wrong else f"It has no {what}."
        yield Problem(rule, place, cause, "Write one.")
