"""A recheck of long captions: against the report, and at full size against the last release.

Set CAPREVIEW_RELEASED to a checkout of the release to have it measured too.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.processes import RELEASED, capreview, the_release
from benchmarks.results import check, ratio, run

ROUNDS, WINDOWS, FULL_SIZE = 3, 4, 1960
THINGS = "man woman dog cyclist van bottle chair door sign towel cup shelf car bench lamp box kite"
COLOURS = "red blue grey green white black small wooden striped tall"
ACTIONS = "lifts opens carries wipes pushes passes watches follows holds drops"
PLACES = "beside under behind near above"


def sentences(chance: random.Random, number: int) -> list[str]:
    """Of ten words each. Few are alike, so none is read once for many captions."""
    lists = COLOURS, THINGS, ACTIONS, COLOURS, THINGS, PLACES, THINGS
    drawn = ([chance.choice(words.split()) for words in lists] for _ in range(number))
    return ["A {} {} {} a {} {} {} the {}.".format(*words) for words in drawn]


def corrected(chance: random.Random, text: list[str]) -> dict[str, object]:
    """One sentence is cut, one has a word swapped, and one is added."""
    words = text[1].split()
    words[1] = chance.choice(COLOURS.split())
    mended = [" ".join(words), *text[2:], *sentences(chance, 1)]
    return {"text": " ".join(mended), "modes": ["unsupported", "omission"]}


def lines(clips: int, models: int) -> Iterator[tuple[dict[str, object], dict[str, object]]]:
    """Each caption with its review. Half of all passes are corrected."""
    chance = random.Random(0)
    for clip in range(clips):
        for model in range(models):
            key = {"clip": f"clip{clip}", "model": f"model-{model}"}
            overview, texts = sentences(chance, 20), [sentences(chance, 5) for _ in range(WINDOWS)]
            windows = [
                {"start": 3 * n, "end": 3 * n + 3, "text": " ".join(text)}
                for n, text in enumerate(texts)
            ]
            review = {
                "reviewer": "r1",
                "overview": chance.choice(["accept", corrected(chance, overview)]),
                "windows": chance.choice(
                    ["accept", [{"sources": [0], **corrected(chance, texts[0])}]]
                ),
            }
            yield key | {"overview": " ".join(overview), "windows": windows}, key | review


def made_study(work: Path, clips: int, models: int) -> Path:
    """It is made once, for all the benchmarks of a run. None may write to it."""
    study = work / f"rechecking{clips}x{models}.capreview"
    if study.exists():
        return study
    files = [work / f"rechecking{clips}-{name}.jsonl" for name in ("captions", "reviews")]
    for file, records in zip(files, zip(*lines(clips, models), strict=True), strict=True):
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
    capreview("import", study, files[0], "--reviews", files[1])
    return study


def named(models: int) -> list[str]:
    return [f"model-{n}" for n in range(models)]


def beside_the_release(study: Path) -> None:
    """Five is the most of six that can be named. One alone has the release's very facts."""
    for models in (1, 5):
        what, command = f"{models} of six models", ("recheck", study, *named(models), "--json")
        seconds, peak = capreview(*command)
        check(f"{what} on {FULL_SIZE:,} clips", f"{peak:.0f} MB", "500 MB", peak < 500)
        if RELEASED:
            before, its_peak = the_release(*command)
            ratio(what, seconds, before, f"the release, which takes {its_peak:.0f} MB", 1)


def main(work: Path) -> None:
    studies = [made_study(work, clips, 4) for clips in (200, 600)]
    # Models are tried on the reviews of those that are not named, so one must be left.
    commands = [("recheck", study, *named(3)) for study in studies] + [("report", studies[0])]
    # They take turns, so that a slow spell of the machine falls on them all.
    rounds = [[capreview(*command, "--json")[0] for command in commands] for _ in range(ROUNDS)]
    small, large, report = map(min, zip(*rounds, strict=True))
    ratio("a recheck of three models on 200 clips", small, report, "the report", 1)
    ratio("a recheck on three times as many", large, small, "the time", 3.6)
    beside_the_release(made_study(work, FULL_SIZE, 6))


if __name__ == "__main__":
    run(main)
