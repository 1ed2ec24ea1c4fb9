"""What the lead has told a reviewer, on the reviewer's own computer."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from capreview.core.errors import BadValue, Refusal
from capreview.core.model.caption import Caption, Pass, Window, joined
from capreview.core.model.identity import digest, reviewer_key
from capreview.core.model.modes import Mode
from capreview.core.model.repairs import Repair, repairs_in
from capreview.core.model.review import Review, check_sources
from capreview.core.model.tasks import Task, natural
from capreview.store import kinds
from capreview.store.chains import chain
from capreview.store.file import StudyFile
from capreview.store.letters import (
    EARLIER_GUIDELINES,
    GUIDELINES_UNREAD,
    earlier_modes,
    id_of,
    newest_letter,
    note_read_news,
)
from capreview.store.records import LetterRecord, SentAnswer, SentRuling
from capreview.study.status.questions import time_of, what_was_done, windows_meant
from capreview.study.team.letters import answers_to, news_in_words, notices_to


@dataclass(frozen=True, slots=True)
class LeadMessage:
    """An answer or a ruling."""

    id: str
    unread: bool
    clip: str
    which: Pass
    caption: Caption | None
    """None where the pack that held it was opened on another computer."""
    time: int
    window: Window | None
    """The first that it is about."""


@dataclass(frozen=True, slots=True)
class AnswerMessage(LeadMessage):
    """What the reviewer asked, and what the lead said."""

    what: str
    about: str
    note: str
    text: str


@dataclass(frozen=True, slots=True)
class Notice:
    """An answer that the lead gave someone else, and meant for everyone."""

    id: str
    unread: bool
    text: str


@dataclass(frozen=True, slots=True)
class RulingMessage(LeadMessage):
    """How a pass was settled, and how the reviewer has it."""

    ruling: Review
    repairs: list[Repair]
    own: Review | None

    def would_steer(self, task: Task) -> bool:
        """Whether its repair gives away a pass of its caption, or one with the same words."""
        if not self.repairs or self.own == self.ruling:
            return False
        if self.caption and task.caption.id == self.caption.id:
            return True
        text = joined(task.caption.originals(task.which)).text
        wrong = (fix.before for repair in self.repairs for fix in repair.fixes)
        return any(len(words) > 2 and words in text for words in wrong)


@dataclass(frozen=True, slots=True)
class Inbox:
    """The messages as they were on opening. `unread` stays so, to show which ones are new."""

    _file: StudyFile
    _reviewer: str
    messages: list[LeadMessage]
    earlier_guidelines: str | None
    """What the guidelines were, if a pack has changed them."""
    guidelines_unread: bool
    changed_modes: list[tuple[Mode | None, Mode]]
    """Each failure mode that a pack has changed, as it was and as it is. A new one was None."""
    notices: list[Notice]

    @property
    def news(self) -> str:
        """What is unread, in words. Empty if nothing is."""
        unread = [type(message) for message in self.messages if message.unread]
        answers = unread.count(AnswerMessage) + sum(each.unread for each in self.notices)
        return news_in_words(answers, unread.count(RulingMessage), self.guidelines_unread)

    def mark_read(self) -> None:
        """If the study cannot be written just now, the news is only shown once more."""
        with suppress(Refusal), self._file.without_waiting(), self._file.transaction():
            shown = [each.id for each in self.messages] + [each.id for each in self.notices]
            self._file.set_local(_read_by(self._reviewer), " ".join(shown))
            note_read_news(self._file, self._reviewer)


def inbox_of(file: StudyFile, reviewer: str) -> Inbox | None:
    """From the newest letter; or for one who reviews in the lead's own study, their answers."""
    contents = file.contents
    person = contents.roster.person_named(reviewer)
    if file.pack_reviewer:
        letter = newest_letter(file, person)
    else:
        letter = LetterRecord(
            answers=answers_to(contents, person), notices=notices_to(contents, person)
        )
    read = set((file.local(_read_by(reviewer)) or "").split())
    messages = [
        *(_answer(file, each, read) for each in letter.answers),
        *filter(None, (_ruling(file, each, read, person) for each in letter.rulings)),
    ]
    messages.sort(key=lambda m: (not m.unread, isinstance(m, RulingMessage), natural(m.clip)))
    earlier = file.local(EARLIER_GUIDELINES)
    if earlier == contents.settings.guidelines:
        earlier = None
    known = {mode.id: mode for mode in earlier_modes(file) or contents.settings.modes}
    modes = [(known.get(m.id), m) for m in contents.settings.modes if m != known.get(m.id)]
    notices = [Notice(digest(text), digest(text) not in read, text) for text in letter.notices]
    changed = earlier is not None or bool(modes)
    if not (messages or notices or changed):
        return None
    unread = changed and bool(file.local(GUIDELINES_UNREAD))
    return Inbox(file, reviewer, messages, earlier, unread, modes, notices)


def _read_by(reviewer: str) -> str:
    return f"read {reviewer_key(reviewer)}"


def _answer(file: StudyFile, sent: SentAnswer, read: set[str]) -> LeadMessage:
    given, caption = sent.answer, file.contents.captions.get(sent.caption)
    windows = windows_meant(caption, given.which, given.asked) if caption else ()
    return AnswerMessage(
        id=id_of(sent),
        unread=id_of(sent) not in read,
        clip=sent.clip,
        which=given.which,
        caption=caption,
        time=time_of(given.asked, windows),
        window=windows[0] if windows else None,
        what=what_was_done(given.kind, given.asked),
        about=given.asked.about,
        note=given.asked.note,
        text=given.text,
    )


def _ruling(file: StudyFile, sent: SentRuling, read: set[str], person: str) -> LeadMessage | None:
    """None while the pass is to do here, as it is if they have taken their verdict back."""
    contents, ruling = file.contents, sent.ruling.review
    caption, own, repairs = contents.captions.get(sent.caption), None, []
    if caption:
        saved = chain(file, kinds.REVIEW, (caption.id, sent.which, person))
        own = saved.head.content.review if saved else None
        if own is None or not own.has_verdict:
            return None
        with suppress(BadValue):
            for change in ruling.changes:
                check_sources(change, caption.originals(sent.which))
            repairs = repairs_in(caption.originals(sent.which), ruling)
    window = (repairs[0].originals or repairs[0].results)[0] if repairs else None
    return RulingMessage(
        id=id_of(sent),
        unread=id_of(sent) not in read,
        clip=sent.clip,
        which=sent.which,
        caption=caption,
        time=max(0, window.start) if window else 0,
        window=window,
        ruling=ruling,
        repairs=repairs,
        own=own,
    )
