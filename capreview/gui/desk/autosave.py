"""Keeping what is typed on disk, and saying truthfully whether it is."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from capreview.core.errors import Refusal
from capreview.gui.shell.retrying import RetriedWrite
from capreview.review.session import ReviewSession

Result = TypeVar("Result")
DRAFT_MS = 400
CATCH_UP_MS = 250


class Autosave(QObject):
    """It stores drafts soon after each change, and tries a failed write again."""

    changed = Signal()
    dropped = Signal()
    """A save that had failed was given up, because the reviewer went on."""

    def __init__(self, parent: QObject, session: ReviewSession) -> None:
        super().__init__(parent)
        self._session = session
        # Apart, so that storing a draft never passes for having stored a review.
        self._step = RetriedWrite(self, lambda: (session.task, session.draft))
        self._drafts = RetriedWrite(self, lambda: None)
        for each in (self._step, self._drafts):
            each.changed.connect(self.changed)
        self._step.dropped.connect(self.dropped)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.flush)
        self._watch = QTimer(self, interval=CATCH_UP_MS)
        self._watch.timeout.connect(self._catch_up)
        self._watch.start()
        session.listeners.append(self._on_changed)

    @property
    def failure(self) -> Refusal | None:
        """Why something is not on disk, if a write of it has failed."""
        return self._step.failure or (None if self._session.work.flushed else self._drafts.failure)

    @property
    def pending(self) -> bool:
        return not self._session.work.flushed or self._step.failure is not None

    def write(self, operation: Callable[[], Result]) -> Result | None:
        """Do something that may write. If the write fails, everything stays on screen."""
        return self._step.attempt(operation)

    def flush(self) -> None:
        self._step.retry()
        self._timer.stop()
        self._drafts.attempt(self._session.flush)

    def stop(self) -> None:
        for part in (self._watch, self._timer, self._step, self._drafts):
            part.stop()

    def _catch_up(self) -> None:
        # Answering the other window's write with one of ours would go on for ever.
        if self._session.catch_up() and not self.pending:
            self._timer.stop()

    def _on_changed(self) -> None:
        # Not restarted by each key, or steady typing would never be stored.
        if not self._timer.isActive():
            self._timer.start(DRAFT_MS)
        self.changed.emit()
