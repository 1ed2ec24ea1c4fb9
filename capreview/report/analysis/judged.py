"""Each reviewed caption with the reviews that stand for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from capreview.core.edits.counting import token_count
from capreview.core.edits.measure import (
    DEFAULT_THRESHOLDS,
    Severity,
    Thresholds,
    retention,
    severity,
)
from capreview.core.edits.runs import ChangedRun, changed_runs
from capreview.core.model.caption import Caption, Failure, Pass, joined
from capreview.core.model.repairs import MeasuredRepair, Repair, repairs_in
from capreview.core.model.review import Doubt, Fix, corrected
from capreview.core.model.standing import SavedReview, Standing, standing
from capreview.store.contents import Contents


@dataclass(frozen=True, slots=True)
class AlignedRepair:
    """A repair with its runs of changed words, which every figure of the report shares."""

    which: Pass
    repair: Repair
    measured: MeasuredRepair
    runs: tuple[ChangedRun, ...]

    @property
    def fixes(self) -> tuple[Fix, ...]:
        """As `Repair.fixes`, without aligning the texts again."""
        modes = self.repair.modes
        return self.repair.named_fixes or tuple(Fix(r.before, r.after, modes) for r in self.runs)

    def places(self, windows: Sequence[range]) -> Sequence[int]:
        """The place of each of the repair's original tokens, given those of each window's."""
        if len(sources := self.repair.sources) == 1:
            return windows[sources[0]]
        return [place for source in sources for place in windows[source]]


def skipped_in(saved: SavedReview) -> frozenset[int]:
    """The positions of the windows that a review passed over, and so did not judge."""
    return frozenset(position for doubt in saved.review.unsure for position in doubt.skipped)


@dataclass(frozen=True, eq=False)
class Judged:
    """A reviewed caption, with the review that stands for each of its passes; or a failure."""

    caption: Caption
    model: str
    passes: Mapping[Pass, Standing]
    """The passes that have a verdict."""
    severity: Severity
    limits: Thresholds = DEFAULT_THRESHOLDS
    failed: str | None = None
    """Why the model gave no caption. A failure has no passes, and is rejected and critical."""

    @property
    def clip(self) -> str:
        return self.caption.clip

    @cached_property
    def verdict(self) -> Standing:
        """The standing of the overview pass, or of the window pass if there is no overview."""
        return self.passes[self.caption.passes[0]]

    @cached_property
    def accepted(self) -> bool:
        return not self.failed and self.verdict.counted.accepted

    @property
    def tied(self) -> bool:
        """Whether as many reviewers accept it as reject it, with no ruling."""
        return not self.failed and self.verdict.tied

    @property
    def finished(self) -> bool:
        """Whether every pass that the caption has is reviewed."""
        return bool(self.failed) or len(self.passes) == len(self.caption.passes)

    @property
    def free(self) -> bool:
        """Whether every review that it has is carried over from an identical pass."""
        return all(each.carried_from for each in self.passes.values())

    @property
    def has_both_passes(self) -> bool:
        return len(self.passes) == len(Pass)

    @property
    def clean(self) -> bool:
        """Whether every reviewed pass was accepted."""
        return self.clean_in(list(self.passes))

    def clean_in(self, passes: Sequence[Pass]) -> bool:
        """Whether each of these passes was accepted."""
        return not self.failed and all(self.passes[which].counted.accepted for which in passes)

    @cached_property
    def words(self) -> dict[Pass, int]:
        """How many tokens each pass has, reviewed or not."""
        return {
            which: sum(token_count(window.text) for window in self.caption.originals(which))
            for which in self.caption.passes
        }

    @cached_property
    def reviewers(self) -> frozenset[str]:
        """The people who did every reviewed pass. People who divided the passes count as one."""
        by_pass = [
            frozenset(saved.reviewer for saved in each.verdicts or [each.counted])
            for each in self.passes.values()
        ]
        if not by_pass:
            return frozenset()
        together = " with ".join(sorted(frozenset.union(*by_pass)))
        return frozenset.intersection(*by_pass) or frozenset([together])

    @cached_property
    def by_reviewer(self) -> dict[str, "Judged"]:
        """The caption as each reviewer alone judged it. A ruling stays as it is."""

        def own(each: Standing, name: str) -> Standing:
            given = (saved for saved in each.verdicts if saved.reviewer == name)
            saved = each.counted if each.counted.is_ruling else next(given, each.counted)
            same = saved.review == each.counted.review
            return each if same else Standing(saved, (saved,), each.carried_from)

        found = {}
        for name in sorted(self.reviewers):
            passes = {which: own(each, name) for which, each in self.passes.items()}
            found[name] = (
                self if passes == self.passes else _judged(self.caption, passes, self.limits)
            )
        return found

    def measured(self, which: Pass) -> Sequence[SavedReview]:
        """The reviews of a pass that the share repaired is of: the ruling, or else everyone's."""
        each = self.passes[which]
        return [each.counted] if each.counted.is_ruling else each.verdicts

    def upheld_repairs(self, which: Pass) -> list[AlignedRepair]:
        """All that those reviews repaired, unless most of them accept the pass."""
        if self.passes[which].counted.accepted:
            return []
        return [repair for saved in self.measured(which) for repair in self.aligned(saved)]

    def skipped(self, which: Pass) -> frozenset[int]:
        """The positions of the windows that none of those reviews judged or repaired."""
        reviews = self.measured(which)
        repaired = (source for saved in reviews for r in saved.repairs for source in r.sources)
        return frozenset.intersection(*map(skipped_in, reviews)).difference(repaired)

    def aligned(self, saved: SavedReview) -> tuple[AlignedRepair, ...]:
        """The repairs in one of the caption's reviews. Each is aligned only once."""
        if not saved.repairs:
            return ()
        if (key := (saved.which, saved.review)) not in self._aligned:
            texts = repairs_in(self.caption.originals(saved.which), saved.review)
            self._aligned[key] = tuple(
                AlignedRepair(saved.which, each, measured, changed_runs(each.before, each.after))
                for each, measured in zip(texts, saved.repairs, strict=True)
            )
        return self._aligned[key]

    @cached_property
    def _aligned(self) -> dict[object, tuple[AlignedRepair, ...]]:
        return {}

    def renamed(self, names: Mapping[str, str]) -> "Judged":
        """A copy with other names for its reviewers, and without their notes."""

        def hidden(saved: SavedReview) -> SavedReview:
            skips = tuple(Doubt(skipped=d.skipped) for d in saved.review.unsure if d.skipped)
            review = replace(saved.review, note="", unsure=skips)
            return replace(saved, reviewer=names[saved.reviewer], review=review)

        passes = {
            which: Standing(
                hidden(each.counted), tuple(map(hidden, each.verdicts)), each.carried_from
            )
            for which, each in self.passes.items()
        }
        return replace(self, passes=passes)

    @cached_property
    def modes_by_pass(self) -> dict[Pass, frozenset[str]]:
        return {which: each.counted.modes for which, each in self.passes.items()}

    @cached_property
    def modes(self) -> frozenset[str]:
        """The failure modes named in either pass."""
        return frozenset().union(*self.modes_by_pass.values())

    @property
    def window_repairs(self) -> tuple[MeasuredRepair, ...]:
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
            key: replace(own, carried_from=each.carried_from)
            for key, each in standings.items()
            if (own := standing([saved for saved in each.verdicts if saved.reviewer == reviewer]))
        }
    for caption in contents.captions.values():
        passes = {
            p: standings[caption.id, p] for p in caption.passes if (caption.id, p) in standings
        }
        if caption.model and caption.passes[0] in passes:
            found.append(_judged(caption, passes, limits))
    return found


def failed_caption(failure: Failure) -> Judged:
    """A failure, in the place of the caption that the model did not give."""
    nothing = Caption("", failure.clip, failure.model, None, ())
    return Judged(nothing, failure.model, {}, Severity.CRITICAL, failed=failure.reason)


def _judged(caption: Caption, passes: Mapping[Pass, Standing], limits: Thresholds) -> Judged:
    weight = _severity(caption, passes[caption.passes[0]], limits)
    return Judged(caption, caption.model or "", passes, weight, limits)


def _severity(caption: Caption, verdict: Standing, limits: Thresholds) -> Severity:
    """The severity of the overview's repair or, with no overview, of all the windows' wording."""
    review = verdict.counted
    if review.accepted:
        return Severity.NONE
    if review.which is Pass.OVERVIEW and review.repairs:
        return review.repairs[0].measure.severity
    original = sum(token_count(window.text) for window in caption.windows)
    inserted = sum(repair.measure.inserted for repair in review.repairs)
    return severity(retention(original - review.removed, review.removed, inserted), limits)
