"""Putting several models' checklist verdicts on the same images."""

from collections.abc import Collection, Sequence

from capreview.core.words import count, listed
from capreview.scoring.capeval.files import Sheet
from capreview.scoring.capeval.items import Item, Verdict

Captioned = Collection[tuple[str | None, str]]
"""The model and image of each caption that exists, whether it has been judged or not."""


def no_answer(model: str, clip: str, items: Sequence[Item]) -> Sheet:
    """The sheet of a model that gave no caption, and so mentioned nothing."""
    return Sheet(model, clip, items, {item.number: Verdict.NOT_MENTIONED for item in items})


def on_the_same_images(
    sheets: Sequence[Sheet], captioned: Captioned
) -> tuple[list[Sheet], list[str]]:
    """The sheets to score, and a sentence on each way in which they differ from those given.

    A model with no caption of an image mentions nothing in it. An image with a caption that is
    yet to be judged is left out for all. A row on which the judge failed is left out alone, as in
    CAPEval.
    """
    known = {(sheet.model, sheet.clip) for sheet in sheets}
    models = sorted({sheet.model for sheet in sheets if sheet.ok})
    fullest = sorted((sheet for sheet in sheets if sheet.ok), key=lambda sheet: len(sheet.items))
    items = {sheet.clip: sheet.items for sheet in fullest}
    waiting = {c for c in items for m in models if (m, c) in captioned and (m, c) not in known}
    if waiting and waiting == items.keys():
        return list(sheets), ["No image is judged for every model, so these do not compare."]
    kept, notes = [sheet for sheet in sheets if not sheet.ok or sheet.clip not in waiting], []
    if waiting:
        notes.append(
            f"Left out for every model, since some have no verdicts there: "
            f"{count(len(waiting), 'image')} ({listed(sorted(waiting))})."
        )
    for model in models:
        if absent := sorted(c for c in items.keys() - waiting if (model, c) not in known):
            kept += [no_answer(model, clip, items[clip]) for clip in absent]
            notes.append(
                f"{model} has no caption of {count(len(absent), 'image')} ({listed(absent)}), "
                "whose items count as not mentioned."
            )
    return kept, notes
