"""Every kind of fix, made with the mouse and typed words alone."""

from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.commands import STREET, STREET_TOO, exported, make_study, run
from tests.gui.driver import LEFT, PLAIN, choose, click, click_timeline, marked, words_on, write
from tests.gui.long_captions import SENTENCES, SHELF


def point_at(desk, words):
    QApplication.processEvents()
    editor = desk.panel.editor
    return editor.place_of(editor.text.index(words) + 1).center()


def swap(desk, old, new):
    viewport, point = desk.panel.editor.viewport(), point_at(desk, old)
    QTest.mouseClick(viewport, LEFT, PLAIN, point)
    QTest.mouseDClick(viewport, LEFT, PLAIN, point)
    QTest.mouseRelease(viewport, LEFT, PLAIN, point)
    write(desk, new)


def right_click(desk, words):
    viewport, point = desk.panel.editor.viewport(), point_at(desk, words)
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(viewport, QContextMenuEvent(reason, point, viewport.mapToGlobal(point)))


def click_badge(desk, number):
    QApplication.processEvents()
    editor = desk.panel.editor
    places = [n for n, letter in enumerate(editor.toPlainText()) if letter == "\ufffc"]
    cursor = editor.textCursor()
    cursor.setPosition(places[number] + 1)
    QTest.mouseClick(
        editor.viewport(), LEFT, PLAIN, editor.cursorRect(cursor).center() - QPoint(9, 0)
    )


def fixes():
    every = (fix for repair in exported("a.capreview", "repairs") for fix in repair["fixes"])
    return [(fix["before"], fix["after"], *fix["modes"]) for fix in every]


def test_words_and_sentences_are_swapped_cut_and_added(open_desk):
    desk = open_desk(SHELF)
    swap(desk, "lifts", "drops")
    click_badge(desk, 0)
    choose("Timing")
    click_badge(desk, 0)
    choose("Wrong detail")
    right_click(desk, "helicopter")
    choose("Cut the sentence")
    click_badge(desk, 1)
    choose("More than one", "Camera")
    swap(desk, "green", "")
    right_click(desk, "green")
    choose('Cut "green"')
    click(desk, "Unsupported")
    right_click(desk, "light")
    choose("Add a sentence")
    write(desk, "He leaves.")
    click(desk, "Save repair")
    click(desk, "Omission")
    click(desk, "Save repair")
    assert fixes() == [
        ("lifts", "drops", "wrong_detail"),
        (SENTENCES[1], "", "camera", "unsupported"),
        ("green", "", "unsupported"),
        ("", "He leaves.", "omission"),
    ]


def test_one_fix_is_taken_back_and_the_others_keep_their_modes(open_desk):
    desk = open_desk(SHELF)
    for old, new, mode in (("man", "girl", "Wrong detail"), ("jar", "box", "Timing")):
        swap(desk, old, new)
        click(desk, mode)
    QTest.mouseClick(
        desk.panel.editor.viewport(), LEFT, PLAIN, QPoint(500, point_at(desk, "heli").y())
    )
    click(desk, "Cut sentence")
    assert SENTENCES[1] not in desk.panel.editor.text
    for number in (2, 0):
        click_badge(desk, number)
        choose("Take this fix back")
    assert desk.panel.editor.text == SHELF["overview"].replace("jar", "box", 1)
    click(desk, "Undo")
    assert "girl" in desk.panel.editor.text
    click(desk, "↷")
    click(desk, "Final text")
    assert marked(desk.panel.editor) == SHELF["overview"].replace("jar", "box", 1)
    click(desk, "Save repair")
    assert fixes() == [("jar", "box", "timing")]


