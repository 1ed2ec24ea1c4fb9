"""Handing out the work that is missing, as one blind pack a reviewer."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from capreview.checklists.stored import Checklists
from capreview.disk.names import safe_name, unused_path
from capreview.disk.whole import written_whole
from capreview.errors import Refusal
from capreview.model.caption import Caption
from capreview.model.review import Outcome
from capreview.model.sharing import Terms, share_out
from capreview.progress import Progress, no_progress
from capreview.store import kinds
from capreview.store.bundle.choosing import for_a_pack
from capreview.store.bundle.lines import caption_lines
from capreview.store.bundle.writing import write_bundle
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.store.records import AssignmentRecord
from capreview.store.writer import Writer
from capreview.study.status.attention import replaced_clips
from capreview.study.team.letters import post_letters, write_news_pack
from capreview.words import count, listed, quoted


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


@dataclass(slots=True)
class Assigned:
    """What a round of handing out did."""

    packs: list[Pack] = field(default_factory=list)
    released: dict[str, int] = field(default_factory=dict)
    """The unfinished captions taken back from each reviewer who was not named."""
    identical: int = 0
    """The unreviewed passes that nobody is asked for, since they take another's review."""
    warnings: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        if self.identical:
            passes = count(self.identical, "pass", "passes")
            yield f"Not handed out: {passes}, each taking the review of an identical one."
        for name, number in self.released.items():
            yield f"{name}: not named, so {count(number, 'unfinished caption')} went to the others."
        for pack in self.packs:
            share = f"{count(pack.captions, 'caption')} on {count(pack.clips, 'clip')}"
            if pack.news:
                share = f"{share}, with {pack.news}" if pack.captions else f"only {pack.news}"
            yield f"{pack.reviewer}: " + (
                f"{share}, in {pack.path}" if pack.path else "nothing new."
            )
        if not any(pack.path for pack in self.packs):
            yield "Every caption already has its reviewers. To write lost packs again, resend."


def assign(
    file: StudyFile,
    reviewers: Sequence[str],
    terms: Terms,
    folder: Path,
    *,
    with_clips: bool = True,
    resend: bool = False,
    progress: Progress = no_progress,
) -> Assigned:
    """With `resend`, each pack also holds what its reviewer was given before and still owes."""
    done = Assigned()
    # The packs get their names only once the assignments are on disk.
    with ExitStack() as packs, file.transaction():
        writer = Writer(file)
        people = _people(writer, reviewers, terms)
        new, owed = _share_out(writer, people, terms, done)
        posted = post_letters(file, {p: bool(new[p] + owed[p] * resend) for p in people}, resend)
        contents = file.contents
        for number, person in enumerate(people):
            progress(number, len(people))
            name, own = contents.roster.name_of(person), new[person] + owed[person] * resend
            target = folder / f"{safe_name(name)}.capbundle"
            if own:
                scratch = packs.enter_context(_beside_the_earlier(target, done))
                _write_pack(file, person, own, scratch, with_clips)
            elif posted[person].news:
                scratch = packs.enter_context(_beside_the_earlier(target, done))
                write_news_pack(file, person, scratch)
            clips, news = len({caption.clip for caption in own}), posted[person].news
            done.packs.append(Pack(name, target if own or news else None, len(own), clips, news))
            done.warnings += posted[person].warnings
            if len({caption.model for caption in own}) == 1:
                done.warnings.append(
                    f"The pack for {name} holds one model alone, so it is not blind to someone who "
                    "knows which model that is. Hand out two or more together if you can."
                )
        handed = [c for person in people for c in new[person] + owed[person] * resend]
        done.warnings += _hazards(contents, handed, with_clips)
    return done


