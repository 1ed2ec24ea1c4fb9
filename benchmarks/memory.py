"""Resident memory while a reviewer works through 300 clips at 1080p."""

import resource
import statistics
from pathlib import Path

from benchmarks.desk import idle, until
from benchmarks.footage import study_of
from benchmarks.results import check, ratio, run
from capreview.gui.app import App
from capreview.gui.desk.window import Desk
from capreview.review import editor_state as editor_state
from tests.gui.driver import press

CLIPS, LIMIT_MB = 300, 700


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def main(work: Path) -> None:
    editor_state.SECONDS_TO_READ = 0
    app = App()
    app.review(study_of(work, "memory", CLIPS, models=1)[0], "r1")
    desk, used = app.window, []
    assert isinstance(desk, Desk)
    for clip in range(CLIPS):
        for key in ("Enter", "Enter", "Left", "Enter", "Enter", "Enter"):
            until(lambda: desk.player.settled)
            # Every tenth clip is watched for long enough to fill each cache.
            idle(700 if clip % 10 == 0 else 20)
            used.append(resident_mb())
            press(desk, key)
    desk.close()
    check("memory at its peak", f"{max(used):.0f} MB", f"{LIMIT_MB} MB", max(used) < LIMIT_MB)
    sixth = len(used) // 6
    early, late = statistics.mean(used[sixth : 2 * sixth]), statistics.mean(used[-sixth:])
    ratio("memory over clips 251 to 300", late, early, "that over clips 51 to 100", 1.1, "MB")


if __name__ == "__main__":
    run(main)
