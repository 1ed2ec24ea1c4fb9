"""The second engine. libVLC does not say which frame it shows, so a clock has to tell."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from capreview.gui.player.engine import Engine, Run
from capreview.media.colour import usual_matrix
from capreview.media.frames import Frames
from capreview.media.libvlc import VLC_CHOOSES, LibVlc
from capreview.media.picture import Picture, Size

SETTLING_MS = 45
"""How long to hide libVLC's frames after a seek, when it flashes a few from too early."""
MARGIN_MS = 70
"""How early libVLC is stopped, since it overruns. The last frame comes from PyAV."""
LATEST_START = 0.1
PATIENCE_MS = 4000


class VlcEngine(Engine):
    """Plays through libVLC, which hands its pictures over to be painted."""

    _delivered = Signal(object, object, int, float)
    _answered = Signal(object, object)

    def __init__(self, parent: QObject, library: LibVlc) -> None:
        super().__init__(parent)
        self._library = library
        self._run: Run | None = None
        self._stop: Callable[[], None] | None = None
        self._one_picture = False
        self._first_at: float | None = None
        self._size: Size = (2, 2)
        self._probed_path: Path | None = None
        self._probed_size: Size = (640, 360)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._finish)
        self._delivered.connect(self._on_delivered, Qt.ConnectionType.QueuedConnection)
        self._answered.connect(self._on_answered, Qt.ConnectionType.QueuedConnection)

    def suits(self, run: Run) -> bool:
        """Whether libVLC can play a run truly.

        Version 3 seeks seconds off at another speed, or when timestamps start late.
        Nor does it give true pictures of HDR, interlaced or full-range video.
        Its volume is the system's to remember, so it is never turned down.
        """
        index = run.feed.index
        if index is None:
            return True
        in_a_container = index.path.suffix.lower() not in (".ts", ".mts", ".m2ts", ".mpg", ".mpeg")
        return (
            run.speed == 1
            and run.volume == 100
            and abs(index.zero) < LATEST_START
            and bool(index.stamps)
            and in_a_container
            and index.plain_matrix is not None
        )

    def start(self, run: Run) -> None:
        self._begin(run, one_picture=False)

    def still(self, run: Run) -> None:
        self._begin(run, one_picture=True)

    def stop(self) -> None:
        self._timer.stop()
        if self._stop is not None:
            self._stop()
        self._run = self._stop = None

    def probe(self, path: Path) -> None:
        self._probed_path = path
        self._library.probe(path, lambda found: self._answered.emit(path, found))

    def forget(self) -> None:
        self._probed_path = None
        self.stop()

    def close(self) -> None:
        self.forget()
        self._library.close()

    def _begin(self, run: Run, one_picture: bool) -> None:
        self.stop()
        index = run.feed.index
        width, height = (
            (index.size if index.turn[0] else index.size[::-1]) if index else self._probed_size
        )
        scale = min(1, run.room[0] / width, run.room[1] / height)
        self._size = max(2, round(width * scale / 2) * 2), max(2, round(height * scale / 2) * 2)
        self._run, self._one_picture, self._first_at = run, one_picture, None
        start = run.frames.times[run.numbers.start] / 1000 + (index.zero if index else 0)
        matrix = index.plain_matrix if index else None
        sound_track = index.sound_track if index else VLC_CHOOSES
        self._stop = self._library.play(
            path=run.feed.path,
            start=max(0, start),
            size=self._size,
            matrix=matrix or usual_matrix((width, height)),
            speed=run.speed,
            sound_track=None if run.muted or one_picture else sound_track,
            show=lambda pixels, stride: self._delivered.emit(run, pixels, stride, time.monotonic()),
        )
        self._timer.start(PATIENCE_MS)

    def _on_delivered(self, run: Run, pixels: bytes, stride: int, at: float) -> None:
        if run is not self._run:
            return
        start, end = run.frames.times[run.numbers.start], run.frames.end_of(run.numbers[-1])
        if self._one_picture:
            self.stop()
            self.shown.emit(Picture(run.numbers.start, *self._size, stride, memoryview(pixels)))
            return
        if self._first_at is None:
            self._first_at = at
            self._timer.start(round((end - start) / run.speed))
        elapsed = (at - self._first_at) * 1000
        now = start + int(elapsed * run.speed)
        if elapsed >= SETTLING_MS and now < end - MARGIN_MS:
            self.shown.emit(Picture(run.frames.at(now), *self._size, stride, memoryview(pixels)))

    def _finish(self) -> None:
        silent, was_playing = self._first_at is None, not self._one_picture
        self.stop()
        if silent:
            self.remarked.emit("VLC gave no picture for this clip.")
        if was_playing:
            self.ended.emit()
        else:
            # A still is asked of it only when PyAV has failed, so no picture will ever come.
            self.probed.emit(None)

    def _on_answered(self, path: Path, found: tuple[Frames, Size] | None) -> None:
        if path == self._probed_path:
            self._probed_size = found[1] if found else self._probed_size
            self.probed.emit(found[0] if found else None)
