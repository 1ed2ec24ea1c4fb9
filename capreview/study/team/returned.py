"""Finding the bundles and studies in a folder, whatever mail and file managers did to them."""

from pathlib import Path

from capreview.core.disk.databases import SQLITE_MAGIC, ZIP_MAGIC, first_bytes
from capreview.core.errors import Refusal
from capreview.media.files import files_under, is_clip
from capreview.store.bundle.reading import ENDING, MANIFEST, REVISIONS, Bundle, NotABundle

MERGEABLE = (ENDING, ".capreview")
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz")


class _SeldomWork(Refusal):
    """A file that could hold work, though nothing says that it was returned."""


def mergeable_in(folder: Path, warnings: list[str]) -> list[Path]:
    """What can be merged. Refuses to leave out a bundle that cannot be read as it is.

    Backups and other archives, which are seldom returned work, are named in `warnings`.
    """
    found, unread = [], []
    for path in files_under(folder, warnings):
        try:
            if path.suffix.lower() in MERGEABLE or _is_renamed_bundle(path):
                found.append(path)
        except _SeldomWork as doubt:
            warnings.append(f"{doubt} It was not merged.")
        except Refusal as refusal:
            unread.append(str(refusal))
    if unread:
        advice = f"Nothing was merged. To go on without that, move it out of {folder}."
        raise Refusal("\n".join([*unread, advice]))
    return found


def is_for_merging(path: Path) -> bool:
    """Whether a dropped file or folder is returned work, and not something to import."""
    if not path.is_dir():
        try:
            return path.suffix.lower() in MERGEABLE or _is_renamed_bundle(path)
        except Refusal:
            return True
    return any(ENDING in file.name.lower() for file in files_under(path))


def _is_renamed_bundle(path: Path) -> bool:
    """Raises for what looks like returned work and cannot be read as it is."""
    name = path.name.lower()
    if name == MANIFEST and path.with_name(REVISIONS).exists():
        raise Refusal(f"{path.parent}: this is a bundle that was unpacked. Zip the folder again.")
    if is_clip(path):
        return False
    start = first_bytes(path)
    if start.startswith(SQLITE_MAGIC) and ".capreview" in name:
        raise _SeldomWork(
            f"{path}: this may be a backup of a study. To merge it, name the file itself."
        )
    if start.startswith(ZIP_MAGIC):
        try:
            return bool(Bundle(path))
        except NotABundle:
            pass
    if ENDING in name or name.endswith(_OTHER_ARCHIVES):
        kind = Refusal if ENDING in name else _SeldomWork
        raise kind(f"{path}: this is not a bundle as it is. If it holds one, unpack it.")
    return False
