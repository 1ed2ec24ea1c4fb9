"""The desk's autosave: drafts as they are typed, and reviews as they are confirmed."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from capreview.core.errors import Refusal
from capreview.gui.shell.autosave import Autosave
from capreview.gui.shell.retrying import RetriedWrite
from capreview.review.session import ReviewSession

Result = TypeVar("Result")
CATCH_UP_MS = 250


class DeskAutosave(Autosave):
    """It stores a session's drafts, and also retries a review that could not be saved."""

    dropped = Signal()
    """A save that had failed was given up, because the reviewer went on."""

    def __init__(self, parent: QObject, session: ReviewSession) -> None:
        super().__init__(parent, CATCH_UP_MS)
        self._session = session
        # Apart from the drafts, so that storing a draft never passes for having stored a review.
        self._step = RetriedWrite(self, lambda: (session.task, session.draft))
        self._step.changed.connect(self.changed)
        self._step.dropped.connect(self.dropped)
        session.listeners.append(self.soon)

    @property
    def failure(self) -> Refusal | None:
        return self._step.failure or (None if self._session.work.flushed else super().failure)

    @property
    def pending(self) -> bool:
        """Whether a draft or a review has yet to be stored."""
        return not self._session.work.flushed or self._step.failure is not None

    def write(self, operation: Callable[[], Result]) -> Result | None:
        """Do something that may write. If the write fails, everything stays on screen."""
        return self._step.attempt(operation)

    def flush(self) -> None:
        self._step.retry()
        super().flush()

    def stop(self) -> None:
        super().stop()
        self._step.stop()

    def _store(self) -> None:
        self._session.flush()

    def _catch_up(self) -> None:
        # Answering the other window's write with one of ours would go on for ever.
        if self._session.catch_up() and not self.pending:
            self._due.stop()
