"""What a user can say about a caption file, where its content does not settle it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from capreview.core.errors import BadValue

TIME_UNITS = ("seconds", "ms", "frames", "percent", "mm:ss:ff")
ROLES = ("clip", "model", "start", "end", "time", "text", "overview", "reply")
TEXT_ROLES = ("text", "overview", "reply")


@dataclass(frozen=True, slots=True)
class Options:
    """The reading options of the command line and the preview. None leaves it to the file."""

    model: str | None = None
    clip: str | None = None
    time_unit: str | None = None
    fps: float | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The name of the column, or JSON key, for each role."""
    encoding: str | None = None
    kind: str | None = None
    ground_truth: bool = False
    """Whether the file is read for its references, and not for the model's captions."""
    model_texts: tuple[str, ...] = ()
    """The columns that were imported as the model's, and so are not the ground truth."""
    keeps_spans: bool = False
    """Whether each caption also keeps its windows as the file has them, unsorted and unrounded."""

    def for_references(self) -> "Options":
        """The options for reading the ground truth from the file that these options read."""
        texts = tuple(name for role, name in self.columns.items() if role in TEXT_ROLES)
        columns = {role: name for role, name in self.columns.items() if role not in TEXT_ROLES}
        return replace(self, model=None, columns=columns, ground_truth=True, model_texts=texts)


def frame_rate_of(value: str) -> float:
    """Frames a second, from a number or a fraction."""
    over, _, under = value.replace(",", ".").partition("/")
    try:
        rate = float(over) / float(under or 1)
    except (ValueError, ZeroDivisionError):
        rate = 0
    if not 0 < rate < 1e6:
        raise BadValue("give frames a second, such as 25 or 24000/1001.")
    return rate
