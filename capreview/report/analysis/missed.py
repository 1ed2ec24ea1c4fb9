"""How many of one reviewer's fixes another did not make, where both reviewed a pass."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, permutations

from capreview.core.edits.content import is_stop_word
from capreview.core.edits.runs import by_phrase
from capreview.core.edits.tokens import tokens
from capreview.core.figures.rates import Rate, Share, Unavailable, wilson
from capreview.core.model.caption import Pass, Window, joined
from capreview.report.analysis.judged import AlignedRepair, Judged, skipped_in

FEWEST_CLIPS = 5
"""With fewer, the clips' spread is not known, and each counts as one observation."""


@dataclass(frozen=True, slots=True)
class _FixPlace:
    """Where a fix is in its pass. A new time or division has only its windows."""

    sources: frozenset[int]
    words: range | None = None
    """The pass's tokens that it changed. Empty for an addition, and at the place of that."""
    added: frozenset[str] = frozenset()
    """An addition's telling words."""
    new_window: Window | None = None

    @property
    def is_retiming(self) -> bool:
        return self.words is None and self.new_window is None

    def meets(self, other: "_FixPlace") -> bool:
        if self.is_retiming or other.is_retiming:
            return self.is_retiming and other.is_retiming and bool(self.sources & other.sources)
        if 2 * len(self.added & other.added) > min(len(self.added), len(other.added)):
            return True  # What was left out may be put in anywhere.
        if (a := self.new_window) and (b := other.new_window):
            shorter = min(a.end - a.start, b.end - b.start)
            return 2 * (min(a.end, b.end) - max(a.start, b.start)) >= shorter
        if self.words is None or other.words is None or not self.sources & other.sources:
            return False
        shared = min(self.words.stop, other.words.stop) - max(self.words.start, other.words.start)
        return shared > 0 if self.words and other.words else shared >= 0


def missed(captions: Iterable[Judged]) -> Share:
    """Of all fixes, the share that another reviewer of the same pass did not make."""
    by_clip: dict[str, list[bool]] = defaultdict(list)
    for judged in captions:
        for which, each in judged.passes.items():
            if len(each.verdicts) > 1 and (unmet := list(_unmet(judged, which))):
                by_clip[judged.clip] += unmet
    if not by_clip:
        return Unavailable("It takes a fix in a pass that two reviewers have done.")
    counts = [(sum(own), len(own)) for own in by_clip.values()]
    k, n = map(sum, zip(*counts, strict=True))
    size = _effective_size(counts, k, n)
    ends = wilson(size if k == n else size * k / n, size)
    return Rate(k, n, k / n, ends.low, ends.high)


def _effective_size(counts: Sequence[tuple[int, int]], k: int, n: int) -> float:
    """As many independent fixes as would be so sure. A fix that both made was counted twice."""
    distinct, share, clips = k + (n - k) / 2, k / n, len(counts)
    spread = sum((own - share * total) ** 2 for own, total in counts)
    if clips < FEWEST_CLIPS or spread < 1e-9:
        return min(distinct, clips)
    return min(distinct, share * (1 - share) * n**2 * (clips - 1) / (clips * spread))


def _unmet(judged: Judged, which: Pass) -> Iterator[bool]:
    """For each fix and each other reviewer who judged its window, whether they missed it."""
    verdicts = judged.passes[which].verdicts
    if all(saved.accepted for saved in verdicts):
        return
    sizes = (len(tokens(window.text)) for window in judged.caption.originals(which))
    windows = [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
    reviews = [
        ([p for each in judged.aligned(saved) for p in _places(each, windows)], skipped_in(saved))
        for saved in verdicts
    ]
    for (own, _), (theirs, skipped) in permutations(reviews, 2):
        yield from (not any(map(fix.meets, theirs)) for fix in own if not fix.sources & skipped)


def _places(aligned: AlignedRepair, windows: Sequence[range]) -> Iterator[_FixPlace]:
    repair, sources = aligned.repair, frozenset(aligned.repair.sources)
    if not sources:
        yield _FixPlace(sources, None, _telling(repair.after), joined(repair.results))
        return
    if repair.moved and repair.results:
        yield _FixPlace(sources)
    places = [*aligned.places(windows), windows[repair.sources[-1]].stop]
    for runs in by_phrase(aligned.runs):
        start, stop = (places[min(n, len(places) - 1)] for n in (runs[0].start, runs[-1].stop))
        added = _telling(runs[0].after) if start == stop else frozenset()
        yield _FixPlace(sources, range(start, stop), added)


def _telling(text: str) -> frozenset[str]:
    return frozenset(word for word in tokens(text) if not is_stop_word(word))
