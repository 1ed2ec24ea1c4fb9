"""How far a study has come, and how each reviewer works."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import permutations
from typing import TYPE_CHECKING, cast

from msgspec import Struct, field

from capreview.core.figures.rates import Rate, rate, share
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.review import VERDICTS, Outcome
from capreview.scoring.capeval.stored import Checklists
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.links import links
from capreview.store.queries import has_drafts
from capreview.store.reviewer_quality.work_sessions import BARELY_PLAYED, work_sessions

if TYPE_CHECKING:
    from capreview.store.own_work import UnsavedEdit


@dataclass(frozen=True, slots=True)
class ReviewerStatus:
    """How far one reviewer has come, and how they work."""

    assigned: int
    done: int
    """Captions with the reviewer's verdict on each pass asked of them, and no unsaved edit."""
    unassigned: int
    """The captions done that were never handed to this reviewer."""
    spared: int
    """Captions that they need not do, since each pass is identical to another."""
    skipped: int
    done_by_model: dict[str, int]
    rejection: Rate | None
    agreement: Rate | None
    """The share of this reviewer's verdicts that match another reviewer's."""
    alike: Rate | None
    """Of the captions that another reviewer did too, those with no difference between them."""
    seconds_a_caption: float | None
    """The median active time that a caption took."""
    unplayed_accepts: Rate | None
    """The share of the windows accepted at the desk that were barely played."""
    excluded: bool
    set_aside: bool
    """Whether they look careless, and so do not count until the lead includes them."""
    checklists_done: int
    """Captions whose checklist they have answered, which is a job apart from rewriting."""
    checks: int
    """The hidden checks that they were given."""
    checks_caught: Rate | None
    """The share of the errors that were caught, in the hidden checks that have come back."""

    @property
    def left_out(self) -> bool:
        """Whether they are excluded or set aside."""
        return self.excluded or self.set_aside


@dataclass(frozen=True, slots=True)
class ModelStatus:
    """How many of one model's captions are reviewed."""

    captions: int
    reviewed: int
    doubled: int
    disputes: int
    failures: int
    carried_over: int
    to_settle: int


@dataclass(frozen=True, slots=True)
class Status:
    """The state of a whole study. Its fields are the keys of `status --json`."""

    clips: int
    captions: int
    reviews: int
    """Reviewer-and-caption pairs with a verdict, rulings and practice apart."""
    disputes: int
    conflicts: int
    to_settle: int
    """The differences between reviewers that wait for the lead, of whatever kind."""
    failures: int
    practice: int
    carried_over: int
    """Passes that take the review of an identical one."""
    reviewers: dict[str, ReviewerStatus]
    models: dict[str, ModelStatus]


class _Tally(Struct):
    done: Counter[str | None] = field(default_factory=Counter)
    finished: set[str] = field(default_factory=set)
    skipped: int = 0
    checklists: int = 0
    checks: int = 0
    caught: list[bool] = field(default_factory=list)
    rejected: list[bool] = field(default_factory=list)
    agreed: list[bool] = field(default_factory=list)
    alike: list[bool] = field(default_factory=list)
    active_ms: Counter[str] = field(default_factory=Counter)
    """By caption."""
    unplayed: list[bool] = field(default_factory=list)


def status_of(contents: Contents) -> Status:
    """Count each reviewer's and each model's captions."""
    roster = contents.roster
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    captions = [c for c in contents.captions.values() if c.id not in contents.practice]
    lists = Checklists(contents)
    edits = unsaved_in(cast(StudyFile, contents.file))
    edited = {(edit.reviewer, edit.caption.id) for edit in edits if not edit.is_ruling}
    for caption in captions:
        for name in _tally_verdicts(contents, caption, tallies):
            if (name, caption.id) in edited:
                continue
            tallies[name].done[caption.model] += 1
            tallies[name].finished.add(caption.id)
        for person in lists.finished_by(caption.id) if caption.id in lists.asked else ():
            tallies[roster.name_of(person)].checklists += 1
    _tally_attention(contents, tallies)
    for _, person in contents.checks:
        tallies[roster.name_of(person)].checks += 1
    for name, score in contents.quality.check_scores.items():
        tallies[name].caught = score.errors
    owed = {
        roster.name_of(p): own - contents.practice.keys() for p, own in contents.assignments.items()
    }
    unsettled = Counter(contents.live[caption].model for caption, _ in contents.open_disputes)
    return Status(
        clips=len(contents.clips or links(contents.file)),
        captions=len(contents.captions),
        reviews=sum(len(tally.rejected) for tally in tallies.values()),
        disputes=sum(each.disputed for each in contents.own_standings.values()),
        conflicts=len(contents.conflicts),
        to_settle=unsettled.total(),
        failures=len(contents.failures),
        practice=len(contents.practice),
        carried_over=len(contents.carried),
        reviewers={
            name: _reviewer(contents, name, tallies[name], owed.get(name, set()))
            for name in sorted({*tallies, *owed})
        },
        models={
            model: _model(
                contents, model, [c for c in captions if c.model == model], unsettled[model]
            )
            for model in contents.models
        },
    )


