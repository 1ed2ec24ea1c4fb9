"""A sentence's content words, each with whether it is denied and what it is said of.

"Blue" alone claims nothing. In "a blue van" it is tied to "van", and so it is in "the van is blue".
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from capreview.recheck import english
from capreview.recheck.vocabulary import CONTENT, DESCRIBING, Part, TaggedWord, known

DENIED = "¬"
SOMEONE, SOMETHING = "(someone)", "(something)"
"""The ties of what is said of any person, and of "it"."""
LONGEST_LIST = 6
"""In words, from a comma to the "or" that shows a denial to go on."""
_ENDS_CLAUSE = (Part.BREAK, Part.COMMA)
_PREPOSITIONS = (Part.LINK, Part.PLACE)
_VERBS = (Part.ACTION, Part.AUXILIARY)


@dataclass(slots=True, eq=False)
class Term:
    """One content word of a sentence."""

    word: TaggedWord
    key: str
    """Its stem, after `DENIED` if the sentence denies it."""
    ties: set[str] = field(default_factory=set)
    """The stems of the words that it is said of, or that are said of it."""
    head: "Term | None" = None
    """For a thing that only names another's kind, as in "glass bottle", that other."""
    in_passing: bool = False
    """Whether it is a thing that only says where, as in "walks to the door"."""
    is_definite: bool = False
    """Whether it is a thing taken as known already, as "the door" is."""

    @property
    def part(self) -> Part:
        return self.word.part


@cache
def stems_of(name: str) -> frozenset[str]:
    """One of the lists of known words, as stems."""
    return frozenset(english.stems(" ".join(known(name))))


def terms_of(tagged: Sequence[TaggedWord]) -> list[Term]:
    """The content words among a sentence's words, in order."""
    denied = _denied(tagged)
    every = [
        Term(word, DENIED + word.stem if place in denied else word.stem)
        for place, word in enumerate(tagged)
        if word.part is not Part.FILLER or word.text == "的"
    ]
    subject: list[Term] = []
    latest: list[Term] = []
    verb: Term | None = None
    opens_clause = True
    for place, term in enumerate(every):
        part = term.part
        if part is Part.PRONOUN or (part is Part.THING and term not in latest):
            things = _things_at(every, place) or [term]
            _name(things, every[:place])
            if opens_clause:
                subject = things
            else:
                _tie(things[-1], latest[-1:])
            latest, verb, opens_clause = things, None, False
        elif part in _VERBS:
            verb, opens_clause = term, False
            _tie(term, (subject or latest)[-1:])
            if term.word.text.endswith(("ing", "ed")) or _follows(every, place, "who", "which"):
                _tie(term, latest[-1:])
            _tie(term, _object_after(every, place)[-1:])
        elif part in DESCRIBING or part is Part.PLACE:
            if part is Part.SIDE and _follows(every, place, "from"):
                term.key += " first"  # "From left to right" is not "from right to left".
            if things := _described(every, place):
                _tie(term, things)
            else:
                things = subject if verb else latest
                _tie(term, [*things, *([verb] if verb and verb.part is Part.ACTION else [])])
            if part is Part.SIDE and things:  # The silver car is on the left, the red one is not.
                term.ties |= things[-1].ties & stems_of("colour")
        elif part in _ENDS_CLAUSE or (part is Part.JOIN and _starts_clause(every, place + 1)):
            opens_clause = term.word.text not in ("who", "which", "that")
    return [term for term in every if term.part in CONTENT]


def _tie(term: Term, others: Sequence[Term]) -> None:
    for other in others:
        for one, two in ((term, other), (other, term)):
            if two.part is Part.PRONOUN:
                one.ties.add(SOMETHING if two.word.text in ("it", "它") else SOMEONE)
            elif two.part is Part.ACTION:
                one.ties.add(two.key)
            elif two.part in CONTENT and two.part is not Part.PLACE:
                one.ties.add(two.word.stem)
            if one.part is not Part.THING and two.word.stem in stems_of("people"):
                one.ties.add(SOMEONE)


