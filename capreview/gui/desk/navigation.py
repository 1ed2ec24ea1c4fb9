"""Moving through the work, and keeping the player on the stop that the reviewer is at."""

from itertools import islice
from pathlib import Path

from capreview.core.model.caption import Pass
from capreview.core.model.drafts.editing import next_stop
from capreview.core.model.drafts.piece import Piece
from capreview.core.model.tasks import Task
from capreview.core.words import quoted
from capreview.gui.player.player import Player, Span
from capreview.gui.player.screen import Screen
from capreview.gui.shell.keys import KeyMap
from capreview.media.files import is_present
from capreview.review.session import ReviewSession


class Navigation:
    """Moves between stops and passes, and keeps the player on the current stop.

    An overview of the clip that is already playing does not start it again.
    """

    def __init__(self, session: ReviewSession, player: Player, screen: Screen) -> None:
        self._session, self._player, self._screen = session, player, screen
        self._at: tuple[Task, int, bool] | None = None
        self._overview_on_picture = False
        player.changed.connect(self.show_text)
        player.played.connect(session.played)

    @property
    def duration(self) -> int | None:
        frames = self._player.frames
        return (
            frames.duration
            if frames
            else self._session.work.durations.get(self._session.task.caption.clip)
        )

    def move_stop(self, count: int) -> None:
        draft = self._session.draft
        place = draft.place + count
        if 0 <= place < len(draft.stops) and not self._session.finished:
            self._session.select(draft.stops[place].id)

    def move_task(self, count: int) -> None:
        session, tasks = self._session, self._session.work.tasks
        place = tasks.index(session.task) + (0 if session.finished else count)
        if 0 <= place < len(tasks):
            session.go(tasks[place])

    def reload(self) -> None:
        self._at = None
        self._player.load(None)

    def follow(self, keys: KeyMap, overview_on_picture: bool) -> None:
        session, player = self._session, self._player
        task, draft = session.task, session.draft
        self._overview_on_picture = overview_on_picture
        self._screen.advice = (
            f"Press {keys.hint('link_clips')} to point at the folder of clips, "
            "or run “capreview\u00a0relink”.\n"
            f"Or press {keys.hint('skip')} to skip this caption."
        )
        span = None if session.finished else _span(task, draft.current)
        if self._at == (task, draft.cursor, session.finished):
            player.reshape(span)
        else:
            last, self._at = self._at, (task, draft.cursor, session.finished)
            path = self._path(task)
            if path or self._player.failure != self._missing(task):
                player.load(path, "" if path else self._missing(task))
            if not (last and _carries_on(last[0], task) and last[2] == session.finished):
                player.enter(span, play=not session.finished)
            if coming := self._coming():
                player.expect(*coming)
        self.show_text()

    def show_next_picture(self) -> None:
        """Paint the next stop's picture before a pass is saved, so that it waits for no disk."""
        coming = self._session.about_to_move_on and self._coming()
        if coming and (picture := self._player.picture_at(*coming)):
            self._screen.show_ahead(picture)

    def _coming(self) -> tuple[Path | None, int] | None:
        """The clip and the time that Enter will jump to, if it will jump."""
        session = self._session
        task, piece = session.task, next_stop(session.draft)
        if piece is None and (following := session.next_task()):
            task, piece = following, session.work.draft(following).current
        if piece is None or (task is not session.task and _carries_on(session.task, task)):
            return None
        return self._path(task), (_span(task, piece) or (0, 0))[0]

    def _path(self, task: Task) -> Path | None:
        path = self._session.work.paths.get(task.caption.clip)
        return path if path and is_present(path) else None

    def _missing(self, task: Task) -> str:
        path = self._session.work.paths.get(task.caption.clip)
        where = f"is no longer at {path}" if path else "has no file linked to it"
        return f"The clip {quoted(task.caption.clip)} {where}."

    def show_text(self) -> None:
        session, player = self._session, self._player
        draft = session.draft
        if session.finished or player.failure:
            text = ""
        elif draft.which is Pass.OVERVIEW:
            text = draft.current.text if self._overview_on_picture else ""
        elif player.in_window:
            text = draft.current.text if draft.current.solid else ""
        else:
            under = (p.text for p in draft.pieces if p.start <= player.time < p.end and p.solid)
            text = "\n".join(islice(under, 3))
        self._screen.show_text(text)


def _carries_on(last: Task, task: Task) -> bool:
    return last.caption.clip == task.caption.clip and last.which is task.which is Pass.OVERVIEW


def _span(task: Task, piece: Piece) -> Span | None:
    if task.which is Pass.OVERVIEW:
        return None
    return min(piece.start, piece.end), max(piece.start, piece.end)
