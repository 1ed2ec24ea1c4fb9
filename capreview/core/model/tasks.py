"""The order in which a reviewer meets the work."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from capreview.core.model.caption import Caption, Pass
from capreview.core.model.identity import digest


class Task(Struct, frozen=True, eq=False):
    """One pass of one caption."""

    caption: Caption
    which: Pass
    place: int
    """The caption's place among the captions of its clip, from 1."""
    among: int
    practice: bool = False

    @property
    def key(self) -> tuple[str, Pass]:
        return self.caption.id, self.which


def tasks_for(
    reviewer_key: str,
    captions: Iterable[Caption],
    practice: bool = False,
    order: Iterable[str] | None = None,
) -> list[Task]:
    """A reviewer's tasks, clip by clip: overviews before windows, with the models shuffled.

    The clips come in `order`, or else by name.
    """
    by_clip: dict[str, list[Caption]] = defaultdict(list)
    for caption in captions:
        by_clip[caption.clip].append(caption)
    tasks = []
    for clip in sorted(by_clip, key=natural) if order is None else filter(by_clip.get, order):
        shuffled = sorted(by_clip[clip], key=lambda caption: digest(reviewer_key + caption.id))
        tasks += [
            Task(caption, which, place, len(shuffled), practice)
            for which in Pass
            for place, caption in enumerate(shuffled, 1)
            if which in caption.passes
        ]
    return tasks


def natural(name: str) -> tuple[str, str]:
    """A sort key that puts `clip2` before `clip10`."""
    return re.sub(r"[0-9]+", lambda digits: digits.group().zfill(20), name.casefold()), name
