"""File names made from what users have typed."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

LONGEST = 50
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def safe_name(text: str) -> str:
    """A file name that any system accepts: the text itself, or a likeness unique to the text."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", text)[:LONGEST].strip(" .")
    if name and name == text and not is_device(name):
        return name
    return _marked(name, text)


def is_device(name: str) -> bool:
    """Whether Windows takes this file name for a device, as it does `con.txt`."""
    return bool(_DEVICES.fullmatch(name))


def distinct_names(texts: Iterable[str]) -> dict[str, str]:
    """A safe name for each text. No two are one file where letter case does not count."""
    names, taken = {}, set()
    for text in sorted(set(texts)):
        name = safe_name(text)
        names[text] = _marked(name, text) if _folded(name) in taken else name
        taken.add(_folded(names[text]))
    return names


def numbered_paths(folder: Path, stem: str, ending: str) -> Iterator[Path]:
    """`stem`, `stem 2`, `stem 3` and so on."""
    for number in count(1):
        yield folder / (f"{stem} {number}{ending}" if number > 1 else stem + ending)


def unused_path(folder: Path, stem: str, ending: str) -> Path:
    """The first path from `numbered_paths` that does not exist."""
    return next(path for path in numbered_paths(folder, stem, ending) if not path.exists())


def _marked(name: str, text: str) -> str:
    mark = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]
    return f"{name.replace('.', '_')}_{mark}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).upper().casefold()


def path_from(home: Path, file: Path) -> str:
    """The way from a folder to a file, with `/` between its parts."""
    try:
        return Path(os.path.relpath(file, home)).as_posix()
    except ValueError:  # Another drive, on Windows.
        return file.as_posix()
