from pathlib import Path

import pytest

from capreview.review.spot_check import spot_check
from tests.commands import as_json, exported, make_study, run, windows, write_lines
from tests.gui.driver import drag, press, words_on
from tests.media.camera.filming import film

CAPTION = {
    "clip": "a",
    "model": "m",
    "overview": "A wall.",
    "windows": windows((0, 1.5, "The camera pans left.")),
}


@pytest.fixture
def clip():
    return film(Path("c/a.mp4"), ["pan_right"], ["static"])


def test_the_spot_check_fills_in_the_lane_hints_and_jumps_between_cuts(app, clip, qtbot):
    app.spot_check(spot_check(clip, [write_lines("m.jsonl", [CAPTION])]))
    window = app.window
    qtbot.waitUntil(lambda: "a pan right is measured" in words_on(window), timeout=60_000)
    press(window, ".")
    assert window.player.time == 2000 and "▪ static" in words_on(window)
    press(window, ",")
    assert window.player.time == 0
    app.spot_check(spot_check(clip))
    qtbot.waitUntil(lambda: app.window.player.frames is not None, timeout=20_000)
    assert app.window.camera.work.cuts == (2000,)


def test_reviewers_get_it_only_in_the_window_pass_and_only_if_the_lead_says(open_desk, clip, qtbot):
    desk = open_desk(CAPTION, folder="c")
    press(desk, "Enter")
    assert [lane.title for lane in desk.timeline.lanes] == ["Model", "Yours"]
    run("settings", make_study(captions=[CAPTION]), "--camera-lane")
    desk = open_desk(CAPTION, folder="c", reviewer="r2")
    assert not desk.timeline.lanes
    press(desk, "Enter")
    qtbot.waitUntil(lambda: "→ pan right" in words_on(desk), timeout=60_000)
    assert "is measured" not in words_on(desk)
    drag(desk, 1495, 1984)
    press(desk, "4 Enter Enter")
    assert exported("a.capreview", "corrected")[0]["windows"][0]["end"] == 2
    report = as_json("report", "a.capreview")
    assert report["caveats"]["camera_lane"] and report["caveats"]["passes_with_camera_lane"] == 1
    assert any("inflates" in limit for limit in report["limits"])
