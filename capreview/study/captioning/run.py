"""What a run of `caption` asks, and what it says of its results."""

from collections.abc import Iterator

from capreview.core.model.caption import Caption
from capreview.core.words import count
from capreview.servers.asking.captioner import Captioner, ClipWork
from capreview.servers.asking.footage import is_picture
from capreview.servers.asking.pipeline import CancelToken
from capreview.servers.asking.runner import Runner, Told
from capreview.servers.asking.tally import RunTally, Spending
from capreview.servers.server import ModelServer
from capreview.study.captioning.keeping import ReplyStore
from capreview.study.captioning.plan import CaptionPlan


class CaptionRun(Runner[ClipWork]):
    """Asks one model about the plan's clips, and keeps each reply in the study."""

    def __init__(self, store: ReplyStore, plan: CaptionPlan, cancel: CancelToken) -> None:
        super().__init__(plan.clips, plan.order.server.jobs, cancel)
        self._store, self._plan, begun = store, plan, store.unfinished()
        self._begun = begun | {c: paid | begun.get(c, {}) for c, paid in plan.tried.items()}
        self._captioner = Captioner(plan.order, self.is_stopping)
        self._server = self._captioner.asker.server
        self._server.rejected.update(store.rejected_by(self._server))
        self._spent = Spending(plan.order.server.price)
        self.tally.spent.append(self._spent)
        self._without_windows = self._with_text_left_out = 0

    @property
    def servers(self) -> list[ModelServer]:
        return [self._server]

    def unanswered_before(self) -> set[str]:
        return {clip for clip, paid in self._begun.items() if not paid}

    def prepare(self, clip: str) -> ClipWork:
        work = ClipWork(clip, self._plan.clips[clip], self._begun.pop(clip, {}))
        return self._captioner.prepare(work)

    def steps(self, work: ClipWork) -> Iterator[ClipWork]:
        return self._captioner.steps(work)

    def keep(self, work: ClipWork) -> None:
        if work.newest:
            self._spent.add(work.newest)
        self._store.keep(work, self._server)
        if work.read and isinstance(caption := work.read.result, Caption):
            self.tally.added += 1
            self._with_text_left_out += work.read.left_text_out
            if work.index and not is_picture(work.index) and not caption.windows:
                self._without_windows += 1
        elif work.read:
            self.tally.failures += 1

    def run(self, told: Told) -> RunTally:
        super().run(told).warnings.extend([*self._store.warnings, *self._remarks()])
        return self.tally

    def _remarks(self) -> Iterator[str]:
        if self._without_windows:
            yield (
                f"There are no timed windows in {count(self._without_windows, 'caption')}. If the "
                "model cannot write times, ask it window by window (--each-window), under another "
                "name."
            )
        if self._with_text_left_out:
            yield (
                f"Text in no window was left out of {count(self._with_text_left_out, 'caption')}. "
                "`capreview history --reply` shows a whole reply."
            )
        if self._spent.price and self.tally.added and self._spent.cost is None:
            yield "The server counts no tokens, so the cost is not known."


def caption_summary(tally: RunTally) -> str:
    """What was added and what it took, in a sentence or three."""
    failed = f", {count(tally.failures, 'failure')} recorded" if tally.failures else ""
    told = [f"{count(tally.added, 'caption')} added{failed}"]
    told += filter(None, (spent.in_words() for spent in tally.spent))
    if tally.left:
        told.append(f"{count(tally.left, 'clip')} left for the next run")
    return ". ".join(told) + "."
