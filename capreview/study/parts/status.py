"""`study.status`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from capreview.core.collector import collector_paused
from capreview.study.handle import Part

if TYPE_CHECKING:
    from capreview.study.status.attention import AttentionItem
    from capreview.study.status.progress import Status
    from capreview.study.status.summary import StudySummary


class StatusPart(Part):
    """How far the study has come, and what needs attention."""

    def progress(self) -> Status:
        """How far each reviewer and model has come."""
        from capreview.study.status.progress import status

        with collector_paused():
            return status(self._file.contents)

    def attention(self) -> list[AttentionItem]:
        """What the lead should look at."""
        from capreview.study.status.attention import needing_attention

        return needing_attention(self._file)

    def summary(self) -> StudySummary:
        """All that the lead's window shows."""
        from capreview.study.status.summary import summary

        with collector_paused():
            return summary(self._file)
