"""The whole report on a study of CaptionBench's size, against importing its libraries."""

from pathlib import Path

from benchmarks.processes import capreview, python
from benchmarks.replica import bundles
from benchmarks.results import ratio, run

ROUNDS = 3


def main(work: Path) -> None:
    took = {}
    for copies in (1, 10):
        study = work / f"reporting{copies}.capreview"
        capreview("merge", *bundles(work / f"reporting{copies}", copies), "-o", study)
        command = "report", study, "--json", "-o", work / "report.html"
        took[copies] = min(capreview(*command)[0] for _ in range(ROUNDS))
    imports = "import pandas, scipy.stats, statsmodels.api, sacrebleu"
    baseline = min(python(imports)[0] for _ in range(ROUNDS))
    ratio("the report on 1,146 captions", took[1], baseline, "importing its libraries", 3)
    ratio("the report on ten times as many", took[10], took[1], "the time", 8)


if __name__ == "__main__":
    run(main)
