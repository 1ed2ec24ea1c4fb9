"""Tagging a study's clips with scene factors measured from their footage."""

from capreview.core.errors import Refusal
from capreview.core.progress import Progress, no_progress
from capreview.core.words import count, listed
from capreview.media.camera.cache import camerawork
from capreview.store import kinds
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.store.records import MeasuredRecord
from capreview.store.writer import Writer


def measure_study(
    file: StudyFile, progress: Progress = no_progress
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """Each clip's tags, and any warnings. The study is not held while the clips are measured."""
    clips, paths = file.contents.clips, present_links(file)
    found, warnings = {}, []
    for number, clip in enumerate(clip for clip in clips if clip in paths):
        progress(number, len(paths))
        try:
            found[clip] = dict(camerawork(paths[clip]).tags)
        except Refusal as refusal:
            warnings.append(str(refusal))
    if missing := [clip for clip in clips if clip not in paths]:
        warnings.append(f"No file is linked for {count(len(missing), 'clip')}: {listed(missing)}.")
    with file.transaction():
        writer = Writer(file)
        for clip, tags in found.items():
            writer.revise(kinds.MEASURED, (clip,), MeasuredRecord(tags))
    return found, warnings
