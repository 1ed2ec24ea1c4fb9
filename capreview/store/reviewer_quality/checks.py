"""Hidden checks: captions that the lead has answered, mixed into packs, and how reviewers did."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from capreview.core.model.caption import Caption, Pass, Window
from capreview.core.model.repairs import Repair, repairs_in
from capreview.core.model.review import Review
from capreview.core.words import count
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.holdings import Holdings, author_of
from capreview.store.reviewer_quality.evidence import Observation, Sign, at_most

SOUND_CATCH, CHECK_LEVEL = 0.6, 0.01
"""A score is a sign if one who catches this share would so seldom do as badly."""


class CheckScore(Struct):
    """How one reviewer did on the checks that have come back."""

    errors: list[bool] = field(default_factory=list)
    """For each of the lead's fixes, whether they changed that place too."""
    faulty: dict[str, bool] = field(default_factory=dict)
    """For each caption with an error, whether they caught any."""

    @property
    def evidence(self) -> Observation | None:
        """Judged by caption, since one glance misses all of a caption's errors together."""
        if at_most(sum(self.faulty.values()), len(self.faulty), SOUND_CATCH) >= CHECK_LEVEL:
            return None
        caught, missed = sum(self.errors), tuple(c for c, any_ in self.faulty.items() if not any_)
        text = f"caught {caught:,} of the {count(len(self.errors), 'error')} in the hidden checks"
        return Observation(Sign.CHECKS, caught, len(self.errors), text, missed)


def check_scores(holdings: Holdings) -> dict[str, CheckScore]:
    """By name. The answers are the lead's reviews as they now stand.

    A check does not count for someone who has been sent an answer about it.
    """
    told = {
        (each.caption, holdings.roster.person(key))
        for (key, _), letter in (
            heads(holdings.file, kinds.LETTER) if holdings.checks else {}
        ).items()
        for each in letter.answers
    }
    found: dict[str, CheckScore] = defaultdict(CheckScore)
    for (identity, person), check in holdings.checks.items():
        caption, score = holdings.captions[identity], found[holdings.roster.name_of(person)]
        given = verdicts_by(holdings, caption, person)
        caught = [
            each
            for which, answer in verdicts_by(holdings, caption, check.lead).items()
            if which in given
            for each in _caught(caption.originals(which), answer, given[which])
        ]
        if caught and (identity, person) not in told:
            score.errors += caught
            score.faulty[identity] = any(caught)
    return dict(found)


def verdicts_by(holdings: Holdings, caption: Caption, person: str) -> dict[Pass, Review]:
    """One person's verdict on each pass that has one. Their ruling comes before their review."""
    # Rulings come last, and so replace reviews.
    return {
        Pass(each.key[1]): review
        for each in holdings.review_chains(caption.id)
        if holdings.roster.person(author_of(each, each.head.content)) == person
        and (review := each.head.content.review).has_verdict
    }


def _caught(originals: Sequence[Window], answer: Review, given: Review) -> Iterator[bool]:
    """Where the words of one window were mended, each place counts. Otherwise the window does."""
    from capreview.core.edits.combining import places_met

    theirs = repairs_in(originals, given)
    for error in repairs_in(originals, answer):
        if not error.modes:  # Only case or punctuation.
            continue
        meeting = [each for each in theirs if _meet(error, each)]
        if len(error.sources) != 1 or len(error.results) != 1:
            yield bool(meeting)
        elif meeting and meeting[0].sources != error.sources:
            yield from [True] * max(1, len(places_met(error.before, error.after, error.before)))
        else:
            after = meeting[0].after if meeting else error.before
            yield from places_met(error.before, error.after, after)
            if error.moved:
                yield any(each.moved for each in meeting)


def _meet(error: Repair, other: Repair) -> bool:
    """Whether they share a window; or if the lead added one, any of its time."""
    if error.sources:
        return not set(error.sources).isdisjoint(other.sources)
    return any(a.start < b.end and b.start < a.end for a in error.results for b in other.results)
