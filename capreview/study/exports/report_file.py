"""Writing a report to a file."""

import json
from collections.abc import Mapping
from pathlib import Path

from capreview.disk.whole import write_text
from capreview.report.value import Report
from capreview.study.exports.outputs import check_replaceable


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
