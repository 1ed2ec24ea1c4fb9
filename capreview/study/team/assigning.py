"""Handing out the work that is missing, as one blind pack a reviewer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from capreview.disk.names import safe_name, unused_path
from capreview.disk.whole import written_whole
from capreview.errors import Refusal
from capreview.model.caption import Caption
from capreview.progress import Progress, no_progress
from capreview.store import kinds
from capreview.store.bundle.choosing import for_a_pack
from capreview.store.bundle.lines import caption_lines
from capreview.store.bundle.writing import write_bundle
from capreview.store.chains import heads
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.store.records import AssignmentRecord, CheckRecord
from capreview.store.writer import Writer
from capreview.study.status.attention import replaced_clips
from capreview.study.status.pace import pace_of
from capreview.study.team.letters import post_letters, write_news_pack
from capreview.study.team.shares import Shares
from capreview.words import count, hours_in_words, listed, quoted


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

    def __str__(self) -> str:
        if not self.captions:
            return f"only {self.news}" if self.news else "nothing new"
        checks = f" ({count(self.checks, 'hidden check')})" if self.checks else ""
        return (
            f"{count(self.captions, 'caption')}{checks} on {count(self.clips, 'clip')}, about "
            + hours_in_words(self.hours)
            + (f", with {self.news}" if self.news else "")
        )


@dataclass(slots=True)
class Assigned:
    """What a round of handing out did."""

    packs: list[Pack] = field(default_factory=list)
    released: dict[str, int] = field(default_factory=dict)
    """The unfinished captions taken back from each reviewer who was not named."""
    identical: int = 0
    """The unreviewed passes that nobody is asked for, since they take another's review."""
    warnings: list[str] = field(default_factory=list)
    pace: float = 0.0
    """The seconds that a caption takes someone who has not been timed."""
    timed: int = 0
    """The reviews that this rests on. With none, it is a guess."""

    @property
    def basis(self) -> str:
        """What the hours rest on."""
        if self.timed:
            return (
                f"Hours are at each one's own pace, or else the team's {self.pace:.0f} s a caption."
            )
        return f"Hours are a guess, at {self.pace:.0f} s a caption, until some reviews are timed."

    def lines(self) -> Iterator[str]:
        if self.identical:
            passes = count(self.identical, "pass", "passes")
            yield f"Not handed out: {passes}, each taking the review of an identical one."
        for name, number in self.released.items():
            yield f"{name}: not named, so {count(number, 'unfinished caption')} went to the others."
        for pack in self.packs:
            yield f"{pack.reviewer}: {pack}" + (f", in {pack.path}" if pack.path else ".")
        if any(pack.captions for pack in self.packs):
            yield self.basis
        elif not any(pack.path for pack in self.packs):
            yield "Every caption already has its reviewers. To write lost packs again, resend."


def assign(
    file: StudyFile,
    share: Callable[[Contents], Shares],
    folder: Path,
    with_clips: bool = True,
    progress: Progress = no_progress,
) -> Assigned:
    """Record the shares that `share` works out, and write their packs."""
    _require_the_lead_s(file)
    # The packs get their names only once the assignments are on disk.
    with ExitStack() as packs, file.transaction():
        shares = share(file.contents)
        done = _foreseen(file.contents, shares, with_clips)
        _record(Writer(file), shares)
        with_work = {person: bool(shares.packed(person)) for person in shares.names}
        posted = post_letters(file, with_work, shares.resend)
        for number, person in enumerate(shares.names):
            progress(number, len(shares.names))
            pack, own, news = done.packs[number], shares.packed(person), posted[person].news
            if not (own or news):
                continue
            target = folder / f"{safe_name(pack.reviewer)}.capbundle"
            scratch = packs.enter_context(_beside_the_earlier(target, done))
            if own:
                _write_pack(file, person, own, scratch, with_clips)
            else:
                write_news_pack(file, person, scratch)
            done.packs[number] = replace(pack, path=target, news=news)
            done.warnings += posted[person].warnings
    return done


