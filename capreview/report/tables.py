"""The report's figures as tables of words."""

from collections.abc import Iterator

from capreview.analysis.agreement import Accord
from capreview.analysis.comparison import Comparison, Shift
from capreview.edits.content import Topic
from capreview.figures.numbers import MISSING, chance, decimal, of, percent, points, span
from capreview.figures.table import Table
from capreview.report.findings import METRICS
from capreview.report.value import Report
from capreview.words import count, listed


def shifts(comparison: Comparison, labels: dict[str, str]) -> list[tuple[str, Shift]]:
    every = [("Correct", comparison.correct), ("Critical", comparison.critical)]
    every += [(labels[mode], shift) for mode, shift in comparison.modes.items()]
    return [(label, shift) for label, shift in every if shift]


def comparison_table(comparison: Comparison, labels: dict[str, str]) -> Table:
    def verdict(shift: Shift) -> str:
        way = "better" if len(shift.better) > len(shift.worse) else "worse"
        return way if shift.significant else "not shown"

    return Table(
        f"From {comparison.before} to {comparison.after}",
        ["", "Before", "After", "Points", "95% interval", "Better", "Worse", "p", "Change"],
        [
            (
                *(label, percent(s.before), percent(s.after), points(s.change, signed=True)),
                *(span(s.interval), f"{len(s.better):,}", f"{len(s.worse):,}", chance(s.p)),
                verdict(s),
            )
            for label, s in shifts(comparison, labels)
        ],
        "Better and worse count clips. Tests are exact McNemar; those of modes are corrected.",
    )


def appendix(report: Report) -> list[Table]:
    makers = (_rates, _pairs, _modes, _agreement, _factors, _gaps, _content, _metrics, _hard_clips)
    return [table for make in makers for table in make(report) if table.rows]


def _rates(report: Report) -> Iterator[Table]:
    left_out = listed(report.caveats.unadjusted_reviewers)
    yield Table(
        "Correct rate, counted other ways",
        [
            *("Model", "Shared clips", "All its clips", "Coverage", "Missing as rejected"),
            *("Ties accepted", "Same reviewers", "Clean"),
        ],
        [
            (
                *(name, percent(s.correct), percent(s.correct_all), of(s.coverage) or MISSING),
                *(percent(s.correct_missing_rejected), percent(s.correct_ties_accepted)),
                percent(each.adjusted) + (f" ({span(each.adjusted)})" if each.adjusted else ""),
                percent(s.clean),
            )
            for name, each in report.models.items()
            for s in [each.score]
        ],
        "“Same reviewers” averages a logistic regression on model and reviewer over one mix of "
        "reviewers. “Clean” captions were accepted in every pass."
        + (
            f" Left out of the regression, their verdicts all alike: {left_out}."
            if left_out
            else ""
        ),
    )


def _pairs(report: Report) -> Iterator[Table]:
    note = (
        "Exact McNemar tests on shared clips; a pair differs if it passes Bonferroni's correction."
    )
    if power := report.power:
        gap = f"a gap of {points(power.smallest_gap)} points" if power.smallest_gap else "no gap"
        note += (
            f" At 80% power these clips detect {gap}. A gap of 10 points needs about "
            f"{power.clips_for_10_points:,} clips, and one of 5 about {power.clips_for_5_points:,}."
        )
    yield Table(
        "Pairs of models",
        [
            "A and B",
            "Only A right",
            "Only B right",
            "A − B",
            "95% interval",
            "p",
            "Holm p",
            "Differ",
        ],
        [
            (
                *(f"{p.a} and {p.b}", f"{p.a_only:,}", f"{p.b_only:,}"),
                *(points(p.difference, signed=True), span(p.interval), chance(p.p)),
                *(chance(p.p_holm), "yes" if p.significant else "not shown"),
            )
            for p in sorted(report.pairs, key=lambda pair: pair.p)
        ],
        note,
    )


