"""What reviewers have asked their lead: notes, unsure marks and skips, as one list."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from capreview.core.model.caption import Caption, Pass, Window
from capreview.core.model.clock import seconds
from capreview.core.model.identity import canonical, digest
from capreview.core.model.review import Outcome, Review
from capreview.core.model.tasks import natural
from capreview.core.words import listed
from capreview.store import kinds
from capreview.store.chains import Revision, chains, heads
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.holdings import ReviewChain
from capreview.store.letters import newest_letter
from capreview.store.queries import ReviewMark, captions_marked
from capreview.store.records import DoubtRecord, ReviewRecord, SentAnswer

DRAFT = "answer draft "
_SHORT_ID = 8
Asked = tuple[str, DoubtRecord]
"""A question's kind, and its words."""


class QuestionState(StrEnum):
    """How far a question has come."""

    OPEN = "open"
    ANSWERED = "answered"
    """The answer waits for the next pack."""
    SENT = "sent"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class ReviewerQuestion:
    """One note, unsure mark or skip."""

    name: str
    """What it is called on the command line."""
    keys: tuple[kinds.Key, ...]
    """Where its answer is kept. A skip of a whole caption has a key for each pass."""
    caption: Caption
    which: Pass
    reviewer: str
    kind: str
    """`note`, `unsure` or `skip`."""
    asked: DoubtRecord
    review: Review | None
    """The review that asks it. None once the reviewer has taken an answered question off."""
    state: QuestionState
    answer: str
    draft: str
    everyone: bool = False
    """Whether the other reviewers are told the answer too."""

    @property
    def time(self) -> int:
        """The time of the frame that the question is about."""
        return time_of(self.asked, self.windows)

    @property
    def windows(self) -> tuple[Window, ...]:
        """The part of the caption that it is about."""
        return windows_meant(self.caption, self.which, self.asked)

    @property
    def span(self) -> tuple[int, int] | None:
        """The footage that it is about. None is the whole clip."""
        times = [time for window in self.windows for time in (window.start, window.end)]
        return (min(times), max(times)) if any(times) else None

    @property
    def what(self) -> str:
        """What the reviewer did, in a few words."""
        return what_was_done(self.kind, self.asked)

    def with_answer(self, text: str | None, everyone: bool) -> ReviewerQuestion:
        """The question as it will be once `study.questions.answer` has been given this text."""
        closed = QuestionState.ANSWERED if text else QuestionState.DISMISSED
        state = QuestionState.OPEN if text is None else closed
        answer = (text or "").strip()
        return replace(self, state=state, answer=answer, draft="", everyone=everyone and bool(text))

    def record(self) -> dict[str, object]:
        """For JSON."""
        return {
            "question": self.name,
            "kind": self.kind,
            "state": self.state,
            "reviewer": self.reviewer,
            "clip": self.caption.clip,
            "model": self.caption.model,
            "caption": self.caption.id,
            "pass": self.which,
            "at": seconds(self.time),
            "about": self.asked.about,
            "skipped": list(self.asked.skipped),
            "note": self.asked.note,
            "answer": self.answer or None,
            "everyone": self.everyone,
        }


def windows_meant(caption: Caption, which: Pass, asked: DoubtRecord) -> tuple[Window, ...]:
    """The windows skipped; else those with the words or the playhead; else the whole pass."""
    every = caption.originals(which)
    skipped = tuple(window for place, window in enumerate(every) if place in asked.skipped)
    worded = tuple(window for window in every if asked.about and asked.about in window.text)
    timed = tuple(
        w for w in worded or every if asked.at is not None and w.start <= asked.at < w.end
    )
    return skipped or timed or worded or every


def time_of(asked: DoubtRecord, windows: tuple[Window, ...]) -> int:
    """Where the reviewer's playhead was, or else where these windows begin."""
    return max(0, asked.at if asked.at is not None else windows[0].start if windows else 0)


def what_was_done(kind: str, asked: DoubtRecord) -> str:
    """`unsure`, `left a note`, `skipped` or `skipped window 2`."""
    if asked.skipped:
        numbers = listed([str(place + 1) for place in asked.skipped])
        return f"skipped {'windows' if len(asked.skipped) > 1 else 'window'} {numbers}"
    return {"skip": "skipped", "note": "left a note"}.get(kind, kind)


