"""What reviewers had to do to a model's captions, and so what training data it calls for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from capreview.core.edits.content import Topic, topics
from capreview.core.edits.measure import RepairType
from capreview.core.figures.rates import Rate, Share, Unavailable, rate, share_or
from capreview.core.model.modes import SEGMENTATION
from capreview.core.model.repairs import repairs_in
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
    """The share of rejected captions whose edits touch each topic, by English word lists."""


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
    about = [topics_of(j) for j in own if not j.accepted]
    none_rejected = unreviewed or f"No caption by {model} was rejected."
    return Profile(
        repairs,
        ("additive" if additive else "substitutive") if reworded else no_repairs,
        _remedy(own, rate(repairs.longer, reworded) or no_repairs),
        {topic: share_or(none_rejected, (topic in each for each in about)) for topic in Topic},
    )


def topics_of(judged: Judged) -> set[Topic]:
    """What the words changed in a rejected caption are about."""
    saved, found = judged.verdict.counted, set()
    for each in repairs_in(judged.caption.originals(saved.which), saved.review):
        found |= topics(each.before, each.after)
        if each.moved and each.originals and each.results:
            found.add(Topic.TIME_ORDER)
    return found - {Topic.WORDING} or {Topic.WORDING}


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
