"""A study's settings as records, and back."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import msgspec

from capreview.core.model.modes import DEFAULT_MODES, Mode
from capreview.core.model.settings import Settings
from capreview.store.kinds import Key
from capreview.store.records import ModeRecord, SettingRecord

_TYPES = {field.name: field.type for field in fields(Settings) if field.name != "modes"}


def setting_records(settings: Settings) -> dict[Key, SettingRecord]:
    """A record for each setting but the failure modes."""
    values = asdict(settings)
    return {(name,): SettingRecord(values[name]) for name in _TYPES}


def mode_records(modes: tuple[Mode, ...]) -> dict[Key, ModeRecord]:
    """A record for each failure mode."""
    return {
        (mode.id,): ModeRecord(mode.label, mode.definition, mode.example, position)
        for position, mode in enumerate(modes)
    }


def settings_from(
    settings: Mapping[Key, SettingRecord], modes: Mapping[Key, ModeRecord]
) -> Settings:
    """A setting that is absent, or not of its type, has its default."""
    values: dict[str, Any] = {}
    for (name,), record in settings.items():
        try:
            values[name] = msgspec.convert(record.value, _TYPES[name])
        except (KeyError, msgspec.ValidationError):
            continue
    in_order = sorted(
        (mode_records(DEFAULT_MODES) | dict(modes)).items(),
        key=lambda item: (item[1].position, item[0]),
    )
    every_mode = tuple(Mode(key, m.label, m.definition, m.example) for (key,), m in in_order)
    return Settings(modes=every_mode, **values)
