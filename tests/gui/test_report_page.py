import threading

import pytest
from PySide6.QtTest import QTest

from capreview.gui.lead.report import page
from tests.commands import STREET_TOO, fix, make_study, review
from tests.gui.driver import LEFT, PLAIN, frame_on, press, words_on

REVIEWS = [
    review("r1", overview="accept", windows=[{"sources": [1], **fix("He waves.", "camera")}]),
    review("r2", STREET_TOO, overview=fix("Nobody talks.", "unsupported")),
]


@pytest.fixture
def lead(app, clips):
    app.lead(make_study(reviews=REVIEWS, clips=clips))
    return app.window


def computed(qtbot, window):
    qtbot.waitUntil(lambda: window.report.busy.isHidden(), timeout=60_000)
    qtbot.wait(20)
    return {plot.chart.key: plot for plot in window.report.plots}


def test_a_click_on_a_bar_lists_its_captions_and_one_on_a_caption_plays_its_window(lead, qtbot):
    press(lead, "Ctrl+PgDown Ctrl+PgDown")
    plot, evidence = computed(qtbot, lead)["modes"], lead.report.evidence
    (area,) = [area for area, bar in plot.areas if bar.title == "zebra-model: Camera or shot"]
    point = plot.mapFromScene(plot.plotItem.vb.mapViewToScene(area.center()))
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, point)
    assert evidence.table.words.rows == [("street", "zebra-model", "0:01.00–0:02.00", "▲ critical")]
    first = evidence.table.visualRect(evidence.table.model().index(0, 0)).center()
    QTest.mouseClick(evidence.table.viewport(), LEFT, PLAIN, first)
    assert "waves" in evidence.diff.toPlainText()
    qtbot.waitUntil(lambda: evidence.player.settled and not evidence.player.playing, timeout=20_000)
    assert frame_on(evidence.picture) == 49


def test_the_window_answers_while_figures_are_computed_and_filters_narrow_them(
    lead, qtbot, monkeypatch
):
    gate, compute = threading.Event(), page._compute
    monkeypatch.setattr(page, "_compute", lambda *given: gate.wait(30) and compute(*given))
    press(lead, "Ctrl+PgDown Ctrl+PgDown Ctrl+PgDown")
    assert lead.progress.isVisible() and lead.report.computed is None
    gate.set()
    press(lead, "Ctrl+PgDown Ctrl+PgDown")
    assert "changes" in computed(qtbot, lead) and "2 captions reviewed" in words_on(lead)
    lead.report.filters.reviewer.setFocus()
    press(lead, "Down")
    computed(qtbot, lead)
    assert "Only where the reviewer is r1" in words_on(lead)
