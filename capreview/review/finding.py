"""Finding a word in the pass that is on screen."""

import re
from typing import NamedTuple

from capreview.core.edits.alignment import Span
from capreview.core.edits.repeats import is_word_edge, whole_words
from capreview.core.model.drafts.draft import Draft

MOST_HITS = 200


class Hit(NamedTuple):
    """A stretch of one piece's text."""

    piece: int
    span: Span


def hits(draft: Draft, sought: str, position: int = 0) -> list[Hit]:
    """The places of `sought` in the pass, starting from `position` in the current piece.

    Whole words are taken if there are any, then words that start so, then any that hold it.
    """
    if not sought.strip():
        return []
    written = r"\s+".join(map(re.escape, sought.split()))
    pattern = re.compile(re.sub("['’]", "['’]", written), re.IGNORECASE)
    ranked: tuple[list[Hit], ...] = [], [], []
    for piece in draft.stops[draft.place :] + draft.stops[: draft.place]:
        spans = [] if piece.deleted else [match.span() for match in pattern.finditer(piece.text)]
        if piece.id == draft.cursor:
            spans.sort(key=lambda span: span[0] < position)
        for span in spans:
            starts, ends = (is_word_edge(piece.text, edge) for edge in span)
            rank = 0 if starts and ends else 1 if starts else 2
            ranked[rank].append(Hit(piece.id, whole_words(piece.text, span)))
        if max(map(len, ranked)) >= MOST_HITS:
            break
    return next((list(dict.fromkeys(found)) for found in ranked if found), [])


def first_hit(draft: Draft, sought: str) -> Hit | None:
    """The first place of the whole phrase, or else of the first of its words that is found."""
    found = (hits(draft, words) for words in (sought, *sought.split()))
    return next((places[0] for places in found if places), None)
