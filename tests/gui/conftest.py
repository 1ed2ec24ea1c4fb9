import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QDialog, QMainWindow

from capreview.gui.app import App
from tests.commands import STREET, make_study


@pytest.fixture
def app(qapp):
    running = App()
    yield running
    for window in qapp.topLevelWidgets():
        # The others are Qt's and pyqtgraph's own, to delete when they see fit.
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
