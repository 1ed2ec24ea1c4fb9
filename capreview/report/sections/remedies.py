"""The training data that each model needs, and the commands that write it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from capreview.core.commands import command_line
from capreview.core.disk.names import safe_name
from capreview.core.figures.numbers import of, percent
from capreview.core.words import listed
from capreview.report.analysis.profile import Remedy
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Report

ADVICE = {
    "examples": "Train on complete, correctly timed example captions.",
    "pairs": "Train on pairs of a wrong claim and its correction.",
    "both": "Train on both pairs and complete examples: its repairs and its modes point apart.",
    "unclear": "Unclear: neither its repairs nor its modes settle what data it needs.",
}


def grounds(remedy: Remedy) -> str:
    """The signs that a remedy rests on, in words."""
    told = [
        f"{percent(share, 0)} of {what} ({of(share)})."
        for share, what in (
            (remedy.longer, "its window repairs that changed words made the text longer"),
            (remedy.omission_or_timing, "its faults are omission or timing"),
        )
        if share
    ]
    return " ".join(told)


def commands(report: Report, model: str) -> list[str]:
    """The commands that export the data for a model's remedy: as text, then with its footage."""
    options = {"pairs": [], "examples": ["--whole"]}
    as_text = [
        _export(report, model, form, *options[form], "-o", f"{safe_name(model)}-{form}.jsonl")
        for form in _formats(report, model)
    ]
    return [*as_text, *trainer_commands(report, model)]


def trainer_commands(report: Report, model: str) -> list[str]:
    """The commands that export a remedy's data with its footage.

    Only whole examples teach a model its timing.
    """
    options = {"pairs": ["--for", "trl"], "examples": ["--for", "trl", "--whole"]}
    return [
        _export(report, model, form, *options[form], "-o", f"{safe_name(model)}-{form}")
        for form in _formats(report, model)
    ]


def habit_commands(report: Report, model: str) -> list[str]:
    """The command that exports the corrections of a model's worst habit, if it has one."""
    target = f"{safe_name(model)}-habit"
    return [
        _export(report, model, "pairs", f"--habit={habit.words}", "--for", "trl", "-o", target)
        for habit in report.models[model].phrases.habits[:1]
    ]


def _formats(report: Report, model: str) -> Sequence[str]:
    remedy = report.models[model].repair_profile.remedy
    return remedy.formats if remedy else ()


def _export(report: Report, model: str, form: str, *options: str) -> str:
    chosen = ["--format", form, "--model", model]
    return command_line("capreview", "export", report.study, *chosen, *options)


def _finding(report: Report) -> Iterator[Finding]:
    wants = {
        "pairs": "pairs of wrong and right claims",
        "examples": "complete, correctly timed examples",
        "both": "both pairs and complete examples",
    }
    by_kind = defaultdict(list)
    for model, each in report.ranked.items():
        if each.repair_profile.remedy:
            by_kind[each.repair_profile.remedy.kind].append(model)
    calls = [
        f"{listed(by_kind[kind], 8)} {'needs' if len(by_kind[kind]) == 1 else 'need'} {what}"
        for kind, what in wants.items()
        if kind in by_kind
    ]
    if calls:
        unclear = listed(by_kind["unclear"], 8)
        detail = f"For {unclear}, the repairs do not settle it." if unclear else ""
        yield Finding("remedy", f"By their repairs, {'; '.join(calls)}.", detail)


SECTION = Section(Chapter.HOW_THEY_FAIL, findings=[_finding])
