"""Putting the demo study together."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from capreview.core.disk.folders import data_folder
from capreview.core.errors import Refusal
from capreview.core.model.review import ACCEPTED
from capreview.core.model.settings import Settings
from capreview.formats.findings import Findings
from capreview.store import kinds
from capreview.store.file import StudyFile, creating
from capreview.store.records import TagRecord
from capreview.store.writer import Writer
from capreview.study.demo.captioners import attempts
from capreview.study.demo.filming import film
from capreview.study.demo.story import Story, stories
from capreview.study.imports.clips import link_clips

VISITOR = "you"
LEFT_FOR_THE_VISITOR = 2
CHANCE_OF_MISSING_A_MISTAKE = 0.06


def build_demo(folder: Path | None = None) -> Path:
    """A demo that is already there is kept, with whatever has been reviewed in it."""
    folder = folder or data_folder() / "demo"
    study = folder / "demo.capreview"
    if study.exists():
        with StudyFile.open(study) as file:
            if not file.contents.settings.made_up:
                raise Refusal(f"{study}: this is a study of your own. Choose another --dir.")
    clips = {story: folder / "demo-clips" / f"{story.clip}.mp4" for story in stories()}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda s: film(s, clips[s]), [s for s in clips if not clips[s].exists()]))
    if not study.exists():
        with creating(study) as file:
            writer = Writer(file)
            writer.save_settings(Settings(made_up=True))
            for number, story in enumerate(clips):
                _add(writer, story, reviewed=number >= LEFT_FOR_THE_VISITOR)
            link_clips(writer, list(clips.values()), Findings())
    return study


def _add(writer: Writer, story: Story, reviewed: bool) -> None:
    chance = random.Random(story.clip)
    writer.revise(kinds.TAG, (story.clip, "setting"), TagRecord(story.setting))
    for attempt in attempts(story):
        writer.add_captions([attempt.caption])
        for which, answer in attempt.answers.items() if reviewed else ():
            missed = chance.random() < CHANCE_OF_MISSING_A_MISTAKE
            writer.save_review(attempt.caption, which, "demo-reviewer-1", answer)
            writer.save_review(
                attempt.caption, which, "demo-reviewer-2", ACCEPTED if missed else answer
            )
