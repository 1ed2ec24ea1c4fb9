"""Where two texts differ, keeping exactly as many tokens as retention counts.

Of the alignments that keep that many, it takes one that looks like what a person did: few runs,
with their ends at the ends of sentences.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from capreview.core.edits.tokens import is_edit, token_spans, tokens

Span = tuple[int, int]
FURTHEST_SLIDE, LONGEST_EXCHANGE = 100, 12
_SENTENCE = re.compile(r"[^.。\n]*(?:\.(?! )[^.。\n]*)*(?:\. |。|\n|\Z)")
_FULL_STOP = re.compile(r"[.!?。！？\n]")
_SENTENCE_END = re.compile(r"([.!?]\S*(?=\s)|[。！？][”’」』）]*|(?=\n))\s*")
SHORTEST_SENTENCE = 2
"""In tokens. One token between two full stops is likelier to follow an abbreviation."""
# These are kept by sentence, because a key changes one sentence of a long text.
_tokens = lru_cache(maxsize=2048)(tokens)
_spans = lru_cache(maxsize=2048)(token_spans)


class Words:
    """A text's tokens, and where each stands in it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._sentences = _SENTENCE.findall(text)
        parts = list(map(_tokens, self._sentences))
        self._offsets = list(accumulate(map(len, self._sentences), initial=0))
        self._firsts = list(accumulate(map(len, parts), initial=0))
        self.tokens = list(chain.from_iterable(parts))

    def span(self, first: int, stop: int) -> Span:
        """The span of text that the tokens from `first` up to `stop` cover."""
        return self._place(first)[0], self._place(stop - 1)[1]

    def around(self, first: int, stop: int) -> Span:
        """The span of some tokens, or of none, with the spaces and punctuation on both sides."""
        start = self._place(first - 1)[1] if first else 0
        end = self._place(stop)[0] if stop < len(self.tokens) else len(self.text)
        return start, max(start, end)

    def break_before(self, token: int) -> int:
        """The break before a token: 2 after a sentence, 1 after other punctuation, else 0."""
        between = self.text[slice(*self.around(token, token))]
        if token in (0, len(self.tokens)) or _FULL_STOP.search(between):
            return 2
        return 1 if between.strip() else 0

    def sentence_starts(self, first: int, stop: int) -> list[int]:
        """The tokens from `first` through `stop` at which a sentence starts or the text ends."""
        return [
            token
            for token in range(first, stop + 1)
            if token in (0, len(self.tokens))
            or _SENTENCE_END.search(self.text, *self.around(token, token))
        ]

    def sentence_edge(self, token: int, *, after_space: bool) -> int:
        """Where the text parts before a token that starts a sentence."""
        if token in (0, len(self.tokens)):
            return len(self.text) if token else 0
        found = _SENTENCE_END.search(self.text, *self.around(token, token))
        assert found is not None
        return found.end(0 if after_space else 1)

    def _place(self, token: int) -> Span:
        part = bisect_right(self._firsts, token) - 1
        start, end = _spans(self._sentences[part])[token - self._firsts[part]]
        return self._offsets[part] + start, self._offsets[part] + end


class Match(NamedTuple):
    """A run of tokens that both texts have, by where it starts in each."""

    old: int
    new: int
    size: int


class TextDifference(Struct, frozen=True):
    """One place where the texts differ, as a span of each."""

    old: Span
    new: Span
    in_words: bool
    """Whether words changed, and not only case or punctuation."""
    reach: Span
    """In the new text, all that lies between the kept words on either side."""
    abuts: bool = False
    """Whether only the end of a sentence, and no kept word, parts it from another difference."""


