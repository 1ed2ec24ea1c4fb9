"""`study.checklists`: people's verdicts on checklists, and audits of a model judge."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.study.handle import StudyPart

if TYPE_CHECKING:
    from capreview.scoring.capeval.answering import ChecklistSession
    from capreview.scoring.capeval.audit import JudgeAudit
    from capreview.scoring.capeval.files import Sheet


class ChecklistsPart(StudyPart):
    """People's verdicts on checklists, and audits of a model judge."""

    def session(self, reviewer: str) -> ChecklistSession:
        """One person's questions, from where they stopped."""
        from capreview.scoring.capeval.answering import ChecklistSession

        return ChecklistSession(self._file, reviewer)

    def sheets(self) -> tuple[list[Sheet], list[str]]:
        """People's verdicts, and any warnings."""
        from capreview.scoring.capeval.sheets import sheets_in_study
        from capreview.scoring.capeval.stored import Checklists

        return sheets_in_study(Checklists(self._file.contents))

    def begin_audit(self, sheets: Sequence[Sheet], size: int, seed: int, source: Path) -> None:
        """Store a model judge's verdicts, and draw some for people to judge blind."""
        from capreview.scoring.capeval.adding import begin_audit

        with self._file.transaction():
            begin_audit(self._file, sheets, size, seed, source)

    def end_audit(self) -> None:
        """Ask people for every item again."""
        from capreview.scoring.capeval.adding import set_sample

        with self._file.transaction():
            set_sample(self._file, [])

    def audit(self) -> JudgeAudit:
        """How the model judge's verdicts compare with people's."""
        from capreview.scoring.capeval.audit import audit_of
        from capreview.scoring.capeval.stored import Checklists

        return audit_of(Checklists(self._file.contents))
