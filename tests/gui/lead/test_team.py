"""A team's study in the app: packs, practice, merging and adjudication."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit

from tests.bundles import members
from tests.commands import (
    STREET,
    add_reviews,
    as_json,
    bundled,
    exported,
    fix,
    make_study,
    review,
    run,
)
from tests.gui.driver import (
    click,
    drop,
    frame_on,
    in_dialog,
    marked,
    press,
    rewrite,
    wait_for_work,
    words_on,
    write,
)
from tests.study.teams import Team, stamp

WRONG = fix("A woman lifts a cup.")


@pytest.fixture
def switched(app, qtbot):
    """Does something, and returns the window that it leads to."""

    def after(act):
        old = app.window
        act()
        qtbot.waitUntil(lambda: app.window is not old, timeout=20_000)
        return app.window

    return after


def blind(window):
    assert "zebra" not in words_on(window) and "quokka" not in words_on(window)
    return window


def test_a_study_goes_through_assign_three_reviewers_merge_adjudicate_and_report(
    app, clips, switched, settle, qtbot, real_workers
):
    study = make_study("zebra-model vs quokka-model.capreview", clips=clips)

    def assign(form):
        write(form, "r1, r2, r3")
        press(form.part(QComboBox, "extent"), "Down")
        form.findChild(QLineEdit, "folder").setText("packs")
        in_dialog(lambda done: press(done, "Enter"))
        click(form, "Write the packs")

    app.lead(study)
    in_dialog(assign)
    press(app.window, "Ctrl+G")
    packs = sorted(Path("packs").iterdir())
    assert len(packs) == 3
    for pack in packs:
        assert not any(b"zebra" in raw or b"quokka" in raw for raw in members(pack).values())
        app.home()
        desk = switched(lambda pack=pack: drop(app.window, pack))
        settle(desk)
        assert frame_on(desk.picture) >= 0
        while not blind(desk).session.finished:
            if pack == packs[0] and desk.panel.title.text() == "Overview":
                rewrite(desk, "Nothing happens.")
                press(desk, "Ctrl+1")
            press(desk, "Enter")
        press(desk, "Ctrl+E")
        assert f"{pack.stem}-reviews.capbundle" in words_on(desk)
    app.lead(study)
    in_dialog(lambda form: click(form, "Merge"))
    drop(app.window, *Path("packs").glob("*-reviews.capbundle"))
    qtbot.waitUntil(lambda: "Merged." in words_on(app.window), timeout=20_000)
    status = as_json("status", study)
    disputes = status["reviewers"]["r1"]["done"]
    assert (status["reviews"], status["disputes"]) == (6, disputes) and disputes
    in_dialog(lambda naming: (write(naming, "lead"), press(naming, "Enter")))
    adjudication = switched(lambda: press(app.window, "Ctrl+J"))
    adjudication.setWindowTitle("")  # It has the study's file name, which is the lead's own choice.
    while not blind(adjudication).session.finished:
        press(adjudication, "1 Enter")
    totals = as_json("report", study)["totals"]
    assert (totals["reviewed"], totals["rejected"], totals["disputes"]) == (3, disputes, 0)


def test_a_practice_pass_is_followed_by_the_leads_answer(app, clips):
    study = make_study(reviews=[review("lead", overview=WRONG, windows="accept")], clips=clips)
    run("practice", study, "--by", "lead", "--add", "street", "zebra-model")
    run("assign", study, "--reviewers", "r1", "-o", ".")
    app.home()
    app.open(Path("r1.capbundle"))
    desk = app.window
    assert "practice caption" in words_on(desk) and "woman" not in words_on(desk)
    press(desk, "Enter")
    assert "woman" in words_on(desk) and "You and the lead differ" in words_on(desk)
    press(desk, "E 1 Enter Enter Enter Enter")
    assert "You both found nothing wrong" in words_on(desk)
    press(desk, "Enter")
    assert desk.panel.isVisible() and desk.panel.editor.text.startswith("Two people")


@pytest.fixture
def adjudication(app, clips, settle):
    repair = [{"sources": [2], **fix("A cat runs past.")}]
    reviews = [review("r1", windows="accept"), review("r2", windows=repair)]
    app.adjudicate(make_study(captions=[STREET], reviews=reviews, clips=clips), "lead")
    settle(app.window)
    return app.window


def ruled():
    rows = exported("a.capreview", "repairs")
    return [row["after"] for row in rows if row["adjudication"]]


def test_a_dispute_opens_on_the_window_in_question_with_each_diff(adjudication):
    assert frame_on(adjudication.picture) >= 50
    sides = [marked(text) for _, _, text in adjudication.role.comparison.sides]
    assert "left as it was" in sides[0] and "A [-dog-] {+cat+} runs past." in sides[1]
    press(adjudication, "Enter")
    assert "Choose a review" in words_on(adjudication) and not adjudication.session.finished


def test_the_lead_can_write_their_own_from_a_reviewers_and_undo_it(adjudication):
    press(adjudication, "2 E")
    write(adjudication, " Fast.")
    press(adjudication, "Ctrl+2 Enter")
    assert ruled() == ["A cat runs past. Fast."] and adjudication.session.finished
    press(adjudication, "Ctrl+Z")
    assert ruled() == [] and as_json("status", "a.capreview")["disputes"] == 1
    assert len(exported("a.capreview", "reviews")) == 2


def test_a_review_that_arrives_while_the_lead_deliberates_is_not_taken_as_seen(adjudication):
    add_reviews("a.capreview", review("r3", windows="accept"))
    press(adjudication, "2 Enter")
    assert as_json("adjudicate", "a.capreview")[0]["stale_ruling"]


def test_the_history_can_be_read_and_a_ruling_withdrawn(adjudication):
    seen = []
    press(adjudication, "1 Enter PgUp")
    in_dialog(lambda page: seen.append(words_on(page)))
    press(adjudication, "H Shift+W")
    assert "settled by lead: accepted (this one counts)" in seen[0] and "r2: fixed" in seen[0]
    assert as_json("status", "a.capreview")["disputes"] == 1


def test_the_lead_can_exclude_a_reviewer_and_take_back_an_import(app):
    study = make_study(reviews=[review("r1", overview=WRONG)])

    def exclude(form):
        form.findChild(QComboBox, "what").setCurrentText("Exclude a reviewer")
        click(form, "Amend")

    app.lead(study)
    in_dialog(exclude)
    press(app.window, "Ctrl+Shift+A")
    assert "r1 (excluded)" in words_on(app.window)
    in_dialog(lambda question: press(question, "Enter"))
    press(app.window, "Ctrl+Shift+U")
    assert as_json("status", study)["reviews"] == 0


def test_the_lead_can_include_a_reviewer_who_is_set_aside(app):
    team = Team(40).review("r0", stamp).review("r1")

    def include(form):
        form.findChild(QComboBox, "what").setCurrentText("Include a reviewer again")
        click(form, "Amend")

    app.lead(team.study)
    assert "r0 (set aside)" in words_on(app.window)
    in_dialog(include)
    press(app.window, "Ctrl+Shift+A")
    assert "set aside" not in words_on(app.window)
    assert as_json("status", team.study)["disputes"] == 14


def test_settings_and_practice_are_set_in_the_app(app):
    study = make_study(reviews=[review("lead", overview=WRONG, windows="accept")])

    def change(form):
        form.findChild(object, "hide_severity").click()
        click(form, "Save")

    app.lead(study)
    in_dialog(change)
    press(app.window, "Ctrl+,")
    assert as_json("settings", study)["hide_severity"] is True
    press(app.window, "Ctrl+B")
    app.window.captions.search.setText("street zebra")
    wait_for_work()
    assert "woman" in words_on(app.window)
    in_dialog(lambda naming: (write(naming, "lead"), press(naming, "Enter")))
    press(app.window, "Ctrl+P")
    assert as_json("status", study)["practice"] == 1


def test_an_archive_dropped_on_the_start_page_is_restored(app, clips, switched, qtbot):
    archive = bundled(make_study(clips=clips), "far/all.capbundle", "--format", "archive")
    app.home()
    window = switched(lambda: drop(app.window, archive))
    qtbot.waitUntil(lambda: "Nothing just now." in words_on(window), timeout=20_000)
    assert as_json("status", "far/all.capreview")["captions"] == 3


def test_someone_with_only_packs_starts_on_them_with_practice_counted_apart(app, clips, qtbot):
    study = make_study(reviews=[review("lead", overview=WRONG, windows="accept")], clips=clips)
    run("practice", study, "--by", "lead", "--add", "street", "zebra-model")
    run("assign", study, "--reviewers", "r1", "-o", ".")
    app.home()
    app.open(Path("r1.capbundle"))
    assert app.window.top.count.text() == "practice: 0 of 1"
    press(app.window, "Enter " * 8)
    assert app.window.top.count.text() == "1 of 2"
    app.home()
    assert "r1 · 1 of 2 captions" in words_on(app.window) and "New study" not in words_on(
        app.window
    )
    press(app.window, "Enter")
    qtbot.waitUntil(lambda: hasattr(app.window, "session"))
    app.lead(study)
    app.home()
    assert "New study" in words_on(app.window)
