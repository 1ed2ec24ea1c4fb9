from copy import deepcopy

import pytest

from capreview.scoring.omnicap.references.problems import Place
from capreview.scoring.omnicap.references.rules import problems_of
from tests.scoring.omnicap.references.samples import ENTITIES, EVENTS, entity, video

STAMP = "appearance_anchor.id_features.timestamp"
SUBSHOT = "shots.1.visual_description.0"
TEXT, TIME = f"{SUBSHOT}.sub_shot_content", f"{SUBSHOT}.sub_shot_time"


def retimed(start, end):
    return {"shots.1.time_range": [start, end], TIME: [start, end]}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {f"references.0.{STAMP}": "21"},
        {f"references.0.{STAMP}": "at the start"},
        {"references.0.appearance_anchor.attributes": {"clothing": "An apron."}},
        {"references.2": entity("SCENE_1_VIEW_2", "scene", "The back.")}
        | {"shots.1.references_in_shot.2": "SCENE_1_VIEW_2"},
        {"events.0.content.speaker": "narrator"},
        {"events.0.time_range": [2, 2]},
        {"events.0.time_range": [9, 23]},
        {"events.0.time_range": [1, 900], "duration_sec": 0},
        {"shot_time": [[0.5, 5.5], [6.5, 19.5]]},
        retimed(7, 20),
        retimed(5, 23),
        {TIME: [8, 8]},
        {TEXT: "A sign reads [SALE] and my_person_1."},
    ],
)
def test_what_the_rules_allow_has_no_problem(changes):
    assert problems_of(video(changes)) == []


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"mtss_caption": "{}"}, "missing_caption"),
        ({"video_path": ...}, "missing_video_path"),
        ({"events": ..., "shots.0.active_events": []}, "missing_track"),
        ({"shot_time": [[0, 20]]}, "shot_count"),
        ({"shot_time": [[0, 6], [6.6, 20]]}, "shot_boundary"),
    ],
)
def test_errors(changes, rules):
    assert [(each.rule, each.level) for each in problems_of(video(changes))] == [(rules, "error")]


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"duration_sec": "20"}, "bad_duration"),
        ({"shot_time": [6, 20]}, "bad_cuts"),
        ({"events": {}, "shots.0.active_events": []}, "not_a_list"),
        ({"events.1": "A bell."}, "not_an_object"),
        ({"references.2": ENTITIES[0]}, "duplicate_id"),
        ({"events.1": EVENTS[0]}, "duplicate_id"),
        ({"shots.1.shot_id": "shot_1"}, "duplicate_id"),
        ({"shots.1.shot_id": "SHOT_2"}, "bad_id"),
        ({"shots.1.shot_id": ...}, "missing_id"),
        ({"references.2": entity("CAR_1", "object", "A car.")}, "unused_entity bad_id"),
        ({"references.0.type": "Person"}, "bad_type"),
        ({"references.0.type": "animal"}, "id_against_type"),
        ({"references.0.semantic_description": " "}, "missing_description"),
        ({"references.0.semantic_description": "..."}, "missing_description"),
        ({"references.1.appearance_anchor.attributes": {"size": "big"}}, "attributes"),
        ({f"references.1.{STAMP}": "2"}, "scene_timestamp"),
        ({f"references.0.{STAMP}": "21.1"}, "timestamp_outside"),
        ({f"references.0.{STAMP}": -1}, "timestamp_outside"),
        ({"events.0.type": "speech"}, "bad_type"),
        ({"events.0.content.speaker": "PERSON_2"}, "undefined_entity"),
        ({"events.0.content.speaker": "[PERSON_1]"}, "undefined_entity"),
        ({"events.0.content.description": "[ANIMAL_1] barks."}, "undefined_entity"),
        ({"events.0.content.speaker": ...}, "missing_speaker"),
        ({"events.0.content.line": None}, "missing_line"),
        ({"events.0.time_range": [2, 1]}, "backwards_range"),
        ({"events.0.time_range": ["1", "2"]}, "bad_range"),
        ({"events.0.time_range": [1, 2, 3]}, "bad_range"),
        ({"events.0.time_range": [0, float("nan")]}, "bad_range"),
        ({"events.0.time_range": [-0.1, 2]}, "negative_start"),
        ({"events.0.time_range": [1, 23.1]}, "past_the_end"),
        ({"events.0.time_range": [9.1, 12]}, "event_outside_shot"),
        ({"shots.0.active_events": []}, "unlinked_event"),
        ({"shots.1.active_events": ["SFX_1"]}, "undefined_event"),
        ({"events": []}, "undefined_event"),
        ({"shots.1.active_events": ...}, "missing_links"),
        ({"shots.1.references_in_shot.2": "OBJECT_1"}, "undefined_entity"),
        ({"shots.1.references_in_shot": ["SCENE_1"]}, "unlisted_entity"),
        ({"shots.1.camera.angle": ...}, "camera"),
        ({"shots.1.shot_transfer": ...}, "missing_transfer"),
        ({"shots.1.shot_transfer": "Cut to [SCENE_2]."}, "undefined_entity"),
        ({"shots.1.time_range": [20, 6]}, "backwards_range"),
        (retimed(6, 6), "zero_length uncovered"),
        (retimed(7.1, 20), "shot_gap"),
        (retimed(4.9, 20), "shot_overlap"),
        (retimed(6, 18), "uncovered"),
        ({"shots": []}, "no_shots"),
        ({"shots.1.visual_description": []}, "no_subshots"),
        ({"shots.1.visual_description": "He waves."}, "not_a_list"),
        ({TEXT: ""}, "empty_subshot"),
        ({TEXT: "她看着PERSON_2的手。"}, "undefined_entity"),
        ({TEXT: "In [SCENE_1_VIEW_1]."}, "undefined_entity"),
        ({TIME: [7]}, "bad_range"),
        ({TIME: [9, 8]}, "backwards_range"),
        ({TIME: [5.9, 8]}, "outside_shot"),
    ],
)
def test_warnings(changes, rules):
    found = problems_of(video(changes))
    assert sorted(each.rule for each in found) == sorted(rules.split())
    assert {each.level for each in found} == {"warning"}


def test_a_place_counts_the_entries_that_are_not_objects():
    record = video({TEXT: "[person_1] waves."})
    record["mtss_caption"]["shots"].insert(0, None)
    _, problem = problems_of(record)
    assert problem.place == Place("shots", 2, 0, "sub_shot_content")
    assert problem.place.in_words(record) == "shot 3 (shot_2), subshot 1, sub_shot_content"
    assert problem.advice == "Write it as PERSON_1."


def paths(value, lead=()):
    inner = dict(enumerate(value)) if isinstance(value, list) else value
    for key, each in inner.items() if isinstance(inner, dict) else ():
        yield ".".join(map(str, (*lead, key))).removeprefix("mtss_caption.")
        yield from paths(each, (*lead, key))


def test_no_value_in_any_field_breaks_the_rules_or_is_mended():
    for path in paths(video()):
        for value in (..., None, True, 10**400, -1.5, "", "x", [], [[]], [{}, {}], {}, {"a": []}):
            record = video({"shot_time": [[0, 6], [6, 20]]} | {path: value})
            before = deepcopy(record)
            assert all(each.place.in_words(record) for each in problems_of(record))
            assert record == before


def test_a_gap_of_exactly_a_second_passes_though_floats_make_it_more():
    first = {"shots.0.time_range": [0, 1.2], "shots.0.visual_description.0.sub_shot_time": [0, 1]}
    assert problems_of(video(first | retimed(2.2, 20))) == []
