"""Scoring a made-up set of OmniCapBench's size, against only parsing it."""

import random
from pathlib import Path

from benchmarks.processes import capreview, python
from benchmarks.replica import sentence
from benchmarks.results import ratio, run
from tests.commands import write_lines
from tests.scoring.samples import person

VIDEOS, SHOTS, SUBSHOTS, EVENTS, PEOPLE, ROUNDS = 786, 10, 5, 9, 7, 3
PARSE = "import json, sys; rows = [json.loads(l) for p in sys.argv[1:] for l in open(p)]"


def caption(video: int, chance: random.Random) -> dict:
    def who() -> str:
        return f"PERSON_{chance.randint(1, PEOPLE)}"

    def times(start: float, length: float) -> list[float]:
        return [round(start + chance.random(), 2), round(start + length + chance.random(), 2)]

    def event(n: int) -> dict:
        line = sentence(random.Random(f"{video} {n}"), 9) + sentence(chance, 2)
        content = {
            "description": f"[{who()}] {sentence(chance, 10)}",
            "speaker": who(),
            "line": line,
        }
        kind = "dialogue" if n % 2 else "sfx"
        return {
            "event_id": f"E{n}",
            "type": kind,
            "time_range": times(10 * n, 5),
            "content": content,
        }

    def shot(n: int) -> dict:
        subshots = [
            {
                "sub_shot_time": times(10 * n + 2 * k, 2),
                "sub_shot_content": f"[{who()}] {sentence(chance, 24)} [{who()}]",
            }
            for k in range(SUBSHOTS)
        ]
        return {
            "shot_id": f"S{n}",
            "time_range": times(10 * n, 10),
            "shot_transfer": "Hard cut.",
            "visual_description": subshots,
            "camera": {"shot_type": "wide", "movement": "static"},
            "active_events": [f"E{n}"],
            "references_in_shot": [who(), who()],
        }

    return {
        "references": [person(f"PERSON_{n + 1}", sentence(chance, 30)) for n in range(PEOPLE)],
        "events": list(map(event, range(EVENTS))),
        "shots": list(map(shot, range(SHOTS))),
    }


def main(work: Path) -> None:
    chance = random.Random(8)
    files = [
        write_lines(
            work / f"{key}.jsonl",
            [
                {"video_path": f"{n}.mp4", "status": "success", key: caption(n, chance)}
                for n in range(VIDEOS)
            ],
        )
        for key in ("mtss_caption", "model_prediction")
    ]
    ours = min(capreview("score", "structured", *files, "--json")[0] for _ in range(ROUNDS))
    baseline = min(python(PARSE, *files)[0] for _ in range(ROUNDS))
    ratio("scoring 786 videos with 39,300 subshots", ours, baseline, "parsing them", 10)


if __name__ == "__main__":
    run(main)
