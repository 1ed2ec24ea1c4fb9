"""The notes on the clip that is shown, under its captions."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea

from capreview.core.errors import BadValue
from capreview.gui.shell.autosave import Autosave
from capreview.gui.shell.window import Shell
from capreview.gui.spot_check.viewer import CaptionViewer
from capreview.gui.widgets.parts import (
    STRETCH,
    button,
    column,
    framed,
    literal,
    row,
    scrolling,
    tip,
)
from capreview.review.spotting.notes import ClipNote, Notebook, Quote

if TYPE_CHECKING:
    from capreview.gui.spot_check.note_card import NoteCard

MOST_SHARE = 0.27
"""The most of the viewer's height that the notes take before they scroll."""
WATCH_MS = 60_000


class _NoteSaver(Autosave):
    def __init__(self, parent: QFrame, notebook: Notebook) -> None:
        super().__init__(parent, WATCH_MS)
        self._notebook = notebook

    def _store(self) -> None:
        self._notebook.store()

    def _catch_up(self) -> None:
        """A clip's notes are read whenever it is turned to."""


class NotesPane(QFrame):
    """Each word is stored as it is typed, so there is nothing to confirm."""

    changed = Signal()

    def __init__(self, shell: Shell, viewer: CaptionViewer, notebook: Notebook) -> None:
        super().__init__()
        self._shell, self._viewer, self.notebook = shell, viewer, notebook
        self.cards: list[NoteCard] = []
        self._deleted: list[ClipNote] = []
        self._told_of_failure = False
        self.saver = _NoteSaver(self, notebook)
        self.saver.changed.connect(self._tell_of_failure)
        self.adding = button("", partial(shell.run, "add_note"), "choice")
        self._restoring = button("Undo", partial(shell.run, "undo"), "quiet", "Undo the deletion")
        saving = button("Save notes…", partial(shell.run, "save_notes"), "tool")
        saving.setToolTip(tip("Save every clip’s notes as one web page, with their frames"))
        self._list = column(STRETCH, spacing=4)
        self._area: QScrollArea | None = None
        self._box = column(row(self.adding, self._restoring, STRETCH, saving), spacing=6)
        self.setLayout(self._box)
        self._restoring.hide()
        self._fitting = QTimer(self, singleShot=True)
        self._fitting.timeout.connect(self._fit)
        viewer.notes_on = lambda page: [note.text for note in notebook.on(page)]
        viewer.turned.connect(self._read)
        viewer.chose.connect(self._name_the_button)
        viewer.menu_wanted.connect(self._offer_menu)
        viewer.stage.resized.connect(self._fitting.start)
        shell.restyled.connect(self._fitting.start)

    def add(self) -> None:
        """Begin a note on the chosen sentence, or else on the frame that is on screen."""
        viewer = self._viewer
        viewer.stage.fill_screen(False)
        viewer.player.seek(viewer.player.time)
        note = self.notebook.begin(viewer.page, viewer.player.edge(), self._quote())
        viewer.choose(viewer.lane, None)
        self._add_card(note).field.setFocus()
        self._changed()

    def undo(self) -> None:
        """Undo typing in a note, or else bring back the note that was last deleted."""
        if self._shell.typing:
            self._shell.focusWidget().undo()  # type: ignore[attr-defined]
        elif self._deleted:
            note = self._deleted.pop()
            self.notebook.change(note, note)
            self._add_card(note)
            self._changed()
        else:
            raise BadValue("No note on this clip has just been deleted.")

    def leave(self) -> bool:
        """Leave the note that is being typed in, if any. One with no words is dropped."""
        if card := self._open_card():
            self._shell.take_keys()
            if not card.note.text.strip():
                self._delete(card)
        return card is not None

    def go_to_next(self) -> None:
        """Type in the next of this clip's notes, with its frame on screen."""
        if not self.cards:
            raise BadValue("This clip has no notes.")
        card = self._open_card()
        card = self.cards[(self.cards.index(card) + 1) % len(self.cards) if card else 0]
        self._go(card)
        card.field.setFocus()
        self._fitting.start()

    def _open_card(self) -> NoteCard | None:
        return next((card for card in self.cards if card.field is self._shell.focusWidget()), None)

    def _quote(self) -> Quote | None:
        if (chosen := self._viewer.chosen) is None:
            return None
        text = self._viewer.texts[self._viewer.lane]
        block = None if chosen.block is None else text.blocks[chosen.block]
        sentence = text.text_of(chosen.block)[slice(*chosen.span)]
        return Quote(
            text.caption.model or "", sentence, (block.start, block.end) if block else None
        )

    def _read(self) -> None:
        for card in list(self.cards):
            self._remove_card(card)
        self._deleted.clear()
        for note in self.notebook.on(self._viewer.page):
            self._add_card(note)
        self._show_notes()

    def _add_card(self, note: ClipNote) -> NoteCard:
        from capreview.gui.spot_check.note_card import NoteCard

        if self._area is None:
            self._area = scrolling(framed(self._list))
            self._area.setAccessibleName("Notes on this clip")
            self._box.insertWidget(0, self._area)
        self._area.show()
        card = NoteCard(note, self._go, self._retime, self._delete)
        self._list.insertWidget(len(self.cards), card)
        self.cards.append(card)
        card.show()
        card.field.textChanged.connect(partial(self._on_typed, card))
        card.field.finished.connect(self._shell.take_keys)
        card.field.grew.connect(self._fitting.start)
        self._shell.listen_to(card.field)
        return card

    def _remove_card(self, card: NoteCard) -> None:
        if card is self._open_card():
            self._shell.take_keys()
        self.cards.remove(card)
        self._list.removeWidget(card)
        card.hide()
        card.deleteLater()

    def _on_typed(self, card: NoteCard) -> None:
        self._rewrite(card, replace(card.note, text=card.field.toPlainText()))

    def _retime(self, card: NoteCard) -> None:
        self._rewrite(card, replace(card.note, time=self._viewer.player.edge()))

    def _rewrite(self, card: NoteCard, note: ClipNote) -> None:
        self.notebook.change(card.note, note)
        card.hold(note)
        self._changed()

    def _delete(self, card: NoteCard) -> None:
        self.notebook.change(card.note, None)
        self._deleted.append(card.note)
        self._remove_card(card)
        self._changed()

    def _go(self, card: NoteCard) -> None:
        viewer, quote = self._viewer, card.note.quote
        for lane, text in enumerate(viewer.texts):
            if quote and (text.caption.model or "") == quote.model:
                for each in text.sentences():
                    block = None if each.block is None else text.blocks[each.block]
                    there = ((block.start, block.end) if block else None) == quote.window
                    if there and text.text_of(each.block)[slice(*each.span)] == quote.sentence:
                        viewer.choose(lane, each)
        viewer.player.seek(card.note.time)

    def _changed(self) -> None:
        self.saver.soon()
        self.changed.emit()
        self._show_notes()
        if self._viewer.clips is not None:
            self._viewer.clips.read_notes_again()

    def _show_notes(self) -> None:
        noted = defaultdict(set)
        for quote in filter(None, (card.note.quote for card in self.cards)):
            noted[quote.model].add(quote.sentence)
        self._viewer.show_noted({model: frozenset(own) for model, own in noted.items()})
        self._restoring.setVisible(bool(self._deleted))
        self._fitting.start()

    def _fit(self) -> None:
        if self._area is None:
            return
        for card in self.cards:
            card.field.fit()
        needed = sum(card.sizeHint().height() + 4 for card in self.cards)
        self._area.setFixedHeight(min(needed, round(self._viewer.height() * MOST_SHARE)))
        self._area.setVisible(bool(self.cards))
        QTimer.singleShot(0, self, self._reveal_caret)

    def _reveal_caret(self) -> None:
        if self._area is not None and (card := self._open_card()):
            caret = card.field.cursorRect().center()
            self._area.ensureVisible(0, card.y() + card.field.y() + caret.y(), 0, 28)

    def _name_the_button(self) -> None:
        self.adding.setText(f"Note this {'sentence' if self._viewer.chosen else 'moment'}")

    def _offer_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAccessibleName("Sentence")
        words = literal(f"Note this sentence\t{self._shell.keys.hint('add_note')}")
        menu.addAction(words, partial(self._shell.run, "add_note"))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(point)

    def _tell_of_failure(self) -> None:
        if (failure := self.saver.failure) and not self._told_of_failure:
            self._told_of_failure = True
            advice = "Your notes are only in this window. “Save notes…” keeps them as a page."
            self._shell.footer.say(f"{failure}\n{advice}", "error", lasting=True)
        elif self._told_of_failure and self.notebook.is_saved:
            self._told_of_failure = False
            self._shell.footer.say("Your notes are kept again.", "good")
