"""A review's repaired windows, gathered into the repairs that are measured."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from msgspec import Struct

from capreview.core.edits.alignment import TextDifference, WordAlignment, aligned
from capreview.core.edits.measure import Measure, Thresholds, measure
from capreview.core.edits.replacements import as_one, series_from
from capreview.core.edits.tokens import tokens
from capreview.core.model.caption import Window, in_time_order, joined
from capreview.core.model.modes import SEGMENTATION
from capreview.core.model.review import Fix, RepairedWindow, Review


@dataclass(frozen=True, slots=True)
class Repair:
    """All the fixes to one text: windows linked by a shared source, before and after."""

    sources: tuple[int, ...]
    originals: tuple[Window, ...]
    results: tuple[Window, ...]
    modes: tuple[str, ...]
    named_fixes: tuple[Fix, ...] = ()
    """The fixes that the review names, which may be none. Readers want `fixes`."""

    @property
    def fixes(self) -> tuple[Fix, ...]:
        """The named fixes; or else each run of changed words, with all the repair's modes."""
        return self.named_fixes or self.runs()

    def runs(self) -> tuple[Fix, ...]:
        """The fixes as the alignment finds them, each with all the repair's modes."""
        alignment = aligned(self.before, self.after)
        return tuple(_fix_at(alignment, run, self.modes) for run in alignment.runs)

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
        """The repair's times in words, before and after. Empty for an overview."""
        old, new = (
            ", ".join(window.span for window in windows)
            for windows in (self.originals, self.results)
        )
        return f"{old} → {new}" if old and new and old != new else old or new

    @property
    def lacks_mode(self) -> bool:
        """Whether a mode is missing. Only a change of case or punctuation may go without."""
        return not self.modes and (self.moved or tokens(self.before) != tokens(self.after))


class SameFix(tuple[str, ...]):
    """The modes of a run of changed words that is part of the same fix as the run before it."""


@dataclass(frozen=True, slots=True)
class PlacedFix:
    """A fix, and where it stands in the two texts."""

    fix: Fix
    place: TextDifference
    runs: range
    """The places of the fix's runs of changed words, among the runs that were searched."""


class MeasuredRepair(Struct, frozen=True):
    """The figures of one `Repair`, without its texts."""

    sources: tuple[int, ...]
    modes: tuple[str, ...]
    measure: Measure
    overlap: float | None


def repairs_in(originals: Sequence[Window], review: Review) -> list[Repair]:
    """A review's repairs. Repaired windows that share an original window are one repair."""
    found = []
    for changes in _linked(review.changes):
        sources = tuple(sorted({source for change in changes for source in change.sources}))
        results = in_time_order(filter(None, [change.result(originals) for change in changes]))
        modes = {mode for change in changes for mode in change.modes}
        if review.segmentation and results and (len(sources) > 1 or len(results) > 1):
            modes.add(SEGMENTATION)
        was = tuple(originals[source] for source in sources)
        fixes = tuple(fix for change in changes for fix in change.fixes)
        found.append(Repair(sources, was, results, tuple(sorted(modes)), fixes))
    return found


def with_fixes_in_form(originals: Sequence[Window], review: Review) -> Review:
    """The review with its fixes in their one form, and only where they say more than its runs."""
    if not any(change.fixes for change in review.changes):
        return review
    formed: dict[int, tuple[Fix, ...]] = {}
    for changes, repair in zip(_linked(review.changes), repairs_in(originals, review), strict=True):
        fixes = tuple(each.fix for each in placed_fixes(repair)) if repair.named_fixes else ()
        if fixes and fixes != repair.runs():
            formed[id(changes[0])] = fixes
    kept = (replace(change, fixes=formed.get(id(change), ())) for change in review.changes)
    return replace(review, changes=tuple(kept))


def placed_fixes(repair: Repair) -> list[PlacedFix]:
    """The named fixes in order, among any runs of changed words that none of them names."""
    alignment = aligned(repair.before, repair.after)
    return fitted(alignment, alignment.runs, repair.named_fixes, repair.modes)[0]


def runs_with_modes(repair: Repair) -> tuple[Fix, ...]:
    """Each run of changed words, with the modes of the fix that it is, or lies within."""
    modes = [
        each.fix.modes if run == each.runs.start else SameFix(each.fix.modes)
        for each in placed_fixes(repair)
        for run in each.runs
    ]
    return tuple(replace(run, modes=own) for run, own in zip(repair.runs(), modes, strict=True))


