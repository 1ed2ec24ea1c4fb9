"""A small file that unpacks to too much is refused before it is unpacked."""

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from tests.commands import as_json, refused

LIMIT = 2**20
TEXT = "A bus passes. " * 700


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    for module in ("captions.parquet", "parsing.grids"):
        monkeypatch.setattr(f"capreview.formats.{module}.LARGEST_FILE", LIMIT)


def parquet(rows, **options):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), "rows.parquet", **options)
    return "rows.parquet"


def overviews(number):
    return [{"clip": f"c{n}", "overview": TEXT} for n in range(number)]


DELTA = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (overviews(200), {}),
        (overviews(200), {"row_group_size": 30}),
        (overviews(200), DELTA),
        ([{"clip": "a", "windows": [{"start": 0, "end": 1, "text": TEXT}] * 200}], {}),
        ([{"clip": "a", "overview": "A bus.", "scores": [0] * 200_000}], {}),
    ],
)
def test_parquet_of_repeated_values_is_refused(rows, options):
    assert "rows.parquet: it unpacks to over" in refused("check", parquet(rows, **options))


@pytest.mark.parametrize("options", [{}, DELTA])
def test_repeated_values_within_the_limit_are_read(options):
    short = [{"clip": f"s{n}", "overview": "A bus."} for n in range(500)]
    assert as_json("check", parquet(overviews(20) + short, **options))["captions"] == 520


def test_a_workbook_of_one_repeated_text_is_refused():
    book = openpyxl.Workbook()
    for row in [["clip", "overview"], ["c0", TEXT], *([f"c{n}", "x"] for n in range(1, 200))]:
        book.active.append(row)
    book.active.merge_cells("B2:B201")
    book.save("rows.xlsx")
    assert "rows.xlsx: it unpacks to over" in refused("check", "rows.xlsx")
