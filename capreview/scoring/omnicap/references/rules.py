"""The rules of a reference, as one function from a video's record to its problems.

The levels are those of OmniCapBench's validators. What those repair is a warning here.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from capreview.core.words import listed
from capreview.formats.captions.structured import TRACKS, object_at
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.problems import (
    ID_KEYS,
    NOUNS,
    Level,
    Place,
    Problem,
    bare,
)
from capreview.scoring.omnicap.references.record import CAPTION, duration_of
from capreview.scoring.omnicap.references.shot_rules import check_shots
from capreview.scoring.omnicap.references.tracks import (
    CheckedTracks,
    check_text,
    check_type,
    not_an_object,
    shown,
)
from capreview.scoring.omnicap.references.values import (
    ENTITY_TYPES,
    EVENT_TYPES,
    ID_FORMS,
    exceeds,
    is_blank,
    number_of,
    without_view,
)

_EMPTY: tuple[Any, ...] = (None, "", [], {})


def problems_of(video: Record, duration: float | None = None) -> list[Problem]:
    """Every problem of one video, in the order of the record, which is left as it is.

    `duration` is the clip's length in seconds, for a record that gives none.
    """
    found = list(_check_record(video))
    if not isinstance(video.get(CAPTION), dict):
        return found
    tracks = CheckedTracks(video, duration_of(video) or duration)
    for track in TRACKS:
        found += _check_track(tracks, track)
    for place, entity in tracks.items["references"]:
        found += _check_entity(tracks, place, entity)
    for place, event in tracks.items["events"]:
        found += _check_event(tracks, place, event)
    found += check_shots(tracks, video)
    found += _check_use(tracks)
    return sorted(found, key=_position)


def _position(problem: Problem) -> list[int]:
    place = problem.place
    track = TRACKS.index(place.track) if place.track else None
    return [-1 if step is None else step for step in (track, place.index, place.subshot)]


def _check_record(video: Record) -> Iterator[Problem]:
    if is_blank(video.get("video_path")):
        cause, advice = "It names no video.", "Give the path that predictions will name."
        yield Problem("missing_video_path", Place(field="video_path"), cause, advice, Level.ERROR)
    seconds = video.get("duration_sec")
    if seconds not in (None, 0) and duration_of(video) is None:
        cause, advice = f"{shown(seconds)} is not a length.", "Write a number of seconds."
        yield Problem("bad_duration", Place(field="duration_sec"), cause, advice)
    caption = video.get(CAPTION)
    if not isinstance(caption, dict):
        cause = "It has no caption." if caption is None else f"{shown(caption)} is not an object."
        advice = 'Write an object with the lists "references", "events" and "shots".'
        yield Problem("missing_caption", Place(field=CAPTION), cause, advice, Level.ERROR)
    elif all(track in object_at(caption, "events") for track in TRACKS):
        cause, advice = 'All three tracks are inside "events".', "Move them up a level."
        yield Problem("nested_tracks", Place(field=CAPTION), cause, advice)


def _check_track(tracks: CheckedTracks, track: str) -> Iterator[Problem]:
    entries = tracks.written.get(track)
    if track not in tracks.written:
        cause, advice = f'There is no "{track}".', "Add it, as [] if it has nothing."
        yield Problem("missing_track", Place(track), cause, advice, Level.ERROR)
    elif not isinstance(entries, list):
        cause, advice = f"{shown(entries)} is not a list.", "Write a list of objects."
        yield Problem("not_a_list", Place(track), cause, advice)
    else:
        for index, entry in enumerate(entries):
            if not isinstance(entry, dict):
                yield not_an_object(Place(track, index), entry)
        yield from tracks.check_ids(track)


def _check_entity(tracks: CheckedTracks, place: Place, entity: Record) -> Iterator[Problem]:
    yield from check_type(place, entity, ENTITY_TYPES)
    anchor, kind = object_at(entity, "appearance_anchor"), entity.get("type")
    features = object_at(anchor, "id_features")
    yield from check_text(
        "missing_description",
        place.at("semantic_description"),
        entity.get("semantic_description"),
        "description",
    )
    yield from check_text(
        "missing_description",
        place.at("appearance_anchor.id_features.detail_description"),
        features.get("detail_description"),
        "description of its looks",
    )
    if kind != "person" and anchor.get("attributes") not in _EMPTY:
        cause, advice = "Only a person has attributes.", "Move them into the description."
        yield Problem("attributes", place.at("appearance_anchor.attributes"), cause, advice)
    stamp, at = features.get("timestamp"), place.at("appearance_anchor.id_features.timestamp")
    if kind == "scene":
        if stamp not in _EMPTY:
            yield Problem("scene_timestamp", at, "A scene has no timestamp.", 'Write "".')
    elif (seconds := _seconds(stamp)) is not None and (
        seconds < 0 or (tracks.duration and exceeds(seconds - tracks.duration, 1))
    ):
        cause = f"The timestamp {seconds:g} s is outside the video."
        yield Problem("timestamp_outside", at, cause, "Give a time at which it can be seen.")


def _seconds(stamp: Any) -> float | None:
    if isinstance(stamp, str):
        with suppress(ValueError):
            stamp = float(stamp)
    return number_of(stamp)


def _check_event(tracks: CheckedTracks, place: Place, event: Record) -> Iterator[Problem]:
    yield from check_type(place, event, EVENT_TYPES)
    yield from tracks.check_range(place.at("time_range"), event.get("time_range"))
    content, at = object_at(event, "content"), place.at("content.description")
    yield from check_text("missing_description", at, content.get("description"), "description")
    yield from tracks.check_mentions(at, content.get("description"))
    speaker, at = content.get("speaker"), place.at("content.speaker")
    if event.get("type") == "dialogue":
        yield from check_text("missing_speaker", at, speaker, "speaker")
        yield from check_text("missing_line", place.at("content.line"), content.get("line"), "line")
    if isinstance(speaker, str) and ID_FORMS["references"].fullmatch(speaker.strip("[] ").upper()):
        yield from tracks.link(at, "references", speaker)


def _check_use(tracks: CheckedTracks) -> Iterator[Problem]:
    """What is used though its track is empty, and what is defined and never used."""
    for track, used in tracks.used.items():
        if used and not tracks.items[track]:
            cause = f"It is empty, yet other tracks use {listed(map(bare, used))}."
            advice = "Define what they use, or remove the ids."
            yield Problem(f"undefined_{NOUNS[track]}", Place(track), cause, advice)
    if not tracks.items["shots"]:
        return
    for track, rule, cause, advice in (
        ("references", "unused_entity", "Nothing mentions it.", "Mention it in a subshot"),
        ("events", "unlinked_event", "No shot lists it.", 'Add it to "active_events" of its shots'),
    ):
        meant = {name.strip("[] ").upper() for name in tracks.used[track]}
        meant |= set(map(without_view, meant))
        for place, item in tracks.items[track]:
            name = item.get(ID_KEYS[track])
            if isinstance(name, str) and name and name.upper() not in meant:
                yield Problem(rule, place, cause, f"{advice}, or remove it.")
