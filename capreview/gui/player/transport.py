"""The line under the picture: the time, the frame, and the controls for a mouse."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QSize, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from capreview.core.model.clock import precise_clock
from capreview.gui.player.player import SPEEDS, Player
from capreview.gui.widgets.parts import button

VOLUMES = (100, 75, 50, 25, 10)
SPACE = 4


def _work(player: Player, action: str) -> None:
    commands: dict[str, Callable[[], object]] = {
        "play": player.toggle,
        "replay": player.replay,
        "loop": player.toggle_loop,
        "mute": player.toggle_mute,
    }
    commands[action]()


class Transport(QFrame):
    """The time, and buttons for playing. They wrap to a second line rather than be cut off."""

    used = Signal()
    """A control was used that runs none of the window's actions."""

    def __init__(self, player: Player, run: Callable[[str], object] | None = None) -> None:
        """Without `run`, the buttons work the player itself."""
        super().__init__()
        run = run or partial(_work, player)
        self._player, self._run = player, run
        self._play = self._button("▶", partial(run, "play"), "Play or pause")
        self.position = self._button("", self.ask_for_a_time, "Type a time to go to", "playhead")
        self.pin = self._button("Pin frame", partial(run, "pin"), "Keep this frame in view")
        self.pin.hide()
        self._loop = self._button("Loop", partial(run, "loop"), "Loop this window")
        self._sound = self._button("", self._offer_volumes, "Volume")
        self._speed = self._button("", self._offer_speeds, "Speed")
        for switch in (self.pin, self._loop):
            switch.setCheckable(True)
        self._left = [
            self._play,
            self._button("◁", partial(self._step, -1), "Back one frame"),
            self._button("▷", partial(self._step, 1), "On one frame"),
            self._button("Replay", partial(run, "replay"), "Replay this window"),
            self.position,
        ]
        for step in self._left[1:3]:
            step.setAutoRepeat(True)
        self._with_length = True
        self._settings: object = None
        self._fitted: object = None
        self.setAccessibleName("Player")
        player.changed.connect(self._refresh)
        player.opened.connect(self._lay_out)
        self._refresh()

    def ask_for_a_time(self) -> None:
        """Have a time typed, and go there."""
        from capreview.gui.player.time_form import ask_for_times

        player = self._player
        if player.frames:
            self.used.emit()
            ask_for_times(self, "Go to", {"time": player.time}, player.frames.duration, player.seek)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self._play.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._lay_out)  # The buttons get their font after this.

    def _button(
        self, text: str, action: Callable[[], object], name: str, role: str = "player"
    ) -> QPushButton:
        made = button(text, action, role, name)
        made.setParent(self)
        return made

    def _step(self, count: int) -> None:
        self.used.emit()
        self._player.step(count)

    def _offer_speeds(self) -> None:
        player = self._player
        choices = {f"{speed:g}×": partial(player.set_speed, speed) for speed in SPEEDS}
        self._offer(self._speed, choices, f"{player.speed:g}×")

    def _offer_volumes(self) -> None:
        player = self._player
        levels = {f"{volume}%": partial(player.set_volume, volume) for volume in VOLUMES}
        choices: dict[str, Callable[[], object]] = {**levels, "Muted": partial(self._run, "mute")}
        self._offer(self._sound, choices, "Muted" if player.muted else f"{player.volume}%")

    def _offer(
        self, under: QPushButton, choices: Mapping[str, Callable[[], object]], now: str
    ) -> None:
        self.used.emit()
        menu = QMenu(self)
        menu.setAccessibleName(under.accessibleName())
        for words, choose in choices.items():
            entry = menu.addAction(words, choose)
            entry.setCheckable(True)
            entry.setChecked(words == now)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(under.mapToGlobal(under.rect().bottomLeft()))

    def _refresh(self) -> None:
        player = self._player
        index = player.feed.index if player.feed else None
        silent = index is not None and not index.has_sound
        settings = player.playing, player.looping, player.muted, player.volume, player.speed, silent
        if settings != self._settings:
            self._settings = settings
            self._play.setText("❚❚" if player.playing else "▶")
            self._play.setAccessibleName("Pause" if player.playing else "Play")
            self._loop.setChecked(player.looping)
            sound = "No sound" if silent else "Muted" if player.muted else f"♪ {player.volume}%"
            self._sound.setText(sound)
            self._sound.setAccessibleName(f"Volume: {sound.removeprefix('♪ ')}")
            self._speed.setText(f"{player.speed:g}×")
            self._speed.setAccessibleName(f"Speed: {player.speed:g}×")
        self._show_position()

    def _show_position(self) -> None:
        words = self._place(self._player.time, self._player.frame, self._with_length)
        self.position.setText(words)
        self.position.setAccessibleName(f"Playhead: {words}")

    def _place(self, time: int, frame: int, with_length: bool) -> str:
        frames = self._player.frames
        if frames is None or frames.last == 0:
            return "still picture" if frames else ""
        length = f" / {precise_clock(frames.duration)}" if with_length else ""
        return f"{precise_clock(time)}{length}   frame {frame}"

    def _lay_out(self) -> None:
        """Give each button room for its longest words, so that none moves as the clip plays."""
        frames = self._player.frames
        end = (frames.duration, frames.last) if frames else (0, 0)
        long, short = self._place(*end, True), self._place(*end, False)
        height = self._play.sizeHint().height()
        if self._fitted == (fitted := (self.width(), height, len(long), self.pin.isHidden())):
            return
        self._fitted = fitted
        right = [b for b in (self.pin, self._loop, self._sound, self._speed) if not b.isHidden()]
        longest = {self._play: "❚❚", self._sound: "No sound", self._speed: "0.25×"}
        widths = {b: _width(b, longest.get(b, b.text())) for b in (*self._left, *right)}
        others = sum(width + SPACE for b, width in widths.items() if b is not self.position)
        self._with_length = others + _width(self.position, long) <= self.width()
        widths[self.position] = _width(self.position, long if self._with_length else short)
        spare = max(0, self.width() - others - widths[self.position])
        x = y = 0
        for each, width in widths.items():
            if x and x + width > self.width():
                x, y = 0, y + height + SPACE
            each.setFixedSize(width, height)
            each.move(x, y)
            x += width + SPACE + (spare if each is self.position else 0)
        self.setFixedHeight(y + height)
        self._show_position()


def _width(part: QPushButton, words: str) -> int:
    part.ensurePolished()
    return max(30, part.fontMetrics().horizontalAdvance(words) + 16)
