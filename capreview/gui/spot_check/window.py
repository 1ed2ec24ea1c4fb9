"""The spot-check window: each model a lane, under one playhead."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtGui import QDragEnterEvent, QDropEvent

from capreview.core.errors import BadValue
from capreview.core.model.camera import Camerawork
from capreview.core.model.caption import Caption, Window, fitted
from capreview.core.model.contradictions import contradictions
from capreview.core.model.flags import uncovered
from capreview.core.words import quoted
from capreview.gui.player.lanes import Block, Lane, event_lanes, warnings_of
from capreview.gui.player.stage import Stage
from capreview.gui.preferences import Preferences
from capreview.gui.shell.dropping import accept_files, dropped_files
from capreview.gui.shell.window import Shell
from capreview.gui.spot_check.panel import MOST_COLUMNS, CaptionPanel, ModelText
from capreview.gui.widgets.parts import STRETCH, ShortLabel, button, label
from capreview.review.spot_check import (
    Page,
    SpotCheck,
    doubt_on,
    flagged_caption,
    study_of,
    with_files,
)

SIDE_PERCENTS = (42, 56, 66)
"""The texts' share of the width, by the number of columns."""


def blocks_of(caption: Caption, duration: int | None, work: Camerawork | None) -> list[Block]:
    """The windows and the gaps, in time order and numbered so."""
    caption = fitted(caption, duration)
    flagged = zip(caption.windows, warnings_of(caption.windows, duration), strict=True)
    flagged_and_hinted = [
        (w, "; ".join(filter(None, [why, *_hints(w, work)]))) for w, why in flagged
    ]
    remark = "end inferred" if caption.inferred_ends else ""
    blocks = [
        Block(0, w.start, w.end, w.text, warning=why, remark=remark)
        for w, why in flagged_and_hinted
    ]
    for gap in uncovered(caption.windows, duration):
        blocks.append(
            Block(0, gap.start, gap.end, f"gap of {(gap.end - gap.start) / 1000:.1f} s", "gap")
        )
    return [replace(b, id=n) for n, b in enumerate(sorted(blocks, key=lambda block: block.start))]


def _hints(window: Window, work: Camerawork | None) -> list[str]:
    return contradictions(window, work) if work else []


