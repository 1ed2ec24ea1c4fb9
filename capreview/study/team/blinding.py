"""The names that a reviewer should not learn, and how to tell them from ordinary words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from capreview.core.words import quoted
from capreview.store import kinds
from capreview.store.chains import chains
from capreview.store.file import StudyFile
from capreview.store.queries import imported_models

if TYPE_CHECKING:
    from spellchecker import SpellChecker

COMMON, RARE = 15_000, 1_000
"""Uses of a word, among the 1.6 billion that the English dictionary was counted from."""
_LABELS = """
    alpha beta gamma delta epsilon omega baseline candidate variant captioner caption captions
    annotator reviewer mini nano micro lite tiny turbo ultra max pro plus instruct preview latest
    exp dev prod ref tuned finetune finetuned pretrained distilled checkpoint ckpt epoch iter
    fps rgb sft dpo lora vlm llm gguf awq int dense timed prompt prompted temporal subtitles
    colour grey ours 模型 模型甲 模型乙 基线 モデル 모델
"""
"""Words that tell one version or run from another, and no maker's model from the rest."""
_ONLY_NAMES = ("claude", "gemini", "gemma")
"""The dictionary has these, but not as words for anything in a picture."""
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_PARTS = re.compile(rf"{_LETTER}+|\d+|[{_UNSPACED}]+")
# A capital begins a word even after a letter, as in ChatGPT and QwenVL.
_START = rf"(?:(?<!{_LETTER})(?<!\d)|(?<=[a-z])(?=[A-Z]))"
_END = rf"(?:(?!{_LETTER})|(?<=[a-z])(?=[A-Z]))"
_NO_TITLE = r"(?![ -][A-Z])"
_INTRODUCED = r"(?:\b(?:[Mm]odel|As|I am|I['’]m) |模型 ?|我是|作为)"


@cache
def _english() -> SpellChecker:
    from spellchecker import SpellChecker

    return SpellChecker("en", distance=1)


def _uses(word: str) -> int:
    """How ordinary a word is. One of another alphabet may well be, so it counts as a rare one."""
    if not word.isascii():
        return 1
    return 0 if word.lower() in _ONLY_NAMES else int(_english()[word.lower()])


def _is_telling(word: str) -> bool:
    """Whether this part of a name could stand for the whole."""
    long_enough = len(word) >= (2 if re.match(f"[{_UNSPACED}]", word) else 3)
    plain = word.isdigit() or word.lower() in _LABELS.split()
    return long_enough and not plain and _uses(word) < COMMON


class Spellings:
    """The ways in which one name gets written. The commoner a word, the more it takes to count.

    `Qwen` counts in any case, `Aurora` with a capital, `Alpha` with one in the middle of a
    sentence, and `Large` or `A` only when it is introduced as a name.
    """

    def __init__(self, name: str, of_a_person: bool = False) -> None:
        name = unicodedata.normalize("NFKC", name)
        parts = _PARTS.findall(name.rpartition("/")[2]) or _PARTS.findall(name)
        words = {*parts, *(re.sub("(?i)vlm?$", "", part) for part in parts)}
        telling = sorted(filter(_is_telling, words))
        ways = [
            *_whole(parts, bool(telling), of_a_person),
            *(way for word in telling for way in _alone(word, name, of_a_person)),
        ]
        self._pattern = re.compile("|".join(ways) or "(?!)")
        self._signs = [word.casefold() for word in telling or sorted(parts, key=len)[-1:]]

    def search(self, text: str) -> str | None:
        """The words around the first place at which the name is written, if it is."""
        text = unicodedata.normalize("NFKC", text)
        folded = text.casefold()
        found = any(sign in folded for sign in self._signs) and self._pattern.search(text)
        if not found:
            return None
        start, end = max(0, found.start() - 20), found.end() + 20
        return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _whole(parts: Sequence[str], telling: bool, of_a_person: bool) -> Iterator[str]:
    """Patterns for the whole of a name."""
    if not parts:
        return
    end = rf"(?!\d){_END}"
    if len(parts) > 1:
        if len(short := "".join(parts)) == 2:  # `m1` is no motorway.
            yield f"{_START}{short}{end}"
            return
        # "Step 3" and "a zebra model" are prose, though "step-3" and "llama 3" are not.
        spaced = of_a_person or (telling and any(part.isdigit() for part in parts))
        between = "[-_.: ]?" if spaced else "[-_.:]?"
        yield f"{_START}(?i:{between.join(parts)}){end}"
    elif not telling:
        name = parts[0][0].upper() + parts[0][1:]
        if len(name) == 1 or name.isdigit():
            yield rf"(?:\b[Mm]odel |模型 ?){name}{end}"
        elif name[0].isupper():
            yield f"{_INTRODUCED}{name}{end}{_NO_TITLE}"
            if of_a_person or _uses(name) < COMMON:
                yield f"(?<=[a-z,] ){name}{end}{_NO_TITLE}"


def _alone(word: str, name: str, of_a_person: bool) -> Iterator[str]:
    """Patterns for one telling word of a name."""
    if re.match(f"[{_UNSPACED}]", word):
        yield word
    elif _uses(word) <= (RARE if of_a_person else 0):
        yield f"{_START}(?i:{word}){_END}"
    else:
        yield f"{_START}{word[0].upper()}(?i:{word[1:]}){_END}"
        yield f"(?<=[{_UNSPACED}]) ?(?i:{word}){_END}|{_START}(?i:{word}) ?(?=[{_UNSPACED}])"
        if version := re.search(rf"{word}[-_ ]?(\d)", name):
            yield rf"{_START}(?i:{word})[-_]?{version[1]}"


class Mention(NamedTuple):
    """A name in a text."""

    who: str
    """`the model "qwen2.5vl"`."""
    words: str


class KeptNames:
    """The study's models, under their earlier names and their servers' too, and its reviewers."""

    def __init__(self, file: StudyFile) -> None:
        self._file, self._roster = file, file.contents.roster

    def models_in(self, text: str) -> Iterator[Mention]:
        """One for each place, though several versions of a model may answer to it."""
        found = {spelt.search(text): name for name, spelt in self._models.items()}
        return (Mention(f"the model {quoted(n)}", words) for words, n in found.items() if words)

    def colleagues_in(self, text: str, reader: str) -> Iterator[Mention]:
        """Those named who are neither the lead nor this person."""
        for key, spelt in self._people.items():
            if self._roster.person(key) != reader and (words := spelt.search(text)):
                yield Mention(f"the reviewer {quoted(self._roster.names[key])}", words)

    @cached_property
    def _models(self) -> dict[str, Spellings]:
        file = self._file
        names = set(imported_models(file).values())
        names.update(r.content.model for c in chains(file, kinds.NAME) for r in c.revisions)
        names.update(each.head.content.server_model for each in chains(file, kinds.ASKING))
        for failure in chains(file, kinds.FAILURE):
            names.update([failure.key[1]], (each.content.model for each in failure.revisions))
        return {name: Spellings(name) for name in sorted(filter(None, names), reverse=True)}

    @cached_property
    def _people(self) -> dict[str, Spellings]:
        file, roster = self._file, self._roster
        leads = {roster.person_named(file.local("lead") or "lead")}
        # Whoever reviews in the lead's own file, and was handed nothing, is the lead too.
        leads |= {roster.person_named(file.local("reviewer") or "")} - {*file.contents.assignments}
        return {
            key: Spellings(name, of_a_person=True)
            for key, name in sorted(roster.names.items())
            if roster.person(key) not in leads
        }
