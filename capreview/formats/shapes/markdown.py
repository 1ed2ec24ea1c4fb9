"""Markdown tables, as models write them."""

import re
from collections.abc import Sequence
from typing import Any

from capreview.errors import BadValue
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.columns import VAGUE, columns_of, plain
from capreview.formats.shapes.table_rows import add_window

_RULE = re.compile(r"^[ \t]*+\|?[ \t:]*+-{2,}+[ \t:]*+\|[ \t:|-]*+$", re.M)


def is_markdown(text: str) -> bool:
    """Whether the text has the rule that goes under a Markdown table's header."""
    return "|" in text and _RULE.search(text, 0, 100_000) is not None


def markdown_table(place: str, text: str, options: Options) -> tuple[ParsedCaption, str] | None:
    """A reply's table as a caption, and the text around it. None if it has no such table."""
    rule = _RULE.search(text) if "|" in text else None
    if rule is None:
        return None
    before, _, head = text[: rule.start()].rstrip("\n").rpartition("\n")
    lines = text[rule.end() :].lstrip("\n").split("\n")
    length = next((n for n, line in enumerate(lines) if "|" not in line), len(lines))
    header, rows = (
        tuple(_cells(head)),
        [_cells(line) for line in lines[:length] if not _RULE.match(line)],
    )
    columns = columns_of(header, tuple(options.columns.items()))
    if not columns.timed:
        return None
    if (clip := columns.at.get("clip")) is not None and plain(header[clip]) not in VAGUE["clip"]:
        keys = {row[clip] for row in rows if len(row) == len(header)}
        if len(keys) > 1 and not all(map(str.isdigit, keys)):
            raise BadValue("this Markdown table is about several clips. Save it as CSV.")
    timing = {
        role: n for role in ("start", "end", "time") if (n := columns.place(role)) is not None
    }
    # A model's table has whatever columns it likes, and all of them are what it said.
    told = [
        n
        for n in range(len(header))
        if n not in timing.values()
        and n != columns.at.get("duration")
        and not all(n >= len(row) or re.fullmatch(r"(?:\w+ )?#?\d*\.?", row[n]) for row in rows)
    ]
    told = [columns.at["text"]] if "text" in options.columns and "text" in columns.at else told
    caption = ParsedCaption(place, unit=columns.unit)
    for cells in rows:
        row: dict[str, Any] = {role: cells[n] for role, n in timing.items() if n < len(cells)}
        extra = range(len(header), len(cells))
        row["text"] = " | ".join(cells[n] for n in (*told, *extra) if n < len(cells) and cells[n])
        add_window(caption, row, timing, place)
    caption.spans = [span._replace(place=None) for span in caption.spans]
    return caption, "\n".join([before, "\n#", *lines[length:]])


def _cells(line: str) -> Sequence[str]:
    parts = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    return [
        re.sub(r"<br ?/?>", " ", part).replace("\\|", "|").replace("**", "").strip(" `\t")
        for part in parts
    ]
