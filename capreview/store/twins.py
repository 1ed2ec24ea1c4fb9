"""Passes that are identical in clip, text and times, and the one of each set that is reviewed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from functools import cached_property

from msgspec import Struct, field

from capreview.core.model.caption import Caption, Pass, PassKey
from capreview.core.model.review import WITHDRAWN, Review
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.holdings import Holdings, author_of
from capreview.store.records import AssignmentRecord, RulingRecord
from capreview.store.training.lineage import Lineage


class Twins:
    """The identical passes of a study. None of this is stored, so a twin follows its source."""

    def __init__(self, holdings: Holdings, set_aside: Set[str] = frozenset()) -> None:
        """The verdicts of the people in `set_aside` are carried over to nothing."""
        self._holdings, self._set_aside = holdings, set_aside
        captions = (c for c in holdings.captions.values() if c.id not in holdings.practice)
        self.sets = _identical(captions)
        """For each pass that has a twin, the ids of all the captions that share it, in order."""

    @cached_property
    def sources(self) -> dict[PassKey, str]:
        """For each pass that follows a twin, and so is never asked for, the caption of that twin.

        The source has the most verdicts; or else is handed out already; or else is no checkpoint's;
        or else has the first id, so that everyone who is given the set reviews the same one.
        """
        if not self.sets:
            return {}
        handed_out = Counter(
            (caption, which)
            for (caption, _), record in self._assignments
            for which in Pass
            if which not in record.without
        )
        live, checkpoints = self._holdings.live, Lineage(self._holdings).bases

        # A desk sets nobody aside, so a source whose verdicts are set aside stays the source.
        def claim(key: PassKey) -> tuple[tuple[int, int], tuple[int, int], bool, int, bool]:
            counted, given = self._verdicts.get(key, (0, 0)), self._given.get(key, ())
            is_plain = live[key[0]].model not in checkpoints
            return counted, _tally(given), key in self.standing_alone, handed_out[key], is_plain

        found = {}
        for (first, which), captions in self.sets.items():
            if first == captions[0]:
                keys = [(caption, which) for caption in captions]
                source = max(keys, key=claim)
                following = (k for k in keys if k != source and k not in self.standing_alone)
                found.update(dict.fromkeys(following, source[0]))
        return found

    @cached_property
    def standing_alone(self) -> set[PassKey]:
        """The twins that follow no other: those with verdicts, and those that a pack asks for."""
        return self._verdicts.keys() | {
            (caption, which)
            for (caption, _), record in (self._assignments if self.sets else ())
            for which in record.despite
            if self._holdings.live[caption].model is None
        }

    @cached_property
    def left_out(self) -> dict[str, set[PassKey]]:
        """By person, the passes that their captions were handed out without."""
        found: dict[str, set[PassKey]] = defaultdict(set)
        for (caption, person), record in self._assignments:
            for which in record.without:
                found[person].add((caption, which))
        return dict(found)

    @cached_property
    def captions(self) -> set[str]:
        """The ids of the captions that have a twin, or were handed out without a pass."""
        return {caption for own in (self.sets, *self.left_out.values()) for caption, _ in own}

    def to_review(self, caption: Caption) -> tuple[Pass, ...]:
        """The passes of a caption that anyone is asked for."""
        if not self.sources:
            return caption.passes
        return tuple(which for which in caption.passes if (caption.id, which) not in self.sources)

    def asked_of(self, person: str, caption: Caption) -> tuple[Pass, ...]:
        """The passes of a caption that this person is asked for."""
        left_out = self.left_out.get(person, ())
        return tuple(p for p in self.to_review(caption) if (caption.id, p) not in left_out)

    def assignment(self, caption: Caption) -> AssignmentRecord:
        """The record that hands a caption out. It names the twins to do, as a pack cannot tell."""
        twins = [which for which in caption.passes if (caption.id, which) in self.sets]
        return AssignmentRecord(
            assigned=True,
            without=tuple(which for which in twins if (caption.id, which) in self.sources),
            despite=tuple(which for which in twins if (caption.id, which) not in self.sources),
        )

    @cached_property
    def _assignments(self) -> list[tuple[tuple[str, str], AssignmentRecord]]:
        """The assignments in force, each under its caption and person."""
        holdings, roster = self._holdings, self._holdings.roster
        excluded = roster.excluded_by_lead
        return [
            ((caption, person), record)
            for (caption, key), record in heads(holdings.file, kinds.ASSIGNMENT).items()
            if record.assigned and caption in holdings.live
            if (person := roster.person(key)) not in excluded
        ]

    @cached_property
    def _verdicts(self) -> dict[PassKey, tuple[int, int]]:
        """The numbers of reviews and of rulings that count, for each twin that has any."""
        found = {
            key: _tally([each for each in given if each[0] not in self._set_aside])
            for key, given in self._given.items()
        }
        return {key: numbers for key, numbers in found.items() if any(numbers)}

    @cached_property
    def _given(self) -> dict[PassKey, list[tuple[str, bool]]]:
        """Who gave each verdict on a twin, and whether as a ruling. Some may be set aside."""
        holdings, found = self._holdings, defaultdict(list)
        excluded = holdings.roster.excluded_by_lead
        for caption in {caption for caption, _ in self.sets}:
            for each in holdings.review_chains(caption):
                content, key = each.head.content, (caption, Pass(each.key[1]))
                person = holdings.roster.person(author_of(each, content))
                is_ruling = isinstance(content, RulingRecord)
                is_test = not is_ruling and (caption, person) in holdings.extra_checks
                judged = key in self.sets and content.review.has_verdict
                if judged and not is_test and person not in excluded:
                    found[key].append((person, is_ruling))
        return dict(found)


def _tally(given: Collection[tuple[str, bool]]) -> tuple[int, int]:
    """The numbers of reviews and of rulings."""
    rulings = sum(is_ruling for _, is_ruling in given)
    return len(given) - rulings, rulings


def _identical(captions: Iterable[Caption]) -> dict[PassKey, tuple[str, ...]]:
    by_clip: dict[str, list[Caption]] = defaultdict(list)
    for caption in captions:
        by_clip[caption.clip].append(caption)
    found = {}
    for own in by_clip.values():
        overviews = [(c.id, c.overview) for c in own if c.overview is not None]
        timed = [c for c in own if c.windows or c.overview is None]
        # Most clips are cleared by their first windows alone, which are far quicker to compare.
        cleared = len({c.windows[0].text for c in timed if c.windows}) == len(timed)
        windows = [] if cleared else [(c.id, c.windows) for c in timed]
        for which, said in ((Pass.OVERVIEW, overviews), (Pass.WINDOWS, windows)):
            if len({content for _, content in said}) == len(said):
                continue
            sharing: dict[Hashable, list[str]] = {}
            for identity, content in said:
                sharing.setdefault(content, []).append(identity)
            for twins in (tuple(sorted(each)) for each in sharing.values() if len(each) > 1):
                found.update({(identity, which): twins for identity in twins})
    return found


Saved = Mapping[PassKey, Review]
"""One reviewer's own reviews. Nobody else's is ever looked at here."""


class Carrying(Struct, frozen=True):
    """Which of a reviewer's passes take the review of an identical one, as they go on working.

    It holds the twins as they were when the desk opened. By default there are none.
    """

    sets: Mapping[PassKey, tuple[str, ...]] = field(default_factory=dict)
    following: Set[PassKey] = frozenset()
    standing_alone: Set[PassKey] = frozenset()

    @classmethod
    def of(cls, twins: Twins, person: str) -> "Carrying":
        following = {*twins.sources, *twins.left_out.get(person, ())}
        return cls(twins.sets, following, twins.standing_alone)

    def spares(self, key: PassKey, saved: Saved) -> bool:
        """Whether a pass follows another, or has come to since this reviewer did its twin."""
        if key in self.following:
            return True
        return (
            key in self.sets
            and key not in self.standing_alone
            and self.own_review(key, saved).has_verdict
        )

    def own_review(self, key: PassKey, saved: Saved) -> Review:
        """This reviewer's verdict on an identical pass, or else `WITHDRAWN`."""
        for caption in self.sets.get(key, ()):
            if (review := saved.get((caption, key[1]), WITHDRAWN)).has_verdict:
                return review
        return WITHDRAWN
