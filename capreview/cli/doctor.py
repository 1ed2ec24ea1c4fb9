"""`capreview doctor`."""

from __future__ import annotations

from dataclasses import asdict

import click

from capreview.cli.options import (
    json_option,
)
from capreview.cli.output import (
    echo,
    print_json,
)
from capreview.core.version import VERSION


@click.command()
@click.option("--probe", hidden=True)
@json_option
def doctor(probe: str | None, as_json: bool) -> None:
    """Say what works on this computer, and how to mend the rest."""
    from capreview.gui.checkup import PROBES, checkup

    if probe in PROBES:
        print_json(asdict(PROBES[probe]()))
        return
    checks = checkup()
    if as_json:
        print_json({"version": VERSION, "checks": {n: asdict(c) for n, c in checks.items()}})
        return
    echo(f"capreview {VERSION}")
    for name, check in checks.items():
        echo(f"{'ok ' if check.ok else 'NO '} {name:<9} {check.found}")
        if check.mend:
            echo(f"{'':<13} To mend: {check.mend}")
