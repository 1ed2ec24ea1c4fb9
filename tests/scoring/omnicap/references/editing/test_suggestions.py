import pytest

from capreview.scoring.omnicap.references.editing.fields import slots_of
from capreview.scoring.omnicap.references.editing.items import (
    EditedEntity,
    EditedEvent,
    EditedShot,
    Tracks,
)
from capreview.scoring.omnicap.references.editing.suggestions import offer_at

NAMES = ("A woman.", "A boy in red.", "A boy in blue.", "A dog owner.", "A dog.")
TRACKS = Tracks(
    entities=[EditedEntity(id=f"PERSON_{n}", name=name) for n, name in enumerate(NAMES, 1)]
)
SLOTS = {
    slot.label: slot
    for item in (EditedShot(), EditedEvent(type="dialogue"))
    for slot in slots_of(item)
}


@pytest.mark.parametrize(
    ("label", "typed", "taken", "asked"),
    [
        ("Framing", "wi", "wide shot", ""),
        ("Framing", "extreme", None, ""),
        ("Transition", "Fade", None, ""),
        ("Movement", "tilt ", None, ""),
        ("Heard", "[wo", "[woman]", ""),
        ("Heard", "[dog", "[dog]", ""),
        ("Heard", "[man", None, "man"),
        ("Entities", "bus", None, "bus"),
        ("Speaker", "[bus", None, "bus"),
        ("Speaker", "man", None, ""),
        ("Speaker", "boy", None, ""),
        ("Speaker", "blue", "[boy in blue]", ""),
    ],
)
def test_enter_takes_only_what_the_typed_words_mean(label, typed, taken, asked):
    offer = offer_at(TRACKS, SLOTS[label], typed, len(typed))
    assert (offer.suggestions[0].text if offer.takes_first else None) == taken
    assert offer.new_name == asked
