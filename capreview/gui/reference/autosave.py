"""Keeping a reference on disk while it is edited, and saying truthfully whether it is."""

import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from capreview.core.errors import Refusal
from capreview.scoring.omnicap.references.editing.saving import OpenReference

JOURNAL_MS, SAVE_MS, WATCH_MS = 50, 400, 1500
SHARE_OF_TIME = 0.05
"""The most of the processor's time that saving takes. The journal covers any longer wait."""


class ReferenceAutosave(QObject):
    """It also watches for what others write, and tries a failed save again."""

    changed = Signal()
    noticed = Signal(list)
    """Sentences on what another program did to the file."""

    def __init__(self, parent: QObject, reference: OpenReference) -> None:
        super().__init__(parent)
        self._reference, self._wait_ms = reference, SAVE_MS
        self.failure: Refusal | None = None
        self._journal, self._save = (QTimer(self, singleShot=True) for _ in range(2))
        self._watch = QTimer(self, interval=WATCH_MS)
        self._journal.timeout.connect(lambda: self.keep_journal(hurried=True))
        self._save.timeout.connect(self.flush)
        self._watch.timeout.connect(self._look)
        self._watch.start()

    def soon(self) -> None:
        """Something may have changed."""
        for timer, ms in ((self._journal, JOURNAL_MS), (self._save, self._wait_ms)):
            # Not restarted by each key, or steady typing would never be stored.
            if self._reference.unsaved and not timer.isActive():
                timer.start(ms)
        self.changed.emit()

    def keep_journal(self, hurried: bool = False) -> Path | None:
        """Returns where the unsaved changes are, if there are any and they could be kept."""
        with suppress(Refusal):
            self._reference.keep_journal(hurried)
            return self._reference.journal.path if self._reference.unsaved else None
        return None

    def flush(self) -> None:
        """Save now."""
        self._save.stop()
        began, writes = time.thread_time(), bool(self._reference.unsaved)
        try:
            if notices := self._reference.catch_up():
                self.noticed.emit(notices)
            self._reference.save()
            self.failure = None
        except Refusal as refusal:
            self.failure = refusal
            self.keep_journal()
        if writes:
            self._wait_ms = max(SAVE_MS, round(1000 * (time.thread_time() - began) / SHARE_OF_TIME))
        self.changed.emit()

    def stop(self) -> None:
        for timer in (self._journal, self._save, self._watch):
            timer.stop()

    def _look(self) -> None:
        if not self._save.isActive():
            self.flush()
