"""What identical passes cost the report and the queue, and what the offer of a fix costs a key."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.desk import idle, open_desk
from benchmarks.footage import full_hd
from benchmarks.keys import TYPED, costs, study_with
from benchmarks.processes import capreview
from benchmarks.replica import bundles
from benchmarks.results import check, p95, ratio, run
from capreview.core.model.sentence_repairs import sentence_repairs_in
from capreview.gui.app import App
from capreview.gui.desk.window import Desk
from capreview.review.queue import ReviewQueue
from capreview.study.study import Study
from tests.commands import fix, read_lines, review, write_lines
from tests.gui.driver import press
from tests.gui.long_captions import prose

COPIES, ROUNDS, MODELS = 10, 3, 6


def seconds(path: Path, job: Callable[[Study], object]) -> float:
    """Of processor time."""
    with Study.open(path) as study:
        began = time.process_time()
        job(study)
        return time.process_time() - began


def large_study(work: Path) -> None:
    """Six reviewed models gain a seventh, which repeats one of them or differs by a word."""
    paths, listed = bundles(work / "carrying", COPIES), work / "carrying.jsonl"
    twins, others = work / "twins.capreview", work / "others.capreview"
    for study, more in ((twins, ""), (others, "Now ")):
        capreview("merge", *paths, "-o", study)
        capreview("export", study, "--format", "captions", "--model", "model-0", "-o", listed)
        rows = read_lines(listed)
        for row in rows:
            row |= {"model": "next", "overview": more + row["overview"]}
            row["windows"][0]["text"] = more + row["windows"][0]["text"]
        capreview("import", study, write_lines(work / "next.jsonl", rows))
    jobs: dict[str, Callable[[Study], object]] = {
        "status": lambda s: s.status.progress(),
        "opening a queue": lambda study: ReviewQueue(study, "r1"),
    }
    for name, job in jobs.items():
        rounds = [(seconds(twins, job), seconds(others, job)) for _ in range(ROUNDS)]
        with_twins, without = map(min, zip(*rounds, strict=True))
        ratio(f"{name} with twins", with_twins, without, "without", 1.5)


def ms_to_arrive(desk: Desk) -> list[float]:
    waits = []
    for _ in range(40):
        press(desk, "PgUp")
        idle(30)
        sentence_repairs_in.cache_clear()  # As on first coming to the clip.
        began = time.thread_time()
        press(desk, "PgDown")
        QApplication.processEvents()
        waits.append((time.thread_time() - began) * 1000)
    return waits


def at_the_desk(work: Path) -> None:
    """The last of six 200-word overviews, once the others are mended and once they are accepted."""
    app, clip, figures = App(), full_hd(work).stem, {}
    rows = [
        {"clip": clip, "model": f"m{n}", "overview": f"{prose(200)} Take {n}."}
        for n in range(MODELS)
    ]
    for name in ("accepted", "mended"):
        study = study_with(work, name, list(rows))
        with Study.open(study) as opened:
            first = [task.caption for task in ReviewQueue(opened, "r1").tasks[:-1]]
        answers = [
            review(
                "r1",
                {"clip": clip, "model": caption.model},
                overview=fix(caption.summary.replace("van", "bus", 5))
                if name == "mended"
                else "accept",
            )
            for caption in first
        ]
        capreview("import", study, "--reviews", write_lines(work / "answers.jsonl", answers))
        desk = open_desk(app, study)
        assert bool(desk.editor_state.own_fixes) == (name == "mended")
        press(desk, "Space")
        arriving = p95(ms_to_arrive(desk))
        press(desk, "E")
        figures[name] = arriving, p95(costs(desk, TYPED)[1])
        desk.close()
    (arriving, typing), (plain_arriving, plain_typing) = figures["mended"], figures["accepted"]
    figure = f"{arriving:.1f} ms, {arriving / plain_arriving:.1f}x with none"
    check("coming to a caption with fixes on offer", figure, "20 ms", arriving <= 20)
    ratio("a typed key with fixes on offer", typing, plain_typing, "with none", 1.5, "ms")


def main(work: Path) -> None:
    at_the_desk(work)
    large_study(work)


if __name__ == "__main__":
    run(main)
