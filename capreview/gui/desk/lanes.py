"""The desk's timeline: the model's windows and the reviewer's, and dragging their ends."""

from capreview.core.model.drafts import editing
from capreview.core.model.drafts.draft import Draft
from capreview.gui.desk.navigation import Navigation
from capreview.gui.desk.wording import lanes_of, state_of
from capreview.gui.player.lanes import event_lanes
from capreview.gui.player.stage import Stage
from capreview.review.session import ReviewSession


class DeskLanes:
    """Keeps a stage's timeline showing the session's draft."""

    def __init__(self, session: ReviewSession, stage: Stage, navigation: Navigation) -> None:
        self._session, self._stage, self._navigation = session, stage, navigation
        self._sign = ("", "")
        stage.timeline.watched = lambda: session.work.effort.played(session.task.caption.clip)
        stage.timeline.follows = True
        stage.timeline.dragged.connect(lambda *drag: self._show(self.retimed(*drag)))

    def show(self) -> None:
        """Draw the lanes anew."""
        self._show(self._session.draft)

    def show_after_typing(self) -> None:
        """Draw the lanes only if the current window's sign has changed, as its severity may."""
        draft = self._session.draft
        if self._sign != state_of(draft, draft.current, self._session.work.settings):
            self._show(draft)

    def retimed(self, start: int, end: int, together: bool) -> Draft:
        """The draft as it would be with the current window dragged to these times."""
        return editing.retimed(self._session.draft, start, end, pull_neighbours=together)

    def type_times(self) -> None:
        """Have the current window's times typed. They move that window alone."""
        from capreview.gui.player.time_form import ask_for_times

        session, piece = self._session, self._session.draft.current
        self.retimed(piece.start, piece.end, together=False)  # Refuses what is not a window.
        ask_for_times(
            self._stage,
            "This window’s times",
            {"start": piece.start, "end": piece.end},
            self._navigation.duration,
            lambda start, end: session.edit(self.retimed(start, end, together=False)),
        )

    def _show(self, draft: Draft) -> None:
        session, stage, settings = self._session, self._stage, self._session.work.settings
        self._sign = state_of(draft, draft.current, settings)
        lanes = lanes_of(draft, self._navigation.duration, settings)
        lanes += event_lanes(session.task.caption) if lanes else []
        stage.timeline.show_lanes([] if session.finished else lanes + stage.camera.lanes())
