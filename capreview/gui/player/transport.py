"""The line under the picture: the time, the frame, and the controls for a mouse."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from capreview.core.model.clock import precise_clock
from capreview.gui.player.player import Player
from capreview.gui.widgets.parts import ShortLabel, button, label, row, yielding


class Transport(QFrame):
    """The time, and buttons that run the window's actions for playing."""

    def __init__(self, player: Player, run: Callable[[str], object]) -> None:
        super().__init__()
        self._player = player
        self._play = button("▶", lambda: run("play"), "quiet", "Play or pause")
        self._loop = button("Loop", lambda: run("loop"), "quiet", "Loop this window")
        self._loop.setCheckable(True)
        self._sound = button("Sound on", lambda: run("mute"), "quiet", "Sound on or off")
        self.position = ShortLabel()
        self.position.setAccessibleName("Playhead")
        yielding(self.position)
        self._speed = label()
        self._speed.setAccessibleName("Speed")
        self._play.setMinimumWidth(40)
        layout = row(
            self._play,
            button("Replay", lambda: run("replay"), "quiet", "Replay this window"),
            8,
            self.position,
            self._loop,
            self._sound,
            button("−", lambda: run("slower"), "quiet", "Slower"),
            self._speed,
            button("+", lambda: run("faster"), "quiet", "Faster"),
            spacing=2,
        )
        layout.setStretchFactor(self.position, 1)
        self.setLayout(layout)
        player.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        player, frames = self._player, self._player.frames
        self._play.setText("❚❚" if player.playing else "▶")
        self._loop.setChecked(player.looping)
        self._loop.setText("Looping" if player.looping else "Loop")
        index = player.feed.index if player.feed else None
        silent = index is not None and not index.has_sound
        self._sound.setText("No sound" if silent else "Muted" if player.muted else "Sound on")
        self._speed.setText(f"{player.speed:g}×")
        if frames is None or frames.last == 0:
            self.position.brief = ""
            self.position.setText("still picture" if frames else "")
        else:
            time, frame = precise_clock(player.time), f"frame {player.frame}"
            self.position.brief = f"{time}  {frame}"
            self.position.setText(f"{time} / {precise_clock(frames.duration)}     {frame}")
