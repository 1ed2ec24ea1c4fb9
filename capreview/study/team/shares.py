"""Who is to get which captions. Working that out writes nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption
from capreview.core.model.sharing import Terms, share_out
from capreview.core.words import count, listed, quoted
from capreview.report.deciding.verdict import NextStep
from capreview.store.contents import Contents
from capreview.study.rounds.stock import take_stock
from capreview.study.rounds.work import RoundSize


@dataclass(slots=True)
class Shares:
    """What is handed out at one go. Each of its mappings is by person."""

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
    round: RoundSize | None = None
    """With `Terms.round`, what it hands out; or else `no_round` says why there is none."""
    no_round: NextStep | None = None

    @property
    def is_void(self) -> bool:
        """Whether there is no round and no release, and so nothing at all to write."""
        return self.no_round is not None and not self.released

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
    """Shares for these people in which everyone keeps what they owe, and gets no more."""
    return Shares(names, owed=take_stock(contents).unfinished)


def missing_work(
    contents: Contents,
    reviewers: Sequence[str],
    terms: Terms,
    resend: bool = False,
    only: Set[str] | None = None,
    familiar: Mapping[str, Set[str]] | None = None,
) -> Shares:
    """The work that nobody has yet, shared among those named. The others keep theirs.

    `only` narrows it to the captions with these ids. `familiar` is, by clip, whom to prefer.
    """
    shares = Shares(team_named(contents, reviewers), resend)
    leaving = leaving_of(contents, shares.names, terms)
    people, twins = list(shares.names), contents.twins
    captions, held, barred, begun, unfinished, _, audit = take_stock(contents)
    captions = [caption for caption in captions if only is None or caption.id in only]
    repeated = (source for source in twins.sources.values() if only is None or source in only)
    shares.identical = 0 if audit else len(list(repeated))
    if audit:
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
    for person, given in share_out(captions, people, terms, held, barred, least, familiar).items():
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


def leaving_of(contents: Contents, names: dict[str, str], terms: Terms) -> set[str]:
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
            f"and the team has {len(team)}. Name more, or ask for fewer reviews of each."
        )
    return leaving
