"""A fact that was found in a caption, with what a person needs to check it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from capreview.core.figures.shape import PRIVATE
from capreview.core.model.clock import clock, seconds
from capreview.scoring.recheck.facts import FactKind
from capreview.scoring.recheck.passages import Stretch
from capreview.scoring.recheck.trials import Sighting
from capreview.store.contents import Contents


@dataclass(frozen=True, slots=True)
class EarlierFix:
    """The fix that a fact is known from."""

    model: str | None
    reviewer: str
    before: str
    after: str
    window: list[float] | None
    """The window's start and end in seconds, or None for an overview."""


@dataclass(frozen=True, slots=True)
class RecheckHit:
    """A known error that a caption repeats, or a known omission that it covers."""

    kind: str
    """`repeated` or `covered`."""
    clip: str
    words: str
    modes: tuple[str, ...]
    sentence: str
    window: list[float] | None
    correction: EarlierFix
    frame: dict[str, object]
    """The `time` to look at, in seconds, and the clip's `path` if it is linked."""
    stretch: Stretch | None = field(metadata=PRIVATE)
    """The new sentence's window, or else the correction's."""
    time: int = field(metadata=PRIVATE)
    path: Path | None = field(metadata=PRIVATE)

    @property
    def place(self) -> str:
        """Where the new sentence stands, in words."""
        return "–".join(map(clock, self.stretch)) if self.window and self.stretch else "overview"


def hit_of(seen: Sighting, contents: Contents, paths: Mapping[str, Path]) -> RecheckHit:
    """A sighting of a fact, as it is shown to people.

    Its frame is the middle of the new window, or else of the old one, or else of the clip.
    """
    fix, caption = seen.correction, seen.correction.source.caption
    stretch, length = seen.stretch or fix.stretch, contents.length_of(caption.clip)
    time = sum(stretch) // 2 if stretch else (length or 0) // 2
    time = max(0, min(time, length - 1) if length else time)
    path = paths.get(caption.clip)
    return RecheckHit(
        kind="repeated" if fix.kind is FactKind.ERROR else "covered",
        clip=caption.clip,
        words=fix.words,
        modes=fix.modes,
        sentence=seen.sentence.text,
        window=_in_seconds(seen.stretch),
        correction=EarlierFix(
            caption.model,
            fix.source.saved.reviewer,
            fix.before,
            fix.after,
            _in_seconds(fix.stretch),
        ),
        frame={"time": seconds(time), "path": str(path) if path else None},
        stretch=stretch,
        time=time,
        path=path,
    )


def _in_seconds(stretch: Stretch | None) -> list[float] | None:
    return [seconds(time) for time in stretch] if stretch else None
