"""The menus by which the mouse works on a fix, a sentence, a window and the notes."""

from collections.abc import Callable
from functools import partial
from textwrap import shorten

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from capreview.core.edits.alignment import Span
from capreview.core.model.caption import Pass
from capreview.core.model.clock import clock
from capreview.core.model.drafts.dividing import redivisions
from capreview.core.model.drafts.open_repair import TIMES, OpenRepair
from capreview.core.model.modes import SEGMENTATION, Mode
from capreview.core.words import quoted
from capreview.gui.desk.commands import Editing
from capreview.gui.desk.panel import Panel
from capreview.gui.player.player import Player
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import literal, tip
from capreview.gui.widgets.theme import scaled
from capreview.review.editor_state import EditorState

LONGEST_DEFINITION = 80


class TextMenus:
    """Builds each menu when it is asked for, from the draft as it then is."""

    def __init__(
        self,
        shell: Shell,
        state: EditorState,
        editing: Editing,
        panel: Panel,
        player: Player,
        *,
        run: Callable[[Callable[[], object]], None],
    ) -> None:
        """`run` runs a command, and shows what it did."""
        self._shell, self._state, self._editing = shell, state, editing
        self._panel, self._player, self._on_the_text = panel, player, run
        panel.wants_fix_menu.connect(self.for_fix)
        panel.wants_text_menu.connect(self.for_text)
        panel.wants_window_menu.connect(self.for_window)
        panel.wants_notes_menu.connect(self.for_notes)

    def for_fix(self, part: int, point: QPoint) -> None:
        """A badge's menu: the fix's kind of mistake, taking it back, and a note on it."""
        if (repair := self._state.repair) is None or part >= len(repair.fixes):
            return
        fix, menu = repair.fixes[part], QMenu(self._shell)
        if fix.piece == self._state.draft.cursor and self._panel.editing:
            self._panel.editor.select((fix.span[1], fix.span[1]))
        self._add_fix(menu, repair, part)
        _show(menu, point + QPoint(0, scaled(12)))

    def for_text(self, standard: QMenu, point: QPoint) -> None:
        """The menu of the text itself: the sentence at the caret, and then Qt's own entries."""
        state, editor, menu = self._state, self._panel.editor, QMenu(self._shell)
        if editor.textCursor().hasSelection():
            words = quoted(editor.text[slice(*sorted(editor.selection()))].strip(), most=30)
            self._add(menu, f"Cut {words}", self._editing.cut_words)
            self._add(menu, f"Unsure of {words}: add a note", partial(self._shell.run, "unsure"))
            menu.addSeparator()
        if not state.draft.current.deleted and (sentence := state.sentence_at(editor.position)):
            self._add_sentence(menu, sentence)
        if (repair := state.repair) and (
            parts := repair.fixes_at(state.draft.cursor, (editor.selection()[1],) * 2)
        ):
            self._add_fix(menu.addMenu("This fix"), repair, parts[0])
        if state.draft.which is Pass.WINDOWS:
            window = menu.addMenu("This window")
            window.aboutToShow.connect(partial(self._add_window, window))
        menu.addSeparator()
        standard.setParent(menu, standard.windowFlags())
        menu.addActions(standard.actions())
        _show(menu, point)

    def for_window(self, point: QPoint) -> None:
        """All that can be done with the current window."""
        self._add_window(menu := QMenu(self._shell))
        _show(menu, point)

    def for_notes(self, point: QPoint) -> None:
        """The pass's notes, each to reword or remove, and a way to add another."""
        menu, editing = QMenu(self._shell), self._editing
        self._add(menu, "Add another note", partial(editing.begin_unsure, another=True))
        menu.addSeparator()
        for number, doubt in enumerate(self._state.draft.unsure):
            words = doubt.note or doubt.about or "A mark with no note"
            self._add(menu, quoted(words, most=60), partial(editing.open_note, number))
        _show(menu, point)

    def _add_fix(self, menu: QMenu, repair: OpenRepair, part: int) -> None:
        self._add_modes(menu, repair, part)
        menu.addSeparator()
        self._add(menu, "Take this fix back", partial(self._state.take_back, part))
        about = repair.fixes[part].wording
        has_note = any(doubt.about == about for doubt in self._state.draft.unsure)
        note = "Open my note" if has_note else "Unsure: add a note"
        self._add(menu, note, partial(self._editing.begin_unsure, about))

    def _add_modes(self, menu: QMenu, repair: OpenRepair, part: int) -> None:
        chosen, every = repair.modes_of(part), self._shell.settings().modes
        modes = [mode for mode in every if mode.id != SEGMENTATION or repair.divided]
        menu.addAction("Kind of mistake").setEnabled(False)
        lists = [(menu, False)]
        if chosen:
            lists.append((QMenu("More than one kind", menu), True))
        for within, as_well in lists:
            within.setToolTipsVisible(True)
            for mode in modes:
                words = (
                    f"{mode.label}\t{shorten(mode.definition, LONGEST_DEFINITION, placeholder='…')}"
                )
                entry = self._add(within, words, partial(self._set_mode, mode, part, as_well))
                entry.setCheckable(True)
                entry.setChecked(mode.id in chosen)
                entry.setToolTip(tip(mode.definition))
            if as_well:
                menu.addMenu(within)

    def _set_mode(self, mode: Mode, part: int, as_well: bool) -> None:
        self._state.set_mode(mode, part, as_well)
        if self._state.choosing:
            self._shell.take_keys()

    def _add_sentence(self, menu: QMenu, sentence: Span) -> None:
        state, shell = self._state, self._shell
        words = state.draft.current.text[slice(*sentence)]

        def on_it(action: str) -> None:
            shell.take_keys()
            state.sentence = sentence
            shell.run(action)

        self._add(
            menu, f"Cut the sentence {quoted(words, most=30)}", partial(on_it, "cut_sentence")
        )
        self._add(menu, "Add a sentence after it", partial(self._editing.add_after, sentence))
        self._add(menu, "Unsure of it: add a note", partial(self._editing.begin_unsure, words))
        for way, place, carried in redivisions(state.draft, sentence):
            rest = " and what follows" if way > 0 else " and what precedes"
            to = f"to the {'next' if way > 0 else 'previous'} window"
            move = partial(self._editing.redivide, way, place)
            self._add(menu, f"Move it{rest if carried else ''} {to}", move)
        if state.offer_in(sentence):
            self._add(menu, "Make my earlier fix in it", partial(on_it, "fix_again"))

    def _add_window(self, menu: QMenu) -> None:
        menu.clear()
        state, shell = self._state, self._shell
        if self._player.playing:
            self._player.toggle()  # So that the playhead stays where the menu says that it is.
        piece, repair, now = state.draft.current, state.repair, self._player.edge()
        at = f"at the playhead, {clock(now)}"
        inside = piece.solid and piece.start < now < piece.end
        can_merge = piece.solid and any(p.solid for p in state.draft.stops[state.draft.place + 1 :])
        entries = (
            ("move_start", f"Start it {at}", not piece.deleted and now < piece.end),
            ("move_end", "End it at the playhead", not piece.deleted and now >= piece.start),
            (
                "split",
                "Split it at the playhead" + ("" if inside else ": move that inside it"),
                inside,
            ),
            ("type_times", "Type its times", not piece.deleted),
            ("merge", "Merge it with the next", can_merge),
            ("insert", "Add a window at the playhead", True),
            ("delete", "Bring it back" if piece.deleted else "Delete it", not piece.open_gap),
        )
        for action, words, possible in entries:
            run = self._editing.delete_window if action == "delete" else shell.command(action)
            self._add(menu, f"{words}\t{shell.keys.hint(action)}", run).setEnabled(possible)
        if repair and repair.has_times:
            menu.addSeparator()
            self._add_modes(menu.addMenu("What was wrong with its times"), repair, TIMES)
            if not repair.divided:
                self._add(menu, "Take the new times back", partial(state.take_back, TIMES))

    def _add(self, menu: QMenu, words: str, command: Callable[[], object]) -> QAction:
        """An entry. It does nothing if the draft has changed under the open menu."""
        shell, pieces = self._shell, self._state.draft.pieces

        def run() -> None:
            self._state.session.touch()
            if self._state.draft.pieces == pieces:
                shell.attempt(partial(self._on_the_text, command))

        entry = menu.addAction(literal(words.replace("\n", " ")))
        entry.triggered.connect(run)
        return entry


def _show(menu: QMenu, point: QPoint) -> None:
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(point)
