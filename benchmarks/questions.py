"""Listing and answering questions in a large study, and what looking for news costs a desk."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmarks.replica import bundles
from benchmarks.results import ratio, run
from capreview.core.model.caption import Pass
from capreview.core.model.review import Doubt
from capreview.core.model.sharing import Terms
from capreview.review.queue import ReviewQueue
from capreview.store.writer import Writer
from capreview.study.study import Study

COPIES, QUESTIONS = 10, 500


def seconds(path: Path, work: Callable[[Study], object]) -> float:
    """CPU time, the best of three, with nothing read before."""
    times = []
    for _ in range(3):
        with Study.open(path) as study:
            began = time.process_time()
            work(study)
            times.append(time.process_time() - began)
    return min(times)


def ask(study: Study) -> None:
    contents = study.file.contents
    asking = [
        (c, contents.latest[c.id, Pass.OVERVIEW][0]) for c in study.captions.all()[:QUESTIONS]
    ]
    with study.as_one_change():
        writer = Writer(study.file)
        for caption, saved in asking:
            unsure = replace(saved.review, unsure=(Doubt("Is this right?"),))
            writer.save_review(caption, Pass.OVERVIEW, saved.reviewer, unsure)


def main(work: Path) -> None:
    path = work / "questions.capreview"
    with Study(path) as study:
        study.imports.merge(bundles(work / "questions", COPIES))
        ask(study)
        name = study.questions.all()[0].name
    status = seconds(path, lambda s: s.status.progress())
    ratio(
        f"listing {QUESTIONS} questions",
        seconds(path, lambda s: s.questions.all()),
        status,
        "status",
        1,
    )
    ratio(
        "answering one",
        seconds(path, lambda s: s.questions.answer(name, "Yes.")),
        status,
        "status",
        1,
    )
    with Study.open(path) as study:
        team = ["r0", "r1", "r2", "r3", "r4"]
        pack = study.team.assign(team, Terms(3), work / "question packs").packs[-1].path
    assert pack is not None
    own = Study.take_in_pack(pack)
    looking = seconds(own, lambda study: study.inbox("r4"))
    queue = seconds(own, lambda study: ReviewQueue(study, "r4"))
    ratio("finding that a pack has no news", looking, queue, "reading its queue", 0.02)


if __name__ == "__main__":
    run(main)
