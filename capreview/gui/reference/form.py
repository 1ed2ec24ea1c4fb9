"""The selected item's fields."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from capreview.core.errors import BadValue
from capreview.gui.reference.field import SlotField, SuggestionList
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import column, framed, label, set_tone, tip, yielding
from capreview.scoring.omnicap.references.editing.editor import ReferenceEditor
from capreview.scoring.omnicap.references.editing.entities import add_entity
from capreview.scoring.omnicap.references.editing.fields import (
    Holds,
    Slot,
    naming_for,
    read_slot,
    slots_of,
)
from capreview.scoring.omnicap.references.editing.items import Spot, Tracks
from capreview.scoring.omnicap.references.editing.names import Naming
from capreview.scoring.omnicap.references.editing.suggestions import offer_at

COLUMNS = 20
"""So that a line of four fields or of five fills the width."""
_NAMING = (Holds.PROSE, Holds.SPEAKER, Holds.ENTITIES, Holds.EVENTS)


class ItemForm(QFrame):
    """Words count at each key. A time, type or id counts when its field is left."""

    focus_moved = Signal()
    needed = Signal()
    """Typing is about to begin, so the form must be in view."""

    def __init__(self, shell: Shell, editor: ReferenceEditor, playhead: Callable[[], int]) -> None:
        super().__init__()
        self._shell, self._editor = shell, editor
        self._playhead = playhead
        self.suggestions = SuggestionList(shell)
        self.suggestions.itemClicked.connect(lambda _: shell.attempt(self.take_suggestion))
        self.fields: list[SlotField] = []
        self._made: dict[Slot, tuple[QFrame, QLabel, SlotField]] = {}
        self._showing: tuple[object, Spot | None] = None, None
        self._entering = False
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        for place in range(COLUMNS):
            self._grid.setColumnStretch(place, 1)

    @property
    def current(self) -> SlotField | None:
        """The field that has the keys."""
        return next((each for each in self.fields if each is self._shell.focusWidget()), None)

    def refresh(self) -> None:
        """Show the selected item. What is being typed is left as it is."""
        editor, item = self._editor, self._editor.item
        slots = slots_of(item) if item else []
        moved, self._showing = (
            self._showing != (editor.page, editor.spot),
            (editor.page, editor.spot),
        )
        if (current := self.current) and (
            (moved and not self._entering) or current.slot not in slots
        ):
            current.document().setModified(False)
            self._shell.take_keys()
        if slots != [each.slot for each in self.fields]:
            self._lay_out(slots)
        for field in self.fields:
            assert item is not None
            slot = field.slot
            half_typed = editor.typing if slot.is_live else field.document().isModified()
            if not (field is self.current and half_typed):
                naming = naming_for(editor.tracks, slot) if slot.holds in _NAMING else None
                field.show_text(read_slot(editor.tracks, item, slot), naming)
            own = [r for r in editor.remarks if r.spot == editor.spot and r.slot == slot]
            faulty = any(each.is_fault for each in own)
            title = self._made[slot][1]
            title.setText(f"⚠ {slot.label}" if faulty else slot.label)
            title.setToolTip(tip("\n".join(f"{each.cause} {each.advice}" for each in own)))
            set_tone(title, "ask" if faulty else "")

    def begin_typing(self) -> None:
        """Open the field of the finding that was gone to, or else the first."""
        if not self.fields:
            raise BadValue("This cannot be edited. Add an item, or select another.")
        self.needed.emit()
        finding = self._editor.finding
        self.open(finding.slot if finding and finding.spot == self._editor.spot else None)

    def open(self, slot: Slot | None = None) -> None:
        """Give the keys to this field, or to the first. A short value is selected, to type over."""
        field = next((each for each in self.fields if each.slot == slot), self.fields[0])
        field.setFocus()
        field.moveCursor(QTextCursor.MoveOperation.End)
        if field.slot.choices or field.slot.holds is Holds.SPEAKER or not field.slot.is_live:
            field.selectAll()
        self._suggest(field)
        self.focus_moved.emit()

    def step(self, way: int) -> None:
        """Go round to the next or the previous field."""
        if field := self.current:
            self.open(self.fields[(self.fields.index(field) + way) % len(self.fields)].slot)

    def commit(self, field: SlotField | None = None) -> None:
        """Take a time, type or id that has been typed. Raises if it is not one."""
        field = field or self.current
        if field and not field.slot.is_live and field.document().isModified():
            self._enter(field)
            field.document().setModified(False)
            self.refresh()

    def finish(self) -> None:
        """Take the field as it reads, which also mends an id or time that was badly spelt."""
        if field := self.current:
            if field.toPlainText() or field.slot.is_live:
                self._enter(field)
            else:
                self.commit()
            self.abandon()

    def abandon(self) -> None:
        """Leave the field. Words stay, and half a time, type or id does not."""
        if field := self.current:
            field.document().setModified(False)
        self._shell.take_keys()
        self.suggestions.hide()
        self._editor.stop_typing()
        self.refresh()
        self.focus_moved.emit()

    def take_suggestion(self) -> bool:
        """Type the chosen suggestion, if any. Returns whether there may be more to type here."""
        field, chosen, editor = self.current, self.suggestions.chosen, self._editor
        if chosen is None and (name := self.suggestions.new_name):
            keys = self._shell.keys
            raise BadValue(
                f"What is “{name}”? Choose with ↓ and press {keys.hint('confirm', True)}, "
                f"or press {keys.hint('leave', True)} to keep it as plain words."
            )
        if field is None or chosen is None:
            return False
        text, holds = chosen.text, field.slot.holds
        if chosen.new_type:
            text = self._add_entity(field, chosen.new_type, chosen.text)
            if holds is Holds.ENTITIES:
                text += " "
            self._shell.footer.clear()
        field.naming = naming_for(editor.tracks, field.slot) if holds in _NAMING else None
        field.replace_to_caret(chosen.start, text)
        return holds in (Holds.PROSE, Holds.ENTITIES, Holds.EVENTS)

    def _enter(self, field: SlotField) -> None:
        """A new start can move the item in its list, and it is still the same item."""
        self._entering = True
        try:
            self._editor.enter(field.slot, field.toPlainText())
        finally:
            self._entering = False

    def _add_entity(self, field: SlotField, kind: str, name: str) -> str:
        """Add an entity, and return its mention. The field keeps its text and caret meanwhile."""
        typed, caret = field.toPlainText(), field.textCursor()
        anchor, position = caret.anchor(), caret.position()

        def add(tracks: Tracks) -> None:
            add_entity(tracks, kind, self._playhead(), name)

        self._editor.change(add)
        field.show_text(typed, field.naming)
        caret.setPosition(anchor)
        caret.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
        field.setTextCursor(caret)
        tracks = self._editor.tracks
        return f"[{Naming(tracks).name(tracks.entities[-1].id)}]"

    def _lay_out(self, slots: list[Slot]) -> None:
        kept = self.current
        for box, _, field in self._made.values():
            self._grid.removeWidget(box)
            box.setVisible(field is kept)
        lines: list[list[Slot]] = []
        for narrow, run in groupby(slots, key=_is_narrow):
            own = list(run)
            lines += [own] if narrow else [[slot] for slot in own]
        for number, line in enumerate(lines):
            width = COLUMNS // max(4, len(line)) if _is_narrow(line[0]) else COLUMNS
            for place, slot in enumerate(line):
                box = (self._made.get(slot) or self._make(slot))[0]
                self._grid.addWidget(box, number, place * width, 1, width)
                box.show()
        self.fields = [self._made[slot][2] for slot in slots]

    def _make(self, slot: Slot) -> tuple[QFrame, QLabel, SlotField]:
        field, title = SlotField(slot, self.suggestions), label(slot.label, "small")
        self._shell.listen_to(field)
        field.textChanged.connect(partial(self._on_typed, field))
        field.cursorPositionChanged.connect(partial(self._suggest, field))
        field.entered.connect(self.focus_moved)
        field.left.connect(partial(self._on_left, field))
        box = framed(column(title, field, None, spacing=2))
        yielding(box)
        self._made[slot] = box, title, field
        return self._made[slot]

    def _on_typed(self, field: SlotField) -> None:
        if field.slot.is_live and field.document().isModified():
            field.document().setModified(False)
            self._shell.attempt(partial(self._editor.type, field.slot, field.toPlainText()))
        self._suggest(field)

    def _on_left(self, field: SlotField) -> None:
        self.suggestions.hide()
        if field is not self._shell.focusWidget():
            self._shell.attempt(partial(self.commit, field))
            self._editor.stop_typing()
            cursor = field.textCursor()
            cursor.clearSelection()
            field.setTextCursor(cursor)
            self.focus_moved.emit()

    def _suggest(self, field: SlotField) -> None:
        if field is self.current:
            before, after = field.around_caret
            offer = offer_at(self._editor.tracks, field.slot, before + after, len(before))
            self.suggestions.offer(field, offer)


def _is_narrow(slot: Slot) -> bool:
    return bool(slot.choices) or slot.holds is Holds.SHOTS or not slot.is_live
