"""A table's rows as records."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

from capreview.core.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsing.columns import Chosen, columns_of, could_be, present
from capreview.formats.parsing.grids import Grid, Rate, is_blank
from capreview.formats.parsing.json_text import loose_values
from capreview.formats.parsing.origins import Origin, is_plain, origin_of
from capreview.formats.parsing.paths import steps_of
from capreview.formats.parsing.times import is_range, is_time
from capreview.formats.shapes.records import PlacedRecord, Records


def header_rate(options: Options) -> Rate:
    """How well some cells do as the header of a table of captions."""
    return partial(_rate, chosen=tuple(options.columns.items()))


def _rate(names: tuple[str, ...], chosen: Chosen) -> int:
    """How well names do as a header. Two known names suffice, even if needed ones are missing."""
    if not all(len(name) < 80 for name in names):
        return 0
    starts = [name.partition(".")[0] for _, name in chosen]
    places = set(columns_of(names, present(chosen, names)).at.values())
    places |= {n for n, name in enumerate(names) if _names_a_text(name) or name in starts}
    return len(places) if len(places) > 1 else 0


def _names_a_text(name: str) -> bool:
    told = origin_of(name) in (Origin.MODEL, Origin.TRUTH, Origin.CAPTION)
    return told and (is_plain(name) or ("_" in name and " " not in name))


def table_records(grid: Grid, options: Options, findings: Findings) -> Records:
    """A record for each filled row, by the names in the header. A blank cell is None."""
    findings.header, chosen = grid.header, tuple(options.columns.items())
    names = [
        f"{name} ({n + 1})" if name in grid.header[:n] else name
        for n, name in enumerate(grid.header)
    ]
    for role, rivals in columns_of(grid.header, chosen).rivals.items():
        if len(set(rivals)) == 1 and role not in ("text", "overview", "reply"):
            raise BadValue(could_be(role, rivals))
    named = [(n, names[n]) for n, name in enumerate(grid.header) if name]
    reached = {steps[0] for _, name in chosen if len(steps := steps_of(name)) > 1}
    width = named[-1][0] + 1 if named else 1
    found = Records(grid.place, chosen, is_table=True, title=grid.title)
    for number, cells in grid.rows:
        if all(map(is_blank, cells)) or tuple(cells) == grid.header or "```" in cells:
            continue
        place = f"{grid.place}, row {number}"
        if len(cells) > len(names) and not all(map(is_blank, cells[width:])):
            cause = "it has more cells than the header. Put a text with a separator in quotes."
            findings.problems.append((place, cause))
            continue
        record = {
            name: _value(cells[n], name in reached) if n < len(cells) else None for n, name in named
        }
        found.entries.append(PlacedRecord(place, record))
    return found


def _value(cell: Any, reached: bool) -> Any:
    """A cell's text, or the list of texts or times that a data frame wrote into it."""
    if not isinstance(cell, str):
        return cell
    if "_x000" in cell:
        cell = re.sub(r"(?i)_x000D_\n?", "\r\n", cell)
    cell = cell.strip()
    if cell[:1] in ("[", "{") and cell[-1] in "]}" and (reached or "{" not in cell[:9]):
        with suppress(BadValue):
            (value, *more), rest = loose_values(cell)
            if not (more or rest.strip()) and (reached or _is_flat(value)):
                return value
    return cell or None


def _is_flat(value: Any) -> bool:
    """Whether a cell's JSON is a plain list. Any other JSON in a cell is a model's reply."""
    return isinstance(value, list) and all(
        isinstance(each, str) or is_time(each) or is_range(each) or _is_scored(each)
        for each in value
    )


def _is_scored(value: Any) -> bool:
    return isinstance(value, list) and all(map(is_time, value))
