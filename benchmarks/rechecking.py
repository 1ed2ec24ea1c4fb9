"""A recheck of every model, on captions of 200 words, against the report on the same study."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.processes import capreview
from benchmarks.results import ratio, run

ROUNDS, MODELS, WINDOWS = 3, 4, 4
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


def lines(clips: int) -> Iterator[tuple[dict[str, object], dict[str, object]]]:
    """Each caption with its review. Half of all passes are corrected."""
    chance = random.Random(0)
    for clip in range(clips):
        for model in range(MODELS):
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


def main(work: Path) -> None:
    studies = []
    for clips in (200, 600):
        files = [work / f"rechecking{clips}-{name}.jsonl" for name in ("captions", "reviews")]
        for file, records in zip(files, zip(*lines(clips), strict=True), strict=True):
            file.write_text("".join(json.dumps(record) + "\n" for record in records))
        study = work / f"rechecking{clips}.capreview"
        capreview("import", study, files[0], "--reviews", files[1])
        studies.append(study)
    models = [f"model-{n}" for n in range(MODELS)]
    commands = [("recheck", study, *models) for study in studies] + [("report", studies[0])]
    # They take turns, so that a slow spell of the machine falls on them all.
    rounds = [[capreview(*command, "--json")[0] for command in commands] for _ in range(ROUNDS)]
    small, large, report = map(min, zip(*rounds, strict=True))
    ratio("a recheck of four models on 200 clips", small, report, "the report", 1)
    ratio("a recheck on three times as many", large, small, "the time", 3.6)


if __name__ == "__main__":
    run(main)
