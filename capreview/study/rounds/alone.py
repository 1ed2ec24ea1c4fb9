"""The next round for someone who reviews in the study itself. Nothing here names a model."""

from msgspec import Struct

from capreview.core.words import count, hours_in_words
from capreview.report.deciding.contrast import FEWEST_CLIPS
from capreview.report.deciding.rounds import RoundsEnd
from capreview.store.contents import Contents
from capreview.study.rounds.next_step import decision_on
from capreview.study.rounds.stock import take_stock
from capreview.study.rounds.work import load_of, round_work
from capreview.study.status.pace import pace_of

ENOUGH = "You have done enough"
_ENDS = {
    RoundsEnd.DECIDED: (ENOUGH, "These reviews are enough to choose a model."),
    RoundsEnd.NO_MORE_CLIPS: ("No clip is left", "You have reviewed all that the choice can use."),
    RoundsEnd.NEEDS_VIDEOS: (ENOUGH, "More clips of the same videos could not settle the choice."),
    RoundsEnd.NEEDS_CAPTIONS: (f"{ENOUGH} for now", "The choice waits for more captions."),
    RoundsEnd.UNLIKE: (f"{ENOUGH} for now", "The choice waits for captions of the same form."),
    None: (f"{ENOUGH} for now", "The rest of this round is with other reviewers."),
}


class OwnRound(Struct, frozen=True):
    """What one reviewer is to do next, and what they are told between rounds."""

    captions: frozenset[str]
    """By id. With none, they have done enough."""
    heading: str
    text: str


def own_round(contents: Contents, reviewer: str) -> OwnRound:
    """What they were handed and still owe; or else the next round, but for what others hold.

    A study with too few clips to decide anything has one round, of every caption.
    """
    person, stock = contents.roster.person_named(reviewer), take_stock(contents)
    captions, ending = stock.unfinished.get(person, []), None
    if not captions:
        work = round_work(contents, *decision_on(contents), stock, [person])
        held = {caption.id for own in stock.owing.values() for caption in own}
        owed = [each for own in work.owed.values() for each in own]
        if len(contents.clips) < FEWEST_CLIPS:
            owed = [c for c in stock.captions if not (stock.done[c.id] or stock.barred[c.id])]
        captions = [each for each in owed if each.id not in held]
        captions, ending = [c for c in captions if person not in stock.done[c.id]], work.ending
    if not captions:
        return OwnRound(frozenset(), *_ENDS[ending])
    hours = pace_of(contents).hours(contents.roster.name_of(person), load_of(contents, captions))
    size = f"{count(len(captions), 'caption')} on {count(len({c.clip for c in captions}), 'clip')}"
    text = f"The choice needs another: {size}, about {hours_in_words(hours)}."
    return OwnRound(frozenset(caption.id for caption in captions), "This round is done", text)
