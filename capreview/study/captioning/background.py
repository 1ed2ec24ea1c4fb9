"""Runs of captions that go on beside other work, one model at a time for each server."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from capreview.core.errors import BadValue, Refusal, refusing_bad_paths
from capreview.servers.asking.pipeline import CancelToken
from capreview.servers.asking.runner import Told
from capreview.servers.asking.tally import RunTally
from capreview.study.captioning.plan import CaptionPlan

RunPlan = Callable[[Path, CaptionPlan, CancelToken, Told], RunTally]


class BackgroundRun:
    """One model's run. Whenever it is stopped, what has arrived is kept."""

    def __init__(
        self, study: Path, plan: CaptionPlan, run: RunPlan, queue: ThreadPoolExecutor
    ) -> None:
        self.plan = plan
        self.tally, self.cancel = RunTally(len(plan.clips)), CancelToken()
        self._outcome: Future[None] = queue.submit(self._run, study, run)

    @property
    def is_waiting(self) -> bool:
        """Whether another model's run on the same server has yet to end."""
        return not (self._outcome.running() or self.has_ended)

    @property
    def has_ended(self) -> bool:
        """Whether it has finished, failed or been stopped."""
        return self._outcome.done()

    def stop(self) -> None:
        """Send no more. The second time, give up the replies on their way too."""
        self._outcome.cancel()
        self.cancel.press()

    def raise_any_fault(self) -> None:
        """Raise whatever but a refusal ended the run."""
        if not self._outcome.cancelled():
            self._outcome.result()

    def give_up(self) -> None:
        """End the run at once."""
        self._outcome.cancel()
        self.cancel.give_up()

    def _run(self, study: Path, run: RunPlan) -> None:
        def note(tally: RunTally) -> None:
            self.tally = tally

        try:
            with refusing_bad_paths():
                note(run(study, self.plan, self.cancel, note))
        except (BadValue, Refusal) as cause:
            self.tally.fatal = str(cause)


class BackgroundRuns:
    """The runs of one program. A server gets one model at a time, as it may hold no more."""

    def __init__(self, run: RunPlan) -> None:
        self._run = run
        self._runs: dict[Path, dict[str, BackgroundRun]] = defaultdict(dict)
        self._queues: dict[str, ThreadPoolExecutor] = defaultdict(partial(ThreadPoolExecutor, 1))

    def start(self, study: Path, plans: list[CaptionPlan]) -> list[BackgroundRun]:
        """Queue a run of each plan. Refuses them all if a model's run has not ended."""
        own = self.of(study)
        for model in (plan.order.model for plan in plans):
            if model in own and not own[model].has_ended:
                raise Refusal(f"{model} is already being captioned.")
        for plan in plans:
            queue = self._queues[plan.order.server.url]
            own[plan.order.model] = BackgroundRun(study, plan, self._run, queue)
        return [own[plan.order.model] for plan in plans]

    def of(self, study: Path) -> dict[str, BackgroundRun]:
        """The last run of each of a study's models."""
        return self._runs[study.resolve()]

    def give_up(self) -> None:
        """End every run at once."""
        for own in self._runs.values():
            for run in own.values():
                run.give_up()
