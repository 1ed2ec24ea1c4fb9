"""The desk for a screen reader, and in large text on a small screen."""

import pytest
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QTextEdit

from tests.commands import STREET
from tests.gui.driver import marked, press, rewrite, write
from tests.gui.long_captions import SENTENCES, SHELF, prose

NAME, VALUE = QAccessible.Text.Name, QAccessible.Text.Value


def test_a_screen_reader_gets_the_final_text_and_its_caret(open_desk):
    desk = open_desk(SHELF)
    press(desk, "Tab Backspace /")
    write(desk, "green")
    press(desk, "Enter")
    write(desk, "red")
    final = " ".join(SENTENCES[1:]).replace("green", "red")
    reader = QAccessible.queryAccessibleInterface(desk.panel.editor)
    words = reader.textInterface()
    assert reader.role() == QAccessible.Role.EditableText and reader.state().editable
    assert reader.text(VALUE) == words.text(0, words.characterCount()) == final
    assert reader.valueInterface() is reader.tableCellInterface() is None
    assert words.cursorPosition() == final.index("red") + 3
    words.setCursorPosition(2)
    write(desk, "big ")
    assert reader.text(VALUE).startswith("A big helicopter")


def test_each_control_is_named_and_a_notice_is_read_out(open_desk):
    desk = open_desk()
    press(desk, "Enter Backspace U")
    controls = [
        c for kind in (QAbstractButton, QLineEdit, QTextEdit) for c in desk.findChildren(kind)
    ]
    readers = [QAccessible.queryAccessibleInterface(c) for c in controls if c.isVisible()]
    assert len(readers) > 20 and all(any(map(str.isalpha, r.text(NAME))) for r in readers)
    assert QAccessible.queryAccessibleInterface(desk.top.steps["windows"]).state().checked
    assert "sentence" in QAccessible.queryAccessibleInterface(desk.footer.notice).text(NAME)


@pytest.mark.parametrize(
    ("keys", "size"), [("", (1366, 768)), ("Ctrl+= " * 3, (1366, 768)), ("", (910, 512))]
)
def test_nothing_is_cut_off(open_desk, keys, size):
    desk = open_desk()
    press(desk, f"{keys} Enter Down Down")
    rewrite(desk, "Nothing.")
    press(desk, "Enter")
    desk.resize(*size)
    for _ in range(3):
        QApplication.processEvents()
    assert desk.size().toTuple() == size
    for area in (desk.header, desk.panel):
        for part in (*area.findChildren(QAbstractButton), *area.findChildren(QLabel)):
            if part.isVisible() and part.text() and not part.property("wordWrap"):
                words = (getattr(part, "brief", "") or part.text()).replace("&&", "&")
                assert part.fontMetrics().horizontalAdvance(words) <= part.width(), words
                assert 0 <= part.mapTo(area, part.rect().topRight()).x() <= area.width(), words


@pytest.mark.parametrize("sentences", [SENTENCES, ["一个男人拿起罐子。", "天色很暗。", "他走了。"]])
def test_each_sentence_has_a_line_and_typing_at_its_end_stays_there(open_desk, sentences):
    space = " " if sentences is SENTENCES else ""
    desk = open_desk({**STREET, "overview": space.join(sentences)})
    editor = desk.panel.editor
    assert editor.toPlainText().split("\n") == sentences
    press(desk, "E Ctrl+Home End")
    write(desk, "ok")
    assert editor.toPlainText().replace("\ufffc", "").split("\n") == [
        sentences[0] + "ok",
        *sentences[1:],
    ]
    assert editor.text == space.join([sentences[0] + "ok", *sentences[1:]])
    press(desk, "Ctrl+Z Esc Tab Backspace")
    assert "[-" in marked(editor)
    assert editor.toPlainText().replace("\ufffc", "").split("\n") == sentences


def test_sentences_run_on_where_a_line_each_would_not_fit(open_desk):
    desk = open_desk({**STREET, "overview": "It moves. " * 60 + prose(20)})
    QApplication.processEvents()
    assert "\n" not in desk.panel.editor.toPlainText()
    assert desk.panel.cards.verticalScrollBar().maximum() == 0
