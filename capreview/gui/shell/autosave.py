"""Keeping a window's work on disk, and saying truthfully whether it is."""

from PySide6.QtCore import QObject, QTimer, Signal

from capreview.core.errors import Refusal
from capreview.gui.shell.retrying import RetriedWrite

SAVE_MS = 400


class Autosave(QObject):
    """It stores work soon after a change, retries a failed write, and watches for others' writes.

    A subclass says how, in `_store` and `_catch_up`.
    """

    changed = Signal()
    """Whether the work is saved may have changed."""

    def __init__(self, parent: QObject, watch_ms: int) -> None:
        super().__init__(parent)
        self._wait_ms = SAVE_MS
        self._write = RetriedWrite(self, lambda: None)
        self._write.changed.connect(self.changed)
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self.flush)
        self._watch = QTimer(self, interval=watch_ms)
        self._watch.timeout.connect(self._catch_up)
        self._watch.start()

    @property
    def failure(self) -> Refusal | None:
        """Why the work is not on disk, if the last write failed."""
        return self._write.failure

    def soon(self) -> None:
        """Store the work shortly."""
        # Not restarted by each key, or steady typing would never be stored.
        if not self._due.isActive():
            self._due.start(self._wait_ms)
        self.changed.emit()

    def flush(self) -> None:
        """Store the work now."""
        self._due.stop()
        self._write.attempt(self._store)

    def stop(self) -> None:
        """Neither write nor watch any more."""
        for part in (self._watch, self._due, self._write):
            part.stop()

    def _store(self) -> None:
        """Write the work, or raise a `Refusal`."""
        raise NotImplementedError

    def _catch_up(self) -> None:
        """Take in what another window or program has written."""
        raise NotImplementedError
