"""The parts of a caption that a reviewer is unsure of, and on which the lead has not ruled."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from capreview.core.model.caption import Caption, Pass, PassKey, Window, joined
from capreview.core.model.repairs import Repair, repairs_in
from capreview.core.model.review import Doubt, Review
from capreview.core.model.standing import SavedReview
from capreview.core.words import count
from capreview.study.exports.rows import Selection
from capreview.study.status.questions import QuestionState, questions
from capreview.study.team.rulings import pass_name


class InDoubt(NamedTuple):
    """What is in doubt in one pass."""

    sources: frozenset[int] = frozenset()
    """The positions of the model's windows. An overview is 0."""
    added: tuple[Window, ...] = ()
    """Windows that a reviewer added."""

    def __bool__(self) -> bool:
        return bool(self.sources or self.added)

    def touches(self, repair: Repair) -> bool:
        """Whether a repair is of a text in doubt, or adds a window where one is in doubt."""
        if repair.sources:
            return not self.sources.isdisjoint(repair.sources)
        span = joined(repair.results)
        return any(each.start < span.end and span.start < each.end for each in self.added)


class OpenDoubts:
    """A selection's unsure marks. A ruling on the pass settles one, and so does dismissing it.

    An answer does not, since it may say that the fix is wrong.
    """

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._met: dict[PassKey, str] = {}

    def in_pass(self, caption: Caption, which: Pass) -> InDoubt:
        """What the reviews behind a pass's correction leave in doubt."""
        sources: set[int] = set()
        added: list[Window] = []
        for saved in self._selection.verdicts(caption, which):
            for doubt in self._open_in(saved):
                self._met[saved.caption, which] = saved.reviewer
                for part in _parts_meant(caption.originals(which), saved.review, doubt):
                    sources.update(part.sources)
                    added += () if part.sources else part.results
        return InDoubt(frozenset(sources), tuple(added))

    def advice(self) -> str:
        """How to settle the doubts that have been met."""
        key, captions = next(iter(self._met)), len({caption for caption, _ in self._met})
        return (
            f"`capreview questions` lists the marks, on {count(captions, 'caption')}. "
            "Dismiss one if the fix is right, or correct it yourself, as with "
            f"`capreview adjudicate STUDY --take {pass_name(key)} REVIEWER`."
        )

    def _open_in(self, saved: SavedReview) -> Iterator[Doubt]:
        stands = self._selection.contents.standings.get((saved.caption, saved.which))
        if stands and stands.counted.is_ruling and stands.counted.review == saved.review:
            return
        for doubt in saved.review.unsure:
            asked = saved.caption, saved.which, saved.reviewer, doubt.about, doubt.at
            if not doubt.skipped and asked not in self._dismissed:
                yield doubt

    @cached_property
    def _dismissed(self) -> set[tuple[str, Pass, str, str, int | None]]:
        return {
            (each.caption.id, each.which, each.reviewer, each.asked.about, each.asked.at)
            for each in questions(self._selection.file)
            if each.kind == "unsure" and each.state is QuestionState.DISMISSED
        }


def _parts_meant(originals: Sequence[Window], review: Review, doubt: Doubt) -> list[Repair]:
    """The repairs and untouched windows that have the doubt's words, or else all of them."""
    repairs = repairs_in(originals, review)
    changed = {source for repair in repairs for source in repair.sources}
    parts = repairs + [
        Repair((place,), (window,), (window,), ())
        for place, window in enumerate(originals)
        if place not in changed
    ]
    if not (about := doubt.about.strip()):
        return parts
    old, arrow, new = (words.strip() for words in about.partition("→"))
    worded = [part for part in parts if about in part.after or about in part.before]
    if arrow and not worded:
        worded = [each for each in repairs if old in each.before and new in each.after]
    timed = [
        part
        for part in worded
        if any(w.start <= (doubt.at or 0) < w.end for w in (*part.originals, *part.results))
    ]
    # The playhead may be anywhere, so it only chooses between texts that have the words.
    return (timed if timed and doubt.at is not None else worded) or parts
