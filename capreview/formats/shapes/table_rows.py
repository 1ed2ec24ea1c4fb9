"""A table's row as a window, or as several where its cells are lists."""

from contextlib import suppress
from typing import Any

from capreview.errors import BadValue
from capreview.formats.parsed import ParsedCaption, Span
from capreview.formats.parsing.json_text import loose_values
from capreview.formats.parsing.paths import item_of
from capreview.formats.parsing.times import ends_of
from capreview.formats.parsing.values import text_of


def add_window(caption: ParsedCaption, row: dict[str, Any], at: dict[str, int], place: str) -> None:
    """Add a row's window and any overview to a caption. `at` has the table's roles."""
    if "overview" in row:
        overview = cell_text(row["overview"], "overview")
        if caption.overview not in (None, overview):
            raise BadValue("an earlier row gives this caption another overview.")
        caption.overview = overview
        if not {"start", "end", "time", "text"} & row.keys():
            return
    start, end = (row.get("start"), None) if "start" in at else ends_of(row.get("time"))
    if "end" in at:
        end = row.get("end", "")
    lasts = row.get("duration") if end is None else None
    caption.spans.append(
        Span(start, end, cell_text(row.get("text", ""), "text"), place, False, lasts)
    )


def cell_text(cell: Any, what: str) -> str:
    """A cell of any type as trimmed text."""
    return text_of(cell if isinstance(cell, str) else str(cell), what).strip()


def unpacked(cell: Any) -> Any:
    """The list or object that a data frame wrote into a cell, or else the cell."""
    if isinstance(cell, str) and cell[:1] in "[{(" and cell.rstrip()[-1:] in "]})":
        with suppress(BadValue):
            values, rest = loose_values(cell)
            return cell if rest.strip() or len(values) != 1 else values[0]
    return cell


def sole(cell: Any) -> Any:
    """The text that a cell's list of one stands for, or else the cell."""
    listed = isinstance(cell, str) and cell[:2] in ("['", '["')
    return item if listed and isinstance(item := item_of(unpacked(cell)), str) else cell


def windows_of(row: dict[str, Any]) -> list[dict[str, Any]]:
    """The row itself; or where its cells are lists, a row for each of their items."""
    role, text = "start" if "start" in row else "time", row.get("text", "")
    times = unpacked(cell) if str(cell := row.get(role))[:1] == "[" else None
    texts, ends = (unpacked(text), unpacked(row.get("end"))) if times else (None, None)
    several = (
        isinstance(times, list)
        and bool(times)
        and (
            isinstance(times[0], list)
            or (isinstance(texts, list) and (role == "start" or len(texts) == len(times)))
        )
    )
    if not (several and times):
        return [row if (own := sole(text)) is text else row | {"text": own}]
    texts = texts if isinstance(texts, list) else [text] * len(times)
    lists = {role: times, "text": texts} | ({"end": ends} if isinstance(ends, list) else {})
    if any(len(each) != len(times) for each in lists.values()):
        raise BadValue(f"there are {len(times):,} time ranges for {len(texts):,} sentences.")
    return [row | {key: each[n] for key, each in lists.items()} for n in range(len(times))]
