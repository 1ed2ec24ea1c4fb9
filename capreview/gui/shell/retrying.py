"""Writing to a study from a window that must stay alive while the study cannot be written."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from capreview.core.errors import Busy, Refusal

Result = TypeVar("Result")
SECONDS_TO_BLOCK = 0.02
"""How long a window's own connection waits for a lock. Longer waits are made of retries."""
BUSY_RETRY_MS, RETRY_MS = 150, 3000
WAITING = "Waiting for another program to finish with the study. Nothing is lost."


class RetriedWrite(QObject):
    """The last write that failed. It is tried again until it works, or no longer fits."""

    changed = Signal()
    dropped = Signal()
    """The person went on to something else, so the write will not be made."""

    def __init__(self, parent: QObject, situation: Callable[[], object]) -> None:
        """A write is repeated only while `situation` gives what it gave when that was asked for."""
        super().__init__(parent)
        self.failure: Refusal | None = None
        self._situation = situation
        self._owed: tuple[Callable[[], object], object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.retry)

    @property
    def waiting(self) -> bool:
        """Whether all that is wrong is another program's lock."""
        return isinstance(self.failure, Busy)

    def attempt(self, write: Callable[[], Result]) -> Result | None:
        """Do it now if that can be done. None if it could not."""
        situation, result = self._situation(), None
        self.stop()
        try:
            result = write()
        except Refusal as refusal:
            self.failure, self._owed = refusal, (write, situation)
            self._timer.start(BUSY_RETRY_MS if self.waiting else RETRY_MS)
        self.changed.emit()
        return result

    def retry(self) -> None:
        """Try the failed write again, now."""
        if self._owed is None:
            return
        write, situation = self._owed
        if situation == self._situation():
            self.attempt(write)
        else:
            self.stop()
            self.dropped.emit()
            self.changed.emit()

    def stop(self) -> None:
        """Forget the failed write."""
        self._timer.stop()
        self.failure = self._owed = None
