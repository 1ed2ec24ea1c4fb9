"""What reviewers had to do to a model's captions, and so what training data it calls for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from capreview.core.edits.content import Topic, topics
from capreview.core.edits.measure import RepairType
from capreview.core.figures.rates import Rate, Share, Unavailable, rate, share_or
from capreview.core.model.modes import SEGMENTATION
from capreview.report.analysis.judged import Judged

CALL_FOR_EXAMPLES = ("omission", "timing")
EXAMPLES, PAIRS = "examples", "pairs"


@dataclass(frozen=True, slots=True)
class Repairs:
    """Counts of one model's window repairs, by type and by change in length."""

    n: int
    add: int
    cut: int
    swap: int
    none: int
    longer: int
    shorter: int


@dataclass(frozen=True, slots=True)
class Remedy:
    """The kind of training data that a model needs, and the two signs that point to it."""

    kind: str
    """`examples`, `pairs`, `both` or `unclear`."""
    longer: Share
    """The share that made the text longer, of the window repairs that changed words."""
    omission_or_timing: Share
    """The share of the named modes that are omission or timing, counting each once a caption."""

    @property
    def formats(self) -> tuple[str, ...]:
        """The export formats that write this data: both, unless the signs settle on one."""
        return (self.kind,) if self.kind in (EXAMPLES, PAIRS) else (PAIRS, EXAMPLES)


@dataclass(frozen=True, slots=True)
class Profile:
    """What reviewers had to do to one model's captions, and the remedy that follows."""

    repairs: Repairs
    profile: str | Unavailable
    remedy: Remedy | Unavailable
    edit_content: dict[str, Share]
    """The share of fixes that touch each topic, by English word lists."""


def profile_of(own: Sequence[Judged], model: str) -> Profile:
    """The profile of a model, from its reviewed captions."""
    measures = [repair.measure for j in own for repair in j.window_repairs]
    done = Counter(m.repair for m in measures)
    repairs = Repairs(
        n=len(measures),
        **{kind.value: done[kind] for kind in RepairType},
        longer=sum(m.inserted > m.removed for m in measures),
        shorter=sum(m.inserted < m.removed for m in measures),
    )
    unreviewed = None if own else f"No caption by {model} is reviewed yet."
    no_repairs = Unavailable(unreviewed or f"No window by {model} has been repaired.")
    reworded = repairs.n - repairs.none
    if measures:
        no_repairs = Unavailable(f"No repair of a window by {model} changed a word.")
    additive = 2 * repairs.longer > repairs.n
    about = [each for j in own for each in _topics_by_fix(j)]
    no_fixes = unreviewed or f"No caption by {model} needed a fix."
    return Profile(
        repairs,
        ("additive" if additive else "substitutive") if reworded else no_repairs,
        _remedy(own, rate(repairs.longer, reworded) or no_repairs),
        {topic: share_or(no_fixes, (topic in each for each in about)) for topic in Topic},
    )


def _topics_by_fix(judged: Judged) -> Iterator[set[Topic]]:
    """What each fix in a caption is about. A new time counts as a fix."""
    for standing in judged.passes.values():
        for aligned in judged.aligned(standing.counted):
            repair, fixes = aligned.repair, aligned.fixes
            yield from (topics(fix.before, fix.after) for fix in fixes)
            if repair.moved and repair.originals and repair.results:
                yield {Topic.TIME_ORDER}
            elif not fixes:
                yield {Topic.WORDING}


def _remedy(own: Sequence[Judged], longer: Share) -> Remedy | Unavailable:
    named = [mode for j in own for mode in j.modes if mode != SEGMENTATION]
    if not named and isinstance(longer, Unavailable):
        return longer
    gaps = share_or("No repair names a failure mode.", (m in CALL_FOR_EXAMPLES for m in named))
    calls = {
        EXAMPLES if sign.low > 0.5 else PAIRS
        for sign in (longer, gaps)
        if isinstance(sign, Rate) and not sign.low <= 0.5 <= sign.high
    }
    return Remedy("both" if len(calls) > 1 else min(calls, default="unclear"), longer, gaps)
