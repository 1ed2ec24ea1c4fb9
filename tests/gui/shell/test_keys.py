"""Keys on systems and keyboards other than this one."""

import sys

import pytest
from PySide6.QtCore import Qt, QTranslator
from PySide6.QtWidgets import QMenu, QPushButton

from capreview.gui.preferences import Preferences
from capreview.gui.shell.actions import ACTIONS
from capreview.gui.shell.keys import native_name
from tests.gui.driver import in_dialog, press, rewrite, send, words_on

Modifier = Qt.KeyboardModifier
not_on_a_mac = pytest.mark.skipif(sys.platform == "darwin", reason="a Mac draws keys as symbols")


class MacNames(QTranslator):
    def isEmpty(self):
        return False

    def translate(self, context, text, *_):
        return "⌘" if (context, text) == ("QShortcut", "Ctrl") else text


@pytest.fixture
def mac_names(qapp):
    """Qt's native name for Ctrl is ⌘, as on a Mac. Its portable name stays."""
    names = MacNames()
    qapp.installTranslator(names)
    yield
    qapp.removeTranslator(names)


def test_hints_and_menus_name_keys_as_the_system_does(mac_names, open_desk):
    desk = open_desk()
    press(desk, "E")
    assert "⌘" in desk.footer.hints.text() and "Ctrl" not in words_on(desk)
    desk.findChild(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly).aboutToShow.emit()
    entries = [entry.text() for menu in desk.findChildren(QMenu) for entry in menu.actions()]
    (undo,) = [entry for entry in entries if entry.startswith("Undo")]
    assert "⌘" in undo and "Ctrl" not in "".join(entries)


def test_the_key_list_shows_native_names_and_saves_portable_ones(mac_names, open_desk):
    desk = open_desk()

    def rebind(keys):
        (change,) = [b for b in keys.findChildren(QPushButton) if "Accept" in b.accessibleName()]
        for key in (Qt.Key.Key_Z, Qt.Key.Key_H):
            change.click()
            send(keys, key, Modifier.ControlModifier)
            assert "Ctrl" not in words_on(keys)
        assert "⌘" in change.text()

    in_dialog(rebind)
    send(desk, Qt.Key.Key_Question, Modifier.ShiftModifier, "?")
    assert Preferences.load().keys == {"confirm": ["Ctrl+H"]}


@not_on_a_mac
def test_elsewhere_a_key_is_shown_as_the_manual_writes_it(qapp):
    keys = [key for action in ACTIONS for key in action.keys] + ["no such key"]
    assert [native_name(key) for key in keys] == keys


def test_shift_backspace_deletes_a_window_but_only_a_letter_while_typing(open_desk):
    desk = open_desk()
    press(desk, "Enter")
    rewrite(desk, "cats")
    press(desk, "Shift+Backspace")
    assert desk.panel.editor.text == "cat"
    press(desk, "Esc Shift+Backspace")
    assert "deleted" in desk.timeline.lanes[1].blocks[0].text


def test_a_key_that_the_user_chose_wins_over_a_default(app, open_desk):
    app.preferences.keys["faster"] = ["Shift+Backspace"]
    desk = open_desk()
    press(desk, "Enter Shift+Backspace")
    assert desk.player.speed == 1.25


@pytest.mark.parametrize(("mac", "speeds"), [(True, [1.25, 1]), (False, [1, 1])])
def test_brackets_behind_a_mac_s_option_key_set_the_speed(open_desk, monkeypatch, mac, speeds):
    monkeypatch.setattr("capreview.gui.shell.keys.MAC", mac)
    desk = open_desk()
    send(desk, Qt.Key.Key_6, Modifier.AltModifier, "]")
    faster = desk.player.speed
    send(desk, Qt.Key.Key_ParenLeft, Modifier.AltModifier | Modifier.ShiftModifier, "[")
    assert [faster, desk.player.speed] == speeds
    press(desk, "E Ctrl+A")
    send(desk, Qt.Key.Key_6, Modifier.AltModifier, "]")
    assert (desk.panel.editor.text, desk.player.speed) == ("]", 1)


def test_on_a_mac_the_hint_for_deleting_is_a_key_that_a_laptop_has(open_desk, monkeypatch):
    monkeypatch.setattr("capreview.gui.shell.keys.MAC", True)
    assert open_desk().keys.hint("delete") == native_name("Shift+Backspace")
