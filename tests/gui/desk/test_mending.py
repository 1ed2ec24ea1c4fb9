"""Mending a long caption in a few keys, with a mode for each fix."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.commands import STREET, as_json, exported, make_study, run, windows
from tests.gui.driver import LEFT, PLAIN, click_timeline, marked, press, words_on, write
from tests.gui.long_captions import SENTENCES, SHELF

CHINESE = {**STREET, "overview": "一辆红色摩托车停着。一只狗跑过。红灯下又有一辆红色摩托车。"}


@pytest.fixture
def desk(open_desk):
    return open_desk(SHELF)


def repairs():
    return exported("a.capreview", "repairs")


def fixes():
    return [(f["before"], f["after"], *f["modes"]) for row in repairs() for f in row["fixes"]]


def replace(desk, old, new):
    press(desk, "Ctrl+/" if desk.typing else "/")
    write(desk, old)
    press(desk, "Enter")
    write(desk, new)


@pytest.mark.parametrize("cut", range(4))
def test_one_key_cuts_the_selected_sentence_as_unsupported(desk, cut):
    press(desk, "Tab " * (cut + 1))
    assert f"«{SENTENCES[cut]}»" in marked(desk.panel.editor)
    press(desk, "Backspace Backspace Enter")
    assert repairs()[0]["after"] == " ".join(SENTENCES[:cut] + SENTENCES[cut + 1 :])
    assert fixes() == [(SENTENCES[cut], "", "unsupported")]


def test_tab_goes_on_after_a_cut_and_back_and_e_edits_at_the_sentence(desk):
    press(desk, "Tab Tab Backspace Tab Tab Shift+Tab E")
    write(desk, " It rains.")
    assert desk.panel.editor.text.endswith("green jars. It rains. The light does not change.")


def test_sentences_words_and_repeats_work_in_chinese(open_desk):
    desk = open_desk(CHINESE)
    press(desk, "Tab Tab Backspace")
    replace(desk, "红色", "蓝色")
    press(desk, "Ctrl+3 Ctrl+Enter Enter")
    assert repairs()[0]["after"] == "一辆蓝色摩托车停着。红灯下又有一辆蓝色摩托车。"
    assert [fix[2:] for fix in fixes()] == [("wrong_detail",), ("unsupported",), ("wrong_detail",)]


def test_the_start_of_a_word_finds_it_and_tab_finds_the_next(desk):
    replace(desk, "helic", "drone")
    press(desk, "Ctrl+/")
    write(desk, "JAR")
    press(desk, "Tab Enter")
    write(desk, "cup")
    assert desk.panel.editor.text.startswith("A man lifts a cup from the shelf. A drone passes")


def test_a_double_click_selects_a_word_in_any_window(desk):
    press(desk, "Enter")
    editor = desk.panel.cards.shown[2].editor
    point = editor.place_of(len("One JAR is le")).center() + QPoint(1, 0)
    desk.activateWindow()
    assert QTest.qWaitForWindowActive(desk)
    QTest.mouseDClick(desk.windowHandle(), LEFT, PLAIN, editor.mapTo(desk, point))
    write(desk, "gone")
    assert (desk.panel.title.text(), editor.text) == ("Window 3", "One JAR is gone. Nothing moves.")


def test_one_key_changes_every_repeat_with_its_plural_and_capitals_in_one_undo_step(desk):
    press(desk, "Enter")
    replace(desk, "jar", "box")
    assert "jar → box: 3 more like it here" in words_on(desk)
    assert marked(desk.panel.cards.shown[1].editor) == "~Jars~ stand ajar. The ~jar~'s lid is off."
    press(desk, "Ctrl+3 Ctrl+Enter Ctrl+Z")
    assert [card.editor.text.count("ox") for card in desk.panel.cards.shown] == [1, 0, 0]
    press(desk, "Ctrl+Enter")
    write(desk, " up")
    press(desk, "Enter Enter Enter")
    assert [row["after"] for row in repairs()] == [
        "A hand takes the box up. It is green.",
        "Boxes stand ajar. The box's lid is off.",
        "One BOX is left. Nothing moves.",
    ]
    assert {fix[2:] for fix in fixes()} == {("wrong_detail",)}


def test_a_mode_chosen_after_changing_them_all_goes_to_them_all(desk):
    press(desk, "Enter")
    replace(desk, "jar", "bottle")
    press(desk, "Ctrl+Enter Enter 3 Enter Enter Enter")
    assert [fix[2:] for fix in fixes()] == [("wrong_detail",)] * 4


def test_words_put_in_front_are_not_put_there_twice(open_desk):
    desk = open_desk({**STREET, "overview": "A jar, a glass jar and a jar."})
    replace(desk, "jar", "glass jar")
    press(desk, "Ctrl+Enter")
    assert desk.panel.editor.text == "A glass jar, a glass jar and a glass jar."


def test_each_fix_keeps_its_own_mode_through_a_restart_and_a_reopening(desk, open_desk):
    replace(desk, "shelf", "table")
    press(desk, "Ctrl+3 Ctrl+Home")
    write(desk, "Slowly, ")
    press(desk, "Ctrl+5")
    desk = open_desk(SHELF)
    press(desk, "Tab Tab Tab Tab Backspace Enter")
    expected = [
        ("", "Slowly,", "camera"),
        ("shelf", "table", "wrong_detail"),
        (SENTENCES[3], "", "unsupported"),
    ]
    assert fixes() == expected
    assert repairs()[0]["modes"] == ["camera", "unsupported", "wrong_detail"]
    press(desk, "PgUp")
    replace(desk, "green", "red")
    press(desk, "Enter")
    assert "Pick the kind of mistake" in words_on(desk)
    press(desk, "2 Enter")
    assert fixes() == [*expected[:2], ("green", "red", "omission"), expected[2]]


@pytest.mark.parametrize(
    ("keys", "label", "mode"),
    [
        ("E Ctrl+Backspace Ctrl+Backspace", "Unsupported", "unsupported"),
        ("E Space X", "Omission", "omission"),
        ("Space Right Right Shift+I", "Timing", "timing"),
        ("Space Right Right Shift+S", "Segmentation", "segmentation"),
        ("Shift+M", "Segmentation", "segmentation"),
        ("Del", "Unsupported", "unsupported"),
    ],
)
def test_an_obvious_mode_is_suggested_and_a_second_enter_takes_it(desk, keys, label, mode):
    press(desk, f"Enter {keys} Enter")
    assert desk.panel.guidance.text().startswith(f"{label}? Save (Enter) takes that")
    assert not any(each.isChecked() for each in desk.panel.modes.buttons)
    while not desk.closing_page.isVisible():
        press(desk, "Enter")
    assert [row["modes"] for row in repairs()] == [[mode]]


def test_a_digit_replaces_the_suggestion_and_tab_holds_the_digits_on_one_fix(desk):
    replace(desk, "shelf", "table")
    press(desk, "Ctrl+3")
    replace(desk, "overhead", "")
    press(desk, "Backspace Ctrl+End")
    write(desk, " Done.")
    press(desk, "Enter Tab 5 4 Tab")
    assert "«{+Done.+}»" in marked(desk.panel.editor)
    press(desk, "4 2 Enter")
    assert fixes() == [
        ("shelf", "table", "wrong_detail"),
        ("overhead", "", "camera", "timing"),
        ("", "Done.", "omission", "timing"),
    ]


def test_the_player_and_the_timeline_never_close_the_editor_and_the_caret_waits(desk, settle):
    press(desk, "Enter E Ctrl+Home Right")
    desk.activateWindow()
    assert QTest.qWaitForWindowActive(desk)
    for part in (desk.picture, desk.timeline):
        QTest.mouseClick(desk.windowHandle(), LEFT, PLAIN, part.mapTo(desk, QPoint(300, 40)))
    write(desk, " left")
    click_timeline(desk, 1, 2500)
    write(desk, " End.")
    click_timeline(desk, None, 2600)
    press(desk, "Ctrl+B")
    assert 500 < desk.player.time < 700
    press(desk, "Esc Up Up E")
    write(desk, ",")
    assert desk.panel.editor.text.startswith("A left, hand")
    assert desk.panel.cards.shown[2].editor.text.endswith("moves. End.")


def test_f6_goes_round_the_parts(desk):
    parts = []
    for _ in range(4):
        press(desk, "F6")
        parts.append(desk.focusWidget().accessibleName())
    assert parts == ["Overview: caption text", "Picture", "Timeline", "Unsupported"]


@pytest.mark.parametrize(
    ("keys", "first"),
    [
        ("Tab Tab", "A hand takes the jar."),
        ("Tab", "A hand takes the jar."),
        ("E Ctrl+Home Right Right Right Right Right Esc", "A hand"),
    ],
)
def test_a_split_divides_the_text_at_the_sentence_or_the_caret(desk, keys, first):
    press(desk, f"Enter Space Right Right {keys} Shift+S")
    assert desk.panel.editor.text == first


def test_one_key_moves_an_edge_with_its_neighbour(desk):
    press(desk, "Enter")
    click_timeline(desk, None, 1410)
    press(desk, "O Enter Enter Enter Enter")
    (line,) = exported("a.capreview", "reviews")
    assert line["windows"] == [
        {"sources": [0], "end": 1.4, "modes": ["timing"]},
        {"sources": [1], "start": 1.4, "modes": ["timing"]},
    ]


def test_an_unsure_fix_is_saved_and_reaches_the_lead_with_its_note(desk):
    replace(desk, "shelf", "table")
    press(desk, "Ctrl+3 Ctrl+U")
    write(desk, "Or a bench?")
    press(desk, "Enter Enter U")
    write(desk, "Too dark")
    press(desk, "Enter Enter Enter Enter Ctrl+E")
    assert fixes() == [("shelf", "table", "wrong_detail")]
    run("merge", "a-r1.capbundle", "-o", make_study("lead.capreview", [SHELF]))
    status = as_json("status", "lead.capreview")
    (overview, rest) = [each["text"] for each in status["attention"] if each["kind"] == "unsure"]
    assert "shelf → table" in overview and "Or a bench?" in overview and "Too dark" in rest
    assert exported("lead.capreview", "reviews")[0]["windows"] == "accept"


def test_an_unsure_mark_comes_off_again(desk):
    press(desk, "U Enter Shift+U Enter")
    assert "unsure" not in exported("a.capreview", "reviews")[0]


@pytest.mark.parametrize("skip", ["Enter Enter", "Tab Enter"])
def test_skipping_a_window_keeps_the_repairs_to_the_others(desk, skip):
    press(desk, "Enter Tab Backspace Enter Shift+F")
    write(desk, "blurred")
    press(desk, skip)
    assert fixes() == [("A hand takes the jar.", "", "unsupported")]
    (item,) = as_json("status", "a.capreview")["attention"]
    assert item["kind"] == "skip" and "skipped window" in item["text"] and "blurred" in item["text"]


def test_a_pass_with_a_skipped_window_is_never_counted_as_accepted(desk):
    press(desk, "Enter Shift+F Tab X Enter Enter Enter")
    assert exported("a.capreview", "reviews")[0]["skipped"] == {"windows": "x"}


@pytest.mark.parametrize(
    ("caption", "typed", "wrong"),
    [
        ("A man lifts a Xylo.", " A botle, a colourful centre, Xylo.", ["botle"]),
        ("Ein Mann hebt eine Tasse vom Tisch.", " Danach trinkt er.", []),
        ("一名男子拿起杯子，", "塑料", []),
    ],
)
def test_added_words_are_spell_checked_in_a_language_that_is_known(
    open_desk, qtbot, caption, typed, wrong
):
    desk = open_desk({"clip": "street", "model": "m", "windows": windows((0, 3, caption))})
    press(desk, "E")
    write(desk, typed)
    qtbot.waitUntil(lambda: not desk.panel.checking_spelling, timeout=20_000)
    assert [part.partition("?}")[0] for part in marked(desk.panel.editor).split("{?")[1:]] == wrong
    assert ("bottle" in desk.panel.guidance.offer.text()) == bool(wrong)


def test_a_word_that_joins_a_marked_fix_keeps_the_mode_when_it_is_pressed_again(desk):
    for old, new in (("two", "six"), ("green", "red")):
        replace(desk, old, new)
        press(desk, "Ctrl+3")
    press(desk, "Ctrl+5 Ctrl+5 Enter")
    assert fixes() == [("two green", "six red", "wrong_detail")]
