"""The desk's keys for the text: each joins a step in `review` to the playhead and the focus."""

from collections.abc import Callable
from functools import partial

from capreview.core.edits.alignment import Span
from capreview.core.edits.tokens import lacks_spaces
from capreview.core.model.caption import Pass
from capreview.core.model.drafts.dividing import redivided
from capreview.core.model.drafts.open_repair import OpenRepair
from capreview.gui.desk.navigation import Navigation
from capreview.gui.desk.panel import Panel
from capreview.gui.desk.saving.autosave import DeskAutosave
from capreview.gui.player.stage import Stage
from capreview.gui.shell.actions import MODE_KEYS
from capreview.review.commands import DraftCommands
from capreview.review.editor_state import EditorState
from capreview.review.prompts import Prompt


class Editing:
    """The desk's commands that change the draft, or the reviewer's place in it."""

    def __init__(
        self,
        editor_state: EditorState,
        *,
        panel: Panel,
        stage: Stage,
        navigation: Navigation,
        autosave: DeskAutosave,
        key_for: Callable[[str], str],
        take_keys: Callable[[], None],
        leave: Callable[[], None],
        tell_repair: Callable[[OpenRepair], None],
    ) -> None:
        """`take_keys` takes the focus out of any text field, and `leave` does what Esc does.

        `tell_repair` is given each repair that the reviewer has just saved.
        """
        self._state, self._session = editor_state, editor_state.session
        self._draft_commands = DraftCommands(editor_state, key_for)
        self._panel, self._stage, self._player = panel, stage, stage.player
        self._navigation, self._autosave = navigation, autosave
        self._take_keys, self._leave, self._tell_repair = take_keys, leave, tell_repair
        self._was_editing = False

    def commands(self) -> dict[str, Callable[[], object]]:
        """The commands by the names of their actions. Each expects the text to be in view."""
        state, draft = self._state, self._draft_commands
        modes = range(min(MODE_KEYS, len(self._session.work.settings.modes)))
        return {
            "edit": self.begin_typing,
            "next_sentence": partial(self._tab, 1),
            "previous_sentence": partial(self._tab, -1),
            "cut_sentence": self._cut_sentence,
            "find": self._begin_find,
            "change_all": state.change_all,
            "fix_again": state.fix_again,
            "final_text": self._toggle_final_text,
            "skip": self._begin_skip,
            "unsure": self.begin_unsure,
            "sure": self._be_sure,
            **{f"mode_{place + 1}": partial(self.toggle_mode, place) for place in modes},
            "revert": draft.revert,
            "set_start": partial(self._retime, closing=False, together=False),
            "set_end": partial(self._retime, closing=True, together=False),
            "move_start": partial(self._retime, closing=False, together=True),
            "move_end": partial(self._retime, closing=True, together=True),
            "split": lambda: draft.split(self._player.edge()),
            "merge": draft.merge,
            "delete": draft.delete,
            "insert": self._insert,
        }

    def confirm(self) -> None:
        """Enter: answer the prompt, or read on, or stop for what is lacking, or go on."""
        stage, state = self._stage, self._state
        if state.prompts.kind:
            self._answer_prompt()
        elif not (
            self._session.read_through or (stage.filling_screen and stage.picture.shows_text)
        ):
            if stage.filling_screen:
                stage.fill_screen(False)
            else:
                self._panel.cards.read_on()
            state.appear()
        else:
            self._take_keys()
            state.take_suggestions()
            self._navigation.show_next_picture()
            repair = state.repair
            if blocker := self._autosave.write(self._session.confirm):
                stage.fill_screen(False)
                state.ask(blocker)
                self._panel.refresh()
                self._panel.reveal_selection()
            elif repair and not self._autosave.failure:
                self._tell_repair(repair)

    def begin_typing(self) -> None:
        """Open the editor."""
        self._stage.fill_screen(False)
        if not self._panel.editor.hasFocus():
            caret = self._state.begin_typing()
            self._panel.select((caret, caret))

    def toggle_mode(self, place: int) -> None:
        """Switch the failure mode at this place in the study's list."""
        self._state.toggle(self._session.work.settings.modes[place], self._panel.editing)

    def cut_words(self) -> None:
        """Cut the words that are selected in the editor, with one of the spaces round them."""
        text, (start, end) = self._state.draft.current.text, sorted(self._panel.editor.selection())
        if text[start - 1 : start] == " " and not text[end : end + 1].isalnum():
            start -= 1
        elif start == 0 and text[end : end + 1] == " ":
            end += 1
        self._state.type((start, end), "")

    def add_after(self, sentence: Span) -> None:
        """Open the editor after a sentence, with any space that a new one needs."""
        end = sentence[1]
        if not lacks_spaces(self._state.draft.current.text[max(0, end - 4) : end]):
            self._state.type((end, end), " ")
            end += 1
        self._panel.select((end, end))

    def redivide(self, way: int, place: int) -> None:
        """Pass the words after `place` to the split's next half, or those before it to the last."""
        self._leave()
        self._session.edit(redivided(self._session.draft, way, place))

    def delete_window(self) -> None:
        """Delete the current window or bring it back, whatever is selected in it."""
        self._leave()
        self._draft_commands.delete()

    def begin_unsure(self, about: str | None = None, another: bool = False) -> None:
        """Open a note for the lead about these words, or else about what is selected."""
        state, editor = self._state, self._panel.editor
        if about is None:
            about = editor.text[slice(*sorted(editor.selection()))].strip() or state.selected_words
        time, piece = self._player.edge(), state.draft.current
        if state.draft.which is Pass.WINDOWS and not (about or piece.start <= time < piece.end):
            time = max(0, piece.start)  # Only its time says which window the note is about.
        self._open_field(state.prompts.begin_unsure(about, time, another))

    def open_note(self, number: int) -> None:
        """Open one of the pass's notes."""
        self._open_field(self._state.prompts.open_note(number))

    def _be_sure(self) -> None:
        was_open = self._state.prompts.kind is not None
        self._state.prompts.be_sure(self._state.selected_words)
        if was_open:
            self._leave()

    def _cut_sentence(self) -> None:
        if self._panel.editing:
            self._state.select_sentence_at(self._panel.editor.position)
            self._take_keys()
        self._draft_commands.cut_sentence()

    def _toggle_final_text(self) -> None:
        self._state.shows_final = not self._state.shows_final

    def _retime(self, closing: bool, together: bool) -> None:
        self._draft_commands.retime(self._player.edge(closing), closing=closing, together=together)

    def _insert(self) -> None:
        self._draft_commands.insert(self._player.edge(), self._navigation.duration)
        self.begin_typing()

    def _tab(self, way: int) -> None:
        if not self._draft_commands.tab_in_question(way):
            self._stage.fill_screen(False)
            self._take_keys()
            self._state.move_sentence(way)

    def _begin_find(self) -> None:
        self._state.prompts.begin_find()
        self._open_field("")

    def _begin_skip(self) -> None:
        self._state.prompts.begin_skip()
        self._open_field(self._session.draft.skip_note)

    def _open_field(self, text: str) -> None:
        self._was_editing = self._panel.editing
        self._stage.fill_screen(False)
        self._panel.open_field(text)

    def _answer_prompt(self) -> None:
        prompts = self._state.prompts
        if prompts.kind is Prompt.FIND:
            if prompts.hits:
                piece, span = prompts.hits[0]
                self._session.select(piece)
                self._panel.select(span)
            return
        resumes = prompts.kind is Prompt.UNSURE and self._was_editing
        if prompts.kind is Prompt.SKIP:
            self._autosave.write(prompts.skip)
        self._leave()
        if resumes:
            self.begin_typing()
