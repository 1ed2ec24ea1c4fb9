"""Turning a figure into JSON, with a reason listed for every null."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from capreview.core.figures.rates import Unavailable

FLAT = {"json": "flat"}
"""Marks a field whose own fields stand beside its siblings."""
PRIVATE = {"json": "private"}


def shaped(value: object) -> dict[str, Any]:
    """A value in JSON's types. `unavailable` has each null's reason, under its dotted path."""
    reasons: dict[str, str] = {}
    return {**_plain(value, (), reasons), "unavailable": reasons}


def members(record: Any) -> dict[str, object]:
    """A dataclass's fields by name, without the private ones and with the flat ones spread."""
    found: dict[str, object] = {}
    for each in fields(record):
        if each.metadata == FLAT:
            found |= members(getattr(record, each.name))
        elif each.metadata != PRIVATE:
            found[each.name] = getattr(record, each.name)
    return found


def _plain(value: object, path: tuple[str, ...], reasons: dict[str, str]) -> Any:
    if isinstance(value, Unavailable):
        reasons[".".join(path)] = value.reason
        return None
    if is_dataclass(value):
        value = members(value)
    if isinstance(value, Mapping):
        return {str(k): _plain(inner, (*path, str(k)), reasons) for k, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner, (*path, str(n)), reasons) for n, inner in enumerate(value)]
    return value
