"""Commands that settle disputes, and show how a caption's verdict came about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from capreview.cli.common import PATH, json_option, name, print_json
from capreview.cli.windows import player_option, start_app
from capreview.errors import Refusal
from capreview.model.caption import Pass
from capreview.words import count, quoted

if TYPE_CHECKING:
    from capreview.model.repairs import Rewrite
    from capreview.store.contents import Contents, PassKey

SHORT_ID = 8


@click.command()
@click.argument("study", type=PATH)
@click.option("--reviewer", "lead", type=name, help="Your name, for the rulings.")
@click.option("--list", "listing", is_flag=True, help="Print the disputes, with no window.")
@click.option("--take", type=(str, name), metavar="DISPUTE REVIEWER", help="Rule for a reviewer.")
@click.option("--withdraw", metavar="DISPUTE", help="Take a ruling back.")
@json_option
@player_option
def adjudicate(
    study: Path,
    lead: str | None,
    listing: bool,
    take: tuple[str, str] | None,
    withdraw: str | None,
    as_json: bool,
    player: str | None,
) -> None:
    """Settle the passes on which reviewers differ, blind to the model."""
    from capreview.model.review import WITHDRAWN
    from capreview.reviewing.adjudication import rule
    from capreview.store.contents import Contents
    from capreview.store.file import StudyFile

    with StudyFile.open(study) as file:
        contents = Contents(file)
        if listing or as_json:
            _list_disputes(contents, as_json)
            return
        if dispute := take[0] if take else withdraw:
            key = _find(contents, dispute)
            stands = contents.standings[key]
            wanted = contents.roster.name_of(contents.roster.person_named(take[1])) if take else ""
            taken = [saved.review for saved in stands.verdicts if saved.reviewer == wanted]
            if not (taken if take else stands.counted.is_ruling):
                what = f"verdict by {quoted(take[1])}" if take else "ruling"
                raise Refusal(f"{study}: there is no {what} on {dispute}.")
            by = lead or file.local("lead") or "lead"
            with file.transaction():
                rule(file, contents.captions[key[0]], key[1], by, taken[0] if take else WITHDRAWN)
            click.echo(f"{dispute}: {f'ruled for {wanted}' if take else 'ruling withdrawn'}.")
            return
    app = start_app(player)
    app.adjudicate(study, lead)
    app.run()


@click.command()
@click.argument("study", type=PATH)
@click.argument("clip")
@click.option("--model", type=name, help="Only this model's caption.")
@click.option("--reply", is_flag=True, help="Print the raw replies that the captions came from.")
@json_option
def history(study: Path, clip: str, model: str | None, reply: bool, as_json: bool) -> None:
    """Show every revision of every review of CLIP's captions, and which one stands."""
    from capreview.store.contents import Contents
    from capreview.store.file import StudyFile
    from capreview.study.status import history as past
    from capreview.study.team.packs import study_at

    with StudyFile.open(study_at(study)) as file:
        contents = Contents(file)
        found = [(c, past.history(contents, c)) for c in past.captions_of(contents, clip, model)]
        replies = [text for caption, _ in found for text in contents.replies_of(caption.id)]
    if reply:
        print_json(replies) if as_json else click.echo("\n\n".join(replies) or "None was kept.")
        return
    if as_json:
        print_json([event.record(caption) for caption, events in found for event in events])
        return
    for caption, events in found:
        for which in caption.passes:
            named = f"{caption.clip} by {caption.model or 'an unnamed model'}"
            click.echo(f"{named}, {which} ({_name_of((caption.id, which))})")
            for event in (event for event in events if event.saved.which is which):
                note = f" {quoted(event.saved.review.note, 300)}" if event.saved.review.note else ""
                click.echo(f"  {event.at}  {event.heading}{note}")
                for line in _diff_lines(event.rewrites):
                    click.echo(line)


def _name_of(key: PassKey) -> str:
    return f"{key[0][:SHORT_ID]}-{key[1]}"


def _find(contents: Contents, dispute: str) -> PassKey:
    found = [key for key in contents.standings if _name_of(key) == dispute.strip().lower()]
    if len(found) != 1:
        raise Refusal(
            f"{contents.file.path}: {quoted(dispute)} names no one reviewed pass. Copy a name like "
            f"3fa85f64-{Pass.OVERVIEW} from --list."
        )
    return found[0]


def _list_disputes(contents: Contents, as_json: bool) -> None:
    from capreview.model.repairs import rewrites
    from capreview.reviewing.adjudication import open_disputes
    from capreview.study.status.history import rewrite_record

    records, lines = [], []
    for key in sorted(open_disputes(contents), key=lambda k: (contents.live[k[0]].clip, k)):
        caption, stands = contents.captions[key[0]], contents.standings[key]
        stale = stands.counted.is_ruling
        lines.append(f"{_name_of(key)}  {caption.clip}" + (" (ruled before)" if stale else ""))
        reviews = []
        for saved in stands.verdicts:
            texts = rewrites(caption.originals(key[1]), saved.review)
            lines += [f"  {saved.reviewer}: {saved.review.outcome}", *_diff_lines(texts)]
            repairs = list(map(rewrite_record, texts))
            reviews.append(
                {"reviewer": saved.reviewer, "outcome": saved.review.outcome, "repairs": repairs}
            )
        place = {"dispute": _name_of(key), "clip": caption.clip, "pass": key[1]}
        records.append(place | {"stale_ruling": stale, "reviews": reviews})
    if as_json:
        print_json(records)
    else:
        click.echo("\n".join([*lines, f"{count(len(records), 'pass', 'passes')} to settle."]))


def _diff_lines(texts: Sequence[Rewrite]) -> Iterator[str]:
    from capreview.edits.diff import Fate, word_diff

    marks = {Fate.KEPT: "{}", Fate.REMOVED: "[-{}-]", Fate.INSERTED: "{{+{}+}}"}
    for each in texts:
        diff = "".join(marks[s.fate].format(s.text) for s in word_diff(each.before, each.after))
        about = "; ".join(filter(None, [each.times, ", ".join(each.modes)]))
        yield f"      {' '.join(diff.split())}" + (f"  ({about})" if about else "")
