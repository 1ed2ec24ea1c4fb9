"""A text with its tracked changes, as paragraphs of styled runs. No Qt."""

import re
from collections.abc import Iterable, Sequence
from enum import IntFlag, auto
from typing import NamedTuple

from msgspec import Struct

from capreview.core.edits.alignment import Span
from capreview.core.edits.repeats import is_word_edge

LONGEST_PARAGRAPH, PART_OF_ONE = 2400, 600
"""A longer paragraph is shown in parts, which read better and are quicker to lay out."""
LONGEST_STRUCK = 600
BADGE_PLACE = "\ufffc"
_SENTENCE_END = re.compile(r"[.!?] +|[。！？]")
_ENDS_A_SENTENCE = re.compile(r"[.!?。！？][\"'”’」』)]*\s*\Z")
# One character for one, so that places in the text hold. Qt would make one break of "\r\n".
_SHOWN_AS = {"\r": "\u200b", "\u2029": "\n", "\ufdd0": "\ufffd", "\ufdd1": "\ufffd"}


class Style(IntFlag):
    """How a run is shown."""

    PLAIN = 0
    ADDED = auto()
    STRUCK = auto()
    SELECTED = auto()
    REPEAT = auto()
    MISSPELT = auto()
    HEADING = auto()
    MUTED = auto()
    BADGE = auto()
    ASKING = auto()
    LONE = auto()
    QUOTED = auto()


class Aside(NamedTuple):
    """Something shown at a place in the text, and no part of it: removed words, or a badge."""

    position: int
    text: str
    style: int
    fix: int = 0
    """For a badge, the number of its fix."""


Run = tuple[str, int]
Paragraph = tuple[Run, ...]
_BADGE = int(Style.BADGE)


class Markup(Struct, frozen=True):
    """A plain text, and how to show it."""

    text: str
    styles: tuple[tuple[Span, int], ...] = ()
    """The styled spans. Spans of one style must not overlap."""
    asides: tuple[Aside, ...] = ()
    """The asides, in the order of their positions."""


def struck(position: int, removed: str, following: str, style: int = 0) -> list[Aside]:
    """Removed words, and a space if they had one or would run into the `following` letter."""
    if len(removed) > LONGEST_STRUCK:
        removed = f"{removed[: LONGEST_STRUCK // 2]} … {removed[-LONGEST_STRUCK // 2 :]}"
    words = re.sub("[\r\n\u2028\u2029]+", " ", removed).rstrip()
    spaced = removed[-1].isspace() or not is_word_edge(words[-1] + following, 1)
    return [Aside(position, words, Style.STRUCK | style), *[Aside(position, " ", 0)] * spaced]


def one_under_another(sections: Iterable[tuple[str, Markup]]) -> tuple[Markup, list[int]]:
    """Texts joined, each under its heading if it has one. Also returns where each starts."""
    text = ""
    starts: list[int] = []
    styles: list[tuple[Span, int]] = []
    asides: list[Aside] = []
    for heading, markup in sections:
        text += "\n" if starts else ""
        starts.append(len(text))
        if heading:
            styles.append(((len(text), len(text) + len(heading)), Style.HEADING))
            text += heading + ("\n" if markup.text or markup.asides else "")
        at = len(text)
        styles += [((at + start, at + end), style) for (start, end), style in markup.styles]
        asides += [aside._replace(position=at + aside.position) for aside in markup.asides]
        text += markup.text
    return Markup(text, tuple(styles), tuple(asides)), starts


def soft_breaks(text: str) -> list[int]:
    """Where to part very long paragraphs: after a sentence if there is one, or else a word."""
    found, start = [], 0
    for paragraph in text.split("\n") if len(text) > LONGEST_PARAGRAPH else ():
        at, end = start, start + len(paragraph)
        while len(paragraph) > LONGEST_PARAGRAPH and end - at > 2 * PART_OF_ONE:
            least, most = at + PART_OF_ONE, at + 2 * PART_OF_ONE
            sentence = _SENTENCE_END.search(text, least, most)
            at = sentence.end() if sentence else text.find(" ", least, most) + 1 or most
            found.append(at)
        start = end + 1
    return found


def ends_a_sentence(text: str, position: int) -> bool:
    """Whether a full stop or the like stands just before this place."""
    return _ENDS_A_SENTENCE.search(text, max(0, position - 8), position) is not None


