"""Tables for a terminal, in which a user's text is never taken for markup."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from capreview.core.words import printable


class Printable:
    """Draws something with a sign in place of each control character in its text."""

    def __init__(self, renderable: RenderableType) -> None:
        self._renderable = renderable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for segment in console.render(self._renderable, options):
            yield segment._replace(text=printable(segment.text))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """A table to print, with its first column to the left and the others to the right."""
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(headings):
        made.add_column(Text(heading), justify="right" if place else "left", overflow="fold")
    for row in rows:
        made.add_row(*(Text(printable(cell)) for cell in row))
    return made
