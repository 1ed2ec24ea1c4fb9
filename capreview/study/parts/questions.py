"""`study.questions`: what reviewers have asked, and the lead's answers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from capreview.core.errors import Refusal
from capreview.core.words import listed, quoted
from capreview.store import kinds
from capreview.store.file import StudyFile
from capreview.store.records import AnswerRecord
from capreview.store.writer import Writer
from capreview.study.handle import StudyPart
from capreview.study.status.questions import DRAFT, ReviewerQuestion, questions
from capreview.study.team.blinding import KeptNames

__all__ = ["QuestionsPart", "ReviewerQuestion"]


LONGEST_ANSWER = 10_000


class QuestionsPart(StudyPart):
    """Reviewers' questions and the lead's answers."""

    def all(self) -> list[ReviewerQuestion]:
        """The reviewers' notes, unsure marks and skips, with the lead's answers."""
        return questions(self._file)

    def answer(self, name: str, text: str | None, everyone: bool = False) -> list[str]:
        """Answer the question with this name, and return any warnings.

        Empty text closes the question unanswered, and None opens it again. With `everyone`, the
        other reviewers get the text too, but not the question, its caption or who asked it.
        """
        file, words = self._file, (text or "").strip().encode(errors="replace").decode()
        with file.transaction():
            question = self._named(name)
            if len(words) > LONGEST_ANSWER:
                raise Refusal(
                    f"{file.path}: the answer to {question.name} has {len(words):,} characters, "
                    f"and the most is {LONGEST_ANSWER:,}. Put the rest in the guidelines."
                )
            everyone = everyone and bool(words)
            if everyone and any(question.caption.id == each for each, _ in file.contents.checks):
                raise Refusal(
                    f"{file.path}: {question.name} is about a hidden check, and an answer to "
                    f"everyone would give it away. Answer {question.reviewer} alone."
                )
            content = AnswerRecord(
                question.name,
                question.which,
                question.kind,
                question.asked,
                text is not None,
                words,
                everyone,
            )
            writer = Writer(file)
            for key in question.keys:
                writer.revise(kinds.ANSWER, key, content)
            self.keep_drafts({question.name: ""})
            return list(_hazards(file, question, words, everyone)) if words else []

    def keep_drafts(self, drafts: Mapping[str, str]) -> None:
        """Store half-typed answers, by question. They stay in this file."""
        with self._file.transaction():
            for name, text in drafts.items():
                self._file.set_local(DRAFT + name, text)

    def _named(self, name: str) -> ReviewerQuestion:
        file = self._file
        if file.pack_reviewer:
            raise Refusal(f"{file.path}: this is the work on a pack. Answer in the lead's study.")
        found = [each for each in self.all() if each.name == name.strip().lower()]
        if len(found) != 1:
            raise Refusal(
                f"{file.path}: {quoted(name)} names no one question. Copy a name like 3fa85f64 "
                "from `capreview questions`."
            )
        return found[0]


def _hazards(
    file: StudyFile, question: ReviewerQuestion, words: str, everyone: bool
) -> Iterator[str]:
    names, person = KeptNames(file), file.contents.roster.person_named(question.reviewer)
    colleagues = names.colleagues_in(words, "" if everyone else person)
    if named := [each.who for each in (*names.models_in(words), *colleagues)]:
        yield (
            f"The answer names {listed(named)}. Reword it: no pack is written with a name unless "
            "you allow that."
        )
    if (question.caption.id, person) in file.contents.checks:
        yield (
            "This caption is a hidden check. Once your answer is sent, it is left out of "
            f"{question.reviewer}'s checks caught."
        )
