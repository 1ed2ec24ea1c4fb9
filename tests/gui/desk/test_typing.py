"""Faults that people report in other tools."""

import sqlite3
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QPushButton

from capreview.gui.preferences import Preferences
from tests.clips import NTSC, make_clip
from tests.commands import STREET, exported, fix, make_study, review, windows
from tests.gui.driver import (
    click,
    frame_on,
    in_dialog,
    marked,
    press,
    rewrite,
    send,
    wait_for_work,
    write,
)

Modifier = Qt.KeyboardModifier


def saved():
    return exported("a.capreview", "reviews")


def test_single_keys_are_only_text_while_typing(open_desk):
    desk = open_desk()
    press(desk, "Enter")
    rewrite(desk, "e r l 1 2 [ ] ? S M N F I O X z + -")
    press(desk, "Left Del Up Down PgDown")
    assert desk.panel.editor.text == "e r l 1 2 [ ] ? S M N F I O X z + "
    assert desk.top.steps["windows"].text() == "Windows 1/3"
    assert not any(mode.isChecked() for mode in desk.panel.modes.buttons)
    assert desk.player.speed == 1 and not desk.player.looping


def test_altgr_letters_are_text_and_fire_nothing(open_desk):
    desk = open_desk()
    press(desk, "Enter E Ctrl+A")
    for altgr in (Modifier.ControlModifier | Modifier.AltModifier, Modifier.GroupSwitchModifier):
        for key, text in ((Qt.Key.Key_E, "ę"), (Qt.Key.Key_Q, "@"), (Qt.Key.Key_2, "²")):
            send(desk, key, altgr, text)
    assert desk.panel.editor.text == "ę@²ę@²"
    assert desk.isVisible() and not list(Path().glob("*.capbundle"))
    assert not desk.panel.modes.buttons[1].isChecked()


def test_digits_and_signs_work_wherever_the_layout_puts_them(open_desk):
    desk = open_desk()
    send(desk, Qt.Key.Key_1, Modifier.ShiftModifier, "1")
    send(desk, Qt.Key.Key_2, Modifier.KeypadModifier, "2")
    send(desk, Qt.Key.Key_9, Modifier.ControlModifier | Modifier.AltModifier, "]")
    assert [mode.isChecked() for mode in desk.panel.modes.buttons[:3]] == [True, True, False]
    assert desk.player.speed == 1.25


def test_the_enter_that_confirms_a_composition_does_not_save(open_desk, qtbot):
    desk = open_desk()
    press(desk, "3 E Ctrl+A Backspace")
    editor, commit = desk.panel.editor, QInputMethodEvent()
    commit.setCommitString("猫")
    for event in (QInputMethodEvent("ねこ", []), commit):
        QApplication.sendEvent(editor, event)
        press(desk, "Enter")
        assert saved() == []
    qtbot.waitUntil(lambda: not editor.property("composing"))
    press(desk, "Enter")
    assert saved() == [review("r1", overview=fix("猫"))]


def test_marks_fall_between_words_so_arabic_stays_joined(open_desk):
    desk = open_desk({**STREET, "overview": "رجل يرفع كوبا"})
    press(desk, "E")
    write(desk, " كبيرا")
    assert marked(desk.panel.editor) == "رجل يرفع كوبا{+ كبيرا+}"
    write(desk, "ن")
    press(desk, "Backspace")
    press(desk, "Ctrl+2 Enter")
    assert saved()[0]["overview"]["text"] == "رجل يرفع كوبا كبيرا"


def test_a_letter_typed_and_deleted_is_no_edit_and_a_real_edit_keeps_odd_spaces(open_desk):
    odd = "Ten\u00a0km.\r\nThen\u2028rain.\n"
    desk = open_desk({**STREET, "overview": odd, "windows": windows((0, 3, "Ten\u00a0km\non"))})
    press(desk, "E X Backspace Enter E")
    write(desk, " foot")
    press(desk, "Ctrl+2 Enter")
    assert saved()[0]["overview"] == "accept"
    assert saved()[0]["windows"][0]["text"] == "Ten\u00a0km\non foot"


def test_a_held_enter_does_not_repeat(open_desk):
    desk = open_desk()
    press(desk, "Enter")
    press(desk, "Enter Enter Enter Enter", held=True)
    assert desk.panel.title.text() == "Window 1"


