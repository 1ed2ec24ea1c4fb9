"""A caption with people, dialogue, sounds and shots, scored by hand."""

from tests.commands import as_json
from tests.report.test_figures import matches
from tests.scoring.samples import person, shot, structured_files


def line(identity, start, end, speaker, words):
    content = {"speaker": speaker, "line": words}
    return {
        "event_id": identity,
        "type": "dialogue",
        "time_range": [start, end],
        "content": content,
    }


def sound(identity, start, end):
    content = {"description": "A bell."}
    return {"event_id": identity, "type": "sfx", "time_range": [start, end], "content": content}


def shot_with(events, *parts):
    return shot(*parts) | {"active_events": events}


TRUTH = {
    "references": [person("PERSON_1", "A baker."), person("PERSON_2", "A child.")],
    "events": [
        line("E1", 0, 2, "PERSON_1", "The bread is hot."),
        line("E2", 4, 6, "PERSON_2", "May I have some?"),
        sound("E3", 8, 10),
    ],
    "shots": [
        shot_with(["E1"], "S1", 0, 4, "PERSON_1"),
        shot_with(["E2", "E3"], "S2", 4, 10, "PERSON_2"),
    ],
}
# It misses the child and the bell, mishears a word, cuts a second late and invents a shot.
GUESS = {
    "references": [person("PERSON_1", "A baker.")],
    "events": [
        line("A", 0, 1, "PERSON_1", "the bread is not"),
        line("B", 4, 6, "PERSON_1", "May I have some"),
    ],
    "shots": [
        shot_with(["A", "B"], "X", 0, 5, "PERSON_1"),
        shot_with(["B"], "Y", 5, 10, "PERSON_1"),
        shot_with([], "Z", 10, 12, "PERSON_1"),
    ],
}


def test_each_headline_and_structural_metric():
    shots, events = (4 / 5 + 5 / 6) / 2, (1 / 2 + 1) / 2
    by_hand = {
        "Ref": (1 / 2 + 1) / 2,
        "Ref_Subject_F1": 2 / 3,
        "Ref_Scene_F1": None,
        "shot_f1": 4 / 5,
        "Event": 4 / 5,
        "Subshot": 4 / 5,
        "Shot_tIoU": shots,
        "Subshot_tIoU": shots,
        "Event_tIoU": events,
        "WHEN": (2 * shots + events) / 3,
        "Dialog": (3 / 4 + 1) / 2,
        "Speaker_F1": 1 / 2,
        "RefUse": 1 / 2,
        # The baker is on screen for 4 s of the 12 that are claimed, and the child is never found.
        "CCC": (4 / 12 + 0) / 2,
        # Two of its three links between an event and a shot are among the true three.
        "EVSA": 2 / 3,
    }
    found = as_json("score", "structured", *structured_files(TRUTH, GUESS))
    matches(found["overall"], by_hand, 1e-6)
