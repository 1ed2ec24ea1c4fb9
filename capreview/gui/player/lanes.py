"""What a timeline shows, and where: lanes of blocks, and the scale from time to pixels."""

from collections.abc import Sequence

from msgspec import Struct

from capreview.core.model.caption import Caption, Window
from capreview.core.model.clock import clock
from capreview.core.model.flags import Flag, flags

CLOSEST_MS = 400
LONG_CLIP_MS, NEAR_VIEW_MS = 90_000, 30_000
"""In a longer clip than the first, a view that follows a window shows at least the second."""


class Block(Struct, frozen=True):
    """A span of time on a lane, with its words."""

    id: int
    start: int
    end: int
    text: str
    tone: str = "plain"
    """`plain`, `waiting`, `gap`, or a colour of the theme."""
    warning: str = ""
    selected: bool = False
    movable: bool = False
    remark: str = ""

    @property
    def first(self) -> int:
        return min(self.start, self.end)

    @property
    def last(self) -> int:
        return max(self.start, self.end)

    @property
    def description(self) -> str:
        parts = [
            f"{clock(self.start)} to {clock(self.end)}",
            self.remark,
            self.warning and f"⚠ {self.warning}",
        ]
        return "   ".join(filter(None, parts)) + f"\n{self.text}"


class Lane(Struct, frozen=True):
    """One row of the timeline."""

    title: str
    blocks: tuple[Block, ...]
    guide: bool = False
    """Whether the lane only informs: a click on a block seeks there, and selects nothing."""
    cuts: tuple[int, ...] = ()
    links: tuple[tuple[int, int], ...] = ()
    """Pairs of ids: a block in this lane, and a linked block in the lane below."""


def event_lanes(caption: Caption) -> list[Lane]:
    """A lane for a structured caption's events, if it has any."""
    blocks = tuple(
        Block(n, e.start, e.end, e.text, "waiting") for n, e in enumerate(caption.events)
    )
    return [Lane("Events", blocks, guide=True)] if blocks else []


def warnings_of(windows: Sequence[Window], duration: int | None) -> list[str]:
    """Each window's flags in words."""

    def worded(flag: Flag, window: Window) -> str:
        if flag is not Flag.OVERRUN:
            return flag.value
        return "before the start" if min(window.start, window.end) < 0 else "past the end"

    found = zip(windows, flags(windows, duration), strict=True)
    return [", ".join(worded(flag, window) for flag in own) for window, own in found]


def stacked(spans: Sequence[tuple[float, float]], most: int) -> list[int]:
    """The row of each span, such that none overlap but in the last of `most` rows."""
    ends: list[float] = []
    rows = [0] * len(spans)
    for index in sorted(range(len(spans)), key=lambda index: spans[index][0]):
        first, last = spans[index]
        free = (row for row, end in enumerate(ends) if end <= first)
        rows[index] = next(free, min(len(ends), most - 1))
        ends[rows[index] : rows[index] + 1] = [last]
    return rows


class Scale(Struct):
    """The stretch of the clip that is in view, and its place in pixels."""

    left: float = 0
    width: float = 1
    duration: int = 1
    first: float = 0
    """The time at the left edge."""
    zoom: float = 1

    @property
    def length(self) -> float:
        return self.duration / self.zoom

    def x(self, time: float) -> float:
        return self.left + (time - self.first) * self.width / self.length

    def time(self, x: float) -> int:
        return round(self.first + (x - self.left) * self.length / self.width)

    def scroll_to(self, first: float) -> None:
        self.first = max(0, min(self.duration - self.length, first))

    def zoom_by(self, factor: float, about: float) -> None:
        share = (about - self.first) / self.length
        self.zoom = max(1, min(self.duration / CLOSEST_MS, self.zoom * factor))
        self.scroll_to(about - (share if 0 <= share <= 1 else 0.5) * self.length)

    def reveal(self, first: int, last: int) -> None:
        if first < self.first or last > self.first + self.length:
            self.scroll_to(first - self.length * 0.1)

    def follow(self, first: int, last: int) -> None:
        """Show a span of a long clip with its surroundings. A view that already suits is kept."""
        length = max(NEAR_VIEW_MS, 3 * (last - first))
        if self.duration <= LONG_CLIP_MS or length >= self.duration:
            length = self.duration
        margin = self.length / 10
        in_view = self.first <= max(0, first - margin)
        in_view &= min(self.duration, last + margin) <= self.first + self.length
        if not (in_view and length / 2 <= self.length <= length * 2):
            self.zoom = self.duration / length
            self.scroll_to((first + last - length) / 2)
