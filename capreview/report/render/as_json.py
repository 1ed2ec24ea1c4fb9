"""The report for scripts."""

from dataclasses import asdict
from typing import Any

from capreview.core.figures.shape import members, shaped
from capreview.report.advice import advice, comparison_advice
from capreview.report.notes import limits, notes
from capreview.report.sections import findings
from capreview.report.sections.remedies import commands
from capreview.report.value import Report


def report_json(report: Report) -> dict[str, Any]:
    """Every figure, with the findings, notes and limits, in JSON's types."""
    found = report.as_data()
    found["recommendation"] |= asdict(advice(report))
    for model, figures in found["models"].items():
        if figures["remedy"]:
            figures["remedy"]["commands"] = commands(report, model)
    words = {"findings": list(map(asdict, findings(report))), "notes": notes(report)}
    return found | words | {"limits": limits(report)}


def comparison_json(report: Report) -> dict[str, Any]:
    """What `compare --json` prints, of a report on two models."""
    assert report.verdict.change
    (change, step), found = report.verdict.change, report.recommendation
    decision = {key: getattr(found, key) for key in ("pick", "decided", "within")}
    decision |= {"verdict": change.verdict, "next": step, "trained_on": report.caveats.trained_on}
    return shaped(members(report.comparison) | decision) | asdict(comparison_advice(report))
