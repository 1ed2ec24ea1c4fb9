"""The options for reading caption files."""

from __future__ import annotations

import codecs
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from capreview.cli.options import name
from capreview.core.errors import BadValue
from capreview.core.model.clip import clip_key
from capreview.core.words import quoted
from capreview.formats.options import ROLES, TIME_UNITS, Options, frame_rate_of
from capreview.formats.registry import KINDS


def column(value: str) -> tuple[str, str]:
    """A role and the column that plays it, from `ROLE=NAME`."""
    role, _, title = value.partition("=")
    if role.strip().lower() not in ROLES or not title.strip():
        raise click.BadParameter(f"write ROLE=NAME, where the role is one of {', '.join(ROLES)}.")
    return role.strip().lower(), title.strip()


def encoding(value: str) -> str:
    """Python's name for a text encoding."""
    try:
        b"".decode(value), "".encode(value)
        return codecs.lookup(value).name
    except LookupError:
        raise click.BadParameter(
            f"{quoted(value)} is not an encoding. Try utf-8 or cp1252."
        ) from None


def frame_rate(value: str) -> float:
    """Frames a second, from a number or a fraction."""
    try:
        return frame_rate_of(value)
    except BadValue as cause:
        raise click.BadParameter(str(cause)) from None


encoding_option = click.option("--encoding", type=encoding, help="The files' encoding.")


_OPTIONS = (
    click.option("--model", type=name, help="The captions' model, or one of a file's several."),
    click.option("--clip", "key", type=name, metavar="KEY", help="Their clip, or one of several."),
    click.option("--time-unit", type=click.Choice(TIME_UNITS), help="What the times count."),
    click.option("--fps", type=frame_rate, help="For times in frames, with no clip at hand."),
    click.option(
        "--column",
        type=column,
        multiple=True,
        metavar="ROLE=NAME",
        help="As text=notes or clip=doc.video_id.",
    ),
    encoding_option,
    click.option("--kind", type=click.Choice(KINDS), help="Where the content does not tell."),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds them all, and hands them to the command as one `options`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        key, own = given.pop("key"), ("model", "time_unit", "fps", "encoding", "kind")
        rest = {each: given.pop(each) for each in own}
        options = Options(clip=key and clip_key(key), columns=dict(given.pop("column")), **rest)
        command(options=options, **given)

    found: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        found = option(found)
    return found
