"""The lead's window refuses names in packs and stray bundles, as the commands do, until told."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit

from tests.commands import STREET, YARD, as_json, bundled, make_study, run
from tests.gui.driver import click, in_dialog, press, wait_for_work, words_on, write


def places_in(form):
    return form.findChild(QPlainTextEdit, "places").toPlainText()


@pytest.mark.parametrize("allowed", [False, True])
def test_packs_with_a_name_are_written_only_if_the_lead_says_so(app, allowed):
    study = make_study(captions=[{**STREET, "model": "qwen2.5vl", "overview": "As Qwen, I see."}])
    listed = []

    def decide(asking):
        listed.append(places_in(asking))
        if allowed:
            in_dialog(lambda done: press(done, "Enter"))
            click(asking, "Write them with the names")
        else:
            press(asking, "Enter")

    def assign(form):
        write(form, "r1, r2")
        in_dialog(decide)
        press(form.part(QComboBox, "extent"), "Down")
        click(form, "Write the packs")
        if not allowed:
            listed.append(form.problem.text())
            form.reject()

    app.lead(study)
    in_dialog(assign)
    press(app.window, "Ctrl+G")
    assert "As Qwen" in listed[0] and "--allow-names" not in listed[0]
    assert Path("a-packs/r1.capbundle").exists() == allowed
    assert allowed or "No pack was written" in listed[1]


@pytest.mark.parametrize(("release", "kept"), [("", 3), ("r2", 0)])
def test_only_someone_who_is_released_gives_up_their_work(app, release, kept):
    study = make_study()
    run("assign", study, "--reviewers", "r1,r2", "-o", "a-packs")

    def assign(form):
        form.findChild(QLineEdit, "reviewers").setText("r3")
        form.findChild(QLineEdit, "release").setText(release)
        in_dialog(lambda done: press(done, "Enter"))
        click(form, "Write the packs")

    app.lead(study)
    in_dialog(assign)
    press(app.window, "Ctrl+G")
    people = as_json("status", study)["reviewers"]
    assert (people["r1"]["assigned"], people["r2"]["assigned"]) == (3, kept)


@pytest.mark.parametrize(("combined", "captions"), [(False, 1), (True, 2)])
def test_a_stray_is_merged_only_if_the_lead_combines_the_studies(app, combined, captions):
    study, stray = make_study(captions=[STREET]), bundled(make_study("b.capreview", [YARD]))
    listed = []

    def decide(asking):
        listed.append(places_in(asking))
        if combined:
            in_dialog(lambda form: click(form, "Merge"))
            click(asking, "Combine the studies")
        else:
            press(asking, "Enter")

    app.lead(study)
    in_dialog(decide)
    app.window.attempt(lambda: app.window.take([stray]))
    wait_for_work()
    assert "b.capbundle" in listed[0] and as_json("status", study)["captions"] == captions


def test_taking_back_names_the_bundle_that_keeps_it(app):
    app.lead(make_study())
    in_dialog(lambda question: press(question, "Enter"))
    press(app.window, "Ctrl+Shift+U")
    assert "a-undone.capbundle" in words_on(app.window)
