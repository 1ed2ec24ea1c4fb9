"""What the keys do to a reference's items."""

from functools import partial
from typing import TYPE_CHECKING

from capreview.core.errors import BadValue
from capreview.core.model.clock import clock
from capreview.core.words import count
from capreview.formats.parsing.json_text import Record
from capreview.gui.home.naming import NameForm
from capreview.gui.reference.chooser import RowChooser
from capreview.gui.reference.panel import ADDABLE
from capreview.gui.shell.window import Commands
from capreview.gui.widgets.dialogs import converse
from capreview.scoring.omnicap.references.editing import entities, timing
from capreview.scoring.omnicap.references.editing.fields import SEEN_AT, naming_for
from capreview.scoring.omnicap.references.editing.items import (
    ItemTrack,
    Spot,
    TrackEntry,
    entries,
    entry_at,
)
from capreview.scoring.omnicap.references.record import checkers, duration_of
from capreview.scoring.omnicap.references.values import ENTITY_TYPES, EVENT_TYPES

if TYPE_CHECKING:
    from capreview.gui.reference.window import ReferenceWindow

LABELS = {
    "confirm": "Finish the field, or go on to the next item",
    "edit": "Edit the item",
    "leave": "Leave the field",
    "next_sentence": "Next field, or next lane",
    "previous_sentence": "Previous field, or previous lane",
    "previous_window": "Previous item",
    "next_window": "Next item",
    "queue": "Find a video",
    "replay": "Replay this item",
    "loop": "Loop this item",
    "set_start": "Start the item at the playhead",
    "set_end": "End the item at the playhead",
    "merge": "Merge with the next, or with another entity",
    "insert": "Add another of this kind",
    "delete": "Delete the item",
    "guide": "Guide",
}
"""The desk's actions, in this window's words."""


class ItemCommands:
    """The commands that change a video."""

    def __init__(self, window: "ReferenceWindow") -> None:
        self._window, self._editor, self._player = window, window.editor, window.player

    def commands(self) -> Commands:
        return {
            **{f"add_{kind}": partial(self._add, kind) for kind in ADDABLE},
            "insert": self._add_another,
            "cut_into_shots": self._cut_into_shots,
            "set_start": partial(self._retime, closing=False, together=False),
            "set_end": partial(self._retime, closing=True, together=False),
            "move_start": partial(self._retime, closing=False, together=True),
            "move_end": partial(self._retime, closing=True, together=True),
            "split": self._split,
            "merge": self._merge,
            "delete": self._delete,
            "mark_checked": self._mark_checked,
        }

    @property
    def _duration(self) -> int:
        if frames := self._player.frames:
            return frames.duration
        return round(1000 * (duration_of(self._editor.page.record) or 0))

    def _add(self, kind: str) -> None:
        at, duration = self._player.edge(), self._duration
        if kind in ENTITY_TYPES:
            self._editor.change(lambda caption: entities.add_entity(caption, kind, at))
        elif kind in EVENT_TYPES:
            self._editor.change(lambda caption: timing.add_event(caption, kind, at, duration))
        else:
            add = timing.add_shot if kind == "shot" else timing.add_subshot
            self._editor.change(lambda caption: add(caption, at, duration))
        self._window.begin_typing()

    def _add_another(self) -> None:
        entry = self._editor.entry
        if entry is None or entry.track in (ItemTrack.SHOT, ItemTrack.SUBSHOT):
            self._add(entry.track.noun if entry else "shot")
        else:
            known = EVENT_TYPES if entry.track is ItemTrack.EVENT else ENTITY_TYPES
            self._add(entry.type if entry.type in known else known[0])

    def _cut_into_shots(self) -> None:
        camera = self._window.stage.camera
        if (work := camera.work) is None:
            waiting = camera.measuring or not (self._player.frames or self._player.failure)
            raise BadValue(
                "The cuts are being measured." if waiting else "The cuts could not be measured."
            )
        self._editor.change(
            lambda caption: timing.cut_into_shots(caption, work.cuts, work.duration)
        )
        shots = count(len(entries(self._editor.caption, ItemTrack.SHOT)), "shot")
        self._window.footer.say(f"{shots}, by the measured cuts. Watch that each is one.", "good")

    def _retime(self, closing: bool, together: bool) -> None:
        entry, edge = self._editor.entry, self._player.edge(closing)
        if entry is None or entry.track is not ItemTrack.ENTITY:
            self._editor.change_entry(
                lambda caption, own: timing.retime(
                    caption, own, *timing.moved_edge(own, edge, closing), together
                )
            )
        elif entry.type == "scene":
            raise BadValue("A scene has no time of its own. Set the shots that it is in.")
        else:
            self._editor.enter(SEEN_AT, clock(self._player.edge()))

    def _split(self) -> None:
        field, words = self._window.form.current, None
        if (entry := self._editor.entry) and entry.track is ItemTrack.ENTITY:
            raise BadValue("An entity cannot be split. Add another, and mention that one.")
        if entry and field and field.slot.path[-1:] == (timing.words_key(entry),):
            stored, before = (
                naming_for(self._editor.caption, field.slot).stored,
                field.around_caret[0],
            )
            words = stored(before), stored(field.toPlainText()[len(before) :])
        at = self._player.edge()
        self._editor.change_entry(lambda caption, own: timing.split(caption, own, at, words))
        if (entry := self._editor.entry) and entry.track is not ItemTrack.SHOT:
            self._window.begin_typing()

    def _merge(self) -> None:
        editor, rows = self._editor, self._window.rows
        if editor.spot is None or editor.spot.track is not ItemTrack.ENTITY:
            editor.change_entry(timing.merge_with_next)
            return
        (own,) = (row for row in rows if row.spot == editor.spot)
        others = [row for row in rows if row.spot.track is ItemTrack.ENTITY and row is not own]
        if not others:
            raise BadValue("There is no other entity to merge it with.")
        question = f"“{own.title}” is the same as which entity? That one’s name and looks are kept."
        cells = [[(row.title, "text"), (row.text, "muted")] for row in others]
        record = editor.page.record
        chosen = RowChooser(self._window, question, cells, 0).ask()
        if chosen is not None and record is editor.page.record:
            editor.change_entry(partial(_merge_entities, others[chosen].spot))
            self._window.footer.say(
                f"“{own.title}” is “{others[chosen].title}” everywhere.", "good"
            )

    def _delete(self) -> None:
        window = self._window
        titles = [row.title for row in window.rows if row.spot == self._editor.spot]
        self._editor.change_entry(timing.delete)
        window.footer.say(
            f"Deleted: {titles[0]}. {window.keys.hint('undo')} brings it back.", "good"
        )

    def _mark_checked(self) -> None:
        window, editor = self._window, self._editor
        window.form.abandon()
        editor.check_ready()
        if not editor.person:
            form = NameForm(window, window.preferences.reviewer, "Who checked this video?")
            if not converse(form):
                return
            editor.person = window.preferences.reviewer = form.name
            window.preferences.save()
        editor.mark_checked()
        left = f", with {count(len(editor.remarks), 'warning')}" if editor.remarks else ""
        done = f"{editor.page.name} is checked by {editor.person}{left}."
        pages = editor.reference.pages
        place = pages.index(editor.page)
        if waiting := [p for p in (*pages[place:], *pages[:place]) if not checkers(p.record)]:
            editor.go(waiting[0])
        window.footer.say(done if waiting else f"{done} That was the last video.", "good")


def _merge_entities(into: Spot, caption: Record, entry: TrackEntry) -> Record:
    other = entry_at(caption, into)
    assert other is not None
    return entities.merge_entities(caption, entry, other)
