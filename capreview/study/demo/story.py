"""What truly happens in each demo clip: something crosses, the camera pans, and there is a cut."""

import random
from dataclasses import dataclass

BEAT = 2000
"""Each of a clip's three beats lasts this long."""
COLOURS = ("red", "blue", "yellow", "purple", "orange")
CLIPS = 14


@dataclass(frozen=True, slots=True)
class Story:
    """The facts of one demo clip, from which it is both drawn and captioned."""

    clip: str
    thing: str
    colour: str
    rightward: bool
    pans_right: bool
    landmark: str
    balloons: int
    balloon_colour: str
    setting: str


def stories() -> list[Story]:
    """The demo's stories, the same every time."""
    chance = random.Random(7)
    return [
        Story(
            clip=f"demo-{number + 1:02}",
            thing=("car", "ball")[number % 2],
            colour=chance.choice(COLOURS),
            rightward=chance.random() < 0.6,
            pans_right=chance.random() < 0.5,
            landmark=chance.choice(("house", "windmill")),
            balloons=chance.randint(2, 4),
            balloon_colour=chance.choice(COLOURS),
            setting=("meadow", "desert")[number // 2 % 2],
        )
        for number in range(CLIPS)
    ]
