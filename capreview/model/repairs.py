"""A review's changes, gathered into the repairs that are measured."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from capreview.edits.alignment import aligned
from capreview.edits.measure import Measure, Thresholds, measure
from capreview.edits.tokens import tokens
from capreview.model.caption import Window, in_time_order, joined
from capreview.model.modes import SEGMENTATION
from capreview.model.review import Change, Fix, Review


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Windows linked through a shared source: what was there, and what it became."""

    sources: tuple[int, ...]
    originals: tuple[Window, ...]
    results: tuple[Window, ...]
    modes: tuple[str, ...]
    named_fixes: tuple[Fix, ...] = ()
    """As the review has them. Use `fixes`."""

    @property
    def fixes(self) -> tuple[Fix, ...]:
        """Each run of changed words. In a review that names none, each has all the modes."""
        return self.named_fixes or self.runs()

    def runs(self) -> tuple[Fix, ...]:
        """The fixes as the alignment finds them, each with all the repair's modes."""
        before, after = self.before, self.after
        return tuple(
            Fix(before[slice(*each.old)].strip(), after[slice(*each.new)].strip(), self.modes)
            for each in aligned(before, after).differences
            if each.in_words
        )

    @property
    def before(self) -> str:
        """The original windows' texts, joined."""
        return joined(self.originals).text

    @property
    def after(self) -> str:
        """The corrected windows' texts, joined."""
        return joined(self.results).text

    @property
    def moved(self) -> bool:
        """Whether any time changed, or the number of windows."""
        return [(w.start, w.end) for w in self.originals] != [
            (w.start, w.end) for w in self.results
        ]

    @property
    def times(self) -> str:
        """Its spans in words, before and after. Empty for an overview, which has none."""
        old, new = (
            ", ".join(window.span for window in windows)
            for windows in (self.originals, self.results)
        )
        return f"{old} → {new}" if old and new and old != new else old or new

    @property
    def lacks_mode(self) -> bool:
        """Only a change of case or punctuation may go without one."""
        return not self.modes and (self.moved or tokens(self.before) != tokens(self.after))


@dataclass(frozen=True, slots=True)
class Repair:
    """The figures of one rewrite. Its texts and its fixes are the `Rewrite`'s."""

    sources: tuple[int, ...]
    modes: tuple[str, ...]
    measure: Measure
    overlap: float | None


def rewrites(originals: Sequence[Window], review: Review) -> list[Rewrite]:
    """A review's changes, with those that share an original window taken together."""
    found = []
    for changes in _linked(review.changes):
        sources = tuple(sorted({source for change in changes for source in change.sources}))
        results = in_time_order(filter(None, [change.result(originals) for change in changes]))
        modes = {mode for change in changes for mode in change.modes}
        if review.segmentation and results and (len(sources) > 1 or len(results) > 1):
            modes.add(SEGMENTATION)
        was = tuple(originals[source] for source in sources)
        fixes = tuple(fix for change in changes for fix in change.fixes)
        found.append(Rewrite(sources, was, results, tuple(sorted(modes)), fixes))
    return found


def with_fixes_in_form(originals: Sequence[Window], review: Review) -> Review:
    """The review with its fixes in their one form: a run each, and only where they say more."""
    if not any(change.fixes for change in review.changes):
        return review
    formed: dict[int, tuple[Fix, ...]] = {}
    for changes, rewrite in zip(_linked(review.changes), rewrites(originals, review), strict=True):
        fixes = runs_with_modes(rewrite) if rewrite.named_fixes else ()
        if any(fix.modes != rewrite.modes for fix in fixes):
            formed[id(changes[0])] = fixes
    kept = (replace(change, fixes=formed.get(id(change), ())) for change in review.changes)
    return replace(review, changes=tuple(kept))


def runs_with_modes(rewrite: Rewrite) -> tuple[Fix, ...]:
    """Each run of changed words, with the modes of the named fix that it is, or lies within."""
    return _fitted(rewrite)[0]


def stray_fixes(rewrite: Rewrite) -> list[Fix]:
    """The named fixes that are no change of the rewrite's text."""
    return _fitted(rewrite)[1] if rewrite.named_fixes else []


def _fitted(rewrite: Rewrite) -> tuple[tuple[Fix, ...], list[Fix]]:
    runs, stray = list(rewrite.runs()), []
    free = dict(enumerate(map(_words, runs)))
    for fix in rewrite.named_fixes:
        wanted = [_words(fix)]
        if wanted[0] not in free.values():
            alone = Rewrite((), (Window(0, 0, fix.before),), (Window(0, 0, fix.after),), ())
            wanted = list(map(_words, alone.runs()))
        for words in wanted:
            place = next((place for place, own in free.items() if own == words), None)
            if place is None:
                stray.append(fix)
            else:
                del free[place]
                modes = tuple(sorted(set(fix.modes))) or rewrite.modes
                runs[place] = replace(runs[place], modes=modes)
    return tuple(runs), stray


def _words(fix: Fix) -> tuple[list[str], list[str]]:
    return tokens(fix.before), tokens(fix.after)


def repair_of(rewrite: Rewrite, limits: Thresholds) -> Repair:
    """A rewrite measured: how much of its wording survived, and of its span if it moved."""
    moved = rewrite.moved
    figures = measure(rewrite.before, rewrite.after, limits, moved=moved)
    shared = None
    if moved and rewrite.originals and rewrite.results:
        shared = overlap(joined(rewrite.originals), joined(rewrite.results))
    return Repair(rewrite.sources, rewrite.modes, figures, shared)


def repairs_of(originals: Sequence[Window], review: Review, limits: Thresholds) -> list[Repair]:
    """Each of a review's rewrites, measured."""
    changes = review.changes
    rewordings = {
        change.sources: (originals[change.sources[0]].text, change.text, change.modes)
        for change in changes
        if len(change.sources) == 1 and change.start is None and change.end is None
        if change.text and not change.deletes
    }
    if len(rewordings) < len(changes):
        return [repair_of(rewrite, limits) for rewrite in rewrites(originals, review)]
    # Most reviews only reword windows where they stand, which leaves nothing to link or to time.
    return [
        Repair(sources, tuple(sorted(set(modes))), measure(before, after, limits), None)
        for sources, (before, after, modes) in rewordings.items()
    ]


def overlap(old: Window, new: Window) -> float:
    """Temporal intersection over union. A backwards or empty span covers no time."""
    both = max(0, min(old.end, new.end) - max(old.start, new.start))
    either = max(0, old.end - old.start) + max(0, new.end - new.start) - both
    return both / either if either else 0.0


def _linked(changes: Sequence[Change]) -> list[list[Change]]:
    """The changes in groups connected by shared sources, in the order that each first appears."""
    if len(changes) == 1:
        return [list(changes)]
    leader = list(range(len(changes)))

    def root(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    first_user: dict[int, int] = {}
    for index, change in enumerate(changes):
        for source in change.sources:
            leader[root(index)] = root(first_user.setdefault(source, index))
    groups: dict[int, list[Change]] = {}
    for index, change in enumerate(changes):
        groups.setdefault(root(index), []).append(change)
    return list(groups.values())
