"""The rules of shots and subshots."""

from collections.abc import Iterator
from itertools import pairwise

from capreview.core.words import count, listed
from capreview.formats.captions.structured import object_at
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.problems import Level, Place, Problem, bare
from capreview.scoring.omnicap.references.record import CUTS
from capreview.scoring.omnicap.references.tracks import (
    CheckedTracks,
    check_text,
    forwards,
    not_an_object,
    shown,
)
from capreview.scoring.omnicap.references.values import (
    CAMERA_KEYS,
    exceeds,
    ids_in,
    is_blank,
    span,
    times_of,
)

OFF_THE_CUT = 0.5
BETWEEN_SHOTS = 1
EVENT_MISSES_SHOT = 3


def check_shots(tracks: CheckedTracks, video: Record) -> Iterator[Problem]:
    """Check each shot, how they follow each other, and how they agree with the cuts."""
    for place, shot in tracks.items["shots"]:
        yield from _check_shot(tracks, place, shot)
        yield from _check_links(tracks, place, shot)
        yield from _check_subshots(tracks, place, shot)
    if isinstance(tracks.written.get("shots"), list):
        yield from _check_cuts(tracks, video)
        yield from _check_coverage(tracks)


def _check_shot(tracks: CheckedTracks, place: Place, shot: Record) -> Iterator[Problem]:
    times, at = shot.get("time_range"), place.at("time_range")
    yield from tracks.check_range(at, times)
    if (ends := times_of(times)) and ends[0] == ends[1]:
        cause = f"It starts and ends at {ends[0]:g} s."
        yield Problem("zero_length", at, cause, "Give it a length, or remove it.")
    camera = object_at(shot, "camera")
    if lacking := [key for key in CAMERA_KEYS if is_blank(camera.get(key))]:
        cause = f"The camera lacks {listed(lacking)}."
        yield Problem("camera", place.at("camera"), cause, "Say what the footage shows.")
    if "shot_transfer" not in shot:
        cause, advice = "It has no transition.", 'Say how the shot begins, such as "Hard cut."'
        yield Problem("missing_transfer", place.at("shot_transfer"), cause, advice)
    yield from tracks.check_mentions(place.at("shot_transfer"), shot.get("shot_transfer"))


def _check_links(tracks: CheckedTracks, place: Place, shot: Record) -> Iterator[Problem]:
    for key, track in (("references_in_shot", "references"), ("active_events", "events")):
        names, at = shot.get(key), place.at(key)
        if not isinstance(names, list):
            cause = "It is missing." if names is None else f"{shown(names)} is not a list."
            yield Problem("missing_links", at, cause, "Write a list of ids, or [] for none.")
            continue
        for name in names:
            yield from tracks.link(at, track, name if isinstance(name, str) else shown(name))
            if track == "events" and isinstance(name, str) and name in tracks.ids[track]:
                yield from _check_overlap(at, shot, tracks.ids[track][name])


def _check_overlap(place: Place, shot: Record, event: Record) -> Iterator[Problem]:
    seen, heard = forwards(shot.get("time_range")), forwards(event.get("time_range"))
    if seen and heard and exceeds(max(heard[0] - seen[1], seen[0] - heard[1]), EVENT_MISSES_SHOT):
        cause = f"{bare(event['event_id'])} is heard from {span(heard)}, far from {span(seen)}."
        yield Problem("event_outside_shot", place, cause, "Unlink it, or correct the times.")


def _check_subshots(tracks: CheckedTracks, place: Place, shot: Record) -> Iterator[Problem]:
    subshots, at = shot.get("visual_description"), place.at("visual_description")
    if subshots and not isinstance(subshots, list):
        cause = f"{shown(subshots)} is not a list."
        advice = 'Write a list of objects with "sub_shot_time" and "sub_shot_content".'
        yield Problem("not_a_list", at, cause, advice)
    elif not subshots:
        yield Problem("no_subshots", at, "It has no subshot.", "Describe what the shot shows.")
    else:
        for index, subshot in enumerate(subshots):
            own = Place("shots", place.index, index)
            if isinstance(subshot, dict):
                yield from _check_subshot(tracks, own, subshot, shot)
            else:
                yield not_an_object(own, subshot)


