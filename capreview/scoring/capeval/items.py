"""Questions about a clip, and what a judge says of each from the caption alone."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    """What a caption says of one question."""

    YES = "yes"
    NO = "no"
    NOT_MENTIONED = "not_mentioned"


@dataclass(frozen=True, slots=True)
class Item:
    """One question about a clip."""

    number: int
    group: str
    tags: str
    question: str


@dataclass(frozen=True, slots=True)
class StoredItem(Item):
    """A question in a study, where each place that it has had in its list gave it a key."""

    keys: tuple[str, ...]
    """The item's keys, newest first. A judge's verdict under the newest key stands."""

    @property
    def key(self) -> str:
        """The key under which a verdict is saved."""
        return self.keys[0]


def numbered_questions(questions: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Each question with how often its list has asked it so far, which tells repeats apart."""
    asked: Counter[str] = Counter()
    for question in questions:
        asked[question] += 1
        yield question, asked[question]


def majority(verdicts: Iterable[Verdict]) -> Verdict | None:
    """The verdict that most people gave, or None for a tie."""
    ranked = Counter(verdicts).most_common(2)
    return None if not ranked or (ranked[1:] and ranked[0][1] == ranked[1][1]) else ranked[0][0]
