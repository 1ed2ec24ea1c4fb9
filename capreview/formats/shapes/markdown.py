"""Markdown tables, as models write them."""

import re
from collections.abc import Sequence
from typing import Any

from capreview.core.errors import BadValue
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedCaption, Span
from capreview.formats.parsing.columns import VAGUE, columns_of, plain, present
from capreview.formats.parsing.grids import Grid
from capreview.formats.parsing.times import ends_of
from capreview.formats.parsing.values import text_of

_NUMBERED = r"(?:\w+ )?#?\d*\.?"
_RULE = re.compile(r"^[ \t]*+\|?[ \t:]*+-{2,}+[ \t:]*+\|[ \t:|-]*+$", re.M)


def is_markdown(text: str) -> bool:
    """Whether the text has the rule that goes under a Markdown table's header."""
    return "|" in text and _RULE.search(text, 0, 100_000) is not None


def markdown_table(
    place: str, text: str, options: Options
) -> tuple[ParsedCaption, str, str] | None:
    """A reply's table as `table_caption` gives it. None if it has no such table."""
    table = _table(text)
    return table and table_caption(place, *table, options)


def table_caption(
    place: str, header: tuple[str, ...], rows: list[Sequence[str]], around: str, options: Options
) -> tuple[ParsedCaption, str, str] | None:
    """A model's table as a caption, the text around it, and its cells. None if it has no times."""
    rows = [row for row in rows if any(row)]
    chosen = present(tuple(options.columns.items()), header)
    columns = columns_of(header, chosen)
    if not columns.timed:
        return None
    if (clip := columns.at.get("clip")) is not None and plain(header[clip]) not in VAGUE["clip"]:
        keys = {row[clip] for row in rows if len(row) == len(header)}
        if len(keys) > 1 and not all(map(str.isdigit, keys)):
            raise BadValue("this table is about several clips. Save it as CSV.")
    timing = {
        role: n for role in ("start", "end", "time") if (n := columns.place(role)) is not None
    }
    # A model's table has whatever columns it likes, and all of them are what it said.
    told = [
        n
        for n in range(len(header))
        if n not in timing.values()
        and n != columns.at.get("duration")
        and not all(n >= len(row) or re.fullmatch(_NUMBERED, row[n]) for row in rows)
    ]
    told = [columns.at["text"]] if "text" in dict(chosen) else told
    caption = ParsedCaption(place, unit=columns.unit)
    for cells in rows:
        row: dict[str, Any] = {role: cells[n] for role, n in timing.items() if n < len(cells)}
        extra = range(len(header), len(cells))
        text = " | ".join(cells[n] for n in (*told, *extra) if n < len(cells) and cells[n])
        start, end = (row.get("start"), None) if "start" in timing else ends_of(row.get("time"))
        end = row.get("end", "") if "end" in timing else end
        caption.spans.append(Span(start, end, text_of(text, "text").strip()))
    return caption, around, "\n".join(cell for row in rows for cell in row)


def clips_grid(place: str, text: str, options: Options, always: bool) -> tuple[Grid, str] | None:
    """A Markdown table that names its clips, or `always` any, and the text around it."""
    if (table := _table(text)) is None:
        return None
    header, rows, around = table
    clip = columns_of(header, present(tuple(options.columns.items()), header)).at.get("clip")
    # A model calls the parts of its one video "Clip 1" and "Clip 2".
    names_clips = (
        clip is not None
        and ("clip" in options.columns or plain(header[clip]) not in VAGUE["clip"])
        and not all(clip >= len(row) or re.fullmatch(_NUMBERED, row[clip]) for row in rows)
    )
    if not (always or names_clips):
        return None
    return Grid(place, header, enumerate(rows, 2)), re.sub(r"```\w*", "", around)


def _table(text: str) -> tuple[tuple[str, ...], list[Sequence[str]], str] | None:
    """The first table's header and rows, and the text around it."""
    rule = _RULE.search(text) if "|" in text else None
    if rule is None:
        return None
    before, _, head = text[: rule.start()].rstrip("\n").rpartition("\n")
    if rule[0].lstrip().startswith("|") and head.count("|") == rule[0].count("|"):
        lead, bar, head = head.partition("|")
        before, head = f"{before}\n{lead}", bar + head
    lines = text[rule.end() :].lstrip("\n").split("\n")
    length = next((n for n, line in enumerate(lines) if "|" not in line), len(lines))
    rows = [_cells(line) for line in lines[:length] if not _RULE.match(line)]
    return tuple(_cells(head)), rows, "\n".join([before, "\n#", *lines[length:]])


def _cells(line: str) -> Sequence[str]:
    parts = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    return [
        re.sub(r"<br ?/?>", " ", part).replace("\\|", "|").replace("**", "").strip(" `\t")
        for part in parts
    ]
