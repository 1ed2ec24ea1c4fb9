"""What the desk's keys do to the sentences and windows of the open pass."""

from collections.abc import Callable

from capreview.core.errors import BadValue
from capreview.core.model.drafts import editing
from capreview.review.editor_state import EditorState
from capreview.review.prompts import Prompt


class DraftCommands:
    """Commands that each make one step that undo can take back, or say why they cannot."""

    def __init__(self, editor_state: EditorState, key_for: Callable[[str], str]) -> None:
        """`key_for` gives an action's key, for advice."""
        self._state, self._session, self._key_for = editor_state, editor_state.session, key_for

    def cut_sentence(self) -> None:
        """Cut the selected sentence."""
        if self._state.sentence is None:
            key = self._key_for("next_sentence")
            raise BadValue(f"Select a sentence first: click in it, or press {key}.")
        self._state.cut_sentence()

    def delete(self) -> None:
        """Cut the selected sentence, or else delete the window, unless a sentence was just cut."""
        if self._state.sentence:
            self._state.cut_sentence()
        elif self._state.just_cut:
            key = self._key_for
            raise BadValue(
                f"Select another sentence with {key('next_sentence')}. To delete the whole "
                f"window, press {key('leave')} and then {key('delete')}."
            )
        else:
            self._session.edit(editing.deleted(self._session.draft))

    def revert(self) -> None:
        """Put the current window back as the model wrote it."""
        self._session.edit(editing.reverted(self._session.draft))

    def merge(self) -> None:
        """Join the current window with the next."""
        self._session.edit(editing.merged(self._session.draft))

    def split(self, time: int) -> None:
        """Split the window at `time`, and its text at the selected sentence or else the caret."""
        sentence = self._state.sentence
        at = (sentence[0] or sentence[1]) if sentence else self._state.caret
        self._session.edit(editing.split(self._session.draft, time, at))

    def insert(self, time: int, duration: int | None) -> None:
        """Add an empty window at `time`, in a clip that lasts `duration`."""
        self._session.edit(editing.inserted(self._session.draft, time, duration))

    def retime(self, time: int, *, closing: bool, together: bool) -> None:
        """Move the window's start, or with `closing` its end. `together` moves a neighbour too."""
        draft = self._session.draft
        span = (draft.current.start, time) if closing else (time, draft.current.end)
        self._session.edit(editing.retimed(draft, *span, pull_neighbours=together))

    def tab_in_question(self, way: int) -> bool:
        """Apply Tab to an open prompt or a request for modes. False if nothing is being asked."""
        prompts = self._state.prompts
        if prompts.kind is Prompt.FIND:
            prompts.next_hit(way)
        elif prompts.kind is Prompt.SKIP:
            prompts.skips_one = prompts.can_skip_one and not prompts.skips_one
        elif self._state.choosing:
            self._state.narrow(way)
        else:
            return prompts.kind is not None
        return True
