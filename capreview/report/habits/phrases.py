"""A model's habits: the phrases that reviewers keep cutting or replacing, or keep adding."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from capreview.core.edits.alignment import Words
from capreview.core.edits.content import ends_a_word
from capreview.core.edits.tokens import tokens
from capreview.core.figures.rates import Unavailable
from capreview.core.figures.shape import PRIVATE
from capreview.core.model.caption import Pass, joined
from capreview.report.analysis.judged import AlignedRepair, Judged
from capreview.report.cases import Case
from capreview.report.deciding.evidence import Numbers
from capreview.report.habits.corpus import UNCHANGED, Corpus, corpora
from capreview.report.habits.suspects import Suspect, suspects

WORD_COST = 1.5
"""The surprise that each further word must add, for a longer phrase to be put first."""
NEARLY_ALWAYS, LONGEST_HABIT = 0.9, 30
AS_OFTEN = 0.7
OVERHANG = 2
"""The most tokens beside a phrase that a fix may take, and still be the phrase's replacement."""
MOST_READ = 60
"""How many of a habit's cases are read for its spelling and its usual replacement."""
_SENTENCE_END = re.compile(r"[.!?]['\"”’)]*(?=\s|$)|[。！？\n]")


@dataclass(frozen=True, eq=False)
class HabitCase:
    """One clip on which a habit was corrected. Its texts are worked out when asked for."""

    judged: Judged
    aligned: AlignedRepair
    start: int
    stop: int
    """The phrase's tokens in the repair's original or, for an addition, in its correction."""
    added: bool

    @property
    def clip(self) -> str:
        return self.judged.clip

    @property
    def case(self) -> Case:
        """The whole repair, as the other figures give their evidence."""
        return Case(self.judged, self.aligned.which, self.aligned.repair, self.aligned.measured)

    @property
    def span(self) -> tuple[int, int] | None:
        """The window's start and end, as corrected if it was kept. None for an overview."""
        repair = self.aligned.repair
        window = joined(repair.results or repair.originals)
        first, last = sorted((window.start, window.end))
        return (first, last) if self.aligned.which is Pass.WINDOWS else None

    @cached_property
    def place(self) -> tuple[int, int]:
        """Where the phrase is among the characters of its repair's text."""
        words = Words(self._text)
        return words.span(max(0, self.start), min(self.stop, len(words.tokens)))

    @property
    def words(self) -> str:
        """The phrase as it was written here."""
        return self._text[slice(*self.place)]

    @property
    def sentence(self) -> str:
        """The model's sentence that has the phrase or, for an addition, the reviewer's."""
        text, (start, stop) = self._text, self.place
        ends = [match.end() for match in _SENTENCE_END.finditer(text)]
        first = max((end for end in ends if end <= start), default=0)
        return text[first : min((end for end in ends if end >= stop), default=len(text))].strip()

    @cached_property
    def instead(self) -> str:
        """What took the phrase's place. Empty if it was cut, or went in a larger rewrite."""
        runs = [r for r in self.aligned.runs if r.start < self.stop and self.start < r.stop]
        if self.added or not any(run.inserted for run in runs):
            return ""
        before, after = self.start - runs[0].start, runs[-1].stop - self.stop
        if max(0, before) + max(0, after) > OVERHANG:
            return ""
        words = Words(self.aligned.repair.after)
        since, to = runs[0].since + min(0, before), runs[-1].to - min(0, after)
        # Where a word at the phrase's edge was kept by chance, the replacement runs past it.
        for run in self.aligned.runs:
            if not run.removed and run.inserted <= self.stop - self.start:
                if run.since == to and not words.break_before(to):
                    to = run.to
                elif run.to == since and not words.break_before(since):
                    since = run.since
        return words.text[slice(*words.span(max(0, since), min(to, len(words.tokens))))]

    @property
    def _text(self) -> str:
        return self.aligned.repair.after if self.added else self.aligned.repair.before


