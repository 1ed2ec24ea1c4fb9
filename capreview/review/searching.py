"""Searching a reviewer's queue, and the line that stands for each pass in it. No Qt."""

from capreview.core.edits.tokens import folded
from capreview.core.model.caption import Pass, PassKey
from capreview.core.model.review import Review
from capreview.core.model.tasks import Task
from capreview.review.queue import ReviewQueue, State

GIST, BEFORE_THE_HIT = 120, 24


class QueueSearch:
    """A search of a reviewer's queue.

    Each pass's text is folded once, and a longer search looks only among the last one's hits.
    """

    def __init__(self, work: ReviewQueue) -> None:
        self._work = work
        self._folded: dict[PassKey, tuple[Review, bool, str]] = {}
        self._rows: list[tuple[Task, State, str]] = []
        self._last: tuple[str, list[tuple[Task, State, str]]] = "", []

    def start(self) -> None:
        """Take in what has been saved since the queue was last open."""
        work, self._rows = self._work, []
        owed = {
            (task.caption.clip, task.practice)
            for task in work.tasks
            if task.which is Pass.OVERVIEW and work.overview_is_owed(task)
        }
        for task in work.tasks:
            saved, known = work.saved(task), self._folded.get(task.key)
            hidden = _hidden(task, saved, (task.caption.clip, task.practice) in owed)
            if known is None or known[0] is not saved or known[1] != hidden:
                text = " ".join([task.caption.clip, *_texts(task, saved, hidden)])
                known = saved, hidden, text.lower() if text.isascii() else folded(text)
                self._folded[task.key] = known
            self._rows.append((task, work.state(task), known[2]))
        self._last = "", self._rows

    def found(self, sought: str, state: State | None) -> list[Task]:
        """The passes in this state that hold every word."""
        sought = folded(sought)
        last, rows = self._last
        known = last.split() if sought.startswith(last) else []
        rows = rows if known else self._rows
        for word in sought.split():
            if word not in known:
                rows = [row for row in rows if word in row[2]]
        self._last = sought, rows
        edits = self._work.edits if state is State.TO_DO else ()
        return [task for task, own, _ in rows if state in (None, own) or task.key in edits]

    def gist(self, task: Task, sought: str) -> str:
        """The words around the first hit, or else the first words."""
        saved, hidden, _ = self._folded[task.key]
        texts = list(filter(None, _texts(task, saved, hidden)))
        for words in filter(None, (sought.strip().lower(), *sought.lower().split())):
            for text in texts:
                if (at := text.lower().find(words)) >= 0:
                    start = text.rfind(" ", 0, max(0, at - BEFORE_THE_HIT)) + 1
                    start = max(start, at - 2 * BEFORE_THE_HIT)
                    return ("…" if start else "") + " ".join(text[start : start + GIST].split())
        if texts:
            return " ".join(texts[0][:GIST].split())
        return "Hidden until the overviews are done" if hidden else ""


def _hidden(task: Task, saved: Review, overviews_owed: bool) -> bool:
    """Whether a task's text is hidden: a clip's windows are, until its overviews are done."""
    return task.which is Pass.WINDOWS and not saved.has_verdict and overviews_owed


def _texts(task: Task, saved: Review, hidden: bool) -> list[str]:
    notes = [saved.note, *(doubt.note for doubt in saved.unsure)]
    if hidden:
        return notes
    originals = [window.text for window in task.caption.originals(task.which)]
    return [*notes, *(change.text or "" for change in saved.changes), *originals]
