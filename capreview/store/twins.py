"""Passes that are identical in clip, text and times, and the one of each set that is reviewed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from capreview.core.model.caption import Caption, Pass, PassKey
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.records import AssignmentRecord, RulingRecord

if TYPE_CHECKING:
    from capreview.store.contents import Contents


class Twins:
    """Nothing of this is stored, so a twin follows whatever becomes of its source's reviews."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        captions = (c for c in contents.captions.values() if c.id not in contents.practice)
        self.sets = _identical(captions)
        """For each pass that has a twin, the ids of all the captions that share it, in order."""

    @cached_property
    def sources(self) -> dict[PassKey, str]:
        """For each pass that follows a twin, and so is never asked for, the caption of that twin.

        The source has the most verdicts; or else is handed out already; or else has the first id,
        so that everyone who is given the set reviews the same one.
        """
        if not self.sets:
            return {}
        handed_out = Counter(
            (caption, which)
            for (caption, _), record in self._assignments
            for which in Pass
            if which not in record.without
        )

        def claim(key: PassKey) -> tuple[tuple[int, int], bool, int]:
            return self._verdicts.get(key, (0, 0)), key in self.standing_alone, handed_out[key]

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
            if self._contents.live[caption].model is None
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
        """The ids of those that any of this bears on."""
        return {caption for own in (self.sets, *self.left_out.values()) for caption, _ in own}

    def to_review(self, caption: Caption) -> tuple[Pass, ...]:
        """The passes of a caption that anyone is asked for."""
        return tuple(which for which in caption.passes if (caption.id, which) not in self.sources)

    def asked_of(self, person: str, caption: Caption) -> tuple[Pass, ...]:
        """Of those, the ones that it was not handed to this person without."""
        left_out = self.left_out.get(person, ())
        return tuple(p for p in self.to_review(caption) if (caption.id, p) not in left_out)

    def assignment(self, caption: Caption) -> AssignmentRecord:
        """It says which twins to do: a pack lacks the captions and reviews that would tell."""
        twins = [which for which in caption.passes if (caption.id, which) in self.sets]
        return AssignmentRecord(
            assigned=True,
            without=tuple(which for which in twins if (caption.id, which) in self.sources),
            despite=tuple(which for which in twins if (caption.id, which) not in self.sources),
        )

    @cached_property
    def _assignments(self) -> list[tuple[tuple[str, str], AssignmentRecord]]:
        """Those in force, each under its caption and person."""
        contents, roster = self._contents, self._contents.roster
        return [
            ((caption, person), record)
            for (caption, key), record in heads(contents.file, kinds.ASSIGNMENT).items()
            if record.assigned and caption in contents.live
            if (person := roster.person(key)) not in roster.excluded
        ]

    @cached_property
    def _verdicts(self) -> dict[PassKey, tuple[int, int]]:
        """For each twin that has any that count: how many are reviews, and how many rulings."""
        contents, found = self._contents, {}
        for caption in {caption for caption, _ in self.sets}:
            given: dict[Pass, list[bool]] = defaultdict(list)
            for each in contents.review_chains(caption):
                content, which = each.head.content, Pass(each.key[1])
                by = content.by if isinstance(content, RulingRecord) else each.key[2]
                person = contents.roster.person(by)
                counts = person not in contents.roster.excluded
                counts = counts and (caption, person) not in contents.extra_checks
                if counts and (caption, which) in self.sets and content.review.has_verdict:
                    given[which].append(isinstance(content, RulingRecord))
            for which, rulings in given.items():
                found[caption, which] = rulings.count(False), rulings.count(True)
        return found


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
            sharing: dict[Hashable, list[str]] = {}
            for identity, content in said:
                sharing.setdefault(content, []).append(identity)
            for twins in (tuple(sorted(each)) for each in sharing.values() if len(each) > 1):
                found.update({(identity, which): twins for identity in twins})
    return found
