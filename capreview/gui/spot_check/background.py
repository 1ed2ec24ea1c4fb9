"""Work that nobody waits for, done on a thread that gives way to playback."""

from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future

from PySide6.QtCore import QObject, QTimer, Signal

from capreview.media.worker import Worker, give_way

POLL_MS = 25


class _ErrandThread(Worker):
    def __init__(self) -> None:
        self._waiting: deque[tuple[Future[object], Callable[[], object]]] = deque()
        super().__init__()

    def submit(self, work: Callable[[], object]) -> Future[object]:
        outcome: Future[object] = Future()
        self._waiting.append((outcome, work))
        self._wake.set()
        return outcome

    def _run(self) -> None:
        give_way()
        self._serve(self._do_one)

    def _do_one(self) -> bool:
        if not self._waiting:
            return False
        outcome, work = self._waiting.pop()
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except Exception as fault:
                outcome.set_exception(fault)
        return True


class Errands(QObject):
    """Does the newest errand first, and forgets all but the `most` newest.

    Results are polled for: a signal from the thread could meet this object as it is deleted.
    """

    done = Signal(object, object)
    """An errand's key, and its result. After a fault, which the app logs, that is None."""

    def __init__(self, parent: QObject, most: int) -> None:
        super().__init__(parent)
        self._most = most
        self._asked: dict[Hashable, Future[object]] = {}
        self._thread: _ErrandThread | None = None
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._deliver)

    def ask(self, key: Hashable, work: Callable[[], object]) -> None:
        """Have `work` done, unless an errand with this key is already under way."""
        if key in self._asked:
            return
        self._thread = self._thread or _ErrandThread()
        self._asked[key] = self._thread.submit(work)
        if len(self._asked) > self._most:
            self._asked.pop(next(iter(self._asked))).cancel()
        if not self._poll.isActive():
            self._poll.start()

    def stop(self) -> None:
        self._poll.stop()
        if self._thread is not None:
            self._thread.close()

    def _deliver(self) -> None:
        for key in [key for key, outcome in self._asked.items() if outcome.done()]:
            outcome = self._asked.pop(key)
            self.done.emit(key, None if outcome.exception() else outcome.result())
            outcome.result()
        if not self._asked:
            self._poll.stop()
