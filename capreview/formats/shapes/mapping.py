"""Which field of a file's records plays which role."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.paths import steps_of, values_at

SHOWN = ("clip", "model", "windows", "start", "end", "time", "status", "text", "overview", "reply")


@dataclass(frozen=True, slots=True)
class FieldMapping:
    """Each role's key, column or dotted path. None where no field plays the role."""

    clip: str | None = None
    model: str | None = None
    overview: str | None = None
    reply: str | None = None
    structured: str | None = None
    """The shots and events of an OmniCapBench row."""
    windows: str | None = None
    """A list of windows. The text and the times are then those of its items."""
    text: str | None = None
    start: str | None = None
    end: str | None = None
    time: str | None = None
    status: str | None = None
    """The field that says START or STOP, where a window is two rows."""
    lasts: str | None = None
    """A duration beside a window's times."""
    duration: str | None = None
    """The clip's length."""
    fps: str | None = None
    frames: str | None = None
    unit: str | None = None
    """The unit of the times, if their names state one."""
    several_ranges: bool = False
    """Whether `time` may list several ranges for one text."""
    spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What other records of the file call a field."""

    @property
    def timed(self) -> bool:
        """Whether a text has a start or a time range."""
        return bool(self.start or self.time)

    def shown(self) -> dict[str, str]:
        """The roles and their fields, as `check` prints them."""
        found = {role: name for role in SHOWN if (name := getattr(self, role))}
        return found | {"windows": self.structured} if self.structured else found

    def under(self, path: str) -> "FieldMapping":
        """The mapping of an object, for the records that hold that object at `path`."""
        roles = ["model", "overview", "reply", "windows", "duration", "fps"]
        roles += [] if self.windows else ["text", "start", "end", "time", "lasts"]
        moved: dict[str, Any] = {r: f"{path}.{name}" for r in roles if (name := getattr(self, r))}
        return replace(self, **moved)

    def has(self, record: Record, name: str | None) -> bool:
        """Whether a record has a field, even an empty one."""
        if name is None:
            return False
        if name in record or any(other in record for other in self.spellings.get(name, ())):
            return True
        holder, _, last = name.rpartition(".")
        return self.value(record, name) is not None or any(
            isinstance(each, dict) and last in each for each in values_at(record, steps_of(holder))
        )

    def value(self, record: Record, name: str | None) -> Any:
        """What a record holds in a field, or None. A path through a list may give a list."""
        if name is None or name in record:
            return name and record[name]
        for other in self.spellings.get(name, ()):
            if other in record:
                return record[other]
        found = values_at(record, steps_of(name)) if "." in name or "[" in name else []
        return found[0] if len(found) == 1 else found or None