class WordAlignment:
    """An original and its correction, matched token by token."""

    def __init__(self, before: str, after: str) -> None:
        from rapidfuzz.distance import LCSseq

        self.old, self.new = _original(before), Words(after)
        old, new = self.old.tokens, self.new.tokens
        blocks = LCSseq.editops(old, new).as_matching_blocks()
        found = [Match(block.a, block.b, block.size) for block in blocks if block.size]
        ends = Match(0, 0, 0), Match(len(old), len(new), 0)
        settled = [ends[0], *found, ends[1]]
        for step in (self._gathered, self._straightened, self._parted, self._slid):
            settled = step(settled)
        self.matches = [ends[0], *(match for match in settled if match.size), ends[1]]
        """The matches in order, with an empty match at each end."""

    @property
    def kept(self) -> int:
        """How many tokens survive."""
        return sum(match.size for match in self.matches)

    @cached_property
    def differences(self) -> tuple[TextDifference, ...]:
        """Every difference, in order, except changes of white space alone."""
        found = []
        for last, match in pairwise(self.matches):
            found += [*self._across(self.corners(last, match)), *self._within(match)]
        return tuple(found)

    def corners(self, last: Match, match: Match) -> list[Span]:
        """Where the runs between two matches start and end, each as an old and a new token.

        There is one run, unless whole sentences were cut or added right beside changed words.
        """
        (a, c), (b, d) = ends = [(last.old + last.size, last.new + last.size), match[:2]]
        sides = (self.old, a, b), (self.new, c, d)
        if a == b or c == d or max(b - a, d - c) < SHORTEST_SENTENCE:
            return ends
        if not any(_FULL_STOP.search(own.text, *own.around(x, y)) for own, x, y in sides):
            return ends
        old, new = (own.sentence_starts(x, y) for own, x, y in sides)
        if not (old and new) or max(old[-1] - old[0], new[-1] - new[0]) < SHORTEST_SENTENCE:
            return ends
        # Two cuts that meet stay one, since nothing in the new text could tell them apart.
        first = [(old[0], new[0])] if new[-1] > c else []
        second = [(old[-1], new[-1])] if new[0] < d else []
        return list(dict.fromkeys([ends[0], *first, *second, ends[1]]))

    @property
    def runs(self) -> list[TextDifference]:
        """The differences in which words changed."""
        return [each for each in self.differences if each.in_words]

    def _gathered(self, matches: list[Match]) -> list[Match]:
        """Join runs that a word such as "the" parts only by chance."""
        old, new = self.old.tokens, self.new.tokens

        def fits(at: Match) -> bool:
            return old[at.old : at.old + at.size] == new[at.new : at.new + at.size]

        later = [matches[-1]]
        for match in reversed(matches[1:-1]):
            moved = Match(later[-1].old - match.size, later[-1].new - match.size, match.size)
            if fits(moved):
                later[-1] = moved._replace(size=match.size + later[-1].size)
            else:
                later.append(match)
        earlier = [matches[0]]
        for match in reversed(later[1:]):
            last = earlier[-1]
            moved = Match(last.old + last.size, last.new + last.size, match.size)
            if fits(moved):
                earlier[-1] = last._replace(size=last.size + match.size)
            else:
                earlier.append(match)
        return [*earlier, later[0]]

    def _straightened(self, matches: list[Match]) -> list[Match]:
        """Take "left to right" for "right to left" as two swaps, not an addition and a cut."""
        old, new, found = self.old.tokens, self.new.tokens, [matches[0]]
        for match, following in pairwise(matches[1:]):
            a, b = found[-1].old + found[-1].size, found[-1].new + found[-1].size
            length, level = following.old - a, []
            if length == following.new - b <= LONGEST_EXCHANGE and match.old - a != match.new - b:
                level = [Match(a + n, b + n, 1) for n in range(length) if old[a + n] == new[b + n]]
            found += level if len(level) == match.size else [match]
        return [*found, matches[-1]]

    def _parted(self, matches: list[Match]) -> list[Match]:
        """Keep a cut sentence apart from a swap in the next that starts with the same words."""
        old, found = self.old, [matches[0]]
        for match in matches[1:]:
            last = found[-1]
            first, new = last.old + last.size, last.new + last.size
            cut = (
                range(first + 1, min(match.old, first + FURTHEST_SLIDE)) if new < match.new else ()
            )
            second = next((token for token in cut if old.break_before(token) == 2), None)
            for size in range(1, min(last.size, LONGEST_EXCHANGE) + 1) if second else ():
                if second and old.break_before(first - size) == 2:
                    opening = old.tokens[first - size : first]
                    if old.tokens[second : min(second + size, match.old - 1)] == opening:
                        found[-1] = last._replace(size=last.size - size)
                        found.append(Match(second, new - size, size))
                    break
            found.append(match)
        return found

    def _slid(self, matches: list[Match]) -> list[Match]:
        """Slide each cut or addition that lies between like words to its most natural place."""
        for place in range(len(matches) - 1):
            last, match = matches[place : place + 2]
            cut, added = (last.old + last.size, match.old), (last.new + last.size, match.new)
            if (cut[0] == cut[1]) == (added[0] == added[1]):
                continue
            words, run = (self.old, cut) if added[0] == added[1] else (self.new, added)
            back, on = last.size - (place > 0), match.size - (place + 2 < len(matches))
            by = _best_slide(words, *run, back, on)
            matches[place] = last._replace(size=last.size + by)
            matches[place + 1] = Match(match.old + by, match.new + by, match.size - by)
        return matches

    def _across(self, corners: list[Span]) -> Iterator[TextDifference]:
        """The differences between two matches, which share out the text at the sentences' ends."""
        old, new = (corners[0][0], corners[-1][0]), (corners[0][1], corners[-1][1])
        if len(corners) == 2:
            yield from self._between(old, new)
            return
        (a, b), (c, d) = self.old.around(*old), self.new.around(*new)
        edges = [(a, c)]
        for x, y in corners[1:-1]:
            goes_on = x < len(self.old.tokens) and y < len(self.new.tokens)
            was = self.old.sentence_edge(x, after_space=goes_on)
            edges.append((was, self.new.sentence_edge(y, after_space=goes_on)))
        for runs, (start, end) in zip(pairwise(corners), pairwise([*edges, (b, d)]), strict=True):
            old, new = zip(*runs, strict=True)
            for each in self._between(old, new, ((start[0], end[0]), (start[1], end[1]))):
                yield replace(each, abuts=True)

    def _between(
        self, old: Span, new: Span, limits: tuple[Span, Span] | None = None
    ) -> Iterator[TextDifference]:
        """What differs around these two runs of tokens, less the punctuation that they share.

        `limits` are the spans of the two texts to compare, if not all that is around the runs.
        """
        sides = (self.old, old), (self.new, new)
        (a, b), (c, d) = limits or (words.around(*run) for words, run in sides)
        before, after = self.old.text[a:b], self.new.text[c:d]
        if not is_edit(before, after):
            return
        most_head = most_tail = shortest = min(len(before), len(after))
        for (words, run), (start, end) in zip(sides, ((a, b), (c, d)), strict=True):
            if run[0] < run[1]:
                first, last = words.span(*run)
                most_head, most_tail = min(most_head, first - start), min(most_tail, end - last)
        head = shared_start(before[: max(0, most_head)], after)
        tail = shared_start(before[::-1][: max(0, min(most_tail, shortest - head))], after[::-1])
        in_words = old[0] < old[1] or new[0] < new[1]
        yield TextDifference((a + head, b - tail), (c + head, d - tail), in_words, (c, d))

    def _within(self, match: Match) -> Iterator[TextDifference]:
        """The changes of case and punctuation inside a match, found by halving."""
        old, new, size = match
        if not size:
            return
        was, now = self.old.span(old, old + size), self.new.span(new, new + size)
        before, after = self.old.text[slice(*was)], self.new.text[slice(*now)]
        if size == 1 and is_edit(before, after):
            yield TextDifference(was, now, False, now)
        elif size > 1 and before != after:
            half = size // 2
            yield from self._within(Match(old, new, half))
            yield from self._between((old + half, old + half), (new + half, new + half))
            yield from self._within(Match(old + half, new + half, size - half))


