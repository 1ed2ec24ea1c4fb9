"""Planted habits, offsets and miss rates in made-up long captions, and false habits in none."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from benchmarks.results import check, run
from capreview.core.edits.measure import DEFAULT_THRESHOLDS, Severity
from capreview.core.edits.tokens import tokens
from capreview.core.model.caption import Pass, Window, new_caption
from capreview.core.model.repairs import measured_repairs
from capreview.core.model.review import RepairedWindow, review_of
from capreview.core.model.standing import SavedReview, standing
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.missed import missed
from capreview.report.habits.phrases import habits_of
from capreview.report.habits.timing import timing_of

STUDIES, MODELS, WINDOWS = 100, 6, 4
LOOKS = """young tall small white dark red blue older grey green wooden striped large black narrow
    bright worn yellow heavy metal shiny brown quiet thin round pale dusty orange plain"""
THINGS = """man woman car table child dog door window worker bottle chair cyclist tree van sign box
    bench shelf cup lamp bag fence truck counter boat horse ladder basket bridge crate towel kite
    barrel curtain guitar helmet jacket kettle mirror pillow rope suitcase tray umbrella vase"""
ACTS = """holds,stands beside,looks at,moves past,picks up,turns towards,leans against,opens,
    carries,sits on,points at,pushes,reaches for,sets down,follows,wipes,steps around,circles"""
PLACES = """in the background,on the left,on the right,in the foreground,near the entrance,
    under a cloudy sky,at the edge of the frame,in soft daylight,as the music plays,for a moment,
    along a busy street,inside a workshop,by the water,while others watch,in a close shot"""
HABITS = (
    ("as the camera pans", ""),
    ("while walking away", "while standing still"),
    ("with a scooter", "with a bicycle"),
    ("smiling warmly", "frowning"),
    ("The mood is calm and nostalgic", ""),
)
"""Each is a phrase and what reviewers make of it. The last is a whole sentence."""
Sentence = tuple[list[str], list[str]]
"""A sentence's phrases as the model wrote them, and as they should be."""


def _zipf(listed: Sequence[str]) -> tuple[list[str], list[float]]:
    words = [" ".join(each.split()) for each in listed]
    return words, list(accumulate(1 / (rank + 2) for rank in range(len(words))))


_LISTS = [_zipf(each) for each in (LOOKS.split(), THINGS.split(), ACTS.split(","))]
_LISTS.append(_zipf(PLACES.split(",")))


def phrases(chance: random.Random) -> list[str]:
    """A sentence of about twelve words. As in real text, a few words are far the commonest."""

    def drawn(kind: int) -> str:
        return chance.choices(_LISTS[kind][0], cum_weights=_LISTS[kind][1])[0]

    return [f"A {drawn(0)} {drawn(1)}", drawn(2), f"the {drawn(0)} {drawn(1)}", drawn(3)]


def sentences(chance: random.Random, number: int, risk: float) -> list[Sentence]:
    """With this risk, each is invented, wholly wrong, left out, or wrong in one phrase."""
    found = []
    for _ in range(number):
        said = phrases(chance)
        true, other, place = list(said), phrases(chance), chance.randrange(len(said))
        if chance.random() < risk:
            true[place] = other[place]
            said, true = chance.choice([(said, []), (said, other), ([], said), *[(said, true)] * 3])
        found.append((said, true))
    return found


def text(own: Sequence[Sequence[str]]) -> str:
    return " ".join(" ".join(filter(None, each)) + "." for each in own if any(each))


@dataclass(frozen=True)
class MadeUpModel:
    """A model's faults, and how it is reviewed."""

    clips: int = 50
    risk: float = 0.2
    habits: Sequence[tuple[str, str]] = ()
    """Each is used in 20 clips, and wrong in ten."""
    offset: float = 0.0
    catches: Sequence[float] = (1.0,)
    """For each reviewer, the chance of fixing an error."""

    def captions(self, seed: object) -> list[Judged]:
        """About 400 words each. Some clips are much harder than others."""
        chance, texts = random.Random(str(seed)), []
        for _ in range(self.clips):
            risk = self.risk * chance.gammavariate(2, 0.5)
            texts.append([sentences(chance, size, risk) for size in (16, *[4] * WINDOWS)])
        for habit in self.habits:
            for use, clip in enumerate(chance.sample(texts, 20)):
                _plant(chance, chance.choice(clip), habit[0], habit[use < 10])
        return [self._judged(chance, f"clip{n}", own) for n, own in enumerate(texts)]

    def _judged(self, chance: random.Random, clip: str, texts: list[list[Sentence]]) -> Judged:
        overview, *said = (text([each[0] for each in own]) for own in texts)
        true = [(5000 + 6000 * n, 11000 + 6000 * n) for n in range(WINDOWS)]
        windows = [
            Window(*(self._off(chance, time) for time in times), own)
            for times, own in zip(true, said, strict=True)
        ]
        caption, passes = new_caption(clip, "model", overview, windows), {}
        parts = {Pass.OVERVIEW: (texts[:1], [(0, 0)]), Pass.WINDOWS: (texts[1:], true)}
        for which, (own, times) in parts.items():
            originals, saved = caption.originals(which), []
            for name, catches in enumerate(self.catches):
                changes = [
                    RepairedWindow(
                        (n,),
                        text([each[chance.random() < catches] for each in own[n]]),
                        *(times[n] if chance.random() < 0.5 else (None, None)),
                    )
                    for n in range(len(own))
                ]
                review = review_of(originals, changes)
                repairs = tuple(measured_repairs(originals, review, DEFAULT_THRESHOLDS))
                saved.append(SavedReview("", caption.id, which, f"r{name}", review, repairs))
            if stands := standing(saved):
                passes[which] = stands
        return Judged(caption, "model", passes, Severity.NONE)

    def _off(self, chance: random.Random, time: int) -> int:
        return time + round(1000 * chance.gauss(self.offset, 0.4)) if self.offset else time