def _people(writer: Writer, reviewers: Sequence[str], terms: Terms) -> list[str]:
    contents, study = writer.file.contents, writer.file.path
    people = list(dict.fromkeys(map(contents.roster.person_named, reviewers)))
    if writer.file.pack_reviewer or not contents.models:
        raise Refusal(f"{study}: it has no captions with a model's name. Use the lead's study.")
    if len(people) < len(reviewers):
        raise Refusal(f"{study}: one reviewer is named twice in {listed(reviewers, most=20)}.")
    if len(people) < terms.overlap:
        raise Refusal(
            f"{study}: {count(terms.overlap, 'reviewer')} a caption takes at least that many, "
            f"and {len(people)} named. Name more, or lower the overlap."
        )
    for name in reviewers:
        if contents.roster.is_excluded(name):
            raise Refusal(
                f"{study}: {quoted(name)} is excluded from the report, so their work would not "
                "count. Leave them out, or include them again."
            )
        writer.enrol(name)
    return sorted(people)


def _share_out(
    writer: Writer, people: list[str], terms: Terms, done: Assigned
) -> tuple[dict[str, list[Caption]], dict[str, list[Caption]]]:
    """Record the assignments. Returns each person's new captions, and those that they owed."""
    contents = writer.file.contents
    captions = [c for c in contents.captions.values() if c.id not in contents.practice]
    lists, twins = Checklists(contents), contents.twins
    captions = [
        c for c in captions if c.id in lists.asked or (twins.to_review(c) and not lists.sample)
    ]
    done.identical = 0 if lists.sample else len(twins.sources)
    held, barred = _done_and_skipped(contents, captions)
    begun: dict[str, set[str]] = {}
    for identity in lists.asked:
        judged = lists.finished_by(identity) - contents.roster.excluded
        # An audit asks for verdicts alone. Otherwise a caption needs its rewriting too.
        needs_rewriting = not lists.sample and twins.to_review(contents.captions[identity])
        rewritten = held[identity] if needs_rewriting else judged
        held[identity], begun[identity] = judged & rewritten, judged ^ rewritten
    if lists.sample:
        done.warnings.append(
            "An audit is under way, so only its items are handed out. To hand out rewriting, end "
            "it with `capreview score audit --end`."
        )
    owed: dict[str, list[Caption]] = defaultdict(list)
    for person, own in contents.assignments.items():
        for caption in captions:
            if caption.id in own and person not in held[caption.id] | barred[caption.id]:
                owed[person].append(caption)
    halves: dict[str, list[Caption]] = defaultdict(list)
    for person, unfinished in list(owed.items()):
        if person in people:
            for caption in unfinished:
                held[caption.id].add(person)
            # A pass that they were let off is theirs after all, once it follows no other.
            again = {c.id for c in unfinished if twins.asked_of(person, c) != twins.to_review(c)}
            halves[person] = [c for c in unfinished if c.id in again]
            owed[person] = [c for c in unfinished if c.id not in again]
            continue
        done.released[contents.roster.name_of(person)] = len(unfinished)
        spellings = [key for key in contents.roster.names if contents.roster.person(key) == person]
        for key in ((caption.id, key) for caption in unfinished for key in spellings):
            writer.revise(kinds.ASSIGNMENT, key, AssignmentRecord(False))
    for caption in captions:
        # Whoever has done one of a caption's two jobs is asked for the other.
        able = begun.get(caption.id, set()).intersection(people) - barred[caption.id]
        room = max(0, terms.overlap - len(held[caption.id]))
        for person in sorted(able - held[caption.id])[:room]:
            held[caption.id].add(person)
            halves[person].append(caption)
    shares = share_out(captions, people, terms, held, barred)
    new = {person: given + halves[person] for person, given in shares.items()}
    for person, given in new.items():
        for caption in given:
            writer.revise(kinds.ASSIGNMENT, (caption.id, person), twins.assignment(caption))
    return new, owed


def _done_and_skipped(
    contents: Contents, captions: list[Caption]
) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """An excluded reviewer's work is as good as skipped: someone else must do it."""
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
                (skipped if person in contents.roster.excluded else done)[caption.id].add(person)
    return done, skipped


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
