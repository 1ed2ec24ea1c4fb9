"""Who is to get which captions in a round. Working that out writes nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption
from capreview.core.model.review import Outcome
from capreview.core.model.sharing import Terms, share_out
from capreview.core.words import count, listed, quoted
from capreview.scoring.capeval.stored import Checklists
from capreview.store.contents import Contents


@dataclass(slots=True)
class Shares:
    """One round of handing out. Each of its mappings is by person."""

    names: dict[str, str]
    resend: bool = False
    """Whether someone with nothing new gets a pack again, of what they still owe."""
    new: dict[str, list[Caption]] = field(default_factory=dict)
    owed: dict[str, list[Caption]] = field(default_factory=dict)
    released: dict[str, list[Caption]] = field(default_factory=dict)
    """What is taken back from those who are released."""
    identical: int = 0
    lead: str = ""
    checks: dict[str, dict[str, bool]] = field(default_factory=dict)
    """The ids of the hidden checks among the new captions, and whether each is an extra."""
    promoted: set[tuple[str, str]] = field(default_factory=set)
    """Earlier checks that now count, since their captions need these reviewers after all."""
    warnings: list[str] = field(default_factory=list)

    def packed(self, person: str) -> list[Caption]:
        """What goes into someone's pack: all that is theirs to do."""
        own = (*self.new.get(person, ()), *self.owed.get(person, ()))
        return list({caption.id: caption for caption in own}.values())

    def has_work_for(self, person: str) -> bool:
        """Whether someone gets a pack even with no news."""
        return bool(self.new.get(person) or (self.resend and self.owed.get(person)))


def team_named(contents: Contents, reviewers: Sequence[str]) -> dict[str, str]:
    """Each person's name as it is to be shown, in order. Refuses one who cannot do the work."""
    roster, study = contents.roster, contents.file.path
    people = {roster.person_named(name): name for name in reviewers}
    if len(people) < len(reviewers):
        raise Refusal(f"{study}: one reviewer is named twice in {listed(reviewers, most=20)}.")
    for name in reviewers:
        contents.require_counted(name)
    return {person: roster.names.get(person, people[person]) for person in sorted(people)}


def no_new_work(contents: Contents, names: dict[str, str]) -> Shares:
    """A round for these people in which everyone keeps what they owe, and gets no more."""
    stock = _take_stock(contents, Checklists(contents))
    return Shares(names, owed=stock.unfinished)


def missing_work(
    contents: Contents, reviewers: Sequence[str], terms: Terms, resend: bool = False
) -> Shares:
    """The work that nobody has yet, shared among those named. The others keep theirs."""
    shares = Shares(team_named(contents, reviewers), resend)
    leaving = _leaving(contents, shares.names, terms)
    people, lists, twins = list(shares.names), Checklists(contents), contents.twins
    shares.identical = 0 if lists.sample else len(twins.sources)
    captions, held, barred, begun, unfinished = _take_stock(contents, lists)
    if lists.sample:
        shares.warnings.append(
            "An audit is under way, so only its items are handed out. To hand out rewriting, end "
            "it with `capreview score audit --end`."
        )
    halves: dict[str, list[Caption]] = defaultdict(list)
    for person, own in unfinished.items():
        if person in leaving:
            shares.released[person] = own
        elif person not in contents.left_out:
            shares.owed[person] = own
            for caption in own:
                held[caption.id].add(person)
                # A pass that they were let off is theirs after all, once it follows no other.
                if twins.asked_of(person, caption) != twins.to_review(caption):
                    halves[person].append(caption)
    for identity, person in contents.extra_checks:
        held[identity].discard(person)
        begun.get(identity, set()).discard(person)
    vacant = Counter(
        caption.id
        for person, own in shares.released.items()
        for caption in own
        if terms.replace_released and (caption.id, person) not in contents.extra_checks
    )
    least = {identity: len(held[identity]) + places for identity, places in vacant.items()}
    for caption in captions:
        # Whoever has done one of a caption's two jobs is asked for the other.
        able = begun.get(caption.id, set()).intersection(people) - barred[caption.id]
        room = max(0, terms.overlap - len(held[caption.id]))
        for person in sorted(able - held[caption.id])[:room]:
            held[caption.id].add(person)
            halves[person].append(caption)
    for person, given in share_out(captions, people, terms, held, barred, least).items():
        needed = {c.id for c in given if (c.id, person) in contents.extra_checks}
        shares.promoted.update((identity, person) for identity in needed)
        have = needed.intersection(contents.assignments.get(person, ()))
        shares.new[person] = [c for c in given if c.id not in have] + halves[person]
    if shares.promoted:
        shares.warnings.append(
            f"{count(len(shares.promoted), 'hidden check')} will now count in the report, to make "
            "up the reviewers that a caption needs."
        )
    return shares


def _leaving(contents: Contents, names: dict[str, str], terms: Terms) -> set[str]:
    """The people who are released. Refuses terms that the rest of the team cannot meet."""
    roster, study = contents.roster, contents.file.path
    for name in terms.release:
        contents.require_reviewer(name)
        if roster.person_named(name) in names:
            raise Refusal(f"{study}: {quoted(name)} is both a reviewer and released. Choose one.")
    leaving = set(map(roster.person_named, terms.release))
    working = {person for person, own in contents.assignments.items() if own}
    team = names.keys() | (working - leaving - contents.left_out)
    if len(team) < terms.overlap:
        raise Refusal(
            f"{study}: {count(terms.overlap, 'reviewer')} a caption takes at least that many, "
            f"and the team has {len(team)}. Name more, or lower the overlap."
        )
    return leaving


class _Stock(NamedTuple):
    """The captions that are asked for; and by caption id, who has done, skipped or half done it."""

    captions: list[Caption]
    done: dict[str, set[str]]
    barred: dict[str, set[str]]
    begun: dict[str, set[str]]
    unfinished: dict[str, list[Caption]]
    """By person, of those that they were handed."""


def _take_stock(contents: Contents, lists: Checklists) -> _Stock:
    twins = contents.twins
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
    return _Stock(captions, done, barred, begun, {p: own for p, own in unfinished.items() if own})


def _done_and_skipped(
    contents: Contents, captions: list[Caption]
) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """The work of one who is left out is as good as skipped: someone else must do it."""
    done: dict[str, set[str]] = defaultdict(set)
    skipped: dict[str, set[str]] = defaultdict(set)
    for caption in captions:
        needed = contents.twins.to_review(caption)
        for name, reviews in contents.reviews_of(caption).items():
            person = contents.roster.person_named(name)
            own = [saved.review for which, saved in reviews.items() if which in needed]
            if any(review.outcome is Outcome.SKIPPED for review in own):
                skipped[caption.id].add(person)
            elif sum(review.has_verdict for review in own) == len(needed):
                (skipped if person in contents.left_out else done)[caption.id].add(person)
    return done, skipped