def unsaved_in(file: StudyFile) -> list[UnsavedEdit]:
    """Everyone's unsaved edits. The code for drafts is loaded only if there are any."""
    if not has_drafts(file):
        return []
    from capreview.store.own_work import unsaved_edits

    return unsaved_edits(file)


def _tally_verdicts(contents: Contents, caption: Caption, tallies: dict[str, _Tally]) -> set[str]:
    """Returns who has done every pass that they are asked for."""
    passes, finished = caption.passes, set()
    accepts: dict[str, bool] = {}
    for name, own in contents.reviews_of(caption).items():
        tally = tallies[name]
        judged = {which for which, saved in own.items() if saved.review.outcome in VERDICTS}
        if len(judged) < len(own):
            tally.skipped += any(saved.review.outcome is Outcome.SKIPPED for saved in own.values())
        if len(judged) == len(passes) or (
            judged and judged.issuperset(_asked_of(contents, name, caption))
        ):
            finished.add(name)
        if passes[0] in judged:
            accepts[name] = own[passes[0]].accepted
            tally.rejected.append(not accepts[name])
    if len(accepts) > 1:
        for name, other in permutations(accepts, 2):
            if not contents.is_left_out(other):
                tallies[name].agreed.append(accepts[name] == accepts[other])
        _tally_differences(contents, caption, list(accepts), tallies)
    return finished


def _tally_differences(
    contents: Contents, caption: Caption, names: list[str], tallies: dict[str, _Tally]
) -> None:
    """By the same tests as those that give the lead a difference to settle."""
    reviews = contents.reviews_of(caption)
    in_conflict = any((caption.id, which) in contents.conflicts for which in caption.passes)
    verdicts = {
        name: {
            (w, saved.accepted) for w, saved in reviews[name].items() if saved.review.has_verdict
        }
        for name in names
    }
    for name, own in verdicts.items():
        if others := [verdicts[n] for n in names if n != name and not contents.is_left_out(n)]:
            opposed = any((w, not accepts) in theirs for theirs in others for w, accepts in own)
            tallies[name].alike.append(not (opposed or in_conflict))


def _asked_of(contents: Contents, name: str, caption: Caption) -> tuple[Pass, ...]:
    return contents.twins.asked_of(contents.roster.person_named(name), caption)


def _spared(contents: Contents, name: str, assigned: set[str]) -> int:
    """How many of a reviewer's captions have no pass asked of them, and none judged."""
    theirs = contents.twins.captions.intersection(assigned or contents.live)
    return sum(
        not any(s.review.has_verdict for s in contents.reviews_of(caption).get(name, {}).values())
        for caption in map(contents.captions.__getitem__, theirs)
        if not _asked_of(contents, name, caption)
    )


def _tally_attention(contents: Contents, tallies: dict[str, _Tally]) -> None:
    for each in work_sessions(contents):
        tally = tallies[each.reviewer]
        tally.active_ms[each.caption] += each.active_ms
        if each.which is Pass.WINDOWS:
            tally.unplayed += [
                part < BARELY_PLAYED
                for place, part in enumerate(each.played)
                if part is not None and place not in each.changed
            ]


def _reviewer(contents: Contents, name: str, tally: _Tally, assigned: set[str]) -> ReviewerStatus:
    times = tally.active_ms.values()
    return ReviewerStatus(
        assigned=len(assigned),
        done=tally.done.total(),
        unassigned=len(tally.finished - assigned),
        spared=_spared(contents, name, assigned),
        skipped=tally.skipped,
        done_by_model=dict(sorted((model, n) for model, n in tally.done.items() if model)),
        rejection=share(tally.rejected),
        agreement=share(tally.agreed),
        alike=share(tally.alike),
        seconds_a_caption=round(statistics.median(times) / 1000, 1) if times else None,
        unplayed_accepts=rate(sum(tally.unplayed), len(tally.unplayed)),
        excluded=contents.roster.person_named(name) in contents.roster.excluded_by_lead,
        set_aside=name in contents.set_aside,
        checklists_done=tally.checklists,
        checks=tally.checks,
        checks_caught=share(tally.caught),
    )


def _model(contents: Contents, model: str, own: list[Caption], to_settle: int) -> ModelStatus:
    standings = contents.standings
    reviewed = doubled = disputes = carried_over = 0
    for caption in own:
        twice = True
        for which in caption.passes:
            if stands := standings.get((caption.id, which)):
                twice = twice and len(stands.verdicts) > 1
                if stands.carried_from:
                    carried_over += 1
                else:
                    disputes += stands.disputed
        if contents.is_reviewed(caption):
            reviewed += 1
            doubled += twice
    failures = sum(failure.model == model for failure in contents.failures)
    return ModelStatus(len(own), reviewed, doubled, disputes, failures, carried_over, to_settle)
