"""The hours and checks of the Assign form, and the captions behind an entry about a reviewer."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox

from capreview.gui.widgets.tables import TableView
from tests.commands import as_json
from tests.gui.driver import (
    cells_of,
    click,
    in_dialog,
    press,
    wait_for_work,
    words_on,
    write,
)
from tests.study.teams import Team, stamp


def test_the_assign_form_shows_hours_and_mixes_in_checks(app):
    team = Team(30).review("lead", on=range(6), seconds=120)

    def assign(form):
        write(form, "r1, r2")
        press(form.part(QComboBox, "extent"), "Down")
        form.findChild(QSpinBox, "overlap").setValue(3)
        wait_for_work()
        assert "takes at least that many" in form.size_told.text()
        form.findChild(QSpinBox, "overlap").setValue(1)
        wait_for_work()
        assert cells_of(form.hours) == [(name, "24 min", "12") for name in ("r1", "r2")]
        form.findChild(QSpinBox, "checks").setValue(3)
        wait_for_work()
        assert cells_of(form.hours)[0] == ("r1", "30 min", "15", "3")
        assert list(as_json("status", team.study)["reviewers"]) == ["lead"]
        in_dialog(lambda done: press(done, "Enter"))
        click(form, "Write the packs")

    app.lead(team.study)
    in_dialog(assign)
    press(app.window, "Ctrl+G")
    assert as_json("status", team.study)["reviewers"]["r2"]["checks"] == 3
    assert "Checks caught" in app.window.review.team.table.words.headings


def test_an_entry_opens_its_captions_which_can_be_handed_to_someone_else(app, qtbot):
    team = Team(36).review("r0", stamp).review("r1")

    def hand_on(form):
        assert len(cells_of(form.table)) == 12
        press(form, "Down")
        assert "Shot 3 " in words_on(form.history) + form.history.toPlainText()
        form.reviewers.setText("r1")
        click(form, "Write the packs")
        assert "already reviewed by r1" in form.problem.text()
        form.findChild(QCheckBox, "everything").click()
        form.reviewers.setText("r2")
        in_dialog(lambda done: press(done, "Enter"))
        click(form, "Write the packs")

    app.lead(team.study)
    in_dialog(hand_on)
    click(app.window.review.needs, "Look")
    qtbot.waitUntil(Path("a-second-opinions/r2.capbundle").exists)
    assert as_json("status", team.study)["reviewers"]["r2"]["assigned"] == 36


def test_a_crowded_table_scrolls_and_keeps_its_rows_names_whole(qtbot):
    qtbot.addWidget(table := TableView("Models"))
    table.show_rows(["Model", *"abcdef"], [["a-model-7b-instruct", *["1,000 of 2,000"] * 6]])
    table.resize(400, 200)
    table.show()
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("a-model-7b-instruct")
    table.resize(1300, 200)
    qtbot.waitUntil(lambda: table.horizontalHeader().length() == table.viewport().width() > 1000)