def test_a_time_set_on_a_frame_at_23_976_comes_back_on_that_frame(open_desk, app, settle, tmp_path):
    folder = make_clip(tmp_path / "ntsc" / "street.mp4", rate=NTSC).parent
    cuts = range(1, 40)
    caption = {"clip": "street", "model": "m", "windows": windows(*[(0, 3, f"w{n}") for n in cuts])}
    desk = open_desk(caption, folder=folder)
    press(desk, "R Space")  # It began to play on opening, and the steps count from the first frame.
    for cut in cuts:
        press(desk, "Right " * cut + "Shift+I 4 Enter")
        if cut < cuts[-1]:
            press(desk, "Up " * 40)
    while not desk.closing_page.isVisible():
        press(desk, "Enter")
    app.review(make_study("b.capreview", exported("a.capreview", "corrected"), clips=folder), "r2")
    shown = []
    for _ in cuts:
        press(app.window, "R Space")
        settle(app.window)
        shown.append(frame_on(app.window.picture))
        press(app.window, "Down")
    assert shown == list(cuts)


def test_a_half_finished_pass_comes_back_unasked(open_desk):
    desk = open_desk()
    press(desk, "Enter Del 1 Enter")
    rewrite(desk, "He lifts a mu")
    desk = open_desk()
    assert (desk.panel.title.text(), desk.panel.editor.text) == (
        "Window 2",
        "He lifts a mu",
    )
    press(desk, "E G Ctrl+3 Enter Enter")
    assert [entry["text"] for entry in saved()[0]["windows"]] == ["", "He lifts a mug"]


def test_a_full_disk_is_announced_the_text_stays_and_saving_works_afterwards(open_desk, qtbot):
    desk, long = open_desk(), "word " * 4000
    file = desk.session.work.study.file
    file.run(f"PRAGMA max_page_count = {file.value('PRAGMA page_count')}")
    QApplication.clipboard().setText(long)
    press(desk, "E Ctrl+A Ctrl+V Ctrl+1 Enter")
    assert desk.top.saved.text() == "⚠ Not saved" and "disk is full" in desk.footer.notice.text()
    assert desk.panel.editor.text == long and saved() == []

    in_dialog(lambda box: click(box, "Stay open"))
    desk.close()
    wait_for_work()
    assert desk.isVisible()

    file.run("PRAGMA max_page_count = 100000")
    press(desk, "Enter")
    assert saved()[0]["overview"]["text"] == long
    assert desk.top.saved.text() == "✓ Saved" and "full" not in desk.footer.notice.text()


def test_steady_typing_reaches_the_disk_without_a_pause(open_desk, qtbot):
    desk = open_desk()
    press(desk, "E")

    def stored():
        write(desk, "x")
        with closing(sqlite3.connect("a.capreview")) as db:
            return bool(db.execute("SELECT 1 FROM drafts WHERE content LIKE '%cup.x%'").fetchall())

    qtbot.waitUntil(stored)


def test_a_key_can_be_changed_and_stays_changed(open_desk):
    desk = open_desk()

    def rebind(keys):
        (change,) = [b for b in keys.findChildren(QPushButton) if "Accept" in b.accessibleName()]
        for key in ("R", "A"):
            change.click()
            press(keys, key)

    in_dialog(rebind)
    send(desk, Qt.Key.Key_Question, Modifier.ShiftModifier, "?")
    press(desk, "Enter R")
    assert saved() == []
    press(desk, "A")
    assert len(saved()) == 1 and Preferences.load().keys == {"confirm": ["A"]}


def test_theme_and_text_size_are_remembered_and_every_control_has_a_name(open_desk):
    desk = open_desk()
    dark, small = desk.grab().toImage().pixelColor(2, 2), desk.panel.title.font().pixelSize()
    press(desk, "Ctrl+D Ctrl+=")
    assert desk.grab().toImage().pixelColor(2, 2).lightness() > dark.lightness() + 100
    assert desk.panel.title.font().pixelSize() > small
    assert (Preferences.load().theme, Preferences.load().text_percent) == ("light", 115)
    for control in desk.findChildren(QAbstractButton):
        assert (
            control.accessibleName()
            or any(map(str.isalpha, control.text()))
            or not control.isVisible()
        )
    named = [*desk.findChildren(QLineEdit), desk.panel.editor, desk.timeline, desk.picture]
    assert all(part.accessibleName() for part in named)
