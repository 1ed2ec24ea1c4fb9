"""What a lead decides for a whole study."""

from dataclasses import dataclass, field

from capreview.core.edits.measure import DEFAULT_THRESHOLDS, Thresholds
from capreview.core.model.modes import DEFAULT_MODES, Mode

DEFAULT_MARGIN = 0.2


@dataclass(frozen=True, slots=True)
class Settings:
    """A study's thresholds, failure modes and guidelines, and what its reviewers are shown."""

    thresholds: Thresholds = DEFAULT_THRESHOLDS
    modes: tuple[Mode, ...] = DEFAULT_MODES
    guidelines: str = ""
    hide_severity: bool = False
    """Keeps retention, severity and repair type out of the reviewers' sight."""
    camera_lane: bool = False
    """Shows reviewers the measured camera in the window pass."""
    made_up: bool = False
    """Marks a demonstration, wherever its figures are shown."""
    title: str = ""
    description: str = ""
    """With the title, heads the report. No pack holds either, or the prices and latencies."""
    prices: dict[str, float] = field(default_factory=dict)
    """The price of one caption, by model."""
    margin: float = DEFAULT_MARGIN
    """A model is good enough once no other can need this share less repair."""
    latencies: dict[str, float] = field(default_factory=dict)
    """The seconds that one caption takes, by model."""
    currency: str = ""
    """The sign or code that the report writes with each price, such as `$` or `EUR`."""
