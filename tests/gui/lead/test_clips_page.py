"""Beginning a study, and the Clips step."""

import shutil
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from capreview.core.packed import Packed
from capreview.gui.lead.clips.page import ClipsPage
from tests.commands import make_study
from tests.gui.driver import click, press, turn_to, wait_for_work, words_on


def test_a_new_study_takes_a_folder_and_names_what_is_wrong_in_it(app, clips, qtbot, monkeypatch):
    shutil.copytree(clips, "all")
    shutil.copy("all/street.mp4", "all/twin.mp4")
    Path("all/broken.mp4").write_text("not a video")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(Path("a").absolute()), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "all")
    app.home()
    press(app.window, "Ctrl+N")
    qtbot.waitUntil(lambda: bool(getattr(app.window, "seen", None)))
    wait_for_work()
    page = app.window.page(ClipsPage)
    click(page, "Choose a folder")
    shown = words_on(page)
    assert "3 clips from 2 videos · 0:12 in all" in shown and "Too few" in shown
    assert "broken.mp4" in shown and "twin.mp4" in shown
    assert app.window.side.buttons["Clips"].line.text() == "3 clips"
    qtbot.waitUntil(lambda: sum(not p.isNull() for p in page.grid.pictures.values()) == 3)


def test_the_lead_s_window_makes_a_new_study_and_opens_another(app, qtbot, monkeypatch):
    first, second = make_study(), Path("b.capreview").absolute()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(second), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(first), ""))
    app.lead(first)
    for keys, study, captions in (("Ctrl+N", second, 0), ("Ctrl+O", first, 3)):
        press(app.window, keys)
        qtbot.waitUntil(lambda study=study: app.window.study == study)
        wait_for_work()
        assert app.window.seen.status.captions == captions


def test_a_new_study_never_replaces_one(app, qtbot, monkeypatch):
    study = make_study()
    before = study.read_bytes()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(study), ""))
    app.home()
    press(app.window, "Ctrl+N")
    qtbot.waitUntil(lambda: "a study of that name" in app.window.footer.notice.text())
    assert study.read_bytes() == before


def test_of_thousands_of_clips_only_those_in_view_are_decoded(app, qtbot):
    app.lead(make_study())
    turn_to(app.window, "Clips")
    grid = app.window.page(ClipsPage).grid
    grid.show_clips(Packed((f"c{n}", f"gone/{n}.mp4", 1000, "") for n in range(5000)))
    grid.scrollToBottom()
    qtbot.waitUntil(lambda: "gone/4999.mp4" in grid.pictures)
    assert len(grid.pictures) < 60


def test_the_start_page_makes_a_study_of_a_chosen_folder(app, clips, qtbot, monkeypatch):
    shutil.copytree(clips, "mine")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "mine")
    app.home()
    click(app.window, "from a folder of clips")
    qtbot.waitUntil(lambda: bool(getattr(app.window, "seen", None)), timeout=20_000)
    assert app.window.study.name == "mine.capreview" and "2 clips" in words_on(app.window)
