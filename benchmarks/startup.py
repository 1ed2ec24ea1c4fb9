"""From launch to the first picture, watched from outside in the X server's frame buffer."""

import mmap
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.footage import study_of
from benchmarks.results import ratio, run

ROUNDS = 15
INSTALLED = [sys.executable, "-m", "capreview"]
# With no GPU, the plain X11 output is the quickest that mpv has.
MPV = ["mpv", "--no-config", "--really-quiet", "--vo=x11", "--ao=null", "--geometry=1366x768+0+0"]
BARE = """
from PySide6.QtWidgets import QApplication, QWidget
app = QApplication([])
window = QWidget()
window.setStyleSheet("background: #d02020")
window.resize(1366, 768)
window.show()
app.exec()
"""


Sign = Callable[[int, int], bool]
"""Whether a pixel with this much blue and red is part of the picture."""


def is_red(blue: int, red: int) -> bool:
    return red > 140 > blue


def seconds_to_show(screen: mmap.mmap, command: list[str], sign: Sign) -> float:
    pixel = len(screen) - 4 * (1366 * (768 - 250) - 250)

    def shows() -> bool:
        blue, _, red = screen[pixel : pixel + 3]
        return sign(blue, red)

    while shows():
        time.sleep(0.01)
    began = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not shows() and process.poll() is None:
            time.sleep(0.004)
        took = time.perf_counter() - began
        assert process.poll() is None, command
        process.kill()
    return took


def views(work: Path, name: str) -> tuple[list[str], list[str]]:
    """The arguments that spot-check one clip, and that open a study of 196."""
    study, captions = study_of(work, name, clips=196, models=6)
    clip = captions.with_name("clip0.mp4")
    own = captions.with_name("own.jsonl")
    own.write_text("".join(captions.read_text().splitlines(keepends=True)[:6]))
    return ["view", str(clip), str(own)], ["open", str(study), "--reviewer", "r1"]


def median_seconds(
    work: Path, commands: dict[str, list[str]], sign: Sign = is_red
) -> dict[str, float]:
    with (work / "Xvfb_screen0").open("rb") as file:
        screen = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    rounds = [
        {n: seconds_to_show(screen, c, sign) for n, c in commands.items()} for _ in range(ROUNDS)
    ]
    return {name: statistics.median(each[name] for each in rounds) for name in commands}


def main(work: Path) -> None:
    view, open_ = ([*INSTALLED, *arguments] for arguments in views(work, "startup"))
    commands = {"bare": [sys.executable, "-c", BARE], "view": view, "open": open_}
    if shutil.which("mpv"):
        commands["mpv"] = [*MPV, view[len(INSTALLED) + 1]]
    took = median_seconds(work, commands)
    ratio("view to first picture", took["view"], took["bare"], "a bare Qt window", 3)
    if "mpv" in took:
        ratio("view to first picture", took["view"], took["mpv"], "mpv", 2)
    else:
        print("      mpv is not installed, so view is not compared with it")
    ratio("open to first picture", took["open"], took["bare"], "a bare Qt window", 3.5)


if __name__ == "__main__":
    run(main)
