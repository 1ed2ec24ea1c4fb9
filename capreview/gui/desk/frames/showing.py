"""Keeping the contact sheet, the frames on the cards and the pins in step with the review."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu

from capreview.core.errors import BadValue
from capreview.core.model.caption import Pass
from capreview.core.model.clock import precise_clock
from capreview.gui.desk.frames.looking import Looking
from capreview.gui.desk.panel import Panel
from capreview.gui.player.stage import SheetRoom, Stage
from capreview.gui.player.tiles import Tile, TileFrame, TileSet
from capreview.media.frames import Frames
from capreview.media.picture import Picture
from capreview.review.session import ReviewSession

if TYPE_CHECKING:
    from capreview.gui.player.contact_sheet import ContactSheet
    from capreview.media.sheet.survey import ClipSurvey

MS_TO_HOLD_BACK = 50
"""Frames are fetched and laid out this long after a change, so that no key waits for them."""
MOST_TILES_AT_A_KEY = 24
"""A sheet of no more frames than this comes with the text, and a larger one just after."""
TASKS_TO_LOOK_AHEAD = 200


class DeskFrames(QObject):
    """Keeps the frames in step with the session, and the next clip's sheet ready."""

    _grew = Signal()

    def __init__(
        self, session: ReviewSession, stage: Stage, panel: Panel, save_soon: Callable[[], None]
    ) -> None:
        super().__init__(stage)
        self._session, self._stage, self._player = session, stage, stage.player
        self._panel, self._save_soon = panel, save_soon
        self.surveys: dict[Path, ClipSurvey] = {}
        self._stop: object = None
        self._on_the_grid: object = None
        self._playhead = -1, False
        self._looking = Looking(self, self._tiles_of_this_stop, self._looked)
        self._soon = QTimer(self, singleShot=True, interval=MS_TO_HOLD_BACK)
        self._soon.timeout.connect(self._catch_up)
        self._grew.connect(self._later, Qt.ConnectionType.QueuedConnection)
        stage.timeline.stand_ins = self._chosen_pictures
        stage.transport.pin.show()
        stage.transport.used.connect(session.touch)
        stage.divider.splitterMoved.connect(self._later)
        stage.resized.connect(self._later)
        panel.cards.verticalScrollBar().valueChanged.connect(self._looking.wake)
        self._player.opened.connect(self._later)
        self._player.changed.connect(self._follow_playhead)
        self._player.moved.connect(partial(self.point_at, None))

    @cached_property
    def grid(self) -> ContactSheet:
        """The contact sheet's widget, built after the first picture."""
        from capreview.gui.player.contact_sheet import ContactSheet

        grid = ContactSheet()
        grid.verticalScrollBar().valueChanged.connect(self._looking.wake)
        self._stage.hold_sheet(grid)
        return grid

    @property
    def survey(self) -> ClipSurvey | None:
        """The current clip's survey, once it is begun."""
        feed = self._player.feed
        return self.surveys.get(feed.path) if feed and feed.index else None

    def follow(self) -> None:
        """Make room for this stop's frames. Call it before the cards are drawn."""
        session = self._session
        self._make_room()
        if self._stop != (stop := (session.task, session.draft.cursor)):
            self._stop = stop
            self._looking.start_afresh()
        if self._on_the_grid is not None:
            self._fill_grid(MOST_TILES_AT_A_KEY)
        self._later()

    def toggle_pin(self, time: int | None = None) -> None:
        """Pin the frame at a time, or the one on screen, for all of its clip; or unpin it."""
        player, session = self._player, self._session
        try:
            if not (player.feed and player.feed.index and player.frames and player.frames.last):
                raise BadValue("There is no frame to pin here.")
            if time is None:
                tile = self._looking.pointed_at
                time = tile.moment.time if tile else player.frames.times[player.frame]
            session.work.effort.toggle_pin(session.task.caption.clip, time)
            self._save_soon()
            self._catch_up()
        finally:
            self._show_pin()

    def close(self) -> None:
        self._soon.stop()
        self._looking.stop()
        for survey in self.surveys.values():
            survey.close(wait=True)
        self.surveys.clear()

    def point_at(self, tile: Tile | None) -> None:
        """Preview a tile's frame in the player, which stays where it is; with None, stop."""
        if tile is self._looking.pointed_at:
            return
        self._looking.pointed_at = tile
        if tile is not None and self.survey is not None:
            self.survey.enlarge(tile.moment.number, self._stage.picture.room)
            self._looking.wake()
        self._preview()

    def go_to(self, tile: Tile) -> None:
        """Put the playhead on a tile's frame, in the window whose card has it."""
        moment, picture = tile.moment, tile.picture
        self._session.touch()
        for card in self._panel.cards.shown:
            if tile in card.frames.tiles.shown:
                card.clicked.emit()
        self._looked(*moment.stretch)
        self._player.scrub(moment.time, picture)

    def offer_menu(self, tile: Tile, place: QPoint) -> None:
        self._session.touch()
        menu = QMenu(self._stage)
        menu.addAction("Go to this frame", partial(self.go_to, tile))
        words = "Unpin this frame" if tile.moment.pinned else "Pin this frame"
        menu.addAction(words, partial(self.toggle_pin, tile.moment.time))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(place)

    @property
    def _pins(self) -> Sequence[int]:
        return self._session.work.effort.pins(self._session.task.caption.clip)

    @property
    def _is_overview(self) -> bool:
        return self._session.draft.which is Pass.OVERVIEW

    def _chosen_pictures(self) -> Iterable[Picture | None]:
        survey = self.survey
        return map(survey.picture, survey.chosen) if survey else ()

    def _later(self) -> None:
        if not (self._soon.isActive() or self._player.closed):
            self._soon.start()

    def _make_room(self) -> bool:
        """Returns whether the cards must be drawn again."""
        player, session, cards = self._player, self._session, self._panel.cards
        feed, frames = player.feed, player.frames
        known = session.work.durations.get(session.task.caption.clip)
        duration = frames.duration if frames else known or 0
        if feed is None or feed.failure or session.finished:
            duration = 0
        if duration and self._is_overview:
            self._stage.make_room(SheetRoom.WHOLE)
        else:
            self._stage.make_room(SheetRoom.ROW if duration and self._pins else SheetRoom.NONE)
        before, cards.footage_ms = cards.footage_ms, 0 if self._is_overview else duration
        return before != cards.footage_ms

    def _catch_up(self) -> None:
        player, feed = self._player, self._player.feed
        if self._make_room():
            self._panel.refresh()
        if feed is None or feed.failure or (feed.index and not feed.index.frames.last):
            return
        if feed.index is None or player.picture is None or not self._stage.picture.has_painted:
            self._later()
            return
        from capreview.media.sheet.survey import ClipSurvey

        coming = self._next_clip()
        for path in self.surveys.keys() - {feed.path, coming}:
            self.surveys.pop(path).close()
        if self.survey is None:
            self.surveys[feed.path] = ClipSurvey(feed.path, self._grew.emit, feed.index)
        survey = self.surveys[feed.path]
        if survey.whole and coming and coming not in self.surveys:
            self.surveys[coming] = ClipSurvey(coming, self._grew.emit)
        self._fill_grid()
        pinned = map(feed.index.frames.at, self._pins)
        survey.want([*pinned, *self._fill_cards(survey, feed.index.frames)])
        self._preview()
        self._show_pin()
        self._looking.wake()

    def _next_clip(self) -> Path | None:
        work, task = self._session.work, self._session.task
        place = work.tasks.index(task)
        later = work.tasks[place : place + TASKS_TO_LOOK_AHEAD]
        owed = (t for t in later if t.caption.clip != task.caption.clip and work.is_owed(t))
        return next((work.paths.get(t.caption.clip) for t in owed), None)

    def _fill_grid(self, most: float = math.inf) -> None:
        """Show the sheet, or the pins alone. With over `most` tiles to change, show none yet."""
        survey, frames = self.survey, self._player.frames
        if not (self._is_overview or self._pins):
            return
        if survey is None or frames is None:
            self._blank_grid()
            return
        pinned = {frames.at(time) for time in self._pins}
        chosen, note = (survey.chosen if self._is_overview else {}), ""
        if self._is_overview and not survey.whole:
            done = f" {survey.surveyed / len(frames.times):.0%}" if survey.surveyed else ""
            note = f"Choosing frames…{done}"
        ready = [survey.picture(number) is not None for number in pinned]
        if self._on_the_grid == (state := (survey, len(chosen), pinned, ready, note)):
            return
        if max(len(chosen), len(self.grid.tiles.shown)) > most:
            self._blank_grid()
            return
        self._on_the_grid = state
        end = frames.edges[survey.surveyed] if chosen else 0
        # A pin alone stands for no more than itself, or one pin would pass for a whole clip.
        moments = {n: TileFrame(n, frames.times[n], (0, 0), True) for n in pinned}
        moments |= {m.number: m for m in _moments(chosen, frames, (0, end), pinned)}
        self._fill(self.grid.tiles, [moments[number] for number in sorted(moments)], survey)
        self.grid.arrange(self._stage.shape, note)
        self.grid.follow(self._player.time)

    def _blank_grid(self) -> None:
        self._on_the_grid = ()
        self.grid.blank()

    def _fill_cards(self, survey: ClipSurvey, frames: Frames) -> list[int]:
        """Give each card its frames. Returns their numbers, the nearest cards' first."""
        cards, shape, wanted = self._panel.cards, self._stage.shape, []
        pinned = {frames.at(time) for time in self._pins}
        place = cards.shown.index(cards.current)
        nearest = sorted(enumerate(cards.shown), key=lambda each: abs(each[0] - place))
        for row in (card.frames for _, card in nearest):
            if row.span is not None:
                numbers = survey.few_of(frames.within(*row.span), row.capacity(shape), pinned)
                self._fill(row.tiles, _moments(numbers, frames, row.span, pinned), survey)
                row.arrange(shape)
                wanted += numbers
        return wanted

    def _fill(self, tiles: TileSet, moments: Sequence[TileFrame], survey: ClipSurvey) -> None:
        for tile, moment in zip(tiles.resize(len(moments), self), moments, strict=True):
            tile.show_moment(moment, survey.picture(moment.number))

    def _preview(self) -> None:
        tile, large = self._looking.pointed_at, self.survey and self.survey.enlarged
        if tile is None:
            self._stage.picture.preview(None)
        else:
            picture = large if large and large.number == tile.moment.number else tile.picture
            self._stage.picture.preview(picture, f"Preview  {precise_clock(tile.moment.time)}")

    def _follow_playhead(self) -> None:
        if self._playhead != (playhead := (self._player.time, self._player.playing)):
            self._playhead = playhead
            self._show_pin()
            if self._on_the_grid and self._is_overview:
                self.grid.follow(self._player.time)

    def _show_pin(self) -> None:
        player = self._player
        here = player.frames is not None and player.frames.times[player.frame] in self._pins
        self._stage.transport.pin.setChecked(here and not player.playing)

    def _tiles_of_this_stop(self) -> Iterable[Tile]:
        if not self._is_overview:
            return self._panel.cards.current.frames.tiles.shown
        return self.grid.tiles.shown if self._on_the_grid else ()

    def _looked(self, start: int, end: int) -> None:
        if start < end:
            self._session.work.effort.look_at(self._session.task.caption.clip, start, end)


def _moments(
    numbers: Collection[int], frames: Frames, span: tuple[int, int], pinned: Collection[int]
) -> list[TileFrame]:
    """Frames in order, each standing for the part of the span that is nearest to it."""
    times = [frames.times[number] for number in numbers]
    edges = [span[0], *((a + b) // 2 for a, b in pairwise(times)), span[1]]
    each = zip(numbers, times, pairwise(edges), strict=False)
    return [TileFrame(number, time, stretch, number in pinned) for number, time, stretch in each]
