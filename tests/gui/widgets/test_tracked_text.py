"""Struck words and badges are on screen, and no key, clipboard or input method meets them."""

import random

import pytest
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from tests.commands import STREET
from tests.gui.driver import marked, press, write
from tests.gui.long_captions import SHELF, prose

KEYS = "Left Left Right Right Shift+Left Shift+Right Backspace Backspace Del J A R Space . Ctrl+V"


def compose(desk, preedit, commit=""):
    event = QInputMethodEvent(preedit, [])
    event.setCommitString(commit)
    QApplication.sendEvent(desk.focusWidget(), event)


TEXTS = [
    "A jar 😀 is a jar.\nJars are ajar.",
    "It is. A jar. No lid. It is ajar. So.",
    "罐子。他走了。天黑。有盖。没有人。下雨。",
    prose(500),
]


@pytest.mark.parametrize("text", TEXTS, ids=len)
@pytest.mark.parametrize("seed", range(2))
def test_any_keys_do_what_they_do_in_a_plain_editor(open_desk, qtbot, text, seed):
    desk, chance = open_desk({**STREET, "overview": text}), random.Random(seed)
    qtbot.addWidget(plain := QPlainTextEdit(text))
    QApplication.clipboard().setText("a 😀\nb")
    # The long text is shown in parts, and the first ends near here.
    start = "Ctrl+Home " + "Right " * (610 if len(text) > 610 else 12)
    press(desk, "E")
    for keys in [start, *chance.choices(KEYS.split(), k=120)]:
        for each in (desk, plain):
            press(each, keys)
        assert desk.session.draft.current.text == plain.toPlainText(), keys
        press(desk, "Ctrl+3" * (chance.random() < 0.1))


def test_copying_takes_only_the_plain_text(open_desk):
    desk = open_desk(SHELF)
    press(desk, "Tab Tab Backspace E Ctrl+A Ctrl+C")
    assert "[-A helicopter passes overhead.-]" in marked(desk.panel.editor)
    assert QApplication.clipboard().text() == desk.panel.editor.text
    assert "helicopter" not in desk.panel.editor.text


def test_a_composition_replaces_a_selection_beside_struck_words_and_undoes(open_desk, qtbot):
    desk = open_desk({**STREET, "overview": "A dog. A cafe here."})
    press(desk, "Tab Backspace /")
    write(desk, "cafe")
    press(desk, "Enter")
    compose(desk, "ㅋ")
    compose(desk, "ㅍ", commit="카")
    compose(desk, "", commit="페")
    assert marked(desk.panel.editor) == "[-A dog.-] A [-cafe-] {+카페+} here."
    compose(desk, "´")
    compose(desk, "")
    assert desk.session.draft.current.text == "A 카페 here."
    qtbot.waitUntil(lambda: not desk.panel.editor.property("composing"))
    press(desk, "Ctrl+Z")
    assert desk.panel.editor.text == "A cafe here."


def test_undo_puts_the_caret_where_the_change_was(open_desk):
    desk = open_desk()
    press(desk, "E Ctrl+Home Right")
    write(desk, " tall old")
    press(desk, "Ctrl+Z")
    write(desk, " young")
    assert desk.panel.editor.text == "A tall young man lifts a cup."
