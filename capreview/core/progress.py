"""Telling whoever waits how far a long job has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""A function that is called with the steps done and the steps in all."""


def no_progress(done: int, total: int) -> None:
    """The `Progress` to pass when nobody is watching."""
