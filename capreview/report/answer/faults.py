"""What one model gets wrong, each fault with a real case and the repairs behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from capreview.core.edits.alignment import TextDifference
from capreview.core.model.modes import Mode
from capreview.core.model.repairs import Repair
from capreview.core.words import count
from capreview.report.analysis.judged import Judged
from capreview.report.cases import Case, Focus, cases
from capreview.report.examples import MOST_TRIED, CaseChooser, ShownCase, Weigh, size_of_change
from capreview.report.habits.phrases import Habit, HabitCase, PhraseHabits
from capreview.report.habits.timing import Drift, ModelTiming

_DRIFTS = {
    Drift.LATE: "Is late",
    Drift.EARLY: "Is early",
    Drift.SQUEEZED: "Squeezes its times",
    Drift.STRETCHED: "Stretches its times",
    Drift.SHORT: "Makes its windows too short",
    Drift.LONG: "Makes its windows too long",
}


@dataclass(frozen=True, slots=True)
class ModelFault:
    """One thing that a model gets wrong, as a card shows it."""

    title: str
    text: str
    shown: ShownCase | None
    cases: Sequence[Case] = ()
    """What a click lists. If empty, that is the repairs in `captions` that are in `focus`."""
    captions: Sequence[Judged] = ()
    focus: Focus = field(default_factory=Focus)
    habit: str = ""
    """The words by which a training export selects the captions, if the fault is a habit."""


def worst_first(found: PhraseHabits) -> list[Habit]:
    """The phrases that reviewers cut and those that they add, by the clips corrected."""
    return sorted([*found.habits, *found.additions], key=lambda habit: -habit.wrong)


def habit_fault(habit: Habit, chooser: CaseChooser) -> ModelFault:
    """A phrase that reviewers keep correcting."""
    plainest = sorted(habit.cases, key=_obscurity)
    if habit.instead:  # The example should bear the title out.
        first = plainest[:MOST_TRIED]
        plainest[:MOST_TRIED] = sorted(first, key=lambda each: each.instead != habit.instead)
    repairs = [each.case for each in plainest]
    chosen = plainest[chooser.place_among(repairs)]

    def overlap(_: Repair, change: TextDifference) -> float:
        start, end = change.new if chosen.added else change.old
        return min(end, chosen.place[1]) - max(start, chosen.place[0])

    clips = f"{habit.wrong:,} of the {habit.used:,} clips"
    title, text = f"Says “{habit.words}”", f"Wrong in {clips} where it says so."
    if chosen.added:
        title, text = f"Leaves out “{habit.words}”", f"Missing from {clips} that call for it."
    elif habit.instead:
        title += f" for “{habit.instead}”"
    shown = chooser.show(chosen.case, overlap, chosen.words)
    return ModelFault(title, text, shown, repairs, habit=habit.words)


def _obscurity(case: HabitCase) -> tuple[bool, int]:
    measure = case.aligned.measured.measure
    return case.span is None, measure.removed + measure.inserted


def timing_fault(timing: ModelTiming, chooser: CaseChooser) -> ModelFault:
    """How far off a model's retimed windows are. It must have some."""
    title = _DRIFTS[timing.runs] if isinstance(timing.runs, Drift) else "No steady drift"
    text = timing.medians
    if timing.scale:
        text = f"By its times, 10 s of a clip take {10 * timing.scale:.1f} s. {text}"
    repairs = sorted((point.case for point in timing.points), key=_is_reworded)
    return ModelFault(title, text, chooser.one_of(repairs), repairs)


def mode_faults(
    captions: Sequence[Judged], modes: Sequence[Mode], chooser: CaseChooser
) -> Iterator[ModelFault]:
    """The kinds of mistake in a model's captions, the commonest first."""
    having = {mode: [j for j in captions if mode.id in j.modes] for mode in modes}
    for mode in sorted(modes, key=lambda mode: -len(having[mode])):
        if own := having[mode]:
            focus = Focus(mode.id)
            plainest = sorted(cases(own[:MOST_TRIED], focus), key=_modes_in)
            text = f"In {len(own):,} of its {count(len(captions), 'caption')}."
            shown = chooser.one_of(plainest, _named(mode.id))
            yield ModelFault(mode.label, text, shown, captions=own, focus=focus)


def _is_reworded(case: Case) -> bool:
    return bool(case.repair and case.repair.before != case.repair.after)


def _modes_in(case: Case) -> int:
    return len(case.measured.modes) if case.measured else 0


def _named(mode: str) -> Weigh:
    """Puts first the changes that the reviewer gave this mode."""

    def weigh(repair: Repair, change: TextDifference) -> float:
        old, new = repair.before[slice(*change.old)], repair.after[slice(*change.new)]
        own = (fix for fix in repair.named_fixes if mode in fix.modes)
        named = any(old.strip() in fix.before and new.strip() in fix.after for fix in own)
        return size_of_change(repair, change) + (len(repair.before + repair.after) if named else 0)

    return weigh
