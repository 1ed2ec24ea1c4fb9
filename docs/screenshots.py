"""Take the manual's pictures from the demo, in a real window: `python -m docs.screenshots`."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from capreview.core.model.sharing import RoundTerms
from capreview.review.queue import ReviewQueue
from capreview.study.demo.building import build_demo
from capreview.study.demo.captioners import BASELINE, CHECKPOINT, attempt
from capreview.study.demo.history import ROUND, TEAM, VISITOR
from capreview.study.demo.story import stories
from capreview.study.study import Study
from tests.real_window import RealWindow, virtual_display, wait_for

PICTURES = Path(__file__).parent / "pictures"
STEPS = {"report": (110, 300), "checkpoints": (110, 354)}
"""Where to click in the lead's list of steps, for each picture."""
GRAB = (
    "import sys; from PySide6.QtGui import QGuiApplication as App; app = App([]);"
    "app.primaryScreen().grabWindow(0).save(sys.argv[1])"
)


class PosedWindow(RealWindow):
    """A window that is worked into a pose, and has its picture taken."""

    def __init__(self, environment: dict[str, str], *arguments: object) -> None:
        super().__init__(environment, *arguments)
        self._environment = environment

    def keys(self, script: str) -> None:
        """Press each key in turn. One that starts with `=` is text, with `_` for a space."""
        for key in script.split():
            time.sleep(0.4)
            if key.startswith("="):
                self.write(key[1:].replace("_", " "))
            else:
                self.press(key)

    def settle(self) -> None:
        """Wait until the app and its workers have nothing more to do."""

        def is_idle() -> bool:
            before = self._processor_time()
            time.sleep(2)
            return abs(self._processor_time() - before) < 0.05

        wait_for(is_idle, seconds=180)

    def take(self, name: str) -> None:
        """Save the screen under this name, once the window is at rest."""
        self.settle()
        command = [sys.executable, "-c", GRAB, str(PICTURES / f"{name}.png")]
        subprocess.run(command, env=self._environment, check=True)

    def _processor_time(self) -> float:
        app, total = psutil.Process(self.process.pid), 0.0
        for process in (app, *app.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:2])
        return total


def in_mid_course(environment: dict[str, str], study: Path) -> None:
    """The pictures of the demo as it is built."""
    with PosedWindow(environment, "lead", study) as lead:
        lead.take("lead")
    with PosedWindow(environment, "adjudicate", study, "--reviewer", "demo-lead") as desk:
        desk.settle()
        desk.keys("Down Down")
        desk.take("adjudication")
    with PosedWindow(environment, "view", study, "--at", 3) as view:
        view.settle()
        view.keys("Tab a =Check_this_against_the_last_shot. Return")
        view.take("spot-check")


def at_the_desk(environment: dict[str, str], folder: Path) -> None:
    """The visitor's second overview and fourth pass of windows, with their mistakes mended."""
    with PosedWindow(environment, "demo", "--dir", folder) as desk:
        desk.settle()
        desk.keys("Return " * 4)
        desk.settle()
        desk.keys("Tab Tab BackSpace slash =six Return =four ctrl+3 Escape ctrl+d")
        desk.take("desk-light")
        desk.keys("ctrl+d " + "Return " * 9)
        desk.keys("slash =left_to_right Return =right_to_left ctrl+3 Return")
        desk.keys("slash =zooms_in_on Return =pans_right_to ctrl+5 Return")
        desk.keys("Tab Tab BackSpace")
        desk.take("desk")


def at_the_end(environment: dict[str, str], path: Path) -> None:
    """The report once the study is decided, and the checkpoint once its round is in."""
    with Study.open(path) as study:
        review_what_is_owed(study, VISITOR)
        terms = replace(ROUND, round=RoundTerms(models=(BASELINE, CHECKPOINT)))
        study.team.assign(TEAM, terms, path.parent / "packs", with_clips=False)
        for reviewer in TEAM:
            review_what_is_owed(study, reviewer)
    with PosedWindow(environment, "lead", path) as lead:
        lead.settle()
        for name, place in STEPS.items():
            lead.click(*place)
            lead.take(name)


def review_what_is_owed(study: Study, reviewer: str) -> None:
    """Give the right review of each pass that the desk would ask of someone."""
    queue, by_clip = ReviewQueue(study, reviewer), {story.clip: story for story in stories()}
    reviews = {
        task: attempt(by_clip[task.caption.clip], task.caption.model or "").answers[task.which]
        for task in filter(queue.is_owed, queue.tasks)
    }
    queue.save(reviews, queue.tasks[0])


def main(work: Path) -> None:
    """Each set of pictures has its own copy of the demo."""
    os.environ["CAPREVIEW_XDG"] = "1"
    os.environ |= {f"XDG_{kind}_HOME": f"{work}/{kind}" for kind in ("CONFIG", "DATA", "CACHE")}
    study = build_demo(work / "first")
    for name in ("desk", "end"):
        shutil.copytree(study.parent, work / name)
    with virtual_display() as environment:
        in_mid_course(environment, study)
        at_the_desk(environment, work / "desk")
        at_the_end(environment, work / "end" / study.name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
