"""The argument types and the output that commands share."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from capreview.errors import BadValue
from capreview.model.identity import tidy_name

if TYPE_CHECKING:
    from rich.console import RenderableType

# Whether a file can be read is for the command to say, as a refusal and not as a wrong call.
PATH = click.Path(path_type=Path, readable=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


def name(value: str) -> str:
    try:
        return tidy_name(value)
    except BadValue as cause:
        raise click.BadParameter(str(cause)) from None


def names(value: str) -> list[str]:
    return [name(part) for part in value.split(",") if part.strip()]


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=1, allow_nan=False, default=str))


def show(renderable: "RenderableType") -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 120
    console.print(renderable)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from capreview.figures.terminal import table

    show(table(headings, rows))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error, and only where that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
