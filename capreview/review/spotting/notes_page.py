"""A spot check's notes as one web page, with their frames inside it."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from capreview.core.disk.whole import written_whole
from capreview.core.errors import Refusal
from capreview.core.figures.templates import report_templates
from capreview.core.model.clock import clock
from capreview.core.progress import Progress, no_progress
from capreview.core.words import count
from capreview.media.index import index_clip
from capreview.media.stills import jpegs
from capreview.review.spot_check import Page
from capreview.review.spotting.notes import ClipNote, footage_of

FRAME_ROOM = (800, 600)


def save_page(
    target: Path,
    title: str,
    noted: Sequence[tuple[Page, Sequence[ClipNote]]],
    progress: Progress = no_progress,
) -> list[str]:
    """Write the page. Returns a warning for each clip whose notes have to go without frames."""
    clips, warnings = [], []
    for done, (page, own) in enumerate(noted):
        progress(done, len(noted))
        notes, footage = sorted(own, key=lambda note: note.time), footage_of(page)
        try:
            frames = _frames(page, notes)
        except Refusal as refusal:
            frames = [""] * len(notes)
            warnings.append(f"Some notes have no frame. {refusal}")
        changed = [bool(footage and note.footage not in ("", footage)) for note in notes]
        clips.append((page.clip, list(zip(notes, frames, changed, strict=True))))
    about = f"{count(sum(len(own) for _, own in noted), 'note')} on {count(len(noted), 'clip')}"
    template = report_templates().get_template("notes.html")
    html = template.render(title=title, about=about, day=date.today(), clips=clips, clock=clock)
    with written_whole(target) as scratch:
        scratch.write_text(html, encoding="utf-8", errors="replace")
    return warnings


def _frames(page: Page, notes: Sequence[ClipNote]) -> list[str]:
    if page.path is None:
        raise Refusal(f"{page.clip}: this clip has no file linked.")
    index = index_clip(page.path)
    pictures = jpegs(index, [index.frames.at(note.time) for note in notes], FRAME_ROOM)
    return [b64encode(picture).decode() for picture in pictures]
