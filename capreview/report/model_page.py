"""The report's second part: a page for each model, beside its nearest rival."""

from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from capreview.core.edits.alignment import TextDifference
from capreview.core.figures.numbers import MISSING, percent, price_of_a_thousand
from capreview.core.figures.rates import Unavailable
from capreview.core.model.repairs import Repair
from capreview.core.words import count, listed
from capreview.report.analysis.choice import HeadToHead
from capreview.report.answer.faults import (
    ModelFault,
    habit_fault,
    mode_faults,
    timing_fault,
    worst_first,
)
from capreview.report.answer.page import in_a_hundred
from capreview.report.cases import Focus, cases
from capreview.report.chart import Bar, Chart, Row, reach, stacked, ticks_to
from capreview.report.deciding.rule import ModelState
from capreview.report.examples import MOST_TRIED, CaseChooser, Weigh
from capreview.report.habits.timing import ModelTiming
from capreview.report.sections import remedies
from capreview.report.sections.habits import BETTER_FOR
from capreview.report.value import Report

MOST_HABITS, MOST_MODES, MOST_LISTED = 4, 3, 12
_STANDINGS = {
    ModelState.PICK: "the pick",
    ModelState.IN: "still in",
    ModelState.OUT: "out",
    ModelState.WAITING: "too few reviews yet",
}
_EDGES = (-2, -0.5, 0.5, 2)
_OFFSETS = (
    "over 2 s early",
    "0.5 to 2 s early",
    "within 0.5 s",
    "0.5 to 2 s late",
    "over 2 s late",
)


@dataclass(frozen=True, slots=True)
class PageTopic:
    """One heading of a model's page, with any sentences, chart and cases."""

    title: str
    text: str = ""
    chart: Chart | None = None
    faults: Sequence[ModelFault] = ()


@dataclass(frozen=True, slots=True)
class ModelPage:
    """How one model fails, and what would mend it."""

    model: str
    standing: str
    beside: str
    """How it compares with its nearest rival."""
    figures: list[tuple[str, str]]
    """Each headline figure, and what it counts."""
    topics: list[PageTopic]


def model_pages(report: Report, filmed: Container[str]) -> list[ModelPage]:
    """A page for each model that has a reviewed caption or a failure, in the ranking's order."""
    return [_page(report, m, filmed) for m in report.models if report.whole.by_model[m]]


def _page(report: Report, model: str, filmed: Container[str]) -> ModelPage:
    own, chooser = report.models[model], CaseChooser(filmed, report.scope.anonymous)
    pair = report.recommendation.nearest(model, report.verdict.decision.states)
    repaired, length = own.score.repaired, own.length.median_length
    figures = [
        (
            in_a_hundred(repaired) if isinstance(repaired, float) else MISSING,
            "words changed in 100",
        ),
        (percent(own.score.clean, 0), "needed no change"),
        (f"{length:,.0f}" if length else MISSING, "words in a caption"),
        (f"{len(report.whole.captions_of(model)):,}", "captions reviewed"),
        (f"{len(own.failures):,}" if own.failures else MISSING, "clips with no caption"),
        (price_of_a_thousand(own.costs.price, report.currency), "for 1,000 clips"),
    ]
    topics = [
        *_habits(report, model, chooser),
        *_kinds(report, model, pair, chooser),
        *_timing(own.timing, model, chooser),
        *_parts(report, model, chooser),
        *_weak_scenes(report, model, chooser),
        *_remedy(report, model),
    ]
    comparing = len(report.models) > 1 and report.recommendation.pick
    return ModelPage(
        model=model,
        standing=_STANDINGS[own.state] if comparing else "",
        beside=_beside(pair) if pair else "",
        figures=[figure for figure in figures if figure[0] != MISSING],
        topics=topics,
    )


def _beside(pair: HeadToHead) -> str:
    assert pair.repaired
    own, theirs = (
        ("at least " if pair.by_failures == model else "") + in_a_hundred(share)
        for model, share in ((pair.a, pair.repaired.a), (pair.b, pair.repaired.b))
    )
    upshot = "Neither is shown to be better."
    if pair.winner:
        upshot = f"{pair.winner} is better, beyond chance."
    elif pair.confounded:
        upshot = "Different people reviewed the two, which could account for the gap."
    return (
        f"Its nearest rival is {pair.b}. On the {count(pair.n, 'clip')} that they share, it needs "
        f"{own} words changed in 100, against {theirs}. {upshot}"
    )


def _habits(report: Report, model: str, chooser: CaseChooser) -> Iterator[PageTopic]:
    if not report.whole.captions_of(model):
        return
    habits = worst_first(report.models[model].phrases)
    rest = [f"“{each.words}” ({each.wrong:,} of {each.used:,})" for each in habits[MOST_HABITS:]]
    text = f"Beyond those below, reviewers keep correcting {listed(rest, MOST_LISTED)}."
    if not rest:
        text = "" if habits else "No phrase was corrected often enough to count as a habit."
    yield PageTopic("Habits", text, faults=[habit_fault(h, chooser) for h in habits[:MOST_HABITS]])


