"""Giving the captions that are in doubt to one more reviewer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption
from capreview.core.model.sharing import Terms, share_out
from capreview.core.words import count, listed
from capreview.store.contents import Contents
from capreview.study.team.shares import Shares, no_new_work, team_named


@dataclass(frozen=True, slots=True)
class DoubtedCaption:
    """A caption, and what each of its reviewers made of it."""

    id: str
    clip: str
    model: str | None
    accepted_by: list[str]
    rejected_by: list[str]
    """Those who rejected either pass."""
    waiting_for: list[str]

    @property
    def cells(self) -> tuple[str, ...]:
        """Under `HEADINGS`."""
        people = (self.accepted_by, self.rejected_by, self.waiting_for)
        return self.clip, self.model or "unnamed", *(", ".join(each) or "–" for each in people)


HEADINGS = ("Clip", "Model", "Accepted by", "Fixed by", "Waiting for")


@dataclass(frozen=True, slots=True)
class Doubted:
    """Some of one reviewer's captions, and why they are in doubt."""

    reviewer: str
    reasons: list[str]
    captions: list[DoubtedCaption]


def second_opinions(
    contents: Contents, captions: Sequence[str], reviewers: Sequence[str]
) -> Shares:
    """Each caption goes to one of these people who has not met it. No other work changes hands."""
    shares = no_new_work(contents, team_named(contents, reviewers))
    checks = {caption for caption, _ in contents.extra_checks}
    wanted = [
        caption
        for caption in (contents.captions[each] for each in captions if each in contents.live)
        if caption.id not in contents.practice and contents.twins.to_review(caption)
    ]
    answered = [caption for caption in wanted if caption.id in checks]
    wanted = [caption for caption in wanted if caption.id not in checks]
    waiting = {caption.id for caption in wanted if _waiting_for(contents, caption)}
    wanted = [caption for caption in wanted if caption.id not in waiting]
    met = {c.id: set(map(contents.roster.person_named, contents.reviews_of(c))) for c in wanted}
    shares.new = share_out(wanted, list(shares.names), Terms(overlap=1), {}, met)
    left = {
        f"already reviewed by {listed(shares.names.values())}": len(wanted)
        - sum(map(len, shares.new.values())),
        "already waiting for another reviewer": len(waiting),
        "that the lead has answered as hidden checks": len(answered),
    }
    reasons = [f"{count(number, 'caption')} {why}" for why, number in left.items() if number]
    if not any(shares.new.values()):
        raise Refusal(
            f"{contents.file.path}: there is nothing to hand on"
            + (f", with {listed(reasons)}." if reasons else ".")
            + " Name someone who has not seen them, or settle them yourself."
        )
    if reasons:
        shares.warnings.append(f"Not handed on: {listed(reasons)}.")
    return shares


def doubted_caption(contents: Contents, caption: Caption) -> DoubtedCaption:
    """A caption with who accepted it, who rejected it, and who still owes it."""
    accepts = {
        name: all(verdicts)
        for name, own in sorted(contents.reviews_of(caption).items())
        if (verdicts := [saved.accepted for saved in own.values() if saved.review.has_verdict])
    }
    return DoubtedCaption(
        caption.id,
        caption.clip,
        caption.model,
        accepted_by=[name for name, accepted in accepts.items() if accepted],
        rejected_by=[name for name, accepted in accepts.items() if not accepted],
        waiting_for=_waiting_for(contents, caption),
    )


def _waiting_for(contents: Contents, caption: Caption) -> list[str]:
    roster, begun = contents.roster, contents.reviews_of(caption)
    return sorted(
        roster.name_of(person)
        for person, own in contents.assignments.items()
        if caption.id in own and person not in contents.left_out
        if roster.name_of(person) not in begun
    )
