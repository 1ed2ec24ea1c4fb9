"""`capreview check`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    json_option,
)
from capreview.cli.output import (
    echo,
    print_json,
    progress_bar,
    show_table,
    warn,
)
from capreview.cli.reading_options import reading_options
from capreview.core.words import count, listed, quoted
from capreview.formats.options import Options

MOST_FILES = 20


@click.command()
@click.argument("captions", type=PATH, nargs=-1, required=True)
@click.option("--clips", type=PATH, multiple=True, metavar="DIR", help="Check against these too.")
@reading_options
@json_option
def check(
    captions: tuple[Path, ...], clips: tuple[Path, ...], options: Options, as_json: bool
) -> None:
    """Say what caption files hold and what is odd about them. Writes nothing."""
    from capreview.formats.inputs import checking

    with progress_bar("Measuring") as progress:
        done = checking.check(captions, lambda _: options, clips, progress)
    warn(done.findings.all_warnings())
    if as_json:
        print_json(done.record())
    elif done.files:
        for file in done.files[:MOST_FILES]:
            echo(f"{file.source.path}: {file.understood}")
            for first in [w for caption in file.captions[:1] for w in caption.windows[:1]]:
                echo(f"  It begins {first.span} {quoted(first.text)}")
        if rest := done.files[MOST_FILES:]:
            echo(f"And {count(len(rest), 'more file')}, which --json lists.")
        show_table(
            ["Model", *map(str.capitalize, checking.COUNTS)],
            [[m, *(f"{n:,}" for n in tally.values())] for m, tally in done.models.items()],
        )
        for hint in done.hints:
            where = "overview" if hint.start is None else f"{hint.start:g} to {hint.end:g} s"
            echo(f"Hint: {hint.clip} by {hint.model}, {where}: {hint.hint}.")
        if missing := done.missing_clips:
            echo(f"No file was found for {count(len(missing), 'clip')}: {listed(missing)}.")
    if problems := done.findings.problems:
        raise done.findings.refusal(f"{count(len(problems), 'record')} would stop an import.")
