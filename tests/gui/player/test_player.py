"""What is on the screen, read back from its pixels."""

import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QBuffer, QIODevice

from capreview.gui.player import speaker
from capreview.media import feed, libvlc
from capreview.media.container import undecodable
from capreview.review.spot_check import spot_check
from tests.clips import KINDS, make_clip, make_still
from tests.commands import windows, write_lines
from tests.gui.driver import frame_on, press


@pytest.fixture
def view(app, settle):
    def opened(clip, *spans, at=0, engine="pyav"):
        caption = {
            "clip": clip.stem,
            "overview": "",
            "windows": windows(*[(*s, " ") for s in spans]),
        }
        app.preferences.player = engine
        app.spot_check(spot_check(clip, [write_lines("c.jsonl", [caption])]), at)
        settle(app.window)
        return app.window

    return opened


@pytest.fixture
def vlc():
    try:
        libvlc.LibVlc().close()
    except libvlc.NoVlc:
        pytest.skip("libVLC is not installed")


def watch(window):
    """A list that grows by the number of each new picture on screen."""
    seen = []

    def look():
        if window.player.picture and [number := frame_on(window.picture)] != seen[-1:]:
            seen.append(number)

    window.resize(700, 560)
    window.player.changed.connect(look)
    return seen


def until_it_stops(qtbot, window):
    qtbot.waitUntil(lambda: not window.player.playing and window.player.settled, timeout=30_000)


@pytest.mark.parametrize("kind", KINDS)
def test_the_picture_is_the_frame_asked_for_stepping_either_way(kind, view, clip_of_kind, settle):
    times = KINDS[kind][2]
    window = view(clip_of_kind(kind), at=times[51] - 1)
    shown = [frame_on(window.picture)]
    for key in ["Left"] * 10 + ["Right"] * 14:
        press(window, key)
        settle(window)
        shown.append(frame_on(window.picture))
    assert [n - (75 - len(times)) for n in shown] == [*range(50, 40, -1), *range(40, 55)]
    area = window.picture.picture_area()
    assert area.width() / area.height() == pytest.approx(
        8 / 3 if kind == "wide_pixels" else 16 / 9, rel=0.01
    )


def test_a_still_picture(view, tmp_path):
    window = view(make_still(tmp_path / "100%d.png", 1234))
    press(window, "Space Right R")
    assert frame_on(window.picture) == 1234 and not window.player.playing


@pytest.mark.parametrize("kind", ["b_frames", "variable_rate", "mpeg_ts"])
def test_a_window_plays_alone_and_loops_without_a_frame_from_outside(
    kind, view, clip_of_kind, qtbot
):
    times = KINDS[kind][2]
    window = view(clip_of_kind(kind), (times[20] / 1000, times[28] / 1000), at=times[20])
    seen = watch(window)
    press(window, "Down")
    until_it_stops(qtbot, window)
    assert (seen[0], seen[-1]) == (20, 27) and seen == sorted(seen)
    press(window, "L")
    qtbot.waitUntil(lambda: seen.count(20) > 2, timeout=30_000)
    assert set(seen) <= set(range(20, 28))


def test_from_a_windows_end_space_plays_on(view, clips, qtbot):
    window = view(clips / "street.mp4", (0, 0.2))
    press(window, "Down")
    until_it_stops(qtbot, window)
    press(window, "] " * 9 + "Space")
    until_it_stops(qtbot, window)
    assert (frame_on(window.picture), window.player.speed) == (74, 3)
    press(window, "[ " * 9)
    assert window.player.speed == 0.25


def test_the_overlay_hides_and_the_picture_magnifies_and_fills_the_screen(app, clips, settle):
    captions = write_lines(
        "c.jsonl", [{"clip": "street", "windows": windows((0, 3, "Some words"))}]
    )
    app.spot_check(spot_check(clips / "street.mp4", [captions]))
    window = app.window
    settle(window)
    with_text, width = window.picture.grab().toImage(), window.picture.picture_area().width()
    press(window, "Ctrl+T")
    assert window.picture.grab().toImage() != with_text
    press(window, "Z")
    assert window.picture.picture_area().width() == pytest.approx(2 * width, abs=2)
    press(window, "F11")
    assert window.isFullScreen() and not window.timeline.isVisible()
    press(window, "Esc")
    assert not window.isFullScreen() and window.timeline.isVisible()


