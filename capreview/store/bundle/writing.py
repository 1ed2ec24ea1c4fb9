"""Writing a bundle. The same records always give the same bytes."""

from __future__ import annotations

import hashlib
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from capreview.media.files import fingerprint, is_clip
from capreview.store.bundle.lines import CaptionLine, RevisionLine, without_tokens
from capreview.store.bundle.reading import BLOCK, CAPTIONS, FORMAT_NAME, MANIFEST, REVISIONS
from capreview.store.schema import FORMAT_VERSION


def write_bundle(
    path: Path,
    study_id: str,
    captions: Iterable[CaptionLine],
    revisions: Iterable[RevisionLine],
    clips: Mapping[str, Path] | None = None,
    pack_for: str | None = None,
) -> None:
    """`path` is a scratch file. Clips are numbered, since their file names might name a model.

    A pack's clips are stripped of their tags, and an archive's are kept as they are.
    """
    counts = {"captions": 0, "revisions": 0}

    def lines(name: str, records: Iterator[CaptionLine | RevisionLine]) -> Iterator[bytes]:
        while some := [record.line() for record in islice(records, 1000)]:
            counts[name] += len(some)
            yield "".join(some).encode()

    with zipfile.ZipFile(path, "w") as archive:
        files = {
            CAPTIONS: _add(archive, CAPTIONS, lines("captions", iter(captions))),
            REVISIONS: _add(archive, REVISIONS, lines("revisions", without_tokens(revisions))),
        }
        packed = {}
        for number, (clip, source) in enumerate(sorted((clips or {}).items()), 1):
            name = f"clips/{number:05}{source.suffix.lower() if is_clip(source) else '.mp4'}"
            packed[clip] = {"file": name, "fingerprint": fingerprint(source)}
            files[name] = _add(
                archive, name, _blocks(source, pack_for is not None), zipfile.ZIP_STORED
            )
        manifest = {
            "format": FORMAT_NAME,
            "version": FORMAT_VERSION,
            "study": study_id,
            **({} if pack_for is None else {"pack": {"reviewer": pack_for}}),
            "counts": counts,
            "files": files,
            **({"clips": packed} if packed else {}),
        }
        _add(archive, MANIFEST, [json.dumps(manifest, indent=1, ensure_ascii=False).encode()])


def _blocks(path: Path, strip: bool) -> Iterator[bytes]:
    from capreview.media.stripping.copies import stripped_as_the_same

    with stripped_as_the_same(path).open() if strip else path.open("rb") as file:
        while block := file.read(BLOCK):
            yield block


def _add(
    archive: zipfile.ZipFile, name: str, blocks: Iterable[bytes], method: int = zipfile.ZIP_DEFLATED
) -> dict[str, object]:
    entry = zipfile.ZipInfo(name)
    entry.compress_type = method
    entry.external_attr = 0o644 << 16
    checksum, size = hashlib.sha256(), 0
    with archive.open(entry, "w", force_zip64=True) as member:
        for block in blocks:
            member.write(block)
            checksum.update(block)
            size += len(block)
    return {"size": size, "sha256": checksum.hexdigest()}
