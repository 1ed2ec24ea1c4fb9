"""All of one model's reviewed words as arrays, with those that reviewers changed marked."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from capreview.core.edits.content import is_stop_word
from capreview.core.edits.measure import RepairType, repair_type
from capreview.core.edits.runs import ChangedRun, by_phrase
from capreview.core.edits.tokens import tokens
from capreview.core.model.caption import Pass
from capreview.report.analysis.judged import AlignedRepair, Judged
from capreview.report.deciding.evidence import Flags, Numbers

SMALL_FIX = 6
"""The most tokens in a fix that points at particular words, as a cut sentence does not."""
UNCHANGED = -1
_PAUSE = re.compile(r"[.!?;]\s|[。！？；，\n]")


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each array has an entry for each token. A caption's tokens stand together, in order."""

    vocabulary: list[str]
    word: NDArray[np.int32]
    """The token's place in the vocabulary."""
    telling: Flags
    """Whether the token is no stop word."""
    sentence: NDArray[np.int32]
    caption: NDArray[np.int32]
    """A model has one caption of a clip, so this also tells the clips apart."""
    in_window: Flags
    fix: NDArray[np.int32]
    """The place in `fixes` of the smallest fix that changed the token, or `UNCHANGED`."""
    in_small_fix: Flags
    """Whether that fix is small, and leaves some of its sentence standing."""
    in_cut_sentence: Flags
    place: NDArray[np.int32]
    """For a changed token, its place among the tokens of its repair."""
    fixes: list[tuple[Judged, AlignedRepair]]
    added: bool
    """Whether the marked tokens are those that reviewers added, and not those that they cut."""

    def starts_of(self, phrase: Sequence[int]) -> Numbers:
        """Where each use of these words of the vocabulary begins."""
        starts = np.flatnonzero(self.word[: max(0, len(self.word) - len(phrase) + 1)] == phrase[0])
        for offset, word in enumerate(phrase):
            starts = starts[self.word[starts + offset] == word]
        return np.asarray(starts[self.sentence[starts] == self.sentence[starts + len(phrase) - 1]])

    def wrong_at(self, starts: Numbers, size: int) -> Flags:
        """Whether reviewers changed at least half of the telling words of each of these phrases."""
        places = starts[:, None] + np.arange(size)
        telling = self.telling[places]
        changed = (telling & (self.fix[places] != UNCHANGED)).sum(axis=1)
        return np.asarray((changed > 0) & (2 * changed >= telling.sum(axis=1)))


def corpora(captions: Sequence[Judged]) -> Iterator[Corpus]:
    """One model's words with the wrong ones marked; and its right words with the added ones."""
    reader = _CorpusReader()
    for number, judged in enumerate(captions):
        for which in judged.passes:
            reader.read(number, judged, which)
    yield reader.corpus(added=False)
    yield reader.corpus(added=True)


class _CorpusReader:
    """Gathers each pass's tokens, followed by those that reviewers added to it."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._words, self._sentence_sizes = array("i"), array("i")
        self._stretches: list[tuple[int, int, bool, bool]] = []
        """Each stretch's size, caption, whether it is of windows, and whether it was added."""
        self._marks: list[tuple[int, int, Sequence[int], int]] = []
        """Each run's fix's size, its fix, its tokens here, and its first place in the repair."""
        self._fixes: list[tuple[Judged, AlignedRepair]] = []

    def read(self, number: int, judged: Judged, which: Pass) -> None:
        skipped, in_window = judged.skipped(which), which is Pass.WINDOWS
        windows = [
            self._append("" if place in skipped else window.text)
            for place, window in enumerate(judged.caption.originals(which))
        ]
        self._stretches.append((sum(map(len, windows)), number, in_window, False))
        for aligned in judged.upheld_repairs(which):
            places = aligned.places(windows)
            for runs in by_phrase(aligned.runs):
                fix, removed = len(self._fixes), sum(run.removed for run in runs)
                self._fixes.append((judged, aligned))
                self._marks += [(removed, fix, places[r.start : r.stop], r.start) for r in runs]
                if repair_type(removed, sum(run.inserted for run in runs)) is RepairType.ADD:
                    self._add(runs, fix, number, in_window)

    def _add(self, runs: Sequence[ChangedRun], fix: int, number: int, in_window: bool) -> None:
        for run in runs:
            own = self._append(run.after)
            self._stretches.append((len(own), number, in_window, True))
            self._marks.append((len(own), fix, own, run.since))

    def _append(self, text: str) -> range:
        first, number = len(self._words), self._numbers.__getitem__
        for sentence in map(tokens, _PAUSE.split(text)):
            self._words.extend(map(number, sentence))
            self._sentence_sizes.append(len(sentence))
        return range(first, len(self._words))

    def corpus(self, *, added: bool) -> Corpus:
        word, vocabulary = np.array(self._words, np.int32), list(self._numbers)
        sizes, captions, in_windows, additions = (
            np.array(self._stretches, np.int32).reshape(-1, 4).T
        )
        fix, size, place = np.full((3, len(word)), UNCHANGED, np.int32)
        for own_size, own_fix, own, first in sorted(self._marks, key=lambda mark: -mark[0]):
            at = slice(own.start, own.stop) if isinstance(own, range) else own
            fix[at], size[at], place[at] = own_fix, own_size, np.arange(first, first + len(own))
        is_added = additions.astype(bool).repeat(sizes)
        taken = is_added | (fix == UNCHANGED) if added else ~is_added
        sentences = np.arange(len(self._sentence_sizes), dtype=np.int32).repeat(
            self._sentence_sizes
        )
        keeps_some = (np.bincount(sentences, fix == UNCHANGED) > 0)[sentences]
        return Corpus(
            vocabulary=vocabulary,
            word=word[taken],
            telling=~np.array(list(map(is_stop_word, vocabulary)), bool)[word[taken]],
            sentence=sentences[taken],
            caption=captions.repeat(sizes)[taken],
            in_window=in_windows.astype(bool).repeat(sizes)[taken],
            fix=fix[taken],
            in_small_fix=((fix != UNCHANGED) & (size <= SMALL_FIX) & keeps_some)[taken],
            in_cut_sentence=~keeps_some[taken],
            place=place[taken],
            fixes=self._fixes,
            added=added,
        )