_original = lru_cache(maxsize=8)(Words)
aligned = lru_cache(maxsize=64)(WordAlignment)
"""`WordAlignment`, kept for the texts that are on screen."""


def shared_start(one: str, other: str) -> int:
    """How many characters two texts start with in common."""
    from rapidfuzz.distance import Prefix

    return Prefix.similarity(one, other)


def changed_stretch(before: str, after: str) -> tuple[int, int, int]:
    """Where two texts part, and where in each they agree again for good."""
    start = shared_start(before, after)
    tail = shared_start(before[start:][::-1], after[start:][::-1])
    return start, len(before) - tail, len(after) - tail


def _best_slide(words: Words, first: int, stop: int, back: int, on: int) -> int:
    """How far to move a run of tokens so that its ends fall at the strongest breaks."""
    own, lowest, highest = words.tokens, 0, 0
    while -lowest < min(back, FURTHEST_SLIDE) and own[first + lowest - 1] == own[stop + lowest - 1]:
        lowest -= 1
    while highest < min(on, FURTHEST_SLIDE) and own[first + highest] == own[stop + highest]:
        highest += 1
    if lowest == highest:
        return 0
    return max(
        range(highest, lowest - 1, -1),
        key=lambda by: words.break_before(first + by) + words.break_before(stop + by),
    )
