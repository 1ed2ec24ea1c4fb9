"""The made-up captioners, each wrong in its own way, and the repairs that put them right."""

import random
import re
from dataclasses import dataclass
from functools import cache

import msgspec

from capreview.core.disk.folders import shipped
from capreview.core.model.caption import Caption, Pass, Window, new_caption
from capreview.core.model.review import RepairedWindow, Review, review_of
from capreview.study.demo.story import BEAT, COLOURS, Story

NUMBERS = ("no", "one", "two", "three", "four", "five", "six")
BASELINE, CHECKPOINT = "demo-careful", "demo-tuned"
SLIPS_LEFT_BY_TRAINING = 0.15
SEED = 111
"""Chosen so that the visitor's few captions each have a mistake, and settle the study."""


class DemoSlip(msgspec.Struct, frozen=True):
    """Words that a captioner gets wrong, in the share `risk` of its captions."""

    true: str
    says: str
    mode: str
    risk: float


class DemoCaptioner(msgspec.Struct, frozen=True):
    """How a made-up model writes, and what a caption from it costs."""

    price: float
    seconds: float
    shift: int
    """How late its windows change over, in the share `shift_risk` of its captions."""
    shift_risk: float
    overview: list[str | DemoSlip]
    windows: list[list[str | DemoSlip]]


class DemoScript(msgspec.Struct, frozen=True):
    """All the demo's words."""

    guidelines: str
    question: str
    captioners: dict[str, DemoCaptioner]


@dataclass(frozen=True, slots=True)
class DemoCaption:
    """A made-up caption, with the right review of each pass."""

    caption: Caption
    answers: dict[Pass, Review]


@cache
def script() -> DemoScript:
    """The script that is shipped in `resources`."""
    return msgspec.json.decode(shipped("resources/demo.json").read_bytes(), type=DemoScript)


def attempt(story: Story, model: str) -> DemoCaption:
    """A model's caption of a story. The checkpoint makes a few of its baseline's mistakes."""
    author, care = (BASELINE, SLIPS_LEFT_BY_TRAINING) if model == CHECKPOINT else (model, 1)
    captioner, words = script().captioners[author], _words(story)
    chance = random.Random(f"{SEED} {story.clip} {author}")

    def told(pieces: list[str | DemoSlip]) -> tuple[str, str, tuple[str, ...]]:
        """What the captioner wrote, what is true, and the kinds of mistake between the two."""
        slips = [p for p in pieces if isinstance(p, DemoSlip) and chance.random() < p.risk * care]
        truth = [p if isinstance(p, str) else p.true for p in pieces]
        said = [p if isinstance(p, str) else p.says if p in slips else p.true for p in pieces]
        modes = tuple(dict.fromkeys(slip.mode for slip in slips))
        return _prose(said, words), _prose(truth, words), modes

    overview, truth, modes = told(captioner.overview)
    changes = {Pass.OVERVIEW: [RepairedWindow((0,), truth, modes=modes)], Pass.WINDOWS: []}
    shift = captioner.shift if chance.random() < captioner.shift_risk else 0
    edges, windows = [0, BEAT + shift, 2 * BEAT + shift, 3 * BEAT], []
    for beat, pieces in enumerate(captioner.windows):
        text, truth, modes = told(pieces)
        windows.append(Window(edges[beat], edges[beat + 1], text))
        modes = (*modes, "timing") if shift else modes
        start, end = beat * BEAT, (beat + 1) * BEAT
        changes[Pass.WINDOWS].append(RepairedWindow((beat,), truth, start, end, modes))
    caption = new_caption(story.clip, model, overview, windows)
    return DemoCaption(caption, {p: review_of(caption.originals(p), changes[p]) for p in Pass})


def _words(story: Story) -> dict[str, str]:
    crossing, pan, balloons = story.crossing, story.crossing.place, story.balloons
    other = COLOURS[(COLOURS.index(crossing.colour) + 1) % len(COLOURS)]
    ways = {True: "from left to right", False: "from right to left"}
    return {
        "setting": pan.setting,
        "a_colour": _with_article(crossing.colour),
        "a_thing": f"{_with_article(crossing.colour)} {crossing.thing}",
        "a_wrong_thing": f"{_with_article(other)} {crossing.thing}",
        "moves": "drives" if crossing.thing == "car" else "rolls",
        "across": ways[crossing.rightward],
        "against": ways[not crossing.rightward],
        "pan": "right" if pan.rightward else "left",
        "landmark": pan.landmark,
        "number": NUMBERS[balloons.number],
        "wrong_number": NUMBERS[balloons.number + 2],
        "balloon_colour": balloons.colour,
        "balloons": f"{balloons.colour} balloons",
    }


def _with_article(word: str) -> str:
    return f"an {word}" if word[0] in "aeiou" else f"a {word}"


def _prose(pieces: list[str], words: dict[str, str]) -> str:
    text = " ".join(filter(None, pieces)).format_map(words)
    return re.sub(r"(?:^|\. )[a-z]", lambda start: start.group().upper(), text)
