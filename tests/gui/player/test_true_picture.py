"""True colours in the window, with either engine, and in a saved picture of it."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QImage

from capreview.gui.spot_check.drawing import draw
from capreview.media import libvlc
from capreview.review.spot_check import spot_check
from tests.gui.driver import press
from tests.patches import ENCODINGS, RED, levels_off, patch_clip, pixels_of
from tests.tracks import clip_with_cover_first, clip_with_two_sounds, song_with_cover


@pytest.fixture
def with_vlc(app):
    try:
        libvlc.LibVlc().close()
    except libvlc.NoVlc:
        pytest.skip("libVLC is not installed")
    app.preferences.player = "vlc"
    return app


def played(app, clip, qtbot, settle):
    """Each picture shown in playing the clip, and those of them from the built-in engine."""
    app.spot_check(spot_check(clip))
    settle(app.window)
    player, pictures, built_in = app.window.player, [], []
    player.played.connect(lambda *span: pictures.append(player.picture))
    player.exact.shown.connect(built_in.append)
    press(app.window, "Space")
    qtbot.waitUntil(lambda: not player.playing, timeout=30_000)
    return pictures, built_in


@pytest.mark.parametrize("encoding", ["hlg", "untagged_hd"])
def test_a_saved_picture_has_the_true_red_in_the_player_and_the_filmstrip(encoding, app):
    app.spot_check(spot_check(patch_clip(Path("c.mp4"), encoding)))
    draw(app.window, app.window.stage, Path("view.png"))
    image = QImage("view.png").convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(int)
    rows_with_red = (abs(pixels - RED).max(axis=2) <= 8).sum(axis=1) > 10
    assert np.count_nonzero(np.diff(rows_with_red.astype(int)) == 1) == 2


@pytest.mark.parametrize(
    ("encoding", "by_vlc"),
    [
        ("tagged_hd", True),
        ("untagged_hd", True),
        ("untagged_sd", True),
        ("motion_jpeg_hd", False),
        ("hlg", False),
    ],
)
def test_colours_are_true_when_vlc_is_preferred(encoding, by_vlc, with_vlc, qtbot, settle):
    clip = patch_clip(Path("c.mp4"), encoding, frames=25)
    pictures, built_in = played(with_vlc, clip, qtbot, settle)
    assert max(levels_off(pixels_of(each)) for each in pictures) <= ENCODINGS[encoding][1]
    assert bool(built_in) != by_vlc


def test_vlc_is_told_the_default_sound_track(with_vlc, qtbot, settle, monkeypatch):
    options = []
    monkeypatch.setattr("vlc.Media.add_option", lambda media, option: options.append(option))
    played(with_vlc, clip_with_two_sounds(Path("c.mp4"), default=1), qtbot, settle)
    assert ":audio-track=1" in options


def test_vlc_plays_the_footage_behind_a_cover(with_vlc, qtbot, settle):
    pictures, _ = played(with_vlc, clip_with_cover_first(Path("c.mp4")), qtbot, settle)
    assert len({bytes(picture.pixels) for picture in pictures}) > 1


def test_vlc_does_not_take_over_a_song_with_a_cover(with_vlc, clips, qtbot):
    with_vlc.spot_check(spot_check(clips / "street.mp4"))
    player = with_vlc.window.player
    player.load(song_with_cover(Path("song.mp3"), "mp3"))
    qtbot.waitUntil(lambda: "cover art" in player.failure, timeout=20_000)
