"""What the keys do to a reference's items."""

from collections.abc import Callable
from functools import partial

from capreview.core.errors import BadValue
from capreview.core.model.clock import clock
from capreview.core.words import count
from capreview.gui.home.naming import NameForm
from capreview.gui.player.stage import Stage
from capreview.gui.preferences import Preferences
from capreview.gui.reference.chooser import RowChooser
from capreview.gui.reference.form import ItemForm
from capreview.gui.reference.panel import ADDABLE
from capreview.gui.reference.status import ask_to_vouch
from capreview.gui.shell.footer import Footer
from capreview.gui.shell.window import Commands
from capreview.gui.widgets.dialogs import open_dialog
from capreview.scoring.omnicap.references.editing import entities, timing
from capreview.scoring.omnicap.references.editing.editor import ReferenceEditor
from capreview.scoring.omnicap.references.editing.fields import SEEN_AT, holds_the_words, naming_for
from capreview.scoring.omnicap.references.editing.findings import unfinished
from capreview.scoring.omnicap.references.editing.items import (
    EditedEntity,
    EditedEvent,
    EditedShot,
    ItemTrack,
    LinkedItem,
    Tracks,
)
from capreview.scoring.omnicap.references.values import ENTITY_TYPES, EVENT_TYPES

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

    def __init__(
        self,
        editor: ReferenceEditor,
        stage: Stage,
        form: ItemForm,
        *,
        footer: Footer,
        preferences: Preferences,
        key_of: Callable[[str], str],
    ) -> None:
        """`key_of` gives the key of an action, for messages."""
        self._editor, self._player, self._camera = editor, stage.player, stage.camera
        self._form, self._footer = form, footer
        self._preferences, self._key_of = preferences, key_of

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
        return self._editor.page.video.duration

    def _add(self, kind: str) -> None:
        at, duration = self._player.edge(), self._duration
        if kind in ENTITY_TYPES:
            self._editor.change(lambda tracks: entities.add_entity(tracks, kind, at))
        elif kind in EVENT_TYPES:
            self._editor.change(lambda tracks: timing.add_event(tracks, kind, at, duration))
        else:
            add = timing.add_shot if kind == "shot" else timing.add_subshot
            self._editor.change(lambda tracks: add(tracks, at, duration))
        self._form.begin_typing()

    def _add_another(self) -> None:
        item = self._editor.item
        if isinstance(item, LinkedItem):
            known = EVENT_TYPES if isinstance(item, EditedEvent) else ENTITY_TYPES
            self._add(item.kind if item.kind in known else known[0])
        else:
            self._add(item.track.noun if item else "shot")

    def _cut_into_shots(self) -> None:
        camera = self._camera
        if (work := camera.work) is None:
            waiting = camera.measuring or not (self._player.frames or self._player.failure)
            raise BadValue(
                "The cuts are being measured." if waiting else "The cuts could not be measured."
            )
        self._editor.change(lambda tracks: timing.cut_into_shots(tracks, work.cuts, work.duration))
        shots = count(len(self._editor.tracks.shots), "shot")
        self._footer.say(f"{shots}, by the measured cuts. Watch that each is one.", "good")

    def _retime(self, closing: bool, together: bool) -> None:
        item, edge = self._editor.item, self._player.edge(closing)
        if not isinstance(item, EditedEntity):
            self._editor.change_item(
                lambda tracks, own: timing.retime(
                    tracks, own, *timing.moved_edge(own, edge, closing), together
                )
            )
        elif item.kind == "scene":
            raise BadValue("A scene has no time of its own. Set the shots that it is in.")
        else:
            self._editor.enter(SEEN_AT, clock(self._player.edge()))

    def _split(self) -> None:
        item, field, words = self._editor.item, self._form.current, None
        if isinstance(item, EditedEntity):
            raise BadValue("An entity cannot be split. Add another, and mention that one.")
        if item and field and holds_the_words(item, field.slot):
            naming, before = naming_for(self._editor.tracks, field.slot), field.around_caret[0]
            words = naming.stored(before), naming.stored(field.toPlainText()[len(before) :])
        at = self._player.edge()
        self._editor.change_item(lambda tracks, own: timing.split(tracks, own, at, words))
        if not isinstance(item, EditedShot):
            self._form.begin_typing()

    def _merge(self) -> None:
        editor = self._editor
        if not isinstance(editor.item, EditedEntity):
            editor.change_item(timing.merge_with_next)
            return
        rows = [row for row in editor.outline if row.spot.track is ItemTrack.ENTITY]
        (own,) = (row for row in rows if row.spot == editor.spot)
        others = [row for row in rows if row is not own]
        if not others:
            raise BadValue("There is no other entity to merge it with.")
        question = f"“{own.title}” is the same as which entity? That one’s name and looks are kept."
        cells = [[(row.title, "text"), (row.text, "muted")] for row in others]
        video = editor.page.video

        def merge(chosen: int) -> None:
            if video is not editor.page.video:
                return
            into = others[chosen]
            editor.change_item(lambda tracks, _: _merged(tracks, own.spot.place, into.spot.place))
            self._footer.say(f"“{own.title}” is “{into.title}” everywhere.", "good")

        RowChooser(self._form.window(), question, cells, 0).ask(merge)

    def _delete(self) -> None:
        titles = [row.title for row in self._editor.outline if row.spot == self._editor.spot]
        self._editor.change_item(timing.delete)
        self._footer.say(f"Deleted: {titles[0]}. {self._key_of('undo')} brings it back.", "good")

    def _mark_checked(self) -> None:
        self._form.abandon()
        self._editor.check_ready()
        if left := unfinished(self._editor.remarks):
            key = self._key_of("next_finding")
            ask_to_vouch(self._form.window(), left, key, lambda: self._sign(left))
        else:
            self._sign(left)

    def _sign(self, left: str) -> None:
        """Mark the video as checked, once the person's name is known. `left` is what it lacks."""
        editor, preferences = self._editor, self._preferences

        def named() -> None:
            editor.person = preferences.reviewer = form.name
            preferences.save()
            self._sign(left)

        if not editor.person:
            form = NameForm(self._form.window(), preferences.reviewer, "Who checked this video?")
            open_dialog(form, named)
            return
        editor.mark_checked()
        despite = f", with {left}" if left else ""
        done = f"{editor.page.name} is checked by {editor.person}{despite}."
        pages = editor.reference.pages
        place = pages.index(editor.page)
        if waiting := [p for p in (*pages[place:], *pages[:place]) if not p.video.checkers]:
            editor.go(waiting[0])
        self._footer.say(done if waiting else f"{done} That was the last video.", "good")


def _merged(tracks: Tracks, place: int, into: int) -> EditedEntity:
    return entities.merge_entities(tracks, tracks.entities[place], tracks.entities[into])
