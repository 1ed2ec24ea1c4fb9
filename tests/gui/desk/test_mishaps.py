"""Two windows, a read-only folder, a full disk and a fault of our own lose nothing."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from PySide6.QtWidgets import QApplication

from capreview.core.errors import Refusal
from capreview.gui.app import App
from tests.commands import STREET, as_json, exported, make_study, run
from tests.gui.driver import click, in_dialog, press, rewrite, wait_for_work, words_on, write
from tests.processes import without_root
from tests.real_window import RealWindow, wait_for

FAULTY = """
from capreview.cli import main
from capreview.gui.desk import commands
from capreview.gui.desk.saving import autosave
autosave.DRAFT_MS = 600_000
commands.Editing.toggle_mode = lambda *_: 1 / 0
main()
"""


def text_in(desk):
    return desk.panel.editor.text


def second_window(study, reviewer):
    other = App()
    other.review(study, reviewer)
    return other.window


def test_one_reviewer_s_two_windows_stay_in_step(open_desk, qtbot):
    first = open_desk()
    second = second_window(first.session.work.study.path, "r1")
    rewrite(first, "A woman")
    qtbot.waitUntil(lambda: text_in(second) == "A woman")
    press(second, "E")
    write(second, " waits.")
    press(second, "Ctrl+3 Enter")
    qtbot.waitUntil(lambda: text_in(first) == "A woman waits.")
    assert first.close() and second.close()
    assert [row["after"] for row in exported("a.capreview", "repairs")] == ["A woman waits."]


def test_moving_about_in_a_stale_window_does_not_wipe_the_other_s_draft(open_desk):
    first = open_desk()
    press(first, "Enter")
    second = second_window(first.session.work.study.path, "r1")
    rewrite(first, "He stands u")
    first.close()
    press(second, "Down Up")
    second.close()
    assert text_in(open_desk()) == "He stands u"


def test_two_reviewers_can_work_in_one_study_at_once(open_desk):
    first = open_desk()
    second = second_window(first.session.work.study.path, "r2")
    rewrite(first, "One.")
    rewrite(second, "Two.")
    for desk in (second, first):
        press(desk, "Ctrl+1 Enter")
    rows = exported("a.capreview", "repairs")
    assert {row["reviewer"]: row["after"] for row in rows} == {"r1": "One.", "r2": "Two."}


@pytest.mark.skipif(os.name == "nt", reason="a folder there has no read-only mode")
def test_a_read_only_folder_is_refused_before_a_word_is_typed(app, open_desk):
    open_desk().close()
    with TemporaryDirectory() as folder:
        study = Path(shutil.copy("a.capreview", folder))
        study.chmod(0o666)
        study.parent.chmod(0o555)
        with without_root(), pytest.raises(Refusal, match=r"a\.capreview: it is read-only"):
            app.review(study, "r1")
        assert study.read_bytes() == Path("a.capreview").read_bytes()


def test_words_that_a_full_disk_refuses_are_put_in_a_file_on_closing(open_desk):
    desk, long, said = open_desk(), "word " * 4000, []
    file = desk.session.work.study.file
    file.run(f"PRAGMA max_page_count = {file.value('PRAGMA page_count')}")
    QApplication.clipboard().setText(long)
    press(desk, "E Ctrl+A Ctrl+V")
    in_dialog(lambda box: (said.append(box.text()), click(box, "and close")))
    desk.close()
    wait_for_work()
    assert not desk.isVisible()
    (copy,) = Path(".user/data").rglob("*unsaved*")
    assert copy.read_text() == f"street, overview: {long}\n" and copy.name in said[0]


def test_an_unexpected_error_keeps_the_draft_and_says_where_the_log_is(display, clips, open_desk):
    study = make_study(captions=[STREET], clips=clips)
    program = [sys.executable, "-c", FAULTY]
    with RealWindow(display, "open", study, "--reviewer", "r1", program=program) as window:
        window.press("e ctrl+a")
        window.write("Not yet sav")
        window.press("ctrl+1")
        wait_for(
            lambda: b"Not yet sav" in study.read_bytes() and not list(Path().glob("*-journal"))
        )
        assert window.process.poll() is None
    (log,) = Path(".user").absolute().rglob("errors.log")
    assert "ZeroDivisionError" in log.read_text() and str(log) in window.errors
    assert text_in(open_desk()) == "Not yet sav"


def test_a_returned_bundle_leads_to_its_study_and_makes_no_new_one(app, clips):
    study = make_study(captions=[STREET], clips=clips)
    run("assign", study, "--reviewers", "r1", "--overlap", 1, "-o", "packs")
    app.home()
    app.open(Path("packs/r1.capbundle"))
    press(app.window, "Enter Ctrl+E")
    back = Path("packs/r1-reviews.capbundle")
    app.open(back)
    assert app.window.panel.title.text() == "Window 1"

    app.preferences.recent = []
    app.open(back)
    assert "finished work" in app.window.footer.notice.text()

    app.lead(study)
    in_dialog(lambda form: click(form, "Merge"))
    app.open(back)
    assert as_json("status", study)["reviews"] == 1 and not list(back.parent.glob("*.capreview"))
    assert "the pack as it was sent" in run("merge", "packs/r1.capbundle", "-o", study).stderr


def test_the_guide_opens_from_the_start_page(app):
    app.home()
    seen = []
    in_dialog(lambda guide: seen.append(words_on(guide)))
    press(app.window, "F1")
    assert "smallest change" in seen[0] and "Omission" in seen[0]
