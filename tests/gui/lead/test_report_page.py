import json
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPushButton, QTableWidget

from capreview.gui.lead.export_form import ExportForm
from capreview.gui.lead.report.about_form import AboutForm
from tests.commands import STREET_TOO, as_json, fix, make_study, review
from tests.gui.driver import LEFT, PLAIN, frame_on, press, wait_for_work, words_on
from tests.report.studies import LIGHT, Planted, with_a_habit

REVIEWS = [
    review("r1", overview="accept", windows=[{"sources": [1], **fix("He waves.", "camera")}]),
    review("r2", STREET_TOO, overview=fix("Nobody talks.", "unsupported")),
]


@pytest.fixture
def lead(app, clips):
    app.lead(make_study(reviews=REVIEWS, clips=clips))
    return app.window


def computed(qtbot, window, part="Method and figures"):
    """The charts of one part, once that is shown."""
    page = window.report
    QTest.mouseClick(next(tab for tab in page.tabs if tab.text() == part), LEFT)
    qtbot.waitUntil(
        lambda: (
            not (page.busy.working or window.reader.working)
            and not any(sheet.laying_out.isActive() for sheet in page.sheets)
        ),
        timeout=60_000,
    )
    qtbot.wait(20)
    sheet = next(sheet for sheet in page.sheets if sheet.isVisible())
    return {plot.chart.key: plot for plot in sheet.plots}


def test_a_click_on_a_bar_lists_its_captions_and_one_on_a_caption_plays_its_window(
    lead, qtbot, real_workers
):
    press(lead, "Ctrl+PgDown")
    plot, evidence = computed(qtbot, lead)["modes"], lead.report.evidence
    place = [bar.title for _, bar in plot.bars].index("zebra-model: Camera or shot")
    QTest.mouseClick(plot, LEFT, PLAIN, plot.area(place).center().toPoint())
    wait_for_work()
    assert list(evidence.table.words.rows) == [
        ("street", "zebra-model", "0:01.00–0:02.00", "▲ critical")
    ]
    first = evidence.table.visualRect(evidence.table.model().index(0, 0)).center()
    QTest.mouseClick(evidence.table.viewport(), LEFT, PLAIN, first)
    wait_for_work()
    assert "waves" in evidence.diff.toPlainText()
    qtbot.waitUntil(lambda: evidence.player.settled and not evidence.player.playing, timeout=20_000)
    assert frame_on(evidence.picture) == 49


def test_filters_narrow_the_figures(lead, qtbot):
    press(lead, "Ctrl+PgDown")
    assert "changes" in computed(qtbot, lead) and "2 captions reviewed" in words_on(lead)
    lead.report.filters.reviewer.setFocus()
    press(lead, "Down")
    computed(qtbot, lead)
    assert "Only where the reviewer is r1" in words_on(lead)


@pytest.fixture
def night(app, qtbot):
    """The Report page of a study in which A fails, or is wrong, on every night clip."""
    planted = Planted().add("A", range(20)).add("A", range(20, 39), LIGHT).fail("A", [39], "<dark>")
    app.lead(planted.add("B", range(40)).study(light=["day"] * 20 + ["night"] * 20))
    press(app.window, "Ctrl+PgDown")
    computed(qtbot, app.window)
    return app.window


def test_the_recommendation_is_shown_and_a_weak_spot_leads_to_its_clips(night, qtbot):
    computed(qtbot, night, "The answer")
    assert "Use B." in words_on(night)
    computed(qtbot, night)
    assert "A is weak where light is “night”" in words_on(night)
    plot, evidence = computed(qtbot, night)["weak-spots"], night.report.evidence
    QTest.keyClick(plot, Qt.Key.Key_Right)
    wait_for_work()
    assert [row[0] for row in evidence.table.words.rows] == [f"c{n}" for n in range(20, 40)]
    evidence.table.selectRow(19)
    wait_for_work()
    assert "<dark>" in evidence.diff.toPlainText()


def test_a_table_a_chart_and_the_report_are_saved_as_the_kind_chosen(night, qtbot, monkeypatch):
    def answer(name, kind):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (name, kind))

    answer("table", "LaTeX (*.tex)")
    night.report.tables.actions()[0].trigger()
    wait_for_work()
    assert "B & pick & 0.0" in Path("table.tex").read_text(encoding="utf-8")
    answer("chart.png", "SVG (*.svg)")
    card = computed(qtbot, night)["weak-spots"].parentWidget()
    QTest.mouseClick(card.findChild(QPushButton), LEFT)
    wait_for_work()
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")
    answer("all.html", "")
    press(night, "Ctrl+S")
    saved = Path("all.html").read_text(encoding="utf-8")
    assert "Use B." in saved and "by r1" not in saved
    night.report.anonymous.trigger()
    press(night, "Ctrl+S")
    assert "by r1" in Path("all.html").read_text(encoding="utf-8")
    answer("all.pdf", "")
    press(night, "Ctrl+S")
    assert "print it to PDF" in words_on(night)


def test_a_description_and_a_price_are_saved_in_the_study(night):
    form = AboutForm(night, night.study, night.seen)
    form.show()
    QTest.keyClicks(form.part(QLineEdit, "title"), "Night shift")
    QTest.keyClicks(form.part(QLineEdit, "currency"), "CHF")
    price = form.part(QTableWidget, "costs").item(1, 1)
    price.setText("dear")
    QTest.mouseClick(form.ok, LEFT)
    wait_for_work()
    assert 'The price of "B" is "dear"' in form.problem.text()
    price.setText("0.02")
    QTest.mouseClick(form.ok, LEFT)
    wait_for_work()
    report = as_json("report", night.study)
    assert (report["title"], report["models"]["B"]["price"]) == ("Night shift", 0.02)
    assert report["currency"] == "CHF"


def test_a_habit_leads_to_its_clips_and_selects_them_for_training(app, qtbot):
    app.lead(with_a_habit())
    press(window := app.window, "Ctrl+PgDown")
    computed(qtbot, window, "The answer")
    card = window.report.answer.faults[0]
    assert "scooter" in card.fault.title
    see, train = card.findChildren(QPushButton)
    QTest.mouseClick(see, LEFT)
    wait_for_work()
    wanted = {f"c{n}" for n in range(12)}
    assert {row[0] for row in window.report.evidence.table.words.rows} == wanted
    press(window, "Esc")
    assert not window.report.evidence.isVisible()
    QTest.mouseClick(train, LEFT)
    form = window.findChild(ExportForm)
    form.part(QLineEdit, "path").setText("data/habit.jsonl")
    Path("data").mkdir()
    QTest.mouseClick(form.ok, LEFT)
    wait_for_work()
    files = Path("data").glob("*.jsonl")
    rows = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    assert {(row["model"], row["clip"]) for row in rows} == {("A", clip) for clip in wanted}


def test_a_model_s_page_charts_its_timing_and_a_bar_lists_those_windows(app, qtbot):
    app.lead(with_a_habit())
    press(window := app.window, "Ctrl+PgDown")
    plot = computed(qtbot, window, "Each model")["timing"]
    assert "Its nearest rival is B" in words_on(window)
    place = [bar.title for _, bar in plot.bars].index("A: starts 0.5 to 2 s late")
    QTest.mouseClick(plot, LEFT, PLAIN, plot.area(place).center().toPoint())
    wait_for_work()
    rows = window.report.evidence.table.words.rows
    assert {row[0] for row in rows} == {f"c{n}" for n in range(20, 30)}