def _check_subshot(
    tracks: CheckedTracks, place: Place, subshot: Record, shot: Record
) -> Iterator[Problem]:
    times, at = subshot.get("sub_shot_time"), place.at("sub_shot_time")
    yield from tracks.check_range(at, times)
    inner, outer = forwards(times), forwards(shot.get("time_range"))
    if inner and outer and exceeds(max(outer[0] - inner[0], inner[1] - outer[1]), 0):
        cause = f"It runs from {span(inner)}, outside its shot's {span(outer)}."
        yield Problem("outside_shot", at, cause, "Retime it, or move it to its own shot.")
    text, at = subshot.get("sub_shot_content"), place.at("sub_shot_content")
    yield from check_text("empty_subshot", at, text, "description")
    present = shot.get("references_in_shot")
    yield from tracks.check_mentions(at, text)
    for name in ids_in(text):
        if name in tracks.ids["references"] and isinstance(present, list) and name not in present:
            cause = f"It mentions {bare(name)}, which its shot does not list."
            yield Problem("unlisted_entity", at, cause, 'Add it to "references_in_shot".')


def _check_cuts(tracks: CheckedTracks, video: Record) -> Iterator[Problem]:
    given, shots = video.get(CUTS), tracks.items["shots"]
    if not given:
        return
    cuts = [cut for each in given if (cut := times_of(each))] if isinstance(given, list) else []
    if not cuts or len(cuts) != len(given):
        cause = f"{shown(given)} is not a list of ranges, so the shots were not held to it."
        advice = "Write [[0, 6], [6, 12]], or remove it."
        yield Problem("bad_cuts", Place(field=CUTS), cause, advice)
        return
    advice = f'Make the shots and "{CUTS}" agree.'
    if len(cuts) != len(shots):
        cause = f'It has {count(len(shots), "shot")}, and "{CUTS}" has {len(cuts)}.'
        yield Problem("shot_count", Place("shots"), cause, advice, Level.ERROR)
        return
    for (place, shot), cut in zip(shots, cuts, strict=True):
        times = times_of(shot.get("time_range"))
        if not times or exceeds(max(abs(times[0] - cut[0]), abs(times[1] - cut[1])), OFF_THE_CUT):
            own = f"It runs from {span(times)}" if times else "Its times cannot be read"
            cause = f'{own}, and "{CUTS}" has {span(cut)}.'
            yield Problem("shot_boundary", place.at("time_range"), cause, advice, Level.ERROR)


def _check_coverage(tracks: CheckedTracks) -> Iterator[Problem]:
    shots = [
        (place.at("time_range"), forwards(shot.get("time_range")))
        for place, shot in tracks.items["shots"]
    ]
    if not shots:
        yield Problem("no_shots", Place("shots"), "The video has no shot.", "Add at least one.")
    for (_, before), (place, after) in pairwise(shots):
        if before and after and exceeds(abs(gap := after[0] - before[1]), BETWEEN_SHOTS):
            rule, side = ("shot_gap", "after") if gap > 0 else ("shot_overlap", "before")
            cause = f"It starts {abs(gap):g} s {side} the end of the shot before it."
            yield Problem(rule, place, cause, "Make them meet at the cut.")
    timed = [(place, times) for place, times in shots if times]
    if not timed or len(timed) < len(shots):
        return
    place, (start, _) = min(timed, key=lambda shot: shot[1][0])
    if exceeds(start, BETWEEN_SHOTS):
        cause = f"No shot covers the first {start:g} s."
        yield Problem("uncovered", place, cause, "Start at 0, or add a shot.")
    place, (_, end) = max(timed, key=lambda shot: shot[1][1])
    if tracks.duration and exceeds(tracks.duration - end, BETWEEN_SHOTS):
        cause = f"No shot covers the end, from {span((end, tracks.duration))}."
        yield Problem("uncovered", place, cause, "Lengthen the last shot, or add one.")
