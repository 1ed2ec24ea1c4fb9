"""A made-up reference for the six seconds of `yard`, which breaks no rule."""

from pathlib import Path

from capreview.scoring.omnicap.references.editing.editor import ReferenceEditor
from capreview.scoring.omnicap.references.editing.fields import read_slot, slots_of
from capreview.scoring.omnicap.references.editing.saving import OpenReference
from tests.commands import read_lines, write_lines

FILE = Path("reference.jsonl")


def entity(id_, name, looks):
    features = {"detail_description": looks, "timestamp": ""}
    return {
        "ref_id": id_,
        "type": id_.split("_")[0].lower(),
        "semantic_description": name,
        "appearance_anchor": {"id_features": features, "attributes": {}},
    }


def shot(number, times, subshots, entities, events):
    return {
        "shot_id": f"shot_{number}",
        "time_range": times,
        "shot_transfer": "Hard cut.",
        "visual_description": [{"sub_shot_time": t, "sub_shot_content": s} for t, s in subshots],
        "camera": {"shot_type": "wide shot", "angle": "eye level", "movement": "static"},
        "active_events": events,
        "references_in_shot": entities,
    }


def yard(path="videos/yard.mp4"):
    said = {"description": "[PERSON_1] calls.", "speaker": "PERSON_1", "line": "Come here."}
    first = [([0, 1], "[PERSON_1] sweeps."), ([1, 3], "[PERSON_1] waves at [PERSON_10].")]
    return {
        "video_path": path,
        "duration_sec": 6.0,
        "duration_bucket": "<1min",
        "shot_time": [[0, 3], [3, 6]],
        "licence": {"name": "CC0"},
        "mtss_caption": {
            "references": [
                entity("PERSON_1", "A gardener.", "In a straw hat.") | {"confidence": 0.9},
                entity("PERSON_10", "A child.", "Younger than [PERSON_1]."),
            ],
            "events": [
                {
                    "event_id": "DIALOGUE_1",
                    "type": "dialogue",
                    "time_range": [1, 2],
                    "content": said,
                }
            ],
            "shots": [
                shot(1, [0, 3], first, ["PERSON_1", "PERSON_10"], ["DIALOGUE_1"]),
                shot(2, [3, 6], [([3, 6], "[PERSON_10] runs.")], ["PERSON_10"], []),
            ],
        },
    }


def opened(clips, *videos, prediction=None):
    if videos:
        write_lines(FILE, videos)
    return ReferenceEditor(OpenReference(FILE, clips, prediction), "r1")


def slot(editor, label):
    return next(each for each in slots_of(editor.item) if each.label == label)


def shown(editor, label):
    return read_slot(editor.tracks, editor.item, slot(editor, label))


def written(editor):
    return editor.page.video.written["mtss_caption"]


def saved(line=0):
    return read_lines(FILE)[line]


def subshots(caption):
    return [
        [(*each["sub_shot_time"], each["sub_shot_content"]) for each in own["visual_description"]]
        for own in caption["shots"]
    ]
