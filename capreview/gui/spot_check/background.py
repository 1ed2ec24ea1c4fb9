"""Work that nobody waits for, done on a thread that gives way to playback."""

from collections import deque
from collections.abc import Callable, Hashable

from PySide6.QtCore import QObject, Qt, Signal

from capreview.media.worker import Worker, give_way

Errand = tuple[Hashable, Callable[[], object]]


class _ErrandThread(Worker):
    def __init__(self, errands: deque[Errand], tell: Callable[[Hashable, object], None]) -> None:
        self._errands, self._tell = errands, tell
        super().__init__()

    def wake(self) -> None:
        self._wake.set()

    def _run(self) -> None:
        give_way()
        self._serve(self._do_one)

    def _do_one(self) -> bool:
        if not self._errands:
            return False
        key, work = self._errands.pop()
        try:
            result = work()
        except Exception as fault:
            result = fault
        if not self._closed.is_set():
            self._tell(key, result)
        return True


class Errands(QObject):
    """Does the newest errand first, and forgets all but the `most` newest."""

    done = Signal(object, object)
    """An errand's key, and its result."""
    _ended = Signal(object, object)

    def __init__(self, parent: QObject, most: int) -> None:
        super().__init__(parent)
        self._errands: deque[Errand] = deque(maxlen=most)
        self._thread: _ErrandThread | None = None
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def ask(self, key: Hashable, work: Callable[[], object]) -> None:
        """Have `work` done, unless an errand with this key is already waiting."""
        if key not in dict(self._errands.copy()):
            self._errands.append((key, work))
        self._thread = self._thread or _ErrandThread(self._errands, self._ended.emit)
        self._thread.wake()

    def stop(self) -> None:
        if self._thread is not None:
            self._thread.close()

    def _deliver(self, key: Hashable, result: object) -> None:
        """A fault is raised here, where the app logs it, once the asker has been given None."""
        self.done.emit(key, None if isinstance(result, Exception) else result)
        if isinstance(result, Exception):
            raise result
