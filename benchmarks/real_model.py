"""The whole path with a real model: three clips captioned, reviewed at the desk, and reported.

    python -m benchmarks.real_model URL MODEL CLIPS WORK

docs/captioning.md says how to start the server. CLIPS is a folder with the three clips below, and
WORK is where the study and the report go. It needs Xvfb and xdotool.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from capreview import open_study
from capreview.core.model.caption import Pass
from capreview.review.queue import ReviewQueue
from capreview.study.study import Study
from tests.real_window import RealWindow, virtual_display
from tests.test_end_to_end import UNHURRIED

REVIEWER = "model-labelled"
UNSUPPORTED, OMISSION, DETAIL = "123"
"""The keys of those failure modes."""
# What a model saw in frames of each clip: its overview, and its windows by number. The other
# windows are accepted. The script shows that the path works, and measures no model.
CORRECTIONS = {
    "bikes.mp4": (
        (OMISSION, "Six shots of a city show traffic, a waiting cyclist and parked bicycles."),
        {
            1: (UNSUPPORTED, "In this part of the video, we can see a row of cars."),
            3: (UNSUPPORTED, "In this video, we can see a bicycle behind a railing, and cars."),
        },
    ),
    "flower.webm": (
        (DETAIL, "A red flower opens among green leaves with purple edges."),
        {0: (OMISSION, "In this part of the video, we can see a red flower opening.")},
    ),
    "friday.mp4": (
        (OMISSION, "In black and white, a woman in a hat talks to two seated women."),
        {0: (DETAIL, "In this video, we can see a woman standing behind a desk.")},
    ),
}


def capreview(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "capreview", *map(str, arguments)], check=True)


def review(study: Path) -> None:
    with Study.open(study) as opened:
        captions, work = opened.captions.all(), ReviewQueue(opened, REVIEWER)
        stops = {task.key: work.draft(task).stops for task in work.tasks}
    by_clip = {Path(name).stem: texts for name, texts in CORRECTIONS.items()}
    fixes: list[tuple[str, str] | None] = []
    for caption in captions:
        overview, windows = by_clip[caption.clip]
        fixes.append(overview)
        for stop in stops.get((caption.id, Pass.WINDOWS), ()):
            fixes.append(None if stop.is_gap else windows.get(stop.sources[0]))
    arguments = ("open", study, "--reviewer", REVIEWER)
    with virtual_display() as display, RealWindow(display, *arguments, program=UNHURRIED) as desk:
        for fix in fixes:
            if fix:
                mode, text = fix
                desk.press("e ctrl+a")
                desk.write(text)
                desk.press(f"Return {mode}")
            desk.press("Return")
        desk.quit()


def main(url: str, model: str, clips: Path, work: Path) -> None:
    folder, study = work / "three", work / "real.capreview"
    folder.mkdir(parents=True, exist_ok=True)
    for name in CORRECTIONS:
        shutil.copyfile(clips / name, folder / name)
    server = ("--model", "smolvlm", "--server", url, "--server-model", model, "--jobs", 1)
    capreview("caption", study, "--clips", folder, *server, "--each-window", "--max-frames", 2)
    review(study)
    capreview("report", study, "-o", work / "report.html")
    capreview("report", study)
    with open_study(study) as opened:
        saved = set(opened.repairs()[["clip", "after"]].itertuples(index=False, name=None))
    assert saved == {
        (Path(name).stem, text)
        for name, (overview, windows) in CORRECTIONS.items()
        for _, text in (overview, *windows.values())
    }, "the study does not hold what was typed"


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
