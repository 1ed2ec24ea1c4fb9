"""The whole report on a study of CaptionBench's size, against importing its libraries."""

from pathlib import Path

from benchmarks.processes import capreview, processor_seconds, python
from benchmarks.rechecking import made_study
from benchmarks.replica import bundles
from benchmarks.results import ratio, run

ROUNDS = 3


def the_answer(work: Path) -> None:
    """What the lead's window has its reader do, from a cold start, on long captions."""
    study = made_study(work, 196, 6)
    chart = (
        "from pathlib import Path; from capreview.study.study import Study;"
        "study = Study.open(Path(sys.argv[1])); study.status.summary();"
    )
    whole = f"{chart} from capreview.report.basis import Scope; study.results.answer(Scope())"
    runs = (capreview, "status", study), (python, chart, study), (python, whole, study)
    rounds = [[processor_seconds(*each) for each in runs] for _ in range(ROUNDS)]
    status, first, second = map(min, zip(*rounds, strict=True))
    ratio("the pick and its chart", first, status, "status", 1.5)
    ratio("the whole answer, with its habits", second, status, "status", 1.5)


def main(work: Path) -> None:
    the_answer(work)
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
