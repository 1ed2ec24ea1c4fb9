"""The keys that matter now, for the editor's bottom line, and its guide."""

from markdown_it import MarkdownIt
from PySide6.QtWidgets import QWidget

from capreview.core.disk.folders import shipped
from capreview.gui.shell.keys import KeyMap
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.scoring.omnicap.references.editing.fields import Holds, Slot
from capreview.scoring.omnicap.references.editing.items import ItemTrack, Spot

_CHOSEN = (Holds.SPEAKER, Holds.ENTITIES, Holds.EVENTS)


def reference_hints(keys: KeyMap, spot: Spot | None, slot: Slot | None) -> list[tuple[str, str]]:
    """`slot` is the field that is being typed in."""

    def named(*pairs: tuple[str, str]) -> list[tuple[str, str]]:
        return [(keys.hint(action, slot is not None), what) for action, what in pairs]

    if slot is not None:
        return [
            *named(("confirm", "done"), ("next_sentence", "next field")),
            *([("[", "mention an entity")] if slot.holds is Holds.PROSE else []),
            *([("↑ ↓", "choose")] if slot.choices or slot.holds in _CHOSEN else []),
            *named(("play", "play"), ("replay", "replay"), ("back_a_little", "back 2 s")),
            *named(("leave", "leave the field")),
        ]
    rest = named(("play", "play"), ("guide", "guide"), ("keys", "all keys"))
    if spot is None:
        return [*named(("cut_into_shots", "shots at the cuts"), ("next_clip", "next video")), *rest]
    own = (
        named(("move_start", "seen here"), ("merge", "merge"))
        if spot.track is ItemTrack.ENTITY
        else named(
            ("move_start", "start"), ("move_end", "end"), ("split", "split"), ("merge", "merge")
        )
    )
    return [
        *named(("confirm", "next"), ("next_sentence", "next lane"), ("edit", "edit")),
        *own,
        *named(("delete", "delete"), ("mark_checked", "checked")),
        *rest,
    ]


def show_reference_guide(parent: QWidget) -> None:
    """How to write a reference."""
    text = shipped("resources/reference_guide.md").read_text(encoding="utf-8")
    open_dialog(PageDialog(parent, "Writing a reference", MarkdownIt().render(text)))
