"""A reviewer's question as the lead reads it. The model is not named."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from capreview.core.model.clock import clock
from capreview.core.model.modes import Mode
from capreview.gui.widgets.parts import escaped
from capreview.gui.widgets.side_by_side import muted, review_html
from capreview.gui.widgets.theme import hex_of

if TYPE_CHECKING:
    from capreview.study.parts.questions import ReviewerQuestion

HEADINGS = ("State", "Reviewer", "Kind", "Clip", "Note")
MOST_WINDOWS = 20


def cells_of(each: ReviewerQuestion) -> tuple[str, ...]:
    """Its row in the list."""
    note = " ".join((each.asked.note or each.asked.about)[:300].split())
    return each.state, each.reviewer, each.kind, each.caption.clip, note


def question_html(
    at: ReviewerQuestion, every: Sequence[ReviewerQuestion], modes: Sequence[Mode], remark: str
) -> str:
    """The note, the words that it is about, the reviewer's repairs, and any earlier answers."""
    about, place = at.asked.about, f"{at.caption.clip}, {at.which}, {clock(at.time)}"
    parts = [
        f"<b>{escaped(f'{at.reviewer}, {at.what}')}</b> &nbsp;{muted(place)}<br>"
        + (escaped(at.asked.note) or muted("No note."))
    ]
    if about:
        parts.append(f"{muted('About')} {_lit(about)}")
    parts += [
        f"{muted(f'Earlier, to “{other.asked.note}”, you said')} {escaped(other.answer)}"
        for other in every
        if other.review is None and other is not at
        if (other.caption.id, other.reviewer) == (at.caption.id, at.reviewer)
    ]
    for window in at.windows[:MOST_WINDOWS]:
        pieces = window.text.split(about) if about else [window.text]
        parts.append(f"{muted(window.span or 'Overview')} {_lit(about).join(map(escaped, pieces))}")
    if at.review is None:
        remark = f"{at.reviewer} has since taken this mark off, or reworded it. {remark}"
    parts += [muted(remark)] if remark else []
    page = "".join(f"<p>{part}</p>" for part in parts)
    if at.review and at.review.changes:
        bare = replace(at.review, note="", unsure=())
        page += (
            f"<p><b>Their repairs</b></p>{review_html(at.caption.originals(at.which), bare, modes)}"
        )
    return page


def _lit(words: str) -> str:
    return f'<span style="background:{hex_of("moderate_soft")}">{escaped(words)}</span>'