def stray_fixes(repair: Repair) -> list[Fix]:
    """The named fixes that match no difference between the repair's two texts."""
    if not repair.named_fixes:
        return []
    alignment = aligned(repair.before, repair.after)
    return fitted(alignment, alignment.runs, repair.named_fixes, repair.modes)[1]


def fitted(
    alignment: WordAlignment,
    runs: Sequence[TextDifference],
    named: Iterable[Fix],
    modes: tuple[str, ...] = (),
) -> tuple[list[PlacedFix], list[Fix]]:
    """The runs as fixes, in order; and the named fixes that match no run.

    A named fix may have kept words around it. Any fix that names no modes gets `modes`.
    """
    free = dict.fromkeys(range(len(runs)))
    placed, stray = [], []

    def at(series: range, own: tuple[str, ...]) -> PlacedFix:
        place = as_one(runs[series[0]], runs[series[-1]])
        return PlacedFix(_fix_at(alignment, place, own), place, series)

    def take(wanted: Fix) -> bool:
        words, own = _words(wanted), tuple(sorted(set(wanted.modes))) or modes
        for first in free:
            for series in series_from(alignment, runs, first):
                so_far = _words((found := at(series, own)).fix)
                begun = (whole[: len(part)] for whole, part in zip(words, so_far, strict=True))
                if series[-1] not in free or tuple(begun) != so_far:
                    break
                if so_far == words:
                    placed.append(found)
                    for n in series:
                        del free[n]
                    return True
        return False

    for fix in named:
        if take(fix):
            continue
        alone = WordAlignment(fix.before, fix.after)
        parts = alone.runs
        if parts and not take(_fix_at(alone, as_one(parts[0], parts[-1]), fix.modes)):
            stray += [fix for part in parts if not take(_fix_at(alone, part, fix.modes))]
    placed += [at(range(n, n + 1), modes) for n in free]
    return sorted(placed, key=lambda each: each.runs.start), stray


def _fix_at(alignment: WordAlignment, place: TextDifference, modes: tuple[str, ...]) -> Fix:
    before, after = alignment.old.text[slice(*place.old)], alignment.new.text[slice(*place.new)]
    return Fix(before.strip(), after.strip(), modes)


def _words(fix: Fix) -> tuple[list[str], list[str]]:
    return tokens(fix.before), tokens(fix.after)


def measure_repair(repair: Repair, limits: Thresholds) -> MeasuredRepair:
    """Measure how much of a repair's wording survived, and of its span if it moved."""
    moved = repair.moved
    figures = measure(repair.before, repair.after, limits, moved=moved)
    shared = None
    if moved and repair.originals and repair.results:
        shared = overlap(joined(repair.originals), joined(repair.results))
    return MeasuredRepair(repair.sources, repair.modes, figures, shared)


def measured_repairs(
    originals: Sequence[Window], review: Review, limits: Thresholds
) -> list[MeasuredRepair]:
    """Each of a review's repairs, measured."""
    changes = review.changes
    rewordings = {
        change.sources: (originals[change.sources[0]].text, change.text, change.modes)
        for change in changes
        if len(change.sources) == 1 and change.start is None and change.end is None
        if change.text and not change.deletes
    }
    if len(rewordings) < len(changes):
        return [measure_repair(repair, limits) for repair in repairs_in(originals, review)]
    # Most reviews only reword windows where they stand, which leaves nothing to link or to time.
    return [
        MeasuredRepair(sources, tuple(sorted(set(modes))), measure(before, after, limits), None)
        for sources, (before, after, modes) in rewordings.items()
    ]


def overlap(old: Window, new: Window) -> float:
    """Temporal intersection over union. A backwards or empty span covers no time."""
    both = max(0, min(old.end, new.end) - max(old.start, new.start))
    either = max(0, old.end - old.start) + max(0, new.end - new.start) - both
    return both / either if either else 0.0


def _linked(changes: Sequence[RepairedWindow]) -> list[list[RepairedWindow]]:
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
    groups: dict[int, list[RepairedWindow]] = {}
    for index, change in enumerate(changes):
        groups.setdefault(root(index), []).append(change)
    return list(groups.values())


def words_repaired(repairs: Iterable[MeasuredRepair]) -> tuple[float, int]:
    """The words that were cut, added, swapped or moved in time; and how many the text gained."""
    changed, gained = 0.0, 0
    for repair in repairs:
        m, in_place = repair.measure, 1.0 if repair.overlap is None else repair.overlap
        changed += max(m.removed, m.inserted) + m.kept * (1 - in_place)
        gained += max(0, m.inserted - m.removed)
    return changed, gained
