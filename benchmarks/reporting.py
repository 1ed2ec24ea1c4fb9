"""The whole report, on a study of CaptionBench's size and on long captions by six models.

Set CAPREVIEW_RELEASED to a checkout of the release to measure the long captions against that.
"""

from pathlib import Path

from benchmarks.processes import RELEASED, capreview, processor_seconds, python, the_release
from benchmarks.rechecking import FULL_SIZE, made_study
from benchmarks.replica import bundles
from benchmarks.results import check, ratio, run

ROUNDS = 3
LIBRARIES = "import pandas, scipy.stats, statsmodels.api, sacrebleu"
IMPORTING = "importing four statistical libraries"
HALF_THE_RELEASE = 2.1
"""Half of what the release takes on the long captions, against importing the libraries."""


def whole_report(study: Path) -> tuple[object, ...]:
    return "report", study, "--json", "-o", study.with_name("report.html")


def short_captions(work: Path) -> None:
    took = {}
    for copies in (1, 10):
        study = work / f"reporting{copies}.capreview"
        capreview("merge", *bundles(work / f"reporting{copies}", copies), "-o", study)
        took[copies] = min(
            processor_seconds(capreview, *whole_report(study)) for _ in range(ROUNDS)
        )
    baseline = min(processor_seconds(python, LIBRARIES) for _ in range(ROUNDS))
    ratio("the report on 1,146 captions", took[1], baseline, IMPORTING, 3)
    ratio("the report on ten times as many", took[10], took[1], "the time", 8)


def long_captions(work: Path) -> None:
    command = whole_report(made_study(work, FULL_SIZE // 10, 6))
    baseline = (the_release, *command) if RELEASED else (python, LIBRARIES)
    # They take turns, so that a slow spell of the machine falls on both.
    rounds = [
        (processor_seconds(capreview, *command), processor_seconds(*baseline))
        for _ in range(ROUNDS)
    ]
    ours, theirs = map(min, zip(*rounds, strict=True))
    against = ("the release", 0.5) if RELEASED else (IMPORTING, HALF_THE_RELEASE)
    ratio(f"long captions of {FULL_SIZE // 10} clips", ours, theirs, *against)
    _, peak = capreview(*whole_report(made_study(work, FULL_SIZE, 6)))
    check(f"long captions of {FULL_SIZE:,} clips", f"{peak:.0f} MB", "500 MB", peak < 500)


def main(work: Path) -> None:
    short_captions(work)
    long_captions(work)


if __name__ == "__main__":
    run(main)
