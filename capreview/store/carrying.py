"""Which of a reviewer's passes take the review of an identical one, as they go on working."""

from collections.abc import Mapping, Set

from msgspec import Struct, field

from capreview.core.model.caption import PassKey
from capreview.core.model.review import WITHDRAWN, Review
from capreview.store.twins import Twins

Saved = Mapping[PassKey, Review]
"""One reviewer's own reviews. Nobody else's is ever looked at here."""


class Carrying(Struct, frozen=True):
    """The study's twins as they were when the desk opened. By default there are none."""

    sets: Mapping[PassKey, tuple[str, ...]] = field(default_factory=dict)
    following: Set[PassKey] = frozenset()
    standing_alone: Set[PassKey] = frozenset()

    @classmethod
    def of(cls, twins: Twins, person: str) -> "Carrying":
        following = {*twins.sources, *twins.left_out.get(person, ())}
        return cls(twins.sets, following, twins.standing_alone)

    def spares(self, key: PassKey, saved: Saved) -> bool:
        """Whether a pass follows another, or has come to since this reviewer did its twin."""
        if key in self.following:
            return True
        return (
            key in self.sets
            and key not in self.standing_alone
            and self.own_review(key, saved).has_verdict
        )

    def own_review(self, key: PassKey, saved: Saved) -> Review:
        """This reviewer's verdict on an identical pass, or else `WITHDRAWN`."""
        for caption in self.sets.get(key, ()):
            if (review := saved.get((caption, key[1]), WITHDRAWN)).has_verdict:
                return review
        return WITHDRAWN
