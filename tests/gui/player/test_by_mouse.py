"""The player and the timeline, worked with a mouse and read by a screen reader."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAccessible, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from capreview.gui.preferences import Preferences
from tests.clips import make_clip
from tests.commands import STREET, YARD, windows
from tests.gui.driver import LEFT, PLAIN, click, frame_on, in_dialog, on_timeline, press

WINDOWS = {**STREET, "overview": ""}


def choose(words):
    menu = QApplication.activePopupWidget()
    (entry,) = [action for action in menu.actions() if action.text().startswith(words)]
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entry).center())


def right_click(desk, lane, ms):
    point, timeline = on_timeline(desk, lane, ms), desk.timeline
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, timeline.mapToGlobal(point))
    QApplication.sendEvent(timeline, event)


def times_of(desk):
    return [(piece.start, piece.end) for piece in desk.session.draft.stops if piece.solid]


def test_buttons_step_by_frames_and_set_a_volume_that_is_remembered(open_desk, settle):
    desk = open_desk(YARD)
    desk.player.seek(2000)
    for step in "▷▷▷◁":
        click(desk, step)
    settle(desk)
    assert frame_on(desk.picture) == 52
    click(desk, "100%")
    choose("25%")
    assert open_desk(YARD).player.volume == Preferences.load().volume == 25


def test_the_timeline_s_menu_acts_where_it_was_opened(open_desk):
    desk = open_desk(WINDOWS)
    right_click(desk, 1, 1420)
    choose("Split")
    assert times_of(desk) == [(0, 1000), (1000, 1400), (1400, 2000), (2000, 3000)]


def test_a_window_s_times_can_be_typed_and_bad_ones_are_explained(open_desk):
    desk, said = open_desk(WINDOWS), []

    def type_in(form):
        for start, end in (("soon", "1"), ("0.5", "9"), ("0.5", "0.2"), ("0,25", "0:00.9")):
            form.fields["start"].setText(start)
            form.fields["end"].setText(end)
            QTest.mouseClick(form.ok, LEFT)
            said.append(form.problem.text())

    in_dialog(type_in)
    press(desk, "Ctrl+Shift+G")
    assert "6.5" in said[0] and "0:03.00" in said[1] and "after" in said[2]
    assert times_of(desk)[:2] == [(250, 900), (1000, 2000)]


def test_a_click_on_the_time_asks_where_to_go(open_desk):
    desk = open_desk()

    def type_in(form):
        QTest.keyClicks(form.focusWidget(), "2.4")
        QTest.mouseClick(form.ok, LEFT)

    in_dialog(type_in)
    click(desk, "0:03.000")
    assert desk.player.frame == 60


@pytest.mark.parametrize("way", [[4, 8], [-7], [40, 1]], ids=["on", "back", "away and home"])
@pytest.mark.parametrize("ms", [500, 985], ids=["middle", "edge"])
def test_a_slip_of_a_few_pixels_retimes_nothing(open_desk, ms, way):
    desk = open_desk(WINDOWS)
    start = on_timeline(desk, 1, ms)
    QTest.mousePress(desk.timeline, LEFT, PLAIN, start)
    for pixels in way:
        QTest.mouseMove(desk.timeline, start + QPoint(pixels, 0))
    QTest.mouseRelease(desk.timeline, LEFT, PLAIN, start + QPoint(way[-1], 0))
    assert times_of(desk) == [(0, 1000), (1000, 2000), (2000, 3000)]


def test_a_zoomed_picture_says_so_until_a_click_or_another_clip(open_desk):
    desk = open_desk({**STREET, "windows": []}, YARD)
    press(desk, "Z")
    click(desk, "Zoomed 2×")
    assert desk.picture.magnification == 1
    press(desk, "Z Z PgDown")
    assert desk.picture.magnification == 1
    assert not desk.picture.findChild(QPushButton).isVisible()


def test_a_long_clip_s_timeline_follows_the_window_until_it_is_zoomed_by_hand(open_desk, tmp_path):
    make_clip(tmp_path / "long/street.mp4", times=range(0, 600_000, 2000))
    spans = [(n, n + 5, f"At {n}.") for n in (0, 300, 595)]
    desk = open_desk({**WINDOWS, "windows": windows(*spans)}, folder=tmp_path / "long")
    scale = desk.timeline.scale
    for start in (0, 300_000, 595_000):
        left, right = scale.x(start), scale.x(start + 5000)
        assert scale.left <= left and left + 60 < right <= desk.timeline.width()
        press(desk, "Down Down")
    press(desk, "0 Up Up")
    assert scale.zoom == 1


@pytest.mark.parametrize("larger", ["", "Ctrl++ Ctrl++ Ctrl++"])
@pytest.mark.parametrize("side_percent", [47, 80])
def test_no_button_of_the_player_is_cut_off(open_desk, qtbot, larger, side_percent):
    desk = open_desk()
    press(desk, f"Space {larger}")
    desk.stage.share_width(side_percent)
    qtbot.wait(20)
    transport = desk.stage.transport
    assert f"frame {desk.player.frame}" in transport.position.text()
    for part in transport.findChildren(QPushButton):
        assert transport.rect().contains(part.geometry())
        assert part.fontMetrics().horizontalAdvance(part.text()) + 10 <= part.width()


def test_a_screen_reader_gets_each_part_s_name_role_and_value(open_desk):
    desk = open_desk(YARD)
    desk.player.seek(2000)
    picture, timeline = map(QAccessible.queryAccessibleInterface, (desk.picture, desk.timeline))
    assert (picture.role(), timeline.role()) == (QAccessible.Role.Graphic, QAccessible.Role.Slider)
    assert timeline.valueInterface().currentValue() == 2000
    buttons = map(
        QAccessible.queryAccessibleInterface, desk.stage.transport.findChildren(QPushButton)
    )
    names = {each.text(QAccessible.Text.Name) for each in buttons}
    assert {"Play", "On one frame", "Volume: 100%", "Speed: 1×"} < names
    assert any("frame 50" in name for name in names) and "" not in names
