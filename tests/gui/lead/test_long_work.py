"""The lead's window with its real other processes."""

import multiprocessing

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from capreview.gui.shell import waiting
from capreview.gui.shell.jobs import in_process
from tests.commands import STREET, as_json, fix, make_study, review
from tests.gui.driver import (
    LEFT,
    PLAIN,
    cells_of,
    click,
    in_a_hurry,
    press,
    words_on,
    write,
)
from tests.study import slow_jobs


@pytest.fixture(autouse=True)
def hurried(real_workers, monkeypatch):
    monkeypatch.setattr(waiting, "SECONDS_WITHOUT_A_BAR", 0)
    with in_a_hurry():
        yield


def test_the_window_comes_first_and_its_reading_can_be_stopped_and_started_again(app, qtbot):
    app.lead(make_study(reviews=[review("r1", overview=fix("A woman lifts a cup."))]))
    lead, table = app.window, app.window.captions.table
    assert lead.isVisible() and "Reading the study…" in words_on(lead)
    click(lead, "Stop")
    qtbot.waitUntil(lambda: not multiprocessing.active_children())
    click(lead, "Start again")
    press(lead, "Ctrl+B")

    def listed():
        qtbot.waitUntil(lambda: not lead.reader.working, timeout=30_000)
        return [row[:3] for row in cells_of(table)]

    assert len(listed()) == 3 and "1 review" in words_on(lead)
    heading = table.horizontalHeader().rect().center()
    heading.setX(table.columnViewportPosition(2) + 20)
    for _ in ("ascending", "descending"):
        QTest.mouseClick(table.horizontalHeader().viewport(), LEFT, PLAIN, heading)
    assert [state for *_, state in listed()] == ["not reviewed", "not reviewed", "fixed"]
    lead.captions.search.setFocus()
    write(lead, "R1 zebra")
    assert listed() == [("street", "zebra-model", "fixed")] and "woman" in words_on(lead)
    lead.captions.search.clear()
    listed()
    table.setFocus()
    press(lead, "Esc Esc Ctrl+PgDown")
    assert lead.report.busy.working
    lead.close()
    qtbot.waitUntil(lambda: not multiprocessing.active_children())


@pytest.mark.parametrize(
    "end", [lambda bar: click(bar, "Stop"), lambda _: QApplication.closeAllWindows()]
)
def test_stop_or_quitting_ends_a_job_and_undoes_it(app, qtbot, end):
    study, reached = make_study(captions=[STREET]), []
    app.home()
    job = in_process(study, slow_jobs.undo_midway)
    waiting.change(app.window, job, reached.append, title="Taking it back")
    qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None)
    bar = QApplication.activeModalWidget()
    qtbot.waitUntil(lambda: bar.bar.value() == 250, timeout=30_000)
    end(bar)
    qtbot.waitUntil(
        lambda: not (waiting.waits or multiprocessing.active_children()), timeout=30_000
    )
    assert not reached and ("Stopped" in words_on(app.window)) == app.window.isVisible()
    assert as_json("status", study)["captions"] == 1
