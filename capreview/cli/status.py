"""`capreview status`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    json_option,
)
from capreview.cli.output import (
    echo,
    print_attention,
    print_json,
    show_table,
)
from capreview.core.collector import collector_paused, keep_loaded_objects
from capreview.core.words import count


@click.command()
@click.argument("study", type=PATH)
@json_option
def status(study: Path, as_json: bool) -> None:
    """Give the pick so far, what to do next, and how far each reviewer and model has come."""
    with collector_paused():
        from capreview.study.status import tables
        from capreview.study.study import Study

        with Study.open_work(study) as opened:
            found, attention = opened.status.progress(), opened.status.attention()
            answer, sources = opened.status.decision(), opened.status.sources()
            keep_loaded_objects()  # The command is about to end.
    if as_json:
        data = asdict(found)
        data["attention"] = list(map(asdict, attention))
        for model, own in data["models"].items():
            own["state"] = answer.states.get(model, tables.CHECKPOINT)
        assumed = {"count": sources.number, "from": sources.basis, "text": str(sources)}
        print_json(data | {"decision": answer.as_data(), "sources": assumed})
        return
    echo(
        f"{count(found.clips, 'clip')}, {count(found.captions, 'caption')}, "
        f"{count(found.reviews, 'review')}"
        + (f", {count(found.to_settle, 'difference')} to settle." if found.to_settle else ".")
    )
    if found.models:
        echo(str(sources))
    if found.reviewers:
        show_table(tables.reviewer_headings(found), tables.reviewer_rows(found))
    if found.models:
        show_table(tables.model_headings(found), tables.model_rows(found, answer))
    print_attention(attention)
    echo("\n".join(["", *answer.lines()]))
