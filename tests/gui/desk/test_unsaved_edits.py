"""A finished pass that is changed, and left without Enter, is saved or discarded before long."""

import shutil
from pathlib import Path

import pytest

from capreview.gui.lead.export_form import ExportForm
from capreview.study.exports.formats import EXPORTS
from capreview.study.study import Study
from tests.commands import (
    STREET,
    STREET_TOO,
    add_reviews,
    as_json,
    exported,
    fix,
    make_study,
    refused,
    review,
    run,
    words_of,
)
from tests.gui.driver import click, lines_of, press, rewrite, write

STUDY = "a.capreview"
CUP = {"clip": "street", "model": "zebra", "overview": "A man lifts a cup."}
GATE = {"clip": "yard", "model": "zebra", "overview": "A gate opens."}
MUG = "A man lifts a mug."


def change(desk, text=MUG):
    rewrite(desk, text)
    press(desk, "Ctrl+3 Esc")


def stored(desk):
    desk.autosave.flush()
    return desk


def afters():
    return [row["after"] for row in exported(STUDY, "repairs")]


@pytest.fixture
def left(open_desk):
    """The first caption was accepted, reopened, changed and left. The second is on screen."""
    desk = open_desk(CUP, GATE)
    press(desk, "Enter Ctrl+F Up Enter")
    change(desk)
    press(desk, "PgDown")
    return stored(desk)


def test_the_desk_leads_back_to_the_edit_and_enter_saves_it(left):
    assert "✓" not in left.top.saved.text() and left.top.count.text() == "0 of 2"
    press(left, "Enter")
    assert not left.session.finished and left.panel.editor.text == MUG
    assert "drops the change" in left.footer.notice.text()
    press(left, "Enter")
    assert left.session.finished and stored(left).top.saved.text() == "✓ Saved"
    assert afters() == [MUG] and "drops the change" not in left.footer.notice.text()


def test_discarding_goes_back_to_the_saved_review_and_can_be_undone(left):
    click(left, "Go to it")
    click(left, "Discard")
    assert left.top.clip.text() == "yard" and afters() == []
    press(left, "Ctrl+Z")
    assert stored(left).panel.editor.text == MUG
    refused("export", STUDY, "-o", "out.capbundle")


def test_the_export_key_goes_to_the_edit_and_writes_nothing(left):
    press(left, "Ctrl+E")
    assert left.panel.editor.text == MUG and not list(Path().glob("*.capbundle"))


def test_the_queue_lists_it_as_to_do(left):
    press(left, "Ctrl+F Tab")
    assert ["unsaved edit" in line for line in lines_of(left.queue.list)] == [True, False]


def test_a_restart_opens_at_the_edit(left, open_desk):
    assert open_desk(CUP, GATE).panel.editor.text == MUG


@pytest.mark.parametrize("form", sorted(EXPORTS.keys() - {"captions", "omnicapbench"}))
def test_no_format_that_holds_reviews_is_written(left, form):
    told = refused("export", STUDY, "-o", "out", "--format", form)
    assert "r1" in told and "street" in told and not Path("out").exists()
    assert f"capreview open {STUDY} --reviewer r1" in told and "zebra" not in told


def test_no_trainer_s_folder_is_written(left):
    told = refused("export", STUDY, "-o", "out", "--format", "examples", "--for", "trl")
    assert f"capreview open {STUDY} --reviewer r1" in told and not Path("out").exists()


def test_an_export_that_the_edit_is_no_part_of_is_written(left):
    add_reviews(STUDY, review("r2", CUP, overview="accept"))
    assert len(exported(STUDY, "captions")) == 2
    assert len(exported(STUDY, "reviews", "--reviewer", "r2")) == 1
    assert exported(STUDY, "reviews", "--clip", "yard") == []


def test_status_does_not_count_it_as_done(left):
    status = as_json("status", STUDY)
    assert status["reviewers"]["r1"]["done"] == 0
    assert [(each["kind"], each["reviewer"]) for each in status["attention"]] == [("unsaved", "r1")]


def test_a_withdrawn_caption_s_edit_blocks_nothing(left):
    make_study(captions=[STREET_TOO])
    run("amend", STUDY, "--withdraw-model", "zebra")
    assert exported(STUDY, "reviews") == []


def test_an_edit_follows_its_reviewer_to_another_spelling(left, open_desk):
    add_reviews(STUDY, review("r9", GATE, overview="accept"))
    run("amend", STUDY, "--alias", "r1", "r9")
    name = words_of(refused("export", STUDY, "-o", "x").split("`")[1])[-1]
    desk = open_desk(CUP, GATE, reviewer=name)
    press(desk, "Enter")
    assert afters() == [MUG]


def test_looking_changing_back_and_a_first_draft_are_no_edits(open_desk):
    desk = open_desk(CUP, GATE)
    change(desk)
    press(desk, "Enter")
    change(desk, "A gate shuts.")
    press(desk, "PgUp E End")
    write(desk, " x")
    press(desk, "Backspace Backspace Esc PgDown")
    assert stored(desk).top.saved.text() == "✓ Saved" and afters() == [MUG]


