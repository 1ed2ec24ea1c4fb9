"""A sentence's content words, each with whether it is denied and what it is said of.

"Blue" alone claims nothing. In "a blue van" it is tied to "van", and so it is in "the van is blue".
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from capreview.scoring.recheck import english
from capreview.scoring.recheck.vocabulary import (
    ACTION,
    CONTENT,
    DESCRIBING,
    DETERMINER,
    ENDS_CLAUSE,
    FILLER,
    JOIN,
    LINK,
    PLACE,
    PRONOUN,
    SIDE,
    THING,
    VERBS,
    TaggedWord,
    WordClass,
    known,
)

DENIED = "¬"
SOMEONE, SOMETHING = "(someone)", "(something)"
"""The ties of what is said of any person, and of "it"."""
LONGEST_LIST = 6
"""In words, from a comma to the "or" that shows a denial to go on."""
_PREPOSITIONS = (LINK, PLACE)
_RELATIVES = ("who", "which", "that")
_ENDS_OBJECT = ENDS_CLAUSE | VERBS | {JOIN}
_NAMED = DESCRIBING | {THING}


@dataclass(slots=True, eq=False)
class Term:
    """One content word of a sentence."""

    word: TaggedWord
    part: WordClass
    key: str
    """The word's stem, after `DENIED` if the sentence denies the word."""
    ties: set[str] = field(default_factory=set)
    """The stems of the words that it is said of, or that are said of it."""
    head: "Term | None" = None
    """The thing whose kind this one names: for "glass" in "glass bottle", the bottle."""
    in_passing: bool = False
    """Whether it is a thing that only says where, as in "walks to the door"."""
    is_definite: bool = False
    """Whether it is a thing taken as known already, as "the door" is."""

    @property
    def is_backdrop(self) -> bool:
        """Whether the sentence takes it for granted, and claims something else."""
        return self.in_passing or self.is_definite


@cache
def stems_of(name: str) -> frozenset[str]:
    """One of the lists of known words, as stems."""
    return frozenset(english.stems(" ".join(known(name))))


@cache
def denials() -> frozenset[str]:
    """The stems without which a sentence denies nothing."""
    return stems_of("negator") | stems_of("excluder") | stems_of("absence")


def terms_of(tagged: Sequence[TaggedWord]) -> list[Term]:
    """The content words among a sentence's words, in order."""
    denied = _denied(tagged)
    every = [
        Term(word, word.part, DENIED + word.stem if place in denied else word.stem)
        for place, word in enumerate(tagged)
        if word.part is not FILLER or word.text == "的"
    ]
    subject: list[Term] = []
    latest: list[Term] = []
    verb: Term | None = None
    placed: list[tuple[Term, Term]] = []
    opens_clause = True
    for place, term in enumerate(every):
        part = term.part
        if part is PRONOUN or (part is THING and term not in latest):
            things = _things_at(every, place) or [term]
            _name(things, every[:place])
            is_owned = place > 0 and every[place - 1].word.text.endswith(("'s", "的"))
            if opens_clause or (is_owned and latest is subject and not verb):
                subject = things
            else:
                _tie(things[-1], latest[-1:])
            latest, verb, opens_clause = things, None, False
        elif part in VERBS:
            verb, opens_clause = term, False
            _tie(term, (subject or latest)[-1:])
            if term.word.text.endswith(("ing", "ed")):
                _tie(term, latest[-1:])
            _tie(term, _object_after(every, place)[-1:])
        elif part in DESCRIBING or part is PLACE:
            if part is SIDE and _follows(every, place, "from"):
                term.key += " first"  # "From left to right" is not "from right to left".
            doing = [verb] if verb and verb.part is ACTION else []
            things = _described(every, place)
            if part is PLACE and things and latest:  # A cat on the table is no vase on the table.
                _tie_places(term, [*subject[-1:], *latest[-1:]], things[-1])
            elif things or (opens_clause and part is SIDE):
                things = things or _object_after(every, place + _is_inverted(every, place))
                _tie(term, things)
            else:
                things = subject if verb else latest
                _tie(term, [*things, *doing])
            if part is SIDE and things:
                placed.append((term, things[-1]))
        elif term.word.text in _RELATIVES:
            subject, opens_clause = latest, not latest
        elif part in ENDS_CLAUSE or (part is JOIN and _starts_clause(every, place + 1)):
            opens_clause = True
    for side, thing in placed:  # The silver car is on the left, and the red one is not.
        side.ties |= {
            t.word.stem for t in every if t.part is WordClass.COLOUR and t.key in thing.ties
        }
    return [term for term in every if term.part in CONTENT]


def cues_for(ties: Iterable[str]) -> frozenset[str]:
    """A sentence with none of these stems cannot have any of the ties."""
    cues: set[str] = set()
    for tie in ties:
        if tie in (SOMEONE, SOMETHING):
            cues |= stems_of("pronoun") | stems_of("people")
        else:
            cues.update(tie.removeprefix(DENIED).split())
    return frozenset(cues)


def _tie(term: Term, others: Sequence[Term]) -> None:
    for other in others:
        _note(term, other)
        _note(other, term)


