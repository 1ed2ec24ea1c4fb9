"""The content words of a caption that no other model uses for the same clip.

They are for a spot check alone. At the desk they would suggest what is wrong, and so change what
is measured. This module needs the stemmer, which the reviewer's build lacks.
"""

import re
from collections.abc import Sequence

from capreview.core.edits.alignment import Span
from capreview.core.model.caption import Caption
from capreview.scoring.recheck import chinese, english
from capreview.scoring.recheck.vocabulary import COMMON_PLACES, CONTENT, TaggedWord, parts

WORDS_TO_TELL_BY, LEAST_LISTED = 12, 0.2
"""A text of this many words is English only if this share are such words as "the" and "is"."""
_KANA = re.compile(r"[\u3040-\u30ff]")
_WORD = re.compile(r"[^\W\d_]+")

LoneWords = dict[str, tuple[Span, ...]]
"""For each text of a caption, where its lone words are."""


def lone_words(captions: Sequence[Caption]) -> list[LoneWords]:
    """Each caption's lone words, in English and Chinese.

    A caption is held only against those of other models in its language. With none, it has none.
    """
    texts = [[c.overview or "", *(window.text for window in c.windows)] for c in captions]
    wholes = ["\n".join(own) for own in texts]
    languages = list(map(_language, wholes))
    peers = [
        [n for n, other in enumerate(captions) if other.model != c.model and languages[n] == own]
        if own
        else []
        for c, own in zip(captions, languages, strict=True)
    ]
    tagged = [
        {text: _tagged(text, languages[n]) for text in own} if peers[n] else {}
        for n, own in enumerate(texts)
    ]
    stems = [{word.stem for words in own.values() for word in words} for own in tagged]
    found = []
    for own, others, language in zip(tagged, peers, languages, strict=True):
        used = set(COMMON_PLACES).union(*(stems[n] for n in others))
        # The segmenter may cut the same characters differently in another sentence.
        written = "\n".join(wholes[n] for n in others) if language == "chinese" else ""
        found.append({text: _lone(text, words, used, written) for text, words in own.items()})
    return found


def _lone(text: str, words: list[TaggedWord], used: set[str], written: str) -> tuple[Span, ...]:
    return tuple(
        (word.start, word.end)
        for word in words
        if word.part in CONTENT and word.stem not in used
        if text[word.start : word.end] not in written
    )


def _tagged(text: str, language: str) -> list[TaggedWord]:
    return chinese.tagged(text) if language == "chinese" else english.tagged(text)


def _language(text: str) -> str:
    """`english`, `chinese`, or nothing for a language whose content words are not known."""
    words = _WORD.findall(text.lower())
    latin = [word for word in words if word.isascii()]
    if len(chinese.HAN.findall(text)) > len(latin):
        return "" if _KANA.search(text) else "chinese"
    listed = sum(word in parts("english") for word in latin)
    reads_so = len(words) < WORDS_TO_TELL_BY or listed >= LEAST_LISTED * len(words)
    return "english" if reads_so and len(latin) > 0.9 * len(words) else ""
