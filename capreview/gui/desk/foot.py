"""The buttons at the foot of the text: edit it, accept or save it, or leave it to the lead."""

from collections.abc import Callable
from functools import partial

from capreview.core.model.caption import Pass
from capreview.core.words import count
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import STRETCH, Folding, button, label, literal, row, set_tone
from capreview.gui.widgets.theme import look
from capreview.review.editor_state import EditorState
from capreview.review.prompts import Prompt

_PROMPT_VERBS = {Prompt.FIND: "Edit it", Prompt.SKIP: "Skip", Prompt.UNSURE: "Done"}


class Foot:
    """Editing and accepting look alike, so that neither seems to be the expected answer."""

    def __init__(self, shell: Shell, state: EditorState, on_unsure: Callable[[], None]) -> None:
        self._shell, self._state = shell, state

        def does(action: str) -> Callable[[], None]:
            return partial(shell.run, action)

        self.edit = button("", does("edit"), "choice")
        self.confirm = button("", does("confirm"), "choice")
        self.figures = label(role="muted")
        self._cancel = button("Cancel", does("leave"), "tool")
        self._revert = button("Revert", does("revert"), "tool", "Revert to the model’s version")
        self.final = button("Final text", does("final_text"), "tool", "Final text, without marks")
        self.final.setCheckable(True)
        self.unsure = button("Unsure", on_unsure, "tool", "Unsure: leave the lead a note")
        self._skip = button("Skip", does("skip"), "tool", "Skip, with a note for the lead")
        self.line = Folding(
            row(self.confirm, self.edit, self._cancel, self.figures, STRETCH, spacing=6),
            row(STRETCH, self._revert, self.final, self.unsure, self._skip, spacing=4),
            spacing=4,
        )
        self._shown: tuple[object, ...] = ()

    def refresh(self) -> None:
        state, keys = self._state, self._shell.keys
        draft, repair, prompt = state.draft, state.repair, state.prompts.kind
        self.final.setChecked(state.shows_final)
        fixes = count(len(repair.fixes), "fix", "fixes") if repair and repair.fixes else ""
        changed = repair is not None or bool(draft.current.modes)
        marked, notes = repair is not None or state.shows_final, len(draft.unsure)
        shown = self._verb(), fixes, changed, marked, notes, prompt, keys, look()
        if shown == self._shown:
            return
        self._shown = shown
        self.edit.setText(literal(f"Edit the text   {keys.hint('edit')}"))
        self.confirm.setText(literal(f"{shown[0]}   {keys.hint('confirm')}"))
        set_tone(self.confirm, "go" if repair or prompt else "")
        self.figures.setText(fixes)
        self.unsure.setText(f"Unsure ({notes:,})" if notes else "Unsure")
        self.edit.setVisible(not (changed or prompt))
        self._cancel.setVisible(prompt in (Prompt.FIND, Prompt.SKIP))
        self._revert.setVisible(changed)
        self.final.setVisible(marked)
        self._skip.setVisible(prompt is not Prompt.SKIP)
        self.line.fit()

    def _verb(self) -> str:
        state, draft = self._state, self._state.draft
        if state.prompts.kind:
            return _PROMPT_VERBS[state.prompts.kind]
        if not state.session.read_through:
            return "Read on ↓"
        verb = "Nothing missing" if draft.current.is_gap else "Accept"
        is_last = draft.which is Pass.WINDOWS and draft.place == len(draft.stops) - 1
        return ("Save repair" if state.repair else verb) + (" and finish" if is_last else "")
