"""The part of a window that is built round a clip: the picture, its timeline, and a side."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollBar, QSplitter, QWidget

from capreview.gui.player.camera import CameraWatch
from capreview.gui.player.player import SPEEDS, Player
from capreview.gui.player.screen import Screen
from capreview.gui.player.timeline import Timeline
from capreview.gui.player.transport import Transport
from capreview.gui.shell.window import Commands, Shell
from capreview.gui.widgets.parts import column, framed, scrolling

TIMELINE_SHARE = 0.42
"""The most of the window's height that the timeline takes before it scrolls."""
NARROWEST = 340


class Stage(QFrame):
    """The picture, its timeline and a side. A stage offers its window the keys for playing."""

    def __init__(self, shell: Shell, engine: str | None, wide_timeline: bool = False) -> None:
        """The timeline lies under the picture, or with `wide_timeline` under the side too."""
        super().__init__()
        self._shell, preferences = shell, shell.preferences
        player = self.player = Player(self, engine or preferences.player)
        player.speed = preferences.speed if preferences.speed in SPEEDS else 1.0
        self.picture = Screen(player)
        self.transport = Transport(player, shell.run)
        self.timeline = Timeline(player)
        self.camera = CameraWatch(player)
        self.filling_screen = False
        self._lanes = scrolling(self.timeline)
        self._scroll = QScrollBar(Qt.Orientation.Horizontal)
        self._scroll.setAccessibleName("Scroll the timeline")
        self._scroll.hide()
        self._scroll.valueChanged.connect(self.timeline.scroll_to)
        self._timeline_card = framed(column(self._lanes, self._scroll, spacing=0), "card", (10, 6))
        under = [] if wide_timeline else [self._timeline_card]
        left = column(self.picture, self.transport, *under, spacing=4)
        left.setStretch(0, 1)
        footage = framed(left)
        footage.setMinimumWidth(NARROWEST)
        self.divider = QSplitter(childrenCollapsible=False, handleWidth=10)
        self.divider.addWidget(footage)
        self.divider.splitterMoved.connect(self._on_dragged)
        self.side_percent = 50
        layout = column(self.divider, *([self._timeline_card] if wide_timeline else []), spacing=10)
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 8, 10, 8)
        self.setLayout(layout)
        self.timeline.rescaled.connect(self._fit)
        player.remarked.connect(shell.footer.say)
        shell.restyled.connect(self.timeline.refresh)
        shell.closed.connect(self._release)
        shell.offer(self._commands())

    def set_side(self, side: QWidget, percent: int) -> None:
        """Put a widget beside the picture, taking `percent` of the width."""
        side.setMinimumWidth(NARROWEST)
        self.divider.addWidget(side)
        self.share_width(percent)

    def share_width(self, side_percent: int) -> None:
        """Move the divider."""
        self.side_percent = max(20, min(80, side_percent))
        self.divider.setSizes([100 * (100 - self.side_percent), 100 * self.side_percent])

    def show_timeline(self, wanted: bool) -> None:
        for part in (self._timeline_card, self.transport):
            part.setVisible(wanted)

    def reveal_selected(self) -> None:
        """Scroll lanes that do not all fit, so that the selected block shows."""
        for placed in self.timeline.places.blocks:
            if placed.block.selected:
                self._lanes.ensureVisible(0, round(placed.area.center().y()), 0, 20)

    def fill_screen(self, wanted: bool) -> None:
        if wanted == self.filling_screen:
            return
        shell, self.filling_screen = self._shell, wanted
        for part in (shell.header, self.divider.widget(1), self._timeline_card):
            assert part is not None
            part.setVisible(not wanted)
        full = Qt.WindowState.WindowFullScreen
        shell.setWindowState(shell.windowState() | full if wanted else shell.windowState() & ~full)
        shell.take_keys()
        shell.restyled.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.share_width(self.side_percent)
        self._fit()

    def _commands(self) -> Commands:
        player = self.player
        return {
            "play": player.toggle,
            "replay": player.replay,
            "back_a_little": lambda: player.rewind(2000),
            "loop": player.toggle_loop,
            "frame_back": lambda: player.step(-1),
            "frame_on": lambda: player.step(1),
            "second_back": lambda: player.seek(player.time - 1000),
            "second_on": lambda: player.seek(player.time + 1000),
            "previous_cut": lambda: self.camera.jump(-1),
            "next_cut": lambda: self.camera.jump(1),
            "slower": lambda: self._change_speed(-1),
            "faster": lambda: self._change_speed(1),
            "mute": player.toggle_mute,
            "zoom_in": lambda: self.timeline.zoom_by(2),
            "zoom_out": lambda: self.timeline.zoom_by(0.5),
            "zoom_all": lambda: self.timeline.zoom_by(0),
            "overlay": self.picture.toggle_overlay,
            "magnify": self.picture.cycle_magnification,
            "full_screen": lambda: self.fill_screen(not self.filling_screen),
            "switch_player": self._switch_player,
            "leave": lambda: self.fill_screen(False),
            "home": self._shell.wants_home.emit,
        }

    def _on_dragged(self) -> None:
        sizes = self.divider.sizes()
        self.side_percent = round(100 * sizes[1] / max(1, sum(sizes)))

    def _release(self) -> None:
        self.camera.stop()
        self.player.close()
        self.timeline.release()

    def _fit(self) -> None:
        scale, most = self.timeline.scale, int(self._shell.height() * TIMELINE_SHARE)
        self._lanes.setFixedHeight(min(self.timeline.places.height, most))
        self._scroll.blockSignals(True)
        self._scroll.setRange(0, min(2**31 - 1, round(scale.duration - scale.length)))
        self._scroll.setPageStep(min(2**31 - 1, round(scale.length)))
        self._scroll.setValue(min(2**31 - 1, round(scale.first)))
        self._scroll.blockSignals(False)
        self._scroll.setVisible(scale.zoom > 1)

    def _change_speed(self, notches: int) -> None:
        self.player.change_speed(notches)
        self._shell.preferences.speed = self.player.speed
        self._shell.preferences.save()

    def _switch_player(self) -> None:
        shell, had_vlc = self._shell, self.player.prefers_vlc
        shell.preferences.player = "pyav" if had_vlc else "vlc"
        shell.preferences.save()
        shell.footer.say(f"Playing with {'the built-in player' if had_vlc else 'VLC'}.", "good")
        self.player.prefer_vlc(not had_vlc)
