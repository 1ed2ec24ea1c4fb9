"""`study.captioning`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from capreview.study.handle import Part

if TYPE_CHECKING:
    from capreview.servers.asking.captions import CaptionOrder
    from capreview.servers.asking.pipeline import CancelToken
    from capreview.servers.asking.runner import Told
    from capreview.servers.asking.tally import RunTally
    from capreview.study.captioning.plan import CaptionPlan


class CaptioningPart(Part):
    """Ask a model for captions."""

    def plan(self, order: CaptionOrder, even_if_running: bool = False) -> CaptionPlan:
        """The clips that a model is still to be asked about. Nothing is sent or written."""
        from capreview.servers.asking.lock import refuse_if_running
        from capreview.study.captioning.plan import plan_captions

        if not even_if_running:
            refuse_if_running(self._handle.path, order.model)
        return plan_captions(self._file if self._handle.path.exists() else None, order)

    @contextmanager
    def locked_plan(self, order: CaptionOrder) -> Iterator[CaptionPlan]:
        """The plan for `run`. Until the block ends, no other run can add to this model."""
        from capreview.servers.asking.lock import run_lock

        with run_lock(self._handle.path, order.model):
            yield self.plan(order, even_if_running=True)

    def run(self, plan: CaptionPlan, brake: CancelToken, told: Told) -> RunTally:
        """Ask the model, and keep each reply as it arrives, in a transaction of its own."""
        from capreview.study.captioning.keeping import ReplyStore
        from capreview.study.captioning.run import CaptionRun

        return CaptionRun(ReplyStore(self._handle.path, lambda: self._file, plan), plan, brake).run(
            told
        )
