"""The lead's answers, rulings and changed guidelines, as one page to read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from capreview.core.model.modes import SEGMENTATION, Mode
from capreview.core.model.review import Outcome
from capreview.core.model.settings import Settings
from capreview.core.model.tasks import Task
from capreview.gui.widgets.changes import DiffView, diff_html
from capreview.gui.widgets.parts import ShortLabel, button, column, escaped, label, row
from capreview.gui.widgets.side_by_side import muted
from capreview.gui.widgets.theme import hex_of
from capreview.study.team.inbox import AnswerMessage, Inbox, LeadMessage, RulingMessage

AROUND_A_CHANGE = 70


class InboxPage(QFrame):
    """What is new comes first. A message whose caption is at hand has a link to it."""

    chosen = Signal(object)
    """The message whose link was clicked."""

    def __init__(self, inbox: Inbox, settings: Settings, go_on: Callable[[], object]) -> None:
        super().__init__()
        self._inbox, self._settings = inbox, settings
        self._to_do: dict[str, list[Task]] = {}
        self.text, about = DiffView(), ShortLabel("muted")
        self.text.setAccessibleName("From your lead")
        self.text.anchorClicked.connect(
            lambda link: self.chosen.emit(inbox.messages[int(link.fragment())])
        )
        about.setText(f"new: {inbox.news}" if inbox.news else "nothing new")
        self.onward = button("Go on", go_on, "primary")
        heading = row(label("From your lead", "title"), about, spacing=12)
        heading.setStretch(1, 1)
        layout = column(heading, self.text, self.onward, spacing=10)
        layout.setContentsMargins(16, 12, 14, 12)
        self.setLayout(layout)

    def refresh(self, at_hand: Container[str] = (), to_do: Sequence[Task] = ()) -> None:
        """`at_hand` is the ids of the captions that can be opened."""
        self._to_do = defaultdict(list)
        for task in to_do:
            self._to_do[task.caption.clip].append(task)
        inbox = self._inbox
        cards = [
            (message.unread, self._message(place, message, at_hand))
            for place, message in enumerate(inbox.messages)
        ]
        cards[:0] = [
            *((inbox.guidelines_unread, _mode_html(*each)) for each in inbox.changed_modes),
            *((n.unread, f"<b>To everyone</b><br>{escaped(n.text)}") for n in inbox.notices),
        ]
        if inbox.earlier_guidelines is not None:
            changes = diff_html(inbox.earlier_guidelines, self._settings.guidelines)
            cards.insert(0, (inbox.guidelines_unread, f"<b>Changed guidelines</b><br>{changes}"))
        new, earlier = (
            "".join(_card(html, unread) for unread, html in cards if unread is wanted)
            for wanted in (True, False)
        )
        between = f"<p>{muted('Earlier')}</p>" if new and earlier else ""
        self.text.show_html(new + between + earlier)

    @property
    def selected(self) -> LeadMessage | None:
        """The message whose link the keys have reached."""
        cursor = self.text.textCursor()
        link = cursor.charFormat().anchorHref() if cursor.hasSelection() else ""
        return self._inbox.messages[int(link[1:])] if link else None

    def select_link(self, onward: bool) -> None:
        """Go to the next link, or the previous. Past the last, none is selected."""
        self.text.focusNextPrevChild(onward)

    def select_none(self) -> None:
        """So that Enter goes on with the work."""
        cursor = self.text.textCursor()
        cursor.clearSelection()
        self.text.setTextCursor(cursor)

    def _message(self, place: int, message: LeadMessage, at_hand: Container[str]) -> str:
        where = f"{message.clip}, {message.which} {message.window.span if message.window else ''}"
        if message.caption and message.caption.id in at_hand:
            where = (
                f'<a href="#{place}" style="color:{hex_of("accent")}">{escaped(where.strip())}</a>'
            )
        else:
            where = muted(where.strip() + (" (not on this computer)" * (not message.caption)))
        if isinstance(message, RulingMessage):
            return f"<b>Your lead’s choice</b> &nbsp;{where}<br>{self._ruling(message)}"
        assert isinstance(message, AnswerMessage)
        asked = "You were unsure" if message.what == "unsure" else f"You {message.what}"
        asked += f" of “{message.about}”" if message.about else ""
        asked += f": {message.note}" if message.note else "."
        return f"<b>Answer</b> &nbsp;{where}<br>{muted(asked)}<br>{escaped(message.text)}"

    def _ruling(self, message: RulingMessage) -> str:
        labels = {mode.id: mode.label for mode in self._settings.modes}
        accepts, own = message.ruling.outcome is Outcome.ACCEPTED, message.own
        verdict = "It is right as the model wrote it." if accepts else "It needs a repair."
        if own == message.ruling:
            verdict = f"✓ Your review stands. {verdict}"
        elif own and own.outcome is message.ruling.outcome:
            verdict = "Your lead fixed it in another way."
        elif own:
            verdict = f"{muted('You repaired it.' if accepts else 'You accepted it.')} {verdict}"
        if any(map(message.would_steer, self._to_do.get(message.clip, ()))):
            held = "The repair is shown here once you have finished this clip."
            return f"{verdict}<br>{muted(held)}"
        lines = [verdict]
        for each in message.repairs:
            modes = ", ".join(labels.get(mode, mode) for mode in each.modes)
            changes = diff_html(each.before, each.after, AROUND_A_CHANGE)
            lines += [muted(f"{each.times} {modes}".strip()), changes]
        if message.caption is None:
            lines += [escaped(change.text) for change in message.ruling.changes if change.text]
        if message.ruling.segmentation:
            lines.append(muted(labels[SEGMENTATION]))
        return "<br>".join(lines)


def _mode_html(before: Mode | None, after: Mode) -> str:
    def words(mode: Mode) -> str:
        return f"{mode.label}: {mode.definition} {mode.example}".strip(": ")

    if before is None:
        return f"<b>New kind of mistake</b><br>{escaped(words(after))}"
    return f"<b>Changed kind of mistake</b><br>{diff_html(words(before), words(after))}"


def _card(html: str, unread: bool) -> str:
    edge = f'<td width="3" bgcolor="{hex_of("accent" if unread else "line")}"></td>'
    body = f'<td style="padding:9px 12px" bgcolor="{hex_of("field")}">{html}</td>'
    table = '<table width="100%" cellspacing="0" style="margin-bottom:8px">'
    return f"{table}<tr>{edge}{body}</tr></table>"
