"""Questions about a clip, and what a judge says of each from the caption alone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from capreview.model.identity import canonical, digest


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

    @property
    def key(self) -> str:
        """A verdict stays with its question, and never passes to one that takes its place."""
        return digest(canonical([self.number, self.question]))[:16]


def majority(verdicts: Iterable[Verdict]) -> Verdict | None:
    """None for a tie."""
    ranked = Counter(verdicts).most_common(2)
    return None if not ranked or (ranked[1:] and ranked[0][1] == ranked[1][1]) else ranked[0][0]
