"""What several reviewers caught in one pass: whether it differs, and all of it in one review.

Two edits collide if they change the same words or the same edge, add something at the same place,
or if one deletes, splits or merges a window that the other changed. An edit with no mode is no
catch.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from capreview.core.edits.combining import combined, same_places
from capreview.core.edits.measure import Severity, Thresholds
from capreview.core.edits.tokens import tokens
from capreview.core.model.caption import Window
from capreview.core.model.repairs import Repair, measure_repair, repairs_in
from capreview.core.model.review import RepairedWindow, review_of
from capreview.core.model.standing import SavedReview, Standing


def in_conflict(stands: Standing, originals: Sequence[Window]) -> bool:
    """Whether all reviewers reject, with no ruling, but differ in places or in severity."""
    if stands.counted.is_ruling or any(saved.accepted for saved in stands.verdicts):
        return False
    return any(
        _heaviest(one) is not _heaviest(other) or not _repair_alike(one, other, originals)
        for one, other in combinations(stands.verdicts, 2)
        if one.review != other.review
    )


def with_every_catch(
    first: SavedReview, stands: Standing, originals: Sequence[Window], limits: Thresholds
) -> SavedReview:
    """The review `first`, plus each fix by another reviewer that does not collide with it."""
    if first.is_ruling or first.accepted:
        return first
    others = [saved for saved in stands.verdicts if saved.modes and saved.review != first.review]
    if not others:
        return first
    taken = own = repairs_in(originals, first.review)
    for saved in others:
        for catch in repairs_in(originals, saved.review):
            if catch.modes:
                taken = _with_catch(taken, catch)
    if taken == own:
        return first
    changes = [change for repair in taken for change in _changes(repair)]
    review = review_of(originals, changes, any(s.review.segmentation for s in (first, *others)))
    repairs = tuple(measure_repair(repair, limits) for repair in repairs_in(originals, review))
    return replace(first, review=review, repairs=repairs)


def _heaviest(saved: SavedReview) -> Severity:
    weights = (repair.measure.severity for repair in saved.repairs)
    return max(weights, key=list(Severity).index, default=Severity.NONE)


def _repair_alike(one: SavedReview, other: SavedReview, originals: Sequence[Window]) -> bool:
    first, second = (
        [each for each in repairs_in(originals, saved.review) if each.moved or _rewords(each)]
        for saved in (one, other)
    )
    return all(
        any(_same_place(each, rival) for rival in theirs)
        for own, theirs in ((first, second), (second, first))
        for each in own
    )


def _same_place(one: Repair, other: Repair) -> bool:
    if not _meet(one, other):
        return False
    if _is_plain(one) and _is_plain(other):
        return one.moved == other.moved and same_places(one.before, one.after, other.after)
    return _rewords(one) == _rewords(other)


def _meet(one: Repair, other: Repair) -> bool:
    """Whether two repairs share a window, or add windows that overlap by half the shorter."""
    if one.sources or other.sources:
        return not set(one.sources).isdisjoint(other.sources)
    a, b = one.results[0], other.results[0]
    return 2 * (min(a.end, b.end) - max(a.start, b.start)) >= min(a.end - a.start, b.end - b.start)


def _is_plain(repair: Repair) -> bool:
    """Whether one window stayed one window."""
    return len(repair.originals) == len(repair.results) == 1


def _rewords(repair: Repair) -> bool:
    return tokens(repair.before) != tokens(repair.after)


def _with_catch(taken: list[Repair], catch: Repair) -> list[Repair]:
    rivals = [each for each in taken if _meet(each, catch)]
    if len(rivals) == 1 and _is_plain(rivals[0]) and _is_plain(catch):
        return [_both(each, catch) if each is rivals[0] else each for each in taken]
    # Where only one can be had, wrong words matter more than wrong times or divisions.
    yields = _rewords(catch) and not any(map(_rewords, rivals))
    if yields or not any(each.modes for each in rivals):
        return [*(each for each in taken if each not in rivals), catch]
    return taken


def _both(one: Repair, other: Repair) -> Repair:
    (was,), (first,), (second,) = one.originals, one.results, other.results
    start = second.start if first.start == was.start else first.start
    end = second.end if first.end == was.end else first.end
    if start >= end and one.moved:
        start, end = first.start, first.end
    reworded = _rewords(other) and not _rewords(one)
    result = Window(
        start, end, second.text if reworded else combined(was.text, one.after, other.after)
    )
    if result == first:
        return one
    return replace(one, results=(result,), modes=tuple(sorted({*one.modes, *other.modes})))


def _changes(repair: Repair) -> list[RepairedWindow]:
    sources, modes = repair.sources, repair.modes
    results = [RepairedWindow(sources, w.text, w.start, w.end, modes) for w in repair.results]
    return results or [RepairedWindow(sources, "", modes=modes)]
