"""The fields that some records have, with samples of what each holds."""

from collections.abc import Iterable, Sequence
from typing import Any

from capreview.core.errors import BadValue
from capreview.formats.parsing.columns import (
    VAGUE,
    Chosen,
    columns_of,
    could_be,
    meanings_of,
    plain,
    spellings_of,
)
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.paths import value_at
from capreview.formats.shapes.mapping import FieldMapping

SAMPLES = 20
TIME_ROLES = ("start", "end", "time")


def is_empty(value: Any) -> bool:
    """Whether a value is null, blank, a data frame's NaN, or a list or object with nothing."""
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or value != value or (isinstance(value, list | dict) and not value)


class Survey:
    """One pass over all the records. `paths` that lead to something count as fields too."""

    def __init__(self, records: Sequence[Record], paths: Iterable[str] = ()) -> None:
        self.records = records
        self._key_sets = dict.fromkeys(map(tuple, records))
        self.values: dict[str, list[Any]] = {name: [] for keys in self._key_sets for name in keys}
        """Each field's first values that are not empty."""
        for record in records:
            for name, value in record.items():
                if len(own := self.values[name]) < SAMPLES and not is_empty(value):
                    own.append(value)
        for path in paths:
            if not self.spelling(path):
                found = [v for record in records if (v := value_at(record, path)) is not None]
                self.values |= {path: found[:SAMPLES]} if found else {}
        self.names = tuple(self.values)

    def spelling(self, name: str) -> str | None:
        """The records' own spelling of a name, if they have it."""
        return next(iter(spellings_of(name, tuple(self.values))), None)

    def first(self, name: str | None) -> Any:
        """A field's first value that is not empty, or None."""
        return next(iter(self.values.get(name or "", ())), None)

    def apart(self, one: str, other: str) -> bool:
        """Whether no record has both fields, so that they may be two spellings of one."""
        return not any(one in keys and other in keys for keys in self._key_sets)

    def named(self, role: str, chosen: Chosen = ()) -> str | None:
        """The field that was chosen for a role, or has its most usual name."""
        columns = columns_of(self.names, chosen)
        first, *others = columns.rivals.get(role) or [""]
        if any(not self.apart(first, other) for other in others):
            raise BadValue(could_be(role, [first, *others]))
        return self.names[columns.at[role]] if role in columns.at else None

    def spellings(self, role: str, name: str | None, chosen: Chosen) -> dict[str, tuple[str, ...]]:
        """The other usual names that a field has, in the records that lack it."""
        if name is None or len(self._key_sets) == 1 or role in dict(chosen):
            return {}
        meant = {unit for own, _, unit in meanings_of(name) if own == role}
        others = (
            other
            for other in self.names
            if any(own == role and unit in meant for own, _, unit in meanings_of(other))
            and plain(other) not in VAGUE.get(role, ())
            and self.apart(name, other)
        )
        return {name: tuple(others)}

    def times(self, chosen: Chosen, text: str | None) -> FieldMapping:
        """The mapping of records that are windows, with this text."""
        given = dict(chosen)
        start, end, time = (self.named(role, chosen) for role in TIME_ROLES)
        if "time" in given and "end" not in given:
            end = None
        if start and not time and "start" not in given:
            others = tuple(name for name in self.names if self.apart(start, name))
            place = columns_of(others).at.get("time")
            time = None if place is None else others[place]
        spellings: dict[str, tuple[str, ...]] = {}
        for role, name in (("start", start), ("end", end), ("time", time), ("text", text)):
            spellings |= self.spellings(role, name, chosen)
        return FieldMapping(
            text=text,
            start=start,
            end=end,
            time=time,
            lasts=self.named("duration", chosen),
            unit=columns_of(self.names, chosen).unit,
            several_ranges="time" in given or plain(time or "").endswith("windows"),
            spellings=spellings,
        )
