"""Coverage and precision, from the checklist items that people judged."""

from collections.abc import Iterator

from capreview.core.figures.numbers import decimal
from capreview.core.figures.rates import Unavailable
from capreview.core.words import count
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Figure, Report
from capreview.scoring.capeval.scores import ChecklistScores, checklist_scores, majority_sheets
from capreview.scoring.capeval.stored import Checklists
from capreview.store.contents import Contents


def _measure(report: Report, contents: Contents) -> ChecklistScores | Unavailable:
    sample, scope = report.sample, report.scope
    clips, reviewer = set(sample.clips), scope.reviewer
    sheets = majority_sheets(
        Checklists(contents, reviewer and contents.roster.person_named(reviewer))
    )
    own = [sheet for sheet in sheets if sheet.model in sample.by_model and sheet.clip in clips]
    own = [sheet for sheet in own if sheet.clip not in sample.barred.get(sheet.model, ())]
    if not own:
        return Unavailable("No checklist item is judged.")
    return checklist_scores(own, scope.seed, contents.captioned)


CHECKLIST = Figure("checklist", _measure)


def _finding(report: Report) -> Iterator[Finding]:
    if scores := report[CHECKLIST]:
        own = [
            f"{model} has coverage {decimal(t.C, digits=1)} and precision {decimal(t.P, digits=1)}"
            for model, each in scores.models.items()
            for t in [each.summary]
        ]
        items = count(sum(each.summary.total1 for each in scores.models.values()), "checklist item")
        detail = " ".join(["Tied and unjudged items are left out.", *scores.advice])
        yield Finding("checklist", f"On {items}, {'; '.join(own)}.", detail)


SECTION = Section(
    Chapter.SCENES_AND_METRICS, figures=[CHECKLIST], findings=[_finding], needs_reviews=False
)
