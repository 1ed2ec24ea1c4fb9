"""The reference editor's autosave: a journal at once, and the whole file soon after."""

import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from capreview.core.errors import Refusal
from capreview.gui.shell.autosave import SAVE_MS, Autosave
from capreview.scoring.omnicap.references.editing.saving import OpenReference

JOURNAL_MS, WATCH_MS = 50, 1500
SHARE_OF_TIME = 0.05
"""The most of the processor's time that saving takes. The journal covers any longer wait."""


class ReferenceAutosave(Autosave):
    """A long file is slow to write, so it waits longer for that, and keeps a journal meanwhile."""

    noticed = Signal(list)
    """Sentences on what another program did to the file."""

    def __init__(self, parent: QObject, reference: OpenReference) -> None:
        super().__init__(parent, WATCH_MS)
        self._reference = reference
        self._journal = QTimer(self, singleShot=True, interval=JOURNAL_MS)
        self._journal.timeout.connect(lambda: self.keep_journal(hurried=True))

    def soon(self) -> None:
        if not self._reference.unsaved:
            self.changed.emit()
            return
        if not self._journal.isActive():
            self._journal.start()
        super().soon()

    def keep_journal(self, hurried: bool = False) -> Path | None:
        """Returns where the unsaved changes are, if there are any and they could be kept."""
        with suppress(Refusal):
            self._reference.keep_journal(hurried)
            return self._reference.journal.path if self._reference.unsaved else None
        return None

    def stop(self) -> None:
        super().stop()
        self._journal.stop()

    def _store(self) -> None:
        began, writes = time.thread_time(), bool(self._reference.unsaved)
        try:
            if notices := self._reference.catch_up():
                self.noticed.emit(notices)
            self._reference.save()
        except Refusal:
            self.keep_journal()
            raise
        finally:
            if writes:
                spent_ms = 1000 * (time.thread_time() - began)
                self._wait_ms = max(SAVE_MS, round(spent_ms / SHARE_OF_TIME))

    def _catch_up(self) -> None:
        if not self._due.isActive():
            self.flush()
