"""The desk's keys for the text: each joins a step in `review` to the playhead and the focus."""

from collections.abc import Callable
from functools import partial

from capreview.gui.desk.autosave import DeskAutosave
from capreview.gui.desk.navigation import Navigation
from capreview.gui.desk.panel import Panel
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
    ) -> None:
        """`take_keys` takes the focus out of any text field, and `leave` does what Esc does."""
        self._state, self._session = editor_state, editor_state.session
        self._draft_commands = DraftCommands(editor_state, key_for)
        self._panel, self._stage, self._player = panel, stage, stage.player
        self._navigation, self._autosave = navigation, autosave
        self._take_keys, self._leave = take_keys, leave
        self._was_editing = False

    def commands(self) -> dict[str, Callable[[], object]]:
        """The commands by the names of their actions. Each expects the text to be in view."""
        state, draft = self._state, self._draft_commands
        modes = range(min(MODE_KEYS, len(self._session.work.settings.modes)))
        return {
            "edit": self.begin_typing,
            "next_sentence": partial(self._tab, 1),
            "previous_sentence": partial(self._tab, -1),
            "cut_sentence": draft.cut_sentence,
            "find": self._begin_find,
            "change_all": state.change_all,
            "fix_again": state.fix_again,
            "skip": self._begin_skip,
            "unsure": self._begin_unsure,
            "sure": lambda: state.prompts.be_sure(state.selected_words),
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
            if blocker := self._autosave.write(self._session.confirm):
                stage.fill_screen(False)
                state.ask(blocker)
                self._panel.refresh()
                self._panel.reveal_selection()

    def begin_typing(self) -> None:
        """Open the editor."""
        self._stage.fill_screen(False)
        if not self._panel.editor.hasFocus():
            caret = self._state.begin_typing()
            self._panel.select((caret, caret))

    def toggle_mode(self, place: int) -> None:
        """Switch the failure mode at this place in the study's list."""
        self._state.toggle(self._session.work.settings.modes[place], self._panel.editing)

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

    def _begin_unsure(self) -> None:
        state = self._state
        self._open_field(state.prompts.begin_unsure(state.selected_words, self._player.edge()))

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
