"""Turning a figure into JSON, with a reason listed for every null."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from capreview.figures.rates import Unavailable

FLAT = {"json": "flat"}
"""Marks a field whose own fields stand beside its siblings."""
PRIVATE = {"json": "private"}


def shaped(value: object) -> dict[str, Any]:
    """`unavailable` gives each reason under the figure's path, such as `models.alpha.hidden`."""
    reasons: dict[str, str] = {}
    return {**_plain(value, (), reasons), "unavailable": reasons}


def _plain(value: object, path: tuple[str, ...], reasons: dict[str, str]) -> Any:
    if isinstance(value, Unavailable):
        reasons[".".join(path)] = value.reason
        return None
    if is_dataclass(value):
        found: dict[str, Any] = {}
        for each in (each for each in fields(value) if each.metadata != PRIVATE):
            inner = getattr(value, each.name)
            if each.metadata == FLAT:
                found |= _plain(inner, path, reasons)
            else:
                found[each.name] = _plain(inner, (*path, each.name), reasons)
        return found
    if isinstance(value, Mapping):
        return {str(k): _plain(inner, (*path, str(k)), reasons) for k, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner, (*path, str(n)), reasons) for n, inner in enumerate(value)]
    return value
