"""The Recheck page's work, as its other process does it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from capreview.core.figures.table import Table
from capreview.core.packed import Packed
from capreview.study.study import Study


class ShownHit(NamedTuple):
    """A hit in plain values, so that the window need not load the recheck to show it."""

    kind: str
    words: str
    clip: str
    place: str
    sentence: str
    source: str
    """Whose caption was corrected, by whom, and for what."""
    before: str
    after: str
    stretch: tuple[int, int] | None
    time: int
    path: Path | None


@dataclass(frozen=True, slots=True)
class Rechecked:
    """All that the page shows."""

    tables: list[Table]
    """The rates, and then their details."""
    cautions: list[str]
    gaps: list[str]
    hits: Sequence[ShownHit]
    """Of the last model."""


def rechecked(study: Study, models: list[str]) -> Rechecked:
    """Recheck the last of these models, and compare it with any before."""
    from capreview.scoring.recheck import wording

    found = study.results.recheck(models)
    hits = (
        ShownHit(
            kind=hit.kind,
            words=hit.words,
            clip=hit.clip,
            place=hit.place,
            sentence=hit.sentence,
            source=f"{hit.correction.model}, by {hit.correction.reviewer}. "
            + ", ".join(found.labels.get(mode, mode) for mode in hit.modes),
            before=hit.correction.before,
            after=hit.correction.after,
            stretch=hit.stretch,
            time=hit.time,
            path=hit.path,
        )
        for model in models[-1:]
        for hit in found.models[model].hits
    )
    tables = [wording.rates_table(found), *wording.detail_tables(found)]
    notes = [*(fault.reason for fault in found.faults if found.clips), *wording.gaps(found)]
    return Rechecked(tables, list(wording.CAUTIONS), notes, Packed(hits))
