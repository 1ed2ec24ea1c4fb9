"""The argument types and options that several commands share."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.core.errors import BadValue
from capreview.core.model.identity import split_names, tidy_name

# Whether a file can be read is for the command to say, as a refusal and not as a wrong call.
PATH = click.Path(path_type=Path, readable=False)
SHARE = click.FloatRange(0, 1)


def name(value: str) -> str:
    """A model's, reviewer's or tag's name."""
    try:
        return tidy_name(value)
    except BadValue as cause:
        raise click.BadParameter(str(cause)) from None


def names(value: str) -> list[str]:
    """Names with commas between."""
    try:
        return split_names(value)
    except BadValue as cause:
        raise click.BadParameter(str(cause)) from None


def rate(value: str) -> float:
    """A share from 0 to 1, which may be written as a percentage."""
    number = float(value.removesuffix("%")) / (100 if value.endswith("%") else 1)
    if not 0 <= number <= 1:
        raise click.BadParameter("write a rate from 0 to 1, such as 0.2 or 20%.")
    return number


def tag_level(value: str) -> tuple[str, str]:
    """A tag and one of its levels, from `TAG=LEVEL`."""
    tag, equals, level = value.partition("=")
    if not equals:
        raise click.BadParameter("write TAG=LEVEL, such as camera=handheld.")
    return name(tag), name(level)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
player_option = click.option(
    "--player", type=click.Choice(["pyav", "vlc"]), help="The engine that plays clips."
)
tag_option = click.option(
    "--tag", "tags", type=tag_level, multiple=True, metavar="TAG=LEVEL", help="Only such clips."
)
reviewer_option = click.option("--reviewer", type=name, help="Only this reviewer's verdicts.")
report_file_option = click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="FILE",
    help="Write it, by the ending: .html, .json, .md or .txt; tables as .csv or .tex; a chart as "
    ".svg or .png.",
)
anonymous_option = click.option(
    "--anonymous/--names",
    default=None,
    help="Leave out the reviewers' names and notes, or keep them. Unless told, a saved report or "
    "data card has none, and the terminal and JSON have them.",
)
base_option = click.option(
    "--from", "base", type=name, metavar="BASE", help="It is a checkpoint of this model."
)
