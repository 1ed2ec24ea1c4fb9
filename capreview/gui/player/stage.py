"""A window built round a clip: the picture, a panel beside it and the timeline beneath."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from capreview.gui.player.camera import CameraWatch
from capreview.gui.player.player import Player
from capreview.gui.player.screen import Screen
from capreview.gui.player.timeline import Timeline
from capreview.gui.player.transport import Transport
from capreview.gui.preferences import Preferences
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import Item, column, framed, row, scrolling
from capreview.gui.widgets.theme import scaled

NARROW_SIDE, WIDE_SIDE = 0.28, 0.5
TIMELINE_SHARE = 0.42
"""The most of the window's height that the timeline takes before it scrolls."""


class StageWindow(Shell):
    def __init__(self, preferences: Preferences, engine: str | None) -> None:
        super().__init__(preferences)
        player = self.player = Player(self, engine or preferences.player)
        self.picture = Screen(player)
        self.transport = Transport(player, self.run)
        self.timeline = Timeline(player)
        self.camera = CameraWatch(player)
        self._lanes = scrolling(self.timeline)
        self._scroll = QScrollBar(Qt.Orientation.Horizontal)
        self._scroll.setAccessibleName("Scroll the timeline")
        self._scroll.hide()
        self._scroll.valueChanged.connect(self.timeline.scroll_to)
        self._timeline_card = framed(column(self._lanes, self._scroll, spacing=0), "card", (12, 6))
        self._side = QWidget()
        self._side_share = NARROW_SIDE
        self.timeline.rescaled.connect(self._fit)
        self.restyled.connect(self.timeline.refresh)
        player.remarked.connect(self.footer.say)
        self.offer(
            {
                "play": player.toggle,
                "replay": player.replay,
                "loop": player.toggle_loop,
                "frame_back": lambda: player.step(-1),
                "frame_on": lambda: player.step(1),
                "second_back": lambda: player.seek(player.time - 1000),
                "second_on": lambda: player.seek(player.time + 1000),
                "previous_cut": lambda: self.camera.jump(-1),
                "next_cut": lambda: self.camera.jump(1),
                "slower": lambda: player.change_speed(-1),
                "faster": lambda: player.change_speed(1),
                "mute": player.toggle_mute,
                "zoom_in": lambda: self.timeline.zoom_by(2),
                "zoom_out": lambda: self.timeline.zoom_by(0.5),
                "zoom_all": lambda: self.timeline.zoom_by(0),
                "overlay": self.picture.toggle_overlay,
                "magnify": self.picture.cycle_magnification,
                "full_screen": lambda: self.fill_screen(not self.filling_screen),
                "switch_player": self._switch_player,
                "leave": lambda: self.fill_screen(False),
                "home": self.wants_home.emit,
            }
        )

    def set_stage(self, header: list[Item], side: QWidget) -> None:
        self._side = side
        upper = row(column(self.picture, self.transport, spacing=4), side, spacing=12)
        upper.setStretch(0, 1)
        body = column(upper, self._timeline_card, spacing=10)
        body.setStretch(0, 1)
        self._body = framed(body, margins=(12, 10))
        self.lay_out(header, self._body)
        self._fit()

    def widen_side(self, wanted: bool) -> None:
        if self._side_share != (share := WIDE_SIDE if wanted else NARROW_SIDE):
            self._side_share = share
            self._fit()

    def show_timeline(self, wanted: bool) -> None:
        for part in (self._timeline_card, self.transport):
            part.setVisible(wanted)

    @property
    def filling_screen(self) -> bool:
        return self.header.isHidden()

    def fill_screen(self, wanted: bool) -> None:
        if wanted == self.filling_screen:
            return
        for part in (self.header, self._side, self._timeline_card):
            part.setVisible(not wanted)
        full = Qt.WindowState.WindowFullScreen
        self.setWindowState(self.windowState() | full if wanted else self.windowState() & ~full)
        self.take_keys()
        self.restyled.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.camera.stop()
        self.player.close()
        self.timeline.release()
        super().closeEvent(event)

    def _fit(self) -> None:
        scale = self.timeline.scale
        self._side.setFixedWidth(
            min(self.width() // 2, max(scaled(430), round(self.width() * self._side_share)))
        )
        self._lanes.setFixedHeight(
            min(self.timeline.places.height, int(self.height() * TIMELINE_SHARE))
        )
        self._scroll.blockSignals(True)
        self._scroll.setRange(0, min(2**31 - 1, round(scale.duration - scale.length)))
        self._scroll.setPageStep(min(2**31 - 1, round(scale.length)))
        self._scroll.setValue(min(2**31 - 1, round(scale.first)))
        self._scroll.blockSignals(False)
        self._scroll.setVisible(scale.zoom > 1)

    def _switch_player(self) -> None:
        self.preferences.player = "pyav" if self.player.prefers_vlc else "vlc"
        self.preferences.save()
        self.footer.say(
            "Playing with " + ("the built-in player." if self.player.prefers_vlc else "VLC."),
            "good",
        )
        self.player.prefer_vlc(not self.player.prefers_vlc)
