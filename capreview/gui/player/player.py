"""The playhead: which clip, which frame, and what to play. Widgets listen to it."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from capreview.gui.player.engine import Engine, Run
from capreview.gui.player.exact import ExactEngine
from capreview.media.container import Undecodable
from capreview.media.feed import Feed, Plan
from capreview.media.frames import Frames
from capreview.media.picture import Picture, Size
from capreview.media.plans import paused_plan, playing_plan, waiting_plan

SPEEDS = (0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0)
MS_TO_PAINT = 30
"""When the next pictures are ready, decoding waits this long, so that painting need not."""
Span = tuple[int, int]


class Player(QObject):
    """Plays one clip at a time, with the next clip fetched ahead."""

    opened = Signal()
    """The clip changed, or its frames or its failure became known."""
    changed = Signal()
    """The playhead, the picture or a setting changed."""
    moved = Signal()
    """The playhead was sent somewhere, or playing was started or stopped."""
    tuned = Signal()
    """The speed or the volume was set."""
    played = Signal(int, int)
    """This span of the clip was just shown in motion."""
    remarked = Signal(str)
    _fed = Signal()

    def __init__(self, parent: QObject | None = None, engine: str = "pyav") -> None:
        super().__init__(parent)
        self.feed: Feed | None = None
        self.frames: Frames | None = None
        self.failure = ""
        self.picture: Picture | None = None
        self._stand_in: Picture | None = None
        self.time = 0
        self.span: Span | None = None
        """The window that was entered."""
        self.playing = self.looping = self.muted = self.closed = False
        self.speed, self.volume = 1.0, 100
        self.exact = ExactEngine(self)
        self._listen_to(self.exact)
        self.prefers_vlc = engine == "vlc"
        self._vlc: Engine | None = None
        self._vlc_tried = self._probing = False
        self._running: Engine | None = None
        self._confined = False
        self._from_frame = 0
        self._room: Size = (960, 540)
        self._waiting: Feed | None = None
        self._expected: tuple[Path, int] | None = None
        self._painting = QTimer(self, singleShot=True, interval=MS_TO_PAINT)
        self._painting.timeout.connect(self._close_the_last)
        self._painting.timeout.connect(self._plan)
        self._last: Feed | None = None
        self._fed.connect(self._on_fed, Qt.ConnectionType.QueuedConnection)

    @property
    def frame(self) -> int:
        return self.frames.at(self.time) if self.frames else 0

    @property
    def settled(self) -> bool:
        """Whether the picture on screen is the frame at the playhead."""
        return self.picture is not None and self.picture.number == self.frame

    @property
    def shown(self) -> Picture | None:
        """What to paint: during a drag, the nearest picture at hand until the exact one comes."""
        return self.picture if self.settled else self._stand_in or self.picture

    @property
    def in_window(self) -> bool:
        return self.frames is None or self.frame in self._window()

    def edge(self, closing: bool = False) -> int:
        """The playhead as a window's edge: where its frame starts, or closing the clip, ends."""
        if self.frames is None:
            return self.time
        at_the_end = closing and self.frame == self.frames.last
        return self.frames.duration if at_the_end else self.frames.times[self.frame]

    def prefer_vlc(self, wanted: bool) -> None:
        self.prefers_vlc = wanted
        self._go(self.time, self.playing)

    def load(self, path: Path | None, failure: str = "") -> None:
        """Change the clip. With no path, `failure` says why there is none."""
        if path is not None and self.feed is not None and self.feed.path == path:
            return
        self._halt()
        if self._vlc is not None:
            self._vlc.forget()
        self._close_the_last()
        self._last = self.feed
        self.feed = self.frames = self.picture = self._stand_in = self.span = None
        self.failure, self.time, self.playing, self._probing = failure, 0, False, False
        if self._waiting is not None and self._waiting.path == path:
            self.feed, self._waiting = self._waiting, None
            self.frames = self.feed.index.frames if self.feed.index else None
            self._painting.start()
        else:
            self._close_the_last()
            self.feed = None if path is None else Feed(path, self._fed.emit)
        self._expected = None
        self._fed.emit()
        self.opened.emit()
        self.changed.emit()

    def expect(self, path: Path | None, time: int) -> None:
        """Say where the playhead will probably go next, so that its picture is ready."""
        self._expected = (path, time) if path else None
        self._plan()

    def picture_at(self, path: Path | None, time: int) -> Picture | None:
        """The picture at a place that was passed to `expect`, if it is ready."""
        for feed in (self.feed, self._waiting):
            if feed is not None and feed.path == path and feed.index is not None:
                return feed.picture(feed.index.frames.at(time))
        return None

    def enter(self, span: Span | None, play: bool = True) -> None:
        """Go to the start of a window and play just that; None is the whole clip."""
        self.span = span
        self._confined, start = True, span[0] if span else 0
        if self.feed and self.frames and self.feed.picture(self.frames.at(start)):
            self._painting.start()
        self._go(start, play)

    def reshape(self, span: Span | None) -> None:
        """Change the entered window's times, leaving the playhead where it is if possible."""
        if span != self.span:
            self.span = span
            if self.playing and self._confined:
                self._go(self.time if self.in_window else span[0] if span else 0, True)
            self.changed.emit()

    def replay(self) -> None:
        self.enter(self.span)

    def seek(self, time: int) -> None:
        self._go(time, play=False)

    def scrub(self, time: int, near: Picture | None) -> None:
        """Seek, with a picture from near there to stand in."""
        number = self.frames.at(time) if self.frames else 0
        at_hand = filter(None, (self.picture, near))
        self._go(time, False, min(at_hand, key=lambda p: abs(p.number - number), default=None))

    def rewind(self, ms: int) -> None:
        """Go back by `ms`. A playing clip goes on playing."""
        time = max(0, self.time - ms)
        if self.frames is not None:
            self._confined = self._confined and self.frames.at(time) <= self._window()[-1]
        self._go(time, self.playing)

    def step(self, count: int) -> None:
        if self.frames:
            self.seek(self.frames.times[max(0, min(self.frames.last, self.frame + count))])

    def toggle(self) -> None:
        """Play or pause. Playing stops at the window's end if it began inside the window."""
        if self.playing or self.frames is None:
            self._go(self.time, not self.playing)
            return
        window = self._window()
        if self.frame == self.frames.last or (self.looping and self.frame == window[-1]):
            self.replay()
        else:
            self._confined = self.frame in window[:-1]
            self._go(self.time, play=True)

    def change_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + notches))])

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._go(self.time, self.playing)
        self.tuned.emit()

    def set_volume(self, percent: int) -> None:
        """Set the volume, with the sound on."""
        self.volume, self.muted = percent, False
        self._go(self.time, self.playing)
        self.tuned.emit()

    def toggle_loop(self) -> None:
        self.looping = not self.looping
        if self.looping and not (self.playing and self._confined):
            self.replay()
        self._plan()
        self.changed.emit()

    def toggle_mute(self) -> None:
        self.muted = not self.muted
        self._go(self.time, self.playing)

    def fit(self, room: Size) -> None:
        """The size, in device pixels, at which pictures will be painted."""
        self._room = (max(2, room[0]), max(2, room[1]))
        self._plan()

    def close(self) -> None:
        self.closed = True
        self._halt()
        for feed in filter(None, (self.feed, self._waiting, self._last)):
            feed.close(wait=True)
        self.feed = self._waiting = self._last = self._expected = None
        if self._vlc is not None:
            self._vlc.close()
            self._vlc = None

    def _close_the_last(self) -> None:
        if self._last is not None:
            self._last.close()
        self._last = None

    def _window(self) -> range:
        assert self.frames is not None
        return self.frames.within(*self.span) if self.span else range(self.frames.last + 1)

    def _stretch(self) -> range:
        """The frames that playing may show."""
        assert self.frames is not None
        return self._window() if self._confined else range(self.frames.last + 1)

    def _go(self, time: int, play: bool, stand_in: Picture | None = None) -> None:
        self._halt()
        self._stand_in = stand_in
        self.time, self.playing = max(0, time), play and self.feed is not None and not self.failure
        self.moved.emit()
        self._sync()

    def _halt(self) -> None:
        engine, self._running = self._running, None
        (engine or self.exact).stop()

    def _sync(self) -> None:
        feed, frames = self.feed, self.frames
        if feed is not None and frames is not None:
            self.time = min(self.time, max(frames.duration - 1, 0))
            self.playing = self.playing and frames.last > 0
            self._plan()
            if self._running is None:
                self.picture = feed.picture(self.frame) or self.picture
                numbers = range(self.frame, max(self.frame + 1, self._stretch().stop))
                run = Run(feed, frames, numbers, self.speed, self.muted, self._room, self.volume)
                if self.playing:
                    self._running, self._from_frame = self._engine(run), self.frame
                    self._plan()
                    self._running.start(run)
                elif feed.index is None and not self.settled:
                    self._engine(run).still(run)
        self.changed.emit()

    def _plan(self) -> None:
        if self.feed is None or self.frames is None or self._painting.isActive():
            return
        path, time = self._expected or (None, 0)
        jump = self.frames.at(time) if path == self.feed.path else None
        capacity, last = self.feed.capacity(self._room), self.frames.last
        if self.playing and (self._running or self.exact).uses_feed:
            stretch = self._stretch()
            again = stretch.start if self.looping else None
            plan = playing_plan(self.frame, stretch, last, self.speed, capacity, again, jump)
        elif self.playing:
            plan = Plan(tuple(dict.fromkeys((self._from_frame, self._stretch()[-1]))))
        else:
            plan = paused_plan(self.frame, last, capacity, jump)
        self.feed.follow(plan, self._room)
        if path is not None and path != self.feed.path and self.picture is not None:
            self._fetch_ahead(path, time)

    def _fetch_ahead(self, path: Path, time: int) -> None:
        if self._waiting is None or self._waiting.path != path:
            if self._waiting is not None:
                self._waiting.close()
            self._waiting = Feed(path, self._fed.emit)
        if index := self._waiting.index:
            self._waiting.follow(waiting_plan(index.frames.at(time), index.frames.last), self._room)

    def _on_fed(self) -> None:
        feed = self.feed
        if feed is None or self.failure:
            return
        if feed.failure is not None and not self._probing:
            self._probing = True
            vlc = self._vlc_engine() if isinstance(feed.failure, Undecodable) else None
            (vlc if vlc and feed.index is None else self.exact).probe(feed.path)
        elif self.frames is None and feed.index is not None:
            self._on_probed(feed.index.frames)
        elif self._running is not None:
            if not self._running.uses_feed and self.frame == self._from_frame:
                self.picture = feed.picture(self.frame) or self.picture
                self.changed.emit()
            self._plan()
            self._running.fed()
        elif feed.index is not None:
            self._plan()
            picture = feed.picture(self.frame)
            if picture is not None and picture is not self.picture:
                self.picture = picture
                self._plan()
                self.changed.emit()

    def _on_probed(self, frames: Frames | None) -> None:
        self.frames = frames
        if frames is None:
            self._halt()
            self.failure, self.playing, self.picture = (
                str(self.feed and self.feed.failure),
                False,
                None,
            )
        self.opened.emit()
        self._sync()

    def _on_shown(self, picture: Picture) -> None:
        if self.frames is None:
            return
        self.picture = picture
        if self.playing:
            start = min(self.time, self.frames.times[picture.number])
            self.time = max(self.time, self.frames.times[picture.number])
            self.played.emit(start, self.frames.end_of(picture.number))
            self._plan()
        self.changed.emit()

    def _on_ended(self) -> None:
        assert self.frames is not None
        if self.looping and len(self._window()) > 1:
            self.replay()
        else:
            self.seek(max(self.time, self.frames.times[self._stretch()[-1]]))

    def _engine(self, run: Run) -> Engine:
        vlc = self._vlc_engine() if self.prefers_vlc or run.feed.index is None else None
        return vlc if vlc and vlc.suits(run) else self.exact

    def _vlc_engine(self) -> Engine | None:
        if not self._vlc_tried:
            from capreview.gui.player.vlc_engine import VlcEngine
            from capreview.media.libvlc import LibVlc, NoVlc

            self._vlc_tried = True
            try:
                self._vlc = VlcEngine(self, LibVlc())
                self._listen_to(self._vlc)
            except NoVlc as cause:
                if self.prefers_vlc:
                    self.remarked.emit(f"{cause} Using the built-in player.")
        return self._vlc

    def _listen_to(self, engine: Engine) -> None:
        engine.shown.connect(self._on_shown)
        engine.ended.connect(self._on_ended)
        engine.probed.connect(self._on_probed)
        engine.remarked.connect(self.remarked)
