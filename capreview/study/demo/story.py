"""What truly happens in each demo clip: something crosses, the camera pans, and there is a cut."""

import random
from dataclasses import dataclass
from itertools import cycle, product

BEAT = 2000
"""Each of a clip's three beats lasts this long."""
COLOURS = ("red", "blue", "yellow", "purple", "orange")
CLIPS = 36


@dataclass(frozen=True, slots=True)
class Pan:
    """The second beat: the camera pans across a landscape to a landmark."""

    setting: str
    rightward: bool
    landmark: str


@dataclass(frozen=True, slots=True)
class Crossing:
    """The first beat: something crosses the stretch of road from which the pan starts."""

    place: Pan
    thing: str
    colour: str
    rightward: bool


@dataclass(frozen=True, slots=True)
class Balloons:
    """The third beat: balloons rise at night."""

    number: int
    colour: str


Beat = Crossing | Pan | Balloons


@dataclass(frozen=True, slots=True)
class Story:
    """The facts of one demo clip, from which it is both drawn and captioned."""

    clip: str
    crossing: Crossing
    balloons: Balloons

    @property
    def beats(self) -> tuple[Beat, ...]:
        """The beats in the order in which they are seen."""
        return self.crossing, self.crossing.place, self.balloons


def stories() -> list[Story]:
    """The demo's stories, the same every time. They share beats, so few have to be filmed."""
    pans = [
        Pan("meadow", True, "house"),
        Pan("desert", False, "windmill"),
        Pan("meadow", False, "windmill"),
        Pan("desert", True, "house"),
    ]
    crossings = [
        Crossing(pan, "ball" if number % 3 == 1 else "car", colour, rightward=number % 5 < 3)
        for number, pan, colour in zip(range(9), cycle(pans), cycle(COLOURS))
    ]
    endings = [Balloons(*each) for each in zip((2, 3, 4, 3, 2), COLOURS, strict=True)]
    chosen = random.Random(7).sample(list(product(crossings, endings)), CLIPS)
    return [Story(f"drawn-{number:02}", *each) for number, each in enumerate(chosen, 1)]
