"""How long a pass held the reviewer, and how much of its footage they saw."""

from msgspec import Struct
from msgspec.structs import replace

LONGEST_PAUSE_MS = 60_000
"""A longer wait between two key presses is a break, and counts as only this much."""
Spans = tuple[tuple[int, int], ...]


class Attention(Struct, frozen=True):
    """The time spent on a pass, and the parts of its clip that were seen."""

    active_ms: int = 0
    played: Spans = ()
    """Spans of the clip, in order and apart."""
    looked_at: Spans = ()
    """Spans whose small frames were looked at, on the contact sheet or on a card."""

    def after(self, pause_ms: int) -> "Attention":
        """A copy with a pause added to the time spent, up to `LONGEST_PAUSE_MS`."""
        return replace(self, active_ms=self.active_ms + min(pause_ms, LONGEST_PAUSE_MS))

    def having_played(self, start: int, end: int) -> "Attention":
        """A copy with one more span played."""
        return replace(self, played=_joined(self.played, start, end))

    def having_looked_at(self, start: int, end: int) -> "Attention":
        """A copy with one more span whose frames were looked at."""
        return replace(self, looked_at=_joined(self.looked_at, start, end))

    def share_seen(self, start: int, end: int) -> float | None:
        """The share of a span that was played or looked at. None if the span covers no time."""
        if end <= start:
            return None
        spans = self.played
        for span in self.looked_at:
            spans = _joined(spans, *span)
        seen = sum(max(0, min(end, last) - max(start, first)) for first, last in spans)
        return round(seen / (end - start), 2)


def _joined(spans: Spans, start: int, end: int) -> Spans:
    """The spans with one more, which is joined to any that it touches."""
    apart = [span for span in spans if span[1] < start or span[0] > end]
    touching = [span for span in spans if span[1] >= start and span[0] <= end] + [(start, end)]
    whole = min(span[0] for span in touching), max(span[1] for span in touching)
    return tuple(sorted([*apart, whole]))
