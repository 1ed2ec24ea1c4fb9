"""English words, each with its stem and its part. Other spaced scripts pass through as things."""

import re
from functools import cache, lru_cache

import snowballstemmer

from capreview.core.edits.tokens import folded
from capreview.scoring.recheck.vocabulary import (
    ACTION,
    COMMON_PLACES,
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
    alike,
    known,
    listing,
    parts,
)

_LETTERS = r"[^\W_][\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]*"
_WORD = re.compile(rf"\d+(?:[.,:]\d+)+|{_LETTERS}(?:['’]\w+)?|[,;:()–—]")
_OPENS_PHRASE = DESCRIBING - {SIDE} | {DETERMINER}
_NOUNS_IN_ING = re.compile(r"(build|ceil|rail|cloth|even|morn|paint|light|sett|mark|wedd|awn)ings?")
_STARTS_PHRASE = {DETERMINER, LINK, PLACE, JOIN}
_EDGE = TaggedWord("", "", WordClass.BREAK, 0, 0)
_IS = ("is", "are", "was", "were")
_ADJECTIVE = re.compile(r"\w{3,}(ous|ful|less|ish|ive|ular|ical)")
_NOUNS_IN_LY = re.compile(r"family|butterfly|dragonfly|trolley|jelly|belly|lily|assembly")


def stems(text: str) -> set[str]:
    """The stems of a text's words. Much quicker than `tagged`."""
    return set().union(*map(_stems_in, text.split()))


def content(text: str) -> set[str]:
    """The stems of a text's content words. Much quicker than `tagged`."""
    return set().union(*map(_content_in, text.split()))


@lru_cache(maxsize=50_000)
def _stems_in(chunk: str) -> tuple[str, ...]:
    """Of what stands between two spaces: a word, often with a mark of punctuation."""
    return tuple(_entry(word)[1] for word in _WORD.findall(chunk))


@lru_cache(maxsize=50_000)
def _content_in(chunk: str) -> tuple[str, ...]:
    entries = map(_entry, _WORD.findall(chunk))
    return tuple(stem for _, stem, part in entries if part in CONTENT and stem not in COMMON_PLACES)


def tagged(sentence: str) -> list[TaggedWord]:
    """A sentence's words in order."""
    words = [_word_at(found[0], found.start()) for found in _WORD.finditer(sentence)]
    before, has_verb, is_single = _EDGE, False, False
    for place, word in enumerate(words):
        after = words[place + 1] if place + 1 < len(words) else _EDGE
        part = word.part
        if part is THING:
            acts = _is_verb_after_side(words, place)
            part = ACTION if acts else _open_part(word, before, after, has_verb, is_single)
        elif word.text == "left" and before.text in ("he", "she", "they", "has", "have", "had"):
            word = word._replace(stem=_entry("leave")[1])
            part = ACTION
        elif _is_idle(word, after):
            part = FILLER
        if part is not word.part:
            word = words[place] = word._replace(part=part)
        if part in VERBS or part in ENDS_CLAUSE:
            has_verb, is_single = part in VERBS, False
        elif part in _STARTS_PHRASE:
            is_single = word.text in ("a", "an", "another", "each", "this")
        if part is not FILLER:
            before = word
    return words


@lru_cache(maxsize=50_000)
def _word_at(written: str, start: int) -> TaggedWord:
    return TaggedWord(*_entry(written), start, start + len(written))


def _is_verb_after_side(words: list[TaggedWord], place: int) -> bool:
    """Whether a word after "left" or "right" is a verb, as in "a car on the left travels".

    In "the left jars" it is a thing.
    """
    return (
        place > 2
        and words[place - 1].part is SIDE
        and words[place - 3].text in ("on", "to", "at", "from", "in")
        and _is_plural(words[place].text)
    )


def _is_idle(word: TaggedWord, after: TaggedWord) -> bool:
    """Whether a word claims nothing, like the first in "not only", "rather small", "one by one"."""
    if word.text == "one":
        return after.part is not THING and after.part not in DESCRIBING
    if word.text == "rather":
        return after.text != "than"
    return word.text == "not" and after.text in ("only", "just")


def _open_part(
    word: TaggedWord, before: TaggedWord, after: TaggedWord, has_verb: bool, is_single: bool
) -> WordClass:
    """Whether a word that no list settles is a thing, an action or a quality."""
    text, listed = word.text, word.stem in _actions()
    describes = after.part is THING or after.part in DESCRIBING
    follows_opening = before.part in _OPENS_PHRASE and not before.text.endswith("ly")
    if len(text) > 4 and text.endswith(("ing", "ed")) and not _NOUNS_IN_ING.fullmatch(text):
        if follows_opening or before.part in (LINK, PLACE):
            return WordClass.QUALITY if describes else THING if follows_opening else ACTION
        return ACTION
    is_shade = text in ("light", "deep") and after.part is WordClass.COLOUR
    if is_shade or (describes and _ADJECTIVE.fullmatch(text)):
        return WordClass.QUALITY
    if before.text in _IS and not (listed or describes or _is_plural(text)):
        return WordClass.QUALITY
    is_made_of = before.text in known("material") and not listed
    if follows_opening or is_made_of or before.part is PLACE:
        return THING
    if before.part is PRONOUN or before.text in ("who", "which", "never"):
        return ACTION
    if before.part is LINK:
        return ACTION if listed and before.text == "to" else THING
    if before.part is not THING:
        acts = before.part is JOIN and after.part is DETERMINER
        return ACTION if listed or acts else THING
    verb_follows = after.part is WordClass.AUXILIARY or (
        after.stem in _actions() and not after.text.endswith("ing")
    )
    if verb_follows:
        return THING
    if _is_plural(text):  # "A tiger prowls", but "it has tail lights".
        return ACTION if listed or is_single or not has_verb else THING
    # "Tigers prowl" and "a tiger ran", but "a bus stop".
    is_irregular = listed and not text.startswith(word.stem)
    return ACTION if _is_plural(before.text) or is_irregular else THING


def _is_plural(word: str) -> bool:
    irregular = word in ("men", "women", "people", "children")
    return irregular or (word.endswith("s") and not word.endswith(("ss", "us", "'s")))


@lru_cache(maxsize=50_000)
def _entry(written: str) -> tuple[str, str, WordClass]:
    """A word as it is compared, its stem, and the part that it has by itself."""
    text = folded(written)
    if not text[:1].isalnum():
        return text, text, WordClass.COMMA if text == "," else WordClass.BREAK
    if text.endswith("n't"):
        return text, "not", WordClass.NEGATOR
    bare = text.partition("'")[0]
    plain = _numbers().get(bare) or alike("english").get(bare, bare)
    if plain[0].isdigit():
        return text, plain.replace(",", ""), WordClass.NUMBER
    part = parts("english").get(bare, THING)
    if bare in known("absence"):
        part = FILLER
    elif part is THING and len(bare) > 5 and bare.endswith("ly"):
        part = THING if _NOUNS_IN_LY.fullmatch(bare) else WordClass.QUALITY
    return text, _stem(plain), part


def _stem(word: str) -> str:
    # A stemmer keeps state while it works, and a window's jobs run on several threads.
    return str(snowballstemmer.stemmer("english").stemWord(word))


@cache
def _actions() -> frozenset[str]:
    return frozenset(_entry(word)[1] for word in known("action"))


@cache
def _numbers() -> dict[str, str]:
    return {word: str(n) for n, word in enumerate(listing("english", "numbers").split())}