class Sink:
    """Stands in for a sound card, and takes all that it is given."""

    def __init__(self):
        self.heard = QBuffer()
        self.heard.open(QIODevice.OpenModeFlag.WriteOnly)

    def start(self):
        return self.heard

    def setVolume(self, volume):
        self.volume = volume

    def bytesFree(self):
        return 48_000

    def processedUSecs(self):
        return 0

    def reset(self):
        pass

    deleteLater = reset


def test_just_the_windows_sound_goes_to_the_sound_card(view, clips, qtbot, monkeypatch):
    sink = Sink()
    monkeypatch.setattr(speaker, "open_sink", lambda parent: sink)
    window = view(clips / "more/yard.mp4", (0.8, 1.6))
    press(window, "Down")
    until_it_stops(qtbot, window)
    samples = memoryview(sink.heard.data().data()).cast("h")[::2]
    assert len(samples) == 0.8 * 48_000
    assert next(n for n, s in enumerate(samples) if s > 4000) / 48_000 == pytest.approx(
        0.2, abs=0.02
    )


def test_with_no_sound_device_it_says_so_and_plays(view, clips, qtbot, monkeypatch):
    def none(parent):
        raise speaker.NoSound("this computer has no sound device")

    monkeypatch.setattr(speaker, "open_sink", none)
    window = view(clips / "more/yard.mp4", (0, 0.4))
    press(window, "Down")
    until_it_stops(qtbot, window)
    assert "without sound" in window.footer.notice.text() and frame_on(window.picture) == 9


def test_vlc_plays_a_window_and_pauses_on_its_exact_last_frame(vlc, view, tmp_path, qtbot):
    clip = make_clip(tmp_path / "c.mp4", frames=150, keyframe_every=100)
    window = view(clip, (2.4, 4.4), at=2400, engine="vlc")
    seen, built_in = watch(window), []
    window.player.exact.shown.connect(built_in.append)
    press(window, "Down")
    until_it_stops(qtbot, window)
    assert not built_in and len(seen) > 5
    assert (seen[0], seen[-1]) == (60, 109) and set(seen) <= set(range(60, 110))


def test_vlc_takes_over_a_file_that_pyav_cannot_open(vlc, view, clips, qtbot, monkeypatch):
    def cannot(path):
        raise undecodable(path, "its codec is unknown")

    monkeypatch.setattr(feed, "opened", cannot)
    window = view(clips / "street.mp4", (1, 2), at=1000)
    assert frame_on(window.picture) == pytest.approx(25, abs=3)
    press(window, "Down")
    until_it_stops(qtbot, window)
    assert frame_on(window.picture) == pytest.approx(49, abs=3)


def test_without_libvlc_it_says_so_and_carries_on(view, clips, qtbot, monkeypatch):
    def absent(*arguments):
        raise NameError("no function 'libvlc_new'")

    monkeypatch.setitem(sys.modules, "vlc", SimpleNamespace(Instance=absent))
    window = view(clips / "street.mp4", (0, 0.4), engine="vlc")
    press(window, "Down")
    until_it_stops(qtbot, window)
    assert "libVLC was not found" in window.footer.notice.text() and frame_on(window.picture) == 9


def test_every_real_clip_plays_to_its_end(shared, app, qtbot, settle):
    real = [path for path in sorted((shared / "clips").iterdir()) if path.suffix != ".vtt"]
    for clip in real:
        app.spot_check(spot_check(clip))
        settle(app.window)
        player = app.window.player
        player.seek(player.frames.duration - 400)
        press(app.window, "Space")
        until_it_stops(qtbot, app.window)
        assert player.picture.number == player.frames.last > 0
    assert len(real) == 9
