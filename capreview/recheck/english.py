"""English words, each with its stem and its part. Other spaced scripts pass through as things."""

import re
from functools import cache, lru_cache

import snowballstemmer

from capreview.edits.tokens import folded
from capreview.recheck.vocabulary import DESCRIBING, Part, TaggedWord, alike, known, listing, parts

_LETTERS = r"[^\W_][\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]*"
_WORD = re.compile(rf"\d+(?:[.,:]\d+)+|{_LETTERS}(?:['’]\w+)?|[,;:()–—]")
_OPENS_PHRASE = DESCRIBING - {Part.SIDE} | {Part.DETERMINER}
_NOUNS_IN_ING = re.compile(r"(build|ceil|rail|cloth|even|morn|paint|light|sett|mark|wedd|awn)ings?")
_NOUNS_IN_LY = re.compile(r"family|butterfly|dragonfly|trolley|jelly|belly|lily|assembly")


def stems(text: str) -> set[str]:
    """The stems of a text's words. Much quicker than `tagged`."""
    return {_entry(word)[1] for word in _WORD.findall(text)}


def tagged(sentence: str) -> list[TaggedWord]:
    """A sentence's words in order."""
    words = [TaggedWord(*_entry(m[0]), *m.span()) for m in _WORD.finditer(sentence)]
    edge = TaggedWord("", "", Part.BREAK, 0, 0)
    before, has_verb, is_single = edge, False, False
    for place, word in enumerate(words):
        after = words[place + 1] if place + 1 < len(words) else edge
        part = word.part
        if part is Part.THING:
            part = _open_part(word, before, after, has_verb, is_single)
        elif _is_idle(word, after):
            part = Part.FILLER
        if part is not word.part:
            word = words[place] = word._replace(part=part)
        if part in (Part.BREAK, Part.COMMA, Part.ACTION, Part.AUXILIARY):
            has_verb, is_single = part in (Part.ACTION, Part.AUXILIARY), False
        elif part in (Part.DETERMINER, Part.LINK, Part.PLACE, Part.JOIN):
            is_single = word.text in ("a", "an", "another", "each", "this")
        if part is not Part.FILLER:
            before = word
    return words


def _is_idle(word: TaggedWord, after: TaggedWord) -> bool:
    """As the first word is in "not only", "rather small" and "one by one"."""
    if word.text == "one":
        return after.part is not Part.THING and after.part not in DESCRIBING
    if word.text == "rather":
        return after.text != "than"
    return word.text == "not" and after.text in ("only", "just")


def _open_part(
    word: TaggedWord, before: TaggedWord, after: TaggedWord, has_verb: bool, is_single: bool
) -> Part:
    """Whether a word that no list settles is a thing, an action or a quality."""
    text, listed = word.text, word.stem in _actions()
    describes = after.part is Part.THING or after.part in DESCRIBING
    follows_opening = before.part in _OPENS_PHRASE and not before.text.endswith("ly")
    if len(text) > 4 and text.endswith(("ing", "ed")) and not _NOUNS_IN_ING.fullmatch(text):
        if follows_opening or before.part in (Part.LINK, Part.PLACE):
            return Part.QUALITY if describes else Part.THING if follows_opening else Part.ACTION
        return Part.ACTION
    if follows_opening or before.part is Part.PLACE:
        return Part.THING
    if before.part is Part.PRONOUN or before.text in ("who", "which", "never"):
        return Part.ACTION
    if before.part is Part.LINK:
        return Part.ACTION if listed and before.text == "to" else Part.THING
    if before.part is not Part.THING:
        acts = before.part is Part.JOIN and after.part is Part.DETERMINER
        return Part.ACTION if listed or acts else Part.THING
    verb_follows = after.part is Part.AUXILIARY or (
        after.stem in _actions() and not after.text.endswith("ing")
    )
    if verb_follows:
        return Part.THING
    if _is_plural(text):  # "A tiger prowls", but "it has tail lights".
        return Part.ACTION if listed or is_single or not has_verb else Part.THING
    # "Tigers prowl" and "a tiger ran", but "a bus stop".
    is_irregular = listed and not text.startswith(word.stem)
    return Part.ACTION if _is_plural(before.text) or is_irregular else Part.THING


def _is_plural(word: str) -> bool:
    irregular = word in ("men", "women", "people", "children")
    return irregular or (word.endswith("s") and not word.endswith(("ss", "us", "'s")))


@lru_cache(maxsize=50_000)
def _entry(written: str) -> tuple[str, str, Part]:
    """A word as it is compared, its stem, and the part that it has by itself."""
    text = folded(written)
    if not text[:1].isalnum():
        return text, text, Part.COMMA if text == "," else Part.BREAK
    if text.endswith("n't"):
        return text, "not", Part.NEGATOR
    bare = text.partition("'")[0]
    plain = _numbers().get(bare) or alike("english").get(bare, bare)
    if plain[0].isdigit():
        return text, plain.replace(",", ""), Part.NUMBER
    part = parts("english").get(bare, Part.THING)
    if bare in known("absence"):
        part = Part.FILLER
    elif part is Part.THING and len(bare) > 5 and bare.endswith("ly"):
        part = Part.THING if _NOUNS_IN_LY.fullmatch(bare) else Part.QUALITY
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
