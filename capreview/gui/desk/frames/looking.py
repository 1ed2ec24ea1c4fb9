"""Which small frames a reviewer has looked at, so that judging from them counts as watching."""

from collections import Counter
from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, QTimer

from capreview.gui.player.tiles import Tile, TileFrame

TICK_MS, TICKS_TO_TAKE_IN = 250, 8
"""A frame is looked at after two seconds in view at one stop, or once the pointer rests on it."""


class Looking(QObject):
    """Times how long each tile is in view. Someone who hurries past has looked at none."""

    def __init__(
        self,
        parent: QObject,
        tiles: Callable[[], Iterable[Tile]],
        looked: Callable[[int, int], None],
    ) -> None:
        """`tiles` gives those that belong to the current stop. `looked` is told each stretch."""
        super().__init__(parent)
        self._tiles, self._looked = tiles, looked
        self._ticks: Counter[TileFrame] = Counter()
        self.pointed_at: Tile | None = None
        self._was_pointed_at: Tile | None = None
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)

    def start_afresh(self) -> None:
        """Begin the count again, at another stop."""
        self._ticks.clear()
        self.wake()

    def wake(self) -> None:
        """Go on counting, since other tiles may be in view."""
        if not self._timer.isActive():
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def _tick(self) -> None:
        waiting = (t for t in self._tiles() if self._ticks[t.moment] < TICKS_TO_TAKE_IN)
        moments = [tile.moment for tile in waiting if tile.in_view]
        self._ticks.update(moments)
        for moment in moments:
            if self._ticks[moment] == TICKS_TO_TAKE_IN:
                self._looked(*moment.stretch)
        last, self._was_pointed_at = self._was_pointed_at, self.pointed_at
        if last is not None and last is self.pointed_at:
            self._looked(*last.moment.stretch)
        elif not moments and self.pointed_at is None:
            self._timer.stop()