def test_looking_through_an_imported_review_is_no_edit(open_desk):
    changes = [{"sources": [1], **fix("She lifts a cup, then eats.", "wrong_detail", "timing")}]
    make_study(reviews=[review("r1", overview="accept", windows=changes)], captions=[STREET])
    desk = open_desk(STREET)
    press(desk, "PgUp Down Down")
    assert stored(desk).top.saved.text() == "✓ Saved" and len(afters()) == 1


@pytest.mark.parametrize("keys", ["U Enter", "Shift+F A Esc"])
def test_a_mark_or_a_note_is_an_edit(open_desk, keys):
    desk = open_desk(CUP, GATE)
    press(desk, f"Enter PgUp {keys}")
    stored(desk)
    refused("export", STUDY, "-o", "out.capbundle")


def test_words_typed_before_a_skip_are_no_edit_but_later_ones_are(open_desk):
    desk = open_desk(CUP)
    change(desk)
    press(desk, "Shift+F A Enter")
    desk = open_desk(CUP)
    assert len(exported(STUDY, "reviews")) == 1 and afters() == []
    press(desk, "Ctrl+F Enter")
    change(desk, "A man lifts a jug.")
    stored(desk)
    refused("export", STUDY, "-o", "out.capbundle")
    press(desk, "Shift+F Enter")
    assert desk.session.finished and afters() == []


def test_an_edit_of_a_carried_over_pass_is_led_to(open_desk):
    twins = CUP, CUP | {"model": "quokka"}
    desk = open_desk(*twins)
    press(desk, "Enter Ctrl+F")
    carried = ["a repeat" in line for line in lines_of(desk.queue.list)].index(True)
    press(desk, "Down Enter" if carried else "Up Enter")
    change(desk)
    desk = open_desk(*twins)
    refused("export", STUDY, "-o", "out.capbundle")
    press(desk, "Enter")
    assert desk.session.finished and afters() == [MUG]


def test_an_edit_of_a_practice_pass_is_one_too(open_desk):
    make_study(captions=[CUP, GATE], reviews=[review("lead", CUP, overview="accept")])
    run("practice", STUDY, "--add", "street", "zebra", "--by", "lead")
    desk = open_desk(CUP, GATE)
    press(desk, "Enter Enter PgUp")
    change(desk)
    press(desk, "PgDown Enter")
    assert not desk.session.finished and desk.panel.editor.text == MUG


def test_a_pass_that_was_only_looked_at_takes_a_review_that_arrives_later(open_desk):
    desk = open_desk(STREET)
    press(desk, "Enter Down")
    desk.close()
    add_reviews(STUDY, review("r1", windows=[{"sources": [2], **fix("A cat runs past.")}]))
    assert afters() == ["A cat runs past."] and open_desk(STREET).session.finished


def test_a_changed_ruling_is_saved_or_discarded(app, clips):
    reviews = [review("r1", CUP, overview="accept"), review("r2", CUP, overview=fix(MUG))]
    study = make_study(captions=[CUP], reviews=reviews, clips=clips)
    app.adjudicate(study, "lead")
    press(app.window, "1 Enter PgUp 2")
    app.window.close()
    assert f"capreview adjudicate {STUDY}" in refused("export", STUDY, "-o", "out.capbundle")
    app.adjudicate(study, "lead")
    press(app.window, "Enter")
    assert [row["overview"] for row in exported(STUDY, "corrected")] == [MUG]


def test_a_pack_s_edit_stops_its_export(app, clips):
    make_study(captions=[CUP], clips=clips)
    run("assign", STUDY, "--reviewers", "r1", "-o", "packs")
    app.review(work := Study.take_in_pack(Path("packs/r1.capbundle")))
    press(app.window, "Enter PgUp")
    change(app.window)
    app.window.close()
    told = refused("export", "packs/r1.capbundle", "-o", "out.capbundle")
    assert words_of(told.split("`")[1])[:3] == ["capreview", "open", str(work)]


def test_the_release_s_edit_stops_a_merge_until_it_is_saved(app):
    shutil.copy(Path(__file__).parents[2] / "fixtures/v1-team/study.capreview", STUDY)
    told = refused("merge", STUDY, "-o", "all.capreview")
    assert "r2" in told and "yard" in told and "lane" not in told
    assert not Path("all.capreview").exists()
    app.review(Path(STUDY).absolute(), "r2")
    press(app.window, "Enter")
    run("merge", STUDY, "-o", "all.capreview")
    rows = exported("all.capreview", "repairs", "--reviewer", "r2")
    assert [row["after"] for row in rows] == [
        "A blue bus turns from right to left. A dog runs off."
    ]


def test_the_lead_s_form_refuses_too(left, app):
    app.lead(Path(STUDY).absolute())
    with Study.open(Path(STUDY)) as study:
        form = ExportForm(app.window, study.path, study.status.summary())
    form.show()
    click(form, "Export")
    assert form.isVisible() and "r1 has an unsaved edit" in form.problem.text()