@dataclass(frozen=True, slots=True)
class Habit:
    """A phrase that reviewers keep correcting. `wrong` and `used` count clips.

    For an addition, they count where it had to be added, and where the corrected caption has it.
    """

    words: str
    wrong: int
    used: int
    instead: str | Unavailable
    cases: list[HabitCase] = field(metadata=PRIVATE)
    """One for each clip where it was wrong. Those with a time, and then the plainest, are first."""

    @property
    def clips(self) -> list[str]:
        return sorted(case.clip for case in self.cases)

    @property
    def sentence(self) -> str:
        """The habit in plain words."""
        share = f"{self.wrong:,} of the {self.used:,} clips"
        if self.cases[0].added:
            return f"Reviewers had to add “{self.words}” in {share} that called for it."
        if self.instead:
            wrong = f"“{self.words}” was wrong in {share} where it says so"
            return f"{wrong}, and most often became “{self.instead}”."
        read = _some(self.cases)
        cut = 4 * sum(bool(case.instead) for case in read) < len(read)
        return f"“{self.words}” was {'cut' if cut else 'wrong'} in {share} where it says so."


@dataclass(frozen=True, slots=True)
class PhraseHabits:
    """What reviewers keep taking out of one model's captions, and keep putting in."""

    habits: list[Habit]
    additions: list[Habit]


def habits_of(captions: Sequence[Judged]) -> PhraseHabits:
    """The habits in one model's reviewed captions. They depend on no other figure or model."""
    return PhraseHabits(*map(_habits_in, corpora(captions)))


def corrected_for(captions: Sequence[Judged], phrases: Sequence[str]) -> dict[str, list[Judged]]:
    """By phrase, the captions in which reviewers cut, replaced or added it."""
    found: dict[str, set[int]] = {phrase: set() for phrase in phrases}
    for corpus in corpora(captions):
        for phrase, own in found.items():
            if (wanted := tokens(phrase)) and set(wanted) <= set(corpus.vocabulary):
                starts = corpus.starts_of([corpus.vocabulary.index(word) for word in wanted])
                own.update(corpus.caption[starts[corpus.wrong_at(starts, len(wanted))]].tolist())
    return {phrase: [captions[n] for n in sorted(own)] for phrase, own in found.items()}


def _habits_in(corpus: Corpus) -> list[Habit]:
    """The most surprising phrase takes its fixes, and each next must stand out without them."""
    found, least = suspects(corpus)
    explained = np.zeros(len(corpus.fixes) + 1, bool)  # The last stands for `UNCHANGED`.
    phrases: list[tuple[int, ...]] = []
    for suspect in sorted(found, key=lambda each: WORD_COST * each.size - each.surprise):
        places = suspect.starts[:, None] + np.arange(suspect.size)
        rest = suspect.only(~explained[corpus.fix[places]].any(axis=1))
        if rest.surprise < least:
            continue
        phrase = _without_bystanders(corpus, _whole_phrase(corpus, suspect))
        for starts, size in ((rest.starts, rest.size), (corpus.starts_of(phrase), len(phrase))):
            explained[corpus.fix[starts[:, None] + np.arange(size)]] = True
        explained[UNCHANGED] = False
        if not any(_holds(phrase, other) for other in phrases):
            phrases = [*(other for other in phrases if not _holds(other, phrase)), phrase]
    habits = [habit for phrase in phrases if (habit := _habit(corpus, phrase))]
    return sorted(habits, key=lambda habit: (-habit.wrong, habit.used, habit.words))


def _holds(phrase: tuple[int, ...], part: tuple[int, ...]) -> bool:
    return any(phrase[first : first + len(part)] == part for first in range(len(phrase)))


