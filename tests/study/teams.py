"""A study with known errors, and reviewers whose habits are given."""

from pathlib import Path

from capreview.core.model.caption import Pass
from capreview.core.model.review import ACCEPTED, RepairedWindow, review_of
from capreview.store.records import Note
from capreview.store.writer import Writer
from capreview.study.study import Study
from tests.commands import make_study

TEXT = "Shot {n} shows a man in a red coat who lifts cup {n} and then drinks from it very slowly"


def sound(number):
    """Every third caption has an error."""
    return number % 3 == 0


def stamp(number):
    return False


class Team:
    """Its captions are numbered in order of clip and model."""

    def __init__(self, clips=40, models=1, text=TEXT, name="a.capreview"):
        captions = [
            {"clip": f"c{c:03}", "model": f"model-{m}", "overview": text.format(n=c * models + m)}
            for c in range(clips)
            for m in range(models)
        ]
        self.study = make_study(name, captions)
        with Study.open(self.study) as study:
            self.captions = study.captions.all()

    def ids(self, numbers):
        return [self.captions[number].id for number in numbers]

    def review(self, name, rejects=sound, on=None, seconds=None, played=1.0, study=None):
        """With `seconds`, as at the desk. It and `played` may be functions of the number."""
        with Study.open(Path(study or self.study)) as opened, opened.as_one_change():
            writer = Writer(opened.file)
            for number in range(len(self.captions)) if on is None else on:
                caption, review = self.captions[number], ACCEPTED
                if rejects(number):
                    change = RepairedWindow(
                        (0,), f"Not {caption.overview[1:]}", modes=("wrong_detail",)
                    )
                    review = review_of(caption.originals(Pass.OVERVIEW), [change])
                time, part = (x(number) if callable(x) else x for x in (seconds, played))
                note = time and Note(active_ms=round(1000 * time), played=(part,))
                writer.save_review(caption, Pass.OVERVIEW, name, review, note)
        return self
