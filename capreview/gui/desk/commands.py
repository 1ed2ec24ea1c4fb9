"""What the keys do to the text and the windows of the pass on screen."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from capreview.core.errors import BadValue
from capreview.core.model.drafts import editing
from capreview.core.model.drafts.draft import Draft
from capreview.gui.desk.stray_typing import StrayTyping
from capreview.gui.shell.actions import MODE_KEYS
from capreview.gui.shell.window import Commands
from capreview.review.editor_state import Prompt

if TYPE_CHECKING:
    from capreview.gui.desk.window import Desk


class Editing:
    """The desk's commands that change the draft, or the reviewer's place in it."""

    def __init__(self, desk: "Desk") -> None:
        self._desk, self._panel, self._player = desk, desk.panel, desk.player
        self._session, self._editor_state = desk.session, desk.editor_state
        self._was_editing = False
        desk.holds_back = StrayTyping(desk).holds_back

    def commands(self) -> Commands:
        """Each does nothing unless the text is at hand."""
        modes = range(min(MODE_KEYS, len(self._session.work.settings.modes)))
        own: dict[str, Callable[[], object]] = {
            "edit": self.begin_typing,
            "next_sentence": partial(self._tab, 1),
            "previous_sentence": partial(self._tab, -1),
            "cut_sentence": self._cut_sentence,
            "find": self._begin_find,
            "change_all": self._editor_state.change_all,
            "fix_again": self._editor_state.fix_again,
            "skip": self._begin_skip,
            "unsure": self._begin_unsure,
            "sure": self._editor_state.be_sure,
            **{f"mode_{place + 1}": partial(self.toggle_mode, place) for place in modes},
            "revert": partial(self._edit, editing.reverted),
            "set_start": partial(self._retime, closing=False, together=False),
            "set_end": partial(self._retime, closing=True, together=False),
            "move_start": partial(self._retime, closing=False, together=True),
            "move_end": partial(self._retime, closing=True, together=True),
            "split": lambda: self._session.edit(self._editor_state.split(self._player.edge())),
            "merge": partial(self._edit, editing.merged),
            "delete": self._delete,
            "insert": self._insert,
        }
        return {name: partial(self.on_the_text, command) for name, command in own.items()}

    def on_the_text(self, command: Callable[[], object]) -> None:
        """Run a command if the text is at hand, and show what it did."""
        if self._desk.turn_to_the_text():
            try:
                command()
            finally:
                self._panel.refresh()
            self._panel.reveal_selection()

    def confirm(self) -> None:
        """Enter: answer the prompt, or read on, or stop for what is lacking, or go on."""
        desk, editor_state = self._desk, self._editor_state
        if editor_state.prompt:
            self._answer_prompt()
        elif not (
            self._session.read_through or (desk.stage.filling_screen and desk.picture.shows_text)
        ):
            if desk.stage.filling_screen:
                desk.stage.fill_screen(False)
            else:
                self._panel.cards.read_on()
            editor_state.appear()
        else:
            desk.take_keys()
            editor_state.take_suggestions()
            desk.navigation.show_next_picture()
            if lack := desk.autosave.write(self._session.confirm):
                desk.stage.fill_screen(False)
                editor_state.ask(lack)
                self._panel.refresh()
                self._panel.reveal_selection()

    def begin_typing(self) -> None:
        """Open the editor."""
        self._desk.stage.fill_screen(False)
        if not self._panel.editor.hasFocus():
            caret = self._editor_state.begin_typing()
            self._panel.select((caret, caret))

    def toggle_mode(self, place: int) -> None:
        """Switch the failure mode at this place in the study's list."""
        self._editor_state.toggle(self._session.work.settings.modes[place], self._panel.editing)

    def _edit(self, change: Callable[[Draft], Draft]) -> None:
        self._session.edit(change(self._session.draft))

    def _retime(self, closing: bool, together: bool) -> None:
        draft, edge = self._session.draft, self._player.edge(closing)
        span = (draft.current.start, edge) if closing else (edge, draft.current.end)
        self._session.edit(editing.retimed(draft, *span, pull_neighbours=together))

    def _insert(self) -> None:
        duration = self._desk.navigation.duration
        self._session.edit(editing.inserted(self._session.draft, self._player.edge(), duration))
        self.begin_typing()

    def _tab(self, way: int) -> None:
        editor_state = self._editor_state
        if editor_state.prompt is Prompt.FIND:
            editor_state.next_hit(way)
        elif editor_state.prompt is Prompt.SKIP:
            editor_state.skips_one = editor_state.can_skip_one and not editor_state.skips_one
        elif editor_state.choosing:
            editor_state.narrow(way)
        elif editor_state.prompt is None:
            self._desk.stage.fill_screen(False)
            self._desk.take_keys()
            editor_state.move_sentence(way)

    def _cut_sentence(self) -> None:
        if self._editor_state.sentence is None:
            raise BadValue(
                f"Select a sentence first, with {self._desk.keys.hint('next_sentence')}."
            )
        self._editor_state.cut_sentence()

    def _delete(self) -> None:
        """The selected sentence, or else the window. A second press after a cut takes neither."""
        if self._editor_state.sentence:
            self._editor_state.cut_sentence()
        elif self._editor_state.just_cut:
            key = self._desk.keys.hint
            raise BadValue(
                f"Select another sentence with {key('next_sentence')}. To delete the whole "
                f"window, press {key('leave')} and then {key('delete')}."
            )
        else:
            self._edit(editing.deleted)

    def _begin_find(self) -> None:
        self._editor_state.begin_find()
        self._open_field("")

    def _begin_skip(self) -> None:
        self._editor_state.begin_skip()
        self._open_field(self._session.draft.skip_note)

    def _begin_unsure(self) -> None:
        self._open_field(self._editor_state.begin_unsure(self._player.edge()))

    def _open_field(self, text: str) -> None:
        self._was_editing = self._panel.editing
        self._desk.stage.fill_screen(False)
        self._panel.open_field(text)

    def _answer_prompt(self) -> None:
        editor_state = self._editor_state
        if editor_state.prompt is Prompt.FIND:
            if editor_state.hits:
                piece, span = editor_state.hits[0]
                self._session.select(piece)
                self._panel.select(span)
            return
        resumes = editor_state.prompt is Prompt.UNSURE and self._was_editing
        if editor_state.prompt is Prompt.SKIP:
            self._desk.autosave.write(editor_state.skip)
        self._desk.leave()
        if resumes:
            self.begin_typing()
