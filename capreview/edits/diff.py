"""A word diff drawn from the alignment that retention counts, so the two cannot disagree."""

from dataclasses import dataclass
from enum import StrEnum

from capreview.edits.tokens import folded, token_pattern


class Fate(StrEnum):
    """What an edit did with a run of text."""

    KEPT = "kept"
    REMOVED = "removed"
    INSERTED = "inserted"


@dataclass(frozen=True, slots=True)
class DiffRun:
    """A run of text that was all kept, all removed or all inserted."""

    fate: Fate
    text: str


@dataclass(frozen=True, slots=True)
class _Located:
    text: str
    tokens: list[str]
    spans: list[tuple[int, int]]


def word_diff(before: str, after: str) -> list[DiffRun]:
    """The corrected text, with what was removed set back in just ahead of what replaced it."""
    from rapidfuzz.distance import LCSseq

    old, new = _locate(before), _locate(after)
    matches = [
        (m.a, m.b, m.size) for m in LCSseq.editops(old.tokens, new.tokens).as_matching_blocks()
    ]
    stretches: list[DiffRun] = []
    old_next = new_next = shown = 0

    def show_until(position: int, fate: Fate) -> None:
        nonlocal shown
        if position > shown:
            stretches.append(DiffRun(fate, new.text[shown:position]))
            shown = position

    for old_match, new_match, size in matches:
        if new_next < len(new.spans):
            show_until(new.spans[new_next][0], Fate.KEPT)
        if old_match > old_next:
            gone = old.text[old.spans[old_next][0] : old.spans[old_match - 1][1]]
            stretches.append(DiffRun(Fate.REMOVED, gone))
        if new_match > new_next:
            show_until(new.spans[new_match - 1][1], Fate.INSERTED)
        if size:
            show_until(new.spans[new_match + size - 1][1], Fate.KEPT)
        old_next, new_next = old_match + size, new_match + size
    show_until(len(new.text), Fate.KEPT)
    return stretches


def _locate(text: str) -> _Located:
    """Each token with its span in the text as written, which folding may have made longer."""
    plain = folded(text)
    found = list(token_pattern().finditer(plain))
    words = [match.group() for match in found]
    if text.isascii():
        return _Located(text, words, [match.span() for match in found])
    import regex

    clusters = [(match.span(), folded(match.group())) for match in regex.finditer(r"\X", text)]
    if "".join(piece for _, piece in clusters) != plain:
        # Folding joined two clusters, so no span of the written text stands for the token.
        return _Located(plain, words, [match.span() for match in found])
    origin = [span for span, piece in clusters for _ in piece]
    return _Located(text, words, [(origin[m.start()][0], origin[m.end() - 1][1]) for m in found])
