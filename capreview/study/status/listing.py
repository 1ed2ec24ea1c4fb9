"""The study's captions as a list to search and sort."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from capreview.core.edits.tokens import folded
from capreview.core.model.caption import Caption
from capreview.core.packed import Packed
from capreview.store.contents import Contents


class Listed(NamedTuple):
    """A caption in the lead's list: its cells, and then its id."""

    clip: str
    model: str
    state: str
    reviewers: str
    id: str


@dataclass(frozen=True, slots=True)
class CaptionSearch:
    """Which captions to list, and in what order."""

    text: str = ""
    """Each of its words must be in a caption's cells or text."""
    column: int = 0
    descending: bool = False


class CaptionList:
    """Every caption, with its state in words."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        disputed = {caption for caption, _ in contents.open_disputes}
        self._rows = [
            Listed(
                caption.clip,
                caption.model or "unnamed",
                "disputed" if caption.id in disputed else _state(contents, caption),
                ", ".join(contents.reviews_of(caption)),
                caption.id,
            )
            for caption in contents.captions.values()
        ]
        self._packed = Packed(self._rows)

    def find(self, search: CaptionSearch, chosen: str | None) -> tuple[Packed[Listed], int]:
        """The captions found, and the place among them of the `chosen` id, or else 0."""
        rows, places = self._rows, list(range(len(self._rows)))
        for word in folded(search.text).split():
            texts = self._texts
            places = [place for place in places if word in texts[place]]
        places.sort(key=lambda p: rows[p][search.column].casefold(), reverse=search.descending)
        at = next((n for n, place in enumerate(places) if rows[place].id == chosen), 0)
        return self._packed.at(places), at

    @cached_property
    def _texts(self) -> list[str]:
        return [
            folded(" ".join([*row[:-1], c.overview or "", *(w.text for w in c.windows)]))
            for row, c in zip(self._rows, self.contents.captions.values(), strict=True)
        ]


def _state(contents: Contents, caption: Caption) -> str:
    if caption.id in contents.practice:
        return "practice"
    passes = [contents.standings.get((caption.id, which)) for which in caption.passes]
    if passes[0] is None:
        return "not reviewed"
    how = ", ruled" if any(each and each.counted.is_ruling for each in passes) else ""
    how += ", carried over" if any(each and each.carried_from for each in passes) else ""
    if passes[0].counted.accepted and any(each and not each.counted.accepted for each in passes):
        return f"windows rejected{how}"
    return f"{passes[0].counted.review.outcome}{how}"
