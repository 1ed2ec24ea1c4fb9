"""The Guidelines step."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from capreview.core.disk.folders import data_folder
from capreview.gui.lead.guidelines.page import GuidelinesPage
from capreview.study.parts.guidelines import GuidelinesText
from capreview.study.study import Study
from tests.commands import as_json, make_study, review, run
from tests.gui.driver import LEFT, PLAIN, click, press, turn_to, wait_for_work, words_on, write
from tests.questions import asked_study, questions

STUDY = "a.capreview"


@pytest.fixture
def page(app):
    app.lead(make_study(reviews=[review("lead", overview="accept", windows="accept")]))
    turn_to(app.window, "Guidelines")
    found = app.window.page(GuidelinesPage)
    found.editor.setFocus()
    return found


def test_the_study_has_the_words_before_any_click_takes_effect_and_on_closing(app, page):
    write(app.window, "Mind the ")
    spot = app.window.header.geometry().center()
    QTest.mousePress(app.window.windowHandle(), LEFT, PLAIN, spot)
    assert as_json("settings", STUDY)["guidelines"] == "Mind the"
    QTest.mouseRelease(app.window.windowHandle(), LEFT, PLAIN, spot)
    page.editor.setFocus()
    write(app.window, "cups.")
    app.window.close()
    assert as_json("settings", STUDY)["guidelines"] == "Mind the cups."


def test_words_typed_while_the_study_is_locked_wait_in_a_draft(app, page, qtbot):
    with closing(sqlite3.connect(STUDY, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        write(app.window, "Look twice.")
        press(app.window, "Tab")
        assert "Look twice." in next(data_folder().glob("guidelines/*.json")).read_text("utf-8")
    qtbot.waitUntil(lambda: "✓ Saved" in words_on(page))
    assert as_json("settings", STUDY)["guidelines"] == "Look twice."


def test_a_draft_that_a_crash_left_reaches_the_study_on_opening(app):
    with Study(make_study()) as study:
        draft = study.guidelines.draft()
        draft.typed = GuidelinesText("Half a sent")
        draft.keep()
    app.lead(study.path)
    assert as_json("settings", STUDY)["guidelines"] == "Half a sent"


def test_a_kind_of_mistake_is_added_and_a_clash_of_names_is_said(app, page):
    click(page, "Add a kind")
    write(app.window, "Timing")
    press(app.window, "Tab")
    assert "Two kinds of mistake" in words_on(page)
    write(app.window, "Misreads a sign.")
    page.modes.cards[-1].fields[0].setFocus()
    press(app.window, "Ctrl+A")
    write(app.window, "On-screen text")
    turn_to(app.window, "Clips")
    *usual, added = as_json("settings", STUDY)["modes"]
    assert (len(usual), added["id"], added["definition"]) == (
        6,
        "on_screen_text",
        "Misreads a sign.",
    )


def test_a_starter_text_and_another_study_s_are_both_kept(app, page, monkeypatch):
    other = make_study("b.capreview")
    Path("guide.txt").write_text("Theirs.")
    run("settings", other, "--guidelines", "guide.txt", "--mode", "sound", "Sound")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(other), ""))
    click(page, "Use a starter text")
    click(page, "Copy from another study")
    saved = as_json("settings", STUDY)
    assert saved["guidelines"].startswith("Fix only") and saved["guidelines"].endswith("Theirs.")
    assert saved["modes"][-1]["id"] == "sound"


def test_the_lead_s_own_reviews_become_practice_and_can_be_taken_back(app, clips):
    app.review(study := make_study(clips=clips), "lead")
    press(app.window, "Enter " * 8)
    app.lead(study)
    turn_to(app.window, "Guidelines")
    click(app.window, "of my reviews")
    chosen = as_json("status", study)["practice"]
    click(app.window, "Remove")
    assert chosen > 0 and as_json("status", study)["practice"] == chosen - 1


def test_an_answer_to_everyone_and_a_new_kind_show_at_another_reviewer_s_desk(app, qtbot):
    app.lead(study := asked_study())
    app.window.run("questions")
    wait_for_work()
    page = app.window.questions
    page.field.setFocus()
    write(app.window, "Either word will do.")
    page.everyone.click()
    press(app.window, "Enter")
    assert [each["answer"] for each in questions(study) if each["everyone"]] == [
        "Either word will do."
    ]
    run("settings", study, "--mode", "sound", "Sound")
    run("questions", study, "--send", "out")
    app.review(Study.take_in_pack(Path("out/Tomas.capbundle")))
    shown = words_on(app.window)
    assert (
        "Either word will do." in shown and "New kind of mistake" in shown and "Ines" not in shown
    )
