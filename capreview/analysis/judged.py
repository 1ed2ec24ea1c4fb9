"""Each reviewed caption with the reviews that stand for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from capreview.edits.measure import Severity, Thresholds, retention, severity
from capreview.edits.tokens import tokens
from capreview.model.caption import Caption, Pass, joined
from capreview.model.repairs import Repair
from capreview.model.review import corrected
from capreview.model.standing import Standing, standing
from capreview.store.contents import Contents


@dataclass(frozen=True, eq=False)
class Judged:
    """A reviewed caption, with the review that stands for each of its passes."""

    caption: Caption
    model: str
    passes: Mapping[Pass, Standing]
    """The passes that have a verdict."""
    severity: Severity

    @property
    def clip(self) -> str:
        return self.caption.clip

    @cached_property
    def verdict(self) -> Standing:
        """What stands for its overview pass, or for its window pass if it has no overview."""
        return self.passes[self.caption.passes[0]]

    @cached_property
    def accepted(self) -> bool:
        return self.verdict.counted.accepted

    @property
    def finished(self) -> bool:
        """Whether every pass that the caption has is reviewed."""
        return len(self.passes) == len(self.caption.passes)

    @property
    def has_both_passes(self) -> bool:
        return len(self.passes) == len(Pass)

    @property
    def clean(self) -> bool:
        """Whether every reviewed pass was accepted."""
        return all(each.counted.accepted for each in self.passes.values())

    @cached_property
    def modes_by_pass(self) -> dict[Pass, frozenset[str]]:
        return {which: each.counted.modes for which, each in self.passes.items()}

    @cached_property
    def modes(self) -> frozenset[str]:
        """The failure modes named in either pass."""
        return frozenset().union(*self.modes_by_pass.values())

    @property
    def window_repairs(self) -> tuple[Repair, ...]:
        return self.passes[Pass.WINDOWS].counted.repairs if Pass.WINDOWS in self.passes else ()

    @cached_property
    def standing_text(self) -> str:
        """The text of the pass that gives the verdict, as corrected."""
        originals = self.caption.originals(self.caption.passes[0])
        return joined(corrected(originals, self.verdict.counted.review)).text


def judged_captions(contents: Contents, reviewer: str | None = None) -> list[Judged]:
    """The captions that have a verdict and a model's name. With `reviewer`, on their word alone."""
    found = []
    standings, limits = contents.standings, contents.settings.thresholds
    if reviewer is not None:
        standings = {
            key: own
            for key, each in standings.items()
            if (own := standing([saved for saved in each.verdicts if saved.reviewer == reviewer]))
        }
    for caption in contents.captions.values():
        passes = {
            p: standings[caption.id, p] for p in caption.passes if (caption.id, p) in standings
        }
        if caption.model and caption.passes[0] in passes:
            weight = _severity(caption, passes[caption.passes[0]], limits)
            found.append(Judged(caption, caption.model, passes, weight))
    return found


def _severity(caption: Caption, verdict: Standing, limits: Thresholds) -> Severity:
    """That of the overview's repair; with no overview, that of all the windows' wording."""
    review = verdict.counted
    if review.accepted:
        return Severity.NONE
    if review.which is Pass.OVERVIEW and review.repairs:
        return review.repairs[0].measure.severity
    original = sum(len(tokens(window.text)) for window in caption.windows)
    inserted = sum(repair.measure.inserted for repair in review.repairs)
    return severity(retention(original - review.removed, review.removed, inserted), limits)
