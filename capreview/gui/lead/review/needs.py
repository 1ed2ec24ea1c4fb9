"""The card of what only the lead can do: questions, differences and reviewers in doubt."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from capreview.core.words import count, listed
from capreview.gui.lead import work
from capreview.gui.lead.step import LeadContext
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.waiting import change
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.gui.widgets.parts import (
    STRETCH,
    button,
    column,
    escaped,
    framed,
    label,
    row,
    scrolling,
    yielding,
)
from capreview.gui.widgets.window_words import without_commands
from capreview.study.parts.status import AttentionItem, StudySummary
from capreview.study.parts.team import Amendment

MOST_NEEDS, MOST_IN_A_LIST = 12, 500
_COUNTED = ("skip", "unsure", "stale_ruling")
"""The kinds of attention item that are among the questions or the differences."""


class Need(NamedTuple):
    """One line, and what each of its buttons does."""

    text: str
    buttons: dict[str, Callable[[], object]]


class NeedsCard(QFrame):
    """A line for each thing, with the button that deals with it."""

    wants_caption = Signal(str)
    wants_evidence = Signal(object)
    """The attention item about a reviewer whose captions are to be shown."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._lead = lead
        self._area = scrolling(QWidget())
        self._questions = button("All questions", partial(lead.turn_to, "Questions"), "quiet")
        layout = column(row(label("Needs you", "step"), STRETCH, self._questions), self._area)
        layout.setContentsMargins(18, 12, 12, 10)
        self.setLayout(layout)
        self._questions.hide()

    def show_summary(self, seen: StudySummary) -> None:
        needs = list(self._needs(seen))
        if rest := needs[MOST_NEEDS:]:
            more = Need(f"And {len(rest):,} more.", {"Read": partial(self._read, rest)})
            needs = [*needs[:MOST_NEEDS], more]
        lines = list(map(self._line, needs)) or [label("Nothing just now.", "muted")]
        self._area.setWidget(framed(column(*lines, STRETCH, spacing=10)))
        self._questions.setVisible(bool(seen.status.reviewers))

    def _line(self, need: Need) -> QWidget:
        text, attempt = label(without_commands(need.text), wrap=True), self._lead.shell.attempt
        yielding(text)
        buttons = [
            button(words, partial(attempt, act), "tool", focus=True)
            for words, act in need.buttons.items()
        ]
        side = column(*buttons, spacing=4)
        line = row(text, side, 4)
        line.setStretch(0, 1)
        line.setAlignment(side, Qt.AlignmentFlag.AlignTop)
        return framed(line)

    def _needs(self, seen: StudySummary) -> Iterator[Need]:
        run = self._lead.shell.run
        if askers := seen.askers:
            text = f"{count(len(askers), 'question')} from {listed(sorted(set(askers)), most=3)}."
            yield Need(text, {"Answer": partial(run, "questions")})
        if differences := seen.status.to_settle:
            text = f"{count(differences, 'difference')} between reviewers."
            yield Need(text, {"Settle": partial(run, "adjudicate")})
        if missing := seen.missing_clips:
            text = f"No file is linked for {count(len(missing), 'clip')}: {listed(missing, 3)}."
            yield Need(text, {"Find": partial(run, "link_clips")})
        for concern in seen.attention:
            if concern.kind not in _COUNTED:
                yield Need(concern.text, dict(self._buttons(concern, seen)))

    def _buttons(
        self, concern: AttentionItem, seen: StudySummary
    ) -> Iterator[tuple[str, Callable[[], object]]]:
        if concern.captions:
            yield "Look", partial(self.wants_evidence.emit, concern)
        elif concern.caption:
            yield "Look", partial(self.wants_caption.emit, concern.caption)
        own = seen.status.reviewers.get(concern.reviewer or "")
        if concern.kind == "reviewer" and own and own.set_aside:
            yield "Include", partial(self._include, concern.reviewer or "")

    def _include(self, name: str) -> None:
        job = in_process(self._lead.study, work.amend, Amendment.INCLUDE_REVIEWER, [name])
        change(self, job, self._lead.shell.footer.tell, title="Saving")

    def _read(self, needs: list[Need]) -> None:
        texts = [without_commands(need.text) for need in needs[:MOST_IN_A_LIST]]
        texts += [f"And {len(rest):,} more."] if (rest := needs[MOST_IN_A_LIST:]) else []
        page = "".join(f"<p>{escaped(text)}</p>" for text in texts)
        open_dialog(PageDialog(self._lead.shell, "Needs you", page))
