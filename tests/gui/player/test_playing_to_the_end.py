"""Each usual kind of file, with its sound, plays to its last frame."""

from pathlib import Path

import pytest

from capreview.review.spot_check import spot_check
from tests.gui.driver import press
from tests.tagged import tagged_clip


@pytest.mark.parametrize("ending", ["mp4", "mov", "mkv", "webm", "avi", "ts", "ogv"])
def test_a_clip_with_sound_plays_to_its_end(ending, app, qtbot, settle):
    app.spot_check(spot_check(tagged_clip(Path(f"home.{ending}").absolute())))
    settle(app.window)
    player = app.window.player
    player.seek(player.frames.duration - 400)
    press(app.window, "Space")
    qtbot.waitUntil(lambda: not player.playing and player.settled, timeout=30_000)
    assert player.picture.number == player.frames.last > 0
