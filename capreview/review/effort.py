"""What a reviewer has put in: their active time, the footage that they have played, their pace."""

import json
from collections.abc import Iterable

from capreview.core.model.attention import Attention
from capreview.core.model.caption import PassKey
from capreview.core.model.tasks import Task
from capreview.store.file import StudyFile

FEWEST_PASSES_FOR_A_PACE = 5


class Effort:
    """A reviewer's effort. Time counts by pass, and played footage by clip."""

    def __init__(
        self, file: StudyFile, reviewer_key: str, drafts: Iterable[tuple[Task, Attention]]
    ) -> None:
        self._file, self._key = file, reviewer_key
        self._active: dict[PassKey, Attention] = {}
        self._played = {
            clip: Attention(played=tuple(map(tuple, json.loads(spans))))
            for clip, spans in file.locals_under(f"played {reviewer_key}\n").items()
        }
        self._unstored: set[str] = set()
        self._ms, self._passes = json.loads(file.local(f"pace {reviewer_key}") or "[0, 0]")
        for task, given in drafts:
            self._active[task.key] = Attention(given.active_ms)
            for span in given.played:
                self.play(task.caption.clip, *span)

    def given_to(self, task: Task) -> Attention:
        """The time spent on a pass, and all that has been played of its clip."""
        active = self._active.get(task.key, Attention())
        return Attention(active.active_ms, self.played(task.caption.clip))

    def played(self, clip: str) -> tuple[tuple[int, int], ...]:
        return self._played.get(clip, Attention()).played

    def play(self, clip: str, start: int, end: int) -> None:
        self._played[clip] = self._played.get(clip, Attention()).having_played(start, end)
        self._unstored.add(clip)

    def spend(self, task: Task, pause_ms: int) -> None:
        self._active[task.key] = self._active.get(task.key, Attention()).after(pause_ms)

    @property
    def ms_a_pass(self) -> float | None:
        """The mean milliseconds that a pass takes. None until a few passes are done."""
        return self._ms / self._passes if self._passes >= FEWEST_PASSES_FOR_A_PACE else None

    def store(self, finished: list[Task]) -> None:
        """Write what is new, with these passes done for the first time. Then call `stored`."""
        for clip in self._unstored:
            self._file.set_local(f"played {self._key}\n{clip}", json.dumps(self.played(clip)))
        if finished:
            self._file.set_local(f"pace {self._key}", json.dumps(self._pace_with(finished)))

    def stored(self, finished: list[Task], closed: Iterable[Task]) -> None:
        """Note that `store`'s write is on disk, and restart the time of the `closed` passes."""
        self._ms, self._passes = self._pace_with(finished)
        self._unstored.clear()
        for task in closed:
            self._active.pop(task.key, None)

    def _pace_with(self, finished: list[Task]) -> tuple[int, int]:
        spent = sum(self.given_to(task).active_ms for task in finished)
        return self._ms + spent, self._passes + len(finished)
