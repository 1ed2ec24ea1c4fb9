"""The buttons at the left of the lead's window, in the order that a study needs them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton

from capreview.gui.widgets.parts import STRETCH, Item, button, column, framed, label, scrolling

_STEPS = {
    "PREPARE": {
        "add_files": "Add files…",
        "get_captions": "Get captions…",
        "settings": "Settings…",
        "measure": "Measure footage",
        "review": "Review it myself",
        "practice_round": "Practice round",
    },
    "HAND OUT": {"assign": "Assign packs…"},
    "COLLECT": {"merge_bundles": "Merge bundles…", "adjudicate": "Adjudicate"},
    "MEND": {"amend": "Amend…", "take_back": "Take back…", "link_clips": "Relink clips…"},
    "SHARE": {"export_as": "Export…"},
}


def step_list(run: Callable[[str], None]) -> tuple[QFrame, dict[str, QPushButton]]:
    """The card, and each of its buttons by the name of its action."""
    items: list[Item] = []
    buttons = {}
    for heading, steps in _STEPS.items():
        items += [*([8] if items else []), label(heading, "heading")]
        for name, text in steps.items():
            buttons[name] = button(text, partial(run, name), "mode", focus=True)
            items.append(buttons[name])
    card = framed(column(scrolling(framed(column(*items, STRETCH, spacing=5)))), "card", (12, 12))
    return card, buttons
