"""A `CLIP.txt` for each clip, as trainers of video generators keep their captions."""

import hashlib
import json
import os
from collections import Counter
from pathlib import Path

from capreview.core.disk.names import is_device, safe_name
from capreview.core.disk.whole import filled_whole
from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Pass, joined
from capreview.core.model.clip import loose_key
from capreview.core.model.identity import digest
from capreview.core.model.review import Review, corrected
from capreview.core.words import count, listed, quoted
from capreview.formats.inputs.gathering import NOT_CAPTIONS
from capreview.store.links import links
from capreview.study.exports.rows import Selection
from capreview.study.exports.tracks import require_one_a_clip
from capreview.study.exports.unsure import OpenDoubts

CHECKSUMS = ".capreview-sidecars"
"""Those of the files that were written here, so that no other file is ever replaced."""


def write_sidecars(selection: Selection, folder: Path) -> str:
    """Each caption's corrected overview, or with none its windows, as plain text."""
    captions, doubts = selection.captions(), OpenDoubts(selection)
    require_one_a_clip(selection, captions, folder)
    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder}: this is a file, and the export is a folder. Name a folder.")
    paths, texts, notes = links(selection.file), {}, Counter[str]()
    for caption in captions:
        text, which, is_unsure = _text_of(selection, doubts, caption)
        if text:
            texts[caption.clip] = text
        notes["not yet fully reviewed"] += bool(text) and not selection.is_judged(caption, which)
        notes["without a fix that is marked unsure"] += is_unsure
        notes["with only the overview"] += which is Pass.OVERVIEW and bool(caption.windows)
        notes["left out, as no text is left"] += not text
    if not texts:
        raise Refusal(f"{selection.file.path}: none of these captions has any text to export.")
    ours, names = _unchanged_in(folder), {}
    replacing: list[str] = []
    with filled_whole(folder, replacing) as scratch:
        for clip, text in texts.items():
            names[clip] = name = _write(scratch, _stem(clip, paths.get(clip)), f"{text}\n".encode())
            if os.path.lexists(folder / name) and name not in ours:
                raise Refusal(
                    f"{folder / name}: this is not from an export, or was changed since, and "
                    "would be overwritten. Name another folder."
                )
        sums = ours | {name: _checksum(scratch / name) for name in names.values()}
        (scratch / CHECKSUMS).write_text(json.dumps(sums, sort_keys=True), encoding="utf-8")
        replacing += [name for name in (CHECKSUMS, *names.values()) if (folder / name).exists()]
    told = [f"{number:,} {what}" for what, number in notes.items() if number]
    told += _about_names(names)
    remark = f" ({'; '.join(told)})" if told else ""
    return f"{count(len(texts), 'caption')}, as CLIP.txt{remark}"


def _text_of(selection: Selection, doubts: OpenDoubts, caption: Caption) -> tuple[str, Pass, bool]:
    """The text, the pass that it is from, and whether an unsure fix was kept out of it."""
    for which in caption.passes:
        windows, is_unsure = caption.originals(which), False
        if saved := selection.correction(caption, which):
            doubted = doubts.in_pass(caption, which)
            sure = [
                change
                for change in saved.review.changes
                if doubted.sources.isdisjoint(change.sources)
                and (change.sources or not doubted.added)
            ]
            is_unsure = len(sure) < len(saved.review.changes)
            windows = corrected(windows, Review(saved.review.outcome, tuple(sure)))
        if text := joined(windows).text.strip():
            break
    return text, which, is_unsure


def _stem(clip: str, file: Path | None) -> str:
    """A trainer pairs files by name, so the clip's own file has the last word on its spelling."""
    return file.stem if file and loose_key(file.stem) == loose_key(clip) else clip


def _write(folder: Path, stem: str, content: bytes) -> str:
    """Write a new file under exactly this stem if the disk allows, or else under a likeness."""
    name = f"{stem}.txt"
    if not _create(folder, name):
        name = f"{safe_name(stem)}_{digest(stem)[:6]}.txt"
    (folder / name).write_bytes(content)
    return name


def _create(folder: Path, name: str) -> bool:
    """Whether a new, empty file of this name could be made."""
    # Windows would open a device or a hidden stream, and report no error.
    is_special = os.name == "nt" and (":" in name or is_device(name))
    if is_special or Path(name).name != name:
        return False
    try:
        (folder / name).touch(exist_ok=False)
    except (OSError, ValueError):
        return False
    return True


def _about_names(names: dict[str, str]) -> list[str]:
    """Remarks on the files that will not be found again under their clip's name."""
    renamed = [
        f"{quoted(clip)} is in {name}"
        for clip, name in names.items()
        if loose_key(name) != loose_key(f"{clip}.txt")
    ]
    skipped = [
        name
        for name in names.values()
        if name.startswith((".", "~$")) or name.removesuffix(".txt").lower() in NOT_CAPTIONS
    ]
    told = [f"as no file can have its name here, {listed(renamed)}"] if renamed else []
    return told + ([f"importing the folder passes over {listed(skipped)}"] if skipped else [])


def _unchanged_in(folder: Path) -> dict[str, str]:
    """By name, the checksum of each file that an earlier export wrote and nobody has changed."""
    try:
        written = dict(json.loads((folder / CHECKSUMS).read_bytes()))
        files = [path for path in folder.iterdir() if path.name in written and path.is_file()]
        return {p.name: written[p.name] for p in files if _checksum(p) == written[p.name]}
    except (OSError, ValueError, TypeError):
        return {}


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:32]
