"""`status` with its decision, on long captions by six models, in processor time.

Set CAPREVIEW_RELEASED to a checkout of the release to measure against that.
"""

from pathlib import Path

from benchmarks.processes import RELEASED, capreview, processor_seconds, python, the_release
from benchmarks.rechecking import FULL_SIZE, made_study
from benchmarks.results import ratio, run

ROUNDS = 5
LIBRARIES = "import click, msgspec, numpy, sqlite3"
LIMITS = {FULL_SIZE // 10: 1.7, FULL_SIZE: 8.7}
"""By the number of clips, what the release takes against importing the libraries."""


def main(work: Path) -> None:
    for clips, limit in LIMITS.items():
        command = ("status", made_study(work, clips, 6), "--json")
        baseline = (the_release, *command) if RELEASED else (python, LIBRARIES)
        # They take turns, so that a slow spell of the machine falls on both.
        rounds = [
            (processor_seconds(capreview, *command), processor_seconds(*baseline))
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(min, zip(*rounds, strict=True))
        against = ("the release", 1) if RELEASED else ("importing its libraries", limit)
        ratio(f"status on {clips:,} clips", ours, theirs, *against)


if __name__ == "__main__":
    run(main)
