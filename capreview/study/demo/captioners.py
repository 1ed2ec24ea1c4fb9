"""Three made-up captioners, each wrong in its own way, and the repairs that put them right."""

import json
import random
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from capreview.core.disk.folders import shipped
from capreview.core.model.caption import Caption, Pass, Window, new_caption
from capreview.core.model.review import RepairedWindow, Review, review_of
from capreview.study.demo.story import BEAT, COLOURS, Story

NUMBERS = ("no", "one", "two", "three", "four", "five", "six")
LATE = 1000


@dataclass(frozen=True, slots=True)
class DemoCaption:
    """A made-up caption, with the right review of each pass."""

    caption: Caption
    answers: dict[Pass, Review]


@cache
def _script() -> dict[str, Any]:
    script: dict[str, Any] = json.loads(shipped("resources/demo.json").read_text(encoding="utf-8"))
    return script


def attempts(story: Story) -> list[DemoCaption]:
    """Each made-up captioner's caption of a story."""
    return [_attempt(story, name, habits) for name, habits in _script()["captioners"].items()]


def _attempt(story: Story, model: str, habits: dict[str, Any]) -> DemoCaption:
    chance, words = random.Random(f"{story.clip} {model}"), _words(story)

    def told(wordings: dict[str, str], risk: float) -> tuple[str, RepairedWindow]:
        """What the captioner wrote, and the change that makes it true."""
        possible = [mode for mode in habits["mistakes"] if mode in wordings]
        mode = chance.choice(possible) if possible and chance.random() < risk else None
        truth = _sentence(wordings["true"], words)
        if mode is None:
            return truth, RepairedWindow((0,))
        return _sentence(wordings[mode], words), RepairedWindow((0,), truth, modes=(mode,))

    overview, overview_fix = told(_script()["overview"], habits["overview_risk"])
    late = LATE if chance.random() < habits["lateness"] else 0
    edges = [0, BEAT, 2 * BEAT + late, 3 * BEAT]
    windows, fixes = [], []
    for beat, wordings in enumerate(_script()["windows"]):
        text, fix = told(wordings, habits["window_risk"])
        windows.append(Window(edges[beat], edges[beat + 1], text))
        modes = (*fix.modes, "timing") if late and beat else fix.modes
        fixes.append(RepairedWindow((beat,), fix.text, beat * BEAT, (beat + 1) * BEAT, modes))
    caption = new_caption(story.clip, model, overview, windows)
    changes = {Pass.OVERVIEW: [overview_fix], Pass.WINDOWS: fixes}
    return DemoCaption(caption, {p: review_of(caption.originals(p), changes[p]) for p in Pass})


def _words(story: Story) -> dict[str, str]:
    other = COLOURS[(COLOURS.index(story.colour) + 1) % len(COLOURS)]
    passages = _script()["passages"].items()
    return {
        **{name: passage.format(setting=story.setting) for name, passage in passages},
        "a_thing": f"{_article(story.colour)} {story.colour} {story.thing}",
        "a_wrong_thing": f"{_article(other)} {other} {story.thing}",
        "thing": story.thing,
        "moves": "drives" if story.thing == "car" else "rolls",
        "across": "from left to right" if story.rightward else "from right to left",
        "pan": "right" if story.pans_right else "left",
        "against_pan": "left" if story.pans_right else "right",
        "landmark": story.landmark,
        "balloons": f"{NUMBERS[story.balloons]} {story.balloon_colour} balloons",
        "wrong_balloons": f"{NUMBERS[story.balloons + 2]} green balloons",
    }


def _article(word: str) -> str:
    return "an" if word[0] in "aeiou" else "a"


def _sentence(wording: str, words: dict[str, str]) -> str:
    return re.sub(r"(?:^|\. )[a-z]", lambda start: start.group().upper(), wording.format_map(words))