def foresee(file: StudyFile, share: Callable[[Contents], Shares], with_clips: bool) -> Assigned:
    """The work that `assign` would hand out. Nothing is written, so no pack has a path."""
    _require_the_lead_s(file)
    return _foreseen(file.contents, share(file.contents), with_clips)


def _require_the_lead_s(file: StudyFile) -> None:
    if file.pack_reviewer or not file.contents.models:
        raise Refusal(f"{file.path}: it has no captions with a model's name. Use the lead's study.")


def _foreseen(contents: Contents, shares: Shares, with_clips: bool) -> Assigned:
    pace = pace_of(contents)
    released = {contents.roster.name_of(p): len(own) for p, own in shares.released.items()}
    done = Assigned([], released, shares.identical, [*shares.warnings], pace.seconds, pace.timed)
    for person, name in shares.names.items():
        own = shares.packed(person)
        work = sum(len(contents.twins.to_review(c)) / len(c.passes) for c in own)
        if own and not contents.assignments.get(person):
            work += len(contents.practice)
        clips, checks = len({c.clip for c in own}), len(shares.checks.get(person, ()))
        hours = round(pace.hours(name, work), 3)
        done.packs.append(Pack(name, None, len(own), clips, hours=hours, checks=checks))
        if len({caption.model for caption in own}) == 1:
            done.warnings.append(
                f"The pack for {name} holds one model alone, so it is not blind to someone who "
                "knows which model that is. Hand out two or more together if you can."
            )
    handed = [caption for person in shares.names for caption in shares.packed(person)]
    done.warnings += _hazards(contents, handed, with_clips)
    return done


def _record(writer: Writer, shares: Shares) -> None:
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


@contextmanager
def _beside_the_earlier(target: Path, done: Assigned) -> Iterator[Path]:
    """An earlier pack may not have been sent yet, and the new one does not repeat it."""
    with written_whole(target) as scratch:
        yield scratch
        if target.exists():
            aside = unused_path(target.parent, f"{target.stem} earlier", target.suffix)
            target.rename(aside)
            done.warnings.append(f"{target} was already there, and is now {aside.name}.")


def _write_pack(
    file: StudyFile, person: str, own: list[Caption], scratch: Path, with_clips: bool
) -> None:
    contents = file.contents
    chosen = {caption.id for caption in own} | contents.practice.keys()
    clips = {contents.entries[identity].clip for identity in chosen}

    write_bundle(
        scratch,
        file.study_id,
        (record._replace(model=None) for record in caption_lines(file) if record.id in chosen),
        for_a_pack(file, person, chosen, clips),
        {c: path for c, path in present_links(file).items() if c in clips and with_clips},
        contents.roster.name_of(person),
    )


def _hazards(contents: Contents, handed: list[Caption], with_clips: bool) -> Iterator[str]:
    lacking = sorted({caption.clip for caption in handed} - present_links(contents.file).keys())
    if lacking and with_clips:
        yield (
            f"The packs lack {count(len(lacking), 'clip')} with no file linked: {listed(lacking)}. "
            "Relink and resend, or have the reviewers point at a folder of their own."
        )
    if changed := sorted({caption.clip for caption in handed} & replaced_clips(contents).keys()):
        yield (
            f"The file of {listed(changed)} is not the one that the study had, so reviews of it "
            "will be flagged. Put the first one back and resend, or relink to go on with this one."
        )
    texts = [contents.settings.guidelines] if handed else []
    for caption in {caption.id: caption for caption in handed}.values():
        texts += [caption.clip, caption.overview or "", *(w.text for w in caption.windows)]
    everything = "\n".join(texts)
    for model in contents.models:
        if len(model) > 2 and re.search(rf"(?<!\w){re.escape(model)}(?!\w)", everything, re.I):
            yield f"{quoted(model)} is written in a caption, a clip's key or the guidelines."
