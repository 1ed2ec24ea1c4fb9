"""Searching a spot check's clips by their names, models, captions and notes."""

from collections.abc import Callable, Sequence

from capreview.core.edits.tokens import folded
from capreview.core.words import count
from capreview.review.spot_check import Page

BEFORE_THE_HIT, GIST = 10, 80


class ClipSearch:
    """The pages that hold some words, and a line to say of each."""

    def __init__(self, pages: Sequence[Page], notes_on: Callable[[Page], list[str]]) -> None:
        self._pages, self._notes_on = pages, notes_on
        self._notes: dict[int, list[str]] = {}
        self._folded: dict[int, str] = {}

    def forget(self, number: int) -> None:
        """Read a page's notes again when they are next needed."""
        self._notes.pop(number, None)
        self._folded.pop(number, None)

    def found(self, sought: str, noted_only: bool = False) -> list[int]:
        """The numbers of the pages that hold every word. Those that do in their name come first."""
        words = folded(sought).split()
        numbers = [n for n in range(len(self._pages)) if not noted_only or self._notes_of(n)]
        if not words:
            return numbers
        hits = [n for n in numbers if all(word in self._words_of(n) for word in words)]
        return sorted(hits, key=lambda n: not all(w in folded(self._pages[n].clip) for w in words))

    def summary(self, number: int) -> str:
        """How many captions and notes a page has."""
        captions, notes = len(self._pages[number].captions), len(self._notes_of(number))
        return count(captions, "caption") + (f" · {count(notes, 'note')}" if notes else "")

    def gist(self, number: int, sought: str) -> str:
        """The words round the first hit, or else a caption's first words."""
        texts = [" ".join(text.split()) for text in self._texts_of(number) if text]
        for words in filter(None, (sought.strip().lower(), *sought.lower().split())):
            for text in texts:
                if (at := text.lower().find(words)) >= 0:
                    start = max(0, at - BEFORE_THE_HIT)
                    start = text.find(" ", start, at) + 1 or start if start else 0
                    return ("…" if start else "") + text[start : start + GIST]
        return texts[0][:GIST] if texts else ""

    def _notes_of(self, number: int) -> list[str]:
        if number not in self._notes:
            self._notes[number] = self._notes_on(self._pages[number])
        return self._notes[number]

    def _texts_of(self, number: int) -> list[str]:
        texts = list(self._notes_of(number))
        for caption in self._pages[number].captions:
            texts += [caption.overview or "", *(window.text for window in caption.windows)]
        return texts

    def _words_of(self, number: int) -> str:
        if number not in self._folded:
            page = self._pages[number]
            models = (caption.model or "" for caption in page.captions)
            text = " ".join([page.clip, *models, *self._texts_of(number)])
            self._folded[number] = text.lower() if text.isascii() else folded(text)
        return self._folded[number]