class Shown:
    """What a document holds for a markup, and the way between its places and the plain text's."""

    def __init__(self, markup: Markup, breaks: Sequence[int] = (), lined: bool = False) -> None:
        """A new line starts at each of `breaks`. With `lined`, a cut sentence keeps its line."""
        runs, self._asides = _runs(markup, breaks, lined)
        self.text = "".join([BADGE_PLACE if style & _BADGE else text for text, style in runs])
        self.paragraphs: list[Paragraph | None] = list(_paragraphs(runs))
        """The document's paragraphs, with None for any that typing has since changed."""

    def plain(self, place: int) -> int:
        """The position in the plain text of a place in the document."""
        return place - sum(
            min(place, end) - start for start, end, _ in self._asides if start < place
        )

    def edges(self, position: int) -> Span:
        """The places before and after all that is shown aside at a position of the plain text."""
        first = last = position
        for start, end, _ in self._asides:
            if start < first:
                first += end - start
            if start <= last:
                last += end - start
        return first, last

    def caret(self, position: int) -> int:
        """Where typing at a position appears: after removed words, and before a badge."""
        first, last = self.edges(position)
        ends = [end for start, end, badge in self._asides if first <= start < last and not badge]
        return max(ends, default=first)

    def is_before_break(self, place: int) -> bool:
        """Whether a line break that is shown aside follows a place, before any of the text."""
        return "\n" in self.text[place : self.edges(self.plain(place))[1]]

    def badges_before(self, place: int) -> int:
        """How many badges stand before a place in the document."""
        return sum(badge and start < place for start, _, badge in self._asides)

    def splice(self, start: int, end: int, words: str) -> None:
        """Follow an edit that the document has made."""
        first, count = self.text.count("\n", 0, start), self.text.count("\n", start, end)
        grown = None
        if start == end and "\n" not in words:
            grown = _grown(
                self.paragraphs[first], start - self.text.rfind("\n", 0, start) - 1, words
            )
        self.paragraphs[first : first + count + 1] = [grown] * (words.count("\n") + 1)
        self.text = self.text[:start] + words + self.text[end:]
        by = len(words) - (end - start)
        before = [(a, min(b, start), badge) for a, b, badge in self._asides if a < start]
        after = [(max(a, end) + by, b + by, badge) for a, b, badge in self._asides if b > end]
        self._asides = before + after


def _grown(paragraph: Paragraph | None, place: int, words: str) -> Paragraph | None:
    """A paragraph with typed words added in the style of the added word that they follow."""
    for number, (text, style) in enumerate(paragraph or ()):
        length = 1 if style & _BADGE else len(text)
        if paragraph and 0 < place <= length and style == Style.ADDED:
            longer = text[:place] + words + text[place:], style
            return (*paragraph[:number], longer, *paragraph[number + 1 :])
        place -= length
    return None


def _runs(
    markup: Markup, breaks: Sequence[int], lined: bool
) -> tuple[list[Run], list[tuple[int, int, bool]]]:
    text = markup.text
    for odd, shown in _SHOWN_AS.items():
        text = text.replace(odd, shown)
    switches: dict[int, int] = {len(text): 0}
    for span, style in markup.styles:
        for edge in span:
            switches[edge] = switches.get(edge, 0) ^ int(style)
    asides: dict[int, list[Aside]] = {}
    for aside in markup.asides:
        asides.setdefault(aside.position, []).append(aside)
    for position, own in asides.items() if lined else ():
        _keep_line(own, markup, position, position == 0 or position in breaks)
    for position in breaks:
        # The space before a break is shown as the break, so each end of it is a place of its own.
        if text[position - 1 : position] == " ":
            text = f"{text[: position - 1]}\n{text[position:]}"
        else:
            own = asides.setdefault(position, [])
            ends_a_fix = bool(own and own[0].style & _BADGE)
            own.insert(int(ends_a_fix), Aside(position, "\n", 0))
    runs: list[Run] = []
    places = []
    done = extra = style = 0
    for position in sorted(switches.keys() | asides.keys()):
        if position > done:
            runs.append((text[done:position], style))
        done, style = position, style ^ switches.get(position, 0)
        for _, words, look, _ in asides.get(position, ()):
            is_badge = bool(look & _BADGE)
            length = 1 if is_badge else len(words)
            runs.append((words, int(look)))
            places.append((position + extra, position + extra + length, is_badge))
            extra += length
    return runs, places


def _keep_line(asides: list[Aside], markup: Markup, position: int, starts_line: bool) -> None:
    """If the asides at a position are a cut sentence, give that a line of its own."""
    first = asides[0]
    if not (first.style & Style.STRUCK and ends_a_sentence(first.text, len(first.text))):
        return
    if any(start == position and style & Style.ADDED for (start, _), style in markup.styles):
        return
    if starts_line and position < len(markup.text):
        asides[:] = [*(a for a in asides if a.style), Aside(position, "\n", 0)]
    elif position == len(markup.text) and ends_a_sentence(markup.text, position):
        asides[:1] = [Aside(position, "\n", 0), first._replace(text=first.text.lstrip())]


def _paragraphs(runs: list[Run]) -> list[Paragraph]:
    found: list[list[Run]] = [[]]
    for text, style in runs:
        if "\n" not in text or style & _BADGE:
            found[-1].append((text, style))
        else:
            first, *others = text.split("\n")
            found[-1] += [(first, style)] if first else []
            found += [[(line, style)] if line else [] for line in others]
    return list(map(tuple, found))