def _name(things: list[Term], before: list[Term]) -> None:
    """Join the words of one name, such as "brake light"."""
    for each in things[:-1]:
        each.head = things[-1]
        _tie(each, things[-1:])
    for earlier in reversed(before):
        for each in things:
            each.is_definite |= earlier.word.text in ("the", "his", "her", "their", "its")
            each.in_passing = earlier.part in _PREPOSITIONS and earlier.word.text != "with"
        if earlier.part not in DESCRIBING and earlier.part is not Part.DETERMINER:
            break


def _things_at(every: list[Term], place: int) -> list[Term]:
    end = place
    while end < len(every) and every[end].part is Part.THING:
        end += 1
        if every[end - 1].word.text.endswith("'s"):
            break
    return every[place:end]


def _follows(every: list[Term], place: int, *texts: str) -> bool:
    before = [t for t in every[max(0, place - 2) : place] if t.part is not Part.DETERMINER]
    return bool(before) and before[-1].word.text in texts


def _starts_clause(every: list[Term], place: int) -> bool:
    """Whether a subject and its verb stand here."""
    for offset, term in enumerate(every[place:]):
        if term.part not in {*DESCRIBING, Part.DETERMINER, Part.THING, Part.PRONOUN}:
            return offset > 0 and term.part in _VERBS
    return False


def _object_after(every: list[Term], place: int) -> list[Term]:
    for at in range(place + 1, len(every)):
        if every[at].part in (*_ENDS_CLAUSE, *_VERBS, Part.JOIN):
            break
        if every[at].part is Part.THING:
            return _things_at(every, at)
    return []


def _described(every: list[Term], place: int) -> list[Term]:
    """The things that a describing word stands before: "red and white vans", "two of the vans"."""
    part = every[place].part
    for at in range(place + 1, len(every)):
        term = every[at]
        if term.part is Part.THING:
            return _things_at(every, at)
        goes_on = at + 1 < len(every) and every[at + 1].part in (Part.COLOUR, Part.QUALITY)
        if part is Part.NUMBER and term.part in (Part.ACTION, Part.LINK) and not term.key.isascii():
            # In Chinese a whole clause, ending in 的, can stand between a number and its thing.
            ends = (n for n in range(at, len(every)) if every[n].word.text in ("的", "，"))
            if (end := next(ends, None)) and every[end].word.text == "的":
                return _described(every, end)
        if not (
            term.part in DESCRIBING
            or term.part is Part.FILLER
            or (term.part in (Part.JOIN, Part.COMMA) and goes_on and part is not Part.SIDE)
            or (term.part is Part.DETERMINER and part in (Part.NUMBER, Part.PLACE))
            or (term.word.text == "of" and part in (Part.NUMBER, Part.PLACE))
        ):
            break
    return []


def _denied(words: Sequence[TaggedWord]) -> set[int]:
    """The places of the words that the sentence denies."""
    denied: set[int] = set()
    clause, has_thing = 0, False
    for place, word in enumerate(words):
        if word.part in _ENDS_CLAUSE:
            clause, has_thing = place + 1, False
        elif word.text in known("absence"):
            denied.update(range(clause, place))
        elif word.part in (Part.NEGATOR, Part.EXCLUDER):
            one_phrase = word.part is Part.EXCLUDER or (word.text == "no" and has_thing)
            reach = _reach(words, place + 1, one_phrase)
            denied.update(reach)
            within = [words[at] for at in reach]
            is_there = any(each.text in known("presence") for each in within)
            if is_there and not any(each.part in (Part.THING, Part.ACTION) for each in within):
                denied.update(range(clause, place))  # "A tiger is not visible."
        has_thing |= word.part is Part.THING
    return denied


def _reach(words: Sequence[TaggedWord], start: int, one_phrase: bool) -> range:
    has_thing = False
    for place in range(start, len(words)):
        word = words[place]
        if word.part is Part.COMMA:
            ahead = words[place + 1 : place + LONGEST_LIST]
            if not has_thing or not any(each.text in ("or", "nor") for each in ahead):
                return range(start, place)
        elif (
            word.part is Part.BREAK
            or word.text in ("and", "而", "而是", "但", "但是", "只有")
            or (one_phrase and has_thing and word.part in _VERBS)
        ):
            return range(start, place)
        has_thing |= word.part is Part.THING
    return range(start, len(words))
