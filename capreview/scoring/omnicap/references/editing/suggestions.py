"""What to offer at the caret: names to mention, and a field's usual values."""

import re
from dataclasses import dataclass

from capreview.scoring.omnicap.references.editing.fields import Holds, Slot, naming_for
from capreview.scoring.omnicap.references.editing.items import Tracks
from capreview.scoring.omnicap.references.values import ENTITY_TYPES


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Taking it puts `text` in place of all from `start` to the caret."""

    label: str
    text: str
    start: int
    new_type: str = ""
    """If set, `text` is the name of an entity of this type that has yet to be added."""


@dataclass(frozen=True, slots=True)
class Offer:
    """The suggestions at the caret, and what Enter does while the person has chosen none."""

    suggestions: tuple[Suggestion, ...] = ()
    takes_first: bool = False
    new_name: str = ""
    """A name that no entity has. Enter waits until the person has chosen what it is."""


def offer_at(tracks: Tracks, slot: Slot, text: str, caret: int) -> Offer:
    """What fits the words before the caret."""
    if slot.choices:
        return _usual_values(slot, text) if caret == len(text) else Offer()
    before = text[:caret]
    if slot.holds is Holds.PROSE:
        typed = re.search(r"\[([^\[\]\n]{0,40})$", before)
    elif slot.holds in (Holds.SPEAKER, Holds.ENTITIES, Holds.EVENTS):
        typed = re.search(r"\[?((?:[^\[\]\s][^\[\]]*)?)$", before)
    else:
        return Offer()
    if typed is None or re.match(r"[^\[\]]*\]", text[caret:]):
        return Offer()
    if slot.holds is Holds.SPEAKER and before.strip() and not typed[0]:
        return Offer()
    return _names(tracks, slot, text, typed)


def _usual_values(slot: Slot, text: str) -> Offer:
    """Whole words stay as they are typed. Half a word is finished if one value alone begins so."""
    if text in slot.choices:
        return Offer()
    sought = text.casefold()
    begun = [each for each in slot.choices if each.casefold().startswith(sought)]
    others = [each for each in slot.choices if sought in each.casefold() and each not in begun]
    mid_word = len(begun) == 1 and text[-1:].isalnum() and begun[0][len(text) :][:1].isalnum()
    return Offer(tuple(Suggestion(each, each, 0) for each in [*begun, *others]), mid_word)


def _names(tracks: Tracks, slot: Slot, text: str, typed: re.Match[str]) -> Offer:
    name = typed[1].strip()
    sought, is_list = name.casefold(), slot.holds in (Holds.ENTITIES, Holds.EVENTS)
    start = 0 if slot.holds is Holds.SPEAKER else typed.start()
    names = {
        id_: own
        for id_, own in naming_for(tracks, slot).names.items()
        if sought in f"{own} {id_}".casefold() and not (is_list and f"[{own}]" in text)
    }
    # "man" begins a word of "old man", and no word of "woman".
    word = re.compile(rf"(?<![a-z]){re.escape(sought)}")
    likely = [id_ for id_, own in names.items() if word.search(f"{own} {id_}".casefold())]
    exact = [id_ for id_, own in names.items() if sought in (own.casefold(), id_.casefold())]
    begun = [id_ for id_ in likely if names[id_].casefold().startswith(sought)]
    found = [
        Suggestion(
            label=names[id_] if id_ in names[id_] else f"{names[id_]}    {id_}",
            text=f"[{names[id_]}] " if is_list else f"[{names[id_]}]",
            start=start,
        )
        for id_ in dict.fromkeys([*exact, *begun, *likely, *names])
    ]
    may_be_new = bool(name) and not exact and slot.holds is not Holds.EVENTS
    if may_be_new:
        found += [Suggestion(f"＋ new {kind} “{name}”", name, start, kind) for kind in ENTITY_TYPES]
    if slot.holds is Holds.SPEAKER and not typed[0].startswith("["):
        # A speaker need not be an entity, so plain words stand unless they mean just one.
        return Offer(tuple(found), bool(name) and (bool(exact) or len(likely) == 1))
    takes_first = bool(typed[0] and (found if slot.holds is Holds.EVENTS else likely))
    return Offer(tuple(found), takes_first, name if may_be_new and not takes_first else "")
