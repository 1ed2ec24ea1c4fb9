"""Kill the app at random moments while it saves as fast as it can, and see what survives."""

import random
import subprocess
import sys
import time
from pathlib import Path

from PySide6.QtCore import QTimer

from benchmarks.results import check, run
from capreview import open_study
from capreview.formats.inputs.given import Inputs
from capreview.gui.app import App
from capreview.gui.desk.window import Desk
from capreview.store.file import StudyFile
from capreview.study.study import Study
from tests.commands import write_lines
from tests.gui.driver import press, rewrite

KILLS = 50


def review_for_ever(study: Path) -> None:
    """Prints each clip once the window has said that its review is saved."""
    app = App()
    app.review(study, "r1")
    desk = app.window
    assert isinstance(desk, Desk)

    def review_one() -> None:
        clip = desk.top.clip.text()
        rewrite(desk, clip)
        press(desk, "Enter")
        if desk.editor_state.asked:
            press(desk, "1 Enter")
        if desk.top.saved.text() == "✓ Saved":
            print(clip, flush=True)

    timer = QTimer(interval=0)
    timer.timeout.connect(review_one)
    timer.start()
    app.run()


def main(work: Path) -> None:
    study, chance = work / "kills.capreview", random.Random(3)
    rows = [{"clip": f"c{number}", "overview": "Wrong."} for number in range(5000)]
    with Study(study) as made:
        made.imports.add_files(Inputs([write_lines(work / "kills.jsonl", rows)]))
    announced: set[str] = set()
    lost: set[str] = set()
    mid_write = 0
    code = f"from benchmarks.kills import *; review_for_ever(Path({str(study)!r}))"
    for _ in range(KILLS):
        with subprocess.Popen(
            [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True
        ) as app:
            assert app.stdout is not None
            first = app.stdout.readline().strip()
            assert first, "the app saved nothing"
            announced.add(first)
            time.sleep(chance.uniform(0, 0.6))
            app.kill()
            announced.update(app.stdout.read().split())
        mid_write += Path(f"{study}-journal").exists()
        with StudyFile.open(study) as file:
            assert file.value("PRAGMA integrity_check") == "ok"
        with open_study(study) as opened:
            lost |= announced - set(opened.repairs().query("clip == after")["clip"])
    figure = f"{len(lost)} of {len(announced)} saved reviews lost"
    figure += f" ({mid_write} kills fell inside a write)"
    check(f"{KILLS} kills", figure, "0", not lost)


if __name__ == "__main__":
    run(main)
