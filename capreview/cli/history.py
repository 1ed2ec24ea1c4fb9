"""`capreview history`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    json_option,
    name,
)
from capreview.cli.output import (
    diff_lines,
    echo,
    print_json,
)
from capreview.core.errors import Refusal
from capreview.core.words import quoted
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
@click.argument("clip")
@click.option("--model", type=name, help="Only this model's caption.")
@click.option("--reply", is_flag=True, help="Print the raw replies that the captions came from.")
@json_option
def history(study: Path, clip: str, model: str | None, reply: bool, as_json: bool) -> None:
    """Show every revision of every review of CLIP's captions, and which one counts."""
    from capreview.study.parts.team import pass_name

    with Study.open_work(study) as opened:
        failed = opened.captions.failed_replies(clip, model) if reply else []
        try:
            found = [
                (each, opened.captions.history(each))
                for each in opened.captions.of_clip(clip, model)
            ]
        except Refusal:
            if not failed:
                raise
            found = []
        replies = [
            (each.model or "", text) for each, _ in found for text in opened.captions.replies(each)
        ]
    if reply:
        _print_replies(replies + failed, as_json)
        return
    if as_json:
        print_json([event.record(caption) for caption, events in found for event in events])
        return
    for caption, events in found:
        for which in caption.passes:
            named = f"{caption.clip} by {caption.model or 'an unnamed model'}"
            echo(f"{named}, {which} ({pass_name((caption.id, which))})")
            for event in (event for event in events if event.saved.which is which):
                note = f" {quoted(event.saved.review.note, 300)}" if event.saved.review.note else ""
                echo(f"  {event.at}  {event.heading}{note}")
                for doubt in event.saved.review.unsure:
                    echo(f"      ? {doubt}")
                for line in diff_lines(event.repairs):
                    echo(line)


def _print_replies(replies: list[tuple[str, str]], as_json: bool) -> None:
    """Where there are several models, each is named on stderr, so a pipe gets only replies."""
    if as_json:
        print_json([text for _, text in replies])
        return
    several = len({model for model, _ in replies}) > 1
    for number, (model, text) in enumerate(replies):
        if number:
            echo()
        if several:
            echo(f"── {model} ──", err=True)
        echo(text)
    if not replies:
        echo("None was kept.")
