"""One person answering a study's checklists. No Qt."""

from capreview.core.model.caption import Caption, Pass
from capreview.core.model.tasks import tasks_for
from capreview.scoring.capeval.items import Verdict
from capreview.scoring.capeval.stored import Checklists
from capreview.store import kinds
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.store.records import VerdictRecord
from capreview.store.writer import Writer


class ChecklistSession:
    """Their items in order, and their answers. Each is on disk before the next item shows."""

    def __init__(self, file: StudyFile, reviewer: str) -> None:
        contents = file.contents
        lists, person = Checklists(contents), contents.roster.person_named(reviewer)
        self._file, self.reviewer = file, contents.roster.names.get(person, reviewer)
        self.paths = present_links(file)
        own = lists.asked.keys() & contents.assignments.get(person, lists.asked.keys())
        tasks = tasks_for(person, (contents.captions[caption] for caption in own))
        first: dict[Caption, Pass] = {task.caption: task.which for task in tasks}
        self.steps = [(caption, item) for caption in first for item in lists.asked[caption.id]]
        self.given = [lists.verdicts.get((c.id, i.key), {}).get(person) for c, i in self.steps]
        self.at = self._next_owed(0)
        """Past the last step once all are judged."""
        self._undo: list[tuple[int, Verdict | None]] = []

    @property
    def finished(self) -> bool:
        return self.at == len(self.steps)

    def give(self, verdict: Verdict) -> None:
        was = self.given[self.at]
        self._save(self.at, verdict)
        self._undo.append((self.at, was))
        self.at = self._next_owed(self.at)

    def undo(self) -> bool:
        if not self._undo:
            return False
        self._save(*self._undo[-1])
        self.at = self._undo.pop()[0]
        return True

    def move(self, by: int) -> None:
        self.at = max(0, min(len(self.steps) - (None in self.given), self.at + by))

    def move_caption(self, way: int) -> None:
        starts = [
            n for n, (c, _) in enumerate(self.steps) if n == 0 or c is not self.steps[n - 1][0]
        ]
        beyond = [n for n in starts if (n - self.at) * way > 0]
        self.at = beyond[0 if way > 0 else -1] if beyond else self.at

    def _next_owed(self, start: int) -> int:
        order = [*range(start, len(self.steps)), *range(start)]
        return next((n for n in order if self.given[n] is None), len(self.steps))

    def _save(self, step: int, verdict: Verdict | None) -> None:
        caption, item = self.steps[step]
        with self._file.transaction():
            writer = Writer(self._file)
            key = (caption.id, item.key, writer.enrol(self.reviewer))
            writer.revise(
                kinds.VERDICT, key, VerdictRecord(None if verdict is None else verdict.value)
            )
            self._file.set_local("reviewer", self.reviewer)
        self.given[step] = verdict
