"""Tagging a study's clips with scene factors measured from their footage."""

from pathlib import Path

from capreview.camera.cache import camerawork
from capreview.errors import Refusal
from capreview.progress import Progress, no_progress
from capreview.store.contents import Contents
from capreview.store.file import StudyFile, amending
from capreview.store.kinds import Kind
from capreview.store.links import present_links
from capreview.store.writer import Writer
from capreview.words import count, listed


def measure_study(
    study: Path, progress: Progress = no_progress
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """Each clip's tags, and any warnings. The study is not held while the clips are measured."""
    with StudyFile.open(study) as file:
        clips, paths = Contents(file).clips, present_links(file)
    found, warnings = {}, []
    for number, clip in enumerate(clip for clip in clips if clip in paths):
        progress(number, len(paths))
        try:
            found[clip] = dict(camerawork(paths[clip]).tags)
        except Refusal as refusal:
            warnings.append(str(refusal))
    if missing := [clip for clip in clips if clip not in paths]:
        warnings.append(f"No file is linked for {count(len(missing), 'clip')}: {listed(missing)}.")
    with amending(study) as file:
        writer = Writer(file)
        for clip, tags in found.items():
            writer.revise(Kind.MEASURED, (clip,), {"tags": tags})
    return found, warnings
