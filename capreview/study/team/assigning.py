"""The steps of handing out work as one blind pack a reviewer, and what the lead is told."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.figures.shape import members
from capreview.core.words import count, hours_in_words, listed
from capreview.report.deciding.verdict import NextStep
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.records import AssignmentRecord, CheckRecord
from capreview.store.writer import Writer
from capreview.study.rounds.work import RoundSize
from capreview.study.status.pace import pace_of
from capreview.study.team.leaks import NamesInPacks
from capreview.study.team.letters import next_letters
from capreview.study.team.packing import Packer, Parcel, had_clips
from capreview.study.team.shares import Shares, no_new_work


@dataclass(frozen=True, slots=True)
class Pack:
    """What one reviewer was handed."""

    reviewer: str
    path: Path | None
    """None for a reviewer who got nothing."""
    captions: int
    clips: int
    news: str = ""
    """What it tells them that their last pack did not, in words."""
    hours: float = 0.0
    checks: int = 0
    """How many of its captions are hidden checks."""
    earlier: int = 0
    """How many of its captions were handed out before, and are not back."""

    def __str__(self) -> str:
        if not self.captions:
            return f"only {self.news}" if self.news else "nothing new"
        checks = f" ({count(self.checks, 'hidden check')})" if self.checks else ""
        earlier = f", {self.earlier:,} still owed from before" if self.earlier else ""
        return (
            f"{count(self.captions, 'caption')}{checks} on {count(self.clips, 'clip')}{earlier}"
            + ", about "
            + hours_in_words(self.hours)
            + (f", with {self.news}" if self.news else "")
        )


@dataclass(slots=True)
class Assigned:
    """What handing out did."""

    packs: list[Pack] = field(default_factory=list)
    released: dict[str, int] = field(default_factory=dict)
    """The unfinished captions taken back from each reviewer who was released."""
    identical: int = 0
    """The unreviewed passes that nobody is asked for, since they take another's review."""
    warnings: list[str] = field(default_factory=list)
    pace: float = 0.0
    """The seconds that a caption takes someone who has not been timed."""
    timed: int = 0
    """How many timed reviews `pace` rests on. With none, it is a guess."""
    round: RoundSize | None = None
    """What a round hands out; or else `no_round` says why there is none."""
    no_round: NextStep | None = None

    def as_data(self) -> dict[str, object]:
        """What `assign --json` prints."""
        return asdict(self) | {"no_round": self.no_round and members(self.no_round)}

    @property
    def basis(self) -> str:
        """What the hours rest on."""
        if self.timed:
            return (
                f"Hours are at each one's own pace, or else the team's {self.pace:.0f} s a caption."
            )
        return f"Hours are a guess, at {self.pace:.0f} s a caption, until some reviews are timed."

    def releases(self) -> Iterator[str]:
        """A line for each reviewer who gave up work."""
        for name, number in self.released.items():
            yield f"{name}: released from {count(number, 'unfinished caption')}."

    def lines(self) -> Iterator[str]:
        if self.no_round:
            yield from self.releases()
            yield f"Nothing was handed out. {self.no_round.text}"
            return
        if size := self.round:
            yield (
                f"This round: {count(size.clips, 'clip')} of {count(len(size.models), 'model')} "
                f"({listed(size.models, most=8)}), about {hours_in_words(size.hours)} in all."
            )
            yield from size.remarks()
        if self.identical:
            repeats = (
                "repeats another, and needs" if self.identical == 1 else "repeat others, and need"
            )
            yield f"{count(self.identical, 'text')} {repeats} no review."
        yield from self.releases()
        for pack in self.packs:
            yield f"{pack.reviewer}: {pack}" + (f", in {pack.path}" if pack.path else ".")
        if any(pack.captions for pack in self.packs):
            yield self.basis
        elif not any(pack.path for pack in self.packs):
            yield (
                "Every caption already has its reviewers. To hand someone's work on, release them. "
                "To write lost packs again, resend."
            )


def news_for_all(contents: Contents) -> Shares:
    """Shares in which only those who have news get a pack."""
    roster = contents.roster
    people = sorted({*map(roster.person, roster.names)} - contents.left_out)
    return no_new_work(contents, {person: roster.name_of(person) for person in people})


def require_lead_s_study(file: StudyFile) -> None:
    """Refuse the work on a pack, and any other study that names no model."""
    if file.pack_reviewer or not file.contents.models:
        raise Refusal(f"{file.path}: it has no captions with a model's name. Use the lead's study.")


