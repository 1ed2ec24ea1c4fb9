"""What to offer at the caret: names to mention, and a field's usual values."""

import re
from dataclasses import dataclass

from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.editing.fields import Holds, Slot, naming_for
from capreview.scoring.omnicap.references.values import ENTITY_TYPES


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Taking it puts `text` in place of all from `start` to the caret."""

    label: str
    text: str
    start: int
    new_type: str = ""
    """If set, `text` is the name of an entity of this type that has yet to be added."""


def suggestions(
    caption: Record, slot: Slot, text: str, caret: int
) -> tuple[list[Suggestion], bool]:
    """What fits the words before the caret, and whether Enter should take the first."""
    before = text[:caret]
    if slot.choices:
        fits = [each for each in slot.choices if text.casefold() in each.casefold()]
        fits.sort(key=lambda each: not each.casefold().startswith(text.casefold()))
        found = [
            Suggestion(each, each, 0) for each in fits if caret == len(text) and text not in fits
        ]
        return found, bool(text and found) and found[0].text.casefold().startswith(text.casefold())
    if slot.holds is Holds.PROSE:
        typed = re.search(r"\[([^\[\]\n]{0,40})$", before)
    elif slot.holds in (Holds.SPEAKER, Holds.ENTITIES, Holds.EVENTS):
        typed = re.search(r"\[?((?:[^\[\]\s][^\[\]]*)?)$", before)
    else:
        return [], False
    if typed is None or re.match(r"[^\[\]]*\]", text[caret:]):
        return [], False
    sought, is_list = typed[1].strip(), slot.holds in (Holds.ENTITIES, Holds.EVENTS)
    if slot.holds is Holds.SPEAKER and before.strip() and not typed[0]:
        return [], False
    start = 0 if slot.holds is Holds.SPEAKER else typed.start()
    names = [
        (name, id_)
        for id_, name in naming_for(caption, slot).names.items()
        if sought.casefold() in f"{name} {id_}".casefold() and not (is_list and f"[{name}]" in text)
    ]
    names.sort(key=lambda pair: not pair[0].casefold().startswith(sought.casefold()))
    found = [
        Suggestion(name if id_ in name else f"{name}    {id_}", f"[{name}]" + " " * is_list, start)
        for name, id_ in names
    ]
    takes_first = bool(found and typed[0])
    if (
        sought
        and slot.holds is not Holds.EVENTS
        and sought.casefold() not in (n.casefold() for n, _ in names)
    ):
        found += [
            Suggestion(f"＋ new {kind} “{sought}”", sought, start, kind) for kind in ENTITY_TYPES
        ]
        takes_first = takes_first or slot.holds is not Holds.SPEAKER
    return found, takes_first
