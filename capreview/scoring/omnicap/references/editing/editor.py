"""A person at work on a reference: the video and item in hand, and the steps to undo."""

import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from capreview.core.errors import BadValue, Refusal
from capreview.core.words import count
from capreview.formats.captions.structured import TRACKS, tracks_of
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.editing.fields import Slot, write_slot
from capreview.scoring.omnicap.references.editing.findings import Remark, remarks_on
from capreview.scoring.omnicap.references.editing.items import (
    ItemTrack,
    Spot,
    TrackEntry,
    entries,
    entry_at,
    entry_of,
    list_under,
    object_under,
)
from capreview.scoring.omnicap.references.editing.links import events_following
from capreview.scoring.omnicap.references.editing.pages import VideoPage
from capreview.scoring.omnicap.references.editing.saving import OpenReference
from capreview.scoring.omnicap.references.editing.timing import delete
from capreview.scoring.omnicap.references.record import CAPTION, CUTS, checkers, mark_checked

SECONDS_IN_A_STEP = 4
"""Typing is undone by the word that ends this much of it, and not by the letter."""
MOST_STEPS = 1000
RepairedWindow = Callable[[Record], Record | None]
"""It changes a caption, and may return the item to select."""


@dataclass(frozen=True, slots=True)
class Moment:
    """A video as it once was, with what was selected."""

    page: VideoPage
    record: Record
    spot: Spot | None


@dataclass(slots=True)
class _Typing:
    slot: Slot
    before: Record
    """Each key rewrites the field in this, so a mention that is rubbed out leaves no link."""
    since: float


