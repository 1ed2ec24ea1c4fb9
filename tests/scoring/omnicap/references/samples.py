"""A reference that breaks no rule, to be spoilt one field at a time."""

from copy import deepcopy


def entity(name, kind, words):
    features = {"detail_description": f"{words} Seen close.", "timestamp": ""}
    anchor = {"id_features": features, "attributes": {}}
    return {
        "ref_id": name,
        "type": kind,
        "semantic_description": words,
        "appearance_anchor": anchor,
    }


def shot(number, start, end, text="[PERSON_1] waves in [SCENE_1].", events=()):
    return {
        "shot_id": f"shot_{number}",
        "time_range": [start, end],
        "shot_transfer": "Hard cut.",
        "camera": {"shot_type": "wide", "angle": "eye level", "movement": "static"},
        "references_in_shot": ["PERSON_1", "SCENE_1"],
        "active_events": list(events),
        "visual_description": [{"sub_shot_time": [start, end], "sub_shot_content": text}],
    }


ENTITIES = [entity("PERSON_1", "person", "A baker."), entity("SCENE_1", "scene", "A shop.")]
EVENTS = [
    {
        "event_id": "DIALOGUE_1",
        "type": "dialogue",
        "time_range": [1, 2],
        "content": {"description": "[PERSON_1] calls.", "speaker": "PERSON_1", "line": "Next!"},
    }
]


def video(changes=None):
    """Each change is a dotted path, from the caption if it names a track. `...` deletes."""
    shots = [shot(1, 0, 6, events=["DIALOGUE_1"]), shot(2, 6, 20)]
    caption = deepcopy({"references": ENTITIES, "events": EVENTS, "shots": shots})
    record = {"video_path": "v/street.mp4", "duration_sec": 20, "mtss_caption": caption}
    for path, value in (changes or {}).items():
        *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
        holder = caption if path.split(".")[0] in ("references", "events", "shots") else record
        for step in steps:
            holder = holder[step]
        if value is ...:
            del holder[last]
        elif isinstance(holder, list):
            holder[last : last + 1] = [value]
        else:
            holder[last] = value
    return record
