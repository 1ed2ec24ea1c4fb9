"""The part of a window that is built round a clip: the picture, its timeline, and a side."""

from enum import Enum
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QScrollBar, QSizePolicy, QSplitter, QWidget

from capreview.gui.player.camera import CameraWatch
from capreview.gui.player.player import SPEEDS, Player
from capreview.gui.player.screen import Screen
from capreview.gui.player.timeline import Timeline
from capreview.gui.player.transport import Transport
from capreview.gui.shell.window import Commands, Shell
from capreview.gui.widgets.parts import column, framed, literal, row, scrolling

TIMELINE_SHARE = 0.42
"""The most of the window's height that the timeline takes before it scrolls."""
NARROWEST = 340
SHEET_ROW_HEIGHT = 76


class SheetRoom(Enum):
    """How much room a stage gives to small frames."""

    NONE = "none"
    ROW = "row"
    WHOLE = "whole"
    """As much as the picture has. The timeline then has no filmstrip."""


class Stage(QFrame):
    """The picture, its timeline and a side. A stage offers its window the keys for playing."""

    resized = Signal()

    def __init__(self, shell: Shell, engine: str | None, wide_timeline: bool = False) -> None:
        """The timeline lies under the picture, or with `wide_timeline` under the side too."""
        super().__init__()
        self._shell, preferences = shell, shell.preferences
        player = self.player = Player(self, engine or preferences.player)
        player.speed = preferences.speed if preferences.speed in SPEEDS else 1.0
        player.volume = max(1, min(100, preferences.volume))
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
        self._wants_timeline = True
        self._sheet_room, self._arranged = SheetRoom.NONE, (SheetRoom.NONE, False)
        self._sheet = framed(column())
        self._sheet.hide()
        self._beside = row(self.picture, spacing=6)
        left = self._left = column(self._beside, self.transport, self._sheet, *under, spacing=6)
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
        self.timeline.menu_wanted.connect(self._offer_menu)
        player.opened.connect(self._arrange)
        player.tuned.connect(self._remember_tuning)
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

    @property
    def shape(self) -> float:
        """The clip's width over its height, the right way up."""
        index = self.player.feed.index if self.player.feed else None
        if index is None:
            return 16 / 9
        width, height = index.size if index.turn[0] else index.size[::-1]
        return width / height

    def show_timeline(self, wanted: bool) -> None:
        """Show or hide the timeline and the player's buttons. A still picture never has them."""
        self._wants_timeline = wanted
        self._arrange()

    def hold_sheet(self, sheet: QWidget) -> None:
        """Put a widget in the room for small frames."""
        layout = self._sheet.layout()
        assert layout is not None
        layout.addWidget(sheet)

    def make_room(self, room: SheetRoom) -> None:
        """Keep room for small frames: under the picture, or for a whole sheet beside a tall one."""
        if room is not self._sheet_room:
            self._sheet_room = room
            self._arrange()

    def reveal_selected(self) -> None:
        """Scroll lanes that do not all fit, so that the selected block shows."""
        for placed in self.timeline.places.blocks:
            if placed.block.selected:
                self._lanes.ensureVisible(0, round(placed.area.center().y()), 0, 20)

    def fill_screen(self, wanted: bool) -> None:
        if wanted == self.filling_screen:
            return
        shell, self.filling_screen = self._shell, wanted
        for part in (shell.header, self.divider.widget(1)):
            assert part is not None
            part.setVisible(not wanted)
        self._arrange()
        full = Qt.WindowState.WindowFullScreen
        shell.setWindowState(shell.windowState() | full if wanted else shell.windowState() & ~full)
        shell.take_keys()
        shell.restyled.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.share_width(self.side_percent)
        self._fit()
        self.resized.emit()

    def _arrange(self) -> None:
        frames = self.player.frames
        playable = self._wants_timeline and not (frames and frames.last == 0)
        self.transport.setHidden(not playable)
        self._timeline_card.setHidden(self.filling_screen or not playable)
        room = self._sheet_room if playable and not self.filling_screen else SheetRoom.NONE
        whole = room is SheetRoom.WHOLE
        if self._arranged == (arranged := (room, whole and self.shape < 0.9)):
            return
        self._arranged = arranged
        for layout in (self._beside, self._left):
            layout.removeWidget(self._sheet)
        if arranged[1]:
            self._beside.addWidget(self._sheet, 6)
            self._beside.setStretch(0, 5)
        else:
            self._left.insertWidget(2, self._sheet, 1 if whole else 0)
        policy = QSizePolicy.Policy
        self._sheet.setSizePolicy(policy.Ignored, policy.Ignored if whole else policy.Fixed)
        self._sheet.setMinimumHeight(SHEET_ROW_HEIGHT)
        self._sheet.setMaximumHeight(10_000 if whole else SHEET_ROW_HEIGHT)
        self._sheet.setHidden(room is SheetRoom.NONE)
        if self.timeline.with_frames == whole:
            self.timeline.with_frames = not whole
            self.timeline.refresh()

    def _offer_menu(self, place: QPoint) -> None:
        """The window's own actions for the timeline. Those that edit need a lane to edit."""
        keys, menu = self._shell.keys, QMenu(self)
        menu.setAccessibleName("Timeline")
        own = [name for name, action in keys.actions.items() if action.group == "Timeline"]
        zooms = [name for name in own if name.startswith("zoom")]
        editable = any(not lane.guide for lane in self.timeline.lanes)
        edits = [name for name in own if editable and name not in zooms]
        for names in (edits, ["play", "go_to_time", "pin"], zooms):
            for name in filter(keys.actions.__contains__, names):
                words = literal(f"{keys.actions[name].label}\t{keys.hint(name)}")
                menu.addAction(words, partial(self._shell.run, name))
            menu.addSeparator()
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(place)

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
            "go_to_time": self.transport.ask_for_a_time,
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

    def _remember_tuning(self) -> None:
        preferences = self._shell.preferences
        preferences.speed, preferences.volume = self.player.speed, self.player.volume
        preferences.save()

    def _switch_player(self) -> None:
        shell, had_vlc = self._shell, self.player.prefers_vlc
        shell.preferences.player = "pyav" if had_vlc else "vlc"
        shell.preferences.save()
        shell.footer.say(f"Playing with {'the built-in player' if had_vlc else 'VLC'}.", "good")
        self.player.prefer_vlc(not had_vlc)
