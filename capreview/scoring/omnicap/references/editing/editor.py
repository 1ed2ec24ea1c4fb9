"""A person at work on a reference: the video and item in hand, and the steps to undo."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from capreview.core.errors import BadValue, Refusal
from capreview.core.undo import UndoStack
from capreview.core.words import count
from capreview.scoring.omnicap.references.editing.fields import Slot, write_slot
from capreview.scoring.omnicap.references.editing.findings import Remark, remarks_on
from capreview.scoring.omnicap.references.editing.items import ItemTrack, Spot, TrackItem, Tracks
from capreview.scoring.omnicap.references.editing.links import events_following
from capreview.scoring.omnicap.references.editing.outline import OutlineRow, outline_of
from capreview.scoring.omnicap.references.editing.pages import VideoPage
from capreview.scoring.omnicap.references.editing.saving import OpenReference
from capreview.scoring.omnicap.references.editing.timing import delete
from capreview.scoring.omnicap.references.editing.video import EditedVideo

SECONDS_IN_A_STEP = 4
"""Typing is undone by the word that ends this much of it, and not by the letter."""


@dataclass(frozen=True, slots=True)
class Moment:
    """A version of a video, with the item that was selected in it."""

    video: EditedVideo
    spot: Spot | None


@dataclass(frozen=True, slots=True)
class ReferenceStep:
    """One change that undo takes back."""

    page: VideoPage
    before: Moment
    after: Moment


@dataclass(slots=True)
class _Typing:
    slot: Slot
    before: EditedVideo
    """Each key rewrites the field in this, so a mention that is rubbed out leaves no link."""
    since: float
    step: ReferenceStep | None = None
    """The undo step that the next key joins."""


class ReferenceEditor:
    """Every change goes through `change` or `type`, and either happens whole or not at all."""

    def __init__(self, reference: OpenReference, person: str) -> None:
        self.reference, self.person = reference, person
        self.listeners: list[Callable[[], None]] = []
        self.spot: Spot | None = None
        self.clip: Path | None = None
        self.why_no_clip = ""
        self.finding: Remark | None = None
        """The finding that was last gone to."""
        self._steps: UndoStack[ReferenceStep] = UndoStack()
        self._typing: _Typing | None = None
        self._remarks: tuple[EditedVideo | None, list[Remark]] = None, []
        self._outline: tuple[EditedVideo | None, list[OutlineRow]] = None, []
        reference.on_replaced = self._forget
        pages = reference.pages
        self.page = pages[0]
        self.go((reference.unsaved or [p for p in pages if not p.video.checkers] or pages)[0])

    @property
    def tracks(self) -> Tracks:
        """The open video's items, only to read."""
        return self.page.video.tracks

    @property
    def item(self) -> TrackItem | None:
        """The selected item."""
        return self.tracks.at(self.spot)

    @property
    def remarks(self) -> list[Remark]:
        """What the rules find in this video as it is now."""
        if self._remarks[0] is not self.page.video:
            self._remarks = self.page.video, remarks_on(self.page.video, self.page.seconds)
        return self._remarks[1]

    @property
    def outline(self) -> list[OutlineRow]:
        """A row for each item of this video as it is now."""
        if self._outline[0] is not self.page.video:
            self._outline = self.page.video, outline_of(self.tracks)
        return self._outline[1]

    @property
    def typing(self) -> bool:
        """Whether the latest change was a key typed in a field."""
        return self._typing is not None

    def go(self, page: VideoPage, spot: Spot | None = None) -> None:
        """Open a video, at this item or its first."""
        self.page, self.clip, self.why_no_clip = page, None, ""
        try:
            self.clip = self.reference.clips.find(page.name)
        except Refusal as refusal:
            self.why_no_clip = str(refusal)
        # The player says why a clip cannot be read.
        with suppress(Refusal):
            if self.clip is not None:
                page.measure(self.clip)
        self.select(spot)

    def turn(self, way: int) -> None:
        """Open the next or the previous video."""
        pages = self.reference.pages
        place = pages.index(self.page) + way
        if not 0 <= place < len(pages):
            raise BadValue(f"This is the {'last' if way > 0 else 'first'} video.")
        self.go(pages[place])

    def select(self, spot: Spot | None) -> None:
        """Select this item, or if it is gone the nearest above it."""
        every = list(self.tracks.by_spot())
        if spot is not None and spot not in every:
            above = [s for s in every if (s.track, s.shot) == (spot.track, spot.shot) and s < spot]
            spot = above[-1] if above else Spot(ItemTrack.SHOT, spot.shot)
        self.spot, self._typing = spot if spot in every else next(iter(every), None), None
        self._tell()

    def neighbour(self, way: int) -> Spot | None:
        """The item after or before the selected one."""
        every = list(self.tracks.by_spot())
        place = every.index(self.spot) + way if self.spot in every else 0
        return every[place] if 0 <= place < len(every) else None

    def change(self, change: Callable[[Tracks], TrackItem | None]) -> None:
        """Change the video's items, as one step. `change` may return the item to select."""
        tracks = self.page.video.tracks_to_change()
        with events_following(tracks):
            chosen = change(tracks)
        spot = self.spot if chosen is None else tracks.spot_of(chosen)
        self._put(self.page.video.with_tracks(tracks), spot)

    def change_item(self, change: Callable[[Tracks, TrackItem], TrackItem | None]) -> None:
        """Change the selected item, as one step."""

        def on_the_item(tracks: Tracks) -> TrackItem | None:
            if (item := tracks.at(self.spot)) is None:
                raise BadValue("There is nothing here yet. Add something first.")
            if item.is_broken and change is not delete:
                raise BadValue("This is not an object. Delete it, and add one in its place.")
            return change(tracks, item)

        self.change(on_the_item)

    def enter(self, slot: Slot, text: str) -> None:
        """Give a field of the selected item its whole value, as one step."""

        def write(tracks: Tracks, item: TrackItem) -> TrackItem:
            write_slot(tracks, item, slot, text)
            return item

        self.change_item(write)

    def type(self, slot: Slot, text: str) -> None:
        """Take a field's text after one more key."""
        now, typing = time.monotonic(), self._typing
        if typing is None or typing.slot != slot:
            typing = _Typing(slot, self.page.video, now)
        elif now - typing.since > SECONDS_IN_A_STEP and not text[-1:].isalnum():
            typing.since, typing.step = now, None
        tracks = typing.before.tracks_to_change()
        if (item := tracks.at(self.spot)) is None:
            return
        write_slot(tracks, item, slot, text)
        video = typing.before.with_tracks(tracks)
        if typing.step:
            self._steps.drop_latest()
            self.page.video = typing.step.before.video
        typing.step, self._typing = self._record(video, self.spot), typing
        self._tell()

    def stop_typing(self) -> None:
        """The next key begins a new step."""
        if self._typing is not None:
            self._typing = None
            self._tell()

    def check_ready(self) -> None:
        """Raise unless the video can be marked as checked. Warnings are the person's to weigh."""
        if not self.tracks.shots:
            raise BadValue("This video has no shot yet, so there is nothing to vouch for.")
        if errors := sum(each.is_error for each in self.remarks):
            raise BadValue(f"Mend {count(errors, 'error')} before you mark it as checked.")

    def mark_checked(self) -> None:
        """Say that this person has been through the video."""
        self.check_ready()
        self._put(self.page.video.with_length(self.page.seconds).checked_by(self.person), self.spot)

    def undo(self) -> None:
        """Take back the latest step, and go to its video and item."""
        if (step := self._steps.to_undo) is None:
            raise BadValue("There is nothing to undo.")
        self._steps.mark_undone()
        self._restore(step.page, step.before)

    def redo(self) -> None:
        """Make again the step that was last taken back."""
        if (step := self._steps.to_redo) is None:
            raise BadValue("There is nothing to redo.")
        self._steps.mark_redone()
        self._restore(step.page, step.after)

    def _put(self, video: EditedVideo, spot: Spot | None) -> None:
        self._record(video, spot)
        self.select(spot)

    def _record(self, video: EditedVideo, spot: Spot | None) -> ReferenceStep | None:
        """Make this the open video's version, as a step, unless nothing has changed."""
        if video == self.page.video:
            return None
        step = ReferenceStep(self.page, Moment(self.page.video, self.spot), Moment(video, spot))
        self._steps.record(step)
        self.page.video = video
        return step

    def _restore(self, page: VideoPage, moment: Moment) -> None:
        page.video = moment.video
        self.go(page, moment.spot)

    def _forget(self, page: VideoPage) -> bool:
        """Drop a video's steps, lest undo take back another's work. Returns whether it had any."""
        if page is self.page:
            self._typing = None
        return self._steps.forget(lambda step: step.page is page)

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()
