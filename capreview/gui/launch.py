"""The app as a desktop starts it: with no terminal, and perhaps with a file to open."""

import sys
from collections.abc import Callable
from pathlib import Path

from capreview.gui.display import why_no_window


def main() -> None:
    """Start the app, on the file that the desktop hands over if there is one."""
    if reason := why_no_window():
        sys.exit(f"No window can open: {reason}")
    from capreview.gui.app import App

    app = App()
    if sys.platform == "darwin":
        _listen_to_finder(app.take)
    app.home()
    for name in sys.argv[1:2]:
        app.take(Path(name))
    app.run()


def _listen_to_finder(take: Callable[[Path], None]) -> None:
    """macOS names the file in an event, and not in the arguments."""
    from PySide6.QtCore import QCoreApplication, QEvent, QObject
    from PySide6.QtGui import QFileOpenEvent

    class Listener(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if isinstance(event, QFileOpenEvent):
                take(Path(event.file()))
            return False

    application = QCoreApplication.instance()
    assert application is not None
    application.installEventFilter(Listener(application))
