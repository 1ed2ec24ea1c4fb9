"""No word is accepted unseen, and no footage has to be watched twice."""

import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from capreview.gui.preferences import Preferences
from capreview.gui.widgets.theme import colour
from capreview.review import editor_state as editor_state
from tests.commands import STREET, STREET_TOO, YARD, exported, review, windows
from tests.gui.desk.test_reviewing import notes
from tests.gui.driver import LEFT, PLAIN, lines_of, marked, on_timeline, press, words_on, write
from tests.gui.long_captions import SHELF, prose


def saved():
    return exported("a.capreview", "reviews")


def test_a_long_overview_and_four_long_windows_with_their_frames_are_in_view_whole(open_desk):
    spans = [(n * 0.75, n * 0.75 + 0.75, prose(55)) for n in range(4)]
    desk = open_desk({**STREET, "overview": prose(230), "windows": windows(*spans)})
    for cards in (1, 4):
        QApplication.processEvents()
        shown = desk.panel.cards.shown
        assert len(shown) == cards and desk.panel.cards.verticalScrollBar().maximum() == 0
        assert desk.picture.width() >= 640 and desk.picture.height() >= (280 if cards == 1 else 360)
        assert desk.picture.overlay == ""
        press(desk, "Enter")
    assert [card.property("tone") == "current" for card in shown] == [False, True, False, False]
    assert all(card.frames.isVisible() for card in shown)


def test_enter_first_shows_what_has_not_been_in_view(open_desk):
    desk, presses = open_desk({**STREET, "overview": prose(900)}), 0
    assert "Read on" in desk.panel.foot.confirm.text()
    while not saved():
        at_the_end = desk.panel.cards.verticalScrollBar().value() > 0
        press(desk, "Enter")
        presses += 1
    assert at_the_end and 3 <= presses <= 5


def test_a_jump_to_the_end_does_not_count_as_reading_the_middle(open_desk):
    desk = open_desk({**STREET, "overview": prose(1500)})
    press(desk, "E Enter")
    assert saved() == []


def test_a_long_window_that_was_left_half_read_comes_back(open_desk):
    spans = windows((0, 1, prose(700)), (1, 3, "Short."))
    desk = open_desk({"clip": "street", "model": "m", "windows": spans})
    press(desk, "Down Enter")
    assert saved() == [] and desk.panel.title.text() == "Window 1"


def test_a_double_enter_accepts_one_caption(open_desk, monkeypatch, qtbot):
    desk = open_desk(STREET, STREET_TOO)
    monkeypatch.setattr(editor_state, "SECONDS_TO_READ", 1.0)
    qtbot.wait(1050)
    press(desk, "Enter Enter")
    assert len(saved()) == 1
    press(desk, "E X Enter 3 Enter")
    assert len(saved()) == 2


def test_the_divider_is_dragged_and_remembered_as_is_the_speed(open_desk):
    desk = open_desk()
    handle, before = desk.stage.divider.handle(1), desk.panel.width()
    QTest.mousePress(handle, LEFT, PLAIN, QPoint(4, 100))
    QTest.mouseMove(handle, QPoint(-196, 100))
    QTest.mouseRelease(handle, LEFT, PLAIN, QPoint(4, 100))
    press(desk, "] ]")
    desk = open_desk()
    QApplication.processEvents()
    assert desk.panel.width() == pytest.approx(before + 200, abs=12)
    assert desk.player.speed == Preferences.load().speed == 1.5


def test_what_was_played_counts_for_every_caption_of_the_clip_on_another_day(open_desk, qtbot):
    desk = open_desk(STREET, STREET_TOO)
    press(desk, "] ] ] ]")
    qtbot.waitUntil(lambda: not desk.player.playing, timeout=20_000)
    press(desk, "Enter")
    assert not desk.player.playing and desk.player.time > 2900
    point = on_timeline(desk, None, 1500)
    point.setY(round(desk.timeline.places.frames.bottom()) + 2)
    assert desk.timeline.grab().toImage().pixelColor(point) == colour("good")
    press(open_desk(STREET, STREET_TOO), "Enter " * 5)
    assert [set(note["played"]) for note in notes()] == [{1}] * 4


def test_dragging_the_playhead_shows_a_near_picture_at_once_and_the_exact_one_after(
    open_desk, qtbot, settle
):
    desk = open_desk()
    press(desk, "Enter Space")
    qtbot.waitUntil(lambda: desk.timeline.strip.complete, timeout=20_000)
    QTest.mousePress(desk.timeline, LEFT, PLAIN, on_timeline(desk, None, 2810))
    assert abs(desk.player.shown.number - 70) <= 8
    QTest.mouseRelease(desk.timeline, LEFT)
    settle(desk)
    assert desk.player.shown.number == 70


def test_a_reply_that_repeats_one_window_keeps_a_small_window_and_a_whole_draft(open_desk):
    caption = {"clip": "street", "model": "m", "windows": windows(*[(0, 3, "A jar.")] * 300)}
    desk = open_desk(caption)
    press(desk, "Enter E")
    write(desk, " Full.")
    assert desk.timeline.height() < 400 and "1 to 20 of 300" in words_on(desk)
    desk = open_desk(caption)
    assert (desk.panel.editor.text, desk.top.steps["windows"].text()) == (
        "A jar. Full.",
        "Windows 2/300",
    )


def test_pace_and_time_left_show_after_a_few_passes(open_desk):
    captions = [{"clip": "street", "model": f"m{n}", "overview": f"{n}."} for n in range(8)]
    desk = open_desk(*captions)
    press(desk, "Enter Enter")
    assert desk.top.count.text() == "2 of 8"
    for _ in range(3):
        desk.session.work.effort.spend(desk.session.task, 60_000)
        desk.session.work.effort.spend(desk.session.task, 40_000)
        press(desk, "Enter")
    said = open_desk(*captions).top.count.text()
    assert re.fullmatch(r"5 of 8 · (5\d|60) an hour · about 3 min left", said)


def test_a_search_of_the_queue_lands_on_its_hit(open_desk):
    desk = open_desk(SHELF, YARD)
    press(desk, "E Backspace Enter Ctrl+F")
    assert "overview 1 · repaired" in lines_of(desk.queue.list)[0]
    write(desk, "NOTHING mov")
    (line,) = lines_of(desk.queue.list)
    assert "Nothing moves." in line
    press(desk, "Enter")
    assert marked(desk.panel.editor) == "One JAR is left. «Nothing moves.»"
    assert saved() == [review("r1", overview={"text": SHELF["overview"][:-1], "modes": []})]
