"""A study whose two reviewers have worked on their packs, and have questions."""

from pathlib import Path

from capreview.core.model.caption import Pass
from capreview.core.model.review import ACCEPTED, Doubt, Outcome, RepairedWindow, Review
from capreview.review.queue import ReviewQueue
from capreview.study.study import Study
from tests.commands import STREET, YARD, as_json, make_study, run

DOUBT = Doubt("Is that a cup or a mug?", "He lifts a cup", 1400)
UNSURE = Review(Outcome.ACCEPTED, unsure=(DOUBT,))
SKIP = Review(Outcome.SKIPPED, note="It is too dark to see.")
WOMAN = RepairedWindow((0,), "A woman lifts a cup.", modes=("wrong_detail",))
REPAIR = Review(Outcome.REJECTED, (WOMAN,), unsure=(Doubt("A private doubt of mine"),))
STREET_OVERVIEW = STREET["overview"], Pass.OVERVIEW
STREET_WINDOWS = STREET["overview"], Pass.WINDOWS
YARD_OVERVIEW, YARD_WINDOWS = ((YARD["overview"], which) for which in Pass)


def save(pack, reviews, others=None):
    """`reviews` are by a caption's overview and a pass. Returns the reviewer's bundle."""
    with Study.open(Study.take_in_pack(Path(pack))) as study:
        work = ReviewQueue(study, study.last_reviewer)
        chosen = {t: reviews.get((t.caption.overview, t.which), others) for t in work.tasks}
        work.save({task: each for task, each in chosen.items() if each}, work.tasks[0])
        return study.exports.own_bundle(work.reviewer)[0]


def asked_study(clips=None):
    """Ines is unsure of a window and skips `yard`. Tomas alone repairs the overview of `street`."""
    study = make_study(clips=clips)
    run("assign", study, "--reviewers", "Ines,Tomas", "-o", "packs")
    own = {STREET_WINDOWS: UNSURE, YARD_OVERVIEW: SKIP, YARD_WINDOWS: SKIP}
    bundles = [
        save("packs/Ines.capbundle", own, ACCEPTED),
        save("packs/Tomas.capbundle", {STREET_OVERVIEW: REPAIR}, ACCEPTED),
    ]
    run("merge", *bundles, "-o", study)
    return study


def questions(study, *options):
    return as_json("questions", study, *options)["questions"]


def answer(study, word, text):
    """Answers the first question whose note holds this word."""
    name = next(each["question"] for each in questions(study) if word in each["note"])
    return run("questions", study, "--answer", name, text)


def rule_for(study, reviewer):
    (dispute,) = as_json("adjudicate", study)
    run("adjudicate", study, "--take", dispute["dispute"], reviewer)
    return dispute["dispute"]
