"""The findings, in sentences. A difference is claimed only where a corrected test supports it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from capreview.analysis.pairs import Pair
from capreview.figures.numbers import decimal, of, percent, points, span, with_p
from capreview.figures.rates import Unavailable
from capreview.report.value import Report
from capreview.words import count, listed

METRICS = {"bleu4": "BLEU-4", "cider": "CIDEr-D"}
MOST_TOLD = 2


@dataclass(frozen=True, slots=True)
class Finding:
    topic: str
    headline: str
    detail: str = ""


def findings(report: Report) -> list[Finding]:
    if not report.totals.reviewed:
        return list(_checklist(report)) or [Finding("leaderboard", "No caption is reviewed yet.")]
    parts = (
        _leaderboard,
        _severity,
        _manner,
        _hidden,
        _gain,
        _remedies,
        _factors,
        _metrics,
        _checklist,
    )
    return [finding for part in parts for finding in part(report)]


def _leaderboard(report: Report) -> Iterator[Finding]:
    (top, first), *_ = report.models.items()
    if not report.pairs:
        own = first.score.correct_all
        if len(report.models) == 1:
            detail = f"That is {of(own)}; the 95% interval is {span(own)}."
            yield Finding("leaderboard", f"{top} is correct on {percent(own)} of captions.", detail)
        else:
            detail = "No clip is reviewed for all of them, so their rates are on different footage."
            yield Finding("leaderboard", "The models cannot be compared yet.", detail)
        return
    apart = [pair for pair in report.pairs if pair.significant]
    near = [name for name, each in report.models.items() if "a" in str(each.group)]
    rates = [percent(report.models[name].score.correct) for name in (near[-1], top)]
    clips = count(report.totals.shared_clips, "shared clip")
    if len(near) == 1:
        rival = "the other model" if len(report.models) == 2 else "every other model"
        headline = f"{top} is correct more often than {rival}."
        detail = f"It is correct on {rates[1]} of {clips}."
    else:
        headline = f"{listed(near, most=8)} are not distinguished on correct rate."
        reach = rates[0] if rates[0] == rates[1] else " to ".join(rates)
        detail = f"They are correct on {reach} of {clips}."
        if len(near) == 2 and rates[0] != rates[1]:
            detail = f"Of {clips}, {top} is correct on {rates[1]} and {near[1]} on {rates[0]}."
    if len(report.pairs) > 1:
        detail += f" Of {len(report.pairs)} pairs of models, {len(apart)} differ"
        detail += "s." if len(apart) == 1 else "."
    if report.power and len(near) > 1:
        gap = report.power.smallest_gap
        detail += " " + (
            gap.reason
            if isinstance(gap, Unavailable)
            else f"A gap under {points(gap)} points could well be missed."
        )
    yield Finding("leaderboard", headline, detail)


def _sides(pair: Pair) -> tuple[str, str, str]:
    """The model with the higher rate, the other, and the two rates in words."""
    more, fewer = (pair.a, pair.b) if pair.difference > 0 else (pair.b, pair.a)
    low, high = sorted((pair.both + only) / pair.n for only in (pair.a_only, pair.b_only))
    return more, fewer, f"{percent(high)} against {percent(low)}, {with_p(pair.p)}"


def _severity(report: Report) -> Iterator[Finding]:
    order = list(report.models)
    level = {(pair.a, pair.b) for pair in report.pairs if not pair.significant}
    for pair in sorted((p for p in report.critical_pairs if p.significant), key=lambda p: p.p):
        worse, better, rates = _sides(pair)
        if (pair.a, pair.b) in level or order.index(worse) < order.index(better):
            accuracy = "is not distinguished from" if (pair.a, pair.b) in level else "beats"
            yield Finding(
                "severity",
                f"{worse} {accuracy} {better} on correct rate, but fails badly more often.",
                f"Critical repairs on shared clips: {rates}.",
            )
            return
    critical = {m: rate.rate for m, each in report.models.items() if (rate := each.score.critical)}
    if not report.pairs or not any(critical.values()):
        return
    worst, best = max(order[::-1], key=critical.__getitem__), min(order, key=critical.__getitem__)
    apart = any(p.significant and {p.a, p.b} == {worst, best} for p in report.critical_pairs)
    detail = (
        f"Critical rates run from {percent(critical[best])} ({best}) to {percent(critical[worst])} "
        f"({worst}), a gap that {'holds' if apart else 'does not hold'} in the paired test."
    )
    if worst != order[-1]:
        place = f"number {order.index(worst) + 1} of {len(order)} on correct rate"
        headline = f"{worst}, {place}, has the highest critical rate"
        yield Finding(
            "severity", headline + ("." if apart else ", though that may be chance."), detail
        )
    elif apart:
        yield Finding("severity", f"{worst} also fails badly more often than {best}.", detail)


def _manner(report: Report) -> Iterator[Finding]:
    """Of models that the leaderboard cannot part."""
    level = {(p.a, p.b): abs(p.difference) for p in report.pairs if not p.significant}
    ways: dict[tuple[str, str], list[tuple[str, Pair]]] = defaultdict(list)
    for mode, pairs in report.mode_pairs.items():
        for pair in (p for p in pairs if p.significant and (p.a, p.b) in level):
            ways[pair.a, pair.b].append((report.labels[mode], pair))

    def interest(names: tuple[str, str]) -> tuple[int, float]:
        """Those that each have a weakness of their own come first, then the closest."""
        own = [pair for _, pair in ways[names]]
        return -len({pair.difference > 0 for pair in own}), level[names]

    for a, b in sorted(ways, key=interest)[:MOST_TOLD]:
        told = [(label, *_sides(pair)) for label, pair in ways[a, b]]
        yield Finding(
            "modes",
            f"{a} and {b} are not distinguished on correct rate, but fail in different ways.",
            " ".join(f"{label} is commoner in {more} ({rates})." for label, more, _, rates in told),
        )


def _hidden(report: Report) -> Iterator[Finding]:
    hidden = report.pooled.hidden
    if hidden and hidden.k:
        yield Finding(
            "hidden",
            f"{percent(hidden, 0)} of captions with an accepted overview hide a rejected window.",
            f"That is {of(hidden)}; the 95% interval is {span(hidden)}.",
        )


def _gain(report: Report) -> Iterator[Finding]:
    gains = {
        mode: each.gain
        for mode, each in report.modes.items()
        if each.gain and each.gain_interval and each.gain_interval.low > 1
    }
    if gains:
        mode = max(gains, key=gains.__getitem__)
        own = report.modes[mode]
        yield Finding(
            "gain",
            f"The window pass finds “{report.labels[mode]}” {gains[mode]:.1f} times as often as "
            "the overview pass.",
            f"It is in {count(own.windows, 'caption')} against {own.overview:,}, a gain of "
            f"{decimal(own.gain, own.gain_interval, 1)}. Of its window repairs, "
            f"{percent(own.cost)} are critical.",
        )


def _remedies(report: Report) -> Iterator[Finding]:
    wants = {
        "pairs": "pairs of wrong and right claims",
        "examples": "complete, correctly timed examples",
        "both": "both pairs and complete examples",
    }
    by_kind = defaultdict(list)
    for model, each in report.models.items():
        if each.habits.remedy:
            by_kind[each.habits.remedy.kind].append(model)
    calls = [
        f"{listed(by_kind[kind], 8)} {'needs' if len(by_kind[kind]) == 1 else 'need'} {what}"
        for kind, what in wants.items()
        if kind in by_kind
    ]
    if calls:
        unclear = listed(by_kind["unclear"], 8)
        detail = f"For {unclear}, the repairs do not settle it." if unclear else ""
        yield Finding("remedy", f"By their repairs, {'; '.join(calls)}.", detail)


def _factors(report: Report) -> Iterator[Finding]:
    tested = {t: f for t, f in report.factors.items() if not isinstance(f.p_by_clip, Unavailable)}
    for tag, factor in ((t, f) for t, f in tested.items() if f.significant):
        worst, *_, best = sorted(factor.levels, key=lambda level: factor.levels[level].rate)
        low, high = (
            f"{percent(factor.levels[level])} for “{level}” ({count(factor.clips[level], 'clip')})"
            for level in (worst, best)
        )
        detail = f"It runs from {low} to {high}; {with_p(factor.p_by_clip)}."
        yield Finding("factors", f"The correct rate varies with “{tag}”.", detail)
    if tested and not any(factor.significant for factor in tested.values()):
        detail = f"Tested: {listed(tested, most=8)}."
        yield Finding("factors", "No scene factor is shown to affect the correct rate.", detail)


def _checklist(report: Report) -> Iterator[Finding]:
    if scores := report.checklist:
        own = [
            f"{model} has coverage {decimal(t.C, digits=1)} and precision {decimal(t.P, digits=1)}"
            for model, each in scores.models.items()
            for t in [each.summary]
        ]
        items = count(sum(each.summary.total1 for each in scores.models.values()), "checklist item")
        detail = " ".join(["Tied and unjudged items are left out.", *scores.advice])
        yield Finding("checklist", f"On {items}, {'; '.join(own)}.", detail)


def _metrics(report: Report) -> Iterator[Finding]:
    own = {label: getattr(report.metrics, name) for name, label in METRICS.items()}
    if not all(each.auc_interval for each in own.values()):
        return
    useful = [label for label, each in own.items() if each.auc_interval.low > 0.5]
    headline = "Neither BLEU-4 nor CIDEr-D is shown to favour the captions that were accepted."
    if useful:
        verb = "favours" if len(useful) == 1 else "favour"
        headline = f"{listed(useful)} {verb} the captions that were accepted."
    figures = [f"{decimal(each.auc, each.auc_interval)} for {name}" for name, each in own.items()]
    yield Finding("metrics", headline, f"The AUC is {listed(figures)}; chance is 0.5.")
