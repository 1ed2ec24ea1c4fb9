"""Taking a bundle's clips out into a folder beside the study."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from capreview.core.disk.names import safe_name, unused_path
from capreview.core.disk.whole import written_whole
from capreview.media.files import fingerprint, is_clip, is_stripped_copy
from capreview.store.bundle.reading import Bundle, PackedClip
from capreview.store.file import StudyFile
from capreview.store.links import link, present_links


@contextmanager
def removed_on_failure() -> Iterator[list[Path]]:
    """Yields a list for the files that the block makes, and removes them if it fails."""
    made: list[Path] = []
    try:
        yield made
    except BaseException:
        for path in made:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
        raise


def unpack_clips(
    file: StudyFile,
    bundles: Sequence[Bundle],
    batch: int,
    made: list[Path] | None,
    advance: Callable[[int], None],
) -> None:
    """Check every clip, and write those that the study lacks, noting each in `made`.

    With None for `made`, nothing is written. `advance` is told of each clip.
    """
    folder = file.path.resolve().with_name(f"{file.path.stem}-clips")
    footage, present = file.contents.footage, present_links(file)
    for bundle in bundles:
        for clip, packed in bundle.clips.items():
            current = clip in footage and footage[clip].fingerprint == packed.fingerprint
            lacking = clip not in present or (
                current and _improves_on(present[clip], bundle, packed)
            )
            if lacking and made is not None:
                present[clip] = _unpack(bundle, clip, packed, folder)
                made.append(present[clip])
            else:
                bundle.check(packed.file)
            advance(1)
    link(file, present, batch)


def _improves_on(present: Path, bundle: Bundle, packed: PackedClip) -> bool:
    """Whether the bundle has other footage, or is an archive with the original of a pack's copy."""
    if fingerprint(present) != packed.fingerprint:
        return True
    may_be_original = not bundle.reviewer and bundle.size_of(packed.file) != present.stat().st_size
    return may_be_original and is_stripped_copy(present)


def _unpack(bundle: Bundle, clip: str, packed: PackedClip, folder: Path) -> Path:
    """The name is made here from the clip's key, so a bundle cannot choose where a file goes."""
    name = Path(PurePosixPath(packed.file).name)
    target = unused_path(folder, safe_name(clip), name.suffix if is_clip(name) else ".mp4")
    with written_whole(target) as scratch, scratch.open("wb") as out:
        out.writelines(bundle.blocks(packed.file))
    return target
