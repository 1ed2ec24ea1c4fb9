"""What is recorded in a study now: the head of each chain, as the model's values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import msgspec

from capreview.core.errors import BadValue, Refusal
from capreview.core.model.caption import Caption, Failure, Pass, stored_caption
from capreview.core.model.clip import Footage
from capreview.core.model.review import Outcome, Review, check_sources
from capreview.core.model.roster import Roster
from capreview.core.model.settings import Settings
from capreview.core.model.sources import SOURCE_TAG, Sources, sources_of
from capreview.core.words import listed, quoted
from capreview.store import kinds
from capreview.store.chains import Chain, chains, heads, written_heads
from capreview.store.connection import Connection
from capreview.store.records import FailureRecord, ReviewRecord, RulingRecord
from capreview.store.settings import settings_from

if TYPE_CHECKING:
    from capreview.store.tags import ClipTags

ReviewChain = Chain[ReviewRecord]
ReviewOutcome = tuple[str, str, str, Outcome]
"""A caption's id, a pass, a person's name, and what they did with the pass."""
Described = TypeVar("Described")


class _OnlyOutcome(msgspec.Struct, gc=False):
    outcome: Outcome


class Entry(NamedTuple):
    """A caption without its text."""

    clip: str
    model: str | None
    withdrawn: bool


class HiddenCheck(NamedTuple):
    """The lead whose review is the answer, and whether the checked review is only a test."""

    lead: str
    extra: bool


class Holdings:
    """The records of a study at one moment. Each kind is read when first asked for."""

    def __init__(self, file: Connection) -> None:
        self.file = file

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """Every caption by id, under its model's present name."""
        names = {key[0]: c.model for key, c in heads(self.file, kinds.NAME).items()}
        gone = {key[0] for key, c in heads(self.file, kinds.WITHDRAWAL).items() if c.withdrawn}
        return {
            identity: Entry(clip, names.get(identity, model), identity in gone)
            for identity, clip, model in self.file.rows("SELECT id, clip, model FROM captions")
        }

    @cached_property
    def live(self) -> dict[str, Entry]:
        """The entries of the captions that are not withdrawn."""
        return {identity: entry for identity, entry in self.entries.items() if not entry.withdrawn}

    @cached_property
    def captions(self) -> dict[str, Caption]:
        """The live captions by id, in order of clip and model."""
        found = [
            stored_caption(identity, entry.clip, entry.model, content, self.length_of(entry.clip))
            for identity, content in self.file.rows("SELECT id, content FROM captions")
            if (entry := self.live.get(identity))
        ]
        return {c.id: c for c in sorted(found, key=lambda c: (c.clip, c.model or "", c.id))}

    @cached_property
    def captioned(self) -> set[tuple[str | None, str]]:
        """The model and clip of each live caption."""
        return {(entry.model, entry.clip) for entry in self.live.values()}

    @cached_property
    def failure_records(self) -> dict[kinds.Key, FailureRecord]:
        """Every failure, under its clip and the name that its model was imported with."""
        return heads(self.file, kinds.FAILURE)

    @cached_property
    def failures(self) -> list[Failure]:
        """The failures that are neither withdrawn nor replaced by a caption, by clip and model."""
        reasons = {
            (clip, record.model or model): record.reason
            for (clip, model), record in self.failure_records.items()
            if not record.withdrawn
        }
        for entry in self.live.values() if reasons else ():
            reasons.pop((entry.clip, entry.model or ""), None)
        return [Failure(*key, reason) for key, reason in sorted(reasons.items())]

    @cached_property
    def clips(self) -> list[str]:
        failed = (failure.clip for failure in self.failures)
        return sorted({entry.clip for entry in self.live.values()}.union(failed))

    @cached_property
    def models(self) -> list[str]:
        failed = (failure.model for failure in self.failures)
        return sorted({entry.model for entry in self.live.values() if entry.model}.union(failed))

    @cached_property
    def withdrawn_models(self) -> list[str]:
        """The models that are withdrawn, and so can be restored."""
        gone = {entry.model for entry in self.entries.values() if entry.withdrawn and entry.model}
        gone.update(r.model or key[1] for key, r in self.failure_records.items() if r.withdrawn)
        return sorted(gone.difference(self.models))

    @cached_property
    def settings(self) -> Settings:
        return settings_from(heads(self.file, kinds.SETTING), heads(self.file, kinds.MODE))

    @property
    def tags(self) -> dict[str, dict[str, str]]:
        """Each tag's level, by clip. A level that the lead has set wins over a measured one."""
        return self._tags.levels

    @property
    def measured_tags(self) -> dict[str, dict[str, str]]:
        """Measured tags, without any to which the lead has given levels of another kind."""
        return self._tags.measured

    @cached_property
    def sources(self) -> Sources:
        """The video that each clip was cut from, and the study's order of clips."""
        return self.sources_with((), {})

    def sources_with(self, more: Iterable[str], marks: Mapping[str, str]) -> Sources:
        """As they would be if the study had these clips too, with these fingerprints."""
        from capreview.store.tags import levels_set_by_lead

        fingerprints = {clip: each.fingerprint for clip, each in self.footage.items()}
        tagged = levels_set_by_lead(self.file, SOURCE_TAG)
        return sources_of({*self.clips, *more}, tagged, {**marks, **fingerprints})

    @cached_property
    def _tags(self) -> ClipTags:
        from capreview.store.tags import clip_tags

        return clip_tags(self.file)

    @cached_property
    def written_orders(self) -> dict[str, tuple[int, ...]]:
        """`Caption.written` by id, for the captions that were imported out of time order."""
        return {caption: c.written for (caption,), c in heads(self.file, kinds.ORDER).items()}

    @cached_property
    def references(self) -> dict[str, list[str]]:
        """The ground-truth texts, by clip."""
        found: dict[str, list[str]] = defaultdict(list)
        for (clip, _), content in heads(self.file, kinds.REFERENCE).items():
            found[clip].append(content.text)
        return dict(found)

    @cached_property
    def prompts(self) -> dict[str, str]:
        """Each model's prompt. The prompt under `""` serves any model that has none of its own."""
        return {model: c.text for (model,), c in heads(self.file, kinds.PROMPT).items()}

    def noted(self, flag: str) -> set[str]:
        """The revisions that were saved with this flag in their note."""
        sql = "SELECT revision FROM notes WHERE instr(note, ?)"
        return {revision for (revision,) in self.file.rows(sql, [f'"{flag}":true'])}

    @cached_property
    def footage(self) -> dict[str, Footage]:
        return {
            clip: Footage(content.fingerprint, content.duration)
            for (clip,), content in heads(self.file, kinds.FOOTAGE).items()
        }

    @cached_property
    def roster(self) -> Roster:
        return Roster(
            {key: c.name for (key,), c in heads(self.file, kinds.REVIEWER).items()},
            {key: c.of for (key,), c in heads(self.file, kinds.ALIAS).items() if c.of},
            {
                k: c.excluded
                for (k,), c in heads(self.file, kinds.EXCLUSION).items()
                if not c.undecided
            },
        )

    @cached_property
    def assignments(self) -> dict[str, set[str]]:
        """The ids of the live captions assigned to each person; none for a released reviewer."""
        found: dict[str, set[str]] = {}
        for (caption, key), content in heads(self.file, kinds.ASSIGNMENT).items():
            own = found.setdefault(self.roster.person(key), set())
            if content.assigned and caption in self.live:
                own.add(caption)
        return found

    @cached_property
    def practice(self) -> dict[str, dict[Pass, Review]]:
        """The lead's answer to each pass of each practice caption."""
        found = {}
        for (identity,), content in heads(self.file, kinds.PRACTICE).items():
            answers = {
                which: answer.review
                for which, answer in zip(Pass, (content.overview, content.windows), strict=True)
                if answer
            }
            if answers and (caption := self.captions.get(identity)):
                with suppress(BadValue):  # An answer that does not fit its caption teaches nothing.
                    for which, answer in answers.items():
                        for change in answer.changes:
                            check_sources(change, caption.originals(which))
                    found[identity] = answers
        return found

    @cached_property
    def checks(self) -> dict[tuple[str, str], HiddenCheck]:
        """The hidden checks, by caption and checked person."""
        person = self.roster.person
        return {
            (caption, person(key)): HiddenCheck(person(lead), content.extra)
            for (caption, key, lead), content in heads(self.file, kinds.CHECK).items()
            if caption in self.live
        }

    @cached_property
    def extra_checks(self) -> set[tuple[str, str]]:
        """The captions and people whose reviews are only a test, and count in no figure."""
        return {key for key, check in self.checks.items() if check.extra}

    def read_caption(self, identity: str) -> Caption:
        """One live caption, without reading the others."""
        clip, model, _ = self.live[identity]
        content = self.file.value("SELECT content FROM captions WHERE id = ?", [identity])
        return stored_caption(identity, clip, model, content, self.length_of(clip))

    def length_of(self, clip: str) -> int | None:
        """A clip's duration in milliseconds, if its file has ever been linked."""
        return self.footage[clip].duration if clip in self.footage else None

    def replies_of(self, caption: str) -> list[str]:
        """The model's raw replies that a caption was read from."""
        return [each.head.content.text for each in chains(self.file, kinds.REPLY, caption)]

    def review_chains(self, caption: str | None = None) -> Iterator[ReviewChain]:
        """Each person's review and the ruling of each pass, of one live caption or of all."""
        reviews = (c for c in chains(self.file, kinds.REVIEW, caption) if c.key[0] in self.live)
        yield from self.one_a_person(reviews, lambda each: (each.key, each.head.content.outcome))
        yield from (c for c in chains(self.file, kinds.RULING, caption) if c.key[0] in self.live)

    def outcomes(self) -> Iterable[ReviewOutcome]:
        """Each person's latest review of each live pass, with no text or repair read."""
        read, name_of = msgspec.json.Decoder(_OnlyOutcome).decode, cache(self.roster.name_of)
        latest = written_heads(self.file, kinds.REVIEW)
        found = ((key, read(written).outcome) for key, _, written in latest if key[0] in self.live)
        for (caption, which, key), outcome in self.one_a_person(found, lambda each: each):
            yield caption, which, name_of(key), outcome

    def one_a_person(
        self,
        reviews: Iterable[Described],
        describe: Callable[[Described], tuple[kinds.Key, Outcome]],
    ) -> Iterable[Described]:
        """Keep one review where a person did a pass under two spellings of their name.

        A verdict beats none, and then the spelling that was kept wins.
        """
        if not self.roster.aliases:
            return reviews
        rivals: dict[kinds.Key, list[tuple[tuple[bool, bool], Described]]] = defaultdict(list)
        for review in reviews:
            key, outcome = describe(review)
            kept = *key[:2], self.roster.person(key[2])
            has_verdict = outcome in (Outcome.ACCEPTED, Outcome.REJECTED)
            rivals[kept].append(((has_verdict, key == kept), review))
        return [max(own, key=itemgetter(0))[1] for own in rivals.values()]

    def require_model(self, name: str) -> None:
        """Refuse a model that the study lacks."""
        if name not in self.models:
            raise self._lacks("model", name, self.models)

    def require_reviewer(self, name: str) -> None:
        """Refuse a reviewer whom the study does not know."""
        if not self.roster.knows(name):
            raise self._lacks("reviewer", name, self.roster.people)

    def _lacks(self, what: str, name: str, known: list[str]) -> Refusal:
        return Refusal(
            f"{self.file.path}: it has no {what} {quoted(name)}. "
            f"It has {listed(known, most=20) or 'none yet'}."
        )


def author_of(chain: ReviewChain, content: ReviewRecord) -> str:
    """The key of the reviewer or lead who saved a revision of a review or ruling."""
    return content.by if isinstance(content, RulingRecord) else chain.key[2]
