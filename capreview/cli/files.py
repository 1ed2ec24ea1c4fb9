"""The options for reading caption files, and the command that shows what they give."""

from __future__ import annotations

import codecs
import math
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from capreview.cli.common import PATH, json_option, name, print_json, progress_bar, show_table, warn
from capreview.formats.options import ROLES, TIME_UNITS, Options
from capreview.formats.registry import KINDS
from capreview.model.clip import clip_key
from capreview.words import count, listed, quoted

MOST_FILES = 20


def column(value: str) -> tuple[str, str]:
    role, _, title = value.partition("=")
    if role.strip().lower() not in ROLES or not title.strip():
        raise click.BadParameter(f"write ROLE=NAME, where the role is one of {', '.join(ROLES)}.")
    return role.strip().lower(), title.strip()


def encoding(value: str) -> str:
    try:
        b"".decode(value), "".encode(value)
        return codecs.lookup(value).name
    except LookupError:
        raise click.BadParameter(
            f"{quoted(value)} is not an encoding. Try utf-8 or cp1252."
        ) from None


def frame_rate(value: str) -> float:
    over, _, under = value.partition("/")
    rate = float(over) / (float(under or 1) or math.nan)
    if not 0 < rate < 1e6:
        raise click.BadParameter("give frames a second, such as 25 or 24000/1001.")
    return rate


encoding_option = click.option("--encoding", type=encoding, help="The files' encoding.")
_OPTIONS = (
    click.option("--model", type=name, help="The captions' model, or one of a file's several."),
    click.option("--clip", "key", type=name, metavar="KEY", help="Their clip, or one of several."),
    click.option("--time-unit", type=click.Choice(TIME_UNITS), help="What the times count."),
    click.option("--fps", type=frame_rate, help="For times in frames, with no clip at hand."),
    click.option(
        "--column", type=column, multiple=True, metavar="ROLE=NAME", help="As text=notes."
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


@click.command()
@click.argument("captions", type=PATH, nargs=-1, required=True)
@click.option("--clips", type=PATH, multiple=True, metavar="DIR", help="Check against these too.")
@reading_options
@json_option
def check(
    captions: tuple[Path, ...], clips: tuple[Path, ...], options: Options, as_json: bool
) -> None:
    """Say what caption files hold and what is odd about them. Writes nothing."""
    from capreview.errors import refuse_all
    from capreview.inputs import checking

    with progress_bar("Measuring") as progress:
        done = checking.check(captions, lambda _: options, clips, progress)
    warn(done.findings.all_warnings())
    if as_json:
        print_json(done.record())
    elif done.files:
        for file in done.files[:MOST_FILES]:
            click.echo(f"{file.source.path}: {file.understood}")
            for first in [w for caption in file.captions[:1] for w in caption.windows[:1]]:
                click.echo(f"  It begins {first.span} {quoted(first.text)}")
        if rest := done.files[MOST_FILES:]:
            click.echo(f"And {count(len(rest), 'more file')}, which --json lists.")
        show_table(
            ["Model", *map(str.capitalize, checking.COUNTS)],
            [[m, *(f"{n:,}" for n in tally.values())] for m, tally in done.models.items()],
        )
        for hint in done.hints:
            where = "overview" if hint.start is None else f"{hint.start:g} to {hint.end:g} s"
            click.echo(f"Hint: {hint.clip} by {hint.model}, {where}: {hint.hint}.")
        if missing := done.missing_clips:
            click.echo(f"No file was found for {count(len(missing), 'clip')}: {listed(missing)}.")
    if problems := done.findings.problems:
        raise refuse_all(problems, f"{count(len(problems), 'record')} would stop an import.")
