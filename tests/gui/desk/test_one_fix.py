"""One replacement is one fix, and it has the modes that the reviewer chose for it."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.commands import STREET, exported, make_study, run, windows, write_lines
from tests.gui.desk.test_mending import fixes, replace
from tests.gui.driver import marked, press, rewrite, write
from tests.gui.long_captions import SENTENCES, SHELF

PAN = {**STREET, "overview": "The camera pans from right to left over a red van. A dog waits."}
TURNED = ("right to left", "left to right", "camera")


def select(desk, words):
    press(desk, "Ctrl+/" if desk.typing else "/")
    write(desk, words)
    press(desk, "Enter")


@pytest.mark.parametrize(
    ("keys", "modes"),
    [
        ("Tab Backspace Ctrl+5", ["camera"]),
        ("Tab Backspace 5", ["camera"]),
        ("Tab Backspace Ctrl+1", ["unsupported"]),
        ("Tab Backspace 1 5", ["camera", "unsupported"]),
        ("Tab Backspace 5 4", ["camera", "timing"]),
        ("Tab Backspace E Ctrl+5", ["camera"]),
        ("Tab Backspace 5 Ctrl+Z 4", ["timing"]),
        ("Tab 5 Backspace", ["camera"]),
    ],
)
def test_a_chosen_mode_replaces_the_preset_of_a_cut(open_desk, keys, modes):
    press(open_desk(SHELF), f"{keys} Enter")
    assert fixes() == [(SENTENCES[0], "", *modes)]


def test_a_stored_draft_knows_which_modes_were_preset(open_desk):
    press(open_desk(SHELF), "Tab Backspace")
    press(open_desk(SHELF), "5")
    press(open_desk(SHELF), "4 Enter")
    assert fixes() == [(SENTENCES[0], "", "camera", "timing")]


def test_the_digit_after_a_cut_is_for_the_cut_though_another_fix_waits(open_desk):
    desk = open_desk(SHELF)
    replace(desk, "shelf", "table")
    press(desk, "Tab Tab Tab Backspace 5 3 Enter")
    assert fixes() == [("shelf", "table", "wrong_detail"), (SENTENCES[2], "", "camera")]


@pytest.mark.parametrize("way", ["typed over", "deleted first", "by backspaces", "pasted"])
@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (PAN["overview"], "right to left", "left to right"),
        ("一个男人在街上行走。天很蓝。", "行走", "骑行"),
        ("Then the dog chases the cat. It rains.", "dog chases the cat", "cat chases the dog"),
    ],
)
def test_a_replacement_is_one_fix_however_it_is_made(open_desk, way, text, old, new):
    desk = open_desk({**STREET, "overview": text})
    select(desk, old)
    before = {"deleted first": "Del", "by backspaces": "Right" + " Backspace" * len(old)}
    press(desk, before.get(way, ""))
    QApplication.clipboard().setText(new)
    press(desk, "Ctrl+V") if way == "pasted" else write(desk, new)
    shown = marked(desk.panel.editor)
    assert f"[-{old}-]" in shown and f"{{+{new}+}}" in shown
    press(desk, "Ctrl+5 Enter")
    assert fixes() == [(old, new, "camera")]


def test_it_stays_one_fix_in_a_stored_draft_a_merge_and_a_reviews_file(open_desk):
    replace(open_desk(PAN), *TURNED[:2])
    press(open_desk(PAN), "5 Enter Ctrl+E")
    assert fixes() == [TURNED]
    run("merge", "a-r1.capbundle", "-o", "merged.capreview")
    lines = write_lines("r.jsonl", exported("a.capreview", "reviews"))
    run("import", make_study("read.capreview", [PAN]), "--reviews", lines)
    (own,) = exported("a.capreview", "repairs")
    for study in ("merged.capreview", "read.capreview"):
        assert exported(study, "repairs")[0]["fixes"] == own["fixes"]
    assert own["retention"] == pytest.approx(12 / 14, abs=0.001)


def test_it_is_one_fix_wherever_it_is_made_again(open_desk):
    pan, other = "It pans right to left.", "A bus goes right to left."
    told = windows((0, 1, pan), (1, 2, other))
    desk = open_desk({"clip": "street", "model": "m", "windows": told})
    replace(desk, *TURNED[:2])
    press(desk, "Ctrl+Enter Ctrl+5 Enter Enter")
    assert fixes() == [TURNED] * 2
    desk = open_desk({"clip": "street", "model": "n", "windows": windows((0, 2, f"Dusk. {pan}"))})
    press(desk, "Y Enter")
    assert fixes() == [TURNED] * 3


@pytest.mark.parametrize(
    ("typed", "typo", "mend"),
    [
        ("left to rihgt", "rihgt", "right"),
        ("lfet to right", "lfet", "left"),
        ("left ot right", "ot", "to"),
        ("left to rihgt", "from left to rihgt over", "from left to right over"),
    ],
)
def test_mending_a_typo_keeps_the_fix_and_its_mode(open_desk, typed, typo, mend):
    desk = open_desk(PAN)
    replace(desk, "right to left", typed)
    press(desk, "Ctrl+5")
    replace(desk, typo, mend)
    press(desk, "Enter")
    assert fixes() == [TURNED]


def test_two_replacements_close_together_are_two_fixes(open_desk):
    desk = open_desk(PAN)
    replace(desk, "right to left over a red van", "left to right over a red van")
    press(desk, "Ctrl+5")
    replace(desk, "red", "blue")
    press(desk, "Ctrl+3 Enter")
    assert fixes() == [TURNED, ("red", "blue", "wrong_detail")]


def test_a_retyped_caption_has_a_fix_where_each_sentence_changed_and_one_key_marks_them(open_desk):
    desk = open_desk(PAN)
    rewrite(desk, "The camera pans from left to right over a red van. A cat waits.")
    press(desk, "Ctrl+5 Enter")
    assert fixes() == [TURNED, ("dog", "cat", "camera")]


@pytest.mark.parametrize(
    ("keys", "first", "second"),
    [
        ("Enter 5 3", ["camera"], ["wrong_detail"]),
        ("Esc 5 3", ["camera"], ["wrong_detail"]),
        ("Enter Ctrl+5 Ctrl+3", ["camera"], ["wrong_detail"]),
        ("Enter 5 5", ["camera"], ["camera"]),
        ("Enter 5", ["camera"], ["camera"]),
        ("Enter 5 3 4", ["camera"], ["timing", "wrong_detail"]),
        ("Enter Tab 5 4 Tab 3", ["camera", "timing"], ["wrong_detail"]),
        ("Enter 5 Shift+Tab 4 Tab 3", ["camera", "timing"], ["wrong_detail"]),
    ],
)
def test_each_digit_marks_the_next_waiting_fix(open_desk, keys, first, second):
    desk = open_desk(PAN)
    replace(desk, *TURNED[:2])
    replace(desk, "dog", "cat")
    press(desk, f"{keys} Enter")
    assert fixes() == [(*TURNED[:2], *first), ("dog", "cat", *second)]


def test_the_fix_that_the_next_digit_marks_is_selected_and_named(open_desk):
    desk = open_desk(PAN)
    replace(desk, *TURNED[:2])
    replace(desk, "dog", "cat")
    for key, old, new in (("Enter", *TURNED[:2]), ("5", "dog", "cat")):
        press(desk, key)
        assert f"«{{+{new}+}}»" in marked(desk.panel.editor)
        assert marked(desk.panel.editor).count("«{+") == 1
        assert f"{old} → {new}" in desk.panel.guidance.text()
    assert "Camera or shot" in desk.panel.guidance.text()


def test_a_reopened_review_shows_one_fix_and_is_no_edit(open_desk):
    desk = open_desk(PAN)
    replace(desk, *TURNED[:2])
    press(desk, "Ctrl+5 Enter")
    desk = open_desk(PAN)
    press(desk, "PgUp")
    assert "[-right to left-] {+left to right+}" in marked(desk.panel.editor)
    assert desk.session.draft.review == desk.session.work.saved(desk.session.task)
    replace(desk, "dog", "cat")
    press(desk, "Ctrl+3 Enter")
    assert fixes() == [TURNED, ("dog", "cat", "wrong_detail")]