def _kinds(
    report: Report, model: str, pair: HeadToHead | None, chooser: CaseChooser
) -> Iterator[PageTopic]:
    """The chart is on the clips that the model shares with its rival."""
    every = report.whole.captions_of(model)
    if not (faults := list(islice(mode_faults(every, report.defined_modes, chooser), MOST_MODES))):
        return
    clips = {j.clip for j in every}
    theirs = [j for j in report.whole.captions_of(pair.b) if j.clip in clips] if pair else []
    shared = {j.clip for j in theirs} or clips
    own, rows = [j for j in every if j.clip in shared], []
    for mode in report.defined_modes:
        found, rival = ([j for j in each if mode.id in j.modes] for each in (own, theirs))
        share = len(found) / len(own)
        bar = Bar(0, share, "accent", f"{model}: {mode.label}", found, Focus(mode.id))
        beside = f" against {percent(len(rival) / len(theirs), 0)}" if theirs else ""
        if found or rival:
            rows.append(Row(mode.label, [bar] if found else [], percent(share, 0) + beside))
    rows.sort(key=lambda row: -reach([row]))
    note = "Its captions that have each kind"
    if pair and theirs:
        note += f", against {pair.b}'s, on the same {count(len(own), 'clip')}"
    title = "Kinds of mistake"
    chart = Chart("kinds", title, f"{note}.", rows, ticks_to(reach(rows))) if rows else None
    yield PageTopic(title, chart=chart, faults=faults)


def _timing(timing: ModelTiming, model: str, chooser: CaseChooser) -> Iterator[PageTopic]:
    if not timing.points:
        yield PageTopic("Timing", timing.sentence)
        return
    edges = {
        ("accent", "starts"): [(point.start, point) for point in timing.points],
        ("moderate", "ends"): [(p.end, p) for p in timing.points if p.end is not None],
    }
    rows = []
    for place, label in enumerate(_OFFSETS):
        parts = []
        for (tone, edge), offsets in edges.items():
            own = [point.case for off, point in offsets if bisect_right(_EDGES, off) == place]
            captions = list(dict.fromkeys(case.judged for case in own))
            title = f"{model}: {edge} {label}"
            parts.append(
                (len(own), Bar(0, 0, tone, title, captions, text=f"{len(own):,}", cases=own))
            )
        rows.append(Row(label, stacked(parts)))
    note = "How far off it was, in the windows that reviewers retimed."
    legend = [key for key, offsets in edges.items() if offsets]
    chart = Chart("timing", "Timing", note, rows, ticks_to(reach(rows), "{:,.0f}", 1), legend)
    yield PageTopic("Timing", chart=chart, faults=[timing_fault(timing, chooser)])


def _parts(report: Report, model: str, chooser: CaseChooser) -> Iterator[PageTopic]:
    parts = report.models[model].repaired_by
    if not parts or not parts.wrong + parts.missing + parts.timing:
        return

    def cut(_: Repair, change: TextDifference) -> float:
        return change.old[1] - change.old[0]

    def added(repair: Repair, change: TextDifference) -> float:
        return change.new[1] - change.new[0] - cut(repair, change)

    kinds: dict[str, tuple[str, float, str, Weigh | None]] = {
        "wrong": ("Wrong", parts.wrong, "critical", cut),
        "missing": ("Missing", parts.missing, "minor", added),
        "timing": ("Mistimed", parts.timing, "moderate", None),
    }
    rows, faults = [], []
    for key, (label, share, tone, weigh) in kinds.items():
        own = parts.cases[key]
        title = f"{model}: the heaviest cases of {label.lower()} words"
        bar = Bar(0, 100 * share, tone, title, [case.judged for case in own], cases=own)
        rows.append(Row(label, [bar] if share else [], in_a_hundred(share)))
        if weigh and own:
            faults.append(ModelFault(label, "", chooser.one_of(own, weigh), own))
    title, note = "Wrong, missing or mistimed", "Words changed in 100, by the reason."
    uses = [each.sentence for each in report[BETTER_FOR] if model in (each.model, each.pick)]
    chart = Chart("parts", title, note, rows, ticks_to(reach(rows), "{:g}", 0.1))
    yield PageTopic(title, " ".join([parts.sentence, *uses]), chart, faults)


def _weak_scenes(report: Report, model: str, chooser: CaseChooser) -> Iterator[PageTopic]:
    faults = []
    for spot in (spot for spot in report.weak_spots if spot.model == model):
        text = (
            f"On those {count(spot.clips, 'clip')}, {percent(1 - spot.own, 0)} of what it wrote "
            f"had to be corrected, against {percent(1 - spot.own_elsewhere, 0)} elsewhere."
        )
        faulty = [j for j in spot.captions if not j.clean]
        shown = chooser.one_of(cases(faulty[:MOST_TRIED], Focus()))
        faults.append(
            ModelFault(f"Where {spot.tag} is “{spot.level}”", text, shown, captions=faulty)
        )
    if faults:
        yield PageTopic("Weak scenes", faults=faults)
    elif report.tags and len(report.ranked) > 1 and model in report.ranked:
        yield PageTopic(
            "Weak scenes", "On no kind of scene is it shown to fall further than the others."
        )


def _remedy(report: Report, model: str) -> Iterator[PageTopic]:
    remedy = report.models[model].repair_profile.remedy
    if isinstance(remedy, Unavailable):
        yield PageTopic("Remedy", f"No remedy is suggested. {remedy.reason}")
    else:
        yield PageTopic("Remedy", f"{remedies.ADVICE[remedy.kind]} {remedies.grounds(remedy)}")
