"""Words in scripts that have no spaces, and the editor's own menu."""

import pytest
from PySide6.QtCore import QPoint, QTextBoundaryFinder, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from capreview.formats.parsing.values import LONGEST_TEXT
from tests.commands import STREET
from tests.gui.driver import LEFT, PLAIN, press, write

_THAI = "ผู้ชายขี่จักรยานบนถนน"
_knows_thai = (
    QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Word, _THAI).toNextBoundary() == 6
)
TEXTS = [
    ["一个", "男人", "在", "街上", "行走"],
    ["男性", "が", "カメラ", "を", "準備"],
    pytest.param(
        ["ผู้ชาย", "ขี่", "จักรยาน", "บน", "ถนน"],
        marks=pytest.mark.skipif(not _knows_thai, reason="this system has no Thai dictionary"),
    ),
]


@pytest.mark.parametrize("words", TEXTS)
@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ("Ctrl+Backspace", [0, 1, 2, 3]),
        ("Ctrl+Backspace Ctrl+Backspace", [0, 1, 2]),
        ("Ctrl+Home Ctrl+Del Ctrl+Del", [2, 3, 4]),
        ("Ctrl+Home Ctrl+Right Ctrl+Shift+Right Ctrl+Shift+Right Del", [0, 3, 4]),
        ("Ctrl+Left Ctrl+Shift+Left Backspace", [0, 1, 2, 4]),
    ],
)
def test_keys_go_by_words(open_desk, words, keys, left):
    desk = open_desk({**STREET, "overview": "".join(words)})
    press(desk, f"E {keys}")
    assert desk.session.draft.current.text == "".join(words[place] for place in left)


@pytest.mark.parametrize("words", TEXTS)
def test_a_double_click_selects_one_word_though_the_mouse_slips(open_desk, words):
    desk = open_desk({**STREET, "overview": "".join(words)})
    editor = desk.panel.editor
    point = editor.place_of(len("".join(words[:3]))).center() - QPoint(3, 0)
    press(desk, "E")
    QTest.mouseDClick(editor.viewport(), LEFT, PLAIN, point)
    QTest.mouseMove(editor.viewport(), point - QPoint(1, 0))
    write(desk, "x")
    assert editor.text == "".join([*words[:2], "x", *words[3:]])


def test_the_right_click_menu_undoes_and_redoes(open_desk):
    desk = open_desk()
    editor = desk.panel.editor

    def choose(name):
        def in_menu():
            menu = QApplication.activePopupWidget()
            (entry,) = [each for each in menu.actions() if name in each.text()]
            QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entry).center())
            menu.close()

        QTimer.singleShot(0, in_menu)
        point = QPoint(5, 5)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, editor.mapToGlobal(point))
        QApplication.sendEvent(editor.viewport(), event)
        QApplication.processEvents()

    press(desk, "E")
    write(desk, " Rain")
    choose("Undo")
    assert editor.text == STREET["overview"]
    choose("Redo")
    assert editor.text == STREET["overview"] + " Rain"


def test_a_paste_that_is_too_long_is_refused_aloud(open_desk):
    desk = open_desk()
    QApplication.clipboard().setText("x" * LONGEST_TEXT)
    press(desk, "E Ctrl+V")
    assert desk.panel.editor.text == STREET["overview"]
    assert f"{LONGEST_TEXT:,}" in desk.footer.notice.text()
