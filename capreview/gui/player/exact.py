"""The default engine: the feed's pictures, each shown when its own timestamp comes due."""

import time

from PySide6.QtCore import QObject, Qt, QTimer

from capreview.gui.player.engine import Engine, Run
from capreview.gui.player.speaker import Speaker

FRAMES_IN_HAND = 3
LONGEST_WAIT_FOR_SOUND = 0.3
MOST_LAG_MS = 250
"""The lag at which the clock waits for the decoder, so that a reviewer misses nothing."""
MOST_DRIFT_MS = 30


class ExactEngine(Engine):
    """Plays the feed's pictures by the clock, or by the sound's if there is sound."""

    uses_feed = True

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.dropped = 0
        """Frames that came due and were never shown."""
        self._speaker = Speaker(self)
        self._speaker.remarked.connect(self.remarked)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._run: Run | None = None
        self._next = 0
        self._asked_at = 0.0
        self._origin = 0
        """The clip's time at which the clock starts."""
        self._began_at: float | None = None

    def start(self, run: Run) -> None:
        self._run, self._next = run, run.numbers.start
        self._rewind_clock(run)
        self._tick()

    def stop(self) -> None:
        self._run = None
        self._timer.stop()
        self._speaker.stop()

    def fed(self) -> None:
        if self._began_at is None:
            self._tick()

    def _rewind_clock(self, run: Run) -> None:
        self._began_at, self._asked_at = None, time.monotonic()
        self._origin = run.frames.times[self._next]
        self._speaker.stop()
        if run.feed.index and run.feed.index.has_sound and not run.muted:
            end = run.frames.end_of(run.numbers[-1])
            self._speaker.prepare(run.feed.index, self._origin, end, run.speed)

    def _tick(self) -> None:
        run = self._run
        if run is None:
            return
        if self._began_at is None and not self._begin(run):
            self._timer.start(5)
            return
        now = self._now(run)
        self._show_latest(run, run.frames.at(int(now)))
        if self._run is not run:
            return
        finished = self._next > run.numbers[-1]
        due = run.frames.end_of(run.numbers[-1]) if finished else run.frames.times[self._next]
        if finished and now >= due:
            self._run = None
            self.ended.emit()
            return
        if not finished and (now - due) / run.speed > MOST_LAG_MS:
            self._rewind_clock(run)
        self._timer.start(max(1, min(100, int((due - self._now(run)) / run.speed) + 1)))

    def _begin(self, run: Run) -> bool:
        """Show a run's first picture at once, and start the clock when more pictures are ready."""
        self._show_latest(run, run.frames.at(self._origin))
        upcoming = range(self._next, min(self._next + FRAMES_IN_HAND, run.numbers.stop))
        if self._run is not run or not all(run.feed.picture(number) for number in upcoming):
            return False
        if not self._speaker.ready and time.monotonic() - self._asked_at < LONGEST_WAIT_FOR_SOUND:
            return False
        self._speaker.play(run.volume)
        self._began_at = time.monotonic()
        return True

    def _now(self, run: Run) -> float:
        if self._began_at is None:
            return self._origin
        elapsed = (time.monotonic() - self._began_at) * 1000
        heard = self._speaker.heard_ms()
        if heard is not None and abs(elapsed - heard) > MOST_DRIFT_MS:
            # The sound card's clock rules; ease towards it so that the picture does not jump.
            self._began_at += max(-5.0, min(5.0, elapsed - heard)) / 1000
        return self._origin + max(0.0, elapsed) * run.speed

    def _show_latest(self, run: Run, due: int) -> None:
        for number in range(min(due, run.numbers[-1]), self._next - 1, -1):
            if picture := run.feed.picture(number):
                self.dropped += number - self._next
                self._next = number + 1
                self.shown.emit(picture)
                return
