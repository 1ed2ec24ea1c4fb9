"""The stored figures of each repair. They are always computed here, from the texts."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from capreview.core.edits.measure import METHOD_VERSION, Measure, RepairType, Severity, Thresholds
from capreview.core.errors import BadValue
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.identity import canonical
from capreview.core.model.repairs import MeasuredRepair, measured_repairs
from capreview.core.model.review import Review, check_sources
from capreview.store.connection import Connection

Row = tuple[object, ...]

# Few distinct lists of sources and modes occur, so each is spelt, and read, once.
_spelt = cache(canonical)
_read = cache(lambda text: tuple(json.loads(text)))
_severity, _repair_type = cache(Severity), cache(RepairType)
_STORED = (
    "SELECT revision, sources, modes, kept, removed, inserted, retention, severity, repair, overlap"
    " FROM repairs"
)


def figure_rows(
    number: int, caption: Caption, which: Pass, review: Review, limits: Thresholds
) -> Iterator[Row]:
    """Measure each repair of the review in the revision `number`."""
    if which not in caption.passes:
        raise BadValue(f"this reviews the {which} of a caption that has none.")
    originals = caption.originals(which)
    for change in review.changes:
        check_sources(change, originals)
    for position, repair in enumerate(measured_repairs(originals, review, limits)):
        m = repair.measure
        yield (
            number,
            position,
            _spelt(repair.sources),
            _spelt(repair.modes),
            m.kept,
            m.removed,
            m.inserted,
            m.retention,
            m.severity.value,
            m.repair.value,
            repair.overlap,
            METHOD_VERSION,
        )


def store_figures(file: Connection, rows: Iterable[Row]) -> None:
    """Store rows from `figure_rows`."""
    file.run_many("INSERT OR REPLACE INTO repairs VALUES (?,?,?,?,?,?,?,?,?,?,?,?)", rows)


def stored_repairs(file: Connection, number: int) -> tuple[MeasuredRepair, ...]:
    """The repairs of the revision `number`, as they were measured."""
    rows = file.rows(f"{_STORED} WHERE revision = ? ORDER BY position", [number])
    return tuple(map(_repair, rows))


def all_stored_repairs(file: Connection) -> dict[int, tuple[MeasuredRepair, ...]]:
    """The repairs of every revision that has any, by revision number."""
    rows = file.rows(f"{_STORED} ORDER BY revision, position")
    return {number: tuple(map(_repair, own)) for number, own in groupby(rows, itemgetter(0))}


def _repair(row: tuple[Any, ...]) -> MeasuredRepair:
    _, sources, modes, kept, removed, inserted, share, weight, done, overlap = row
    figures = Measure(kept, removed, inserted, share, _severity(weight), _repair_type(done))
    return MeasuredRepair(_read(sources), _read(modes), figures, overlap)


def regrade(file: Connection, limits: Thresholds) -> None:
    """Give every repair the severity that these thresholds call for."""
    file.run(
        "UPDATE repairs SET severity = CASE WHEN retention < ? THEN 'critical'"
        " WHEN retention < ? THEN 'moderate' ELSE 'minor' END WHERE severity != 'none'",
        [limits.critical, limits.moderate],
    )
