"""Russian, Greek and rearranged Latin keyboards, and the list of keys on a small screen."""

import os
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QScrollArea

from capreview.gui.display import reaching_fcitx
from capreview.gui.shell.keys import key_name
from tests.gui.driver import in_dialog, marked, press
from tests.gui.long_captions import SHELF

Modifier = Qt.KeyboardModifier
PLAIN, SHIFT, CONTROL = Modifier.NoModifier, Modifier.ShiftModifier, Modifier.ControlModifier
RUSSIAN = {24: "йцукенгшщзхъ", 38: "фывапролджэ", 52: "ячсмитьбю."}
GREEK = {24: ";ςερτυθιοπ", 38: "ασδφγηξκλ", 52: "ζχψωβνμ,."}
"""Each row of letters, by the X11 code of its first key."""


@pytest.fixture
def x11(monkeypatch):
    """Has `latin_key` read codes as on Linux, whatever runs the tests."""
    monkeypatch.setattr("capreview.gui.shell.keys.PLATFORM", "linux")


def event(letter, held=PLAIN, scan=0, virtual=0):
    text = "" if held & CONTROL else letter
    return QKeyEvent(QKeyEvent.Type.KeyPress, ord(letter.upper()), held, scan, virtual, 0, text)


def type_on(layout, window, text, held=PLAIN):
    codes = {key: first + n for first, row in layout.items() for n, key in enumerate(row)}
    for letter in text:
        shift = SHIFT if letter.isupper() else PLAIN
        pressed = event(letter, held | shift, codes.get(letter.lower(), 65))
        QApplication.sendEvent(window.focusWidget() or window, pressed)


@pytest.mark.parametrize(
    ("platform", "letter", "scan", "virtual", "name"),
    [
        ("linux", "я", 52, 0x6D1, "Ctrl+Z"),
        ("win32", "я", 0x2C, 0x5A, "Ctrl+Z"),
        ("darwin", "я", 0, 0x06, "Ctrl+Z"),
        ("darwin", "α", 0, 0x00, "Ctrl+A"),
        ("darwin", "ь", 0, 0x2E, "Ctrl+M"),
        ("darwin", "ю", 0, 0x2F, "Ctrl+."),
        ("linux", "ф", 0, 0, "Ctrl+Ф"),
        ("linux", "z", 25, 0x7A, "Ctrl+Z"),  # AZERTY, where a US keyboard has W.
        ("linux", ";", 52, 0x3B, "Ctrl+;"),  # Dvorak, where it has Z.
        ("linux", "ç", 60, 0xE7, "Ctrl+Ç"),
    ],
)
def test_only_a_letter_of_another_script_is_named_by_its_position(
    qapp, monkeypatch, platform, letter, scan, virtual, name
):
    monkeypatch.setattr("capreview.gui.shell.keys.PLATFORM", platform)
    assert key_name(event(letter, CONTROL, scan, virtual)) == name


@pytest.mark.parametrize(("layout", "e", "a", "z"), [(RUSSIAN, *"уфя"), (GREEK, *"εαζ")])
def test_a_text_is_edited_and_the_edit_undone(open_desk, x11, layout, e, a, z):
    desk = open_desk()
    original = desk.panel.editor.text
    type_on(layout, desk, e)
    type_on(layout, desk, a, CONTROL)
    type_on(layout, desk, z)
    assert desk.panel.editor.text == z
    type_on(layout, desk, z, CONTROL)
    assert desk.panel.editor.text == original


RUSSIAN_PROSE = ["Три машины едут.", "Человек идет.", "Автомобиль стоит.", "улица пуста"]
RUSSIAN_PROSE += ["город ночью", "шкаф открыт", "Тележка едет.", "не видно"]


@pytest.mark.parametrize(
    ("layout", "texts"), [(RUSSIAN, RUSSIAN_PROSE), (GREEK, ["Νερο τρεχει.", "ειναι αδειο"])]
)
def test_prose_outside_the_editor_changes_nothing(open_desk, x11, layout, texts):
    desk = open_desk(SHELF)
    press(desk, "Enter")
    for prose in texts:
        press(desk, "Esc")
        draft, shown = desk.session.draft, marked(desk.panel.editor)
        type_on(layout, desk, prose)
        assert (desk.session.draft, marked(desk.panel.editor)) == (draft, shown), prose
        assert not desk.typing and prose in desk.footer.notice.text(), prose


@pytest.mark.parametrize(
    ("layout", "u", "note"), [(RUSSIAN, "г", "плохо видно"), (GREEK, "θ", "δεν φαινεται")]
)
def test_a_note_that_was_meant_takes_its_words(open_desk, x11, layout, u, note):
    desk = open_desk()
    type_on(layout, desk, u + note)
    assert desk.focusWidget().text() == note


@pytest.mark.parametrize(("size", "larger"), [((1366, 768), 0), ((1366, 768), 3), ((910, 512), 0)])
def test_no_key_is_cut_off_in_the_list(open_desk, size, larger):
    desk = open_desk()
    desk.resize(*size)
    press(desk, "Ctrl+= " * larger)

    def look(keys):
        QApplication.processEvents()
        area = keys.findChild(QScrollArea)
        assert area.widget().width() <= area.viewport().width() < size[0]
        for each in area.findChildren(QPushButton):
            assert each.width() >= each.sizeHint().width() and each.text() in each.accessibleName()
        for each in area.findChildren(QLabel):
            assert each.height() >= each.heightForWidth(each.width())

    in_dialog(look)
    press(desk, "?")


@pytest.mark.skipif(sys.platform != "linux", reason="fcitx is for Linux")
@pytest.mark.parametrize(
    ("platform", "chosen", "used"),
    [("xcb", "fcitx", "ibus"), ("xcb", "xim", "xim"), ("wayland", "fcitx", "fcitx")],
)
def test_on_x11_fcitx_is_reached_as_ibus_while_qt_starts(monkeypatch, platform, chosen, used):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    monkeypatch.setenv("QT_IM_MODULE", chosen)
    before = dict(os.environ)
    with reaching_fcitx():
        assert os.environ["QT_IM_MODULE"] == used
    assert dict(os.environ) == before
