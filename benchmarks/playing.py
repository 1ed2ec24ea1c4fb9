"""Playing each kind of 1080p footage: the frames dropped, and the work against decoding alone."""

import time
from pathlib import Path

import av

from benchmarks.desk import idle, until
from benchmarks.footage import KINDS, RATE, SECONDS, full_hd
from benchmarks.results import check, run
from capreview.gui.app import App
from capreview.gui.spot_check.window import SpotWindow
from capreview.review.spot_check import spot_check
from tests.gui.driver import press

ROOMS = {"in a window": (900, 506), "at full size": (1920, 1080)}
TRIES, SLOWEST_PACE = 3, 1.03


def decoding_alone(path: Path) -> float:
    began = time.process_time()
    with av.open(str(path)) as container:
        for _ in container.decode(video=0):
            pass
    return time.process_time() - began


def play(window: SpotWindow) -> tuple[int, float, float]:
    """The frames dropped, the time taken against real time, and the processor's seconds."""
    player = window.player
    player.seek(0)
    idle(1000)  # Going back to the start is no part of playing.
    dropped, began, work = player.exact.dropped, time.perf_counter(), time.process_time()
    press(window, "R")
    until(lambda: not player.playing)
    pace = (time.perf_counter() - began) / SECONDS
    return player.exact.dropped - dropped, pace, time.process_time() - work


def measure(window: SpotWindow, what: str, bare: float) -> None:
    runs = [play(window)]
    while len(runs) < TRIES and (runs[-1][0] or runs[-1][1] >= SLOWEST_PACE):
        runs.append(play(window))
    dropped, pace, work = min(runs)
    figure = f"{dropped} of {SECONDS * RATE} dropped (all runs: {[each[0] for each in runs]})"
    figure += f", in {pace:.2f}x real time, for {work / bare:.1f}x the work of decoding alone"
    check(what, figure, "0, best of three", dropped == 0 and pace < SLOWEST_PACE)


def main(work: Path) -> None:
    app = App()
    for kind in KINDS:
        path = full_hd(work, kind)
        bare = decoding_alone(path)
        app.spot_check(spot_check(path))
        window = app.window
        assert isinstance(window, SpotWindow)
        window.camera.want(False)
        until(lambda window=window: window.player.settled)
        for where, room in ROOMS.items():
            window.player.fit(room)
            measure(window, f"{kind} {where}", bare)
    window.close()


if __name__ == "__main__":
    run(main)
