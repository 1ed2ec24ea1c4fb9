"""`study.questions`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from capreview.store.letters import has_news
from capreview.study.handle import Part

if TYPE_CHECKING:
    from capreview.study.team.inbox import Inbox
    from capreview.study.team.questions import ReviewerQuestion


class QuestionsPart(Part):
    """Reviewers' questions and the lead's answers."""

    def all(self) -> list[ReviewerQuestion]:
        """The reviewers' notes, unsure marks and skips, with the lead's answers."""
        from capreview.study.team.questions import questions

        return questions(self._file)

    def answer(self, question: str, text: str | None) -> list[str]:
        """Empty text closes a question unanswered, and None opens it again. Returns warnings."""
        from capreview.study.team.answering import answer

        with self._file.transaction():
            return answer(self._file, question, text)

    def keep_drafts(self, drafts: Mapping[str, str]) -> None:
        """Store half-typed answers, by question. They stay in this file."""
        from capreview.study.team.answering import keep_drafts

        with self._file.transaction():
            keep_drafts(self._file, drafts)

    def inbox(self, reviewer: str) -> Inbox | None:
        """What the lead has told a reviewer, if anything."""
        if not has_news(self._file):
            return None
        from capreview.study.team.inbox import inbox_of

        return inbox_of(self._file, reviewer)
