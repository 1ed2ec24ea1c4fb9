"""`capreview reference draft`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from capreview.cli.options import PATH
from capreview.cli.output import echo, progress_bar, warn
from capreview.cli.runs import refuse_if_unfinished, run_bar
from capreview.cli.server_options import cancellable, server_options
from capreview.core.errors import BadValue, Refusal
from capreview.servers.asking.options import ServerOptions

if TYPE_CHECKING:
    from capreview.scoring.omnicap.references.drafting.order import DraftOrder, NamedModel

MOST_REWRITERS = 5
_FURTHER = "NAME[@URL]"


@click.command()
@click.option("--clips", type=PATH, required=True, metavar="DIR", help="The videos.")
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="Made or added to.")
@server_options
@click.option("--evaluator", multiple=True, metavar=_FURTHER, help="Each must approve each round.")
@click.option("--rewriter", multiple=True, metavar=_FURTHER, help="Each rewords each round.")
@click.option("--chooser", metavar=_FURTHER, help="Picks the best wording; --model unless told.")
@click.option("--other-key-env", metavar="NAME", help="The variable with the key for each @URL.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the first N clips.")
@click.option("--retry-failed", is_flag=True, help="Ask again where the models failed.")
@click.option("--dry-run", is_flag=True, help="Say what would be sent, and send nothing.")
def draft(
    clips: Path,
    output: Path,
    model: str,
    server: ServerOptions,
    evaluator: tuple[str, ...],
    rewriter: tuple[str, ...],
    chooser: str | None,
    other_key_env: str | None,
    limit: int | None,
    retry_failed: bool,
    dry_run: bool,
) -> None:
    """Have a model draft a reference for each clip, for a person to correct.

    The key comes from CAPREVIEW_API_KEY, and goes only to the first server that accepts it. Each
    reply is kept in FILE.replies as it arrives, and the same command carries on from there.
    """
    from capreview.scoring.omnicap.references.drafting.order import DraftOrder, NamedModel
    from capreview.scoring.omnicap.references.drafting.plan import forecast_drafts, plan_drafts

    if chooser and not rewriter:
        raise click.UsageError("--chooser picks among rewordings, so it needs a --rewriter.")
    if len(rewriter) > MOST_REWRITERS:
        raise click.UsageError(f"Name at most {MOST_REWRITERS} with --rewriter.")
    writer = NamedModel(model, server)
    order = DraftOrder(
        clips,
        output,
        writer,
        evaluators=_further(writer, other_key_env, "--evaluator", *evaluator),
        rewriters=_further(writer, other_key_env, "--rewriter", *rewriter),
        chooser=_further(writer, other_key_env, "--chooser", chooser)[0] if chooser else None,
        limit=limit,
        retry_failed=retry_failed,
    )
    if dry_run:
        plan = plan_drafts(order)
        with progress_bar("Counting") as progress:
            told = forecast_drafts(plan, progress)
        warn(plan.warnings)
        echo(f"{output}: {told} {plan.done_before}".strip())
    else:
        _run(order)


def _further(writer: NamedModel, key_env: str | None, option: str, *names: str) -> list[NamedModel]:
    try:
        return list(dict.fromkeys(writer.colleague(name, key_env) for name in names))
    except BadValue as cause:
        raise click.BadParameter(str(cause), param_hint=option) from None


def _run(order: DraftOrder) -> None:
    from capreview.scoring.omnicap.references.checking import standing
    from capreview.scoring.omnicap.references.drafting.plan import plan_drafts
    from capreview.scoring.omnicap.references.drafting.run import DraftRun
    from capreview.servers.asking.lock import run_lock

    with run_lock(order.output):
        plan = plan_drafts(order)
        warn(plan.warnings)
        with run_bar("Drafting") as told, cancellable() as cancel:
            run = DraftRun(plan, cancel)
            tally = run.run(told)
    warn(tally.warnings)
    echo(f"{order.output}: {run.summary()} {plan.done_before}".strip())
    for line in (*run.details(), *standing(run.drafted)):
        echo(line)
    refuse_if_unfinished(tally, "drafted")
    if run.failed:
        raise Refusal(f"The replies are in {plan.journal.path}. --retry-failed asks again.")
    if not (run.drafted or plan.present):
        raise Refusal(f"{order.clips}: no clip could be sent.")
