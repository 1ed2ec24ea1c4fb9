"""Parquet, as public data sets ship. Its rows are read as JSON records are."""

import io
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from capreview.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedFile
from capreview.formats.parsing.text import LARGEST_FILE
from capreview.formats.replies.embedded import reply_reader
from capreview.formats.shapes.json_collection import read_records

ROWS_AT_ONCE = 2000


def __getattr__(name: str) -> bytes:
    """`SAMPLE`, which only pyarrow can write."""
    if name != "SAMPLE":
        raise AttributeError(name)
    import pyarrow
    import pyarrow.parquet

    rows = {"start": [0, 3.2], "end": [3.2, 6.5], "text": ["A bus passes.", "It rains."]}
    pyarrow.parquet.write_table(pyarrow.table(rows), sample := io.BytesIO())
    return sample.getvalue()


def claims(file: InputFile) -> bool:
    """No text is Parquet, whose files are told by their signature."""
    return False


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """The captions in its rows. Columns of bytes, such as the videos themselves, are not read."""
    if not file.binary:
        raise BadValue("this is not a Parquet file. Leave out --kind.")
    read_reply = reply_reader(file.options, findings)
    return read_records(str(file.path), lambda: _rows(file), file.options, findings, read_reply)


def _rows(file: InputFile) -> Iterator[tuple[str, Any]]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise BadValue(
            "this is a Parquet file, and reading one needs the extra `parquet`. Get it with "
            'pip install "capreview[parquet]", or save the file as JSON Lines or CSV.'
        ) from None
    try:
        source = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(file.binary))
        number = 0
        for batch in source.iter_batches(ROWS_AT_ONCE, columns=_columns(source), use_threads=False):
            for number, row in enumerate(batch.to_pylist(), number + 1):  # noqa: B020
                yield f"{file.path}, row {number}", _as_json(row)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise BadValue("this Parquet file is damaged or cut short. Get it again.") from error


def _columns(source: Any) -> list[str]:
    """The paths of the columns to read. Refuses too much of them before any is unpacked."""
    schema, about = source.schema, source.metadata
    wanted = [
        n
        for n in range(len(schema))
        if "BYTE_ARRAY" not in schema.column(n).physical_type
        or schema.column(n).logical_type.type != "NONE"
    ]
    groups = (about.row_group(n) for n in range(about.num_row_groups))
    size = sum(group.column(n).total_uncompressed_size for group in groups for n in wanted)
    # One value that is repeated packs to nothing, so the values are counted too.
    if max(size, 8 * about.num_rows * len(wanted)) > LARGEST_FILE:
        raise BadValue("it unpacks to over 512 MB. Split it into smaller files.")
    return [schema.column(n).path for n in wanted]


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(inner) for inner in value]
    if isinstance(value, float) and value != value:
        return None
    return float(value) if isinstance(value, Decimal) else value
