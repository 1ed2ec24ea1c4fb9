"""Each question that a file raises is settled in the preview, with no command line."""

import os
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from capreview.gui.lead.models.files_form import FilesForm
from capreview.gui.shell.waiting import JobDialog
from capreview.study.study import Study
from tests.commands import exported
from tests.formats.field import OUTPUT, SENTENCES, SPEECH, TRUTH, TWO, WINDOWS, written
from tests.formats.reading import spans
from tests.gui.driver import click, in_a_hurry, press, wait_for_work, write

A = SENTENCES[0]


def shown(content):
    form = FilesForm(None, Path("run.capreview"), [written(content)])
    form.show()
    wait_for_work()
    return form


def choose(form, role, name):
    box = form.preview.columns[role]
    box.setFocus()
    for _ in range(box.findText(name)):
        press(form, "Down")
    assert box.currentText() == name


def created(form):
    form.ok.click()
    wait_for_work()
    return {c["clip"]: spans(c) or c["overview"] for c in exported("run.capreview", "captions")}


@pytest.mark.parametrize(
    ("content", "choices", "expected"),
    [
        ([{"video": "a", "answer": TRUTH, "caption": OUTPUT}], {"text": "caption"}, {"a": OUTPUT}),
        (f"video,answer,mine\na,{TRUTH},{OUTPUT}", {"text": "mine"}, {"a": OUTPUT}),
        (
            [{"doc": {"take": clip}, "caption": OUTPUT} for clip in "ab"],
            {"clip": "doc.take"},
            {"a": OUTPUT, "b": OUTPUT},
        ),
        ([{"video": "a", "moment": [0, 3.5], "caption": A}], {"time": "moment"}, {"a": TWO[:1]}),
        (
            {"a": {"first": WINDOWS, "second": [{"start": 0, "end": 1, "text": TRUTH}]}},
            {"text": "first.text"},
            {"a": TWO},
        ),
        (f"one\t\t0.0\t3.5\t{A}\ntwo\t\t1.0\t2.0\t{SPEECH}", {"text": "one"}, {"run": TWO[:1]}),
    ],
)
def test_a_refusal_is_settled_by_choosing_a_column(app, content, choices, expected):
    form = shown(content)
    assert "column" in form.preview.remarks.text() and "--" not in form.preview.remarks.text()
    assert form.preview.fields.isVisible()
    for role, name in choices.items():
        choose(form, role, name)
        assert f"{role} = " in form.preview.understood.text()
    assert created(form) == expected


def test_frame_numbers_take_a_typed_frame_rate(app):
    form = shown(f"clip,start_frame,end_frame,text\na,0,105,{A}")
    assert "the frame rate" in form.preview.remarks.text()
    form.preview.fps.setFocus()
    write(form, "30")
    assert created(form) == {"a": TWO[:1]}


def test_the_ground_truth_beside_a_prediction_can_be_kept_as_references(app):
    form = shown([{"video": "a", "label": TRUTH, "predict": OUTPUT}])
    assert 'reply = "predict"' in form.preview.understood.text()
    QTest.keyClick(form.preview.references, Qt.Key.Key_Space)
    assert created(form) == {"a": OUTPUT}
    with Study.open(Path("run.capreview")) as study:
        assert list(study.file.contents.references["a"]) == [TRUTH]


def test_the_form_s_buttons_stay_on_a_small_screen_whatever_the_preview_says(app):
    form = shown([{"video": "a", "label": TRUTH * 40, "predict": OUTPUT, "asr": SPEECH * 40}])
    assert form.preview.remarks.isVisible()
    assert form.minimumSizeHint().height() <= 700


def test_the_reading_of_a_file_that_never_ends_can_be_stopped(app, qtbot, real_workers):
    if not hasattr(os, "mkfifo"):
        pytest.skip("This system has no named pipes.")
    form = shown([{"video": "a", "caption": OUTPUT}])
    form.files[0].unlink()
    os.mkfifo(form.files[0])
    with in_a_hurry():
        form.add([])
        qtbot.waitUntil(lambda: isinstance(QApplication.activeModalWidget(), JobDialog))
        click(QApplication.activeModalWidget(), "Stop")
    qtbot.waitUntil(lambda: "Stopped" in form.problem.text())
    assert form.isVisible() and not Path("run.capreview").exists()
