"""An error that nobody foresaw, on a thread that decodes, never leaves a window waiting."""

import threading
from pathlib import Path

import pytest

from capreview.core.disk.folders import log_folder
from capreview.core.errors import Refusal
from capreview.gui.player import speaker
from capreview.gui.player.player import Player
from capreview.gui.spot_check.drawing import draw
from capreview.media import feed, libvlc, strip
from capreview.media.container import undecodable
from capreview.media.decoder import Decoder
from capreview.media.index import index_clip
from capreview.review.spot_check import spot_check


def broken(*arguments, **options):
    raise TypeError("nobody foresaw this")


@pytest.fixture
def player(qapp):
    made = Player()
    yield made
    made.close()


@pytest.fixture
def reported(monkeypatch):
    """The errors that reach the hook through which a window logs and shows them."""
    errors = []
    monkeypatch.setattr(threading, "excepthook", lambda failed: errors.append(failed.exc_value))
    return errors


@pytest.mark.parametrize("step", [(feed, "opened"), (Decoder, "step")], ids=["open", "decode"])
def test_the_player_shows_the_fault_and_it_is_logged(step, player, clips, qtbot, monkeypatch):
    monkeypatch.setattr(*step, broken)
    player.load(clips / "street.mp4")
    player.enter((1000, 2000))
    qtbot.waitUntil(lambda: bool(player.failure))
    assert "street.mp4" in player.failure and "unexpected error (TypeError)" in player.failure
    assert not player.playing
    assert "nobody foresaw this" in (log_folder() / "errors.log").read_text(encoding="utf-8")


def test_saving_a_picture_ends_with_the_fault(app, clips, monkeypatch):
    monkeypatch.setattr(feed, "opened", broken)
    app.spot_check(spot_check(clips / "street.mp4"))
    with pytest.raises(Refusal, match="unexpected error"):
        draw(app.window, app.window.stage, Path("view.png"))
    assert not Path("view.png").exists()


def test_a_filmstrip_that_fails_is_not_waited_for(clips, qtbot, monkeypatch, reported):
    monkeypatch.setattr(Decoder, "step", broken)
    film = strip.Strip(index_clip(clips / "street.mp4"), lambda: None)
    film.want([range(10)])
    qtbot.waitUntil(lambda: film.complete and bool(reported))


def test_sound_that_fails_is_not_waited_for(clips, qtbot, monkeypatch, reported):
    monkeypatch.setattr(speaker, "sound", lambda *arguments: map(broken, [0]))
    loudspeaker = speaker.Speaker(None)
    loudspeaker.prepare(index_clip(clips / "more/yard.mp4"), 0, 1000, 1)
    qtbot.waitUntil(lambda: loudspeaker.ready and bool(reported))


@pytest.mark.parametrize("step", ["probe", "picture"])
def test_when_vlc_cannot_stand_in_the_first_failure_shows(step, player, clips, qtbot, monkeypatch):
    def cannot(path):
        raise undecodable(path, "its codec is unknown")

    monkeypatch.setattr(feed, "opened", cannot)
    if step == "probe":
        monkeypatch.setattr(libvlc.LibVlc, "_probed", broken)
    else:
        monkeypatch.setattr(libvlc.LibVlc, "play", lambda *arguments, **options: lambda: None)
        monkeypatch.setattr("capreview.gui.player.vlc_engine.PATIENCE_MS", 10)
    player.load(clips / "street.mp4")
    qtbot.waitUntil(lambda: "its codec is unknown" in player.failure)
