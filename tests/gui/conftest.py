import gc
import pickle
from concurrent.futures import Future

import cloudpickle
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QDialog, QMainWindow

from capreview.core.progress import no_progress
from capreview.gui.app import App
from capreview.study import worker
from capreview.study.study import Study
from tests.commands import STREET, make_study


class WorkerAtOnce:
    """Does a worker's jobs here and now, still pickled both ways. A process takes half a second."""

    reached = 0, 0

    def __init__(self, path):
        self._study = Study(path)
        self.stop = self.kill = self._study.close

    def submit(self, work):
        future = Future()
        how, value = pickle.loads(
            worker._outcome(cloudpickle.dumps(work), self._study, no_progress)
        )
        (future.set_exception if how == "raised" else future.set_result)(value)
        return future


@pytest.fixture(autouse=True)
def workers(monkeypatch):
    """A module that tests the real ones defines this fixture again."""
    monkeypatch.setattr(worker, "StudyWorker", WorkerAtOnce)


@pytest.fixture(scope="session")
def qapp_args():
    return ["capreview", "-style", "Fusion"]


@pytest.fixture
def app(qapp):
    running = App()
    yield running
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
