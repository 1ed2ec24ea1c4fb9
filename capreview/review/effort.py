"""What a reviewer has put in: active time, the footage seen, the frames pinned, and a pace."""

import json
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from capreview.core.model.attention import Attention, Spans
from capreview.core.model.caption import PassKey
from capreview.core.model.tasks import Task
from capreview.store.file import StudyFile

FEWEST_PASSES_FOR_A_PACE = 5


class Effort:
    """A reviewer's effort. Time counts by pass, and footage and pins by clip."""

    def __init__(
        self, file: StudyFile, reviewer_key: str, drafts: Iterable[tuple[Task, Attention]]
    ) -> None:
        self._file, self._key = file, reviewer_key
        self._active: dict[PassKey, Attention] = {}
        played, looked_at = self._kept("played"), self._kept("looked at")
        self._seen = {
            clip: Attention(0, _spans(played.get(clip, [])), _spans(looked_at.get(clip, [])))
            for clip in played | looked_at
        }
        self._pins: dict[str, list[int]] = self._kept("pinned")
        self._unstored: dict[tuple[str, str], object] = {}
        """What is to be written, by its kind and its clip."""
        self._ms, self._passes = json.loads(file.local(f"pace {reviewer_key}") or "[0, 0]")
        for task, given in drafts:
            self._active[task.key] = Attention(given.active_ms)
            for span in given.played:
                self.play(task.caption.clip, *span)

    def given_to(self, task: Task) -> Attention:
        """The time spent on a pass, and all that has been seen of its clip."""
        active = self._active.get(task.key, Attention())
        return replace(self._seen.get(task.caption.clip, Attention()), active_ms=active.active_ms)

    def played(self, clip: str) -> Spans:
        return self._seen.get(clip, Attention()).played

    def play(self, clip: str, start: int, end: int) -> None:
        self._seen[clip] = self._seen.get(clip, Attention()).having_played(start, end)
        self._unstored["played", clip] = self._seen[clip].played

    def look_at(self, clip: str, start: int, end: int) -> None:
        """Note that a small frame which stands for this span was looked at."""
        self._seen[clip] = self._seen.get(clip, Attention()).having_looked_at(start, end)
        self._unstored["looked at", clip] = self._seen[clip].looked_at

    def pins(self, clip: str) -> list[int]:
        """The times of the frames that are pinned for all of a clip's captions, in order."""
        return self._pins.get(clip, [])

    def toggle_pin(self, clip: str, time: int) -> None:
        self._pins[clip] = self._unstored["pinned", clip] = sorted({*self.pins(clip)} ^ {time})

    def spend(self, task: Task, pause_ms: int) -> None:
        self._active[task.key] = self._active.get(task.key, Attention()).after(pause_ms)

    @property
    def total_ms(self) -> int:
        """The active time of all the passes that are done, each up to its first saving."""
        return int(self._ms)

    @property
    def ms_a_pass(self) -> float | None:
        """The mean milliseconds that a pass takes. None until a few passes are done."""
        return self._ms / self._passes if self._passes >= FEWEST_PASSES_FOR_A_PACE else None

    def store(self, finished: list[Task]) -> None:
        """Write what is new, with these passes done for the first time. Then call `stored`."""
        for (kind, clip), value in self._unstored.items():
            self._file.set_local(f"{kind} {self._key}\n{clip}", json.dumps(value))
        if finished:
            self._file.set_local(f"pace {self._key}", json.dumps(self._pace_with(finished)))

    def stored(self, finished: list[Task], closed: Iterable[Task]) -> None:
        """Note that `store`'s write is on disk, and restart the time of the `closed` passes."""
        self._ms, self._passes = self._pace_with(finished)
        self._unstored.clear()
        for task in closed:
            self._active.pop(task.key, None)

    def _kept(self, kind: str) -> dict[str, Any]:
        stored = self._file.locals_under(f"{kind} {self._key}\n")
        return {clip: json.loads(value) for clip, value in stored.items()}

    def _pace_with(self, finished: list[Task]) -> tuple[int, int]:
        spent = sum(self.given_to(task).active_ms for task in finished)
        return self._ms + spent, self._passes + len(finished)


def _spans(stored: list[list[int]]) -> Spans:
    return tuple((start, end) for start, end in stored)
