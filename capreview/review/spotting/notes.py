"""Notes on a sentence or a moment. They are kept in the user's data folder, a file each."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from capreview.core.disk.folders import data_folder
from capreview.core.disk.names import safe_name
from capreview.core.disk.whole import unwritable, write_text
from capreview.core.errors import Refusal
from capreview.core.model.clip import loose_key
from capreview.media.files import fingerprint
from capreview.review.spot_check import Page


class Quote(Struct, frozen=True):
    """A sentence of one model's caption."""

    model: str
    sentence: str
    window: tuple[int, int] | None = None
    """The times of the sentence's window, or None in the overview."""


class ClipNote(Struct, frozen=True):
    """What someone wrote about a frame of a clip, and perhaps about a sentence."""

    id: str
    clip: str
    footage: str
    """The fingerprint of the clip's file, or nothing if it had none."""
    place: str
    """The clip, folder or study that was being viewed."""
    time: int
    quote: Quote | None = None
    text: str = ""


class Notebook:
    """The notes on the clips of one spot check.

    A note is on a clip of its name with the same footage, so it shows whether the clip is viewed
    alone, in a folder or in a study, and after a move. It also shows wherever it was written, even
    if the clip's file is gone or has changed.
    """

    def __init__(self, place: Path) -> None:
        self.place = place
        self._unsaved: dict[str, tuple[ClipNote, ClipNote | None]] = {}
        """By id, a note as it was before its changes, and as it is now or None if deleted."""

    @property
    def is_saved(self) -> bool:
        return not self._unsaved

    def on(self, page: Page) -> list[ClipNote]:
        """The notes on a clip, in the order in which they were begun."""
        folder = _folder_of(page.clip)
        notes: dict[str, ClipNote | None] = {}
        with suppress(OSError):
            notes |= {path.stem: _read(path) for path in folder.glob("*.json")}
        for before, now in self._unsaved.values():
            if _folder_of(before.clip) == folder:
                notes[before.id] = now
        if not notes:
            return []
        place, footage = str(self.place.resolve()), footage_of(page)
        found = (notes[name] for name in sorted(notes))
        return [n for n in found if n and (n.place == place or (footage and n.footage == footage))]

    def begin(self, page: Page, at: int, quote: Quote | None) -> ClipNote:
        """A new note, with no words yet."""
        note = ClipNote(
            _new_id(), page.clip, footage_of(page), str(self.place.resolve()), at, quote
        )
        self.change(note, note)
        return note

    def change(self, before: ClipNote, now: ClipNote | None) -> None:
        """Change a note, or with None delete it. Nothing is on disk until `store`."""
        self._unsaved[before.id] = self._unsaved.get(before.id, (before,))[0], now

    def store(self) -> None:
        """Write what has changed. Words that another window has put in a note meanwhile stay."""
        for before, now in list(self._unsaved.values()):
            path = _path_of(before)
            if (found := _read(path)) and found.text != before.text:
                _write(replace(found, id=_new_id()))
            if now:
                _write(now)
            elif found:
                try:
                    path.unlink(missing_ok=True)
                except OSError as error:
                    raise unwritable(path, error) from error
            del self._unsaved[before.id]


def footage_of(page: Page) -> str:
    """The fingerprint of a page's clip, or nothing if its file cannot be read."""
    try:
        return fingerprint(page.path) if page.path else ""
    except Refusal:
        return ""


def _new_id() -> str:
    return f"{time.time_ns()}-{os.urandom(4).hex()}"


def _folder_of(clip: str) -> Path:
    return data_folder() / "notes" / safe_name(loose_key(clip))


def _path_of(note: ClipNote) -> Path:
    return _folder_of(note.clip) / f"{note.id}.json"


def _read(path: Path) -> ClipNote | None:
    try:
        return replace(msgspec.convert(json.loads(path.read_bytes()), ClipNote), id=path.stem)
    except (OSError, ValueError, msgspec.ValidationError):
        return None


def _write(note: ClipNote) -> None:
    # Python's own encoder takes a path that is not valid Unicode.
    write_text(_path_of(note), json.dumps(note, default=asdict, indent=1))
