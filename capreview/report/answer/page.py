"""The answer: which model to use, how sure that is, what it costs and what it gets wrong."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from statistics import median

from capreview.core.figures.numbers import MISSING, percent, price_of_a_thousand, seconds
from capreview.core.figures.rates import share_or
from capreview.core.figures.table import Table
from capreview.core.model.modes import TIMING
from capreview.core.words import count, listed
from capreview.report.answer.cautions import cautions
from capreview.report.answer.faults import (
    ModelFault,
    habit_fault,
    mode_faults,
    timing_fault,
    worst_first,
)
from capreview.report.basis import ReportBasis
from capreview.report.deciding.ratios import RatioChart, ratio_chart
from capreview.report.deciding.verdict import StepKind
from capreview.report.examples import CaseChooser
from capreview.report.habits.timing import timing_of
from capreview.report.running_costs import timed_for_them
from capreview.store.contents import Contents

WORST = 3
MADE_UP = "Made up: the clips, captioners and reviewers of this demo are all invented."
TOO_EARLY = "Another model could still prove far better."


@dataclass(frozen=True, slots=True)
class ReportAnswer:
    """The first page of every form of the report. It has no test's name and no command."""

    title: str
    description: str
    extent: str
    """How many models, clips and reviewers it rests on, and any narrowing."""
    made_up: str
    """The warning on a demo, and otherwise nothing."""
    pick: str | None
    headline: str
    lead: str
    """How much repair the pick needs, how sure the choice is, and the price."""
    cautions: list[str]
    next: str
    """The next step, unless that is only to read the report."""
    chart: RatioChart | None
    table: Table
    faults: list[ModelFault]

    @property
    def faults_heading(self) -> str:
        return f"What {self.pick} still gets wrong"


def answer_of(contents: Contents, basis: ReportBasis, filmed: Container[str]) -> ReportAnswer:
    """The answer, with cases from the `filmed` clips where it can."""
    settings, verdict = contents.settings, basis.verdict
    pick, lengths = verdict.decision.pick, _lengths(basis)
    chooser = CaseChooser(filmed, basis.scope.anonymous)
    chart = ratio_chart(verdict.evidence, verdict.decision)
    return ReportAnswer(
        title=settings.title or contents.file.path.stem,
        description=settings.description,
        extent=_extent(basis),
        made_up=MADE_UP if settings.made_up else "",
        pick=pick,
        headline=verdict.headline,
        lead=_lead(basis, pick, chart, settings.currency) if pick else "",
        cautions=cautions(contents, basis, lengths),
        next="" if verdict.next.step is StepKind.READ_REPORT else verdict.next.text,
        chart=chart,
        table=_table(basis, lengths, settings.currency),
        faults=list(islice(_faults(contents, basis, pick, chooser), WORST)) if pick else [],
    )


def in_a_hundred(share: float) -> str:
    """A share as so many words in 100."""
    return f"{100 * share:.1f}"


def _extent(basis: ReportBasis) -> str:
    whole, scope = basis.whole, basis.scope
    people = {
        saved.reviewer
        for j in whole.judged
        for each in j.passes.values()
        for saved in each.verdicts or [each.counted]
    }
    clips = count(len({j.clip for j in whole.judged}), "clip")
    only = [f"{tag} is {level}" for tag, level in scope.tags.items()]
    only += [f"the reviewer is {scope.reviewer}"] if scope.reviewer else []
    parts = [
        count(len(whole.models), "captioning model"),
        f"{clips} reviewed by {count(len(people), 'person', 'people')}" if people else "",
        f"only where {listed(only)}" if only else "",
    ]
    return " · ".join(filter(None, parts))


def _lead(basis: ReportBasis, pick: str, chart: RatioChart | None, currency: str) -> str:
    share, price = basis.repaired[pick], basis.costs[pick].price
    told = [
        f"Reviewers had to change {in_a_hundred(share)} of its words in 100."
        if share
        else "Reviewers found nothing to change in its captions.",
        basis.verdict.strength or (TOO_EARLY if len(basis.whole.models) > 1 else ""),
        _beyond_chance(basis, pick, chart) if chart else "",
    ]
    if isinstance(price, float):
        told.append(f"It costs {price_of_a_thousand(price, currency)} for 1,000 clips.")
    return " ".join(filter(None, told))


