"""At the desk: passes that are carried over, and the offer of one's own earlier fix."""

from tests.commands import STREET, as_json, exported, fix, make_study, review, windows
from tests.gui.driver import click, dimmed, lines_of, marked, press, rewrite, words_on, write
from tests.gui.long_captions import SENTENCES

FIRST = {"clip": "street", "model": "first", "overview": " ".join(SENTENCES)}
SECOND = {**FIRST, "model": "second", "overview": " ".join(["It is dusk.", *SENTENCES[1:3]])}
MENDED = {
    "text": f"{SENTENCES[0]} He sets the jar beside two red jars. {SENTENCES[3]}",
    "modes": ["unsupported", "wrong_detail"],
    "fixes": [
        {"before": SENTENCES[1], "after": "", "modes": ["unsupported"]},
        {"before": "green", "after": "red", "modes": ["wrong_detail"]},
    ],
}


def test_one_key_makes_an_own_fix_again_with_its_modes_and_undo_takes_it_back(open_desk):
    make_study(captions=[FIRST], reviews=[review("r1", FIRST, overview=MENDED)])
    desk = open_desk(SECOND)
    assert desk.panel.editor.text == SECOND["overview"]
    assert f"~{SENTENCES[1]}~" in marked(desk.panel.editor)
    press(desk, "Y")
    assert "green → red" in desk.panel.guidance.text()
    press(desk, "Y Ctrl+Z")
    assert desk.panel.editor.text == f"It is dusk. {SENTENCES[2]}"
    press(desk, "Y Enter")
    (repair,) = exported("a.capreview", "repairs", "--model", "second")
    assert repair["after"] == "It is dusk. He sets the jar beside two red jars."
    assert repair["fixes"] == MENDED["fixes"]


def test_no_fix_is_offered_from_a_colleague_or_another_clip(open_desk):
    elsewhere = {**FIRST, "clip": "yard"}
    reviews = [
        review("r2", FIRST, overview=MENDED),
        review("r1", FIRST, overview="accept"),
        review("r1", elsewhere, overview=MENDED),
    ]
    make_study(captions=[FIRST, elsewhere], reviews=reviews)
    desk = open_desk(SECOND)
    press(desk, "Y")
    assert desk.panel.editor.text == SECOND["overview"] and "~" not in marked(desk.panel.editor)


def test_a_swap_made_in_the_windows_is_offered_in_an_overview_and_a_cut_is_not(open_desk):
    timed = {"clip": "street", "model": "timed", "windows": windows((0, 3, FIRST["overview"]))}
    make_study(
        captions=[timed], reviews=[review("r1", timed, windows=[{"sources": [0], **MENDED}])]
    )
    desk = open_desk({**SECOND, "overview": f"Green lids shine. {SENTENCES[1]} One is green."})
    assert marked(desk.panel.editor) == f"~Green~ lids shine. {SENTENCES[1]} One is ~green~."
    click(desk, "Change 2 places")
    press(desk, "Y Enter")
    (repair,) = exported("a.capreview", "repairs", "--model", "second")
    assert repair["after"] == f"Red lids shine. {SENTENCES[1]} One is red."
    assert repair["modes"] == ["wrong_detail"]


def test_a_swap_of_a_word_that_says_nothing_is_not_offered(open_desk):
    mended = fix(FIRST["overview"].replace("the shelf", "a shelf"))
    make_study(captions=[FIRST], reviews=[review("r1", FIRST, overview=mended)])
    assert "~" not in marked(open_desk({**SECOND, "overview": "It is the end."}).panel.editor)


def test_only_what_this_reviewer_let_stand_on_this_clip_is_dimmed(open_desk):
    theirs = {**FIRST, "model": "theirs", "overview": "It is dusk."}
    reviews = [
        review("r1", FIRST, overview=MENDED),
        review("r2", theirs, overview="accept"),
    ]
    make_study(captions=[FIRST, theirs], reviews=reviews)
    desk = open_desk(later := {**SECOND, "overview": f"It is dusk. {FIRST['overview']}"})
    while desk.panel.editor.text != later["overview"]:
        press(desk, "Shift+F Enter")
    assert dimmed(desk.panel.editor) == [SENTENCES[0], SENTENCES[3]]
    press(desk, "E Left")
    write(desk, " much")
    assert dimmed(desk.panel.editor) == [SENTENCES[0]]


def test_a_fix_is_offered_in_a_later_window_of_the_same_pass(open_desk):
    looping = windows((0, 1, "A man sits. The cup is red."), (1, 3, "He drinks. The cup is red."))
    desk = open_desk({"clip": "street", "model": "looping", "windows": looping})
    rewrite(desk, "A man sits. The cup is blue.")
    press(desk, "Ctrl+3 Enter Y Enter")
    later = exported("a.capreview", "repairs")[1]
    assert (later["after"], later["modes"]) == ("He drinks. The cup is blue.", ["wrong_detail"])


def test_an_identical_pass_is_not_queued_and_can_be_reopened(open_desk):
    desk = open_desk(FIRST, {**FIRST, "model": "twin"})
    assert desk.top.count.text() == "0 of 1"
    press(desk, "Tab Backspace Enter")
    assert desk.session.finished and desk.top.count.text() == "1 of 1"

    def reopen():
        press(desk, "Ctrl+F")
        row = ["a repeat" in line for line in lines_of(desk.queue.list)].index(True)
        press(desk, "Up Up " + "Down " * row + "Enter")

    reopen()
    assert desk.panel.editor.text == " ".join(SENTENCES[1:])
    press(desk, "Enter")
    assert as_json("status", "a.capreview")["carried_over"] == 1
    reopen()
    press(desk, "Shift+X Enter")
    totals = as_json("report", "a.capreview")["totals"]
    assert (totals["reviewed"], totals["rejected"], totals["carried_over"]) == (2, 1, 0)
    press(desk, "Ctrl+Z")
    assert as_json("status", "a.capreview")["carried_over"] == 1


def test_a_reopened_pass_never_shows_a_colleagues_review(open_desk):
    make_study(captions=[STREET], reviews=[review("r2", overview=fix("A woman lifts a cup."))])
    desk = open_desk({**STREET, "model": "twin"})
    for _ in range(2):
        assert desk.session.task.which == "overview" and "woman" not in words_on(desk)
        press(desk, "PgUp" if desk.session.task.place == 2 else "PgDown")
        assert desk.panel.editor.text == STREET["overview"]
