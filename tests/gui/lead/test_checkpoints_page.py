"""The Checkpoints page, from adding one to its verdict."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.commands import STREET, fix, make_study, review, run, windows, write_lines
from tests.gui.driver import (
    cells_of,
    choose,
    click,
    frame_on,
    in_dialog,
    press,
    wait_for_work,
    words_on,
)
from tests.study.contests import WRONG, Contest, captions_of, keys

NEW = {
    "clip": "street",
    "model": "<b>next</b>",
    "windows": windows((0, 2, "A <i>man</i> drinks."), (2, 2.8, "Then dogs <3 are running by.")),
}


@pytest.fixture
def open_page(app, qtbot):
    def opened(study):
        app.lead(study)
        app.window.resize(1366, 768)
        press(app.window, "Ctrl+PgDown Ctrl+PgDown")
        page = app.window.titled["Checkpoints"]
        qtbot.waitUntil(lambda: page.found is not None and not page.busy.working, timeout=20_000)
        return page

    return opened


def open_first_clip(page):
    table = page.details.table
    place = table.visualRect(table.model().index(0, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_a_model_is_tracked_reviewed_found_better_and_made_the_baseline(app, open_page, qtbot):
    contest = Contest({"base": 0.15}, 30).review()
    own = captions_of("base", 0.15, keys(30))
    contest.add(
        [c | {"model": "new", "overview": c["overview"].replace(WRONG, "right")} for c in own]
    )
    page, window = open_page(contest.study), app.window

    def until(holds):
        qtbot.waitUntil(lambda: holds() and not page.busy.working, timeout=20_000)

    assert "No checkpoint after base" in words_on(window)
    click(window, "Add a checkpoint")
    choose("new")
    wait_for_work()
    until(lambda: "new" in page.rows.steps)
    assert page.rows.screens["new"].text() == "✓ Looks fine"

    def write_packs(form):
        assert form.names == ["r1"]
        in_dialog(lambda packs: packs.accept())
        click(form, "Write the packs")

    in_dialog(write_packs)
    click(window, "Hand out reviews")
    until(lambda: page.rows.steps["new"].text() == "Bring in reviews…")
    assert Path("a-packs/r1.capbundle").exists()
    assert {caption.model for caption in contest.owed()["r1"]} == {"new"}
    contest.answer()
    window.run("refresh")
    until(lambda: "Better" in page.rows.verdicts["new"].text())
    assert "25 → 0 clips" in page.details.kinds.toPlainText()
    assert "capreview" not in page.details.verdict.toPlainText()

    open_first_clip(page)
    assert [c.model for c in page.side_by_side.viewer.page.captions] == ["base", "new"]
    assert ["Wrong detail" in each.toPlainText() for each in page.side_by_side.fixes] == [
        True,
        False,
    ]
    press(window, "Esc")
    click(window, "Make it the baseline")
    until(lambda: page.baseline.currentText() == "new")
    assert "No checkpoint after new" in words_on(window)


def test_a_repeated_error_opens_at_its_frame_with_the_old_correction(app, open_page, clips, qtbot):
    cut = review("r1", overview="accept", windows=[{"sources": [2], **fix("", "unsupported")}])
    study = make_study(captions=[STREET], reviews=[cut], clips=clips)
    run("import", study, write_lines("new.jsonl", [NEW]), "--from", STREET["model"])
    page = open_page(study)
    assert cells_of(page.details.table) == [("street", "Known error", "“dog runs”")]
    assert "<b>next</b>" in page.details.headline.text()
    open_first_clip(page)
    viewer = page.side_by_side.viewer
    assert "A dog runs past." in page.side_by_side.fixes[1].toPlainText()
    qtbot.waitUntil(lambda: viewer.player.settled, timeout=20_000)
    assert frame_on(viewer.stage.picture) == 60  # 2.4 s, at 25 frames a second.
    press(app.window, "Esc")
    click(app.window, "Not a checkpoint")
    qtbot.waitUntil(lambda: not page.found.checkpoints, timeout=20_000)