def _plant(chance: random.Random, own: list[Sentence], said: str, true: str) -> None:
    """As a sentence, or anywhere in one whose fate is not to be cut or rewritten."""
    kept = [each for each in own if set(each[0]) & set(each[1])]
    if said[0].isupper() or not kept:
        own.insert(chance.randrange(len(own)), ([said], [true]))
    else:
        sentence, place = chance.choice(kept), chance.choice([1, 3, 4])
        sentence[0].insert(place, said)
        sentence[1].insert(place, true)


def is_of(words: str, planted: str) -> bool:
    """Whether a listed habit is the planted phrase or a part of it, and no word beside it."""
    return f" {' '.join(tokens(words))} " in f" {planted.lower()} "


def planted_habits(risk: float) -> None:
    found, strays, repaired = dict.fromkeys(dict(HABITS), 0), 0, []
    for seed in range(STUDIES):
        captions = MadeUpModel(risk=risk, habits=HABITS).captions(seed)
        listed = [habit.words for habit in habits_of(captions).habits]
        for planted in found:
            found[planted] += any(is_of(words, planted) for words in listed)
        strays += sum(not any(is_of(words, planted) for planted in found) for words in listed)
        repaired += [
            sum(each.counted.removed for each in j.passes.values()) / sum(j.words.values())
            for j in captions
        ]
    share, by_habit = fmean(found.values()) / STUDIES, "/".join(map(str, found.values()))
    what = f"planted habits found, where {fmean(repaired):.0%} of all words are wrong"
    check(what, f"{share:.1%} ({by_habit}), with {strays} others listed", "90%", share >= 0.9)


def false_habits(clips: int, models: int, studies: int) -> None:
    false = added = 0
    for seed in range(studies):
        made = [
            MadeUpModel(clips, 0.1 + 0.06 * n, catches=(0.9,) * (1 + n % 2)) for n in range(models)
        ]
        found = [habits_of(model.captions((seed, n))) for n, model in enumerate(made)]
        false += any(each.habits for each in found)
        added += any(each.additions for each in found)
    for kind, number in (("habit", false), ("addition", added)):
        what = f"studies of {models} models on {clips} clips with a false {kind}"
        check(what, f"{number} of {studies}", "5%", number < 0.05 * studies)


def offsets() -> None:
    errors = []
    for seed, offset in enumerate([-3, -1, -0.4, 0.3, 1.4, 3] * 5):
        found = timing_of(MadeUpModel(offset=offset).captions(seed), "model")
        assert isinstance(found.start, float) and isinstance(found.end, float)
        said = found.runs == ("late" if offset > 0 else "early")
        errors.append(max(abs(found.start - offset), abs(found.end - offset)) if said else 9)
    check("a planted offset", f"{max(errors):.2f} s out at worst", "0.2 s", max(errors) <= 0.2)


def miss_rates() -> None:
    errors, covered = [], 0
    for seed, rate in enumerate([0.1, 0.2, 0.3, 0.42, 0.6] * 6):
        found = missed(MadeUpModel(200, catches=(1 - rate, 1 - rate)).captions(seed))
        assert found
        errors.append(found.rate - rate)
        covered += found.low <= rate <= found.high
    worst = max(map(abs, errors))
    figure = f"{100 * worst:.1f} points out at worst and {100 * fmean(errors):+.1f} on average"
    figure += f", inside its interval in {covered} of {len(errors)}"
    check("a planted miss rate", figure, "5 points", worst <= 0.05)


def main(_: Path) -> None:
    for risk in (0.1, 0.2, 0.35):
        planted_habits(risk)
    false_habits(30, MODELS, STUDIES)
    false_habits(196, 2, STUDIES // 2)
    offsets()
    miss_rates()


if __name__ == "__main__":
    run(main)
