"""The line under the text: what is being asked or offered, with a button that takes the offer."""

from collections.abc import Callable, Mapping

from msgspec import Struct
from PySide6.QtWidgets import QFrame

from capreview.core.model.caption import Pass
from capreview.core.model.review import Doubt
from capreview.core.words import count, quoted
from capreview.gui.desk.wording import ask, own_fix_offer
from capreview.gui.shell.keys import KeyMap
from capreview.gui.widgets.parts import button, label, literal, row, set_tone
from capreview.gui.widgets.theme import scaled
from capreview.review.editor_state import EditorState
from capreview.review.own_fixes import OwnFix, OwnSwap
from capreview.review.prompts import Prompt, Prompts

RESPELL = "respell"
"""The one offer that is no action of the desk's."""


class Guidance(Struct, frozen=True):
    """What the line says, and any button's words and action."""

    text: str = ""
    tone: str = ""
    offer: str = ""
    action: str = ""


class GuidanceLine(QFrame):
    """Shows a `Guidance`."""

    def __init__(self, run: Callable[[str], None]) -> None:
        super().__init__()
        self.setProperty("role", "guidance line")
        self._shown: tuple[Guidance, str] = Guidance(), ""
        self.words = label(role="guidance", wrap=True)
        self.words.setAccessibleDescription("Guidance")
        self.offer = button("", lambda: run(self._shown[0].action), "offer")
        self.offer.hide()
        layout = row(self.words, self.offer, spacing=4)
        layout.setStretch(0, 1)
        layout.setContentsMargins(0, 0, 2, 0)
        self.setLayout(layout)

    def text(self) -> str:
        return self.words.text()

    def show_guidance(self, guidance: Guidance, key: str) -> None:
        """`key` does what the button does."""
        self.words.setMinimumHeight(scaled(24))
        if self._shown == (guidance, key):
            return
        self._shown = guidance, key
        self.words.setText(guidance.text)
        for part in (self, self.words):
            set_tone(part, guidance.tone)
        self.offer.setText(literal(f"{guidance.offer}   {key}".strip()))
        self.offer.setVisible(bool(guidance.offer))


def guidance_for(
    state: EditorState,
    keys: KeyMap,
    *,
    editing: bool,
    offer: OwnFix | OwnSwap | None,
    misspelt: Mapping[str, str],
) -> Guidance | None:
    """The most pressing thing to say. `misspelt` has this repair's doubtful words, with guesses."""
    if state.prompts.kind:
        return _for_prompt(state.prompts)
    if state.asked:
        return Guidance(ask(state, keys, state.session.work.settings.modes), "offer")
    if (repeats := state.repeats) and (editing or not (offer or misspelt)):
        change = f"{repeats.replacement.before} → {repeats.replacement.after[:60]}"
        text = f"{change}: {repeats.count:,} more like it here."
        return Guidance(text, "offer", "Change them all", "change_all")
    for wrong, guess in misspelt.items():
        use = f"Change to {quoted(guess)}" if guess else ""
        return Guidance(f"Check the spelling of {quoted(wrong)}.", "ask", use, RESPELL)
    if offer:
        text, verb = own_fix_offer(offer, len(state.own_fixes))
        return Guidance(text, "offer", verb, "fix_again")
    if mode := state.explained:
        return Guidance(f"{mode.label}: {mode.definition}")
    if notes := [_note_words(doubt) for doubt in state.draft.unsure]:
        return Guidance(f"? For the lead: {'; '.join(notes)}"[:160], "ask")
    if state.draft.segmentation and not state.repair:
        return Guidance(
            "The tick below is for how the whole caption is divided, not for this window."
        )
    return None


def first_tip(state: EditorState) -> Guidance:
    """What a newcomer would want to know at this point of a pass."""
    repair, draft = state.repair, state.draft
    if repair and repair.lacking and repair.fixes:
        text = "Now say what kind of mistake it was: click the badge after your fix."
    elif repair and repair.divided and len(repair.results) > 1:
        text = "Is a sentence in the wrong half? Right-click it to move it. Then save."
    elif repair and repair.lacking:
        text = "Now say what kind of mistake it was, with one of the buttons below."
    elif repair:
        text = "Look for more. A fix’s badge takes it back. Save when all of it is true."
    elif draft.current.is_gap:
        text = "Watch this stretch. Describe it only if something in it matters."
    elif draft.which is Pass.WINDOWS:
        text = "A window describes a few seconds. To retime it, drag its edge on the timeline."
    else:
        text = "Double-click a wrong word and type over it. Right-click a sentence for more."
    return Guidance(text, "tip")


def _note_words(doubt: Doubt) -> str:
    words = doubt.note or doubt.about or "no note"
    return f"{words} (a window that you skipped)" if doubt.skipped else words


def _for_prompt(prompts: Prompts) -> Guidance:
    if prompts.kind is Prompt.SKIP:
        what = "this window alone" if prompts.skips_one else "the rest of this caption"
        other = "Skip the rest" if prompts.skips_one else "Skip this window alone"
        text = f"This skips {what}. Your repairs are kept."
        return Guidance(text, "offer", other if prompts.can_skip_one else "", "next_sentence")
    if prompts.kind is Prompt.UNSURE:
        words = prompts.about.strip("→ ")
        about = f" about {quoted(words, most=50)}" if words else ""
        return Guidance(f"A note for your lead{about}", "offer", "Remove it", "sure")
    if not prompts.sought.strip():
        return Guidance()
    if not prompts.hits:
        return Guidance("That is not in this text.", "offer")
    onward = "Next place" if len(prompts.hits) > 1 else ""
    return Guidance(count(len(prompts.hits), "place"), "", onward, "next_sentence")
