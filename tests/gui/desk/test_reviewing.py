"""The flow of a review, by key presses."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.commands import CAPTIONS, STREET, YARD, as_json, exported, fix, make_study, review, run
from tests.gui.driver import (
    click,
    click_timeline,
    in_dialog,
    lines_of,
    marked,
    press,
    rewrite,
    words_on,
    write,
)


def saved():
    return exported("a.capreview", "reviews")


def notes():
    with closing(sqlite3.connect("a.capreview")) as db:
        sql = "SELECT note FROM notes JOIN revisions ON id = revision WHERE kind = 'review'"
        sql += " ORDER BY number"
        return [json.loads(note) for (note,) in db.execute(sql)]


def test_accepting_costs_one_key_and_the_last_window_saves_the_pass(open_desk):
    desk = open_desk()
    press(desk, "Enter Enter Enter")
    assert saved() == [review("r1", overview="accept")]
    press(desk, "Enter")
    assert saved() == [review("r1", overview="accept", windows="accept")]
    assert desk.closing_page.isVisible()


def test_a_repair_needs_a_mode_and_its_severity_shows_only_once_it_is_saved(open_desk):
    desk = open_desk()
    rewrite(desk, "A woman lifts a cup.")
    assert "1 fix" in words_on(desk) and not re.search("kept|moderate|swap", words_on(desk))
    assert marked(desk.panel.editor) == "A [-man-] {+woman+} lifts a cup."
    press(desk, "Enter")
    assert "Pick the kind of mistake" in desk.panel.guidance.text() and saved() == []
    press(desk, "3 Enter")
    assert saved() == [review("r1", overview=fix("A woman lifts a cup.", "wrong_detail"))]
    assert desk.footer.notice.text().endswith(
        "1 fix · 80% of the model’s words kept · ● moderate error · swap"
    )
    rewrite(desk, "Nothing.")
    assert desk.timeline.lanes[1].blocks[0].text == "✎ 1"
    press(desk, "Ctrl+1 Enter")
    assert desk.timeline.lanes[1].blocks[0].text == "▲ 1"


def test_a_mode_with_no_change_asks_for_the_fix_and_punctuation_needs_no_mode(open_desk):
    desk = open_desk()
    press(desk, "1 Enter")
    assert "Nothing is changed" in desk.panel.guidance.text() and saved() == []
    press(desk, "1 E Backspace Enter")
    assert saved() == [review("r1", overview={"text": "A man lifts a cup", "modes": []})]


def test_the_mouse_alone_does_it_too(open_desk):
    desk = open_desk()
    click(desk, "Accept")
    click(desk, "Segmentation")
    for _ in range(3):
        click(desk, "Accept")
    assert saved() == [review("r1", overview="accept", windows=[], segmentation=True)]


def test_each_pass_hides_the_other_and_the_model_is_never_named(open_desk):
    desk = open_desk(*CAPTIONS)
    seen = []
    while not desk.closing_page.isVisible():
        seen.append((desk.top.clip.text(), desk.panel.title.text()))
        assert "zebra" not in words_on(desk) and "quokka" not in words_on(desk)
        if seen[-1] == ("street", "Overview"):
            assert "sits down" not in words_on(desk) and "They talk" not in words_on(desk)
        elif seen[-1][0] == "street":
            assert "man lifts" not in words_on(desk) and "in the rain" not in words_on(desk)
        press(desk, "Enter")
    assert seen[:2] == [("street", "Overview")] * 2
    assert [title for clip, title in seen if clip == "yard"] == [
        "Overview",
        "Window 1",
        "Gap",
        "Window 2",
    ]


def test_typing_in_a_gap_makes_a_new_window(open_desk):
    desk = open_desk(YARD)
    press(desk, "Enter Enter E")
    write(desk, "A cat walks in.")
    press(desk, "Ctrl+2 Enter Enter")
    new = {"sources": [], "start": 1.0, "end": 4.0, **fix("A cat walks in.", "omission")}
    assert saved()[0]["windows"] == [new]


def test_a_window_that_was_jumped_over_is_not_accepted_unseen(open_desk):
    desk = open_desk()
    press(desk, "Enter")
    click_timeline(desk, 1, 2500)
    press(desk, "Enter")
    assert desk.panel.title.text() == "Window 2" and "windows" not in saved()[0]


def test_undo_and_redo_cross_saves_and_captions(open_desk):
    desk = open_desk(STREET, YARD)
    rewrite(desk, "Nobody.")
    press(desk, "Ctrl+1 Enter Enter Enter Enter Enter")
    done = saved()
    assert len(done) == 2
    press(desk, "Ctrl+Z " * 5)
    assert saved() == [] and desk.panel.editor.text == "Nobody."
    press(desk, "Ctrl+Shift+Z " * 5)
    assert saved() == done and desk.top.clip.text() == "yard"


def test_typing_is_undone_a_word_at_a_time(open_desk):
    desk = open_desk()
    press(desk, "E")
    write(desk, " He sips")
    press(desk, "Ctrl+Z")
    assert desk.panel.editor.text == "A man lifts a cup. He"


def test_a_caption_with_no_clip_says_how_to_link_it_and_can_be_skipped(open_desk):
    desk = open_desk({**STREET, "clip": "lost"}, YARD)
    assert "has no file linked" in desk.player.failure and "relink" in desk.picture.advice
    press(desk, "Shift+F")
    write(desk, "no clip 1")
    press(desk, "Enter")
    assert saved()[0]["skipped"] == {"overview": "no clip 1", "windows": "no clip 1"}
    assert desk.top.clip.text() == "yard"
    assert as_json("status", "a.capreview")["reviews"] == 0


def test_the_queue_filters_searches_and_reopens_for_a_new_revision(open_desk):
    desk = open_desk(STREET, YARD)
    rewrite(desk, "A woman waves.")
    press(desk, "Ctrl+1 Enter Ctrl+F")
    assert len(lines_of(desk.queue.list)) == 4 and "It shuts" not in words_on(desk)
    press(desk, "Tab")
    assert len(lines_of(desk.queue.list)) == 3
    press(desk, "Tab Tab Tab")
    write(desk, "WAVES")
    assert len(lines_of(desk.queue.list)) == 1
    press(desk, "Enter")
    assert desk.panel.editor.text == "A woman waves."
    press(desk, "Shift+X Enter")
    assert saved() == [review("r1", overview="accept")]
    assert [note.get("after_windows") for note in notes()] == [None, True]


def test_page_keys_move_between_captions_and_keep_drafts(open_desk):
    desk = open_desk(STREET, YARD)
    rewrite(desk, "Half a thought")
    press(desk, "Esc PgDown PgDown")
    assert desk.top.clip.text() == "yard"
    press(desk, "PgUp PgUp")
    assert desk.panel.editor.text == "Half a thought"


def test_how_much_was_played_and_the_active_time_are_noted(open_desk, qtbot):
    desk = open_desk()
    press(desk, "Enter")
    qtbot.waitUntil(lambda: not desk.player.playing, timeout=20_000)
    press(desk, "Enter Enter Enter")
    played = notes()[1]["played"]
    assert played[0] == 1 and max(played[1:]) < 0.2
    assert notes()[1]["active_ms"] >= 950


def test_a_study_can_hide_the_severity(open_desk):
    run("settings", make_study(captions=[STREET]), "--hide-severity")
    desk = open_desk()
    press(desk, "Enter")
    rewrite(desk, "Nothing.")
    press(desk, "Ctrl+1 Enter")
    assert "critical" not in words_on(desk)
    assert desk.timeline.lanes[1].blocks[0].text == "✎ 1"


def test_markup_in_a_caption_stays_text(open_desk):
    desk = open_desk({**STREET, "overview": "<b>bold</b> &amp; <img src=x>"})
    press(desk, "E")
    write(desk, " <i>")
    assert marked(desk.panel.editor) == "<b>bold</b> &amp; <img src=x>{+ <i>+}"


def test_the_guide_defines_each_mode(open_desk):
    desk, shown = open_desk(), []
    in_dialog(lambda guide: shown.append(words_on(guide)))
    press(desk, "F1")
    assert "Leaves out something that matters." in shown[0] and "drops the cup" in shown[0]


def test_one_key_exports_a_bundle_under_a_safe_name(open_desk):
    desk = open_desk(reviewer="../a:b")
    press(desk, "Enter Ctrl+E")
    (bundle,) = Path().glob("*.capbundle")
    assert bundle.name in desk.footer.notice.text()
    assert as_json("merge", bundle, "-o", "b.capreview")["inputs"][0]["reviews"] == 1


def test_looking_ahead_ticks_no_window(open_desk):
    desk = open_desk()
    press(desk, "Enter Enter Down Up")
    ticked = [block.text.startswith("✓") for block in desk.timeline.lanes[1].blocks]
    assert ticked == [True, False, False]
