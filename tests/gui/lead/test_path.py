"""The lead's window as a path: the next action, the Review step, and browsing captions."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QDoubleSpinBox

from capreview.gui.widgets.window_words import without_commands
from capreview.study.study import Study
from tests.commands import as_json, fix, make_study, review
from tests.gui.driver import (
    cells_of,
    click,
    drop,
    frame_on,
    in_dialog,
    press,
    turn_to,
    wait_for_work,
    words_on,
    write,
)
from tests.study.contests import Contest, skipping
from tests.study.teams import Team, stamp

RATES = {"good": 0.03, "poor": 0.3}


def says_what_status_does(lead):
    told = as_json("status", lead.study)["decision"]["next"]["text"]
    card = lead.next
    return told.startswith(card.headline.text()) and told.endswith(card.detail.text())


def write_the_packs(form):
    in_dialog(lambda done: press(done, "Enter"))
    click(form, "Write the packs")


def test_an_empty_study_opens_on_its_clips(app):
    with Study(Path("a.capreview")) as study:
        study.imports.begin()
    app.lead(study.path)
    assert says_what_status_does(app.window) and app.window.side.buttons["Clips"].isChecked()


def test_the_card_leads_from_the_first_round_to_the_report(app):
    contest = Contest(RATES, 60)
    app.lead(contest.study)
    lead = app.window
    lead.review.plan.people.setFocus()
    write(lead, "r1, r2")
    assert says_what_status_does(lead) and "usually takes" in lead.review.plan.outlook.text()
    in_dialog(write_the_packs)
    click(lead.next, "Write the packs")
    # 25 clips of two models, and a second reviewer for a fifth of them.
    assert sum(map(len, contest.owed().values())) == 60
    assert says_what_status_does(lead) and "bundles" in lead.next.main.text()
    contest.answer()
    press(lead, "F5")
    assert [row[1] for row in cells_of(lead.review.team.table)] == ["✓ 30 of 30"] * 2
    assert lead.review.plot.chart.rows[1].caption == "out after 25 clips"
    assert says_what_status_does(lead) and "report" in lead.next.main.text()


def test_the_window_turns_to_the_round_and_then_to_the_answer(app, qtbot):
    def name_two(form):
        write(form, "r1, r2")
        wait_for_work()
        assert "60 captions" in words_on(form)
        in_dialog(lambda done: (told.append(done.text.toPlainText()), press(done, "Enter")))
        click(form, "Write the packs")

    contest, told = Contest(RATES, 60), []
    app.lead(Path(shutil.copy(contest.study, "lead.capreview")))
    lead = app.window
    turn_to(lead, "Models")
    in_dialog(name_two)
    click(lead.next, "Write the packs")
    assert lead.review.isVisible() and "a file called a bundle" in told[0]
    contest.round()
    contest.answer()
    in_dialog(lambda form: click(form, "Merge"))
    drop(lead, Path(contest.study))
    qtbot.waitUntil(lambda: "Use good." in words_on(lead.report), timeout=20_000)
    assert lead.report.isVisible() and not lead.next.other.isVisible()
    turn_to(lead, "Review")
    assert lead.next.other.isVisible()


def test_the_people_and_hours_are_remembered_and_cut_the_round_to_fit(app):
    study = Contest(RATES, 60).study
    app.lead(study)
    app.window.review.plan.people.setFocus()
    write(app.window, "r1")
    app.window.review.plan.hours.setValue(0.3)
    press(app.window, "Enter")
    app.window.review.plan.people.editingFinished.emit()
    wait_for_work()
    app.lead(study)
    in_dialog(write_the_packs)
    press(app.window, "Ctrl+G")
    # A caption of 40 words is taken to need 54 s, so 18 minutes buy 20.
    assert as_json("status", study)["reviewers"]["r1"]["assigned"] in (18, 20)


def test_unfinished_work_can_be_handed_to_the_others(app):
    contest = Contest({"one": 0.1, "other": 0.1}, 30)
    contest.round()
    contest.answer("r1")
    app.lead(contest.study)
    in_dialog(write_the_packs)
    click(app.window.next, "Hand it to others")
    assert list(contest.owed()) == ["r1"]


def test_reviewing_it_myself_is_one_round(app, qtbot, real_workers):
    app.lead(Contest(RATES, 60).study)
    in_dialog(lambda naming: (write(naming, "me"), press(naming, "Enter")))
    click(app.window.next, "Review it myself")
    qtbot.waitUntil(lambda: hasattr(app.window, "session"), timeout=20_000)
    assert len(app.window.session.work.tasks) == 50
    press(app.window, "Enter")
    assert as_json("status", "a.capreview")["reviews"] == 1


def test_a_reviewer_who_is_set_aside_is_included_with_one_click(app):
    team = Team(40).review("r0", stamp).review("r1")
    app.lead(team.study)
    assert "--include" not in words_on(app.window)
    click(app.window.review.needs, "Include")
    status = as_json("status", team.study)
    assert status["to_settle"] == sum(own["to_settle"] for own in status["models"].values()) == 14
    assert "14 differences" in words_on(app.window.review.needs)


def test_a_question_is_reached_from_what_needs_the_lead(app):
    contest = Contest(RATES, 2).review(where=lambda c: c.model == "poor", how=skipping)
    app.lead(contest.study)
    assert "2 questions from r1" in words_on(app.window.review.needs)
    click(app.window.review.needs, "Answer")
    assert len(cells_of(app.window.questions.table)) == 2
    click(app.window.header, "Review")
    assert app.window.review.isVisible()


def test_the_margin_is_set_from_the_menu(app):
    def narrow(form):
        form.findChild(QDoubleSpinBox, "margin").setValue(10)
        click(form, "Save")

    app.lead(make_study())
    in_dialog(narrow)
    press(app.window, "Ctrl+,")
    assert as_json("status", "a.capreview")["decision"]["margin"] == 0.1


def test_captions_are_browsed_at_the_footage_side_by_side(app, clips, qtbot):
    app.lead(make_study(reviews=[review("r", overview=fix("A woman lifts a cup."))], clips=clips))
    lead, page = app.window, app.window.captions
    turn_to(lead, "Guidelines")
    click(lead.header, "Browse captions")
    qtbot.waitUntil(lambda: bool(page.viewer and page.viewer.pages and page.viewer.player.settled))
    assert len(page.viewer.texts) == 2 and frame_on(page.viewer.stage.picture) == 0
    press(lead, "M")
    qtbot.waitUntil(lambda: "woman" in page.history.toPlainText())
    assert page.chosen.model == "zebra-model"
    press(lead, "PgDown")
    qtbot.waitUntil(lambda: page.viewer.page.clip == page.chosen.clip == "yard")
    press(lead, "Ctrl+F")
    write(lead, "no such words")
    assert page.chosen is None and not page.viewer.isVisible()
    press(lead, "Esc Esc")
    assert lead.titled["Guidelines"].isVisible()


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("a.csv: it is odd. Give --fancy to go on. Or not.", "a.csv: it is odd. Or not."),
        (
            "Lost. Find it with `capreview relink`.",
            "Lost. Find it with “Find missing clips” in the menu.",
        ),
        ('r1 wrote: "Odd. Use --this one."', 'r1 wrote: "Odd. Use --this one."'),
        (
            "Lost: a.\nLink clips with: capreview import a b --clips FOLDER",
            "Lost: a.\nAdd the folder that holds them.",
        ),
    ],
)
def test_a_window_names_no_command_or_option(message, shown):
    assert without_commands(message) == shown
