"""How long a caption takes to review: as timed at the desk, or else as guessed from its length."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean, median

from capreview.store.contents import Contents
from capreview.store.reviewer_quality.reading_length import text_of, words_in
from capreview.store.reviewer_quality.work_sessions import work_sessions

SECONDS_TO_WATCH, SECONDS_A_WORD, USUAL_WORDS = 30, 0.6, 100
"""A guess, for want of any timed review."""
FEWEST_TIMED = 5


@dataclass(frozen=True, slots=True)
class Pace:
    """The seconds that one review of one caption takes."""

    seconds: float = SECONDS_TO_WATCH + SECONDS_A_WORD * USUAL_WORDS
    timed: int = 0
    """How many timed reviews that rests on. With none, it is a guess."""
    own: dict[str, float] = field(default_factory=dict)
    """The pace of each reviewer who has been timed, by name."""

    def hours(self, reviewer: str, captions: float) -> float:
        """The hours that a reviewer needs, at their own pace if known, or else the team's."""
        return captions * self.own.get(reviewer, self.seconds) / 3600


def pace_of(contents: Contents) -> Pace:
    """The team's pace: the median of the reviewers' means, so that no outlier sets it."""
    spent: dict[str, Counter[str]] = defaultdict(Counter)
    passes: Counter[tuple[str, str]] = Counter()
    for each in work_sessions(contents):
        if each.active_ms > 0 and not contents.is_left_out(each.reviewer):
            spent[each.reviewer][each.caption] += each.active_ms
            passes[each.reviewer, each.caption] += 1
    own, timed = {}, 0
    for name, by_caption in spent.items():
        whole = [
            ms / 1000
            for caption, ms in by_caption.items()
            if passes[name, caption] >= len(contents.twins.to_review(contents.captions[caption]))
        ]
        if len(whole) >= FEWEST_TIMED:
            own[name], timed = fmean(whole), timed + len(whole)
    if own:
        return Pace(median(own.values()), timed, own)
    words = words_a_caption(contents)
    return Pace() if words is None else guessed_pace(words)


def guessed_pace(words: float) -> Pace:
    """For captions of so many words, where no review has been timed."""
    return Pace(round(SECONDS_TO_WATCH + SECONDS_A_WORD * words))


def words_a_caption(contents: Contents) -> float | None:
    """The mean length of a study's captions, over all their passes. None if it has none."""
    captions = contents.captions.values()
    lengths = [sum(words_in(text_of(c, which)) for which in c.passes) for c in captions]
    return fmean(lengths) if lengths else None
