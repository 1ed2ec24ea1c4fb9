"""What a model's reply says: a track, a verdict on one, or a choice among versions."""

import json
import re
from collections.abc import Iterator
from typing import Any

from capreview.core.errors import BadValue
from capreview.formats.captions.structured import object_at, tracks_of
from capreview.formats.parsing.json_text import Record, loose_values
from capreview.formats.parsing.values import flag_of
from capreview.scoring.omnicap.references.drafting.prompts import VERSION_LETTERS
from capreview.scoring.omnicap.references.record import CAPTION

_OBJECT_START = re.compile(r"""\{\s*["']""")


def object_with(key: str, reply: str) -> Record:
    """The reply's last JSON object with this key, in or out of prose and code fences."""
    found = [own for own in map(_unwrapped, _objects(reply)) if key in own]
    if not found:
        raise BadValue(f'the reply has no JSON object with the key "{key}".')
    try:
        json.dumps(found[-1], allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise BadValue("the reply holds NaN, an infinity or half of a character.") from None
    return found[-1]


def _objects(text: str) -> Iterator[Record]:
    while start := _OBJECT_START.search(text):
        values, text = loose_values(text[start.start() :])
        yield from (value for value in values if isinstance(value, dict))


def _unwrapped(value: Record) -> Record:
    return tracks_of(object_at(value, CAPTION) or value)


def objections(reply: str) -> list[str]:
    """What an evaluator found wrong. Empty only if it approves."""
    verdict = object_with("approved", reply)
    if flag_of(verdict["approved"], '"approved"'):
        return []
    faults = verdict.get("faults")
    given = [str(each) for each in (faults if isinstance(faults, list) else [faults]) if each]
    return given or ["It does not fit the footage."]


def choices(reply: str, items: int, versions: int) -> list[int]:
    """Which version was chosen for each item, from 0."""
    chosen: Any = object_with("choices", reply)["choices"]
    if isinstance(chosen, dict):
        chosen = [chosen.get(str(number + 1)) for number in range(items)]
    letters = [str(each).strip().upper() for each in chosen] if isinstance(chosen, list) else []
    if len(letters) != items or not set(letters) <= set(VERSION_LETTERS[:versions]):
        raise BadValue("the reply does not give one version's letter for each item.")
    return [VERSION_LETTERS.index(letter) for letter in letters]
