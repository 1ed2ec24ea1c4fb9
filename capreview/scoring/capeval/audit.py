"""Whether to believe a model judge: how its verdicts compare with people's."""

from dataclasses import dataclass

from capreview.core.figures.kappa import cohens_kappa
from capreview.core.figures.rates import Number, Share, Unavailable, share_or
from capreview.scoring.capeval.items import Verdict, majority
from capreview.scoring.capeval.stored import Checklists
from capreview.store import kinds
from capreview.store.chains import heads


@dataclass(frozen=True, slots=True)
class Difference:
    """One item on which the model judge and a person disagree."""

    clip: str
    model: str | None
    question: str
    judge: Verdict
    people: Verdict


@dataclass(frozen=True, slots=True)
class JudgeAudit:
    """How a model judge's verdicts compare with people's."""

    sampled: int
    same: Share
    kappa: Number
    differences: list[Difference]


def audit_of(lists: Checklists) -> JudgeAudit:
    """The audit of the items that both the judge and people have answered."""
    both = []
    for (caption,), content in heads(lists.contents.file, kinds.JUDGED).items():
        for item in lists.items.get(caption, ()):
            theirs = next(filter(None, map(content.verdicts.get, item.keys)), None)
            ours = majority(lists.counted((caption, item.key)))
            if theirs and ours:
                entry = lists.contents.live[caption]
                both.append(
                    Difference(entry.clip, entry.model, item.question, Verdict(theirs), ours)
                )
    same = share_or(
        "No item is judged by both people and the model.", (d.judge is d.people for d in both)
    )
    found = cohens_kappa([(d.judge, d.people) for d in both], list(Verdict))
    kappa = Unavailable("κ needs some variety in the verdicts.") if found is None else found
    differences = sorted(
        (d for d in both if d.judge is not d.people), key=lambda d: (d.clip, d.model or "")
    )
    return JudgeAudit(len(lists.sample), same, kappa, differences)
