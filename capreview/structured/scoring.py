"""Scoring files against ground truth, with or without a model judge."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from capreview.bulk import uncollected
from capreview.disk.whole import write_text
from capreview.errors import Refusal
from capreview.formats.findings import Findings
from capreview.formats.parsing.json_text import json_lines
from capreview.structured.alignment import Names
from capreview.structured.files import read_predictions, read_reference
from capreview.structured.summary import aligned, summary
from capreview.words import count, listed, quoted

if TYPE_CHECKING:
    from capreview.checklists.files import Sheet
    from capreview.servers.judge import Judge


def score_structured(
    reference: Path,
    predictions: Sequence[Path],
    matching: Path | None,
    video: str | None,
    judge: Judge | None,
    encoding: str | None = None,
) -> dict[str, dict[str, Any]]:
    """By model, which is its file's stem."""
    warnings: list[str] = []
    with uncollected():
        videos = [
            each
            for each in read_reference(reference, warnings, encoding)
            if video in (None, each.path)
        ]
        every = [read_predictions(path, matching, encoding) for path in predictions]
    if not videos:
        raise Refusal(f"{reference}: it has no video_path {quoted(video)}.")
    distinct, results = len({path.stem for path in predictions}) == len(predictions), {}
    for said in every:
        said.captions = {path: own for path, own in said.captions.items() if video in (None, path)}
        said.warnings[:0] = warnings
        names: dict[str, Names] = {}
        if judge:
            from capreview.structured.judging import matched_references, semantic_scores

            names, unanswered = matched_references(judge, videos, said)
        with uncollected():
            scored = aligned(videos, said, names)
            result = summary(videos, said, scored, names)
        if judge:
            semantic = result["semantic"] = semantic_scores(judge, [a for _, a in scored])
            unjudged = sum(
                own["unjudged"] for metric, own in semantic.items() if "f1" not in metric
            )
            result["unjudged"] = {"reference_lists": unanswered, "items": unjudged}
            if unanswered or unjudged:
                result["warnings"].append(
                    f"{said.file}: the judge gave no readable answer for "
                    f"{count(unjudged, 'item')}, left unjudged, "
                    f"and {count(unanswered, 'list')} of references, left unmatched. "
                    f"The last time, {judge.trouble}."
                )
        results[said.file.stem if distinct else str(said.file)] = result
    return results


def sheets_from(
    files: Sequence[Path],
    verdicts: Sequence[Path],
    study: Path | None,
    model: str | None,
    judge: Judge | None,
    encoding: str | None = None,
) -> tuple[list[Sheet], list[str]]:
    """From whichever is given: a checklist and captions to judge, files of verdicts, or a study."""
    from capreview.checklists.files import read_verdicts

    findings = Findings()
    if judge:
        sheets = _judged(files[0], files[1:], model, judge, findings, encoding)
    elif study:
        sheets = _of_study(study, findings)
    else:
        sheets = list(
            {
                (s.model, s.clip): s
                for path in verdicts
                for s in read_verdicts(path, findings, encoding)
            }.values()
        )
        findings.refuse()
    if not sheets:
        raise Refusal(
            f"{study or verdicts[0]}: it holds no checklist verdict on a named model's caption."
        )
    if failed := [f"{sheet.clip} by {sheet.model}" for sheet in sheets if not sheet.ok]:
        findings.warnings.append(
            f"Left out {count(len(failed), 'row')} whose status is not ok: {listed(failed)}."
        )
    return sheets, findings.all_warnings()


def save_sheets(sheets: Sequence[Sheet], target: Path) -> None:
    from capreview.checklists.files import verdict_record

    write_text(target, json_lines(map(verdict_record, sheets)))


def _judged(
    checklist: Path,
    captions: Sequence[Path],
    model: str | None,
    judge: Judge,
    findings: Findings,
    encoding: str | None,
) -> list[Sheet]:
    from capreview.checklists.files import read_checklists
    from capreview.checklists.judging import judged_sheets
    from capreview.formats.options import Options
    from capreview.inputs.gathering import read_sources

    lists = read_checklists(checklist, findings, encoding)
    sources = read_sources(captions, lambda _: Options(model, encoding=encoding), findings)
    findings.refuse()
    every = list(
        {(p.caption.model, p.caption.clip): p.caption for s in sources for p in s.captions}.values()
    )
    if not (own := [caption for caption in every if lists.get(caption.clip)]):
        raise Refusal(f"{checklist}: it has no checklist for {listed(c.clip for c in every)}.")
    if strays := sorted({caption.clip for caption in every if not lists.get(caption.clip)}):
        findings.warnings.append(
            f"There is no checklist for {count(len(strays), 'clip')}: {listed(strays)}."
        )
    sheets = judged_sheets(judge, own, lists)
    if unjudged := sum(len(sheet.items) - len(sheet.verdicts) for sheet in sheets):
        findings.warnings.append(
            f"The judge gave no readable answer for {count(unjudged, 'item')}. "
            f"The last time, {judge.trouble}. Run this again to ask only for those."
        )
    return sheets


def _of_study(study: Path, findings: Findings) -> list[Sheet]:
    from capreview.checklists.scores import people_s_sheets
    from capreview.checklists.stored import Checklists
    from capreview.store.contents import Contents
    from capreview.store.file import StudyFile

    with StudyFile.open(study) as file:
        lists = Checklists(Contents(file))
        sheets = people_s_sheets(lists)
        if rest := sum(map(len, lists.items.values())) - sum(len(sheet.items) for sheet in sheets):
            findings.warnings.append(f"Left out {count(rest, 'item')} not yet judged, or tied.")
    return sheets
