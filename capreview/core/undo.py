"""The steps that undo takes back and redo makes again, for any editor."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Step = TypeVar("Step")
MOST_STEPS = 2000


class UndoStack(Generic[Step]):
    """It keeps the order of steps. The editor applies a step, and then says that it has.

    So a step that could not be applied stays where it was, to be tried again.
    """

    def __init__(self) -> None:
        self._done: deque[Step] = deque(maxlen=MOST_STEPS)
        self._undone: list[Step] = []

    @property
    def to_undo(self) -> Step | None:
        """The latest step that stands."""
        return self._done[-1] if self._done else None

    @property
    def to_redo(self) -> Step | None:
        """The step that was last taken back."""
        return self._undone[-1] if self._undone else None

    def record(self, step: Step) -> None:
        """Add a new step. The steps that were taken back can no longer be redone."""
        self._done.append(step)
        self._undone.clear()

    def amend(self, step: Step) -> None:
        """Replace the latest step, as when one more key joins a typed word."""
        self._done[-1] = step

    def drop_latest(self) -> None:
        """Remove the latest step, as when what was typed has been rubbed out again."""
        self._done.pop()

    def mark_undone(self) -> None:
        """Note that `to_undo` has been taken back."""
        self._undone.append(self._done.pop())

    def mark_redone(self) -> None:
        """Note that `to_redo` has been made again."""
        self._done.append(self._undone.pop())

    def forget(self, matches: Callable[[Step], bool] = lambda step: True) -> bool:
        """Remove the matching steps, or all. Returns whether any of them was standing."""
        standing = len(self._done)
        self._done = deque((step for step in self._done if not matches(step)), MOST_STEPS)
        self._undone = [step for step in self._undone if not matches(step)]
        return len(self._done) < standing
