"""The ids, times and texts of a reference, which may hold anything that JSON can."""

import re
from math import isfinite
from typing import Any

Times = tuple[float, float]
ENTITY_TYPES = ("person", "animal", "object", "scene")
EVENT_TYPES = ("dialogue", "sfx", "music")
CAMERA_KEYS = ("shot_type", "angle", "movement")
_ENTITY = r"(?:PERSON|ANIMAL|OBJECT|SCENE)_[0-9]+(?:_(?:STYLE|VIEW)_[0-9]+)?"
ID_FORMS = {
    "references": re.compile(_ENTITY),
    "events": re.compile(r"(?:DIALOGUE|SFX|MUSIC)_[0-9]+"),
    "shots": re.compile(r"shot_[0-9]+"),
}
# Scoring counts an entity's id in any letter case, and with or without its brackets.
_MENTION = re.compile(rf"\[([A-Z]+_[0-9]+(?:_[A-Z]+_[0-9]+)*)\]|(?ai:\b({_ENTITY})\b)")


def ids_in(text: Any) -> list[str]:
    """The ids that a text mentions, each once, as they are written."""
    if not isinstance(text, str) or "_" not in text:
        return []
    found = _MENTION.findall(" ".join([word for word in text.split() if "_" in word]))
    return list(dict.fromkeys(bracketed or plain for bracketed, plain in found))


def without_view(name: str) -> str:
    """`SCENE_2` for `SCENE_2_VIEW_1` or `SCENE_2_STYLE_1`."""
    return name.partition("_VIEW_")[0].partition("_STYLE_")[0]


def number_of(value: Any) -> float | None:
    """A finite number, or None for anything else."""
    try:
        return float(value) if type(value) in (int, float) and isfinite(value) else None
    except OverflowError:
        return None


def times_of(value: Any) -> Times | None:
    """A list of exactly two numbers, even if it runs backwards. None for anything else."""
    if not isinstance(value, list) or len(value) != 2:
        return None
    start, end = number_of(value[0]), number_of(value[1])
    return None if start is None or end is None else (start, end)


def is_blank(value: Any) -> bool:
    """Whether this is anything but text with a word in it. Small models copy a form's `...`."""
    return not isinstance(value, str) or not any(map(str.isalnum, value))


def exceeds(seconds: float, limit: float) -> bool:
    """Whether a difference of times is over a limit. In floats, 2.2 - 1.2 is over 1."""
    return seconds > limit + 1e-9


def span(times: Times) -> str:
    """`2 to 6.5 s`."""
    return f"{times[0]:g} to {times[1]:g} s"
