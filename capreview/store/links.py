"""Where each clip's file is, relative to the study, so that the two can move together."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from capreview.media.files import is_present
from capreview.store.connection import Connection


def links(file: Connection) -> dict[str, Path]:
    """Each linked clip's path, whether or not its file is still there."""
    home = file.path.resolve().parent
    # A clip's last row stands. The earlier ones are what an undo goes back to.
    rows = file.rows("SELECT clip, path FROM links ORDER BY number")
    return {clip: Path(os.path.normpath(home / os.fsdecode(path))) for clip, path in rows}


def present_links(file: Connection) -> dict[str, Path]:
    """Those whose file is still where it was."""
    return {clip: path for clip, path in links(file).items() if is_present(path)}


def uncaptioned_links(file: Connection, captioned: Iterable[str]) -> dict[str, Path]:
    """The clips that have a file and wait for captions.

    Once a captioned clip has that file, under whatever key, it no longer waits.
    """
    linked = links(file)
    taken = {linked[clip] for clip in captioned if clip in linked}
    return {clip: path for clip, path in linked.items() if path not in taken}


def clips_with_files(file: Connection, captioned: Collection[str]) -> dict[str, Path]:
    """The file of each captioned clip that has one, and of each that waits for captions."""
    linked = links(file)
    own = {clip: linked[clip] for clip in captioned if clip in linked}
    taken = set(own.values())
    return {clip: path for clip, path in linked.items() if path not in taken} | own


def link(file: Connection, paths: Mapping[str, Path], batch: int | None = None) -> None:
    """Link clips to these files."""
    known = links(file)
    add_links(file, {c: path for c, path in paths.items() if path.resolve() != known.get(c)}, batch)


def add_links(file: Connection, paths: Mapping[str, Path], batch: int | None) -> None:
    """Link clips that are known to have no link, or another."""
    home = file.path.resolve().parent
    file.run_many(
        "INSERT INTO links (clip, path, batch) VALUES (?, ?, ?)",
        [(clip, _relative(path.resolve(), home), batch) for clip, path in paths.items()],
    )


def _relative(path: Path, home: Path) -> str | bytes:
    try:
        text = Path(os.path.relpath(path, home)).as_posix()
    except ValueError:  # Another drive, on Windows.
        text = path.as_posix()
    # A file name that is not valid Unicode cannot be stored as text.
    return text if text.isprintable() else os.fsencode(text)