def estimate(contents: Contents, shares: Shares) -> tuple[Assigned, dict[str, Pack]]:
    """What handing out would do, and each pack's size. Call before `record_shares`."""
    pace, roster = pace_of(contents), contents.roster
    released = {roster.name_of(person): len(own) for person, own in shares.released.items()}
    done = Assigned([], released, shares.identical, [*shares.warnings], pace.seconds, pace.timed)
    sizes = {}
    for person, name in (
        {roster.person(k): roster.name_of(k) for k in roster.names} | shares.names
    ).items():
        own, new = shares.packed(person), shares.new.get(person, [])
        work = sum(len(contents.twins.to_review(c)) / len(c.passes) for c in own)
        if own and not contents.assignments.get(person):
            work += len(contents.practice)
        checks = shares.checks.get(person, {})
        sizes[person] = Pack(
            name,
            None,
            captions=len(own),
            clips=len({caption.clip for caption in own}),
            hours=round(pace.hours(name, work), 3),
            checks=sum(c.id in checks or (c.id, person) in contents.checks for c in own),
            earlier=len(own) - len(new),
        )
        if len({caption.model for caption in new}) == 1:
            done.warnings.append(
                f"The new work for {name} is by one model alone, so it is not blind to someone "
                "who knows which model that is. Hand out two or more together if you can."
            )
    hours = sum(sizes[person].hours for person in shares.names)
    done.round = shares.round and replace(shares.round, hours=round(hours, 3))
    done.no_round = shares.no_round
    return done, sizes


def parcels_for(
    file: StudyFile, shares: Shares, packer: Packer, with_clips: bool | None
) -> list[Parcel]:
    """A parcel for each person named who has work or news, or whose last pack is outdated."""
    others = sorted(packer.earlier.keys() - shares.names.keys())
    letters = next_letters(file, shares.names, shares.resend) | next_letters(file, others)
    found = []
    for person, letter in letters.items():
        named = person in shares.names
        clips = with_clips if named and with_clips is not None else had_clips(file, person)
        parcel = Parcel(person, shares.packed(person), letter, clips)
        if (named and (shares.has_work_for(person) or letter.news)) or packer.is_outdated(parcel):
            found.append(parcel)
    return found


def check_parcels(
    file: StudyFile, parcels: list[Parcel], packer: Packer, allow_names: bool
) -> Iterator[str]:
    """Refuses packs that should not be written as they are. Yields any warnings."""
    lacking = packer.check_footage(parcels)
    leaks = list(dict.fromkeys(leak for parcel in parcels for leak in packer.leaks_in(parcel)))
    if leaks and not allow_names:
        raise NamesInPacks(leaks)
    if leaks:
        more = f" Names are also in {count(len(leaks) - 1, 'other place')}." if leaks[1:] else ""
        yield f"{leaks[0]}{more}"
    if lacking:
        yield (
            f"The packs lack {count(len(lacking), 'clip')} with no file linked: {listed(lacking)}. "
            "Relink and resend, or have the reviewers point at a folder of their own."
        )
    guidelines, names = file.contents.settings.guidelines, packer.finder.names
    if named := {m.who for p in parcels for m in names.colleagues_in(guidelines, p.person)}:
        yield f"The guidelines name {listed(sorted(named))}."


def packs_of(
    shares: Shares, sizes: dict[str, Pack], parcels: list[Parcel], places: dict[str, Path]
) -> list[Pack]:
    """What each person was handed, including those who got nothing."""
    packs = {person: Pack(name, None, 0, 0) for person, name in shares.names.items()}
    for each in parcels:
        size = sizes.get(each.person, Pack(each.person, None, 0, 0))
        packs[each.person] = replace(size, path=places.get(each.person), news=each.letter.news)
    return list(packs.values())


def record_shares(writer: Writer, shares: Shares) -> None:
    """Write the assignments, releases and hidden checks."""
    contents = writer.file.contents
    roster = contents.roster
    records = {c.id: contents.twins.assignment(c) for own in shares.new.values() for c in own}
    for name in shares.names.values():
        writer.enrol(name)
    for person, unfinished in shares.released.items():
        spellings = [key for key in roster.names if roster.person(key) == person]
        for key in ((caption.id, key) for caption in unfinished for key in spellings):
            writer.revise(kinds.ASSIGNMENT, key, AssignmentRecord(False))
    for person, given in shares.new.items():
        for caption in given:
            writer.revise(kinds.ASSIGNMENT, (caption.id, person), records[caption.id])
        for identity, extra in shares.checks.get(person, {}).items():
            writer.revise(kinds.CHECK, (identity, person, shares.lead), CheckRecord(extra))
    for identity, checked, lead in heads(writer.file, kinds.CHECK):
        if (identity, roster.person(checked)) in shares.promoted:
            writer.revise(kinds.CHECK, (identity, checked, lead), CheckRecord(extra=False))
