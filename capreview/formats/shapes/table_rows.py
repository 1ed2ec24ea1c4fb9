"""A table's row as a window."""

from typing import Any

from capreview.errors import BadValue
from capreview.formats.parsed import ParsedCaption, Span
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
