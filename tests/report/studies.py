"""Studies made to order, for the report."""

from pathlib import Path

from tests.commands import as_json, fix, make_study, review, run, windows

TEXT = "A man in a red coat lifts a cup and drinks from it"


def caption(clip, model, **parts):
    parts = parts or {"overview": TEXT, "windows": windows((0, 2, TEXT))}
    return {"clip": f"c{clip}", "model": model, **parts}


def study_of(verdicts, reviewers=("r1",), name="a.capreview"):
    """`verdicts` gives each model a letter a clip: `.` accepts, `-` has no caption, and any other
    rejects both passes: `o` adds words (omission), `u` cuts most (unsupported), `w` swaps one."""
    fixes = {
        "o": fix(f"{TEXT} by the door", "omission"),
        "u": fix("A man", "unsupported"),
        "w": fix(TEXT.replace("red", "blue"), "wrong_detail"),
    }
    captions, reviews = [], []
    for model, letters in verdicts.items():
        for clip, letter in enumerate(letters):
            if letter != "-":
                captions.append(caption(clip, model))
                passes = {"overview": "accept", "windows": "accept"}
                if letter in fixes:
                    passes = {
                        "overview": fixes[letter],
                        "windows": [{"sources": [0], **fixes[letter]}],
                    }
                reviews += [review(who, captions[-1], **passes) for who in reviewers]
    return make_study(name, captions, reviews)


LIGHT = fix(TEXT.replace("red", "blue"), "wrong_detail")
HEAVY = fix("Snow falls", "unsupported")


class Planted:
    """A study with a known truth, built a model at a time."""

    def __init__(self):
        self.captions, self.reviews = [], []

    def add(self, model, clips, overview="accept", windows="accept", by="r1"):
        """A pass of None is one that the captions lack, and `by=None` leaves them unreviewed."""
        given = {"overview": overview, "windows": windows}
        given = {which: answer for which, answer in given.items() if answer}
        if isinstance(windows, dict):
            given["windows"] = [{"sources": [0], **windows}]
        for clip in clips:
            whole = caption(clip, model)
            if by is None:  # Or it would take the review of another model's.
                whole["overview"] += f" So says {model}."
                whole["windows"] = [w | {"text": f"{model}: {w['text']}"} for w in whole["windows"]]
            self.captions.append(caption(clip, model, **{which: whole[which] for which in given}))
            self.reviews += [review(by, whole, **given)] if by else []
        return self

    def fail(self, model, clips, reason="refused"):
        self.captions += [caption(clip, model, failed=reason) for clip in clips]
        return self

    def study(self, name="a.capreview", **tags):
        """Each tag gives a level for each clip in turn."""
        study = make_study(name, self.captions, self.reviews)
        for tag, levels in tags.items():
            rows = "".join(f"c{clip},{level}\n" for clip, level in enumerate(levels))
            Path("tags.csv").write_text(f"clip,{tag}\n{rows}")
            run("import", study, "--tags", "tags.csv")
        return study

    def report(self, name="a.capreview", **tags):
        return as_json("report", self.study(name, **tags))


def with_a_habit():
    """A's “scooter” is wrong in 12 clips of 16, and it is 1 s late in ten. B is far worse."""
    captions, reviews = [], []
    for clip in range(40):
        text = (
            f"{TEXT}. Behind him a {'scooter' if clip < 16 else f'thing{clip}'} stands by a wall."
        )
        rest = [(2, 9, text), (9, 10, f"Then {clip} people walk over a bridge. " * 12)]
        captions.append(own := caption(clip, "A", windows=windows(*rest)))
        changes = "accept"
        if clip < 12:
            changes = [{"sources": [0], **fix(text.replace("scooter", "bicycle"), "wrong_detail")}]
        elif 20 <= clip < 30:
            changes = [{"sources": [0], "start": 1, "end": 9, **fix(text, "timing")}]
        reviews.append(review("r1", own, windows=changes))
        captions.append(rival := caption(clip, "B", windows=windows((0, 9, f"{TEXT} {clip}"))))
        reviews.append(review("r1", rival, windows=[{"sources": [0], **HEAVY}]))
    return make_study("a.capreview", captions, reviews)
