"""A draft in the words and lanes that the desk shows."""

from dataclasses import replace
from functools import lru_cache

from capreview.edits.measure import Severity
from capreview.gui.player.lanes import Block, Lane, warnings_of
from capreview.gui.shell.actions import MODE_KEYS
from capreview.gui.shell.keys import KeyMap
from capreview.gui.widgets.theme import MARKS
from capreview.model.caption import Pass
from capreview.model.clock import clock
from capreview.model.draft import Draft, Piece
from capreview.model.editing import Lack
from capreview.model.repairs import repair_of
from capreview.model.settings import Settings

MODEL_LANE, OWN_LANE = 0, 1
_repair_of = lru_cache(maxsize=1024)(repair_of)


def window_number(draft: Draft) -> tuple[int, int]:
    """How many windows the reviewer has reached, and how many there are. Gaps are not counted."""
    reached = draft.stops[: draft.stops.index(draft.current) + 1]
    return sum(not p.open_gap for p in reached), sum(not p.open_gap for p in draft.stops)


def stop_title(draft: Draft) -> str:
    if draft.which is Pass.OVERVIEW:
        return "Overview"
    if draft.current.open_gap:
        return "Gap"
    title = f"Window {window_number(draft)[0]}" if draft.current.sources else "New window"
    return f"{title}, deleted" if draft.current.deleted else title


def span_words(draft: Draft) -> str:
    if draft.which is Pass.OVERVIEW:
        return "the whole clip"
    piece = draft.current
    was = draft.was(piece) if piece.sources else piece.window

    def edge(old: int, new: int) -> str:
        return clock(new) if old == new else f"{clock(old)} → {clock(new)}"

    return f"{edge(was.start, piece.start)}  to  {edge(was.end, piece.end)}"


def ask(lack: Lack, draft: Draft, keys: KeyMap, modes: int) -> str:
    key = keys.hint
    match lack:
        case Lack.MODE:
            digits = f"{key('mode_1')}–{key(f'mode_{min(modes, MODE_KEYS)}')}"
            return f"What was wrong? Pick a failure mode ({digits}), then press {key('confirm')}."
        case Lack.FIX:
            times = "" if draft.which is Pass.OVERVIEW else " or its times"
            return (
                f"Nothing is changed yet. Fix the text ({key('edit')}){times}, or clear the mode."
            )
        case Lack.TEXT:
            return f"Describe this new window ({key('edit')}), or remove it ({key('delete')})."
        case Lack.SPAN:
            return f"A window must end after it starts. Use {key('set_start')} or {key('set_end')}."


def lanes_of(draft: Draft, duration: int | None, settings: Settings) -> list[Lane]:
    """The overview pass has none: it hides the windows."""
    if draft.which is Pass.OVERVIEW:
        return []
    flagged = zip(draft.originals, warnings_of(draft.originals, duration), strict=True)
    model = [Block(n, w.start, w.end, w.text, warning=why) for n, (w, why) in enumerate(flagged)]
    solid = [piece for piece in draft.stops if piece.solid]
    windows = [replace(piece.window, shot=draft.was(piece).shot) for piece in solid]
    warnings = dict(zip(solid, warnings_of(windows, duration), strict=True))
    own = [
        Block(
            piece.id,
            piece.start,
            piece.end,
            *_state(draft, piece, settings),
            warning=warnings.get(piece, ""),
            selected=piece.id == draft.cursor,
            movable=piece.solid,
        )
        for piece in draft.stops
    ]
    return [Lane("Model", tuple(model)), Lane("Yours", tuple(own))]


def _state(draft: Draft, piece: Piece, settings: Settings) -> tuple[str, str]:
    """A piece's text and tone."""
    if piece.open_gap:
        return "✓ gap" if piece.accepted else "gap", "gap"
    if rewrite := draft.rewrite_of(piece):
        text = "deleted" if piece.deleted or not piece.text.strip() else piece.text
        if settings.hide_severity:
            return f"✎ {text}", "accent"
        weight = _repair_of(rewrite, settings.thresholds).measure.severity
        return f"{MARKS[weight]} {text}", "good" if weight is Severity.NONE else weight.value
    if piece.accepted:
        return f"✓ {piece.text}", "good"
    return piece.text if piece.seen or piece.id == draft.cursor else "not yet reviewed", "waiting"
