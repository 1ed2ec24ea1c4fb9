"""What a window does while it waits for a job, and after."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from capreview.core.errors import Refusal
from capreview.gui.lead import work
from capreview.gui.shell.jobs import in_process, on_thread
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.forms import Question
from tests.commands import fix, make_study, review
from tests.gui.driver import cells_of, press, wait_for_work, words_on


@pytest.fixture
def lead(app):
    app.lead(make_study(reviews=[review("r1", overview=fix("A woman lifts a cup."))]))
    return app.window


@pytest.fixture
def gate():
    """A job that waits for this event ends when the test says so."""
    yield (event := threading.Event())
    event.set()


def test_a_change_refreshes_every_page_unasked(lead):
    press(lead, "Ctrl+B")
    assert "fixed" in [row[2] for row in cells_of(lead.captions.table)]
    change(lead, in_process(lead.study, work.undo), lambda _: None, title="Taking it back")
    wait_for_work()
    assert "not begun" in words_on(lead)
    assert {row[2] for row in cells_of(lead.captions.table)} == {"not reviewed"}


def test_a_second_click_does_not_start_a_change_again(lead, gate):
    ended = []
    for click in (1, 2):
        change(lead, on_thread(gate.wait), lambda _, n=click: ended.append(n), title="Saving")
    QTest.keyClick(lead.windowHandle(), Qt.Key.Key_PageDown, Qt.KeyboardModifier.ControlModifier)
    gate.set()
    wait_for_work()
    assert ended == [1] and lead.pages.currentWidget() is lead.review


def test_keys_typed_during_a_brief_job_take_effect_after_it(lead, gate, qtbot):
    press(lead, "Ctrl+B")
    search, before = lead.captions.findChild(QLineEdit), []
    search.setFocus()
    query(lead, on_thread(gate.wait), lambda _: before.append(search.text()))
    for letter in "yard":
        QTest.keyClick(lead.windowHandle(), letter)
    gate.set()
    wait_for_work()
    assert before == [""] and search.text() == "yard"


def test_no_callback_reaches_a_closed_form_but_its_change_reaches_the_pages(lead, gate, qtbot):
    open_dialog(form := Question(lead, "Go on?", "Yes"))
    reached = []
    query(form, lead.reader.job(work.summary), reached.append, topic="late")
    change(form, on_thread(gate.wait), reached.append, title="Saving")
    form.reject()
    with qtbot.waitSignal(lead.reader.study_changed):
        gate.set()
    wait_for_work()
    assert reached == [] and not lead.busy


def test_a_refusal_is_shown_in_the_window_that_waited(lead):
    def refuse():
        raise Refusal("The disk is full.")

    query(lead, on_thread(refuse), pytest.fail)
    wait_for_work()
    assert lead.footer.notice.text() == "The disk is full."