def _modes(report: Report) -> Iterator[Table]:
    def passes(mode: str) -> list[str]:
        own = report.modes.get(mode)
        if own is None:
            return [MISSING] * 5
        cost = percent(own.cost) + (f" ({span(own.cost_interval)})" if own.cost_interval else "")
        gain = decimal(own.gain, own.gain_interval, 1)
        return [f"{own.overview:,}", f"{own.windows:,}", gain, cost, f"{own.new_windows:,}"]

    pooled, late = report.pooled, count(report.caveats.overviews_after_windows, "overview")
    yield Table(
        "Failure modes, pooled",
        ["Mode", "Rate", "If rejected", "Overviews", "Windows", "Gain", "Cost", "New windows"],
        [
            (label, percent(pooled.modes[m]), percent(pooled.modes_if_rejected[m]), *passes(m))
            for m, label in report.labels.items()
            if pooled.modes[m]
        ],
        "“If rejected” counts a mode only in rejected captions, as CaptionBench did. New windows "
        f"are always critical. Saved after their windows had been seen: {late}.",
    )


def _agreement(report: Report) -> Iterator[Table]:
    agreement = report.agreement
    rows: list[tuple[str, Accord]] = [
        ("Verdicts", agreement.accord),
        ("Windows", agreement.windows),
    ]
    rows += [(f"{each.a} and {each.b}", each.accord) for each in agreement.by_reviewers]
    rows += [(report.labels[mode], each) for mode, each in agreement.by_mode.items()]
    yield Table(
        "Agreement between reviewers",
        ["On", "Pairs of reviews", "Alike", "Cohen's κ", "Krippendorff's α"],
        [
            (
                on,
                f"{a.pairs:,}",
                percent(a.same),
                decimal(a.kappa, a.kappa_interval),
                decimal(a.alpha),
            )
            for on, a in rows
            if a.pairs
        ],
    )


def _factors(report: Report) -> Iterator[Table]:
    yield Table(
        "Tests of scene factors",
        ["Tag", "χ²", "df", "p", "p by clip", "Matters"],
        [
            (
                *(tag, decimal(f.chi2, digits=1), str(f.df or MISSING), chance(f.p)),
                *(chance(f.p_by_clip), "yes" if f.significant else "not shown"),
            )
            for tag, f in report.factors.items()
        ],
        "One clip's captions are not independent, so the test that counts shuffles whole clips. "
        "It is corrected for the number of tags.",
    )


def _gaps(report: Report) -> Iterator[Table]:
    yield Table(
        "Each model's widest gap between levels",
        ["Model", "Tag", "Best", "Worst", "Points"],
        [
            (
                *(model, tag),
                *(f"{level}: {of(gap.levels[level])}" for level in (gap.best, gap.worst)),
                points(gap.gap),
            )
            for model in report.models
            for tag, factor in report.factors.items()
            if (gap := factor.widest_gaps[model])
        ],
        "These are untested, and the widest of many gaps is wide by chance alone.",
        words=True,
    )


def _content(report: Report) -> Iterator[Table]:
    yield Table(
        "What the changed words are about (an estimate)",
        ["Model", *(topic.replace("_", " ").capitalize() for topic in Topic)],
        [
            (name, *(percent(share, 0) for share in each.habits.edit_content.values()))
            for name, each in report.models.items()
            if any(each.habits.edit_content.values())
        ],
        "Shares of rejected captions, from English word lists. One edit can be about several.",
    )


def _metrics(report: Report) -> Iterator[Table]:
    audit = report.metrics
    metrics = [getattr(audit, name) for name in METRICS]
    accepted, rejected = (decimal(length, digits=0) for length in audit.median_tokens.values())
    yield Table(
        "How each metric would order the models",
        ["Model", "Correct", *(h for label in METRICS.values() for h in (label, "Place"))],
        [
            (
                *(name, percent(each.score.correct_all)),
                *(
                    c
                    for m in metrics
                    for c in (decimal(m.means[name]), f"{m.ranking.index(name) + 1}")
                ),
            )
            for name, each in report.models.items()
            if name in audit.bleu4.means
        ],
        f"Median length in tokens: {accepted} when accepted, {rejected} when rejected.",
    )


def _hard_clips(report: Report) -> Iterator[Table]:
    yield Table(
        "Hard and telling clips",
        ["Clip", "Accepted", "Rejected"],
        [(clip, "none", "all") for clip in report.defeated_all[:20]]
        + [(c.clip, ", ".join(c.accepted), ", ".join(c.rejected)) for c in report.separating],
        f"Every model was rejected on {count(len(report.defeated_all), 'shared clip')}. The rest "
        "are those that best separate the stronger models from the weaker.",
        words=True,
    )
