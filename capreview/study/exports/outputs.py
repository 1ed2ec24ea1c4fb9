"""What an output may replace: an earlier output of its own kind, and nothing that holds more."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from capreview.core.disk.databases import SQLITE_MAGIC, ZIP_MAGIC, first_bytes
from capreview.core.errors import Refusal
from capreview.core.words import count, listed
from capreview.media.files import is_clip, is_present
from capreview.store.bundle.reading import ENDING, Bundle, NotABundle
from capreview.store.bundle.sources import BundleSource

PNG_MARK = "capreview chart"
"""Written into a chart's PNG, so that it is known again."""
_STARTS: dict[str, tuple[bytes, ...]] = {
    ENDING: (),
    ".csv": (),
    ".xlsx": (),
    ".html": (b"<!doctype", b"<!DOCTYPE"),
    ".json": (b"{",),
    ".jsonl": (b"{",),
    ".md": (),
    ".tex": (),
    ".txt": (),
    ".png": (b"\x89PNG", b"\xff\xd8"),
    ".srt": (b"1\n",),
    ".svg": (b"<svg",),
    ".vtt": (b"WEBVTT",),
}
"""By its usual ending, how each kind of output is known under any other name."""
_ONE_KIND = {".json": ".jsonl", ".jsonl": ".json", ".html": ".htm", ".png": ".jpg"}


class WouldOverwrite(Refusal):
    """The place named for an output holds something that must be kept."""

    def __init__(self, target: Path, what: str) -> None:
        super().__init__(f"{target}: this is {what}, and would be overwritten. Name another file.")


def check_replaceable(target: Path, ending: str, inputs: Iterable[Path] = ()) -> None:
    """Refuse unless an output of the kind that `ending` names may be written at `target`."""
    if not target.is_file() or not (start := first_bytes(target)):
        return
    if start.startswith(SQLITE_MAGIC):
        raise WouldOverwrite(target, "a study")
    if any(is_present(path) and path.samefile(target) for path in inputs):
        raise WouldOverwrite(target, "a clip" if is_clip(target) else "one of the inputs")
    if start.startswith(ZIP_MAGIC):
        with suppress(NotABundle):
            _check_bundle(target, ending)
            return
    own_name = target.suffix.lower() in (ending, _ONE_KIND.get(ending))
    if not (own_name or start.startswith(_STARTS[ending])):
        raise WouldOverwrite(target, "a clip" if is_clip(target) else "a file of another kind")


def check_nothing_lost(target: Path, new: Path) -> None:
    """Refuse if `target` is a bundle with a record or a clip that the bundle `new` lacks."""
    if not target.is_file() or not first_bytes(target).startswith(ZIP_MAGIC):
        return
    try:
        lost = set(_holdings(target))
    except NotABundle:
        return
    except Refusal as refusal:
        raise WouldOverwrite(target, "a bundle that cannot be read here") from refusal
    lost.difference_update(_holdings(new))
    numbers = {noun: len({key for own, key, _ in lost if own == noun}) for noun in _NOUNS}
    if lost:
        what = listed(count(number, noun) for noun, number in numbers.items() if number)
        raise WouldOverwrite(target, f"a bundle with {what} that the new one would lack")


def _check_bundle(target: Path, ending: str) -> None:
    try:
        bundle = Bundle(target)
    except NotABundle:
        raise
    except Refusal as refusal:
        if target.suffix.lower() == ending == ".xlsx":
            return
        raise WouldOverwrite(target, "a bundle that cannot be read here") from refusal
    if bundle.reviewer:
        raise WouldOverwrite(target, "a pack")
    if ending != ENDING:
        raise WouldOverwrite(target, "an archive" if bundle.clips else "a bundle")


_NOUNS = ("clip", "caption", "saved record")


def _holdings(path: Path) -> Iterator[tuple[str, str, str | None]]:
    """All that a bundle holds, each as a noun, a key and any detail that could go missing."""
    source = BundleSource(path)
    for clip, packed in source.bundle.clips.items():
        yield "clip", clip, packed.fingerprint
    for caption in source.captions():
        yield "caption", caption.id, None
        yield "caption", caption.id, caption.model
    for revision in source.revisions():
        for note in (None, *revision.notes):
            yield "saved record", revision.id, note
