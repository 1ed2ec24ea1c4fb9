"""Finding clips on disk: by key, or by a fingerprint that survives renaming."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from capreview.core.errors import missing, unreadable
from capreview.core.model.clip import CLIP_ENDINGS, PICTURE_ENDINGS, clip_key, loose_key

SAMPLED_BYTES = 64 * 1024
_MARK, _MOST_AFTER_MARK = b"capreview copy of ", 16
UNSEALED_MARK = _MARK + b"0" * 64
"""A mark near a stripped copy's end, with room for the original's fingerprint and a seal."""


def is_clip(path: Path) -> bool:
    """Whether the file's ending is that of a clip."""
    return path.suffix[1:].lower() in CLIP_ENDINGS


def is_present(path: Path) -> bool:
    """Whether a file is at this path. A file in a folder that we may not enter counts as gone."""
    return os.path.isfile(path)  # noqa: PTH113


def files_under(folder: Path, warnings: list[str] | None = None) -> list[Path]:
    """Every file in the folder and its subfolders, hidden ones apart."""

    def barred(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise unreadable(folder, error) from error
        if warnings is not None:
            warnings.append(f"{unreadable(error.filename, error)} It was left out.")

    if not folder.is_dir():
        raise missing(folder, "folder")
    found: list[Path] = []
    visited: set[str] = set()
    for parent, folders, names in os.walk(folder, onerror=barred, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
    return [path for path in found if is_present(path)]


def candidates(files: Iterable[Path]) -> Callable[[str], list[Path]]:
    """Finds a key's clips. An exact name beats a loose one, and a video its thumbnail."""
    named: dict[str, list[Path]] = defaultdict(list)
    for path in filter(is_clip, files):
        named[loose_key(clip_key(path.name))].append(path)
        if coco := re.fullmatch(r"(?:COCO_\w+_)?(?=\d{12}$)0+(\d+)", path.stem):
            named[coco[1]].append(path)

    def fitting(key: str) -> list[Path]:
        # A study may have a key from before its ending was known as a clip's.
        fits = named.get(loose_key(key)) or [
            path
            for path in named.get(loose_key(clip_key(key)), [])
            if loose_key(path.name) == loose_key(key)
        ]
        fits = [path for path in fits if path.suffix[1:].lower() not in PICTURE_ENDINGS] or fits
        return [path for path in fits if clip_key(path.name) == key] or fits

    return fitting


def fingerprint(path: Path) -> str:
    """A hash of the file's size, start, middle and end: quick even for a long film.

    A copy that was stripped of its tags for a pack has the fingerprint of its original.
    """
    try:
        with path.open("rb") as file:
            return fingerprint_of(file)
    except OSError as error:
        raise unreadable(path, error) from error


def fingerprint_of(file: BinaryIO) -> str:
    """The fingerprint of an open file."""
    size = file.seek(0, os.SEEK_END)
    if found := _mark_in(file):
        original, seal, before = found
        if seal == _sampled(file, size, before):
            return original
    return _sampled(file, size, size)


def sealed_mark(copy: BinaryIO, original: str) -> bytes:
    """The mark that replaces a copy's `UNSEALED_MARK`, valid only while the copy is whole."""
    found = _mark_in(copy)
    assert found
    return _MARK + (original + _sampled(copy, copy.seek(0, os.SEEK_END), found[2])).encode()


def is_stripped_copy(path: Path) -> bool:
    """Whether the file came from a pack, and so has lost its original's tags."""
    with suppress(OSError), path.open("rb") as file:
        return _mark_in(file) is not None
    return False


def _mark_in(file: BinaryIO) -> tuple[str, str, int] | None:
    """The original's fingerprint, the seal, and where the mark that gives them starts."""
    start = file.seek(max(0, file.seek(0, os.SEEK_END) - len(UNSEALED_MARK) - _MOST_AFTER_MARK))
    found = re.search(_MARK + rb"([0-9a-f]{32})([0-9a-f]{32})", file.read())
    return (found[1].decode(), found[2].decode(), start + found.start()) if found else None


def _sampled(file: BinaryIO, size: int, end: int) -> str:
    """A hash of the size, and of three stretches of what lies before `end`."""
    checksum = hashlib.sha256(str(size).encode())
    for offset in (0, end // 2, max(0, end - SAMPLED_BYTES)):
        file.seek(offset)
        checksum.update(file.read(min(SAMPLED_BYTES, end - offset)))
    return checksum.hexdigest()[:32]
