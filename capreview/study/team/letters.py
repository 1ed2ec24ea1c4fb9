"""What goes back to a reviewer: answers, rulings on their disputes, and word of new guidelines."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from msgspec import structs, to_builtins

from capreview.core.model.caption import PassKey
from capreview.core.model.identity import canonical, digest
from capreview.core.model.modes import DEFAULT_MODES
from capreview.core.words import count, listed
from capreview.store import kinds
from capreview.store.chains import chain, chains, heads, holds
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.letters import id_of, newest_letter
from capreview.store.queries import last_assignment
from capreview.store.records import LetterRecord, ReviewRecord, SentAnswer, SentRuling
from capreview.store.writer import Writer


@dataclass(frozen=True, slots=True)
class NextLetter:
    """The letter that a reviewer's next pack would hold."""

    content: LetterRecord
    news: str
    """What it tells them that the last did not, in words. Empty if there is nothing."""
    differs: bool
    """Whether it differs from the last letter, if only by what has been taken back."""


def news_in_words(answers: int, rulings: int, guidelines: bool) -> str:
    """`2 answers, 1 settled difference and changed guidelines`."""
    told = {"answer": answers, "settled difference": rulings}
    counts = [count(n, noun) for noun, n in told.items() if n]
    return listed([*counts, "changed guidelines"] if guidelines else counts)


def next_letters(
    file: StudyFile, people: Iterable[str], resend: bool = False
) -> dict[str, NextLetter]:
    """By person. Nothing is written. With `resend`, all that a letter holds counts as news."""
    contents, letters = file.contents, {}
    guidelines = contents.settings.guidelines and digest(contents.settings.guidelines)
    modes = contents.settings.modes
    modes_id = "" if modes == DEFAULT_MODES else digest(canonical(to_builtins(modes)))
    rulings = _rulings_by_person(contents) if holds(file, kinds.RULING) else {}
    for person in people:
        last = newest_letter(file, person)
        letter = LetterRecord(
            number=last.number + 1,
            guidelines=guidelines,
            answers=answers_to(contents, person),
            rulings=tuple(rulings.get(person, ())),
            notices=notices_to(contents, person),
            modes=modes_id,
        )
        told = set() if resend else {*last.answers, *last.rulings, *last.notices}
        news = news_in_words(
            len({*letter.answers, *letter.notices} - told),
            len({*letter.rulings} - told),
            _guidelines_changed(file, person, last, letter),
        )
        differs = letter != structs.replace(last, number=letter.number)
        letters[person] = NextLetter(letter, news, differs)
    return letters


def post_letter(writer: Writer, person: str, letter: NextLetter) -> None:
    """Record the letter of a pack that is being written, unless the last one will do."""
    if letter.news or letter.differs:
        writer.revise(kinds.LETTER, (person, id_of(letter.content)), letter.content)


def answers_to(contents: Contents, person: str) -> tuple[SentAnswer, ...]:
    """Every answer that this person has been given, in order of clip."""
    found = {
        SentAnswer(caption, contents.entries[caption].clip, given): None
        for (caption, _, key), given in heads(contents.file, kinds.ANSWER).items()
        if given.text and contents.roster.person(key) == person and caption in contents.entries
    }
    return tuple(sorted(found, key=lambda each: each.clip))


def notices_to(contents: Contents, person: str) -> tuple[str, ...]:
    """The text of each answer that another person was given, and that is for everyone.

    An answer about a caption that has since become this person's hidden check is held back.
    """
    found = {
        given.text
        for (caption, _, key), given in heads(contents.file, kinds.ANSWER).items()
        if given.everyone and given.text and contents.roster.person(key) != person
        if (caption, person) not in contents.checks
    }
    return tuple(sorted(found))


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


def _guidelines_changed(
    file: StudyFile, person: str, last: LetterRecord, letter: LetterRecord
) -> bool:
    """Whether the guidelines or failure modes differ from those of a person's last pack.

    Where the last letter does not say, they are new if set since that person's last assignment.
    """
    if last.number and last.guidelines != letter.guidelines:
        return True
    if last.modes:
        return last.modes != letter.modes
    revised = [each.head.number for each in chains(file, kinds.MODE)] if letter.modes else []
    if not last.number and (guidelines := chain(file, kinds.SETTING, ("guidelines",))):
        revised.append(guidelines.head.number)
    assigned = last_assignment(file, person) if revised else None
    return assigned is not None and max(revised) > assigned
