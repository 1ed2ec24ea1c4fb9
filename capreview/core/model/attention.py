"""How long a pass held the reviewer, and how much of its footage they played."""

from msgspec import Struct

LONGEST_PAUSE_MS = 60_000
"""A longer wait between two key presses is a break, and counts as only this much."""


class Attention(Struct, frozen=True):
    """The time spent on a pass, and the parts of its clip that were played."""

    active_ms: int = 0
    played: tuple[tuple[int, int], ...] = ()
    """Spans of the clip, in order and apart."""

    def after(self, pause_ms: int) -> "Attention":
        """A copy with a pause added to the time spent, up to `LONGEST_PAUSE_MS`."""
        return Attention(self.active_ms + min(pause_ms, LONGEST_PAUSE_MS), self.played)

    def having_played(self, start: int, end: int) -> "Attention":
        """A copy with one more span played, joined to any spans that it touches."""
        apart = [span for span in self.played if span[1] < start or span[0] > end]
        touching = [span for span in self.played if span not in apart] + [(start, end)]
        whole = min(span[0] for span in touching), max(span[1] for span in touching)
        return Attention(self.active_ms, tuple(sorted([*apart, whole])))

    def share_played(self, start: int, end: int) -> float | None:
        """The share of a span that was played. None for a span that covers no time."""
        if end <= start:
            return None
        seen = sum(max(0, min(end, last) - max(start, first)) for first, last in self.played)
        return round(seen / (end - start), 2)
