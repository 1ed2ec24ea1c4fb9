"""Finding clips on disk: by key, or by a fingerprint that survives renaming."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from capreview.errors import missing, unreadable
from capreview.model.clip import CLIP_ENDINGS, PICTURE_ENDINGS, clip_key, loose_key

SAMPLED_BYTES = 64 * 1024


def is_clip(path: Path) -> bool:
    """Whether the file's ending is that of a clip."""
    return path.suffix[1:].lower() in CLIP_ENDINGS


def is_present(path: Path) -> bool:
    """Whether there is a file here. One in a folder that we may not enter is as good as gone."""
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
        fits = named.get(loose_key(key), [])
        fits = [path for path in fits if path.suffix[1:].lower() not in PICTURE_ENDINGS] or fits
        return [path for path in fits if clip_key(path.name) == key] or fits

    return fitting


def fingerprint(path: Path) -> str:
    """A hash of the file's size, start, middle and end: quick even for a long film."""
    try:
        size = path.stat().st_size
        checksum = hashlib.sha256(str(size).encode())
        with path.open("rb") as file:
            for offset in (0, size // 2, max(0, size - SAMPLED_BYTES)):
                file.seek(offset)
                checksum.update(file.read(SAMPLED_BYTES))
    except OSError as error:
        raise unreadable(path, error) from error
    return checksum.hexdigest()[:32]
