"""`capreview settings`."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    SHARE,
    json_option,
    name,
    rate,
)
from capreview.cli.output import (
    echo,
    print_json,
    warn,
)
from capreview.cli.reading_options import encoding_option
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
@click.option("--margin", type=rate, help="Less repair than this is not worth finding (0.2).")
@click.option("--critical", type=SHARE, help="Retention below this is critical (0.55).")
@click.option("--moderate", type=SHARE, help="Retention below this is moderate (0.85).")
@click.option("--guidelines", type=PATH, metavar="FILE", help="Plain text for the reviewers.")
@encoding_option
@click.option(
    "--hide-severity/--show-severity", default=None, help="From reviewers, who see it on saving."
)
@click.option("--camera-lane/--no-camera-lane", default=None, help="In the window pass.")
@click.option("--mode", type=(name, name), metavar="ID LABEL", help="Rename or add a failure mode.")
@click.option("--definition", help="Of that mode.")
@click.option("--example", help="Of that mode.")
@click.option("--title", help="Of the report.")
@click.option("--description", help="What the study is for, to head the report.")
@click.option("--price", type=(name, str), multiple=True, metavar="MODEL X", help="Of a caption.")
@click.option("--currency", metavar="SIGN", help="Of the prices, such as € or USD.")
@click.option("--latency", type=(name, str), multiple=True, metavar="MODEL X", help="In seconds.")
@json_option
def settings(
    study: Path,
    margin: float | None,
    guidelines: Path | None,
    encoding: str | None,
    mode: tuple[str, str] | None,
    definition: str | None,
    example: str | None,
    title: str | None,
    description: str | None,
    price: tuple[tuple[str, str], ...],
    currency: str | None,
    latency: tuple[tuple[str, str], ...],
    as_json: bool,
    **given: float | bool | None,
) -> None:
    """Show or change the failure modes, guidelines and thresholds, which travel in packs.

    The margin, title, description, prices and latencies are for the report, and are in no pack.
    """
    from capreview.core.model.modes import Mode
    from capreview.formats.findings import Findings
    from capreview.formats.parsing.text import read_text
    from capreview.study.parts.team import with_amounts, with_mode

    if mode is None and (definition or example):
        raise click.UsageError("--definition and --example go with --mode.")
    limits = {
        key: value for key in ("critical", "moderate") if (value := given.pop(key)) is not None
    }
    with Study.open(study) as opened, opened.as_one_change():
        new = opened.settings
        new = replace(new, **{k: bool(v) for k, v in given.items() if v is not None})  # type: ignore[arg-type]
        new = replace(new, thresholds=replace(new.thresholds, **limits))
        if guidelines:
            findings = Findings()
            new = replace(new, guidelines=read_text(guidelines, findings, encoding).strip())
            warn(findings.all_warnings())
        if mode:
            old = next((each for each in new.modes if each.id == mode[0]), Mode(*mode))
            new = with_mode(new, Mode(*mode, definition or old.definition, example or old.example))
        new = replace(
            new,
            margin=new.margin if margin is None else margin,
            title=new.title if title is None else " ".join(title.split()),
            description=new.description if description is None else description.strip(),
            prices=with_amounts(new.prices, dict(price), "price"),
            currency=new.currency if currency is None else currency.strip(),
            latencies=with_amounts(new.latencies, dict(latency), "latency"),
        )
        opened.team.configure(new)
    if as_json:
        print_json(asdict(new))
        return
    echo(f"A model is good enough once no other can need {100 * new.margin:g}% less repair.")
    echo(f"Critical below {new.thresholds.critical:g}, moderate below {new.thresholds.moderate:g}.")
    echo(f"Reviewers {'do not see' if new.hide_severity else 'see'} the severity.")
    echo(f"Their Camera lane is {'on' if new.camera_lane else 'off'}.")
    for place, each in enumerate(new.modes, 1):
        echo(f"  {place} {each.id}: {each.label}. {each.definition}")
    echo(f"Guidelines: {new.guidelines or 'none of its own.'}")
    about = {"Title": new.title, "Description": new.description, "Currency": new.currency}
    for label, amounts in (("Prices", new.prices), ("Latencies", new.latencies)):
        about[label] = ", ".join(f"{model} {amount:g}" for model, amount in amounts.items())
    for label, text in about.items():
        if text:
            echo(f"{label}: {text}")
