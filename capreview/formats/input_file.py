"""A caption file as each format's module is given it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from capreview.core.errors import BadValue
from capreview.core.words import listed, quoted
from capreview.formats.options import Options

_CHAT_TOKEN = re.compile(
    r"<\|(channel|im_start|start_header_id|user|assistant)\|>|\[/(THINK|INST)\]"
)


class InputFile(NamedTuple):
    """A file's content, with what its name and the user say about it."""

    path: Path
    options: Options
    text: str = ""
    """The decoded content, with every line end as a newline."""
    binary: bytes = b""
    """The raw content, in place of `text`, for a file that begins with a format's signature."""
    named_as_structured: bool = False
    """Whether the file's ending is that of a format, and never that of prose."""

    @property
    def named_as_csv(self) -> bool:
        """Whether the file's ending promises text with separators."""
        return self.path.suffix.lower() in (".csv", ".tsv")

    @property
    def first_line(self) -> str:
        return self.text.strip().partition("\n")[0]

    def unrecognised(self) -> BadValue:
        """The error for a file in no format, or not in the one that `--kind` names."""
        first = quoted(self.first_line, 100)
        return BadValue(
            f"it begins {first}, and is not JSON, subtitles or a table with a known header. Name a "
            "table's columns with --column text=NAME, and any --column start=NAME, or use "
            "--kind reply if this is a model's reply."
        )


def unknown_header(header: Sequence[str]) -> BadValue:
    """The error for a table whose columns have none of the usual names."""
    names = listed(map(quoted, filter(None, header)), 20) or "unnamed"
    return BadValue(
        f"its columns are {names}, which are not known. Name them with --column text=NAME, and any "
        "--column clip=NAME, --column start=NAME and --column end=NAME."
    )


def has_reply_markup(text: str) -> bool:
    """Whether there is a code fence, a model's thinking or a chat's token, as in a reply."""
    return "```" in text or "</think" in text or bool(_CHAT_TOKEN.search(text[:100_000]))
