"""A pack on its reviewer's computer. The work on it is a study in the user's data folder."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from capreview.core.disk.databases import is_bundle
from capreview.core.disk.folders import data_folder
from capreview.core.disk.names import safe_name, unused_path
from capreview.core.errors import Refusal
from capreview.core.model.identity import canonical, digest, reviewer_key
from capreview.core.progress import Progress
from capreview.core.words import quoted
from capreview.store.bundle.reading import Bundle
from capreview.store.bundle.sources import BundleSource
from capreview.store.bundle.unpacking import removed_on_failure
from capreview.store.file import Changing, StudyFile
from capreview.store.letters import note_changed_guidelines
from capreview.store.links import present_links
from capreview.store.schema import PACK_REVIEWER

PACK_FOLDER = "pack folder"


def take_in_pack(path: Path, changing: Changing, progress: Progress) -> None:
    """Add a pack to the study that holds the work on it, unless that has all of it already."""
    from capreview.study.team.merging import merge_into

    source = BundleSource(path)
    bundle, name = source.bundle, source.bundle.reviewer or ""
    with removed_on_failure() as made, changing(bundle.study_id) as file:
        taken = f"pack {bundle.checksum}"
        file.set_local(PACK_REVIEWER, name)
        if not file.local(taken) or bundle.clips.keys() - present_links(file).keys():
            begun, before = file.local("reviewer"), file.contents.settings
            merge_into(file, [source], made, progress)
            now = file.contents.settings
            if begun and (now.guidelines, now.modes) != (before.guidelines, before.modes):
                note_changed_guidelines(file, before.guidelines, before.modes)
        file.set_local(taken, "opened")
        file.set_local("reviewer", name)
        file.set_local(PACK_FOLDER, path.resolve().parent.as_uri())


def home_of(path: Path, known: Iterable[Path]) -> Path | None:
    """The known study that a bundle of reviews belongs to: the lead's, or else a pack's work."""
    bundle, homes = Bundle(path), []
    for study in () if bundle.reviewer or bundle.clips else known:
        with suppress(Refusal), StudyFile.open(study) as file:
            if file.study_id == bundle.study_id:
                homes.append((bool(file.pack_reviewer), study))
    return min(homes, key=lambda home: home[0])[1] if homes else None


def is_pack(path: Path) -> bool:
    """Whether a bundle was made for one reviewer to work on."""
    return Bundle(path).reviewer is not None


def place_to_restore(path: Path) -> Path:
    """Where the study of a bundle or archive goes, beside it."""
    source = BundleSource(path)
    if not source.bundle.clips and not any(each.model for each in source.captions()):
        raise Refusal(
            f"{path}: this is a reviewer's finished work. To go on reviewing, open the pack. "
            "To merge it, open the study and drop this file on the lead's window."
        )
    return unused_path(path.parent, path.stem, ".capreview")


def pack_folder(file: StudyFile) -> Path | None:
    """Where the last pack was opened from."""
    from urllib.request import url2pathname

    written = file.local(PACK_FOLDER)
    return Path(url2pathname(written.removeprefix("file:"))) if written else None


def study_at(path: Path) -> Path:
    """A study as it is; for a pack, the work done on it on this computer."""
    if not is_bundle(path):
        return path
    study = study_for_pack(path)
    if not study.exists():
        raise Refusal(
            f"{path}: this pack has not been opened on this computer, so there is no work on it "
            "here. Start with `capreview open`."
        )
    return study


def study_for_pack(path: Path, reviewer: str | None = None) -> Path:
    """Where the work on a pack is kept. Given a `reviewer`, it must be their pack."""
    bundle = Bundle(path)
    if bundle.reviewer is None:
        raise Refusal(
            f"{bundle.path}: this is a bundle, not a pack or a study. Put it in a study with "
            "`capreview merge`."
        )
    if reviewer is not None and reviewer_key(reviewer) != reviewer_key(bundle.reviewer):
        raise Refusal(
            f"{path}: this pack is for {quoted(bundle.reviewer)}. Ask the lead for your own."
        )
    key = digest(canonical([bundle.study_id, reviewer_key(bundle.reviewer)]))[:16]
    folder = data_folder() / "packs" / key
    # The lead may since have changed the name's letter case.
    begun = sorted(folder.glob("*.capreview"))
    return begun[0] if begun else folder / f"{safe_name(f'Pack for {bundle.reviewer}')}.capreview"
