"""What a newcomer with a mouse meets: fixes side by side, a split's words, and plain wording."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.commands import STREET, windows
from tests.gui.desk.test_by_mouse import click_badge, fixes, right_click, swap
from tests.gui.driver import choose, click, click_timeline, press, words_on, write
from tests.gui.long_captions import SENTENCES, SHELF


def cut(desk, words):
    right_click(desk, words)
    choose("Cut the sentence")


@pytest.mark.parametrize("cut_first", [False, True])
@pytest.mark.parametrize(
    ("old", "gone"), [("shelf", 1), ("jars", 3), ("He", 1), ("The", 2)], ids=str
)
def test_a_swap_and_the_cut_sentence_beside_it_are_two_fixes(open_desk, old, gone, cut_first):
    desk = open_desk(SHELF)
    if cut_first:
        cut(desk, SENTENCES[gone])
    swap(desk, old, "Zed")
    click(desk, "Wrong detail")
    if not cut_first:
        cut(desk, SENTENCES[gone])
    click(desk, "Save repair")
    expected = {(old, "Zed", "wrong_detail"), (SENTENCES[gone], "", "unsupported")}
    assert set(fixes()) == expected
    click(desk, "Back")
    reopened = (each.fix for each in desk.editor_state.repair.fixes)
    assert {(fix.before, fix.after, *fix.modes) for fix in reopened} == expected


@pytest.mark.parametrize(
    ("badge", "left"), [(0, "A van stops by a wall."), (1, "A van stops by a gate. It rains hard.")]
)
def test_either_of_them_is_taken_back_alone(open_desk, badge, left):
    desk = open_desk({**STREET, "overview": "A van stops by a wall. It rains hard."})
    swap(desk, "wall", "gate")
    cut(desk, "rains")
    click_badge(desk, badge)
    choose("Take this fix back")
    assert desk.panel.editor.text == left


def test_a_swap_and_a_sentence_added_after_it_are_two_fixes(open_desk):
    desk = open_desk(SHELF)
    swap(desk, "shelf", "box")
    click(desk, "Wrong detail")
    right_click(desk, "lifts")
    choose("Add a sentence")
    write(desk, "She waves twice.")
    click(desk, "Omission")
    click(desk, "Save repair")
    assert fixes() == [("shelf", "box", "wrong_detail"), ("", "She waves twice.", "omission")]


def test_the_digit_after_a_cut_is_for_the_cut_and_not_the_swap_before_it(open_desk):
    desk = open_desk(SHELF)
    swap(desk, "shelf", "box")
    click(desk, "Wrong detail")
    cut(desk, "helicopter")
    press(desk, "5 Enter")
    assert fixes() == [("shelf", "box", "wrong_detail"), (SENTENCES[1], "", "camera")]


@pytest.mark.parametrize(
    "sentences", [("A van stops.", "It rains.", "Dogs bark."), ("车停了。", "下雨了。", "狗在叫。")]
)
def test_a_sentence_moves_between_the_halves_of_a_split(open_desk, sentences):
    space = " " if sentences[0].isascii() else ""
    spans = windows((0, 3, space.join(sentences)))
    desk = open_desk({"clip": "street", "model": "m", "windows": spans})

    def halves():
        return [(p.start, p.end, p.text) for p in desk.session.draft.stops]

    click_timeline(desk, None, 2000)
    click(desk, "Window ▾")
    choose("Split")
    as_split = halves()
    assert as_split[1][2] == sentences[2]
    right_click(desk, sentences[1])
    choose("Move it to the next")
    assert [half[2] for half in halves()] == [sentences[0], space.join(sentences[1:])]
    press(desk, "Down")
    right_click(desk, sentences[1])
    choose("Move it to the previous")
    assert halves() == as_split


def test_only_the_kind_suggested_for_the_fix_in_question_is_outlined(open_desk):
    desk = open_desk(SHELF)
    swap(desk, "man", "girl")
    right_click(desk, "light")
    choose("Add a sentence")
    write(desk, "She leaves.")
    click(desk, "Save repair")

    def outlined():
        return [b.text() for b in desk.panel.modes.buttons if b.property("tone") == "ask"]

    assert outlined() == []
    click(desk, "Wrong detail")
    assert outlined() == ["2 Omission"]


def test_a_badge_says_what_each_kind_means(open_desk):
    desk = open_desk(SHELF)
    swap(desk, "man", "girl")
    click_badge(desk, 0)
    entries = [entry.text() for entry in QApplication.activePopupWidget().actions()]
    assert "Unsupported\tStates something that the footage does not show." in entries
    choose("Unsupported")


def test_grey_sentences_are_explained_while_something_else_is_offered(open_desk):
    desk = open_desk(
        SHELF, {**SHELF, "model": "other", "overview": f"{SHELF['overview']} It ends."}
    )
    assert "Grey" not in words_on(desk)
    cut(desk, "helicopter")
    click(desk, "Save repair")
    assert "Grey: you accepted" in words_on(desk) and "Cut it again" in words_on(desk)


def test_the_queue_has_a_way_back(open_desk):
    desk = open_desk(SHELF)
    click(desk, "Queue")
    click(desk, "Close")
    assert desk.panel.isVisible()
