"""One video's record in a reference file, and the keys by which it says who made it.

| Key | Holds |
| --- | --- |
| `labelling` | `model-labelled`, or `checked` once a person has been through it |
| `checked_by` | the names of those people |
| `written_by` | by track, the model that wrote it. A reworded item has its own |
| `approved_by` | by track, the models that evaluated it |
| `chosen_by` | by track, the model that chose among the wordings |
| `missing` | the tracks that could not be drafted: `events`, if no model heard the sound |
"""

from capreview.formats.captions.structured import TRACKS
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.values import number_of

CAPTION = "mtss_caption"
CUTS = "shot_time"
"""A range for each shot. Where it is given, the rules hold the shots to it."""
LABELLING, MODEL_LABELLED, CHECKED = "labelling", "model-labelled", "checked"
CHECKED_BY = "checked_by"
WRITTEN_BY = "written_by"
APPROVED_BY = "approved_by"
CHOSEN_BY = "chosen_by"
MISSING = "missing"
_BUCKETS = ((60, "<1min"), (180, "1-3min"), (300, "3-5min"))


def new_video(video_path: str, seconds: float) -> Record:
    """A video's record with three empty tracks."""
    return {
        "video_path": video_path,
        "duration_sec": seconds,
        "duration_bucket": next((name for under, name in _BUCKETS if seconds < under), ">5min"),
        CAPTION: {track: [] for track in TRACKS},
    }


def duration_of(video: Record) -> float | None:
    """Its length in seconds, if it gives one."""
    seconds = number_of(video.get("duration_sec"))
    return seconds if seconds and seconds > 0 else None


def checkers(video: Record) -> list[str]:
    """The people who have been through it."""
    names = video.get(CHECKED_BY)
    return [n for n in (names if isinstance(names, list) else [names]) if isinstance(n, str) and n]


def is_model_labelled(video: Record) -> bool:
    """Whether it is a model's work that no person has been through."""
    return video.get(LABELLING) == MODEL_LABELLED and not checkers(video)


def mark_checked(video: Record, person: str) -> None:
    """Record that a person has been through it. Which model wrote what stays."""
    video[LABELLING] = CHECKED
    video[CHECKED_BY] = list(dict.fromkeys([*checkers(video), person]))
