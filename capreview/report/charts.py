"""The report's charts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from capreview.analysis.judged import Judged
from capreview.analysis.leaderboard import WEIGHTS, could_hide
from capreview.edits.measure import RepairType, Severity
from capreview.figures.numbers import MISSING, decimal, percent
from capreview.figures.rates import Rate, Share
from capreview.model.caption import Pass
from capreview.report.cases import Focus
from capreview.report.chart import Bar, Chart, Row, ticks_to
from capreview.report.findings import METRICS
from capreview.report.value import Report
from capreview.words import count

MOST_LEVELS = 12
REPAIR_TONES = {
    RepairType.ADD: "good",
    RepairType.CUT: "critical",
    RepairType.SWAP: "accent",
    RepairType.NONE: "muted",
}
WHOLE = ticks_to(1)


def charts(report: Report) -> list[Chart]:
    """Those that have something to show."""
    makers = (
        _correct,
        _severity,
        _changes,
        _modes,
        _gain,
        _cost,
        _hidden,
        _repairs,
        _factors,
        _audit,
    )
    return [chart for make in makers for chart in make(report) if any(r.bars for r in chart.rows)]


def _own(report: Report, model: str) -> list[Judged]:
    return list(report.sample.by_model[model].values())


def _judged_by(report: Report) -> str:
    """A caption's verdict is that of its overview, where it has one."""
    passes = {judged.caption.passes[0] for judged in report.sample.judged}
    if len(passes) > 1:
        return "Overviews (or windows, where there is none)"
    return "Overviews" if Pass.OVERVIEW in passes else "Captions"


def _verdicts(label: str, own: Sequence[Judged], rate: Share, after: str = "") -> Row:
    if not rate:
        return Row(label, [], MISSING)
    bars = [
        Bar(0, rate.rate, "accent", f"{label}: accepted", [j for j in own if j.accepted]),
        Bar(rate.rate, 1, "raised", f"{label}: rejected", [j for j in own if not j.accepted]),
    ]
    return Row(label, [b for b in bars if b.captions], f"{percent(rate)}  {after}".strip(), rate)


def _share(
    label: str, rate: Share, tone: str, title: str, found: list[Judged], focus: Focus
) -> Row:
    if not rate:
        return Row(label, [], MISSING)
    return Row(label, [Bar(0, rate.rate, tone, title, found, focus)], percent(rate), rate)


def _reach(rows: Sequence[Row]) -> float:
    ends = [bar.end for row in rows for bar in row.bars]
    return max([0, *ends, *(row.interval.high for row in rows if row.interval)])


def _stacked(parts: Sequence[tuple[float, Bar]]) -> list[Bar]:
    bars, reached = [], 0.0
    for size, bar in parts:
        if size:
            bars.append(replace(bar, start=reached, end=reached + size))
            reached += size
    return bars


def _correct(report: Report) -> Iterator[Chart]:
    shared = set(report.sample.shared)
    rows = [
        _verdicts(
            m, [j for j in _own(report, m) if j.clip in shared], f.score.correct, f.group or ""
        )
        if shared
        else _verdicts(m, _own(report, m), f.score.correct_all)
        for m, f in report.models.items()
    ]
    on = count(len(shared), "shared clip") if shared else "each model's own clips"
    note = f"{_judged_by(report)} accepted with no edit, on {on}, with 95% intervals."
    note += " Models that share a letter are not distinguished." if report.pairs else ""
    yield Chart("correct", "Correct captions", note, rows, WHOLE)


def _severity(report: Report) -> Iterator[Chart]:
    def part(model: str, weight: Severity) -> tuple[float, Bar]:
        rate = report.models[model].score.severity[weight]
        found = [j for j in _own(report, model) if j.severity is weight]
        bar = Bar(0, 0, weight, f"{model}: {weight}", found, text=percent(rate, 0))
        return rate.rate if rate else 0, bar

    rows = [
        Row(model, _stacked([part(model, w) for w in WEIGHTS[::-1]]), percent(each.score.critical))
        for model, each in report.models.items()
    ]
    note = (
        f"{_judged_by(report)}, by how much was rewritten. The figure at the right is the "
        f"critical rate: under {report.stamp.thresholds.critical:.0%} of the wording kept."
    )
    legend = [(weight.value, weight.value) for weight in WEIGHTS[::-1]]
    yield Chart("severity", "How badly they fail", note, rows, ticks_to(_reach(rows)), legend)


def _changes(report: Report) -> Iterator[Chart]:
    if not (comparison := report.comparison):
        return
    rows, by_model = [], report.sample.by_model
    figures = [("Verdict", comparison.correct, None), ("Critical", comparison.critical, None)]
    named = [(report.labels[mode], shift, mode) for mode, shift in comparison.modes.items()]
    for label, shift, mode in [*figures, *named]:
        if shift:
            # The caption worth seeing is the one that has the fault.
            ways = [("better", "good", shift.better, comparison.before)]
            ways += [("worse", "critical", shift.worse, comparison.after)]
            parts = [
                (
                    len(clips),
                    Bar(0, 0, tone, f"{label}: {way}", found, Focus(mode), str(len(clips))),
                )
                for way, tone, clips, model in ways
                for found in [[by_model[model][clip] for clip in clips]]
            ]
            way = "better" if len(shift.better) > len(shift.worse) else "worse"
            rows.append(Row(label, _stacked(parts), way if shift.significant else "unclear"))
    yield Chart(
        "changes",
        f"{comparison.after} against {comparison.before}",
        f"Clips on which {comparison.after} does better or worse, and what the paired test says.",
        rows,
        ticks_to(_reach(rows), "{:.0f}", 1),
        [("good", "better"), ("critical", "worse")],
    )


