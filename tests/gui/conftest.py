import gc
import inspect
import pickle
from concurrent.futures import Future

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QDialog, QMainWindow

from capreview.gui.app import App
from capreview.study import worker
from capreview.study.study import Study
from tests.commands import STREET, make_study
from tests.gui.driver import awaited_dialogs, wait_for_work


class WorkerAtOnce:
    """Does a worker's jobs here and now, still pickled both ways. A process takes half a second."""

    reached = 0, 0

    def __init__(self, path):
        self._study = Study(path)
        self.stop = self.kill = self._study.close

    def submit(self, work):
        future = Future()
        outcome = pickle.loads(worker.outcome_of(pickle.dumps(work), self._study))
        try:
            future.set_result(worker.result_of(outcome))
        except Exception as error:
            future.set_exception(error)
        return future


class PatientApp:
    """The app. Each call returns once the work that it began has ended, as a person would wait."""

    def __init__(self):
        self._app = App()

    def __getattr__(self, name):
        found = getattr(self._app, name)
        if not inspect.ismethod(found):
            return found

        def patiently(*arguments, **named):
            found(*arguments, **named)
            wait_for_work()

        return patiently


@pytest.fixture
def real_workers():
    """Ask for this to have jobs run in other processes, as they do for users."""


@pytest.fixture(autouse=True)
def workers(request, monkeypatch):
    if "real_workers" not in request.fixturenames:
        monkeypatch.setattr(worker, "StudyWorker", WorkerAtOnce)


@pytest.fixture(scope="session")
def qapp_args():
    return ["capreview", "-style", "Fusion"]


@pytest.fixture
def app(qapp):
    running = PatientApp()
    yield running
    awaited_dialogs.clear()
    for window in qapp.topLevelWidgets():
        # The others are Qt's own, to delete when it sees fit.
        if isinstance(window, QMainWindow | QDialog):
            window.close()
            window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)


@pytest.fixture
def settle(qtbot):
    """Waits until the picture on screen is the one at the playhead."""
    return lambda window: qtbot.waitUntil(lambda: window.player.settled, timeout=20_000)


@pytest.fixture
def open_desk(app, clips, settle):
    """Opens `a.capreview`, making it first if there is none."""

    def opened(*captions, reviewer="r1", folder=clips):
        study = make_study(captions=captions or [STREET], clips=folder)
        if app.window is not None:
            app.window.close()
        app.review(study, reviewer)
        app.window.resize(1366, 768)
        if app.window.player.feed:
            settle(app.window)
        return app.window

    return opened
