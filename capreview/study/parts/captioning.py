"""`study.captioning`: asking a model for captions, and keeping them in the study."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.words import quoted
from capreview.servers.asking.captions import CaptionOrder
from capreview.servers.asking.lock import refuse_if_running, run_lock
from capreview.servers.asking.pipeline import CancelToken
from capreview.servers.asking.runner import Told
from capreview.servers.asking.tally import RunTally
from capreview.study.captioning import mixing
from capreview.study.captioning.background import BackgroundRun, BackgroundRuns
from capreview.study.captioning.keeping import ReplyStore
from capreview.study.captioning.models import ModelRow, ModelsSurvey, survey_models
from capreview.study.captioning.plan import (
    CaptionPlan,
    clips_of,
    first_clips,
    forecast,
    refuse_other_footage,
    refuse_unfit,
    renamings,
)
from capreview.study.captioning.run import CaptionRun, caption_summary
from capreview.study.captioning.trial import CaptionTrial, try_one
from capreview.study.handle import StudyHandle, StudyPart
from capreview.study.imports.checkpoints import require_base

__all__ = [
    "BackgroundRun",
    "CaptionPlan",
    "CaptionTrial",
    "CaptioningPart",
    "ModelRow",
    "ModelsSurvey",
    "background_runs",
    "caption_summary",
    "forecast",
    "try_one",
]


class CaptioningPart(StudyPart):
    """Ask a model for captions."""

    def survey(self) -> ModelsSurvey:
        """How far each model has captioned the clips, and how to ask it for the rest."""
        return survey_models(self._file)

    def plan(self, order: CaptionOrder, even_if_running: bool = False) -> CaptionPlan:
        """The clips that a model is still to be asked about. Nothing is sent or written.

        Refuses an order that would mix models, prompts or footage under one name.
        """
        if not even_if_running:
            refuse_if_running(self._handle.path, order.model)
        file = self._file if self._handle.path.exists() else None
        if order.base:
            if file is None:
                raise Refusal(f"{self._handle.path}: no such study, so no {quoted(order.base)}.")
            require_base(file.contents, order.model, order.base)
        plan = CaptionPlan(order)
        found = first_clips(file, clips_of(file, order, plan.warnings), order.limit)
        if file is None:
            plan.clips = dict(found)
            return plan
        refuse_unfit(file, order.model)
        contents = file.contents
        refuse_other_footage(file, found)
        captioned = {entry.clip for entry in contents.live.values() if entry.model == order.model}
        failed = {failure.clip for failure in contents.failures if failure.model == order.model}
        for clip, path in found:
            if clip in captioned:
                plan.captioned += 1
            elif clip in failed and not order.retry_failed:
                plan.failed += 1
            else:
                plan.clips[clip] = path
        if earlier := mixing.earlier_ways(file, order.model):
            plan.order = mixing.carrying_on(order, earlier)
            fitted = mixing.refuse_a_mix(file, plan.order, earlier, (path for _, path in found))
            if fitted and plan.clips:
                plan.warnings.append(mixing.fitting_remark(order.model, fitted))
        elif plan.clips and (captioned or failed):
            raise mixing.refuse_imported(file.path, order.model)
        plan.former_names = sorted(old for old, new in renamings(file) if new == order.model)
        return plan

    @contextmanager
    def locked_plan(self, order: CaptionOrder) -> Iterator[CaptionPlan]:
        """The plan for `run`. Until the block ends, no other run can add to this model."""
        with run_lock(self._handle.path, order.model):
            yield self.plan(order, even_if_running=True)

    def run(self, plan: CaptionPlan, cancel: CancelToken, told: Told) -> RunTally:
        """Ask the model, and keep each reply as it arrives, in a transaction of its own."""
        store = ReplyStore(self._handle.path, self._handle.open, plan)
        store.mark_as_checkpoint()
        return CaptionRun(store, plan, cancel).run(told)


def _run_again(study: Path, seen: CaptionPlan, cancel: CancelToken, told: Told) -> RunTally:
    """The plan is made again under the lock, since another run may have come between."""
    with closing(StudyHandle(study)) as handle:
        part = CaptioningPart(handle)
        with part.locked_plan(seen.order) as plan:
            plan.tried = seen.tried
            tally = part.run(plan, cancel, told)
    tally.warnings[:0] = plan.warnings
    return tally


background_runs = BackgroundRuns(_run_again)
"""This program's runs, which outlive the window that began them."""
