"""The lead's Questions page, and the lead's news at the desk."""

import shutil
import sys
from pathlib import Path

from capreview.core.disk.folders import data_folder
from capreview.core.model.review import WITHDRAWN
from tests.commands import as_json, make_study, run
from tests.gui.driver import click, frame_on, in_dialog, press, words_on, write
from tests.questions import STREET_WINDOWS, answer, asked_study, questions, rule_for, save
from tests.scoring.samples import checklist_files


def questions_page(app, study, qtbot):
    app.lead(study)
    press(app.window, "Ctrl+U")
    qtbot.waitUntil(lambda: "open question" in words_on(app.window), timeout=20_000)
    qtbot.waitUntil(lambda: app.window.focusWidget() is app.window.questions.table)
    return app.window, app.window.questions


def opened(app, pack):
    app.home()
    app.open(Path(pack))
    return app.window


def test_the_lead_sees_a_questions_frame_answers_it_and_sends_that(app, clips, qtbot, settle):
    study = asked_study(clips)
    window, page = questions_page(app, study, qtbot)
    press(window, "Down")
    settle(page)
    assert frame_on(page.picture) == 35  # 1.4 s, at 25 frames a second.
    press(window, "Enter")
    write(window, "Zebra says <b>mug</b>.")
    press(window, "Enter")
    qtbot.waitUntil(lambda: "1 answer to send" in words_on(window), timeout=20_000)
    assert 'names the model "zebra-model"' in window.footer.notice.text()
    press(window, "Ctrl+A")
    write(window, "A mug.")
    press(window, "Enter")
    in_dialog(lambda done: press(done, "Enter"))
    click(window, "Send now")
    assert [(q["state"], q["answer"]) for q in questions(study)][-1] == ("sent", "A mug.")
    assert Path("a-packs/Ines.capbundle").exists()


def test_a_half_typed_answer_is_kept_and_is_not_sent(app, qtbot):
    study = asked_study()
    window, _ = questions_page(app, study, qtbot)
    press(window, "Enter")
    write(window, "I think that")
    window.close()
    assert len(questions(study, "--open")) == 3
    assert questions_page(app, study, qtbot)[1].field.toPlainText() == "I think that"


def test_news_is_shown_once_comes_back_on_a_key_and_leads_to_its_frame(
    app, clips, settle, monkeypatch
):
    study = asked_study(clips)
    answer(study, "mug", "Write <b>mug</b>.")
    rule_for(study, "Tomas")
    run("questions", study, "--send", "out")
    desk = opened(app, "out/Ines.capbundle")
    shown = words_on(desk.pages.currentWidget())
    assert (
        "1 answer and 1 settled difference" in shown
        and "Write <b>mug</b>." in shown
        and "woman" in shown
    )
    assert not [name for name in ("zebra", "quokka", "Tomas") if name in words_on(desk)]
    press(desk, "Enter")
    assert "All done" in words_on(desk.pages.currentWidget())
    with monkeypatch.context() as unread:
        unread.setitem(sys.modules, "capreview.study.team.inbox", None)
        desk = opened(app, "out/Ines.capbundle")
    assert "All done" in words_on(desk.pages.currentWidget())
    press(desk, "F3 Tab Enter")
    settle(desk)
    assert desk.session.draft.current.text == "He lifts a cup, then drinks."
    assert frame_on(desk.picture) == 35


def test_a_rulings_repair_waits_for_the_captions_other_pass(app):
    study = asked_study()
    rule_for(study, "Tomas")
    save("packs/Ines.capbundle", {STREET_WINDOWS: WITHDRAWN})
    run("questions", study, "--send", "out")
    desk = opened(app, "out/Ines.capbundle")
    assert "It needs a repair." in words_on(desk) and "woman" not in words_on(desk)
    press(desk, "Enter Enter Enter Enter F3")
    assert "woman" in words_on(desk.pages.currentWidget())


def test_the_enter_that_puts_the_news_away_accepts_nothing(app):
    study = make_study()
    run("assign", study, "--reviewers", "r1", "-o", "first")
    opened(app, "first/r1.capbundle")
    Path("guide.txt").write_text("Mind the dog.")
    run("settings", study, "--guidelines", "guide.txt")
    run("questions", study, "--send", "out")
    desk = opened(app, "out/r1.capbundle")
    assert "Mind the dog." in words_on(desk.pages.currentWidget())
    press(desk, "Enter")
    assert desk.pages.currentWidget() is desk.panel
    assert as_json("status", desk.session.work.study.path)["reviews"] == 0


def test_news_can_be_read_on_a_computer_without_the_earlier_work(app):
    study = asked_study()
    answer(study, "mug", "Either word will do.")
    rule_for(study, "Tomas")
    run("questions", study, "--send", "out")
    shutil.rmtree(data_folder() / "packs")
    shown = words_on(opened(app, "out/Ines.capbundle"))
    assert "Either word will do." in shown and "A woman lifts a cup." in shown
    assert "not on this computer" in shown


def test_news_comes_before_checklists(app, qtbot):
    lists, captions = checklist_files()
    run("import", "a.capreview", captions, "--checklist", lists)
    run("assign", "a.capreview", "--reviewers", "r1", "-o", "first")
    opened(app, "first/r1.capbundle")
    Path("guide.txt").write_text("Mind the dog.")
    run("settings", "a.capreview", "--guidelines", "guide.txt")
    run("questions", "a.capreview", "--send", "out")
    assert "Mind the dog." in words_on(opened(app, "out/r1.capbundle"))
    press(app.window, "Enter")
    qtbot.waitUntil(lambda: "A man in a street." in words_on(app.window))


def test_a_pack_with_no_news_loads_nothing_for_it(app, monkeypatch):
    run("assign", make_study(), "--reviewers", "r1", "-o", ".")
    for name in ("capreview.study.team.inbox", "capreview.gui.inbox.page"):
        monkeypatch.setitem(sys.modules, name, None)
    assert "From your lead" not in words_on(opened(app, "r1.capbundle"))
