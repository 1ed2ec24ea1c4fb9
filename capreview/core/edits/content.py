"""What the changed words of an edit are about, guessed from word lists."""

import json
from collections import Counter
from enum import StrEnum
from functools import cache

from capreview.core.disk.folders import shipped
from capreview.core.edits.tokens import tokens


class Topic(StrEnum):
    """What a changed word is about."""

    COUNT = "count"
    COLOUR = "colour"
    SPATIAL = "spatial_relation"
    TIME_ORDER = "time_order"
    CAMERA = "camera"
    NEGATION = "negation"
    OTHER = "other_content"
    WORDING = "wording_only"


def topics(before: str, after: str) -> set[Topic]:
    """The topics of the words that an edit removed or inserted."""
    old, new = tokens(before), tokens(after)
    changed = Counter(old).items() ^ Counter(new).items()
    found = {_topic(word) for word, _ in changed} - {Topic.WORDING}
    if not found and _telling(old) != _telling(new):
        return {Topic.OTHER}  # "The dog chases the cat" is not "the cat chases the dog".
    return found or {Topic.WORDING}


def is_stop_word(token: str) -> bool:
    """Whether a token says nothing by itself, as "the" and 的 do."""
    return token in _stop_lists()["stop"]


def ends_a_word(token: str) -> bool:
    """Whether a Chinese character usually completes the word before it, as 车 does in 摩托车."""
    return token in _stop_lists()["word_endings"]


@cache
def _stop_lists() -> dict[str, frozenset[str]]:
    lists = json.loads(shipped("resources/stop_words.json").read_text(encoding="utf-8"))
    return {name: frozenset(words.split()) for name, words in lists.items()}


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if _topic(word) is not Topic.WORDING]


def _topic(word: str) -> Topic:
    if word.isdigit():
        return Topic.COUNT
    return Topic.NEGATION if word.endswith("n't") else _lists().get(word, Topic.OTHER)


@cache
def _lists() -> dict[str, Topic]:
    lists = json.loads(shipped("resources/edit_words.json").read_text(encoding="utf-8"))
    return {word: Topic(topic) for topic, words in lists.items() for word in words.split()}
