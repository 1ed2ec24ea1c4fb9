"""The verdicts to be scored, from files of them, from a model judge or from a study."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.disk.whole import write_text
from capreview.core.errors import Refusal
from capreview.core.words import count, listed
from capreview.formats.findings import Findings
from capreview.formats.inputs.gathering import read_sources
from capreview.formats.options import Options
from capreview.formats.parsing.json_text import json_lines
from capreview.scoring.capeval.comparing import no_answer
from capreview.scoring.capeval.files import (
    Sheet,
    read_checklists,
    read_verdicts,
    verdict_record,
    warn_of_unlisted,
)
from capreview.scoring.capeval.scores import majority_sheets
from capreview.scoring.capeval.stored import Checklists

if TYPE_CHECKING:
    from capreview.servers.judge import Judge

Gathered = tuple[list[Sheet], list[str]]
"""The sheets, and any warnings."""


def sheets_in_files(paths: Sequence[Path], encoding: str | None) -> Gathered:
    """The sheets in files of verdicts. For each model and image, the last file's stands."""
    findings = Findings()
    read = (sheet for path in paths for sheet in read_verdicts(path, findings, encoding))
    sheets = list({(sheet.model, sheet.clip): sheet for sheet in read}.values())
    findings.refuse()
    return _gathered(paths[0], sheets, findings)


def sheets_in_study(lists: Checklists) -> Gathered:
    """People's verdicts, by majority."""
    sheets, findings = majority_sheets(lists), Findings()
    if rest := sum(map(len, lists.items.values())) - sum(len(sheet.items) for sheet in sheets):
        findings.warnings.append(f"Left out {count(rest, 'item')} not yet judged, or tied.")
    return _gathered(lists.contents.file.path, sheets, findings)


def sheets_by_judge(
    checklist: Path, captions: Sequence[Path], options: Options, judge: Judge
) -> Gathered:
    """A model's verdicts on each caption that the checklist has questions for."""
    from capreview.scoring.capeval.judging import judged_sheets

    findings = Findings()
    lists = read_checklists(checklist, findings, options.encoding)
    sources = read_sources(captions, lambda _: options, findings)
    findings.refuse()
    read = (each.caption for source in sources for each in source.captions)
    every = list({(caption.model, caption.clip): caption for caption in read}.values())
    if not (own := [caption for caption in every if lists.get(caption.clip)]):
        raise Refusal(f"{checklist}: it has no checklist for {listed(c.clip for c in every)}.")
    warn_of_unlisted(sorted({caption.clip for caption in every}), lists, findings)
    sheets = judged_sheets(judge, own, lists)
    if unjudged := sum(len(sheet.items) - len(sheet.verdicts) for sheet in sheets):
        findings.warnings.append(
            f"The judge gave no readable answer for {count(unjudged, 'item')}. "
            f"The last time, {judge.trouble}. Run this again to ask only for those."
        )
    answered = {(caption.model, caption.clip) for caption in every}
    failed = {(each.model, each.clip) for source in sources for each in source.failures} - answered
    sheets += [no_answer(m, clip, lists[clip]) for m, clip in sorted(failed) if lists.get(clip)]
    return _gathered(checklist, sheets, findings)


def save_sheets(sheets: Sequence[Sheet], target: Path) -> None:
    """Write sheets as a file of verdicts."""
    write_text(target, json_lines(map(verdict_record, sheets)))


def _gathered(source: Path, sheets: list[Sheet], findings: Findings) -> Gathered:
    if not sheets:
        raise Refusal(f"{source}: it holds no checklist verdict on a named model's caption.")
    if failed := [f"{sheet.clip} by {sheet.model}" for sheet in sheets if not sheet.ok]:
        findings.warnings.append(
            f"Left out {count(len(failed), 'row')} whose status is not ok: {listed(failed)}."
        )
    return sheets, findings.all_warnings()