def _beyond_chance(basis: ReportBasis, pick: str, chart: RatioChart) -> str:
    """How sure it is that the pick beats every rival, from the chart's nearest line."""
    rivals, matchups = chart.rows[1:], basis.verdict.decision.matchups
    if not all(matchups[pick, rival.model].beats for rival in rivals):
        return ""
    nearest = min(rivals, key=lambda rival: rival.low)
    times = math.floor(10 * nearest.low) / 10
    if times <= 1 or nearest.ratio is None:
        return "The gap is too wide to be chance."
    return (
        f"The gap is too wide to be chance: even at best, {nearest.model} needs {times:g} times "
        "as much repair."
    )


def _lengths(basis: ReportBasis) -> dict[str, float]:
    evidence = basis.verdict.evidence
    return {
        model: median(own)
        for row, model in enumerate(evidence.models)
        if (own := evidence.length[row, evidence.reviewed[row]].tolist())
    }


def _table(basis: ReportBasis, lengths: dict[str, float], currency: str) -> Table:
    """A rival's words changed are on the clips that it shares with the pick, whose own follow."""
    found, whole = basis.recommendation, basis.whole
    models, pairs = found.ranking, {pair.b: pair for pair in found.against_pick}
    usual = {model: in_a_hundred(share) for model, share in basis.repaired.items()}
    changed, picks = dict(usual), {}
    for model, pair in pairs.items():
        if pair.repaired:
            floor = "at least " if pair.by_failures == model else ""
            changed[model] = floor + in_a_hundred(pair.repaired.b)
            picks[model] = in_a_hundred(pair.repaired.a)
    alike = set(picks.values()) <= {usual.get(str(found.pick))}
    failures = {m: sum(j.model == m for j in whole.failures) for m in models}

    def clean(model: str) -> str:
        return percent(share_or("", (j.clean for j in whole.results_of(model) if j.finished)), 0)

    columns = {
        "Model": models,
        "Words changed in 100": [changed.get(m, MISSING) for m in models],
        "The pick, on the same clips": [] if alike else [picks.get(m, MISSING) for m in models],
        "Needed no change": [clean(m) if m in usual else MISSING for m in models],
        "No caption": [count(failures[m], "clip") for m in models if whole.failures],
        "Length": [count(round(lengths[m]), "word") if m in lengths else MISSING for m in models],
        "1,000 clips": [price_of_a_thousand(basis.costs[m].price, currency) for m in models],
        "Wait per clip": [seconds(basis.costs[m].latency) for m in models],
    }
    shown = {heading: cells for heading, cells in columns.items() if set(cells) - {MISSING}}
    rows = list(zip(*shown.values(), strict=True)) if len(shown) > 1 else []
    return Table("The models", list(shown), rows)


def _faults(
    contents: Contents, basis: ReportBasis, pick: str, chooser: CaseChooser
) -> Iterator[ModelFault]:
    """The pick's habits, then any drift in its times, then its commonest other kinds of mistake."""
    captions, modes = basis.whole.captions_of(pick), contents.settings.modes
    habits = worst_first(basis.phrases_of(pick))
    for habit in habits:
        yield habit_fault(habit, chooser)
    timing = timing_of(captions, pick, own_times=pick not in timed_for_them(basis.used))
    if timing.runs:
        yield timing_fault(timing, chooser)
        modes = tuple(mode for mode in modes if mode.id != TIMING)
    told = {
        (case.judged.clip, mode)
        for habit in habits
        for case in habit.cases
        for mode in case.aligned.measured.modes
    }
    untold = {mode for j in captions for mode in j.modes if (j.clip, mode) not in told}
    others = {mode.id: mode for mode in modes if mode.id in untold}
    for fault in mode_faults(captions, list(others.values()), chooser):
        # Whoever reads only this page has not seen what the kinds mean.
        meaning = others[str(fault.focus.mode)].definition.partition(". ")[0].rstrip(".")
        yield replace(fault, text=f"{fault.text} {meaning}.") if meaning else fault
