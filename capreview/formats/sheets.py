"""Rows written for a spreadsheet, where no cell may run as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from capreview.core.disk.whole import written_whole
from capreview.core.errors import Refusal
from capreview.core.words import quoted

Row = Mapping[str, object]
MOST_IN_A_CELL, MOST_ROWS = 32_767, 1_048_576
"""Excel's limits. It counts a text in UTF-16 units."""

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Write rows as CSV, with a byte order mark, which tells Excel that it is UTF-8.

    Text that would run as a formula gets a leading apostrophe.
    """
    with (
        written_whole(path) as scratch,
        scratch.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(columns)
        for row in rows:
            cells = [_cell(row[column]) for column in columns]
            writer.writerow([inert(c) if isinstance(c, str) else c for c in cells])


def inert(text: str) -> str:
    """Text for a CSV cell, with a leading apostrophe if it would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def write_xlsx(path: Path, title: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
    """Write a workbook of one sheet, in which text is always typed as text."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    _check_fits_a_sheet(path, columns, rows)
    with written_whole(path) as scratch:
        book = Workbook(write_only=True)
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"

        def typed(value: object) -> object:
            if not isinstance(value, str):
                return value
            cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", value))
            cell.data_type = "s"
            return cell

        # Zipped in memory: cut short on a full disk, openpyxl's zip raises again when collected.
        zipped = io.BytesIO()
        try:
            sheet.append(list(columns))
            for row in rows:
                sheet.append([typed(_cell(row[column])) for column in columns])
            sheet.close()
        except Exception as error:  # Its class depends on which XML library openpyxl has found.
            # The temporary file of rows also raises again when collected, unless it is closed.
            with suppress(Exception):
                sheet.close()
            raise OSError("there is no room in the temporary folder") from error
        book.save(zipped)
        scratch.write_bytes(zipped.getvalue())


def _check_fits_a_sheet(path: Path, columns: Sequence[str], rows: Sequence[Row]) -> None:
    advice = "Export to a .csv or .jsonl file, which holds it all."
    if len(rows) >= MOST_ROWS:
        raise Refusal(f"{path}: a sheet holds only {MOST_ROWS:,} rows. {advice}")
    for number, row in enumerate(rows, 2):
        for column in columns:
            text = str(_cell(row[column]))
            if len(text.encode("utf-16-le", "replace")) > 2 * MOST_IN_A_CELL:
                raise Refusal(
                    f"{path}, row {number}: {column} would be {quoted(text, 40)}, which is longer "
                    f"than the {MOST_IN_A_CELL:,} characters that a cell holds. {advice}"
                )


def _cell(value: object) -> object:
    if not isinstance(value, list):
        return value
    if any(isinstance(item, dict) for item in value):
        return json.dumps(value, ensure_ascii=False)
    return "; ".join(map(str, value))
