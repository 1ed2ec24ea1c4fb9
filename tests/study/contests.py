"""Studies of models whose share of wrong words is planted, and reviewers who find just those."""

import random
from pathlib import Path

from capreview.core.model.review import ACCEPTED, Outcome, RepairedWindow, Review, review_of
from capreview.store.writer import Writer
from capreview.study.study import Study
from tests.commands import as_json, make_study, run, windows, words_of, write_lines

WRONG = "wrong"


def text(clip, model, wrong, words=40, part="o"):
    """So many words, of which `wrong` are. No other caption has the same."""
    body = [WRONG] * wrong + [f"w{n}" for n in range(words - wrong - 1)]
    return " ".join([f"{part}{model}{clip}".replace("-", "").replace("_", ""), *body])


def captions_of(model, rate, clips, words=40, timed=False):
    """Each word is wrong with the chance `rate`."""
    found = []
    for clip in clips:
        chance = random.Random(f"{model} {clip}")
        first, second = (sum(chance.random() < rate for _ in range(words - 1)) for _ in range(2))
        found.append({"clip": clip, "model": model, "overview": text(clip, model, first, words)})
        if timed:
            found[-1]["windows"] = windows((0, 2, text(clip, model, second, words, "t")))
    return found


def keys(number, start=0):
    return [f"c{n:03}" for n in range(start, start + number)]


def found_in(caption, which):
    """The review that swaps each wrong word."""
    originals = caption.originals(which)
    changes = [
        RepairedWindow((place,), window.text.replace(WRONG, "right"), modes=("wrong_detail",))
        for place, window in enumerate(originals)
        if WRONG in window.text
    ]
    return review_of(originals, changes) if changes else ACCEPTED


def skipping(caption, which):
    return Review(Outcome.SKIPPED, note="It does not play.")


class Contest:
    """`rates` gives each model's chance of a wrong word."""

    def __init__(self, rates=(), clips=(), name="a.capreview", more=(), **form):
        clips = keys(clips) if isinstance(clips, int) else clips
        own = [c for m, rate in dict(rates).items() for c in captions_of(m, rate, clips, **form)]
        self.study = make_study(name, [*own, *more])

    def add(self, captions):
        run("import", self.study, write_lines("more.jsonl", captions))

    def review(self, name="r1", where=lambda caption: True, how=found_in, passes=None):
        with Study.open(self.study) as study, study.as_one_change():
            writer = Writer(study.file)
            for caption in filter(where, study.captions.all()):
                for which in passes or caption.passes:
                    writer.save_review(caption, which, name, how(caption, which))
        return self

    def owed(self):
        """By reviewer, the captions that they were handed and have not answered."""
        with Study.open(self.study) as study:
            contents = study.file.contents
            found = {
                name: [
                    caption
                    for caption in map(contents.captions.get, sorted(own))
                    if name not in contents.reviews_of(caption)
                ]
                for name, own in contents.assignments.items()
            }
        return {name: own for name, own in found.items() if own}

    def answer(self, *names, how=found_in):
        """Do what is owed: by everyone, or by those named."""
        for name, own in self.owed().items():
            if name in names or not names:
                self.review(name, own.__contains__, how)

    def round(self, *options, reviewers="r1,r2"):
        team = "--reviewers", reviewers, "--no-clips", "-o", "packs"
        return as_json("assign", self.study, "--round", *team, *options)

    def play(self, *options, **team):
        """Hand out and answer rounds until there is none. Returns their sizes."""
        sizes = []
        while size := self.round(*options, **team)["round"]:
            sizes.append(size)
            self.answer()
        return sizes

    def order(self):
        with Study.open(self.study) as study:
            return study.status.sources().order

    def status(self):
        return as_json("status", self.study)

    @property
    def decision(self):
        return self.status()["decision"]

    @property
    def states(self):
        return {model: own["state"] for model, own in self.status()["models"].items()}

    def follow(self):
        """Run the command that `next` gives."""
        return run(*words_of(self.decision["next"]["command"])[1:], "--no-clips")

    def packs(self):
        return {path.name: path.read_bytes() for path in Path("packs").glob("*")}
