"""How many presses it takes to mend a fixed set of errors in long captions, in a real window."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.footage import full_hd
from benchmarks.keys import study_with
from benchmarks.results import check, run
from tests.commands import exported, windows
from tests.gui.long_captions import prose
from tests.real_window import RealWindow

TRUE = "A hand lifts a bottle from the white shelf. Two bottles stay. The bottle has a blue cap."
WRONG = (
    "A hand lifts a jar from the wooden shelf. A helicopter passes. Two jars stay. "
    "The jar has a green cap."
)
SECONDS_BEFORE_ENTER = 0.4


@dataclass(frozen=True)
class Step:
    """Keys, with any `words` typed where a key is `_`."""

    kind: str
    keys: str
    words: tuple[str, ...] = ()
    fixes: int = 1


OVERVIEW = [
    Step("moving on", "Tab Tab", fixes=0),
    Step("cutting the selected sentence", "BackSpace"),
    Step("replacing a word", "slash _ Return _ ctrl+3", ("woo", "white")),
    Step("replacing a word", "ctrl+slash _ Return _ ctrl+3", ("gre", "blue")),
    Step("replacing a word", "ctrl+slash _ Return _ ctrl+3", ("jar", "bottle")),
    Step("changing all its repeats", "ctrl+Return", fixes=2),
    Step("moving on", "Return", fixes=0),
]
WINDOWS = [
    Step("replacing a word", "slash _ Return _ ctrl+3", ("jar", "bottle")),
    Step("changing all its repeats", "ctrl+Return", fixes=11),
    Step("moving on", "Return Return Return Return", fixes=0),
]
LIMITS = {"cutting the selected sentence": 1, "replacing a word": 4, "changing all its repeats": 1}


def replay(window: RealWindow, step: Step) -> None:
    words = iter(step.words)
    for key in step.keys.split():
        time.sleep(SECONDS_BEFORE_ENTER * (key == "Return"))
        window.write(next(words)) if key == "_" else window.press(key)


def main(work: Path) -> None:
    def caption(told: str, in_windows: str) -> dict[str, object]:
        spans = [(n * 2.5, n * 2.5 + 2.5, f"{in_windows} {prose(35)}") for n in range(4)]
        return {"overview": f"{told} {prose(190)}", "windows": windows(*spans)}

    wrong = caption(WRONG, TRUE.replace("bottle", "jar"))
    study = study_with(work, "presses", [{"clip": full_hd(work).stem, "model": "m", **wrong}])
    steps = OVERVIEW + WINDOWS
    with RealWindow(dict(os.environ), "open", study, "--reviewer", "r1") as window:
        for step in steps:
            replay(window, step)
        window.quit()
    os.chdir(work)
    (mended,) = exported(study, "corrected")
    fixes = sum(len(row["fixes"]) for row in exported(study, "repairs"))
    right = caption(TRUE, TRUE).items() <= mended.items() and fixes == sum(s.fixes for s in steps)
    check("the errors mended", f"{fixes} fixes", "all, and nothing else changed", right)

    def presses(step: Step) -> int:
        return len(step.keys.split()) - len(step.words)

    for kind, limit in LIMITS.items():
        most = max(presses(step) for step in steps if step.kind == kind)
        check(kind, f"{most} beyond the letters", str(limit), most <= limit)
    every, letters = sum(map(presses, steps)), sum(len(w) for s in steps for w in s.words)
    print(
        f"      in all: {every / fixes:.1f} presses a fix ({every}, with moving on and saving), "
        f"beside {letters / fixes:.1f} characters typed a fix ({letters})"
    )


if __name__ == "__main__":
    run(main)