def test_several_notes_on_a_pass_reach_the_lead_and_the_exports(open_desk):
    desk = open_desk(SHELF)
    swap(desk, "shelf", "box")
    click(desk, "Wrong detail")
    click_badge(desk, 0)
    choose("add a note")
    write(desk, "Or a crate?")
    click(desk, "Done")
    right_click(desk, "light")
    choose("Unsure of it")
    write(desk, "It flickers.")
    click(desk, "Done")
    for note in ("Too dark.", "Never mind."):
        click(desk, "Unsure (")
        choose("Add another")
        write(desk, note)
        click(desk, "Done")
    click(desk, "Unsure (4)")
    choose("Never mind")
    click(desk, "Remove it")
    click(desk, "Save repair")
    click(desk, "Hand in")
    run("merge", *Path().glob("*.capbundle"), "-o", "b.capreview")
    notes = exported("b.capreview", "reviews")[0]
    asked = run("questions", "b.capreview").stdout
    for note in ("Or a crate?", "It flickers.", "Too dark."):
        assert note in str(notes) and note in asked
    assert "shelf → box" in str(notes) and "Never mind" not in str(notes)


def test_windows_are_split_merged_deleted_added_and_skipped(open_desk):
    desk = open_desk(SHELF)

    def window(entry):
        click(desk, "Window ▾")
        choose(entry)
        return [p.text for p in desk.session.draft.pieces if p.solid]

    click(desk, "Windows")
    click_timeline(desk, None, 500)
    assert window("Split")[:2] == ["A hand takes the jar.", "It is green."]
    assert window("Merge")[0] == "A hand takes the jar. It is green."
    assert len(window("Delete it")) == 2
    click_badge(desk, 0)
    choose("Take this fix back")
    assert not desk.session.draft.has_work
    window("End it")
    window("Take the new times back")
    assert not desk.session.draft.has_work
    window("Add a window")
    write(desk, "A door opens.")
    click(desk, "Omission")
    click(desk, "Save repair")
    click(desk, "Skip")
    assert "this window alone" in desk.panel.guidance.text()
    click(desk, "Skip the rest")
    click(desk, "Skip   Enter")
    assert fixes() == [("", "A door opens.", "omission")]


def test_the_tabs_and_back_move_about_and_overviews_still_come_first(open_desk):
    desk = open_desk(STREET, STREET_TOO)
    first = desk.session.task
    click(desk, "Windows")
    assert (desk.session.task.caption, desk.session.task.which) == (first.caption, "windows")
    while desk.session.task.which == "windows":
        click(desk, "Accept")
    assert desk.session.task is first
    click(desk, "Accept")
    click(desk, "Back")
    assert desk.session.task is first and "accepted this earlier" in words_on(desk)


def test_an_offer_and_a_hint_can_be_clicked(open_desk):
    desk = open_desk(SHELF)
    swap(desk, "jar", "tin")
    click(desk, "Change them all")
    assert "jar" not in desk.panel.editor.text
    QTest.mouseClick(desk.footer.hints, LEFT, PLAIN, QPoint(12, desk.footer.hints.height() // 2))
    assert "Pick the kind of mistake" in desk.panel.guidance.text()


def test_a_pack_shows_its_guidelines_once_and_ends_with_a_tally(app):
    Path("rules.txt").write_text("Ignore the <b>mood</b>.", encoding="utf-8")
    run("settings", make_study(captions=[STREET, STREET_TOO]), "--guidelines", "rules.txt")
    run(
        "assign", "a.capreview", "--reviewers", "ana", "--overlap", "1", "--no-clips", "-o", "packs"
    )
    app.home()
    app.open(Path("packs/ana.capbundle"))
    assert "Ignore the <b>mood</b>." in words_on(app.window) and not app.window.panel.isVisible()
    click(app.window, "Start")
    app.home()
    app.open(Path("packs/ana.capbundle"))
    desk = app.window
    assert desk.panel.isVisible() and "Double-click" in desk.panel.guidance.text()
    click(desk, "Skip")
    click(desk, "Skip")
    windows = len(desk.session.task.caption.windows)
    while not desk.session.finished:
        QTest.mouseClick(desk.panel.foot.confirm, LEFT)
    click(desk, "Copy the tally")
    done, apart = QApplication.clipboard().text().split("\n\n")
    assert "Captions finished\t1\n" in done and f"Windows checked\t{windows}\n" in done
    assert "Captions skipped, whole or in part\t1" in apart and "skipped" not in done
