"""The words of each request. The footage goes before them."""

import json
from collections.abc import Sequence
from functools import cache
from string import Template, ascii_uppercase
from typing import Any

from capreview.core.disk.folders import shipped
from capreview.formats.captions.structured import TRACKS
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.record import CAPTION, CUTS

MOST_FAULTS, LONGEST_ECHO = 30, 60_000
VERSION_LETTERS = ascii_uppercase


def task(video: Record, track: str) -> str:
    """The request for one track, after whatever the earlier rounds found."""
    known = [
        f"The video's {'entities' if earlier == 'references' else 'sounds'} are:\n{_json(items)}"
        for earlier in TRACKS[: TRACKS.index(track)]
        if (items := video[CAPTION][earlier])
    ]
    cuts = "\n".join(f"shot_{number}: {_json(cut)}" for number, cut in enumerate(video[CUTS], 1))
    return "\n\n".join([*known, _filled(track, cuts=cuts)])


def again(first: str, attempt: int, reply: str, faults: Sequence[str]) -> str:
    """The same request, with the last reply and what was wrong with it."""
    lines = [f"- {fault}" for fault in faults[:MOST_FAULTS]]
    if len(faults) > MOST_FAULTS:
        lines.append(f"- And {len(faults) - MOST_FAULTS} more.")
    echo = reply[:LONGEST_ECHO] or "(nothing)"
    mend = _filled("again", attempt=attempt, reply=echo, faults="\n".join(lines))
    return f"{first}\n\n{mend}"


def evaluation(first: str, track: str, items: list[Any]) -> str:
    """The request to approve a track, or say what is wrong with it."""
    return _filled("evaluate", task=first, answer=_json({track: items}))


def rewording(first: str, track: str, items: list[Any]) -> str:
    """The request for better words, with nothing else changed."""
    return _filled("reword", task=first, answer=_json({track: items}))


def choice(versions: Sequence[list[Any]]) -> str:
    """The request to pick each item's best version. It does not say who wrote which."""
    lines = []
    for number, rivals in enumerate(zip(*versions, strict=True), 1):
        lines.append(f"Item {number}")
        lines += [f"{VERSION_LETTERS[n]}: {_json(item)}" for n, item in enumerate(rivals)]
    return _filled("choose", versions="\n".join(lines))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _filled(name: str, **values: object) -> str:
    return _template(name).substitute(values)


@cache
def _template(name: str) -> Template:
    return Template(shipped(f"resources/reference/{name}.txt").read_text(encoding="utf-8").strip())
