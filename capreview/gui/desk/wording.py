"""A draft in the words and lanes that the desk shows."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from capreview.core.edits.measure import RepairType, Severity
from capreview.core.model.caption import Pass, Window
from capreview.core.model.clock import clock
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.drafts.editing import SaveBlocker
from capreview.core.model.drafts.open_repair import TIMES, OpenRepair
from capreview.core.model.drafts.piece import Piece
from capreview.core.model.modes import Mode
from capreview.core.model.review import Fix
from capreview.core.model.settings import Settings
from capreview.core.words import count, quoted
from capreview.gui.player.lanes import Block, Lane, warnings_of
from capreview.gui.shell.actions import MODE_KEYS
from capreview.gui.shell.keys import KeyMap
from capreview.gui.widgets.theme import MARKS
from capreview.review.editor_state import EditorState
from capreview.review.own_fixes import OwnFix, OwnSwap
from capreview.review.queue import State

MODEL_LANE, OWN_LANE = 0, 1


def window_number(draft: Draft) -> tuple[int, int]:
    """How many windows the reviewer has reached, and how many there are. Gaps are not counted."""
    windows = [not piece.open_gap for piece in draft.stops]
    return sum(windows[: draft.place + 1]), sum(windows)


def stop_title(draft: Draft, piece: Piece, number: int) -> str:
    """The heading of a piece's card. `number` is the piece's place among the windows."""
    if draft.which is Pass.OVERVIEW:
        return "Overview"
    if piece.open_gap:
        return "Gap"
    title = f"Window {number}" if piece.sources else "New window"
    return f"{title}, deleted" if piece.deleted else title


def span_words(draft: Draft, piece: Piece) -> str:
    """A piece's times. The timeline has the model's."""
    if draft.which is Pass.OVERVIEW:
        return "the whole clip"
    return f"{clock(piece.start)} to {clock(piece.end)}"


def state_of(draft: Draft, piece: Piece, settings: Settings) -> tuple[str, str]:
    """A piece's sign, and its tone on the timeline. Severity shows only once a repair is done."""
    if repair := draft.repair_of(piece):
        if settings.hide_severity or piece.id == draft.cursor or not piece.accepted:
            return "✎", "accent"
        weight = repair.measure(settings.thresholds).severity
        return MARKS[weight], "good" if weight is Severity.NONE else weight.value
    if draft.unsure and draft.is_skipped(piece):
        return "⊘", "waiting"
    return ("✓", "good") if piece.accepted else ("", "waiting")


def mark_of(draft: Draft, piece: Piece, settings: Settings) -> str:
    """What has been done with a window, for its card."""
    if draft.which is Pass.OVERVIEW or draft.is_skipped(piece):
        return ""
    sign, _ = state_of(draft, piece, settings)
    if (repair := draft.repair_of(piece)) and repair.has_times:
        return f"{sign} {'redivided' if repair.divided else 'retimed'}"
    return f"{sign} {'repaired' if repair else 'accepted'}" if sign else ""


def job(which: Pass, state: State, dims: bool) -> str:
    """What the reviewer is to do with a pass, or how it stands if they have been here before.

    `dims` is whether a sentence is dimmed.
    """
    if state is State.CARRIED:
        return "This repeats another caption, and takes its review. Click to edit."
    if state is not State.TO_DO:
        return f"You {state} this earlier. Click the text to edit it."
    if dims:
        what = "whatever the clip does not show" if which is Pass.OVERVIEW else "words and times"
        return f"Correct {what}. Grey: you accepted it before."
    if which is Pass.OVERVIEW:
        return "Correct whatever the clip does not show. Click the text to edit it."
    return "Correct each window’s words and times. Click to edit."


def figures(repair: OpenRepair, settings: Settings) -> str:
    """How many fixes a repair has, and how heavy it is."""
    measure = repair.measure(settings.thresholds)
    words = [count(len(repair.fixes), "fix", "fixes")] if repair.fixes else ["same words"]
    # Rounded down, so that a critical edit never shows the threshold's own figure.
    words += [f"{int(measure.retention * 100 + 1e-9)}% of the model’s words kept"]
    words += [f"{MARKS[measure.severity]} {measure.severity} error"]
    words += [] if measure.repair is RepairType.NONE else [measure.repair]
    return " · ".join(words)


