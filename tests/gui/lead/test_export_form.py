from pathlib import Path

from PySide6.QtWidgets import QComboBox

from tests.commands import YARD, fix, make_study, read_lines, review
from tests.gui.driver import click, in_dialog, press, words_on, write
from tests.report.studies import caption, study_of


def test_the_form_writes_a_trainers_folder_and_tells_what_it_left_out(app, clips, real_workers):
    reviews = [
        review("r", overview=fix("A woman lifts a cup.")),
        review("r", YARD, overview=fix("", "unsupported")),
    ]
    app.lead(make_study(reviews=reviews, clips=clips))

    def choose(form):
        click(form, "Training data")
        press(form.part(QComboBox, "trainer"), "Down")
        click(form, "Export")

    in_dialog(choose)
    press(app.window, "Ctrl+E")
    (pair,) = read_lines("a-pairs-trl/pairs.jsonl")
    assert Path("a-pairs-trl", pair["images"][0]).is_file()
    assert "Exported 1 pair" in words_on(app.window) and "Left out 1 pair" in words_on(app.window)


def test_the_form_holds_out_a_fifth_and_amend_calls_a_later_model_untrained(app):
    study = study_of({"base": "w" * 10})
    app.lead(study)

    def export(form):
        click(form, "Training data")
        click(form, "Export")

    in_dialog(export)
    press(app.window, "Ctrl+E")
    assert "8 clips in training and 2 held out" in words_on(app.window)
    in_dialog(export)
    press(app.window, "Ctrl+E")
    assert read_lines("a-pairs 2-test.jsonl") == read_lines("a-pairs-test.jsonl")
    make_study(captions=[caption(0, "vendor")])
    app.lead(study)

    def amend(form):
        write(form.part(QComboBox, "what"), "Say")
        click(form, "Amend")

    in_dialog(amend)
    press(app.window, "Ctrl+Shift+A")
    assert '"vendor" counts as untrained' in words_on(app.window)
