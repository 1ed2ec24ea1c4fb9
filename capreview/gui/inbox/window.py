"""The lead's news where there is no desk to show it: before checklists, or with no work at hand."""

from __future__ import annotations

from functools import partial

from capreview.core.model.tasks import tasks_for
from capreview.gui.inbox.page import InboxPage
from capreview.gui.preferences import Preferences
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import STRETCH, column, framed, label, row
from capreview.gui.widgets.theme import scaled
from capreview.study.study import Study
from capreview.study.team.inbox import Inbox


class InboxWindow(Shell):
    """Enter goes on to the work, or with none to the start page."""

    def __init__(self, study: Study, inbox: Inbox, preferences: Preferences, work: bool) -> None:
        super().__init__(preferences)
        self.setWindowTitle(f"{study.path.stem} · capreview")
        onward = partial(self.wants_review.emit, study.path) if work else self.wants_home.emit
        self.page = InboxPage(inbox, study.settings, onward)
        self.page.setProperty("role", "card")
        self.page.setMaximumWidth(scaled(820))
        # A ruling's repair would steer the checklist of its caption.
        to_do = tasks_for("", {message.caption for message in inbox.messages if message.caption})
        self.restyled.connect(lambda: self.page.refresh(to_do=to_do))
        self.page.refresh(to_do=to_do)
        body = row(STRETCH, self.page, STRETCH)
        body.setStretch(1, 20)
        self.lay_out(
            [label(study.path.stem, "title"), STRETCH], framed(column(body), margins=(12, 10))
        )
        self.offer({"confirm": onward, "leave": onward, "home": self.wants_home.emit})
        self.footer.show_hints((self.keys.hint("confirm"), "go on"))
        if not work:
            advice = (
                "None of your captions is on this computer. Open your earlier pack to get them."
            )
            self.footer.say(advice, "", lasting=True)
        inbox.mark_read()
        self._study = study  # A signal does not keep it alive.
        self.closed.connect(study.close)
