"""Which one of a pass's reviews the report counts."""

from collections.abc import Sequence
from dataclasses import dataclass

from capreview.core.model.caption import Pass
from capreview.core.model.identity import reviewer_key
from capreview.core.model.modes import SEGMENTATION
from capreview.core.model.repairs import MeasuredRepair
from capreview.core.model.review import ACCEPTED, Review


@dataclass(frozen=True, slots=True)
class SavedReview:
    """A revision of a review or of a lead's ruling, with the figures stored for it."""

    revision: str
    caption: str
    which: Pass
    reviewer: str
    review: Review
    repairs: tuple[MeasuredRepair, ...] = ()
    is_ruling: bool = False

    @property
    def accepted(self) -> bool:
        return self.review.outcome is ACCEPTED.outcome

    @property
    def modes(self) -> frozenset[str]:
        named = [mode for repair in self.repairs for mode in repair.modes]
        return frozenset([*named, SEGMENTATION] if self.review.segmentation else named)

    @property
    def removed(self) -> int:
        """How many tokens the review's repairs removed."""
        return sum(repair.measure.removed for repair in self.repairs)


@dataclass(frozen=True, slots=True)
class Standing:
    """Every verdict on one pass, and the one that counts."""

    counted: SavedReview
    verdicts: tuple[SavedReview, ...]
    """The reviewers' own verdicts, without the ruling."""
    carried_from: str | None = None
    """The id of the caption whose identical pass these verdicts were given on, if not this one."""

    @property
    def disputed(self) -> bool:
        """Whether the reviewers disagree, and no ruling has settled it."""
        if len(self.verdicts) < 2 or self.counted.is_ruling:
            return False
        return len({v.accepted for v in self.verdicts}) > 1

    @property
    def best(self) -> SavedReview:
        """The review to train on: the ruling, or else the repair that names the most modes."""
        if self.counted.is_ruling or self.counted.accepted:
            return self.counted
        rejecting = (saved for saved in self.verdicts if not saved.accepted)
        return max(rejecting, key=lambda saved: (len(saved.modes), saved.removed))

    @property
    def tied(self) -> bool:
        """Whether the pass is disputed, with as many reviewers accepting as rejecting."""
        return self.disputed and 2 * sum(v.accepted for v in self.verdicts) == len(self.verdicts)


def standing(latest: Sequence[SavedReview]) -> Standing | None:
    """What counts: the ruling, or the majority's lightest repair with a mode. A tie rejects."""
    if len(latest) == 1 and not (only := latest[0]).is_ruling:
        return Standing(only, (only,)) if only.review.has_verdict else None
    given = sorted(
        (saved for saved in latest if saved.review.has_verdict),
        key=lambda saved: reviewer_key(saved.reviewer),
    )
    if not given:
        return None
    for ruling in given:
        if ruling.is_ruling:
            return Standing(ruling, tuple(saved for saved in given if not saved.is_ruling))
    verdicts = tuple(given)
    accepting = [saved for saved in verdicts if saved.accepted]
    rejecting = [saved for saved in verdicts if not saved.accepted]
    if len(accepting) > len(rejecting):
        return Standing(accepting[0], verdicts)
    if len(rejecting) == 1:
        return Standing(rejecting[0], verdicts)
    return Standing(min(rejecting, key=lambda saved: (not saved.modes, saved.removed)), verdicts)
