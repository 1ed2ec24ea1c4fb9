"""A study's report, and writing it to a file."""

import json
from collections.abc import Mapping
from pathlib import Path

from capreview.analysis.sample import Scope
from capreview.disk.whole import write_text
from capreview.report.build import build_report
from capreview.report.value import Report
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.study.exports.outputs import check_replaceable
from capreview.study.team.packs import study_at


def report_on(study: Path, scope: Scope) -> tuple[Report, dict[str, Path]]:
    """With the clips' files."""
    with StudyFile.open(study_at(study)) as file:
        return build_report(Contents(file), scope), present_links(file)


def save_report(report: Report, clips: Mapping[str, Path], target: Path) -> None:
    """As HTML, unless the name ends in `.json`."""
    as_json = target.suffix.lower() == ".json"
    check_replaceable(target, ".json" if as_json else ".html", clips.values())
    if as_json:
        from capreview.report.render.as_json import report_json

        write_text(target, json.dumps(report_json(report), indent=1, allow_nan=False) + "\n")
    else:
        from capreview.report.render.as_html import report_html

        write_text(target, report_html(report, clips))
