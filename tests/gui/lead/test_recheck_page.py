from tests.commands import STREET, fix, make_study, review, windows
from tests.gui.driver import cells_of, frame_on, press

NEW = {
    "clip": "street",
    "model": "<b>next</b>",
    "windows": windows((0, 2, "A <i>man</i> drinks."), (2, 2.8, "Then dogs <3 are running by.")),
}


def test_the_page_shows_an_unreviewed_model_s_hit_with_its_correction_and_frame(app, clips, qtbot):
    cut = review("r1", overview="accept", windows=[{"sources": [2], **fix("", "unsupported")}])
    app.lead(make_study(captions=[STREET, NEW], reviews=[cut], clips=clips))
    page = app.window.titled["Checkpoints"]
    press(app.window, "Ctrl+PgDown Ctrl+PgDown")
    qtbot.waitUntil(page.busy.isHidden, timeout=20_000)
    assert cells_of(page.table) == [("repeated", "dog runs", "street", "0:02.00–0:02.80")]
    assert "Then dogs <3 are running by." in page.detail.toPlainText()
    assert "A dog runs past." in page.detail.toPlainText()
    assert all(part in page.figures.toPlainText() for part in ("<b>next</b>", "1 of 1", "silent"))
    qtbot.waitUntil(lambda: page.player.settled, timeout=20_000)
    assert frame_on(page.picture) == 60  # 2.4 s, at 25 frames a second.
    page.model.setFocus()
    press(app.window, "Down")
    qtbot.waitUntil(page.busy.isHidden, timeout=20_000)
    assert not page.table.words.rows and "only from its own" in page.figures.toPlainText()
