"""A caption that is one text, in a JSON string or a table's cell."""

import re
from collections.abc import Callable

from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.values import text_of
from capreview.formats.shapes.json_windows import is_window

ReadReply = Callable[[str, str], ParsedCaption]
"""Reads a model's reply, given its place and its text."""
_HAS_TIMES = r"""(?s)\s*(?:```|<think|[\[{]\s*["'\[{])|.*?\d:\d\d.*?\d:\d\d.*?\d:\d\d"""
_RANGES = (
    r"(?is)(?:[^\n]*+\n\s*+)?\W{0,4}(?:from |between )?\d[\d:.]*+\w{0,7} ?(?:-|–|to|and) ?"
    r"\d[\d:.]*+ ?(?:s\b|sec|[:,\]*])"
)


def has_own_times(text: str) -> bool:
    """Whether a text is a timeline, or a reply that holds one, and so no one window's."""
    return bool(
        re.match(_HAS_TIMES, text[:2000]) or is_window(text, ()) or re.match(_RANGES, text[:2000])
    )


def text_caption(place: str, text: str, read_reply: ReadReply) -> ParsedCaption:
    """The text as an overview, or as a reply if it plainly is one."""
    if re.match(_HAS_TIMES, text[:2000]) or is_window(text, ()):
        return read_reply(place, text)
    return ParsedCaption(place, overview=text_of(text, "caption"))
