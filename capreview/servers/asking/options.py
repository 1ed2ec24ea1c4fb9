"""Which model is asked, where, and how it is shown the footage."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Final, Literal

from capreview.core.errors import BadValue
from capreview.core.words import quoted

KEY_VARIABLE, OTHER_KEY_VARIABLE = "CAPREVIEW_API_KEY", "CAPREVIEW_OTHER_API_KEY"
APIS, WAYS_TO_SEND = ("openai", "gemini"), ("frames", "video")
USUAL_FPS, USUAL_MAX_FRAMES, USUAL_JOBS, USUAL_TIMEOUT = 2.0, 32, 4, 300.0
SERVERS_OWN: Final = "server"
HIGHEST_TEMPERATURE = 2
Temperature = float | Literal["server"]


@dataclass(frozen=True, slots=True)
class TokenPrice:
    """The price of a million tokens in, and of a million out, in any one currency."""

    of_input: float
    of_output: float

    def cost(self, tokens_in: int | None, tokens_out: int | None) -> float | None:
        """The cost of some tokens. None where the server did not count tokens."""
        if tokens_in is None or tokens_out is None:
            return None
        return (tokens_in * self.of_input + tokens_out * self.of_output) / 1e6


def price_of(text: str) -> TokenPrice:
    """A price from `IN,OUT`."""
    try:
        amounts = [float(part.strip().lstrip("$€£")) for part in re.split("[,;/]", text)]
    except ValueError:
        amounts = []
    if len(amounts) != 2 or not all(0 <= amount < math.inf for amount in amounts):
        raise BadValue(
            f"{quoted(text)} is not the price of a million tokens in and out. Write it like 2.5,10."
        )
    return TokenPrice(*amounts)


def temperature_of(text: str) -> Temperature:
    """A temperature from a number, or from the word for the server's own."""
    if text.strip().lower() == SERVERS_OWN:
        return SERVERS_OWN
    with suppress(ValueError):
        if 0 <= float(text) <= HIGHEST_TEMPERATURE:
            return abs(float(text))
    raise BadValue(
        f"{quoted(text)} is not a temperature. Write a number from 0 to {HIGHEST_TEMPERATURE}, "
        f"or {SERVERS_OWN} for the server's own."
    )


@dataclass(frozen=True, slots=True)
class ServerOptions:
    """What a user says of the server. None leaves it to the usual."""

    url: str = field(repr=False)
    model: str
    """The model's name on the server."""
    api: str = "openai"
    send: str | None = None
    fps: float | None = None
    max_frames: int | None = None
    jobs: int = USUAL_JOBS
    timeout: float = USUAL_TIMEOUT
    price: TokenPrice | None = None
    key: str | None = field(default=None, repr=False)
    """What stands under Key in the app. If that is nothing, the key comes from the environment."""
    key_env: str | None = None
    """The variable that the user named as holding this server's key."""
    is_other: bool = False
    """Whether this is a further server of the run, which never gets the first server's key."""
    temperature: Temperature | None = None

    @property
    def wanted_temperature(self) -> float | None:
        """The temperature to send, or None for the server's own, as is usual for Gemini."""
        if self.temperature is None:
            return None if self.api == "gemini" else 0.0
        return None if isinstance(self.temperature, str) else self.temperature

    @property
    def sends_video(self) -> bool:
        """Whether video is sent, not frames. By default only Gemini gets video."""
        return self.send == "video" if self.send else self.api == "gemini"

    @property
    def sampling(self) -> tuple[float | None, int | None]:
        """The frames a second, and the most of them. None is left to the server."""
        if self.sends_video:
            return self.fps, self.max_frames
        return self.fps or USUAL_FPS, self.max_frames or USUAL_MAX_FRAMES
