"""A model's remedy in words, and the commands that write its training data."""

import shlex

from capreview.analysis.profile import Remedy
from capreview.disk.names import safe_name
from capreview.figures.numbers import of, percent
from capreview.report.value import Report

ADVICE = {
    "examples": "Train on complete, correctly timed example captions.",
    "pairs": "Train on pairs of a wrong claim and its correction.",
    "both": "Train on both pairs and complete examples: its repairs and its modes point apart.",
    "unclear": "Unclear: neither its repairs nor its modes settle what data it needs.",
}


def grounds(remedy: Remedy) -> str:
    told = [
        f"{percent(share, 0)} of {what} ({of(share)})."
        for share, what in (
            (remedy.longer, "its window repairs made the text longer"),
            (remedy.omission_or_timing, "its failures are omission or timing"),
        )
        if share
    ]
    return " ".join(told)


def commands(report: Report, model: str) -> list[str]:
    remedy = report.models[model].habits.remedy
    return [
        shlex.join(
            [
                *("capreview", "export", report.study, "--format", form, "--model", model),
                *("-o", f"{safe_name(model)}-{form}.jsonl"),
            ]
        )
        for form in (remedy.formats if remedy else ())
    ]
