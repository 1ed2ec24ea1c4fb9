"""Chinese words, each with its stem and its part.

The segmenter often joins a number, a colour or a side to the word beside it. Those are the very
words that reviewers change, so they are taken out first.
"""

import re
from collections.abc import Iterator
from functools import cache

from capreview.scoring.recheck import english
from capreview.scoring.recheck.vocabulary import (
    ACTION,
    SIDE,
    THING,
    TaggedWord,
    WordClass,
    alike,
    listing,
    parts,
)

HAN = re.compile(r"[\u3400-\u9fff]")
_DIGITS = {character: n for n, character in enumerate("零一二三四五六七八九")} | {"两": 2}
_BY_TAG = {
    "v": ACTION,
    "a": WordClass.QUALITY,
    "b": WordClass.QUALITY,
    "p": WordClass.LINK,
    "c": WordClass.JOIN,
    **dict.fromkeys("dfmqruy", WordClass.FILLER),
}
"""A word's class, by the first letter of the segmenter's tag. Any other word is a thing."""
_PUNCTUATION = {"、": WordClass.JOIN, **dict.fromkeys("，,；;：:", WordClass.BREAK)}


@cache
def _details() -> re.Pattern[str]:
    colours, measures = listing("chinese", "colours"), listing("chinese", "measures")
    return re.compile(
        rf"(?<![第一])(?P<number>[两二三四五六七八九十][一二三四五六七八九十]*|\d+) ?"
        rf"[{measures}]"
        rf"|(?P<colour>[{colours}])(?:色|(?=[车衣帽裙猫狗马球伞花]))"
        r"|(?P<origin>从)?(?P<side>[左右])[侧边面方]?"
        r"|[向往朝](?P<way>[上下前后])"
    )


def tagged(sentence: str) -> list[TaggedWord]:
    """A sentence's words in order."""
    words: list[TaggedWord] = []
    done = 0
    for found in _details().finditer(sentence):
        words += _segmented(sentence[done : found.start()], done)
        if found["number"]:
            stem, part = _number(found["number"]), WordClass.NUMBER
        elif found["colour"]:
            stem, part = found["colour"], WordClass.COLOUR
        else:
            stem, part = (found["origin"] or "") + (found["side"] or found["way"]), SIDE
        words.append(TaggedWord(found[0], stem, part, *found.span()))
        if part is WordClass.NUMBER and found[0].endswith("人"):
            words.append(TaggedWord("人", "人", THING, found.end() - 1, found.end()))
        done = found.end()
    return [*words, *_segmented(sentence[done:], done)]


def _segmented(text: str, start: int) -> Iterator[TaggedWord]:
    import rjieba  # Loads its dictionary, which only Chinese needs.

    for word, tag in rjieba.tag(text):
        end = start + len(word)
        if part := _PUNCTUATION.get(word) or parts("chinese").get(word):
            yield TaggedWord(word, word, part, start, end)
        elif not HAN.search(word):
            for each in english.tagged(word):
                yield each._replace(start=start + each.start, end=start + each.end)
        else:
            is_directed = (
                word[0] in listing("chinese", "verbs") and word[-1] in "上下到起过进出来去"
            )
            acts = len(word) > 1 and (word[-1] in "着了" or is_directed)
            acts |= alike("chinese").get(word, " ") in listing("chinese", "verbs")
            part = THING if tag == "vn" else _BY_TAG.get(tag[0], THING)
            yield from _stemmed(word, ACTION if acts else part, start)
        start = end


def _stemmed(word: str, part: WordClass, start: int) -> Iterator[TaggedWord]:
    same, end = alike("chinese"), start + len(word)
    stem = same.get(word, word)
    if part is ACTION:  # 跳上, 跳到 and 跳跃 are all 跳.
        stem = same.get(stem[0], stem[0])
    elif part is THING and word not in same:
        stem = re.sub("^[小大](?=.)|(?<=.)[子儿们]$", "", stem)
        stem = same.get(stem, stem)
    if part is THING and len(stem) > 2:  # 玻璃瓶 is 玻璃 and 瓶, like "glass bottle".
        middle = min(start + 2, end - 1)
        yield TaggedWord(word, stem[:2], part, start, middle)
        yield TaggedWord(word, stem[2:], part, middle, end)
    else:
        yield TaggedWord(word, stem, part, start, end)


def _number(written: str) -> str:
    if written.isdigit():
        return str(int(written))
    tens, ten, units = written.rpartition("十")
    return str((10 * _DIGITS.get(tens, 1) if ten else 0) + _DIGITS.get(units, 0))
