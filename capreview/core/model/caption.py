"""What one model said about one clip."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import starmap
from typing import Any

from msgspec import Struct, json
from msgspec.structs import replace

from capreview.core.model.clock import clock
from capreview.core.model.identity import canonical, digest

WHOLE_CLIP = 100_000
"""A clip's full length, in the thousandths of a percent that are stored."""


class Pass(StrEnum):
    """The part of a caption that is reviewed in one go: its overview or its windows."""

    OVERVIEW = "overview"
    WINDOWS = "windows"


PassKey = tuple[str, Pass]
"""A caption's id, and one of its passes."""
# Python 3.11 is slow to look up an enum's members, and a large study asks a million times.
_ONLY_OVERVIEW, _ONLY_WINDOWS, _BOTH = (Pass.OVERVIEW,), (Pass.WINDOWS,), tuple(Pass)


class Window(Struct, frozen=True):
    """A text for `start <= t < end`. A model's backwards or empty window is kept as written."""

    start: int
    end: int
    text: str
    shot: bool = False
    """Whether this is a structured caption's shot, holding other windows. Ignored by `==`."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Window):
            return NotImplemented
        return (self.start, self.end, self.text) == (other.start, other.end, other.text)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.start, self.end, self.text))

    @property
    def span(self) -> str:
        """The window's times in words. Empty for an overview, which has no times."""
        return f"{clock(self.start)}–{clock(self.end)}" if self.start or self.end else ""


class Caption(Struct, frozen=True):
    """One model's overview and windows for one clip, with an id made from them."""

    id: str
    clip: str
    model: str | None
    """The model's name, or None in a blind pack."""
    overview: str | None
    windows: tuple[Window, ...]
    events: tuple[Window, ...] = ()
    """A structured caption's sounds and dialogue. They are shown, and not reviewed."""
    content: str = ""
    """The canonical JSON that is both stored and hashed."""
    open_times: bool = False
    """Whether any time depends on the clip's length."""
    written: tuple[int, ...] = ()
    """Each window's place in time order, listed in the file's order, if the orders differ."""

    @property
    def passes(self) -> tuple[Pass, ...]:
        """The caption's passes, in order. The first pass gives the caption its verdict."""
        if self.overview is None:
            return _ONLY_WINDOWS
        return _BOTH if self.windows else _ONLY_OVERVIEW

    @property
    def inferred_ends(self) -> bool:
        """Whether the model gave only starts."""
        return self.open_times and bool(json.decode(self.content).get("inferred"))

    @property
    def summary(self) -> str:
        """The overview, or the joined windows where there is none."""
        return joined(self.originals(self.passes[0])).text

    @property
    def whole_text(self) -> str:
        """The overview, and then each window with its times, a line each."""
        lines = (f"{window.span} {window.text}" for window in self.windows)
        return "\n".join([self.overview or "", *lines]).strip()

    def originals(self, which: Pass) -> tuple[Window, ...]:
        """What a pass reads. The overview is treated as one window with no span."""
        return self.windows if which in _ONLY_WINDOWS else (Window(0, 0, self.overview or ""),)


class Failure(Struct, frozen=True):
    """A clip on which a model refused or returned nothing. It needs no review."""

    clip: str
    model: str
    reason: str


def new_caption(clip: str, model: str, overview: str | None, windows: Iterable[Window]) -> Caption:
    """A caption from windows in any order, timed in milliseconds."""
    rows = [(window.start, window.end, window.text) for window in in_time_order(windows)]
    return written_caption(clip, model, {"overview": overview, "unit": "ms", "windows": rows})


def written_caption(clip: str, model: str, content: dict[str, Any]) -> Caption:
    """A caption from `content` in the stored form that docs/format.md describes."""
    text = canonical(content)
    return _caption(caption_id(clip, model, text), clip, model, text, content, None)


def stored_caption(
    identity: str, clip: str, model: str | None, content: str, duration: int | None
) -> Caption:
    """A caption from the content that a study holds, under the id that it was saved with."""
    return _caption(identity, clip, model, content, json.decode(content), duration)


def fitted(caption: Caption, duration: int | None) -> Caption:
    """The caption with any open times worked out for a clip of this duration."""
    if not caption.open_times:
        return caption
    return stored_caption(caption.id, caption.clip, caption.model, caption.content, duration)


def renamed(caption: Caption, clip: str, model: str) -> Caption:
    """The same content under another clip and model, and so with another id."""
    return replace(caption, id=caption_id(clip, model, caption.content), clip=clip, model=model)


def _caption(
    identity: str,
    clip: str,
    model: str | None,
    text: str,
    content: dict[str, Any],
    length: int | None,
) -> Caption:
    rows, events = content["windows"], content.get("events") or []
    length = length or content.get("duration")
    if open_times := content["unit"] == "percent" or bool(content.get("inferred")):
        rows, events = (_resolved(each, content["unit"], length) for each in (rows, events))
    windows = list(starmap(Window, rows))
    for place in content.get("shots") or ():
        windows[place] = replace(windows[place], shot=True)
    sounds = tuple(starmap(Window, events)) if events else ()
    return Caption(
        identity, clip, model, content.get("overview"), tuple(windows), sounds, text, open_times
    )


def _resolved(rows: list[Any], unit: str, length: int | None) -> list[tuple[int, int, str]]:
    """Stored rows as windows. A clip of unknown length counts as 100 s, and an open window 1 s."""
    scale = (length or WHOLE_CLIP) / WHOLE_CLIP if unit == "percent" else 1
    found = []
    for start, end, text in rows:
        begins = round(start * scale)
        open_end = length if length and length > begins else begins + 1000
        found.append((begins, open_end if end is None else round(end * scale), text))
    return found


def caption_id(clip: str, model: str, content: str) -> str:
    """The id that this content has under this clip and model."""
    return digest(f"[{canonical(clip)},{canonical(model)},{content}]")


def in_time_order(windows: Iterable[Window]) -> tuple[Window, ...]:
    """The windows by start, and then by end."""
    return tuple(sorted(windows, key=lambda window: (window.start, window.end)))


def joined(windows: Iterable[Window]) -> Window:
    """The windows' texts in time order, over the span that covers them all."""
    given = tuple(windows)
    if len(given) <= 1:
        return given[0] if given else Window(0, 0, "")
    ordered = in_time_order(given)
    times = [time for window in ordered for time in (window.start, window.end)]
    return Window(min(times), max(times), " ".join(w.text for w in ordered if w.text))
