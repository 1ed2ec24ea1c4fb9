"""Parquet, as public data sets ship. Its rows are read as JSON records are."""

import io
from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate
from typing import Any

from capreview.core.errors import BadValue
from capreview.formats.captions.mapped import read_mapped
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedFile
from capreview.formats.parsing.text import LARGEST_FILE
from capreview.formats.shapes.records import json_records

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
    """False for any text: a Parquet file is known by its signature."""
    return False


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """The captions in the file's rows. Columns of bytes, such as videos, are not read."""
    if not file.binary:
        raise BadValue("this is not a Parquet file. Leave out --kind.")
    records = json_records(str(file.path), _rows(file), file.options, findings)
    return read_mapped(records, file.options, findings)


def _rows(file: InputFile) -> Iterator[tuple[str, Any]]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise BadValue(
            "this is a Parquet file, and reading one needs pyarrow. Get it with "
            "`pip install pyarrow`, or save the file as JSON Lines or CSV."
        ) from None
    try:
        source = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(file.binary))
        columns, number = _columns(source), 0
        _check_size(file.binary, source, columns)
        paths = [source.schema.column(n).path for n in columns]
        for batch in source.iter_batches(ROWS_AT_ONCE, columns=paths, use_threads=False):
            for number, row in enumerate(batch.to_pylist(), number + 1):  # noqa: B020
                yield f"{file.path}, row {number}", _as_json(row)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise BadValue("this Parquet file is damaged or cut short. Get it again.") from error


def _columns(source: Any) -> list[int]:
    """The numbers of the columns to read."""
    return [
        n
        for n, column in enumerate(source.schema)
        if "BYTE_ARRAY" not in column.physical_type or column.logical_type.type != "NONE"
    ]


def _check_size(raw: bytes, source: Any, columns: list[int]) -> None:
    """Refuse rows that would be too large as JSON. A repeated value packs to almost nothing."""
    groups = [source.metadata.row_group(n) for n in range(source.num_row_groups)]
    chunks = {n: [group.column(n) for group in groups] for n in columns}
    packed = sum(chunk.total_uncompressed_size for own in chunks.values() for chunk in own)
    names_and_numbers = sum(
        chunk.num_values * (8 + len(source.schema.column(n).name))
        for n, own in chunks.items()
        for chunk in own
    )
    texts = (
        size
        for n, own in chunks.items()
        if source.schema.column(n).physical_type == "BYTE_ARRAY"
        for size in _text_sizes(raw, source.schema.column(n).path, own)
    )
    totals = accumulate(texts, initial=names_and_numbers)
    if packed > LARGEST_FILE or any(total > LARGEST_FILE for total in totals):
        raise BadValue("it unpacks to over 512 MB. Split it into smaller files.")


def _text_sizes(raw: bytes, path: str, chunks: list[Any]) -> Iterator[int]:
    """The bytes in a column of text, some rows at a time, without spelling out its repeats."""
    import pyarrow
    import pyarrow.compute
    import pyarrow.parquet

    # Arrow cannot read a delta-encoded column as a dictionary, so it is read in small steps.
    delta = any(name.startswith("DELTA") for chunk in chunks for name in chunk.encodings)
    longest = max((chunk.total_uncompressed_size for chunk in chunks), default=0)
    rows = min(ROWS_AT_ONCE, 1 + LARGEST_FILE // (8 * longest + 1)) if delta else ROWS_AT_ONCE
    source = pyarrow.parquet.ParquetFile(
        pyarrow.BufferReader(raw), read_dictionary=None if delta else [path]
    )
    for group in range(len(chunks)):
        for batch in source.iter_batches(rows, [group], [path], use_threads=False):
            values = batch.column(0)
            while pyarrow.types.is_nested(values.type):
                values = (
                    values.flatten()[0] if pyarrow.types.is_struct(values.type) else values.values
                )
            if pyarrow.types.is_dictionary(values.type):
                lengths = pyarrow.compute.binary_length(values.dictionary).take(values.indices)
                yield pyarrow.compute.sum(lengths).as_py() or 0
            else:
                yield values.nbytes


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(inner) for inner in value]
    if isinstance(value, float) and value != value:
        return None
    return float(value) if isinstance(value, Decimal) else value
