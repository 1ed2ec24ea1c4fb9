"""Reading a bundle: a study's records in one zip, with a manifest that vouches for them."""

import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from capreview.core.errors import BadValue, Refusal, unreadable
from capreview.core.model.identity import canonical, digest, tidy_name
from capreview.core.words import listed, quoted
from capreview.store.schema import refuse_if_newer

FORMAT_NAME = "capreview bundle"
MANIFEST, CAPTIONS, REVISIONS = "manifest.json", "captions.jsonl", "revisions.jsonl"
LARGEST_MANIFEST = 64 * 2**20
LONGEST_LINE = 512 * 2**20
BLOCK = 2**20
ENDING = ".capbundle"
LARGEST_WRAPPED = 256 * 2**20
"""A bundle inside another zip is read into memory."""
_CLUTTER = re.compile(r"(?:^|/)(?:__MACOSX/|\._)")
_ESCAPES = re.compile(r"^(?:[/\\]|[A-Za-z]:)|(?:^|[/\\])\.\.(?:[/\\]|$)")


@dataclass(frozen=True, slots=True)
class Member:
    """What the manifest declares of one file."""

    size: int
    sha256: str


@dataclass(frozen=True, slots=True)
class PackedClip:
    """Which file of a bundle holds a clip."""

    file: str
    fingerprint: str


class NotABundle(Refusal):
    """A sound zip file of something else."""


class Bundle:
    """A bundle on disk. Its manifest is checked on opening, and each file as it is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._unwrapped: bytes | None = None
        self._folder = ""
        self._look_inside()
        with self._opened() as archive:
            manifest = self._manifest(archive)
            try:
                self.study_id = str(manifest["study"])
                self.counts = {
                    name: int(manifest["counts"][name]) for name in ("captions", "revisions")
                }
                self._files = {
                    name: Member(int(entry["size"]), str(entry["sha256"]))
                    for name, entry in manifest["files"].items()
                }
                self.clips = {
                    clip: PackedClip(str(entry["file"]), str(entry["fingerprint"]))
                    for clip, entry in manifest.get("clips", {}).items()
                }
                self.reviewer = (
                    tidy_name(manifest["pack"]["reviewer"]) if "pack" in manifest else None
                )
                """Whom it was made for, if it is a pack."""
                self.checksum = digest(canonical(manifest))
                sizes = {
                    name: archive.getinfo(self._folder + name).file_size for name in self._files
                }
            except (KeyError, TypeError, ValueError, AttributeError, OverflowError, BadValue):
                raise self.damaged("its manifest does not match its files") from None
            if not {CAPTIONS, REVISIONS, *(c.file for c in self.clips.values())} <= sizes.keys():
                raise self.damaged("its manifest does not list its files")
            for name in archive.namelist():
                if _ESCAPES.search(name):
                    raise self.damaged(f"{quoted(name)} would unpack outside its folder")
            for name, size in sizes.items():
                if size != self._files[name].size:
                    raise self.damaged(f"{name} is not the size that the manifest declares")

    def lines(self, name: str) -> Iterator[str]:
        rest = b""
        for block in self.blocks(name):
            whole, _, rest = (rest + block).rpartition(b"\n")
            if len(rest) > LONGEST_LINE:
                raise self.damaged(f"{name} has a line that never ends")
            if whole:
                yield from self._text(name, whole).split("\n")
        if rest:
            yield self._text(name, rest)

    def blocks(self, name: str) -> Iterator[bytes]:
        """The file's bytes. Raises after the last of them if the checksum is wrong."""
        checksum = hashlib.sha256()
        with self._opened() as archive, archive.open(self._folder + name) as member:
            while block := member.read(BLOCK):
                checksum.update(block)
                yield block
        if checksum.hexdigest() != self._files[name].sha256:
            raise self.damaged(f"{name} has been altered")

    def size_of(self, name: str) -> int:
        """A file's size in bytes."""
        return self._files[name].size

    def check(self, name: str) -> None:
        for _ in self.blocks(name):
            pass

    def damaged(self, cause: str) -> Refusal:
        return Refusal(
            f"{self.path}: this bundle is damaged: {cause}. Ask for it to be sent again."
        )

    def _look_inside(self) -> None:
        """Mail and file managers zip a bundle again, or unpack it and zip its folder."""
        with self._opened() as archive:
            names = [n for n in archive.namelist() if not _CLUTTER.search(n)]
            if MANIFEST in names:
                return
            folders = [n.removesuffix(MANIFEST) for n in names if n.endswith(f"/{MANIFEST}")]
            folders = [folder for folder in folders if folder + REVISIONS in names]
            wrapped = [n for n in names if n.lower().endswith((ENDING, f"{ENDING}.zip"))]
            studies = [n for n in names if n.lower().endswith(".capreview")]
            held = [*folders, *wrapped, *studies]
            too_large = any(archive.getinfo(n).file_size > LARGEST_WRAPPED for n in wrapped)
            if len(held) > 1 or studies or too_large:
                raise Refusal(f"{self.path}: it holds {listed(map(quoted, held))}. Unzip it first.")
            if folders:
                self._folder = folders[0]
            elif wrapped:
                self._unwrapped = archive.read(wrapped[0])

    def _text(self, name: str, raw: bytes) -> str:
        try:
            return raw.decode()
        except UnicodeDecodeError:
            raise self.damaged(f"{name} is not UTF-8") from None

    def _manifest(self, archive: zipfile.ZipFile) -> dict[str, Any]:
        foreign = NotABundle(
            f"{self.path}: this is a zip file, but not a capreview study or bundle."
        )
        if self._folder + MANIFEST not in archive.namelist():
            raise foreign
        try:
            with archive.open(self._folder + MANIFEST) as member:
                manifest = json.loads(member.read(LARGEST_MANIFEST))
        except (ValueError, RecursionError):
            raise self.damaged("its manifest is not JSON") from None
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT_NAME:
            raise foreign
        if type(manifest.get("version")) is not int:
            raise self.damaged("its manifest gives no format version")
        refuse_if_newer(self.path, manifest["version"])
        return manifest

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        source = self.path if self._unwrapped is None else io.BytesIO(self._unwrapped)
        try:
            with zipfile.ZipFile(source) as archive:
                yield archive
        except (PermissionError, FileNotFoundError) as error:
            raise unreadable(self.path, error) from error
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            RuntimeError,
            ValueError,
            OSError,
        ) as error:
            raise self.damaged("it was cut off or changed on its way here") from error
