"""Reaching into nested records by a dotted path, such as `doc.video_id`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from capreview.formats.parsing.columns import Chosen, plain
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.origins import is_prose

DEEPEST_PATH, MOST_KEYS = 7, 300


def key_in(record: Record, name: str) -> str | None:
    """The record's own spelling of a name, whatever its case and punctuation."""
    if name in record:
        return name
    wanted = plain(name) or name
    return next((key for key in record if (plain(key) or key) == wanted), None)


def is_key_in(name: str, reply: str) -> bool:
    """Whether a reply has a name as a key of its JSON, or as a column of its table."""
    words = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", name)))
    return bool(re.search(rf"""(?im)(?:^|["'|,;\t])[ *]*{words}[ *)]*(?:["'|,;\t]|$)""", reply))


def item_of(value: Any) -> Any:
    """The item in a list of one item, or else the value itself."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def steps_of(path: str) -> list[str]:
    """The keys and positions of `messages.1.content` or `messages[1].content`."""
    return [step for step in re.split(r"[.\[\]]", path) if step]


def values_at(value: Any, steps: list[str]) -> list[Any]:
    """What a path leads to. Where it meets a list, it goes on in each item that has the key."""
    if not steps:
        return [] if value is None else [value]
    if isinstance(value, dict):
        # A key may have dots of its own.
        for length in range(1, len(steps) + 1):
            if (key := key_in(value, ".".join(steps[:length]))) is not None:
                return values_at(value[key], steps[length:])
    elif isinstance(value, list):
        if not re.fullmatch(r"-?\d{1,9}", steps[0]):
            return [found for each in value for found in values_at(each, steps)]
        if -len(value) <= int(steps[0]) < len(value):
            return values_at(value[int(steps[0])], steps[1:])
    return []


def value_at(record: Record, path: str) -> Any:
    """The one value at a path, or a list of the several, or None."""
    return item_of(values_at(record, steps_of(path)) or None)


def without_start(path: str, start: str) -> str | None:
    """The rest of a path that goes through `start`. None if it does not."""
    steps, first = steps_of(path), steps_of(start)
    through = len(steps) > len(first) and all(
        plain(one) == plain(other) for one, other in zip(steps, first, strict=False)
    )
    return ".".join(steps[len(first) :]) if through else None


def rebased(chosen: Chosen, start: str) -> Chosen:
    """The choices as they are seen from inside `start`."""
    return tuple((role, without_start(name, start) or name) for role, name in chosen)


def sample_of(value: Any) -> str:
    """The first sentence inside a value, or else its longest string."""
    texts = [
        text
        for _, leaf in leaves_of(value)
        for each in (leaf[:3] if isinstance(leaf, list | tuple) else [leaf])
        for text in (each[:3] if isinstance(each, list) else [each])
        if isinstance(text, str)
    ]
    return next(filter(is_prose, texts), None) or max(texts, key=len, default="")


def lists_in(records: Sequence[Record]) -> Iterator[tuple[str, list[Record]]]:
    """Each path to a list of objects, from the top down, with all the objects that it leads to."""
    level: dict[str, list[Record]] = {"": list(records)}
    for _ in range(DEEPEST_PATH):
        below: dict[str, list[Record]] = {}
        listed = set()
        for path, owners in level.items():
            for key, value in (pair for owner in owners for pair in owner.items()):
                if isinstance(value, dict):
                    below.setdefault(path + key + ".", []).append(value)
                elif isinstance(value, list) and value and isinstance(value[0], dict):
                    own = below.setdefault(path + key + ".", [])
                    own += (each for each in value if isinstance(each, dict))
                    listed.add(path + key + ".")
        yield from ((path[:-1], objects) for path, objects in below.items() if path in listed)
        level = below


def leaves_of(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each value that is not an object, with its path. Of a list, only the first few count."""
    if isinstance(value, dict):
        if depth < DEEPEST_PATH and len(value) <= MOST_KEYS:
            for key, inner in value.items():
                yield from leaves_of(inner, f"{path}.{key}" if path else key, depth + 1)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for each in value[:4]:
            yield from leaves_of(each, path, depth)
    elif value is not None:
        yield path, value
