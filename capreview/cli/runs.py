"""What `caption` and `reference draft` both show of a run."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from capreview.core.errors import Refusal

if TYPE_CHECKING:
    from capreview.servers.asking.runner import Told
    from capreview.servers.asking.tally import RunTally


@contextmanager
def run_bar(label: str) -> Iterator[Told]:
    """The clips done, the time left and the cost. On standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda tally: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = (label, BarColumn(), MofNCompleteColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda tally: bar.update(
            task, completed=tally.done, total=tally.clips, description=tally.outlook
        )


def refuse_if_unfinished(tally: RunTally, done: str) -> None:
    """`done` is what a finished clip has been, such as `captioned`."""
    if tally.fatal:
        raise Refusal(tally.fatal)
    if tally.unanswered or tally.held_back:
        raise Refusal(
            f"Not every clip was {done}, for the reasons above. "
            "The next run asks only about those that are left."
        )
    if tally.left:
        raise Refusal(f"Not every clip was {done}. Run the same command to carry on.")
