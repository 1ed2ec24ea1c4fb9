"""What in a study needs its lead's attention."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from capreview.core.commands import command_line
from capreview.core.errors import Refusal
from capreview.core.model.review import Outcome
from capreview.core.words import count, quoted
from capreview.media.files import fingerprint
from capreview.store import kinds
from capreview.store.chains import chain, chains, forked_chains
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.store.queries import ReviewMark, captions_marked, review_saves, saves_can_differ
from capreview.store.reviewer_quality.evidence import Observation
from capreview.study.status.progress import unsaved_in

MOST_LISTED = 12


@dataclass(frozen=True, slots=True)
class AttentionItem:
    """One thing for the lead to look at."""

    kind: str
    """One of those that docs/team.md lists."""
    text: str
    caption: str | None = None
    reviewer: str | None = None
    evidence: tuple[Observation, ...] = ()
    captions: tuple[str, ...] = ()
    """The ids of the captions that the evidence puts in doubt."""


def needing_attention(file: StudyFile) -> list[AttentionItem]:
    """Everything that the lead should look at, kind by kind."""
    contents = file.contents
    return [
        *([] if file.pack_reviewer else about_reviewers(contents)),
        *(AttentionItem("unsaved", str(e), e.caption.id, e.reviewer) for e in unsaved_in(file)),
        *_forks(contents),
        *_machines_and_cuts(contents),
        *_unanswered(contents),
        *_stale_rulings(contents),
        *([] if file.pack_reviewer else _blind(contents)),
    ]


def about_reviewers(contents: Contents) -> Iterator[AttentionItem]:
    """Reviewers who look careless or out of step, and disagreements that single nobody out."""
    for each in contents.quality.troubles():
        kind = "reviewer" if each.reviewer else "disagreement"
        text = each.text
        if each.reviewer and each.reviewer in contents.set_aside:
            text += (
                " They are set aside: their work is not counted, and is handed out again. "
                f"To count it, use `amend --include {command_line(each.reviewer)}`."
            )
        yield AttentionItem(kind, text, None, each.reviewer, each.evidence, each.captions)


def attention_lines(found: list[AttentionItem]) -> Iterator[str]:
    """The texts of the first few items of each kind, and a count of the rest."""
    met: Counter[str] = Counter()
    for concern in found:
        met[concern.kind] += 1
        if met[concern.kind] <= MOST_LISTED:
            yield concern.text
    if rest := sum(max(0, number - MOST_LISTED) for number in met.values()):
        yield f"And {rest:,} more, which --json lists."


def replaced_clips(contents: Contents) -> dict[str, Path]:
    """The linked files that now hold other footage than the study has on record."""
    found = {}
    for clip, path in sorted(present_links(contents.file).items()):
        with suppress(Refusal):
            if clip in contents.footage and fingerprint(path) != contents.footage[clip].fingerprint:
                found[clip] = path
    return {clip: found[clip] for clip in contents.clips if clip in found}


def _named(contents: Contents, caption: str) -> str:
    entry = contents.entries[caption]
    return f"{quoted(entry.clip)} by {quoted(entry.model) if entry.model else 'an unnamed model'}"


def _forks(contents: Contents) -> Iterator[AttentionItem]:
    for kind, each in forked_chains(contents.file):
        key = each.key
        if kind is kinds.FOOTAGE:
            yield AttentionItem(
                "cut", f"The inputs had different cuts of the clip {quoted(key[0])}."
            )
        elif not kind.about_a_caption and kind is not kinds.REVIEWER:
            what = f"the {kind.name} {quoted(', '.join(key))}"
            yield AttentionItem(
                "fork", f"Forked: {what} was set in two places. Set it again to choose."
            )
        elif kind.about_a_caption and key[0] in contents.live:
            name = contents.roster.name_of(key[2]) if kind is kinds.REVIEW else None
            what = f"{name}'s {key[1]} review" if name else f"the {kind.name}"
            text = f"Forked: {what} of {_named(contents, key[0])} was saved in two places."
            yield AttentionItem("fork", f"{text} Both are kept, and one stands.", key[0], name)


def _machines_and_cuts(contents: Contents) -> Iterator[AttentionItem]:
    file, roster = contents.file, contents.roster
    cuts = {clip: footage.fingerprint for clip, footage in contents.footage.items()}
    replaced = replaced_clips(contents)
    for clip, path in replaced.items():
        text = f"{path} is not the file that the study had for the clip {quoted(clip)}."
        yield AttentionItem(
            "cut", f"{text} Put the first one back, or relink to go on with this one."
        )
    saves: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    revisions: dict[str, int] = defaultdict(int)
    other_cut: dict[tuple[str, str], set[str]] = defaultdict(set)
    last = None
    told = review_saves(file) if saves_can_differ(file) else ()
    for identity, (caption, which, key), machine, cut in told:
        revisions[key] += identity != last
        saves[key][machine] += 1
        last, entry = identity, cut and contents.live.get(caption)
        # While record and file differ, every review is of other footage than one of the two.
        if entry and (cuts.get(entry.clip, cut) != cut or entry.clip in replaced):
            own = chain(file, kinds.REVIEW, (caption, which, key))
            if own and own.head.id == identity:
                other_cut[roster.name_of(key), entry.clip].add(caption)
    for key, machines in sorted(saves.items()):
        # One file imported on two computers is no sign of two people.
        if len(machines) > 1 and max(machines.values()) < revisions[key]:
            name = roster.names.get(key, key)
            text = f"The name {quoted(name)} was used on {len(machines)} installations."
            yield AttentionItem("installations", f"{text} Check that it is one person.", None, name)
    for (name, clip), captions in sorted(other_cut.items()):
        text = f"{name} reviewed {count(len(captions), 'caption')} on a different cut of the clip"
        yield AttentionItem("cut", f"{text} {quoted(clip)}.", min(captions), name)


def _unanswered(contents: Contents) -> Iterator[AttentionItem]:
    if asked := [*_skips(contents), *_doubts(contents)]:
        from capreview.study.status.questions import dealt_with

        done = dealt_with(contents)
        yield from (each for each in asked if (each.caption, each.reviewer) not in done)


def _skips(contents: Contents) -> Iterator[AttentionItem]:
    for caption in captions_marked(contents.file, ReviewMark.SKIP):
        notes = {
            (contents.roster.name_of(each.key[2]), content.note or "")
            for each in chains(contents.file, kinds.REVIEW, caption)
            if (content := each.head.content).outcome is Outcome.SKIPPED
            and caption in contents.live
        }
        for name, note in sorted(notes):
            why = f": {quoted(note, most=300)}" if note else ", with no note."
            yield AttentionItem(
                "skip", f"{name} skipped {_named(contents, caption)}{why}", caption, name
            )


def _doubts(contents: Contents) -> Iterator[AttentionItem]:
    """A window skipped in a pass that was saved with its other repairs is a skip too."""
    unsure = captions_marked(contents.file, ReviewMark.UNSURE)
    for caption in (each for each in unsure if each in contents.live):
        for each in chains(contents.file, kinds.REVIEW, caption):
            name, review = contents.roster.name_of(each.key[2]), each.head.content.review
            for doubt in review.unsure:
                if review.has_verdict or not doubt.skipped:
                    text = f"{name}, on the {each.key[1]} of {_named(contents, caption)}: {doubt}"
                    yield AttentionItem("skip" if doubt.skipped else "unsure", text, caption, name)


def _stale_rulings(contents: Contents) -> Iterator[AttentionItem]:
    for caption, which in contents.stale_rulings:
        text = f"A review came after your choice for the {which} of {_named(contents, caption)}."
        yield AttentionItem("stale_ruling", f"{text} It stands until you rule again.", caption)


def _blind(contents: Contents) -> Iterator[AttentionItem]:
    blind = sum(entry.model is None for entry in contents.live.values())
    if blind:
        text = f"No model is named for {count(blind, 'caption')}."
        yield AttentionItem("blind", f"{text} Merge the lead's study to bring the names back.")
