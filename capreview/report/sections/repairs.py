"""What reviewers did to each model's windows: add, cut or swap."""

from collections.abc import Iterator

from capreview.core.edits.measure import RepairType
from capreview.core.model.caption import Pass
from capreview.report.cases import Focus
from capreview.report.chart import WHOLE, Bar, Chart, Row, stacked
from capreview.report.section import Chapter, Section
from capreview.report.value import Report

REPAIR_TONES = {
    RepairType.ADD: "good",
    RepairType.CUT: "critical",
    RepairType.SWAP: "accent",
    RepairType.NONE: "muted",
}


def _chart(report: Report) -> Iterator[Chart]:
    def part(model: str, kind: RepairType) -> tuple[float, Bar]:
        done = report.models[model].repair_profile.repairs
        size = getattr(done, kind) / max(1, done.n)
        own = report.sample.captions_of(model)
        found = [j for j in own if any(r.measure.repair is kind for r in j.window_repairs)]
        focus = Focus(which=Pass.WINDOWS, repair=kind)
        return size, Bar(0, 0, REPAIR_TONES[kind], f"{model}: {kind}", found, focus, f"{size:.0%}")

    rows = [
        Row(
            model,
            stacked([part(model, kind) for kind in REPAIR_TONES]),
            f"{f.repair_profile.repairs.n:,}",
        )
        for model, f in report.ranked.items()
    ]
    legend = [
        (t, "same words" if k is RepairType.NONE else k.value) for k, t in REPAIR_TONES.items()
    ]
    note = "What reviewers did to windows. The figure at the right is the number of repairs."
    yield Chart("repairs", "Add, cut or swap", note, rows, WHOLE, legend)


SECTION = Section(Chapter.HOW_THEY_FAIL, charts=[_chart])
