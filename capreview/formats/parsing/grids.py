"""The rows of a table, from text with any separator or from a workbook."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from capreview.core.errors import Refusal
from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.parsing.text import LARGEST_FILE

SEPARATORS, ROWS_TO_SEARCH = ",;\t|", 30
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
Row = tuple[int, Sequence[Any]]
"""A row's number as a spreadsheet shows it, and its cells."""
Rate = Callable[[tuple[str, ...]], int]
"""How well some cells do as a header. 0 is not at all."""


class Grid(NamedTuple):
    """A table's header, and the rows under it."""

    place: str
    header: tuple[str, ...]
    rows: Iterator[Row]
    title: str | None = None
    """The sheet's title, in a workbook of several sheets."""


def is_blank(cell: Any) -> bool:
    """Whether a cell is empty or only spaces."""
    return cell is None or (isinstance(cell, str) and not cell.strip())


def has_header(text: str, rate: Rate) -> bool:
    """Whether `text_grid` would find a table. Only the first rows are read."""
    return _text_header(text, rate) is not None


def text_grid(path: Path | str, text: str, rate: Rate) -> Grid | None:
    """The table, under whichever separator reveals the best header."""
    if (found := _text_header(text, rate)) is None:
        return None
    place, separator, header = found
    return Grid(str(path), header, islice(text_rows(path, text, separator), place + 1, None))


def _text_header(text: str, rate: Rate) -> tuple[int, str, tuple[str, ...]] | None:
    """The best header's row from 0, its separator and its names."""
    found = []
    for separator in SEPARATORS:
        if best := _header(first_rows(text, separator), rate):
            found.append((best[0], -best[1], separator, best[2]))
    if not found:
        return None
    _, negated_place, separator, header = max(found)
    return -negated_place, separator, header


def first_rows(text: str, separator: str) -> list[list[str]]:
    """Enough rows to tell what a table is. There are none if this separator cannot be its own."""
    start = "\n".join(text[:300_000].split("\n", 200)[:200])
    try:
        return list(islice(_reader(start, separator, strict=False), 200))
    except csv.Error:
        return []


def workbook_grids(path: Path, raw: bytes, rate: Rate, findings: Findings) -> list[Grid]:
    """A table for each visible sheet with a header. If none has one, a table with no rows."""
    sheets = _sheets(path, raw, findings)
    found = [(title, rows, best) for title, rows in sheets if (best := _header(rows[:200], rate))]
    if not found:
        first = next(
            (row for _, rows in sheets for row in rows if sum(not is_blank(c) for c in row) > 1), []
        )
        return [Grid(str(path), _names(first), iter(()))]
    used = {title for title, _, _ in found}
    for title in (t for t, rows in sheets if t not in used and any(any(row) for row in rows)):
        findings.warnings.append(
            f"{path}: the sheet {quoted(title)} has no known header, and was left out."
        )
    return [
        Grid(
            f"{path}, sheet {quoted(title)}" if len(sheets) > 1 else str(path),
            header,
            islice(enumerate(rows, 1), place + 1, None),
            title if len(found) > 1 else None,
        )
        for title, rows, (_, place, header) in found
    ]


def _names(row: Sequence[Any]) -> tuple[str, ...]:
    return tuple("" if cell is None else str(cell).strip() for cell in row)


def _header(rows: Sequence[Sequence[Any]], rate: Rate) -> tuple[int, int, tuple[str, ...]] | None:
    filled = [(n, _names(row)) for n, row in enumerate(rows) if not all(map(is_blank, row))]
    rated = [(rate(names), n, names) for n, names in filled[:ROWS_TO_SEARCH] if len(names) < 2000]
    best = max(rated, key=lambda each: (each[0], -each[1]), default=None)
    return best if best and best[0] else None


def _reader(text: str, separator: str, strict: bool, quoting: Any = csv.QUOTE_MINIMAL) -> Any:
    source = io.StringIO(text)
    return csv.reader(
        source, delimiter=separator, skipinitialspace=True, strict=strict, quoting=quoting
    )


def text_rows(path: Path | str, text: str, separator: str) -> Iterator[Row]:
    """Every row, read strictly, since an unclosed quote would swallow the rows after it."""
    rows: list[list[str]] = []
    try:
        rows.extend(_reader(text, separator, strict=True))
        return enumerate(rows, 1)
    except csv.Error as error:
        long = "field limit" in str(error)
        cause = "a cell is over 100,000 characters long" if long else "a quote is out of place"
        problem = f"{path}, row {len(rows) + 1}: {cause}."
    try:
        padded = re.sub(rf'" ++(?={re.escape(separator)}|$)', '"', text, flags=re.M)
        return enumerate(list(_reader(padded, separator, strict=True)), 1)
    except csv.Error:
        if separator in "\t|" and max(map(len, text.split("\n"))) < csv.field_size_limit():
            return enumerate(_reader(text, separator, True, csv.QUOTE_NONE), 1)
    raise Refusal(f"{problem} Put the cell in quotes, and double any inside it.")


def _sheets(path: Path, raw: bytes, findings: Findings) -> list[tuple[str, list[list[Any]]]]:
    from openpyxl import load_workbook

    def value(cell: Any) -> Any:
        found = cell.value
        if (
            isinstance(found, datetime.time | datetime.timedelta)
            and "s" not in cell.number_format.lower()
        ):
            # Typed as 0:03, it was stored as three minutes.
            minutes = (
                found.hour * 60 + found.minute
                if isinstance(found, datetime.time)
                else int(found.total_seconds() // 60)
            )
            findings.gather(
                "cells shown as h:mm were read as they show, in minutes and seconds.", str(path)
            )
            return f"{minutes // 60}:{minutes % 60:02}"
        if type(found) in (int, float) and abs(found) >= 1e15:
            return float(found)  # A spreadsheet keeps fifteen digits, so this is no longer an id.
        return int(found) if isinstance(found, float) and found.is_integer() else found

    too_large = Refusal(f"{path}: it unpacks to over 512 MB. Split it into smaller files.")
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_FILE:
                raise too_large
            parts = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
            merged = any(b"mergeCell" in archive.read(name) for name in parts)
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            found = []
            for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
                sheet.reset_dimensions()
                rows = [[value(cell) for cell in row] for row in sheet.iter_rows()]
                if merged:
                    with sheet._get_source() as source:  # type: ignore[attr-defined]
                        _fill_down(rows, source.read())
                found.append((sheet.title, rows))
            # A workbook holds a text once, however many cells show it.
            cells = (cell for _, rows in found for row in rows for cell in row)
            if sum(len(cell) for cell in cells if isinstance(cell, str)) > LARGEST_FILE:
                raise too_large
            return found
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # openpyxl lets out whatever its zip and XML readers raise.
        raise Refusal(
            f"{path}: this is a zip file, but not a workbook that can be read. "
            "Save it as .xlsx or .csv."
        ) from error


def _fill_down(rows: list[list[Any]], xml: bytes) -> None:
    """Copy a cell that is merged down several rows into each, which openpyxl does not."""
    from openpyxl.utils import column_index_from_string

    left = sum(map(len, rows)) + len(rows)
    for letters, top, bottom in _MERGE.findall(xml):
        column, spanned = (
            column_index_from_string(letters.decode()) - 1,
            rows[int(top) - 1 : int(bottom)],
        )
        # Merges never overlap, so a sound workbook has no more of them than it has cells.
        if (left := left - len(spanned)) < 0:
            raise ValueError("the merged cells overlap")
        for row in spanned[1:]:
            if column < len(spanned[0]):
                row += [None] * (column + 1 - len(row))
                row[column] = spanned[0][column]