class ReferenceEditor:
    """Every change goes through `change` or `type`, and either happens whole or not at all."""

    def __init__(self, reference: OpenReference, person: str) -> None:
        self.reference, self.person = reference, person
        self.listeners: list[Callable[[], None]] = []
        self.spot: Spot | None = None
        self.clip: Path | None = None
        self.why_no_clip = ""
        self._undo: list[Moment] = []
        self._redo: list[Moment] = []
        self._typing: _Typing | None = None
        self._remarks: tuple[Record | None, list[Remark]] = None, []
        reference.on_replaced = self._forget
        pages = reference.pages
        self.page = pages[0]
        self.go((reference.unsaved or [p for p in pages if not checkers(p.record)] or pages)[0])

    @property
    def caption(self) -> Record:
        return tracks_of(self.page.record.get(CAPTION))

    @property
    def entry(self) -> TrackEntry | None:
        """The selected item."""
        return entry_at(self.caption, self.spot)

    @property
    def remarks(self) -> list[Remark]:
        """What the rules find in this video as it is now."""
        if self._remarks[0] is not self.page.record:
            self._remarks = self.page.record, remarks_on(self.page.record, self.page.seconds)
        return self._remarks[1]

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
        every = [each.spot for each in entries(self.caption)]
        if spot is not None and spot not in every:
            above = [s for s in every if (s.track, s.shot) == (spot.track, spot.shot) and s < spot]
            spot = above[-1] if above else Spot(ItemTrack.SHOT, spot.shot)
        self.spot, self._typing = spot if spot in every else next(iter(every), None), None
        self._tell()

    def neighbour(self, way: int) -> Spot | None:
        """The item after or before the selected one."""
        every = [each.spot for each in entries(self.caption)]
        place = every.index(self.spot) + way if self.spot in every else 0
        return every[place] if 0 <= place < len(every) else None

    def change(self, change: RepairedWindow) -> None:
        """Make one step."""
        video, caption = _copied(self.page.record)
        with events_following(caption):
            chosen = change(caption)
        self._put(video, entry_of(caption, chosen).spot if chosen is not None else self.spot)

    def change_entry(self, change: Callable[[Record, TrackEntry], Record | None]) -> None:
        """Make one step on the selected item."""

        def on_the_entry(caption: Record) -> Record | None:
            if (entry := entry_at(caption, self.spot)) is None:
                raise BadValue("There is nothing here yet. Add something first.")
            if not isinstance(entry.value, dict) and change is not delete:
                raise BadValue("This is not an object. Delete it, and add one in its place.")
            return change(caption, entry)

        self.change(on_the_entry)

    def enter(self, slot: Slot, text: str) -> None:
        """Give a field of the selected item its whole value, as one step."""

        def write(caption: Record, entry: TrackEntry) -> Record:
            write_slot(caption, entry, slot, text)
            return entry.record

        self.change_entry(write)

    def type(self, slot: Slot, text: str) -> None:
        """A field's text after one more key."""
        now, typing = time.monotonic(), self._typing
        if typing is None or typing.slot != slot:
            typing = _Typing(slot, self.page.record, now)
            self._remember()
        elif now - typing.since > SECONDS_IN_A_STEP and not text[-1:].isalnum():
            typing.since = now
            self._remember()
        video, caption = _copied(typing.before)
        if (entry := entry_at(caption, self.spot)) is not None:
            write_slot(caption, entry, slot, text)
            self.page.record, self._typing = video, typing
            self._tell()

    def stop_typing(self) -> None:
        """The next key begins a new step."""
        if self._typing is not None:
            self._typing = None
            self._tell()

    def check_ready(self) -> None:
        """Raise unless the video can be marked as checked. Warnings are the person's to weigh."""
        if not entries(self.caption, ItemTrack.SHOT):
            raise BadValue("This video has no shot yet, so there is nothing to vouch for.")
        if errors := sum(each.is_error for each in self.remarks):
            raise BadValue(f"Mend {count(errors, 'error')} before you mark it as checked.")

    def mark_checked(self) -> None:
        """Say that this person has been through the video."""
        self.check_ready()
        video = self.page.with_length()
        mark_checked(video, self.person)
        self._put(video, self.spot)

    def undo(self) -> None:
        self._retrace(self._undo, self._redo, "undo")

    def redo(self) -> None:
        self._retrace(self._redo, self._undo, "redo")

    def _put(self, video: Record, spot: Spot | None) -> None:
        if video != self.page.record:
            shots = [
                each.record.get("time_range") for each in entries(_caption(video), ItemTrack.SHOT)
            ]
            before = [
                each.record.get("time_range") for each in entries(self.caption, ItemTrack.SHOT)
            ]
            if shots != before and video.get(CUTS):
                # The rules hold the shots to these, and the person at the footage knows better.
                video[CUTS] = deepcopy(shots)
            self._remember()
            self.page.record = video
        self.select(spot)

    def _remember(self) -> None:
        self._undo.append(Moment(self.page, self.page.record, self.spot))
        del self._undo[:-MOST_STEPS]
        self._redo.clear()

    def _retrace(self, source: list[Moment], other: list[Moment], verb: str) -> None:
        while source and source[-1].record == source[-1].page.record:
            same = source.pop()
            same.page.record = same.record if same.record is same.page.start else same.page.record
        if not source:
            raise BadValue(f"There is nothing to {verb}.")
        moment = source.pop()
        spot = self.spot if moment.page is self.page else moment.spot
        other.append(Moment(moment.page, moment.page.record, spot))
        moment.page.record = moment.record
        self.go(moment.page, moment.spot)

    def _forget(self, page: VideoPage) -> bool:
        """Undo must not take back someone else's work."""
        edited = any(each.page is page for each in self._undo)
        for steps in (self._undo, self._redo):
            steps[:] = [each for each in steps if each.page is not page]
        self._typing = None if page is self.page else self._typing
        return edited

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()


def _caption(video: Record) -> Record:
    return object_under(video, CAPTION)


def _copied(video: Record) -> tuple[Record, Record]:
    """A copy to change, and its caption, with three lists where they belong."""
    video = deepcopy(video)
    caption = _caption(video)
    caption.update(tracks_of(caption))
    for track in TRACKS:
        list_under(caption, track)
    return video, caption
