"""Who has done, skipped or still owes each caption that is asked for."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from capreview.core.model.caption import Caption
from capreview.core.model.review import VERDICTS, Outcome
from capreview.scoring.capeval.stored import Checklists
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.contents import Contents


class Stock(NamedTuple):
    """The captions that are asked for; and by caption id, who has done, skipped or half done it."""

    captions: list[Caption]
    done: dict[str, set[str]]
    barred: dict[str, set[str]]
    begun: dict[str, set[str]]
    unfinished: dict[str, list[Caption]]
    """By person, of those that they were handed."""
    owing: dict[str, list[Caption]]
    """The same, without those whose work would not count."""
    audit: bool
    """Whether an audit is under way, and so only its items are asked for."""


def take_stock(contents: Contents) -> Stock:
    """How each caption stands with the reviewers."""
    twins, lists = contents.twins, Checklists(contents)
    captions = [c for c in contents.captions.values() if c.id not in contents.practice]
    captions = [
        c for c in captions if c.id in lists.asked or (twins.to_review(c) and not lists.sample)
    ]
    done, barred = _done_and_skipped(contents, captions)
    begun: dict[str, set[str]] = {}
    for identity in lists.asked:
        judged = lists.finished_by(identity) - contents.left_out
        # An audit asks for verdicts alone. Otherwise a caption needs its rewriting too.
        needs_rewriting = not lists.sample and twins.to_review(contents.captions[identity])
        rewritten = done[identity] if needs_rewriting else judged
        done[identity], begun[identity] = judged & rewritten, judged ^ rewritten
    unfinished = {
        person: [c for c in captions if c.id in own and person not in done[c.id] | barred[c.id]]
        for person, own in contents.assignments.items()
    }
    unfinished = {person: own for person, own in unfinished.items() if own}
    owing = {p: own for p, own in unfinished.items() if p not in contents.left_out}
    return Stock(captions, done, barred, begun, unfinished, owing, bool(lists.sample))


def team_of(contents: Contents) -> set[str]:
    """Those who have been handed work and not released; or else, those who have reviewed."""
    roster, records = contents.roster, heads(contents.file, kinds.ASSIGNMENT)
    working = {person for person, own in contents.assignments.items() if own} - contents.left_out
    released = {roster.person(key) for (_, key), record in records.items() if not record.assigned}
    reviewing = (
        saved.reviewer for each in contents.own_standings.values() for saved in each.verdicts
    )
    return working - released or working or set(map(roster.person_named, set(reviewing)))


def _done_and_skipped(
    contents: Contents, captions: list[Caption]
) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """The work of one who is left out is as good as skipped: someone else must do it."""
    done: dict[str, set[str]] = defaultdict(set)
    skipped: dict[str, set[str]] = defaultdict(set)
    person_named = cache(contents.roster.person_named)
    for caption in captions:
        needed = contents.twins.to_review(caption)
        for name, reviews in contents.reviews_of(caption).items():
            person = person_named(name)
            own = [saved.review.outcome for which, saved in reviews.items() if which in needed]
            if len(own) == len(needed) and VERDICTS.issuperset(own):
                (skipped if person in contents.left_out else done)[caption.id].add(person)
            elif Outcome.SKIPPED in own:
                skipped[caption.id].add(person)
    return done, skipped
