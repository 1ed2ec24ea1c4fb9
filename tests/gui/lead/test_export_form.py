from pathlib import Path

from PySide6.QtWidgets import QComboBox

from tests.commands import YARD, fix, make_study, read_lines, review
from tests.gui.driver import click, in_dialog, press, words_on, write


def test_the_form_writes_a_trainers_folder_and_tells_what_it_left_out(app, clips, real_workers):
    reviews = [
        review("r", overview=fix("A woman lifts a cup.")),
        review("r", YARD, overview=fix("", "unsupported")),
    ]
    app.lead(make_study(reviews=reviews, clips=clips))

    def choose(form):
        write(form.part(QComboBox, "form"), "pairs")
        press(form.part(QComboBox, "trainer"), "Down")
        click(form, "Export")

    in_dialog(choose)
    press(app.window, "Ctrl+E")
    (pair,) = read_lines("a-pairs-trl/pairs.jsonl")
    assert Path("a-pairs-trl", pair["images"][0]).is_file()
    assert "Exported 1 pair" in words_on(app.window) and "Left out 1 pair" in words_on(app.window)
