"""Single values of a record, each checked and named when it is wrong."""

import re
from datetime import date
from typing import Any

from capreview.core.errors import BadValue
from capreview.core.model.clip import VIDEO_ENDINGS, clip_folder, clip_key, without_signature
from capreview.core.model.identity import tidy_name
from capreview.core.words import quoted
from capreview.formats.parsing.origins import is_prose

LONGEST_TEXT = 100_000
_SPOILT_ID = re.compile(r"#\D{2,12}[?!]|#DIV/0!|#N/A|-?\d(?:[.,]\d+)?[Ee]\+\d+")


def text_of(value: Any, what: str) -> str:
    """The value as text that can be stored. `what` names it in the error."""
    if not isinstance(value, str):
        cause = "is missing" if value is None else f"{quoted(value)} is not text"
        raise BadValue(f"the {what} {cause}.")
    if len(value) > LONGEST_TEXT:
        raise BadValue(f"the {what} is over {LONGEST_TEXT:,} characters long.")
    try:
        value.isascii() or value.encode()
    except UnicodeEncodeError:
        raise BadValue(f"the {what} holds half of a Unicode character.") from None
    return value


def name_of(value: Any, what: str) -> str:
    """The value as a tidied name. A whole number will do."""
    try:
        return tidy_name(text_of(str(value) if type(value) is int else value, "name"))
    except BadValue as cause:
        raise BadValue(str(cause).replace("the name", f"the {what}", 1)) from None


def clip_of(value: Any) -> str:
    """The key of the clip that the value names."""
    if value is None:
        raise BadValue("the clip is missing.")
    if isinstance(value, date) or _SPOILT_ID.fullmatch(str(value)):
        raise BadValue(
            f"the clip {quoted(value)} is what a spreadsheet made of its id. Take the ids from the "
            "original file, and open that column as text."
        )
    key = clip_key(text_of(str(value) if type(value) is int else value, "clip"))
    if not key:
        raise BadValue("the clip is empty.")
    return key


def is_video_name(value: Any) -> bool:
    """Whether a value is the name or the address of a video's file."""
    if not isinstance(value, str) or len(value := without_signature(value)) > 1000:
        return False
    stem, _, ending = value.rpartition("/")[2].rpartition(".")
    return bool(stem) and ending.lower() in VIDEO_ENDINGS and not is_prose(stem)


def folder_of(value: Any) -> str:
    """The folder in a clip's name, if it has one."""
    has_one = isinstance(value, str) and ("/" in value or "\\" in value)
    return clip_folder(value) if has_one else ""


def position_of(value: Any, what: str) -> int:
    """A whole number, which tables and data frames may have turned from 2 into 2.0 or "2"."""
    if written := re.fullmatch(r"(-?[0-9]{1,9})(\.0+)?", str(value).strip()):
        return int(written[1])
    raise BadValue(f"the {what} {quoted(value)} is not a whole number.")


def flag_of(value: Any, what: str) -> bool:
    """True or false, however it is spelt. A missing value is false."""
    word = str(value).strip().lower()
    if word not in ("true", "yes", "1", "false", "no", "0", "none", ""):
        raise BadValue(f"{what} is {quoted(value)}. Write true or false.")
    return word in ("true", "yes", "1")
