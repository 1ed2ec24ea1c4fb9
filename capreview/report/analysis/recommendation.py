"""Which models no other beats."""

from dataclasses import dataclass
from statistics import fmean

from capreview.report.analysis.head_to_head import HeadToHead, head_to_heads
from capreview.report.analysis.sample import Sample


@dataclass(frozen=True, slots=True)
class Recommendation:
    """The models that no other beats, and the tests that say so."""

    best: list[str]
    ranking: list[str]
    """The unbeaten first, and then by how much cleaner than the others. Only `best` is tested."""
    under_review: list[str]
    pairs: list[HeadToHead]

    def between(self, model: str, other: str) -> HeadToHead:
        """The pair of these two, seen from the first."""
        return next(p for p in self.pairs if {p.a, p.b} == {model, other}).seen_from(model)

    def beaters(self, model: str) -> list[str]:
        """The models that beat this one."""
        return [m for m in self.ranking if m != model and self.between(m, model).winner == m]


def recommend(sample: Sample) -> Recommendation:
    """Test each pair of the models that are not under review."""
    pairs = head_to_heads(sample)

    def place(model: str) -> tuple[int, float, float, str]:
        own = [pair.seen_from(model) for pair in pairs if model in (pair.a, pair.b)]
        cleaner = [pair.clean.difference for pair in own if pair.clean] or [0]
        repaired = [pair.repaired.difference for pair in own if pair.repaired] or [0]
        return sum(pair.winner == pair.b for pair in own), -fmean(cleaner), fmean(repaired), model

    places = sorted(map(place, sample.models))
    ranking = [model for *_, model in places]
    # Pairs on different clips can beat one another in a ring. Then the least beaten remain.
    best = [model for losses, *_, model in places if losses == places[0][0]]
    return Recommendation(best, ranking, list(sample.under_review), pairs)
