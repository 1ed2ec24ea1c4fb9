"""A repair taken apart into what it did to each sentence, so that one can be made again."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from capreview.core.edits.alignment import Span, TextDifference, WordAlignment, Words
from capreview.core.edits.tokens import tokens
from capreview.core.model.modes import SEGMENTATION
from capreview.core.model.repairs import fitted
from capreview.core.model.review import Fix

Splitter = Callable[[str], list[Span]]
"""Finds the sentences of a text."""
Wording = tuple[str, ...]
"""A sentence's tokens, by which it is known whatever its case and punctuation."""
FEWEST_SHARED = 2
"""The fewest shared words that link an old sentence to a new one. "The" alone is too few."""


class SentenceRepair(Struct, frozen=True):
    """What became of one sentence, or of a few that were rewritten together."""

    sentences: tuple[Wording, ...]
    after: str
    """The new text, which is empty for a cut."""
    fixes: tuple[Fix, ...]

    def modes_for(self, fix: Fix) -> tuple[str, ...]:
        """The modes that the same fix had before; or if no fix matches, the modes of them all."""
        words = tokens(fix.before), tokens(fix.after)
        same = [own for own in self.fixes if (tokens(own.before), tokens(own.after)) == words]
        modes = {mode for own in same[:1] or self.fixes for mode in own.modes}
        return tuple(sorted(modes - {SEGMENTATION}))


@lru_cache(maxsize=512)
def sentence_repairs_in(
    before: str, after: str, fixes: tuple[Fix, ...], split: Splitter
) -> tuple[SentenceRepair, ...]:
    """What a repair with these `fixes` did to each sentence. Added sentences are left out."""
    alignment, old, new = WordAlignment(before, after), split(before), split(after)
    placed = [(each.place, each.fix) for each in fitted(alignment, alignment.runs, fixes)[0]]
    found = []
    for was, now in _counterparts(alignment, old, new):
        start, end = old[was[0]][0], old[was[-1]][1]
        text = after[new[now[0]][0] : new[now[-1]][1]] if now else ""
        if tokens(text) != tokens(before[start:end]):
            own = tuple(fix for run, fix in placed if _is_in(run, start, end))
            sentences = tuple(tuple(tokens(before[slice(*old[place])])) for place in was)
            found.append(SentenceRepair(sentences, text, own))
    return tuple(found)


def _is_in(run: TextDifference, start: int, end: int) -> bool:
    first, last = run.old
    return (
        first < end and last > start
        if run.abuts and first < last
        else first <= end and last >= start
    )


def _counterparts(
    alignment: WordAlignment, old: Sequence[Span], new: Sequence[Span]
) -> Iterator[tuple[range, range]]:
    """Runs of old sentences by their places, each with the run of new ones that it became."""
    next_old = next_new = 0
    ends = range(len(old), len(old)), range(len(new), len(new))
    for was, now in (*_linked(alignment, old, new), ends):
        gone, come = range(next_old, was.start), range(next_new, now.start)
        if len(come) in (0, len(gone)):
            yield from ((gone[n : n + 1], come[n : n + 1]) for n in range(len(gone)))
        elif gone:
            yield gone, come
        if was:
            yield was, now
        next_old, next_new = was.stop, now.stop


def _linked(
    alignment: WordAlignment, old: Sequence[Span], new: Sequence[Span]
) -> list[tuple[range, range]]:
    """The runs of sentences that have kept words in common."""
    in_old, in_new = _sentence_of_each(alignment.old, old), _sentence_of_each(alignment.new, new)
    shared = Counter(
        (in_old[match.old + n], in_new[match.new + n])
        for match in alignment.matches
        for n in range(match.size)
    )
    sizes = Counter(in_old)
    runs: list[tuple[range, range]] = []
    for (was, now), number in shared.items():
        if number >= min(FEWEST_SHARED, sizes[was]):
            first_old, first_new = was, now
            if runs and (was in runs[-1][0] or now in runs[-1][1]):
                first_old, first_new = (run.start for run in runs.pop())
            runs.append((range(first_old, was + 1), range(first_new, now + 1)))
    return runs


def _sentence_of_each(words: Words, sentences: Sequence[Span]) -> list[int]:
    """For each token, the place of the sentence that holds it."""
    found: list[int] = []
    every = range(len(words.tokens))
    for place, (_, end) in enumerate(sentences):
        stop = bisect_left(every, end, key=lambda token: words.span(token, token + 1)[0])
        found += [place] * (stop - len(found))
    return found + [len(sentences) - 1] * (len(every) - len(found))
