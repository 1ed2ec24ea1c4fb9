"""Making and checking a study's settings from what the lead typed."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.model.modes import Mode
from capreview.core.model.settings import Settings
from capreview.core.words import quoted


def mode_id(label: str, taken: Sequence[Mode]) -> str:
    """An id for a new failure mode. It never changes afterwards, since reviews refer to it."""
    stem = "_".join(re.findall(r"\w+", label.casefold())) or "mode"
    ids = {mode.id for mode in taken}
    return next(
        i for n in range(1, len(ids) + 2) if (i := f"{stem}_{n}" if n > 1 else stem) not in ids
    )


def with_mode(settings: Settings, mode: Mode) -> Settings:
    """The settings with this mode in place of the one with its id, or else added last."""
    modes = {each.id: each for each in settings.modes} | {mode.id: mode}
    return replace(settings, modes=tuple(modes.values()))


def with_amounts(
    amounts: Mapping[str, float], typed: Mapping[str, str], noun: str
) -> dict[str, float]:
    """Prices or latencies by model, with those that were typed. An empty one is taken away."""
    found = dict(amounts)
    for model, text in typed.items():
        if not text.strip():
            found.pop(model, None)
        elif re.fullmatch(r"\s*(\d{1,9}([.,]\d*)?|\.\d+)(e-\d+)?\s*", text):
            found[model] = float(text.replace(",", "."))
        else:
            cause = f"The {noun} of {quoted(model)} is {quoted(text)}."
            raise Refusal(f"{cause} Write a plain number, such as 0.25.")
    return found


def check_settings(path: Path, settings: Settings) -> None:
    """Refuse thresholds or a margin out of range, and failure modes without names of their own."""
    limits = settings.thresholds
    if not 0 <= limits.critical <= limits.moderate <= 1:
        raise Refusal(
            f"{path}: the thresholds must run from 0 to 1, and the critical one "
            f"({limits.critical:g}) must not be above the moderate one ({limits.moderate:g})."
        )
    if not 0 < settings.margin < 1:
        raise Refusal(
            f"{path}: the margin must be above 0 and under 1, and {settings.margin:g} is not. "
            "For a fifth less repair, give 0.2 or 20%."
        )
    currency = settings.currency
    if len(currency) > 8 or not currency.isprintable() or any(map(str.isdigit, currency)):
        raise Refusal(
            f"{path}: the currency {quoted(currency)} is no sign or code. Give one like € or USD."
        )
    owners: dict[str, str] = {}
    for mode in settings.modes:
        if not mode.label.strip():
            raise Refusal(f"{path}: the kind of mistake {quoted(mode.id)} needs a name.")
        for name in (mode.id, mode.label):
            if owners.setdefault(name.casefold(), mode.id) != mode.id:
                raise Refusal(f"{path}: two kinds of mistake are called {quoted(name)}.")