def ask(editor_state: EditorState, keys: KeyMap, modes: Sequence[Mode]) -> str:
    """What Enter has stopped for."""
    key = keys.hint
    match editor_state.asked:
        case SaveBlocker.MODE:
            return _ask_for_modes(editor_state, keys, modes)
        case SaveBlocker.FIX:
            times = "" if editor_state.draft.which is Pass.OVERVIEW else " or its times"
            return (
                f"Nothing is changed yet. Fix the text ({key('edit')}){times}, or untick the kind."
            )
        case SaveBlocker.TEXT:
            return f"Describe this new window ({key('edit')}), or delete it ({key('delete')})."
        case SaveBlocker.SPAN:
            return f"A window must end after it starts. Use {key('set_start')} or {key('set_end')}."
    return ""


def _ask_for_modes(editor_state: EditorState, keys: KeyMap, modes: Sequence[Mode]) -> str:
    key, repair = keys.hint, editor_state.repair
    assert repair is not None
    digits = f"{key('mode_1')}–{key(f'mode_{min(len(modes), MODE_KEYS)}')}"
    suggested, marked = editor_state.suggestions(), ""
    if editor_state.narrowed:
        part = editor_state.parts[0]
        marked = (
            "the times" if part == TIMES else quoted(_fix_words(repair.fixes[part].fix), most=60)
        )
    if None not in suggested:
        labels = " and ".join(mode.label for mode in modes if mode.id in suggested)
        rest = f" for the other {len(repair.lacking)}" if len(repair.lacking) > 1 else ""
        other = f"another kind ({digits}) for {marked}" if marked else f"another kind ({digits})"
        too = rest if editor_state.last_mode else ""
        return f"{labels}{too}? Save ({key('confirm')}) takes that, or pick {other}."
    if marked:
        return f"What was wrong with {marked}? Pick the kind of mistake below ({digits})."
    return f"What was wrong? Pick the kind of mistake below ({digits}), then save."


def own_fix_offer(offer: OwnFix | OwnSwap, sentences: int) -> tuple[str, str]:
    """An offer in words, and its button's. This many `sentences` here have an earlier fix."""
    if isinstance(offer, OwnSwap):
        change = f"{offer.replacement.before} → {offer.replacement.after[:60]}"
        places = count(len(offer.places), "place")
        return f"You changed {change} earlier on this clip.", f"Change {places}"
    earlier, more = offer.earlier, f" {sentences - 1:,} more here." if sentences > 1 else ""
    if not earlier.after:
        return f"You cut the marked sentence before.{more}", "Cut it again"
    changes = quoted("; ".join(map(_fix_words, earlier.fixes)) or earlier.after, most=140)
    return f"Your earlier fix of the marked sentence: {changes}.{more}", "Make it again"


def stray_typing_notice(prose: str, keys: KeyMap) -> str:
    """The notice for words that were typed with the editor closed."""
    edit = keys.hint("edit", typing=True) or keys.hint("edit")
    return (
        f"{quoted(prose, most=120)} was typed outside the editor, and changed nothing. "
        f"To edit, click in the text or press {edit} first."
    )


def _fix_words(fix: Fix) -> str:
    if fix.before and fix.after:
        return f"{fix.before} → {fix.after}"
    return f"+ {fix.after}" if fix.after else f"− {fix.before}"


def lanes_of(draft: Draft, duration: int | None, settings: Settings) -> list[Lane]:
    """The model's lane and the reviewer's. The overview pass has none, as it hides the windows."""
    if draft.which is Pass.OVERVIEW:
        return []
    solid = [piece for piece in draft.stops if piece.solid]
    windows = [replace(piece.window, shot=draft.was(piece).shot) for piece in solid]
    warnings = dict(zip((p.id for p in solid), warnings_of(windows, duration), strict=True))
    own, number = [], 0
    for piece in draft.stops:
        number += not piece.open_gap
        sign, tone = state_of(draft, piece, settings)
        name = "gap" if piece.open_gap else "deleted" if piece.deleted else str(number)
        own.append(
            Block(
                piece.id,
                piece.start,
                piece.end,
                f"{sign} {name}".strip(),
                "gap" if piece.open_gap else tone,
                warning=warnings.get(piece.id, ""),
                selected=piece.id == draft.cursor,
                movable=piece.solid,
            )
        )
    return [_model_lane(draft.originals, duration), Lane("Yours", tuple(own))]


@lru_cache(maxsize=1)
def _model_lane(originals: tuple[Window, ...], duration: int | None) -> Lane:
    flagged = enumerate(zip(originals, warnings_of(originals, duration), strict=True))
    return Lane(
        "Model", tuple(Block(n, w.start, w.end, w.text, warning=why) for n, (w, why) in flagged)
    )
