"""The demo's place on disk. Its clips and its study are made only if they are not there."""

from pathlib import Path

from capreview.core.disk.folders import data_folder
from capreview.core.disk.whole import written_whole
from capreview.core.errors import Refusal
from capreview.study.demo.filming import film
from capreview.study.demo.history import lead_to_mid_course
from capreview.study.demo.story import stories
from capreview.study.study import Study


def build_demo(folder: Path | None = None) -> Path:
    """A demo that is already there is kept, with whatever has been reviewed in it."""
    folder = folder or data_folder() / "demo"
    path = folder / "demo.capreview"
    if path.exists():
        with Study.open(path) as study:
            if not study.settings.made_up:
                raise Refusal(f"{path}: this is a study of your own. Choose another --dir.")
    clips = {folder / "demo-clips" / f"{story.clip}.mp4": story for story in stories()}
    film({clip: story for clip, story in clips.items() if not clip.exists()})
    if not path.exists():
        with written_whole(path) as scratch, Study(scratch) as study:
            lead_to_mid_course(study, clips)
    return path
