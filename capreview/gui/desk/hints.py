"""The keys that matter now, for the desk's bottom line."""

from capreview.gui.shell.actions import MODE_KEYS
from capreview.gui.shell.keys import KeyMap
from capreview.review.editor_state import EditorState
from capreview.review.prompts import Prompt

Hints = list[tuple[str, str]]


def text_hints(editor_state: EditorState, keys: KeyMap, typing: bool) -> Hints:
    """The hints to show while the caption's text is in view."""

    def named(*pairs: tuple[str, str]) -> Hints:
        return [(keys.hint(action, typing), what) for action, what in pairs]

    last = keys.hint(
        f"mode_{min(MODE_KEYS, len(editor_state.session.work.settings.modes))}", typing
    )
    digits = f"{keys.hint('mode_1', typing)}–{last[-1:]}"
    if editor_state.prompts.kind is Prompt.FIND:
        return named(("confirm", "edit it"), ("next_sentence", "next place"), ("leave", "cancel"))
    if editor_state.prompts.kind is Prompt.SKIP:
        return named(("confirm", "skip"), ("leave", "cancel"))
    if editor_state.prompts.kind is Prompt.UNSURE:
        return named(("confirm", "done"), ("sure", "take the mark off"))
    if typing:
        return [
            *named(("confirm", "save")),
            (digits, "kind of mistake"),
            *named(("find", "find"), ("play", "play"), ("back_a_little", "back 2 s")),
            *named(("leave", "leave the editor")),
        ]
    if editor_state.choosing:
        rest = named(("confirm", "save"), ("edit", "edit"))
        if not editor_state.narrowed:
            return [(digits, "kind of mistake"), *rest]
        tab = "next fix" if editor_state.held else "stay on it, for several kinds"
        moves = named(("next_sentence", tab), ("previous_sentence", "previous fix"))
        return [(digits, "kind of the selected fix"), *moves, *rest]
    return [
        *named(
            ("confirm", "save" if editor_state.repair else "accept"), ("next_sentence", "sentence")
        ),
        *named(("cut_sentence", "cut it") if editor_state.sentence else ("find", "find a word")),
        *named(("edit", "edit")),
        (digits, "kind"),
        *named(("play", "play"), ("replay", "replay"), ("unsure", "unsure"), ("guide", "guide")),
    ]


def queue_hints(keys: KeyMap) -> Hints:
    """The hints to show while the queue is open."""
    confirm, leave = keys.hint("confirm", True), keys.hint("leave", True)
    return [("↑ ↓", "choose"), (confirm, "open"), ("Tab/Shift+Tab", "filter"), (leave, "back")]
