"""`study.results`: the report and rechecks. Most load SciPy, so only when it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.collector import collector_paused
from capreview.store.links import present_links
from capreview.study.handle import StudyPart

if TYPE_CHECKING:
    from capreview.report.analysis.sample import Scope
    from capreview.report.answer.page import ReportAnswer
    from capreview.report.value import Report
    from capreview.scoring.recheck.results import Recheck
    from capreview.scoring.recheck.screen import CheckpointScreen
    from capreview.servers.judge import Judge
    from capreview.study.exports.report_file import Extract


class ResultsPart(StudyPart):
    """The report and rechecks."""

    def answer(self, scope: Scope) -> ReportAnswer:
        """The report's first part alone, which is far quicker than the whole."""
        from capreview.report.answer.page import answer_of
        from capreview.report.basis import report_basis
        from capreview.study.rounds.next_step import verdict_of

        contents = self._file.contents
        with collector_paused():
            basis = report_basis(contents, scope, verdict_of)
            return answer_of(contents, basis, present_links(self._file))

    def report(self, scope: Scope, anonymous: Report | None = None) -> Report:
        """Every figure, on the models, clips and reviewer in `scope`.

        It is far quicker given the `anonymous` report on the same scope.
        """
        from capreview.report.build import build_report
        from capreview.study.rounds.next_step import verdict_of

        with collector_paused():
            filmed = present_links(self._file)
            return build_report(self._file.contents, scope, verdict_of, filmed, anonymous)

    def recheck(
        self, models: Sequence[str], judge: Judge | None = None, limit: float | None = None
    ) -> Recheck:
        """Try these models' captions on what the reviews of other models have shown.

        `limit` is the highest share of known errors that a model may repeat and pass the gate.
        """
        from capreview.scoring.recheck.results import recheck

        return recheck(self._file.contents, models, present_links(self._file), judge, limit)

    def screen(
        self, baseline: str, checkpoint: str, limit: float | None = None
    ) -> CheckpointScreen:
        """A checkpoint's figures beside its baseline's, whether it passes, and if not, why."""
        from capreview.scoring.recheck.screen import screen

        return screen(self._file.contents, baseline, checkpoint, present_links(self._file), limit)

    def save_report(self, report: Report, target: Path, extract: Extract | None = None) -> None:
        """Write it, or one of its tables or charts, in the form that the file's ending names."""
        from capreview.study.exports.report_file import Extract, save_report

        save_report(report, present_links(self._file), target, extract or Extract())
