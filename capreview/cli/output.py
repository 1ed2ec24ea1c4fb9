"""What commands print, and where."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from capreview.core.words import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from capreview.core.model.repairs import Repair
    from capreview.study.parts.status import AttentionItem


def echo(text: object = "", err: bool = False) -> None:
    """Print a line. A caption or a reply in it cannot send the terminal an escape code."""
    click.echo(printable(str(text)), err=err)  # noqa: TID251


def warn(warnings: Iterable[str]) -> None:
    """Print each warning on standard error."""
    for warning in warnings:
        echo(f"Warning: {warning}", err=True)


def print_json(value: object) -> None:
    """Print a result for scripts."""
    echo(json.dumps(value, indent=1, allow_nan=False, default=str))


def show(renderable: RenderableType) -> None:
    """Print what rich can draw, taking none of its text for markup."""
    from rich.console import Console

    from capreview.core.figures.terminal import Printable

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 120
    console.print(Printable(renderable))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a table of words."""
    from capreview.core.figures.terminal import table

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


def print_attention(attention: list[AttentionItem]) -> None:
    """Print what needs the lead's attention, if anything does."""
    from capreview.study.parts.status import attention_lines

    if attention:
        echo("\n  ".join(["Needs attention:", *attention_lines(attention)]))
    if any(each.captions for each in attention):
        echo("`capreview reassign STUDY NAME` lists the captions in doubt, or hands them on.")


def marked_diff(before: str, after: str) -> str:
    """A correction on one line, with its removed and inserted words marked."""
    from capreview.core.edits.diff import Fate, word_diff

    marks = {Fate.KEPT: "{}", Fate.REMOVED: "[-{}-]", Fate.INSERTED: "{{+{}+}}"}
    diff = "".join(marks[run.fate].format(run.text) for run in word_diff(before, after))
    return " ".join(diff.split())


def diff_lines(texts: Sequence[Repair]) -> Iterator[str]:
    """A line for each repair, with its removed and inserted words marked."""
    for each in texts:
        about = "; ".join(filter(None, [each.times, ", ".join(each.modes)]))
        yield f"      {marked_diff(each.before, each.after)}" + (f"  ({about})" if about else "")
