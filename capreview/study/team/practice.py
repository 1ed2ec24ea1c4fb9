"""The practice round: captions that the lead has reviewed, for every reviewer to try first."""

from __future__ import annotations

from collections.abc import Iterable

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.identity import digest
from capreview.core.model.review import Review
from capreview.core.words import count, quoted
from capreview.store.contents import Contents
from capreview.store.records import PracticeRecord, ReviewRecord


def answers_by(contents: Contents, caption: Caption, lead: str) -> dict[Pass, Review] | None:
    """The lead's verdict on each pass, a ruling before a review. None if any is lacking."""
    name, found = contents.roster.name_of(contents.roster.person_named(lead)), {}
    for which in caption.passes:
        latest = contents.latest.get((caption.id, which), [])
        own = [saved for saved in latest if saved.reviewer == name and saved.review.has_verdict]
        if not own:
            return None
        found[which] = max(own, key=lambda saved: saved.is_ruling).review
    return found


def shares_a_pass(contents: Contents, caption: Caption, others: Iterable[str]) -> bool:
    """Whether it is one of the others, or has an identical pass, so that one answer serves both."""
    return any(
        caption.originals(which) == other.originals(which)
        for identity in others
        if (other := contents.captions.get(identity)) and other.clip == caption.clip
        for which in {*caption.passes} & {*other.passes}
    )


def usable(contents: Contents, lead: str) -> dict[Caption, set[str]]:
    """The captions that could be added to the practice, with the modes that the lead gave each."""
    checks = {caption for caption, _ in contents.checks}
    return {
        caption: {mode for review in answers.values() for c in review.changes for mode in c.modes}
        for caption in contents.captions.values()
        if caption.id not in contents.practice and (answers := answers_by(contents, caption, lead))
        if not shares_a_pass(contents, caption, checks)
    }


def varied(contents: Contents, lead: str, number: int) -> list[Caption]:
    """The lead's reviewed captions that show the most failure modes on the fewest clips."""
    modes = usable(contents, lead)
    if len(modes) < number:
        raise Refusal(
            f"{contents.file.path}: {quoted(lead)} has fully reviewed only "
            f"{count(len(modes), 'other caption')}. Review some more first."
        )
    chosen: list[Caption] = []
    shown: set[str] = set()
    for _ in range(number):
        clips = {caption.clip for caption in chosen}
        best = max(modes, key=lambda c: (len(modes[c] - shown), c.clip in clips, digest(c.id)))
        shown |= modes.pop(best)
        chosen.append(best)
    return chosen


def practice_record(contents: Contents, caption: Caption, lead: str) -> PracticeRecord:
    """The lead's reviews as a practice answer. Refuses a caption that cannot be used for that."""
    answers = answers_by(contents, caption, lead)
    if answers is None:
        raise Refusal(
            f"{contents.file.path}: {quoted(lead)} has not reviewed all of "
            f"{quoted(caption.clip)} by {quoted(caption.model)}, so there is no answer to show."
        )
    if shares_a_pass(contents, caption, {identity for identity, _ in contents.checks}):
        raise Refusal(
            f"{contents.file.path}: {quoted(caption.clip)} by {quoted(caption.model)} is a "
            "hidden check or repeats one, and practice would give its answer away. Choose "
            "another caption."
        )
    return PracticeRecord(**{w.value: ReviewRecord.of(each) for w, each in answers.items()})
