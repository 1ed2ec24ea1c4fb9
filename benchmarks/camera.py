"""Measuring the camera, against only decoding; its cuts against PySceneDetect's, if installed.

Set CAPREVIEW_CLIPS to a folder of real clips for the first two comparisons.
"""

import os
import time
from pathlib import Path

import av

from benchmarks.desk import until
from benchmarks.footage import RATE, SECONDS, full_hd
from benchmarks.results import check, ratio, run
from capreview.gui.app import App
from capreview.media.camera.measuring import measure
from capreview.media.files import files_under, is_clip
from capreview.review.spot_check import spot_check

ROUNDS = 3


def decode(path: Path) -> None:
    with av.open(str(path)) as container:
        container.streams.video[0].thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass


def seconds(work, paths: list[Path]) -> float:
    def once() -> float:
        began = time.perf_counter()
        for path in paths:
            work(path)
        return time.perf_counter() - began

    return min(once() for _ in range(ROUNDS))


def against_pyscenedetect(paths: list[Path], ours: float) -> None:
    try:
        from scenedetect import AdaptiveDetector, ContentDetector, detect
    except ImportError:
        print("skip  PySceneDetect: pip install --no-deps scenedetect platformdirs tqdm")
        return
    for detector in (ContentDetector, AdaptiveDetector):
        began = time.perf_counter()
        scenes = {path: detect(str(path), detector()) for path in paths}
        took = time.perf_counter() - began
        print(f"note  {detector.__name__}: ours takes {ours / took:.2f}x its {took:.3g} s")
        for path in paths:
            theirs = [round(start.seconds * 1000) for start, _ in scenes[path][1:]]
            own = measure(path).cuts
            both = sum(any(abs(a - b) < 50 for b in own) for a in theirs)
            if theirs or own:
                print(f"      {path.name}: {len(own)} ours, {len(theirs)} its, {both} in both")


def dropped_while_measuring(clip: Path) -> None:
    app, runs = App(), []
    for number in range(ROUNDS):
        os.environ["XDG_CACHE_HOME"] = str(clip.with_name(f"cache{number}"))
        app.spot_check(spot_check(clip))
        player = app.window.player
        until(lambda player=player: player.settled)
        assert app.window.camera.measuring
        player.toggle()
        until(lambda player=player: not player.playing)
        runs.append(player.exact.dropped)
    app.window.close()
    share = sum(runs) / (ROUNDS * SECONDS * RATE)
    check("frames dropped at 1080p30 while measuring", f"{share:.1%} ({runs})", "1%", share <= 0.01)


def main(work: Path) -> None:
    if folder := os.environ.get("CAPREVIEW_CLIPS"):
        clips = list(filter(is_clip, files_under(Path(folder))))
        ours = seconds(measure, clips)
        ratio(f"measuring {len(clips)} real clips", ours, seconds(decode, clips), "decoding", 3)
        against_pyscenedetect(clips, ours)
    hd = [full_hd(work)]
    ratio("measuring at 1080p", seconds(measure, hd), seconds(decode, hd), "decoding", 1.5)
    dropped_while_measuring(hd[0])


if __name__ == "__main__":
    run(main)
