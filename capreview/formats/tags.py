"""Clip tags: a table or JSON, with a clip and a level of each scene factor."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from capreview.core.errors import BadValue, Refusal
from capreview.core.model.tags import tag_key
from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.parsing.columns import columns_of
from capreview.formats.parsing.grids import is_blank, text_grid, workbook_grids
from capreview.formats.parsing.json_text import is_json, json_records
from capreview.formats.parsing.signatures import ZIP_START
from capreview.formats.parsing.text import decoded, read_bytes
from capreview.formats.parsing.values import clip_of, name_of

Cells = list[tuple[str, Any]]


def read_tags(
    path: Path, findings: Findings, encoding: str | None = None
) -> dict[tuple[str, str], str]:
    """Each level, by clip and tag. An empty cell is no level."""
    levels: dict[tuple[str, str], str] = {}
    names: dict[str, str] = {}
    for place, cells in _rows(path, findings, encoding):
        with findings.record(place):
            column = columns_of(tuple(name for name, _ in cells)).at.get("clip")
            clip = clip_of(None if column is None else cells.pop(column)[1])
            found: dict[tuple[str, str], str] = {}
            for name, cell in (each for each in cells if not is_blank(each[1])):
                if not name:
                    raise BadValue(f"{quoted(cell)} is in a column that has no name.")
                tag, level = name_of(name, "tag"), _level(cell)
                tag = names.setdefault(tag_key(tag), tag)
                earlier = found.get((clip, tag), levels.get((clip, tag), level))
                if tag_key(earlier) != tag_key(level):
                    raise BadValue(f"{quoted(clip)} already has another {tag}.")
                found[clip, tag] = earlier
            levels |= found
    return levels


def _level(cell: Any) -> str:
    if isinstance(cell, list | dict):
        raise BadValue(f"{quoted(cell)} is not one level.")
    return name_of(str(cell).lower() if isinstance(cell, bool) else str(cell), "level")


def _rate(names: tuple[str, ...]) -> int:
    """How well a row does as the header. The first fit beats a later cell like `video`."""
    return int("clip" in columns_of(names).at and sum(map(bool, names)) > 1)


def _rows(path: Path, findings: Findings, encoding: str | None) -> Iterator[tuple[str, Cells]]:
    raw = read_bytes(path)
    if raw.startswith(ZIP_START):
        grids = workbook_grids(path, raw, _rate, findings)
    elif is_json(text := decoded(path, raw, findings, encoding)[0]):
        for place, record in json_records(path, text, findings):
            if record and all(isinstance(value, dict) for value in record.values()):
                for clip, own in record.items():
                    yield f"{place}, clip {quoted(clip)}", [("clip", clip), *own.items()]
            else:
                yield place, list(record.items())
        return
    else:
        grids = list(filter(None, [text_grid(path, text, _rate)]))
    if not grids or not _rate(grids[0].header):
        raise Refusal(f'{path}: no header row has a "clip" column and a tag beside it. Add one.')
    for grid in grids:
        # pandas writes its row numbers in a first column with no name.
        skip = int(not grid.header[0])
        for number, cells in grid.rows:
            if not all(map(is_blank, cells)) and tuple(cells) != grid.header:
                names = [*grid.header, *[""] * (len(cells) - len(grid.header))]
                padded = [*cells, *[None] * (len(names) - len(cells))]
                yield f"{grid.place}, row {number}", list(zip(names, padded, strict=True))[skip:]
