"""A caption's content words beside its clip's accepted text, which can show new damage."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Literal

from capreview.core.edits.tokens import tokens
from capreview.core.model.caption import Caption
from capreview.scoring.recheck.estimates import ByClip, Count
from capreview.scoring.recheck.facts import Source
from capreview.scoring.recheck.passages import script_of
from capreview.scoring.recheck.trials import whole_text

NEXT_TO_NOTHING = 0.1
"""A share of the accepted content that even an unrelated text may say."""
ENOUGH_WORDS = 30
"""With fewer accepted content words, one sound caption may share none by chance."""
PHRASE, MOST_REPEATED = 8, 0.3
"""A text loops if more than this share of its runs of so many tokens have come before."""


class Flaw(StrEnum):
    """What makes one caption useless, as it reads after a number of captions."""

    MISSING = "failed or are missing"
    EMPTY = "say nothing"
    LANGUAGE = "are in another language"
    MISPLACED = "are another clip's, word for word"
    LOOPS = "repeat themselves over and over"
    UNRELATED = "keep next to nothing of their clip's accepted text"
    CUT_SHORT = "break off early"


class CaptionWords:
    """A caption's text, read once for every check."""

    def __init__(self, caption: Caption, is_misplaced: bool = False) -> None:
        self.caption, self.is_misplaced = caption, is_misplaced
        self.text = whole_text(caption)

    @cached_property
    def words(self) -> set[str]:
        return self.text.content

    @cached_property
    def script(self) -> str:
        return script_of(self.caption.summary)

    @cached_property
    def _tokens(self) -> tuple[list[str], list[str]]:
        """Of the overview and of the windows, which may well say the same."""
        windows = " ".join(window.text for window in self.caption.windows)
        return tokens(self.caption.overview or ""), tokens(windows)

    @property
    def length(self) -> int:
        """The number of tokens."""
        return sum(map(len, self._tokens))

    @property
    def loops(self) -> bool:
        return any(map(_loops, self._tokens))

    @property
    def breaks_off(self) -> bool:
        """Whether the overview or the last window stops in the middle of a sentence."""
        texts = [self.caption.overview or "", *(w.text for w in self.caption.windows[-1:])]
        ends = (text.rstrip()[-1:] for text in texts)
        return any(end.isalnum() or end in (",", "，", "、") for end in ends)


def _loops(words: list[str]) -> bool:
    runs = list(zip(*(words[start:] for start in range(PHRASE)), strict=False))
    return len(runs) - len(set(runs)) > max(PHRASE, MOST_REPEATED * len(runs))


@dataclass(frozen=True, slots=True)
class WordChange:
    """How a caption's content words differ from those of an earlier caption of its clip."""

    model: str
    """Whose the earlier caption is."""
    verified: int
    """How many of the earlier caption's words are in the accepted text."""
    lost: int
    """How many of those the caption lacks."""
    gained: int
    """How many words the caption has that the earlier one lacks."""
    added: tuple[str, ...]
    """The sentences that add unverified words to the earlier caption, and are no rewording."""

    @property
    def dropped(self) -> Count:
        """The verified words that went with nothing in their place."""
        return Count(self.lost - self.gained, self.verified)


@dataclass(frozen=True, slots=True)
class ContentCheck:
    """One model's caption of one clip, beside the accepted text."""

    clip: str
    unverified: Count
    kept: Count
    kept_of_one: Count
    """Of the one model's accepted text that it keeps most of, which more models do not dilute."""
    here: Count
    """What it says of the accepted words that tell its clip from another."""
    elsewhere: Count
    """What it says of the accepted words that tell that other clip from its own."""
    flaw: Flaw | None
    difference: WordChange | None


def word_counts(checks: Sequence[ContentCheck], figure: Literal["unverified", "kept"]) -> ByClip:
    """One figure's counts, by clip."""
    return {each.clip: getattr(each, figure) for each in checks}


