"""A player with each model's caption beside it, for any window that has clips to show."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from capreview.core.errors import BadValue
from capreview.core.words import quoted
from capreview.gui.player.lanes import Block, Lane, event_lanes
from capreview.gui.player.stage import Stage
from capreview.gui.shell.window import Commands, Shell
from capreview.gui.spot_check.column import ModelText, SentencePlace
from capreview.gui.spot_check.flags import blocks_of, flagged_blocks, overview_hints
from capreview.gui.spot_check.lone_marks import LoneMarks
from capreview.gui.spot_check.panel import CaptionPanel
from capreview.gui.widgets.parts import (
    STRETCH,
    Item,
    ShortLabel,
    button,
    column,
    framed,
    label,
    row,
)
from capreview.review.spot_check import Page

if TYPE_CHECKING:
    from capreview.gui.spot_check.clip_list import ClipList

SIDE_PERCENTS = (38, 46, 51)
"""The texts' share of the width: for one caption, for two, and for more."""
ROOM_FOR_ALL = 1120
"""In a narrower viewer, the texts make way for the list until a clip is picked."""


class CaptionViewer(QFrame):
    """Clips, each with its captions in columns and in lanes under one playhead.

    Put it in any `Shell`, lay out its `bar` above it, and call `show_pages`. It lends the window
    its keys while it is in view. It marks words that may be wrong, so it has no place at a desk.
    """

    turned = Signal()
    """Another clip is shown."""
    chose = Signal()
    """Another sentence is chosen, or none."""
    menu_wanted = Signal(QPoint)
    """The chosen sentence was right-clicked."""

    def __init__(self, shell: Shell, engine: str | None = None) -> None:
        super().__init__()
        self._shell = shell
        with shell.gathering() as self._commands:
            self.stage = Stage(shell, engine)
            shell.offer(self._own_commands())
        self.player, self.camera = self.stage.player, self.stage.camera
        self.panel = CaptionPanel()
        self.pages: Sequence[Page] = ()
        self.number = self.lane = 0
        """The places of the page that is shown, and of its current caption."""
        self.texts: list[ModelText] = []
        self.chosen: SentencePlace | None = None
        """A sentence of the current caption."""
        self.notes_on: Callable[[Page], list[str]] | None = None
        """The words of a clip's notes, for the list of clips, if the window keeps any."""
        self.clips: ClipList | None = None
        self._selected: int | None = None
        self._goes_to_flag = False
        self._noted: Mapping[str, frozenset[str]] = {}
        self._lone = LoneMarks(self.player)
        self.clip, self.place = ShortLabel("title"), label(role="muted")
        self._list_button = button(
            "All clips", self._run("clips"), "tool", "List and search the clips"
        )
        self._list_button.setCheckable(True)
        self.paging = [
            self._list_button,
            button("‹", self._run("previous_clip"), "tool", "Previous clip"),
            button("›", self._run("next_clip"), "tool", "Next clip"),
            button("Next flagged", self._run("next_flagged"), "tool", "Next flagged clip"),
        ]
        self.bar: list[Item] = [
            framed(row(*self.paging, spacing=4)),
            self.clip,
            self.place,
            STRETCH,
        ]
        self.stage.set_side(self.panel, SIDE_PERCENTS[0])
        self._box = row(self.stage, spacing=0)
        self._drawer: QFrame | None = None
        self.setLayout(self._box)
        self._connect()
        self.camera.want(True)

    @property
    def page(self) -> Page:
        return self.pages[self.number]

    @property
    def is_whole(self) -> bool:
        """Whether the lone words, if any are to come, have been found."""
        return self._lone.found is not None

    def show_pages(self, pages: Sequence[Page], number: int = 0) -> None:
        """Show these clips, of which there must be at least one, starting at `number`."""
        self.pages = pages
        for each in self.paging:
            each.setHidden(len(pages) < 2)
        most = max(len(page.captions) for page in pages)
        self.stage.share_width(SIDE_PERCENTS[max(1, min(most, len(SIDE_PERCENTS))) - 1])
        if self.clips is not None:
            self.clips.show_pages(pages)
            self._show_list(self._list_button.isChecked() and len(pages) > 1)
        self.turn_to(number)

    def turn_to(self, number: int, lane: int | None = None) -> None:
        """Show a page, and make one of its captions the current one."""
        pages = self.pages
        if not 0 <= number < len(pages):
            return
        self.number, self.lane = number, self.lane if lane is None else lane
        self.texts, self._selected, self.chosen, self._noted = [], None, None, {}
        self._goes_to_flag = False
        self._lone.want(self.page.captions)
        path = self.page.path
        self.player.load(
            path, "" if path else f"The clip {quoted(self.page.clip)} has no file linked."
        )
        self.player.enter(None, play=False)
        self.player.expect(pages[number + 1].path if number + 1 < len(pages) else None, 0)
        self.clip.setText(self.page.clip)
        self.place.setText(f"{number + 1:,} of {len(pages):,}" if len(pages) > 1 else "")
        if self.clips is not None:
            self.clips.point_to(number)
        self._show_page()
        self.turned.emit()
        self.chose.emit()

    def page_with(
        self, back: Callable[[], object], on: Callable[[], object], search: Callable[[], object]
    ) -> None:
        """For a window that has its own list, and shows one clip at a time. Call before showing."""
        own = {"previous_clip": back, "next_clip": on, "clips": search}
        self._commands = {n: c for n, c in self._commands.items() if n != "next_flagged"} | own

    def show_noted(self, noted: Mapping[str, frozenset[str]]) -> None:
        """Put a badge after these sentences, which are given by model."""
        if noted != self._noted:
            self._noted = noted
            self._show_page()

    def choose(self, lane: int, sentence: SentencePlace | None) -> None:
        """Choose a sentence, and have the playhead inside its window if it has one."""
        block = sentence.block if sentence else None
        self._show_lane(lane, block, sentence)
        if block is not None:
            window = self.texts[lane].blocks[block]
            if not window.first <= self.player.time < window.last:
                self.player.enter((window.first, window.last), play=False)
            self.player.reshape((window.first, window.last))

    def leave(self) -> None:
        """Step back from whatever is open: the full screen, a field, a sentence or the list."""
        if self.stage.filling_screen:
            self.stage.fill_screen(False)
        elif self.chosen and not self._shell.typing:
            self._show_lane(self.lane, self._selected)
        else:
            self._show_list(False)

    def showEvent(self, event: QShowEvent) -> None:
        self._shell.lend(self._commands, in_view=True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self._shell.isVisible():
            self._shell.lend(self._commands, in_view=False)
            self.player.seek(self.player.time)

    def _own_commands(self) -> Commands:
        return {
            "previous_window": lambda: self._move(-1),
            "next_window": lambda: self._move(1),
            "previous_clip": lambda: self.turn_to(self.number - 1),
            "next_clip": lambda: self.turn_to(self.number + 1),
            "next_model": lambda: self._show_lane(self.lane + 1),
            "next_flagged": self._next_flagged,
            "next_sentence": lambda: self._step_sentence(1),
            "previous_sentence": lambda: self._step_sentence(-1),
            "clips": self._toggle_list,
            "lone_words": lambda: self.panel.lone.toggle(),
            "leave": self.leave,
        }

    def _run(self, name: str) -> Callable[[], None]:
        return lambda: self._shell.attempt(self._commands[name])

    def _connect(self) -> None:
        self.stage.timeline.picked.connect(self._pick)
        self.panel.clicked.connect(self._on_clicked)
        self.panel.menu_wanted.connect(self._on_menu)
        self.panel.lone.toggled.connect(self._show_page)
        self.player.opened.connect(self._show_page)
        self.player.changed.connect(self._follow_playhead)
        self.camera.changed.connect(self._show_page)
        self._lone.changed.connect(self._show_page)
        self._shell.restyled.connect(self._restyle)
        self._shell.closed.connect(self._stop)

    def _stop(self) -> None:
        self._lone.stop()
        if self.clips is not None:
            self.clips.stop()

    def _restyle(self) -> None:
        if self.clips is not None and self._drawer is not None:
            self.clips.restyle()
            self._drawer.setVisible(self._list_button.isChecked() and not self.stage.filling_screen)
        self._show_page()

    def _show_page(self) -> None:
        if not self.pages:
            return
        frames, work = self.player.frames, self.camera.work
        lone = self._lone.found if self.panel.lone.isChecked() else None
        before, self.texts = (
            self.texts,
            [
                ModelText(
                    caption,
                    blocks=blocks_of(caption, frames.duration if frames else None, work),
                    hints=overview_hints(caption, work),
                    lone=lone[place] if lone else {},
                    noted=self._noted.get(caption.model or "", frozenset()),
                )
                for place, caption in enumerate(self.page.captions)
            ],
        )
        if self._lone.found is not None:
            self.panel.lone.setVisible(any(self._lone.found))
        # Once the clip's length is known there may be a new gap, which numbers the blocks anew.
        if [len(text.blocks) for text in before] == [len(text.blocks) for text in self.texts]:
            self._show_lane(self.lane, self._selected, self.chosen)
        else:
            self._show_lane(self.lane)
        if self._goes_to_flag and (frames or self.player.failure):
            self._goes_to_flag = False
            for block in flagged_blocks(self._blocks())[:1]:
                self._pick(self.lane, block.id, play=False)

    def _show_lane(
        self, lane: int, selected: int | None = None, chosen: SentencePlace | None = None
    ) -> None:
        texts, before = self.texts, (self.lane, self.chosen)
        self.lane, self._selected, self.chosen = lane % max(1, len(texts)), selected, chosen
        self.panel.show_texts(texts, self.lane)
        lanes = []
        for number, text in enumerate(texts):
            here = number == self.lane
            title = ("▸ " if here and len(texts) > 1 else "") + (text.caption.model or "unnamed")
            blocks = (replace(b, selected=here and b.id == selected) for b in text.blocks)
            lanes.append(Lane(title, tuple(blocks)))
        lanes += event_lanes(texts[self.lane].caption) if texts else []
        self.stage.timeline.show_lanes(lanes + self.camera.lanes())
        self._follow_playhead()
        if before != (self.lane, chosen):
            self.chose.emit()

    def _blocks(self) -> Sequence[Block]:
        return self.texts[self.lane].blocks if self.texts else ()

    def _follow_playhead(self) -> None:
        if self.pages and len(self.texts) != len(self.page.captions):
            return  # The page is being turned.
        blocks, time = self._blocks(), self.player.time
        selected = self._selected if self.player.in_window else None
        under = [
            b for b in blocks if (b.start <= time < b.end if selected is None else b.id == selected)
        ]
        self.stage.picture.show_text("\n".join(b.text for b in under if b.tone != "gap"))
        self.panel.mark(time, selected, self.chosen)

    def _pick(
        self, lane: int, block: int, sentence: SentencePlace | None = None, play: bool = True
    ) -> None:
        self._show_lane(lane, block, sentence)
        self.stage.reveal_selected()
        window = self.texts[lane].blocks[block]
        self.player.enter((window.first, window.last), play)

    def _on_clicked(self, lane: int, block: int | None, sentence: SentencePlace | None) -> None:
        """A second click on a sentence lets go of it."""
        self._shell.take_keys()
        sentence = None if (lane, sentence) == (self.lane, self.chosen) else sentence
        if block is None:
            self._show_lane(lane, chosen=sentence)
        else:
            self._pick(lane, block, sentence)

    def _on_menu(self, lane: int, sentence: SentencePlace, point: QPoint) -> None:
        self.choose(lane, sentence)
        self.menu_wanted.emit(point)

    def _move(self, count: int) -> None:
        blocks = self._blocks()
        if self._selected is not None:
            place = self._selected + count
        else:
            place = next((b.id for b in blocks if b.last > self.player.time), len(blocks) - 1)
        if 0 <= place < len(blocks):
            self._pick(self.lane, place)

    def _step_sentence(self, way: int) -> None:
        self._shell.take_keys()
        if sentences := self.texts[self.lane].sentences() if self.texts else []:
            if self.chosen in sentences:
                place = sentences.index(self.chosen) + way
            else:
                own = (n for n, each in enumerate(sentences) if each.block == self._selected)
                place = next(own, 0) if way > 0 else -1
            self.choose(self.lane, sentences[place % len(sentences)])

    def _next_flagged(self) -> None:
        from capreview.gui.shell.jobs import on_thread
        from capreview.gui.shell.waiting import query
        from capreview.review.spotting.flagged import next_flagged
        from capreview.study.worker import tell_progress

        def turn(found: tuple[int, int] | None) -> None:
            if found is None:
                raise BadValue(
                    "No other clip has a flag. That says nothing of the captions’ words."
                )
            self.turn_to(*found)
            self._goes_to_flag = True
            self._show_page()

        job = on_thread(next_flagged, self.pages, self.number, tell_progress)
        query(self, job, turn, title="Looking for the next flag")

    def _toggle_list(self) -> None:
        """The key opens the list or goes back to its search, and the button opens or closes it."""
        is_open = self._drawer is not None and not self._drawer.isHidden()
        by_key = self._list_button.isChecked() == is_open
        self._show_list(len(self.pages) > 1 and (by_key or not is_open))

    def _show_list(self, wanted: bool) -> None:
        self._list_button.setChecked(wanted)
        if wanted and self.clips is None:
            self._make_list()
        if wanted:
            self.stage.fill_screen(False)
        if self._drawer is not None:
            crowded = wanted and self.width() < ROOM_FOR_ALL
            self.panel.setHidden(crowded or self.stage.filling_screen)
            self.stage.divider.refresh()  # Or the window grows to hold what is now hidden.
            self._drawer.setVisible(wanted)
        if wanted and self.clips is not None:
            self.clips.field.setFocus()
            self.clips.field.selectAll()
        else:
            self._shell.take_keys()

    def _end_search(self) -> None:
        self._shell.take_keys()
        if self.panel.isHidden():
            self._show_list(False)

    def _make_list(self) -> None:
        from capreview.gui.spot_check.clip_list import ClipList

        clips = self.clips = ClipList(self.notes_on)
        self._drawer = framed(margins := column(clips))
        margins.setContentsMargins(10, 8, 0, 8)
        self._box.insertWidget(0, self._drawer)
        self._box.setStretch(1, 1)
        clips.show_pages(self.pages)
        clips.point_to(self.number)
        clips.picked.connect(lambda n: None if n == self.number else self.turn_to(n))
        clips.finished.connect(self._end_search)
        self._shell.listen_to(clips.field)
