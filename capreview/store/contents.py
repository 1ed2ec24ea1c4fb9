"""What a study holds now: the head of each chain, as the model's values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from capreview.core.errors import BadValue, Refusal
from capreview.core.model.camera import LEVELS
from capreview.core.model.caption import Caption, Failure, Pass, PassKey, stored_caption
from capreview.core.model.clip import Footage
from capreview.core.model.repairs import MeasuredRepair
from capreview.core.model.review import Review, check_sources
from capreview.core.model.roster import Roster
from capreview.core.model.settings import Settings
from capreview.core.model.standing import SavedReview, Standing, standing
from capreview.core.model.tags import tag_key, usual_spellings
from capreview.core.words import listed, quoted
from capreview.store import kinds
from capreview.store.chains import Chain, Revision, chains, heads
from capreview.store.connection import Connection
from capreview.store.figures import all_stored_repairs, stored_repairs
from capreview.store.kinds import PASS_KINDS
from capreview.store.records import FailureRecord, ReviewRecord, RulingRecord
from capreview.store.settings import settings_from
from capreview.store.twins import Twins

ReviewChain = Chain[ReviewRecord]
_pass = cache(Pass)


class Entry(NamedTuple):
    """A caption without its text."""

    clip: str
    model: str | None
    withdrawn: bool


class HiddenCheck(NamedTuple):
    """Whose review is the answer, and whether the checked review is kept out of the figures."""

    lead: str
    extra: bool


class Contents:
    """A study at one moment, from `file.contents`. Each part is read when first asked for."""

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
        return {identity: entry for identity, entry in self.entries.items() if not entry.withdrawn}

    @cached_property
    def captions(self) -> dict[str, Caption]:
        """The live ones by id, in order of clip and model."""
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
        """Those that are not withdrawn and that no caption has replaced, by clip and model."""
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
    def settings(self) -> Settings:
        return settings_from(heads(self.file, kinds.SETTING), heads(self.file, kinds.MODE))

    @cached_property
    def tags(self) -> dict[str, dict[str, str]]:
        """Each tag's level, by clip. A lead's own wins over a measured one."""
        found = dict(self.measured_tags)
        for tag, levels in self._own_tags.items():
            if tag_key(tag) in self.measured_tags:
                found[tag_key(tag)] = found[tag_key(tag)] | {
                    clip: tag_key(level) for clip, level in levels.items()
                }
            else:
                found[tag] = levels
        return found

    @cached_property
    def measured_tags(self) -> dict[str, dict[str, str]]:
        """Measured tags, without any to which the lead has given levels of another kind."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for (clip,), content in heads(self.file, kinds.MEASURED).items():
            for tag, level in content.tags.items():
                found[tag][clip] = level
        own = {tag_key(tag): {*map(tag_key, by.values())} for tag, by in self._own_tags.items()}
        return {
            tag: levels
            for tag, levels in found.items()
            if own.get(tag, set()) <= {*LEVELS.get(tag, ())}
        }

    @cached_property
    def _own_tags(self) -> dict[str, dict[str, str]]:
        """With one spelling for each name and level. Of two names' levels, the later stands."""
        records = sorted(chains(self.file, kinds.TAG), key=lambda each: each.head.number)
        names = usual_spellings(each.key[1] for each in records)
        latest = {(tag_key(each.key[1]), each.key[0]): each.head.content.level for each in records}
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for (tag, clip), level in sorted(latest.items()):
            if level is not None:
                found[names[tag]][clip] = level
        for levels in found.values():
            usual = usual_spellings(levels.values())
            levels.update({clip: usual[tag_key(level)] for clip, level in levels.items()})
        return dict(found)

    @cached_property
    def written_orders(self) -> dict[str, tuple[int, ...]]:
        """`Caption.written` by id, for the captions that were imported out of time order."""
        return {caption: c.written for (caption,), c in heads(self.file, kinds.ORDER).items()}

    @cached_property
    def references(self) -> dict[str, list[str]]:
        """Ground-truth texts, by clip."""
        found: dict[str, list[str]] = defaultdict(list)
        for (clip, _), content in heads(self.file, kinds.REFERENCE).items():
            found[clip].append(content.text)
        return dict(found)

    @cached_property
    def prompts(self) -> dict[str, str]:
        """By model. The one under `""` serves any model that has none of its own."""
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
            {key for (key,), c in heads(self.file, kinds.EXCLUSION).items() if c.excluded},
        )

    @cached_property
    def assignments(self) -> dict[str, set[str]]:
        """By person, the live captions that are theirs. Empty for one who has been let off."""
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
        """By caption and person."""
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

    @cached_property
    def latest(self) -> dict[PassKey, list[SavedReview]]:
        """Each person's latest revision of each pass, and its ruling. Skips are among them."""
        found: dict[PassKey, list[SavedReview]] = defaultdict(list)
        repairs = all_stored_repairs(self.file)
        for each in self.review_chains():
            saved = self.saved(each, head := each.head, repairs.get(head.number, ()))
            found[saved.caption, saved.which].append(saved)
        return dict(found)

    @cached_property
    def twins(self) -> Twins:
        return Twins(self)

    @cached_property
    def standings(self) -> dict[PassKey, Standing]:
        """What the report counts: each pass's own reviews, or else those carried over to it."""
        return self.own_standings | self.carried

    @cached_property
    def carried(self) -> dict[PassKey, Standing]:
        """The passes that have no verdict of their own, and take those of an identical pass."""
        own = self.own_standings
        return {
            key: replace(own[source, key[1]], carried_from=source)
            for key, source in self.twins.sources.items()
            if (source, key[1]) in own
        }

    @cached_property
    def own_standings(self) -> dict[PassKey, Standing]:
        """The passes that were reviewed themselves: no practice, check or excluded reviewer."""
        left_out = {name for name in self.roster.people if self.roster.is_excluded(name)}
        tests = {(caption, self.roster.name_of(person)) for caption, person in self.extra_checks}

        def counts(saved: SavedReview) -> bool:
            is_test = (saved.caption, saved.reviewer) in tests and not saved.is_ruling
            return saved.reviewer not in left_out and not is_test

        found = {
            key: standing(list(filter(counts, latest)))
            for key, latest in self.latest.items()
            if key[0] not in self.practice
        }
        return {key: value for key, value in found.items() if value}

    @cached_property
    def conflicts(self) -> set[PassKey]:
        """Passes that all reviewers reject, but mend in different places or to different depths."""
        from capreview.core.model.catches import in_conflict

        return {
            (caption, which)
            for (caption, which), each in self.own_standings.items()
            if in_conflict(each, self.captions[caption].originals(which))
        }

    @cached_property
    def stale_rulings(self) -> list[PassKey]:
        """Passes on which a verdict has arrived that the ruling did not see."""
        found = []
        for each in chains(self.file, kinds.RULING):
            (caption, which), ruling = each.key, each.head.content
            if (
                caption in self.live
                and isinstance(ruling.saw, tuple)
                and ruling.review.has_verdict
                and any(
                    review.head.id not in ruling.saw and review.head.content.review.has_verdict
                    for review in chains(self.file, kinds.REVIEW, caption)
                    if review.key[1] == which
                    and (caption, self.roster.person(review.key[2])) not in self.extra_checks
                )
            ):
                found.append((caption, Pass(which)))
        return found

    def length_of(self, clip: str) -> int | None:
        return self.footage[clip].duration if clip in self.footage else None

    def replies_of(self, caption: str) -> list[str]:
        """The model's raw replies that it was read from."""
        return [each.head.content.text for each in chains(self.file, kinds.REPLY, caption)]

    def reviews_of(self, caption: Caption) -> dict[str, dict[Pass, SavedReview]]:
        """Each reviewer's latest passes, by name. Rulings are not among them."""
        found: dict[str, dict[Pass, SavedReview]] = {}
        for which in caption.passes:
            for saved in self.latest.get((caption.id, which), ()):
                if not saved.is_ruling:
                    found.setdefault(saved.reviewer, {})[which] = saved
        return found

    def review_chains(self, caption: str | None = None) -> Iterator[ReviewChain]:
        """The chains of reviews and of rulings that count, of one caption or of all."""
        for kind in PASS_KINDS:
            found = (each for each in chains(self.file, kind, caption) if each.key[0] in self.live)
            yield from (
                self._one_a_person(found) if kind is kinds.REVIEW and self.roster.aliases else found
            )

    def saved(
        self,
        of: ReviewChain,
        revision: Revision[ReviewRecord],
        repairs: tuple[MeasuredRepair, ...] | None = None,
    ) -> SavedReview:
        """One revision of a review or ruling, with its figures, unless those are read already."""
        content = revision.content
        caption, which, *reviewer = of.key
        review = content.review
        if repairs is None:
            repairs = stored_repairs(self.file, revision.number) if review.changes else ()
        name = self.roster.name_of(content.by if isinstance(content, RulingRecord) else reviewer[0])
        return SavedReview(revision.id, caption, _pass(which), name, review, repairs, not reviewer)

    def require_model(self, name: str) -> None:
        if name not in self.models:
            raise self._lacks("model", name, self.models)

    def require_reviewer(self, name: str) -> None:
        if not self.roster.knows(name):
            raise self._lacks("reviewer", name, self.roster.people)

    def _lacks(self, what: str, name: str, known: list[str]) -> Refusal:
        return Refusal(
            f"{self.file.path}: it has no {what} {quoted(name)}. "
            f"It has {listed(known, most=20) or 'none yet'}."
        )

    def _one_a_person(self, found: Iterator[ReviewChain]) -> Iterator[ReviewChain]:
        """Where two spellings did one pass, a verdict beats none, then the name that was kept."""
        rivals: dict[tuple[str, ...], list[ReviewChain]] = defaultdict(list)
        for each in found:
            rivals[*each.key[:2], self.roster.person(each.key[2])].append(each)
        for key, own in rivals.items():
            yield max(own, key=lambda c: (c.head.content.review.has_verdict, c.key == key))
