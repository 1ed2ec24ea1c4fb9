"""The one error that a user can mend, shown alike in the terminal and the window."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

LISTED_IN_FULL = 20


class Refusal(Exception):
    """Input was refused. The message names the file, the place, the cause and what to do."""


class Busy(Refusal):
    """Another program holds the study's lock. Trying again in a moment may work."""


class BadValue(Exception):
    """Why a value or record is wrong. The caller adds the file and place, making a `Refusal`."""


def refuse_all(problems: Sequence[tuple[str, str]], advice: str) -> Refusal:
    """One refusal for many (place, cause) pairs: the first few in full, the rest by place."""
    lines = [f"{place}: {cause}" for place, cause in problems[:LISTED_IN_FULL]]
    if rest := problems[LISTED_IN_FULL:]:
        lines.append(f"And {len(rest):,} more: " + "; ".join(place for place, _ in rest) + ".")
    return Refusal("\n".join([*lines, advice]))


def unreadable(path: object, error: OSError) -> Refusal:
    """The refusal for a file that the system would not give us."""
    if isinstance(error, FileNotFoundError):
        return Refusal(f"{path}: there is no such file. Check the name.")
    denied = isinstance(error, PermissionError)
    advice = " Check its permissions, and its folder's." if denied else ""
    return Refusal(f"{path}: cannot be read ({error.strerror}).{advice}")


def missing(path: Path, what: str, advice: str = "Check the name.") -> Refusal:
    """The refusal for a path that is no `what`. From Python 3.14, a closed folder looks so too."""
    try:
        path.stat()
    except PermissionError as error:
        return unreadable(path, error)
    except (OSError, ValueError):
        pass
    return Refusal(f"{path}: there is no such {what}. {advice}")


@contextmanager
def refusing_bad_paths() -> Iterator[None]:
    """Turn the system's errors about paths into refusals. Even `exists()` can fail."""
    try:
        yield
    except OSError as error:
        if error.filename is None:
            raise
        raise unreadable(error.filename, error) from error
