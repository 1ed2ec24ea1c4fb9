"""The options that name a model judge."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click

from capreview.cli.output import (
    progress_bar,
)

if TYPE_CHECKING:
    from capreview.servers.judge import Judge


def judge_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add them all to a command."""
    for option in (
        click.option(
            "--timeout",
            type=click.FloatRange(0.01, 86400),
            default=120.0,
            help="Seconds for an answer.",
        ),
        click.option("--jobs", type=click.IntRange(1, 64), default=4, help="Requests at a time."),
        click.option("--key-env", metavar="NAME", help="The variable with the judge's key."),
        click.option("--judge-model", metavar="NAME", help="The model to ask there."),
        click.option(
            "--judge", metavar="URL", help="An OpenAI-compatible server. Texts are sent to it."
        ),
    ):
        command = option(command)
    return command


@contextmanager
def opened_judge(
    judge: str | None, judge_model: str | None, jobs: int, timeout: float, key_env: str | None
) -> Iterator[Judge | None]:
    """The judge that the options name, if any, with a progress bar."""
    if bool(judge) != bool(judge_model):
        raise click.UsageError("--judge and --judge-model go together.")
    if not judge or not judge_model:
        yield None
        return
    from capreview.servers.judge import Judge

    with (
        progress_bar("Judging") as progress,
        closing(Judge(judge, judge_model, jobs, timeout, progress, key_env)) as opened,
    ):
        yield opened