def _note(term: Term, other: Term) -> None:
    part, stem = other.part, other.word.stem
    if part in _NAMED:
        term.ties.add(stem)
        if stem in stems_of("people") and term.part is not THING:
            term.ties.add(SOMEONE)
    elif part is ACTION:
        term.ties.add(other.key)
    elif part is PRONOUN:
        term.ties.add(SOMETHING if other.word.text in ("it", "它") else SOMEONE)


def _tie_places(place: Term, subjects: Sequence[Term], where: Term) -> None:
    place.ties |= {f"{subject.word.stem} {where.word.stem}" for subject in subjects}


def _is_inverted(every: list[Term], place: int) -> bool:
    """Whether the subject follows its verb, as in "on the left is a car"."""
    return any(term.part in VERBS for term in every[place + 1 : place + 2])


def _name(things: list[Term], before: list[Term]) -> None:
    """Join the words of one name, such as "brake light"."""
    for each in things[:-1]:
        each.head = things[-1]
        _tie(each, things[-1:])
    for earlier in reversed(before):
        for each in things:
            each.is_definite |= earlier.word.text in ("the", "his", "her", "their", "its")
            each.in_passing = earlier.part in _PREPOSITIONS and earlier.word.text != "with"
        if earlier.part not in DESCRIBING and earlier.part is not DETERMINER:
            break


def _things_at(every: list[Term], place: int) -> list[Term]:
    end = place
    while end < len(every) and every[end].part is THING:
        end += 1
        if every[end - 1].word.text.endswith("'s"):
            break
    return every[place:end]


def _follows(every: list[Term], place: int, *texts: str) -> bool:
    before = [t for t in every[max(0, place - 2) : place] if t.part is not DETERMINER]
    return bool(before) and before[-1].word.text in texts


def _starts_clause(every: list[Term], place: int) -> bool:
    """Whether a subject and its verb stand here."""
    for offset, term in enumerate(every[place:]):
        if term.part not in {*DESCRIBING, DETERMINER, THING, PRONOUN}:
            return offset > 0 and term.part in VERBS
    return False


def _object_after(every: list[Term], place: int) -> list[Term]:
    for at in range(place + 1, len(every)):
        if every[at].part in _ENDS_OBJECT:
            break
        if every[at].part is THING:
            return _things_at(every, at)
    return []


def _described(every: list[Term], place: int) -> list[Term]:
    """The things that a describing word stands before: "red and white vans", "two of the vans"."""
    part = every[place].part
    for at in range(place + 1, len(every)):
        term = every[at]
        if term.part is THING:
            return _things_at(every, at)
        goes_on = at + 1 < len(every) and every[at + 1].part in (
            WordClass.COLOUR,
            WordClass.QUALITY,
        )
        if part is WordClass.NUMBER and term.part in (ACTION, LINK) and not term.key.isascii():
            # In Chinese a whole clause, ending in 的, can stand between a number and its thing.
            ends = (n for n in range(at, len(every)) if every[n].word.text in ("的", "，"))
            if (end := next(ends, None)) and every[end].word.text == "的":
                return _described(every, end)
        if not (
            term.part in DESCRIBING
            or term.part is FILLER
            or (term.part in (JOIN, WordClass.COMMA) and goes_on and part is not SIDE)
            or (term.part is DETERMINER and part in (WordClass.NUMBER, PLACE))
            or (term.word.text == "of" and part in (WordClass.NUMBER, PLACE))
        ):
            break
    return []


def _denied(words: Sequence[TaggedWord]) -> set[int]:
    """The places of the words that the sentence denies."""
    denied: set[int] = set()
    if denials().isdisjoint(word.stem for word in words):
        return denied
    clause, has_thing = 0, False
    for place, word in enumerate(words):
        if word.part in ENDS_CLAUSE:
            clause, has_thing = place + 1, False
        elif word.text in known("absence"):
            denied.update(range(clause, place))
        elif word.part in (WordClass.NEGATOR, WordClass.EXCLUDER):
            one_phrase = word.part is WordClass.EXCLUDER or (word.text == "no" and has_thing)
            reach = _reach(words, place + 1, one_phrase)
            denied.update(reach)
            within = [words[at] for at in reach]
            is_there = any(each.text in known("presence") for each in within)
            if is_there and not any(each.part in (THING, ACTION) for each in within):
                denied.update(range(clause, place))  # "A tiger is not visible."
        has_thing |= word.part is THING
    return denied


def _reach(words: Sequence[TaggedWord], start: int, one_phrase: bool) -> range:
    has_thing = False
    for place in range(start, len(words)):
        word = words[place]
        if word.part is WordClass.COMMA:
            ahead = words[place + 1 : place + LONGEST_LIST]
            if not has_thing or not any(each.text in ("or", "nor") for each in ahead):
                return range(start, place)
        elif (
            word.part is WordClass.BREAK
            or word.text in ("and", "而", "而是", "但", "但是", "只有")
            or (one_phrase and has_thing and word.part in VERBS)
        ):
            return range(start, place)
        has_thing |= word.part is THING
    return range(start, len(words))
