"""What goes back to a reviewer: answers, rulings on their disputes, and word of new guidelines."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from capreview.disk.names import safe_name, unused_path
from capreview.disk.whole import written_whole
from capreview.errors import Refusal
from capreview.model.caption import PassKey
from capreview.model.identity import digest
from capreview.store import kinds
from capreview.store.bundle.choosing import for_a_pack
from capreview.store.bundle.reading import ENDING
from capreview.store.bundle.writing import write_bundle
from capreview.store.chains import chain, chains, heads, holds
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.letters import id_of, newest_letter
from capreview.store.records import LetterRecord, ReviewRecord, SentAnswer, SentRuling
from capreview.store.writer import Writer
from capreview.study.team.blinding import KeptNames
from capreview.words import count, listed, quoted


@dataclass(frozen=True, slots=True)
class Posted:
    """What a reviewer's next pack will tell them that the last did not."""

    news: str = ""
    """In words. Empty if there is nothing."""
    warnings: list[str] = field(default_factory=list)


def news_in_words(answers: int, rulings: int, guidelines: bool) -> str:
    """`2 answers, 1 ruling and changed guidelines`."""
    counts = [count(n, noun) for n, noun in ((answers, "answer"), (rulings, "ruling")) if n]
    return listed([*counts, *["changed guidelines"] * guidelines])


def post_letters(
    file: StudyFile, with_work: dict[str, bool], resend: bool = False
) -> dict[str, Posted]:
    """Record a letter for each of these people who has news, or gets a pack of work anyway.

    Call inside a transaction. With `resend`, all that a letter holds counts as news.
    """
    contents, posted, letters = file.contents, {}, {}
    guidelines = contents.settings.guidelines and digest(contents.settings.guidelines)
    rulings = _rulings_by_person(contents) if holds(file, kinds.RULING) else {}
    for person, has_work in with_work.items():
        last = newest_letter(file, person)
        letter = LetterRecord(
            last.number + 1, guidelines, answers_to(contents, person), (*rulings.get(person, ()),)
        )
        told = set() if resend else {*last.answers, *last.rulings}
        news = news_in_words(
            len({*letter.answers} - told),
            len({*letter.rulings} - told),
            last.guidelines != guidelines if last.number else _guidelines_are_newer(file, person),
        )
        hazards = _hazards(file, letter, contents.roster.name_of(person), has_work)
        posted[person] = Posted(news, list(hazards) if news or has_work else [])
        if news or (has_work and letter != structs.replace(last, number=letter.number)):
            letters[person] = letter
    writer = Writer(file)
    for person, letter in letters.items():
        writer.revise(kinds.LETTER, (person, id_of(letter)), letter)
    return posted


def write_news_pack(file: StudyFile, person: str, scratch: Path) -> None:
    """A pack with the newest letter and the settings, and no caption or clip."""
    name = file.contents.roster.name_of(person)
    write_bundle(scratch, file.study_id, (), for_a_pack(file, person, (), ()), pack_for=name)


def send_news(file: StudyFile, folder: Path) -> tuple[dict[str, Path], list[str]]:
    """Returns each pack by its reviewer's name, and any warnings. No work changes hands."""
    if file.pack_reviewer:
        raise Refusal(f"{file.path}: this is the work on a pack. Use the lead's study.")
    written, warnings = {}, []
    # The packs get their names only once the letters are on disk.
    with ExitStack() as packs, file.transaction():
        roster = file.contents.roster
        people = sorted({*map(roster.person, roster.names)} - roster.excluded)
        for person, posted in post_letters(file, dict.fromkeys(people, False)).items():
            if posted.news:
                name = roster.name_of(person)
                written[name] = unused_path(folder, f"{safe_name(name)}-answers", ENDING)
                write_news_pack(file, person, packs.enter_context(written_whole(written[name])))
                warnings += posted.warnings
    return written, warnings


def answers_to(contents: Contents, person: str) -> tuple[SentAnswer, ...]:
    """Every answer that this person has been given, in order of clip."""
    found = {
        SentAnswer(caption, contents.entries[caption].clip, given): None
        for (caption, _, key), given in heads(contents.file, kinds.ANSWER).items()
        if given.text and contents.roster.person(key) == person and caption in contents.entries
    }
    return tuple(sorted(found, key=lambda each: each.clip))


def _rulings_by_person(contents: Contents) -> dict[str, list[SentRuling]]:
    """A ruling goes to those whose verdicts it weighed, where they or it differed."""
    found: dict[str, list[SentRuling]] = {}
    checks = {caption for caption, _ in contents.checks}
    for key, stands in sorted(contents.own_standings.items()):
        ruling, (caption, which) = stands.counted, key
        if not checks.isdisjoint(contents.twins.sets.get(key, [caption])):
            continue  # The answer to a hidden check never leaves the study.
        if not ruling.is_ruling or all(each.review == ruling.review for each in stands.verdicts):
            continue
        bare = ReviewRecord.of(replace(ruling.review, note="", unsure=()))
        weighed = _weighed(contents, key)
        for saved in stands.verdicts:
            person = contents.roster.person_named(saved.reviewer)
            if (
                person in weighed
                and saved.reviewer != ruling.reviewer
                and not _owes_its_twin(contents, person, key)
            ):
                sent = SentRuling(caption, contents.live[caption].clip, which, bare)
                found.setdefault(person, []).append(sent)
    return found


def _weighed(contents: Contents, key: PassKey) -> set[str]:
    """The people whose reviews of a pass the lead had seen, on ruling."""
    ruling = chain(contents.file, kinds.RULING, key)
    saw = ruling.head.content.saw if ruling else ()
    return {
        contents.roster.person(each.key[2])
        for each in chains(contents.file, kinds.REVIEW, key[0])
        if each.key[1] == key[1]
        and (not isinstance(saw, tuple) or any(revision.id in saw for revision in each.revisions))
    }


def _owes_its_twin(contents: Contents, person: str, key: PassKey) -> bool:
    """Whether they have yet to review an identical pass, to which the ruling is the answer."""
    name, which = contents.roster.name_of(person), key[1]
    return any(
        twin in contents.assignments.get(person, ())
        and which in contents.twins.asked_of(person, contents.captions[twin])
        and not any(
            saved.reviewer == name and saved.review.has_verdict
            for saved in contents.latest.get((twin, which), ())
        )
        for twin in contents.twins.sets.get(key, ())
    )


def _guidelines_are_newer(file: StudyFile, person: str) -> bool:
    """For someone with no letter yet: whether they were set since that person's last assignment."""
    guidelines = chain(file, kinds.SETTING, ("guidelines",))
    assigned = guidelines and file.value(
        "SELECT max(number) FROM revisions WHERE kind = ? AND json_extract(key, '$[1]') = ?",
        [kinds.ASSIGNMENT.name, person],
    )
    return bool(guidelines and assigned and guidelines.head.number > assigned)


def _hazards(file: StudyFile, letter: LetterRecord, name: str, has_work: bool) -> Iterator[str]:
    kept = KeptNames(file, name)
    for each in letter.answers:
        if named := kept.found_in(each.answer.text):
            yield f"The pack for {name} names {named}, in your answer on {quoted(each.clip)}."
    changes = (change for each in letter.rulings for change in each.ruling.changes or ())
    if named := kept.found_in("\n".join(change.text or "" for change in changes), whole=True):
        yield f"The pack for {name} names {named}, in a ruling."
    # Handing out work warns of a model in the guidelines once, for all its packs.
    if named := kept.found_in(file.contents.settings.guidelines, models=not has_work):
        yield f"The pack for {name} names {named}, in the guidelines."
