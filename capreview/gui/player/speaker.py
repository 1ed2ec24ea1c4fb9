"""Sound through Qt's audio sink. With no sound device, the speaker says so once."""

from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING

import av
from PySide6.QtCore import QIODevice, QObject, QTimer, Signal

from capreview.core.errors import Refusal
from capreview.media.index import ClipIndex
from capreview.media.sound import RATE, SAMPLE_BYTES, sound
from capreview.media.worker import Worker

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioSink

CHUNKS_AHEAD, CHUNKS_TO_START = 40, 6
BUFFER_BYTES = RATE * SAMPLE_BYTES // 4


class NoSound(Exception):
    """Sound cannot be played here. The message says why."""


def open_sink(parent: QObject) -> "QAudioSink":
    """The default sound output. Raises `NoSound`."""
    try:
        from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices
    except ImportError as error:
        raise NoSound(f"Qt's sound module cannot be loaded ({error})") from error
    device = QMediaDevices.defaultAudioOutput()
    if device.isNull():
        raise NoSound("this computer has no sound device")
    form = QAudioFormat()
    form.setSampleRate(RATE)
    form.setChannelCount(2)
    form.setSampleFormat(QAudioFormat.SampleFormat.Int16)
    sink = QAudioSink(device, form, parent)
    sink.setBufferSize(BUFFER_BYTES)
    return sink


class _Reader(Worker):
    """Decodes a little ahead of what is being heard."""

    def __init__(self, index: ClipIndex, start: int, end: int, speed: float) -> None:
        self.chunks: deque[bytes] = deque()
        self.exhausted = False
        self._source = sound(index, start, end, speed)
        super().__init__()

    def take(self, most: int) -> bytes:
        taken = b""
        while self.chunks and len(taken) < most:
            taken += self.chunks.popleft()
        if len(taken) > most:
            self.chunks.appendleft(taken[most:])
        self._wake.set()
        return taken[:most]

    def _run(self) -> None:
        try:
            with suppress(StopIteration, Refusal, av.FFmpegError, ValueError):
                self._serve(self._work)
        finally:
            self.exhausted, self._source = True, iter(())

    def _work(self) -> bool:
        if len(self.chunks) >= CHUNKS_AHEAD:
            return False
        self.chunks.append(next(self._source))
        return True


class Speaker(QObject):
    """Plays a stretch of a clip's sound, and says how far it has got."""

    remarked = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._reader: _Reader | None = None
        self._sink: QAudioSink | None = None
        self._pipe: QIODevice | None = None
        self._silent = False
        self._timer = QTimer(self, interval=20)
        self._timer.timeout.connect(self._pump)

    def prepare(self, index: ClipIndex, start: int, end: int, speed: float) -> None:
        if not self._silent:
            self._reader = _Reader(index, start, end, speed)

    @property
    def ready(self) -> bool:
        reader = self._reader
        return reader is None or reader.exhausted or len(reader.chunks) >= CHUNKS_TO_START

    def play(self, volume: int) -> None:
        """Begin what was prepared. `volume` is in per cent, of loudness as it is heard."""
        if self._reader is None:
            return
        try:
            # A new sink each time follows the default device, when headphones are plugged in.
            self._sink = open_sink(self)
            self._sink.setVolume((volume / 100) ** 2)
            self._pipe = self._sink.start()
            if self._pipe is None:
                raise NoSound("the sound device cannot be opened")
        except NoSound as cause:
            self.stop()
            self._silent = True
            self.remarked.emit(f"Playing without sound: {cause}.")
            return
        self._pump()
        self._timer.start()

    def heard_ms(self) -> float | None:
        """How much the device has played; None when it is no guide to the time."""
        if self._sink is None or self._reader is None or not self._reader.chunks:
            return None
        return self._sink.processedUSecs() / 1000 or None

    def stop(self) -> None:
        self._timer.stop()
        if self._reader is not None:
            self._reader.close()
        if self._sink is not None:
            self._sink.reset()
            self._sink.deleteLater()
        self._reader = self._sink = self._pipe = None

    def _pump(self) -> None:
        if self._reader and self._sink and self._pipe:
            free = self._sink.bytesFree()
            if chunk := self._reader.take(free - free % SAMPLE_BYTES):
                self._pipe.write(chunk)
