"""`capreview caption`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from capreview.cli.options import PATH, base_option
from capreview.cli.output import echo, progress_bar, warn
from capreview.cli.runs import refuse_if_unfinished, run_bar
from capreview.cli.server_options import cancellable, server_options
from capreview.core.errors import Refusal
from capreview.servers.asking.options import ServerOptions
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.servers.asking.captions import CaptionOrder


@click.command()
@click.argument("study", type=PATH)
@click.option(
    "--clips", type=PATH, multiple=True, required=True, metavar="DIR", help="Videos or pictures."
)
@server_options
@click.option("--prompt", type=PATH, metavar="FILE", help="In place of `capreview prompt`'s.")
@click.option("--structured", is_flag=True, help="Ask for OmniCapBench's form.")
@click.option("--each-window", is_flag=True, help="Divide at the cuts, and ask about each part.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the first N clips.")
@click.option("--retry-failed", is_flag=True, help="Ask again where the model failed.")
@base_option
@click.option("--dry-run", is_flag=True, help="Say what would be sent, and send nothing.")
def caption(
    study: Path,
    clips: tuple[Path, ...],
    model: str,
    server: ServerOptions,
    prompt: Path | None,
    structured: bool,
    each_window: bool,
    limit: int | None,
    retry_failed: bool,
    base: str | None,
    dry_run: bool,
) -> None:
    """Ask a model for a caption of each clip, and add them to STUDY, creating it if need be.

    The key comes from CAPREVIEW_API_KEY, and goes only to the first server that accepts it. Each
    reply is kept as it arrives, and the same command carries on from where it stopped.
    """
    from capreview.servers.asking.captions import CaptionOrder, prompt_in
    from capreview.study.parts.captioning import forecast

    if structured and each_window:
        raise click.UsageError("--structured asks for times, so it cannot go with --each-window.")
    words, doubts = prompt_in(prompt) if prompt else (None, [])
    warn(doubts)
    order = CaptionOrder(
        clips, model, server, words, structured, each_window, limit, retry_failed, base
    )
    with Study(study) as opened:
        if dry_run:
            plan = opened.captioning.plan(order, even_if_running=True)
            with progress_bar("Counting") as progress:
                told = forecast(plan, progress)
            warn(plan.warnings)
            echo(f"{told} {plan.done_before}".strip())
        else:
            _run(opened, order)


def _run(study: Study, order: CaptionOrder) -> None:
    from capreview.study.parts.captioning import caption_summary

    with study.captioning.locked_plan(order) as plan:
        warn(plan.warnings)
        with run_bar("Captioning") as told, cancellable() as cancel:
            tally = study.captioning.run(plan, cancel, told)
    warn(tally.warnings)
    if study.path.exists():
        echo(f"{study.path}: {caption_summary(tally)} {plan.done_before}".strip())
    if tally.failures or plan.failed:
        echo("--retry-failed asks again where the model failed.")
    refuse_if_unfinished(tally, "captioned")
    if not (tally.added or tally.failures or plan.done_before):
        raise Refusal(f"{study.path}: no clip could be sent.")
