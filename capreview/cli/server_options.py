"""The options that name a model's server, and say how it is shown the footage."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from capreview.cli.options import name
from capreview.core.disk.interrupts import stopping_by
from capreview.core.errors import BadValue
from capreview.formats.options import frame_rate_of
from capreview.servers.asking import options
from capreview.servers.asking.options import ServerOptions, TokenPrice

if TYPE_CHECKING:
    from capreview.servers.asking.pipeline import CancelToken


def _price(value: str) -> TokenPrice:
    try:
        return options.price_of(value)
    except BadValue as cause:
        raise click.BadParameter(str(cause)) from None


def _temperature(value: str) -> options.Temperature:
    try:
        return options.temperature_of(value)
    except BadValue as cause:
        raise click.BadParameter(str(cause)) from None


def _rate(value: str) -> float:
    try:
        return frame_rate_of(value)
    except BadValue:
        raise click.BadParameter("give frames a second, such as 2 or 0.5.") from None


_OPTIONS = (
    click.option("--model", type=name, required=True, help="The model's name."),
    click.option("--server", "url", metavar="URL", required=True, help="Footage is sent to it."),
    click.option(
        "--api",
        type=click.Choice(options.APIS, case_sensitive=False),
        default="openai",
        help="What the server speaks. Most speak OpenAI's chat API.",
    ),
    click.option("--server-model", type=name, metavar="ID", help="Its name there, if another."),
    click.option("--key-env", metavar="NAME", help="The variable with this server's key."),
    click.option(
        "--send",
        type=click.Choice(options.WAYS_TO_SEND, case_sensitive=False),
        help="Frames unless told, and for Gemini the video.",
    ),
    click.option(
        "--fps",
        type=_rate,
        metavar="X",
        help=f"Frames a second; {options.USUAL_FPS:g} unless told.",
    ),
    click.option(
        "--max-frames",
        type=click.IntRange(1, 1000),
        metavar="N",
        help=f"In one request; {options.USUAL_MAX_FRAMES} unless told.",
    ),
    click.option(
        "--temperature",
        type=_temperature,
        metavar=f"X|{options.SERVERS_OWN}",
        help="0 unless told, and for Gemini the server's own.",
    ),
    click.option(
        "--jobs", type=click.IntRange(1, 64), default=options.USUAL_JOBS, help="Requests at a time."
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0.01, 86400),
        default=options.USUAL_TIMEOUT,
        help="Seconds for a whole reply.",
    ),
    click.option("--price", type=_price, metavar="IN,OUT", help="Of a million tokens in and out."),
)
_FIELDS = (
    "url",
    "api",
    "send",
    "fps",
    "max_frames",
    "jobs",
    "timeout",
    "price",
    "key_env",
    "temperature",
)


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add them all to a command, which gets the `model`'s name and the rest as `server`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        if math.isnan(given["timeout"]):
            raise click.BadParameter("give seconds, such as 60.", param_hint="--timeout")
        own = {field: given.pop(field) for field in _FIELDS}
        server = ServerOptions(model=given.pop("server_model") or given["model"], **own)
        command(server=server, **given)

    for option in reversed(_OPTIONS):
        gathered = option(gathered)
    return gathered


@contextmanager
def cancellable() -> Iterator[CancelToken]:
    """A run's `CancelToken`, which Ctrl+C presses."""
    from capreview.servers.asking.pipeline import CancelToken

    cancel = CancelToken()

    def press() -> None:
        cancel.press()
        if cancel.presses == 1:
            waiting = "Stopping once the replies on their way are in. Ctrl+C again gives them up."
            print(waiting, file=sys.stderr)

    with stopping_by(press, cancel.give_up):
        yield cancel