class SpotWindow(Shell):
    """A clip, with each model's text in a column and its windows in a lane."""

    def __init__(
        self, check: SpotCheck, preferences: Preferences, engine: str | None = None
    ) -> None:
        super().__init__(preferences)
        self.stage = Stage(self, engine)
        self.player, self.picture = self.stage.player, self.stage.picture
        self.timeline = self.stage.timeline
        self.camera = self.stage.camera
        self.setAcceptDrops(True)
        self.panel = CaptionPanel(self.run)
        self.clip, self.place = ShortLabel("title"), label(role="muted")
        self._paging = [
            button("‹ Previous", lambda: self.run("previous_clip"), "quiet", "Previous clip"),
            button("Next ›", lambda: self.run("next_clip"), "quiet", "Next clip"),
            button("Next flagged", lambda: self.run("next_flagged"), "quiet", "Next flagged clip"),
        ]
        self._blocks: list[list[Block]] = []
        self._lane = self._number = 0
        self._selected: int | None = None
        more = button("Add captions…", lambda: self.run("add_captions"), "quiet")
        self.stage.set_side(self.panel, SIDE_PERCENTS[0])
        self.lay_out([self.clip, self.place, STRETCH, *self._paging, more], self.stage)
        self.offer(
            {
                "previous_window": lambda: self._move(-1),
                "next_window": lambda: self._move(1),
                "previous_clip": lambda: self._turn_to(self._number - 1),
                "next_clip": lambda: self._turn_to(self._number + 1),
                "next_model": lambda: self._show_lane(self._lane + 1),
                "next_flagged": self._next_flagged,
                "add_captions": self._choose_captions,
                "review_these": self._review,
            }
        )
        self.timeline.picked.connect(self._pick)
        self.panel.picked.connect(self._pick)
        self.show_check(check)
        self.player.opened.connect(self._show_page)
        self.player.changed.connect(self._follow_playhead)
        self.restyled.connect(self._show_page)
        self.camera.changed.connect(self._show_page)
        self.camera.want(True)

    @property
    def page(self) -> Page:
        return self.check.pages[self._number]

    def show_check(self, check: SpotCheck) -> None:
        self.check = check
        self.setWindowTitle(f"{check.target.resolve().name} · spot-check · capreview")
        for each in self._paging:
            each.setVisible(len(check.pages) > 1)
        most = max(len(page.captions) for page in check.pages)
        self.stage.share_width(SIDE_PERCENTS[max(1, min(most, MOST_COLUMNS)) - 1])
        self._turn_to(0)
        if check.warnings:
            self.footer.say(check.warnings[0], lasting=True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.attempt(lambda: self._add(dropped_files(event)))

    def _choose_captions(self) -> None:
        from PySide6.QtWidgets import QFileDialog

        start = str(self.check.target.absolute().parent)
        if names := QFileDialog.getOpenFileNames(self, "Caption files", start)[0]:
            self._add(list(map(Path, names)))

    def _add(self, files: list[Path]) -> None:
        self.footer.clear()
        self.show_check(with_files(self.check, files))

    def _turn_to(self, number: int) -> None:
        pages = self.check.pages
        if not 0 <= number < len(pages):
            return
        self._number, self._selected, self._blocks = number, None, []
        path: Path | None = self.page.path
        self.player.load(
            path, "" if path else f"The clip {quoted(self.page.clip)} has no file linked."
        )
        self.player.enter(None, play=False)
        self.player.expect(pages[number + 1].path if number + 1 < len(pages) else None, 0)
        self._show_page()

    def _show_page(self) -> None:
        frames, pages, key = self.player.frames, self.check.pages, self.keys.hint
        self._blocks = [
            blocks_of(c, frames.duration if frames else None, self.camera.work)
            for c in self.page.captions
        ]
        if frames and not self.check.warnings and (doubt := doubt_on(self.check, frames.duration)):
            self.footer.say(doubt, lasting=True)
        self.clip.setText(self.page.clip)
        self.place.setText(
            f"clip {self._number + 1:,} of {len(pages):,}" if len(pages) > 1 else "spot-check"
        )
        hints = [
            (key("play"), "play"),
            (f"{key('previous_window')}/{key('next_window')}", "window"),
        ]
        if len(self._blocks) > 1:
            hints.append((key("next_model"), "next model"))
        if len(pages) > 1:
            hints += [(key("next_clip"), "next clip"), (key("next_flagged"), "next flagged")]
        self.footer.show_hints(
            *hints, (key("review_these"), "review these"), (key("keys"), "all keys")
        )
        self._show_lane(self._lane, self._selected)

    def _show_lane(self, lane: int, selected: int | None = None) -> None:
        captions = self.page.captions
        self._lane = lane % max(1, len(captions))
        blocks = self._blocks[self._lane] if captions else []
        self._selected = selected if selected is not None and selected < len(blocks) else None
        work, texts = self.camera.work, []
        for caption, own in zip(captions, self._blocks, strict=True):
            whole = Window(0, work.duration if work else 0, caption.overview or "")
            texts.append(ModelText(caption, own, _hints(whole, work)))
        self.panel.show_texts(texts, self._lane)
        lanes = []
        for number, (caption, own) in enumerate(zip(captions, self._blocks, strict=True)):
            here = number == self._lane
            title = ("▸ " if here and len(captions) > 1 else "") + (caption.model or "unnamed")
            lanes.append(
                Lane(title, tuple(replace(b, selected=here and b.id == selected) for b in own))
            )
        lanes += event_lanes(captions[self._lane]) if captions else []
        self.timeline.show_lanes(lanes + self.camera.lanes())
        self._follow_playhead()

    def _under_playhead(self) -> list[Block]:
        if self._lane >= len(self._blocks):
            return []
        blocks = self._blocks[self._lane]
        if self._selected is not None and self.player.in_window:
            return [blocks[self._selected]]
        return [block for block in blocks if block.start <= self.player.time < block.end]

    def _follow_playhead(self) -> None:
        under = self._under_playhead()
        self.picture.show_text("\n".join(block.text for block in under if block.tone != "gap"))
        player = self.player
        self.panel.mark(player.time, self._selected if player.in_window else None, player.playing)

    def _pick(self, lane: int, block: int) -> None:
        self._show_lane(lane, block)
        chosen = self._blocks[lane][block]
        self.player.enter((chosen.first, chosen.last))

    def _move(self, count: int) -> None:
        blocks = self._blocks[self._lane] if self._blocks else []
        if self._selected is not None:
            place = self._selected + count
        else:
            place = next(
                (block.id for block in blocks if block.last > self.player.time), len(blocks) - 1
            )
        if 0 <= place < len(blocks):
            self._pick(self._lane, place)

    def _next_flagged(self) -> None:
        pages = self.check.pages
        for number in [*range(self._number + 1, len(pages)), *range(self._number)]:
            if (lane := flagged_caption(pages[number])) is not None:
                self._lane = lane
                self._turn_to(number)
                return
        raise BadValue("No other clip is flagged.")

    def _review(self) -> None:
        self.wants_review.emit(self.check.target if self.check.is_study else study_of(self.check))