def _modes(report: Report) -> Iterator[Chart]:
    rates = {
        (model, mode): rate
        for model, each in report.models.items()
        for mode, rate in each.score.modes.items()
        if isinstance(rate, Rate)
    }
    highest = max((rate.rate for rate in rates.values()), default=0)

    def cell(model: str, mode: str, column: int) -> Bar:
        rate, found = rates[model, mode], [j for j in _own(report, model) if mode in j.modes]
        title, shade = f"{model}: {report.labels[mode]}", 0.04 + 0.56 * rate.rate / highest
        return Bar(column, column + 1, "accent", title, found, Focus(mode), percent(rate, 0), shade)

    if highest:
        rows = [
            Row(m, [cell(m, mode, n) for n, mode in enumerate(report.labels) if (m, mode) in rates])
            for m in report.models
        ]
        ticks = [(n + 0.5, label) for n, label in enumerate(report.labels.values())]
        note = "Reviewed captions with the mode in either pass. A caption can have several."
        yield Chart("modes", "How each model fails", note, rows, ticks, grid=True)


def _gain(report: Report) -> Iterator[Chart]:
    rows = []
    for mode, own in report.modes.items():
        label, judged = report.labels[mode], report.sample.judged
        found = [j for j in judged if j.has_both_passes and mode in j.modes_by_pass[Pass.WINDOWS]]
        if isinstance(own.gain, float):
            title, focus = f"{label}, found in the window pass", Focus(mode, Pass.WINDOWS)
            bar = Bar(0, own.gain, "accent", title, found, focus)
            rows.append(Row(label, [bar], f"{own.gain:.1f}×", own.gain_interval or None))
    note = "Captions with the mode in the window pass, for each one in the overview pass."
    ticks = ticks_to(max(1, _reach(rows)), "{:.0f}×", 1)
    yield Chart("gain", "Gain: what the overview pass misses", note, rows, ticks, line=1)


def _cost(report: Report) -> Iterator[Chart]:
    rows = []
    for mode, own in report.modes.items():
        label = report.labels[mode]
        found = [
            j
            for j in report.sample.judged
            if any(
                mode in r.modes and r.measure.severity is Severity.CRITICAL
                for r in j.window_repairs
            )
        ]
        title, focus = f"{label}, with a critical window repair", Focus(mode, Pass.WINDOWS)
        row = _share(label, own.cost, "critical", title, found, focus)
        rows += [replace(row, interval=own.cost_interval or own.cost)] if own.cost else []
    note = "Window repairs with the mode that were critical."
    yield Chart("cost", "Cost: what takes a rewrite", note, rows, ticks_to(_reach(rows)))


def _hidden(report: Report) -> Iterator[Chart]:
    rows = [
        _share(
            *(model, each.score.hidden, "moderate", f"{model}: hidden failures"),
            [j for j in _own(report, model) if could_hide(j) and not j.clean],
            Focus(which=Pass.WINDOWS),
        )
        for model, each in report.models.items()
    ]
    note = "Captions with an accepted overview whose windows were rejected."
    yield Chart("hidden", "Hidden failures", note, rows, ticks_to(_reach(rows)))


def _repairs(report: Report) -> Iterator[Chart]:
    def part(model: str, kind: RepairType) -> tuple[float, Bar]:
        done = report.models[model].habits.repairs
        size = getattr(done, kind) / max(1, done.n)
        own = _own(report, model)
        found = [j for j in own if any(r.measure.repair is kind for r in j.window_repairs)]
        focus = Focus(which=Pass.WINDOWS, repair=kind)
        return size, Bar(0, 0, REPAIR_TONES[kind], f"{model}: {kind}", found, focus, f"{size:.0%}")

    rows = [
        Row(
            model, _stacked([part(model, kind) for kind in REPAIR_TONES]), f"{f.habits.repairs.n:,}"
        )
        for model, f in report.models.items()
    ]
    legend = [
        (t, "same words" if k is RepairType.NONE else k.value) for k, t in REPAIR_TONES.items()
    ]
    note = "What reviewers did to windows. The figure at the right is the number of repairs."
    yield Chart("repairs", "Add, cut or swap", note, rows, WHOLE, legend)


def _factors(report: Report) -> Iterator[Chart]:
    for tag, factor in report.factors.items():
        commonest = sorted(factor.clips, key=lambda level: -factor.clips[level])[:MOST_LEVELS]
        rows = [
            _verdicts(
                level,
                [j for j in report.sample.judged if report.tags[tag].get(j.clip) == level],
                rate,
                count(factor.clips[level], "clip"),
            )
            for level, rate in factor.levels.items()
            if level in commonest
        ]
        note = "Correct rate by level. "
        note += "The levels differ." if factor.significant else "No difference is shown."
        if len(commonest) < len(factor.levels):
            note += f" These are the commonest of {len(factor.levels):,} levels."
        yield Chart(
            "factors", f"Scene factor: {tag}" + " (measured)" * factor.measured, note, rows, WHOLE
        )


def _audit(report: Report) -> Iterator[Chart]:
    rows = []
    for name, label in METRICS.items():
        own = getattr(report.metrics, name)
        if isinstance(own.auc, float):
            title = f"Rejected captions that {label} scored highest"
            bar = Bar(0, own.auc, "accent", title, own.flattered)
            rows.append(Row(label, [bar], decimal(own.auc), own.auc_interval or None))
    against = "ground truth" if report.metrics.references == "imported" else "other models' texts"
    note = (
        "The chance that an accepted caption outscores a rejected one (AUC), against "
        f"{against}. The line is a coin toss."
    )
    yield Chart(
        "metrics", "Would a metric have told you?", note, rows, ticks_to(1, "{:.1f}"), line=0.5
    )