def questions(file: StudyFile) -> list[ReviewerQuestion]:
    """Every question: the open ones first, then by clip and time. An answered one stays listed."""
    contents, roster = file.contents, file.contents.roster
    answers = {key: each for key, each in heads(file, kinds.ANSWER).items() if each.closed}
    sent = {
        (person, each)
        for person in {roster.person(key[2]) for key in answers}
        for each in newest_letter(file, person).answers
    }
    drafts = file.locals_under(DRAFT)
    under: dict[str, list[kinds.Key]] = defaultdict(list)
    for key, given in answers.items():
        under[given.question].append(key)

    def made(
        keys: tuple[kinds.Key, ...], which: Pass, asked: Asked, review: Review | None
    ) -> ReviewerQuestion:
        caption, person = contents.read_caption(keys[0][0]), roster.person(keys[0][2])
        name, state, text = digest(canonical(keys))[:_SHORT_ID], QuestionState.OPEN, ""
        if all(key in answers for key in keys):
            given = answers[keys[0]]
            name, state, text = given.question, QuestionState.ANSWERED, given.text
            keys = tuple(dict.fromkeys([*keys, *under[name]]))
            if not text:
                state = QuestionState.DISMISSED
            elif (person, SentAnswer(caption.id, caption.clip, given)) in sent:
                state = QuestionState.SENT
        who, draft = roster.name_of(person), drafts.get(name, "")
        everyone = bool(text) and answers[keys[0]].everyone
        return ReviewerQuestion(
            name, keys, caption, which, who, *asked, review, state, text, draft, everyone
        )

    found = [made(*each) for each in _standing(contents)]
    shown = {each.name for each in found}
    for name, keys in under.items():
        given = answers[keys[0]]
        if given.text and name not in shown and keys[0][0] in contents.live:
            found.append(made(tuple(keys), given.which, (given.kind, given.asked), None))
    order = list(QuestionState)
    return sorted(
        found, key=lambda q: (order.index(q.state), natural(q.caption.clip), q.time, q.keys)
    )


def dealt_with(contents: Contents) -> set[tuple[str, str]]:
    """Each caption and reviewer's name whose questions the lead has all answered or dismissed."""
    closed = {key for key, each in heads(contents.file, kinds.ANSWER).items() if each.closed}
    found: dict[tuple[str, str], bool] = {}
    for keys, *_ in _standing(contents) if closed else ():
        asker = keys[0][0], contents.roster.name_of(keys[0][2])
        found[asker] = found.get(asker, True) and closed.issuperset(keys)
    return {asker for asker, done in found.items() if done}


def _standing(contents: Contents) -> Iterator[tuple[tuple[kinds.Key, ...], Pass, Asked, Review]]:
    """What each reviewer's latest reviews ask."""
    asking = captions_marked(contents.file, *ReviewMark)
    for caption in (each for each in asking if each in contents.live):
        askers: dict[tuple[str, Asked, str], list[ReviewChain]] = defaultdict(list)
        for each in chains(contents.file, kinds.REVIEW, caption):
            for asked in _asked_in(each.head.content):
                whole_caption = asked[0] == "skip" and not asked[1].skipped
                askers[each.key[2], asked, "" if whole_caption else each.key[1]].append(each)
        for (reviewer, asked, _), own in askers.items():
            keys = tuple((caption, _identity(each, asked), reviewer) for each in own)
            yield keys, Pass(own[0].key[1]), asked, own[0].head.content.review


def _asked_in(review: ReviewRecord) -> list[Asked]:
    if review.outcome is Outcome.WITHDRAWN:
        return []
    found = [("skip" if doubt.skipped else "unsure", doubt) for doubt in review.unsure or ()]
    note = DoubtRecord(review.note or "")
    if review.outcome is not Outcome.SKIPPED:
        found += [("note", note)] if note.note.strip() else []
    else:
        # A pass that is skipped for its windows' sake only repeats their notes.
        parts = [doubt.note for _, doubt in found if doubt.skipped]
        if not parts or note.note not in ("", " ".join(filter(None, parts))):
            found.append(("skip", note))
    return list(dict.fromkeys(found))


def _identity(chain: ReviewChain, asked: Asked) -> str:
    """A question's id, from the revision since which it has been asked without a break.

    So it stays answered while the review is mended around it, and asked afresh it is new.
    """
    asking = {each.id: each for each in chain.revisions if asked in _asked_in(each.content)}
    first: Revision[ReviewRecord] = chain.head
    while earlier := [asking[parent] for parent in first.parents if parent in asking]:
        first = earlier[0]
    kind, doubt = asked
    return digest(canonical([first.id, kind, doubt.note, doubt.about, doubt.at, doubt.skipped]))