def _whole_phrase(corpus: Corpus, suspect: Suspect) -> tuple[int, ...]:
    """The phrase with the words beside it that nearly always go when it does."""
    starts = suspect.starts[corpus.wrong_at(suspect.starts, suspect.size)]
    fewest, edges = NEARLY_ALWAYS * len(starts), []
    for edge, step in ((0, -1), (suspect.size - 1, 1)):
        going = starts
        for offset in range(edge + step, edge + step * LONGEST_HABIT, step):
            going = _with_usual_neighbour(corpus, going, offset)
            if len(going) < fewest:
                break
            beside = going[0] + offset
            changed = 2 * (corpus.fix[going + offset] != UNCHANGED).sum() > len(going)
            word = corpus.vocabulary[corpus.word[beside]]
            if changed or (offset == edge + 1 and ends_a_word(word)):
                edge, starts = offset, going
            if not changed and corpus.telling[beside]:
                break
        edges.append(edge)
    return tuple(corpus.word[starts[0] + edges[0] : starts[0] + edges[1] + 1].tolist())


def _without_bystanders(corpus: Corpus, phrase: tuple[int, ...]) -> tuple[int, ...]:
    """Drop a word that reviewers keep from either end, unless the rest is often right alone."""
    starts = corpus.starts_of(phrase)
    wrong = corpus.wrong_at(starts, len(phrase))
    for edge, rest in ((0, phrase[1:]), (len(phrase) - 1, phrase[:-1])):
        kept = 2 * (corpus.fix[starts[wrong] + edge] == UNCHANGED).sum() > wrong.sum()
        if rest and kept and not (edge and ends_a_word(corpus.vocabulary[phrase[edge]])):
            alone = corpus.wrong_at(corpus.starts_of(rest), len(rest))
            if alone.mean() >= AS_OFTEN * wrong.mean():
                return _without_bystanders(corpus, rest)
    return phrase


def _with_usual_neighbour(corpus: Corpus, starts: Numbers, offset: int) -> Numbers:
    """The uses that have the commonest word at this distance, within their sentence."""
    starts = starts[(starts + offset >= 0) & (starts + offset < len(corpus.word))]
    starts = starts[corpus.sentence[starts + offset] == corpus.sentence[starts]]
    words = corpus.word[starts + offset]
    return np.asarray(starts[words == np.bincount(words, minlength=1).argmax()])


def _habit(corpus: Corpus, phrase: tuple[int, ...]) -> Habit | None:
    starts, size = corpus.starts_of(phrase), len(phrase)
    changed = []
    for start in starts[corpus.wrong_at(starts, size)].tolist():
        first = start + int(np.argmax(corpus.fix[start : start + size] != UNCHANGED))
        changed.append((not corpus.in_window[first], not corpus.in_small_fix[first], first, start))
    by_clip: dict[str, HabitCase] = {}
    for *_, first, start in sorted(changed):
        judged, aligned = corpus.fixes[corpus.fix[first]]
        place = int(corpus.place[first]) - (first - start)
        case = HabitCase(judged, aligned, place, place + size, corpus.added)
        by_clip.setdefault(judged.clip, case)
    if not (cases := list(by_clip.values())):
        return None
    read = _some(cases)
    words = _usual([case.words for case in read])[0]
    return Habit(
        words, len(cases), len(set(corpus.caption[starts].tolist())), _instead(read), cases
    )


def _some(cases: Sequence[HabitCase]) -> Sequence[HabitCase]:
    return cases[:: 1 + len(cases) // MOST_READ]


def _instead(cases: Sequence[HabitCase]) -> str | Unavailable:
    """The commonest replacement, if it is in two clips, and in a third of those given."""
    if replacements := [case.instead for case in cases if case.instead]:
        usual, clips = _usual(replacements)
        if clips >= max(2, len(cases) / 3):
            return usual
    return Unavailable("The phrase has no usual replacement.")


def _usual(texts: Sequence[str]) -> tuple[str, int]:
    """The commonest wording, in its commonest spelling, and how many of the texts have it."""
    wording, times = Counter(tuple(tokens(text)) for text in texts).most_common(1)[0]
    spellings = Counter(" ".join(text.split()) for text in texts if tuple(tokens(text)) == wording)
    return spellings.most_common(1)[0][0], times
