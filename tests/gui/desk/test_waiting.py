"""The desk while its study or clip cannot be had, and keys that come faster than windows open."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from capreview.study.study import Study
from tests.bundles import records
from tests.commands import (
    STREET,
    STREET_TOO,
    YARD,
    as_json,
    exported,
    make_study,
    run,
    windows,
    write_lines,
)
from tests.gui.driver import (
    drop,
    frame_on,
    in_a_hurry,
    in_dialog,
    press,
    rewrite,
    words_on,
    write,
)
from tests.processes import locked, posix_only, without_root
from tests.scoring.samples import checklist_files


@pytest.mark.parametrize("how", ["IMMEDIATE", "EXCLUSIVE"])
def test_the_desk_waits_for_a_lock_and_then_saves(open_desk, qtbot, how):
    desk = open_desk()
    with locked("a.capreview", how):
        rewrite(desk, "A woman.")
        press(desk, "Ctrl+3 Enter")
        qtbot.wait(600)
        assert desk.top.saved.text() == "Waiting…" and "another program" in words_on(desk)
    qtbot.waitUntil(lambda: desk.top.saved.text() == "✓ Saved")
    assert desk.panel.title.text() == "Window 1" and "another program" not in words_on(desk)
    assert [row["after"] for row in exported("a.capreview", "repairs")] == ["A woman."]


def test_the_next_picture_comes_before_the_save_and_goes_if_that_fails(open_desk, qtbot, settle):
    desk = open_desk({**STREET, "windows": windows((1.0, 3.0, "A dog runs past."))})
    press(desk, "Space")
    desk.player.seek(2000)
    settle(desk)
    here, there = desk.player.frame, desk.player.frames.at(1000)
    qtbot.waitUntil(lambda: desk.player.feed.picture(there) is not None)
    with locked("a.capreview"):
        press(desk, "Enter")
        assert frame_on(desk.picture, afresh=False) == there
        qtbot.waitUntil(lambda: frame_on(desk.picture, afresh=False) == here)
    qtbot.waitUntil(lambda: desk.panel.title.text() == "Window 1")


def test_typing_on_while_a_save_waits_keeps_the_words_and_says_what_is_owed(open_desk, qtbot):
    desk = open_desk()
    with locked("a.capreview"):
        press(desk, "Enter E")
        write(desk, " Then rain.")
    qtbot.waitUntil(lambda: desk.top.saved.text() == "✓ Saved")
    assert "Press Enter on it again" in words_on(desk)
    assert as_json("status", "a.capreview")["reviews"] == 0
    assert open_desk().panel.editor.text.endswith("Then rain.")


def test_a_verdict_waits_for_a_lock_too(app, qtbot):
    lists, captions = checklist_files()
    run("import", "a.capreview", captions, "--checklist", lists)
    app.review(Path("a.capreview"), "r1")
    with locked("a.capreview"):
        press(app.window, "Y")
        assert "Waiting for another program" in words_on(app.window)
    qtbot.waitUntil(lambda: "1 of 4 judged" in words_on(app.window))


@posix_only
def test_a_review_of_a_clip_that_cannot_be_read_is_stored(app, clips, monkeypatch):
    with TemporaryDirectory() as folder:
        monkeypatch.chdir(folder)
        study = make_study(captions=[STREET], clips=shutil.copytree(clips, "clips"))
        app.review(study, "r1")
        for path, mode in ((folder, 0o777), (study, 0o666), ("clips/street.mp4", 0)):
            Path(path).chmod(mode)
        with without_root():
            press(app.window, "Enter")
        assert as_json("status", study)["reviews"] == 1 and app.window.close()


def test_undoing_twice_while_the_next_clip_loads(open_desk):
    desk = open_desk({**STREET_TOO, "overview": None}, YARD)
    press(desk, "Right Right 4 Shift+I Enter Ctrl+Z Ctrl+Z")
    assert desk.session.task.caption.clip == "street" and desk.session.draft.current.start == 0


def test_a_window_is_not_replaced_while_its_dialog_is_open(app, qtbot):
    app.lead(study := make_study(reviews=[]))
    app.review(study, "r1")
    app.lead(study)
    lead, seen = app.window, []
    in_dialog(lambda form: (qtbot.wait(100), seen.append(app.window is lead)))
    with in_a_hurry():
        press(lead, "Ctrl+R Ctrl+G")
    qtbot.waitUntil(lambda: hasattr(app.window, "session"))
    assert seen == [True]


def test_nor_while_it_measures(app, clips, qtbot):
    app.review(study := make_study(clips=clips), "r1")
    app.lead(study)
    lead = app.window
    seen = []
    lead.closed.connect(lambda: seen.append(words_on(lead)))
    with in_a_hurry():
        press(lead, "Ctrl+T Ctrl+R")
    qtbot.waitUntil(lambda: hasattr(app.window, "session"))
    assert "Measured and tagged 2 clips" in seen[0]


def test_adding_files_says_what_the_command_says(app, qtbot):
    app.lead(make_study(captions=[STREET]))
    in_dialog(lambda form: form.accept())
    drop(app.window, write_lines("more.jsonl", [YARD]))
    qtbot.waitUntil(lambda: "1 caption added" in words_on(app.window))
    assert "No file is linked for 2 clips" in app.window.footer.notice.text()


def test_a_new_study_s_warnings_are_shown_in_the_window_that_opens(app, qtbot, real_workers):
    app.home()
    in_dialog(lambda form: form.ok.click())
    drop(app.window, write_lines("more.jsonl", [YARD]))
    qtbot.waitUntil(lambda: "No file is linked" in app.window.footer.notice.text(), timeout=30_000)
    assert "lead" in app.window.windowTitle()


def test_exporting_on_a_second_laptop_keeps_the_first_one_s_bundle(app, clips):
    run("assign", study := make_study(clips=clips), "--reviewers", "r1", "-o", "stick")
    for keys in ("Enter", "PgDown Enter Ctrl+E"):
        work = Study.take_in_pack(Path("stick/r1.capbundle"))
        app.review(work)
        press(app.window, f"{keys} Ctrl+E")
        told = app.window.footer.notice.text()
        app.window.close()
        work.unlink()
    bundles = sorted(Path("stick").glob("r1-reviews*"))
    assert [sum(r["kind"] == "review" for r in records(b)) for b in bundles] == [1, 1]
    assert "Send r1-reviews.capbundle too" in told
    run("merge", *bundles, "-o", study)
    assert as_json("status", study)["reviews"] == 2
