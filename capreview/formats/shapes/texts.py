"""A caption that is one text, in a JSON string or a table's cell."""

import re
from collections.abc import Callable

from capreview.formats.parsed import ParsedCaption
from capreview.formats.shapes.windows import is_window

ReadReply = Callable[[str, str], ParsedCaption]
"""Reads a model's reply, given its place and its text."""
_HAS_TIMES = r"""(?s)\s*(?:```|<think|[\[{]\s*["'\[{])|.*?\d:\d\d.*?\d:\d\d.*?\d:\d\d"""
_RANGES = (
    r"(?is)(?:[^\n]*+\n\s*+)?\W{0,4}(?:from |between )?\d[\d:.]*+\w{0,7} ?(?:-|–|to|and) ?"
    r"\d[\d:.]*+ ?(?:s\b|sec|[:,\]*])"
)


def is_timeline(text: str) -> bool:
    """Whether a text is plainly a reply with windows, whatever its field is called."""
    return bool(re.match(_HAS_TIMES, text[:2000])) or is_window(text)


def has_own_times(text: str) -> bool:
    """Whether a text is a timeline, or a reply that holds one, and so no one window's."""
    return is_timeline(text) or bool(re.match(_RANGES, text[:2000]))