class AcceptedText:
    """All that reviewers left standing of one clip, as content words."""

    def __init__(self, sources: Sequence[Source], other_clip: Set[str] | None) -> None:
        self.clip = sources[0].caption.clip
        self._by_caption: dict[Caption, set[str]] = defaultdict(set)
        for source in sources:
            self._by_caption[source.caption] |= source.accepted.content
        self.words: set[str] = set().union(*self._by_caption.values())
        other = self.words if other_clip is None else other_clip
        self._here, self._elsewhere = self.words - other, set(other) - self.words

    def has_script(self, wording: CaptionWords) -> bool:
        """Whether any reviewed caption is in this caption's script."""
        return any(script_of(each.summary) == wording.script for each in self._by_caption)

    def nearest(self, wording: CaptionWords) -> CaptionWords:
        """The reviewed caption whose accepted text is most like this one, as its model wrote it."""

        def likeness(caption: Caption) -> tuple[bool, float]:
            own, words = self._by_caption[caption], wording.words
            is_same = caption.content == wording.caption.content
            return is_same, len(own & words) / (len(own | words) or 1)

        return CaptionWords(max(self._by_caption, key=likeness))

    def check(self, wording: CaptionWords | None, earlier: CaptionWords | None) -> ContentCheck:
        """Check a caption, or the lack of one, and set it beside an earlier model's.

        To say nothing is to keep nothing, and counts as a caption that is wholly unverified.
        """
        words = wording.words if wording else set()
        size = len(self.words)
        of_each = (_said(words, own) for own in self._by_caption.values())
        of_one = max(of_each, key=lambda each: each.share)
        difference = self._difference(wording, earlier) if wording and earlier else None
        return ContentCheck(
            clip=self.clip,
            unverified=Count(len(words - self.words), len(words)) if words else Count(size, size),
            kept=_said(words, self.words),
            kept_of_one=of_one,
            here=_said(words, self._here),
            elsewhere=_said(words, self._elsewhere),
            flaw=self._flaw(wording, earlier, of_one, difference),
            difference=difference,
        )

    def _flaw(
        self,
        wording: CaptionWords | None,
        earlier: CaptionWords | None,
        kept: Count,
        difference: WordChange | None,
    ) -> Flaw | None:
        if wording is None:
            return Flaw.MISSING
        if not wording.words:
            return Flaw.EMPTY
        if not self.has_script(wording) or (
            earlier and earlier.words and wording.script != earlier.script
        ):
            return Flaw.LANGUAGE
        if wording.is_misplaced:
            return Flaw.MISPLACED
        if wording.loops and not (earlier and earlier.loops):
            return Flaw.LOOPS
        if kept.n >= ENOUGH_WORDS and kept.k < NEXT_TO_NOTHING * kept.n:
            return Flaw.UNRELATED
        if earlier and difference and wording.breaks_off and not earlier.breaks_off:
            return Flaw.CUT_SHORT if difference.dropped.share > NEXT_TO_NOTHING else None
        return None

    def _difference(self, wording: CaptionWords, earlier: CaptionWords) -> WordChange:
        verified = earlier.words & self.words
        gained = wording.words - earlier.words
        return WordChange(
            model=earlier.caption.model or "",
            verified=len(verified),
            lost=len(verified - wording.words),
            gained=len(gained),
            added=_added(wording, earlier, gained - self.words),
        )


def _added(wording: CaptionWords, earlier: CaptionWords, new: Set[str]) -> tuple[str, ...]:
    """The sentences of which a third is `new` words, unless they stand for earlier ones."""
    has_more = len(wording.text.sentences) > len(earlier.text.sentences) if new else False
    is_only_longer = len(new) > 1 and earlier.words <= wording.words
    if not (has_more or is_only_longer):
        return ()
    now, was = ({s.text: s for _, s in each.text.sentences} for each in (wording, earlier))
    gone = [sentence.content for text, sentence in was.items() if text not in now]

    def is_added(words: Set[str]) -> bool:
        unverified = len(words & new)
        if not unverified or 3 * unverified < len(words):
            return False
        if is_only_longer and unverified > 1:
            return True
        return has_more and not any(3 * len(words & each) > len(words) for each in gone)

    return tuple(text for text, sentence in now.items() if is_added(sentence.content))


def _said(words: Set[str], wanted: Set[str]) -> Count:
    return Count(len(words & wanted), len(wanted))
