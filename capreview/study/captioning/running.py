"""A run over many clips: how far it has come, and when it gives up."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from capreview.asking.captioner import Captioner, ClipWork
from capreview.asking.footage import is_picture
from capreview.asking.pipeline import UNANSWERED_IN_A_ROW, Brake, in_parallel
from capreview.errors import Refusal
from capreview.figures.numbers import money
from capreview.model.caption import Caption
from capreview.study.captioning.keeping import ReplyStore
from capreview.study.captioning.plan import CaptionPlan
from capreview.words import count, listed


@dataclass(slots=True)
class RunTally:
    """What a run has done so far."""

    clips: int
    captions: int = 0
    failures: int = 0
    unanswered: dict[str, list[str]] = field(default_factory=dict)
    """The clips that the server gave no reply about, by cause."""
    bad_files: int = 0
    without_windows: int = 0
    with_text_left_out: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float | None = None
    began: float = field(default_factory=time.monotonic)
    warnings: list[str] = field(default_factory=list)
    fatal: str = ""
    """Why it could not go on, if it could not."""

    @property
    def done(self) -> int:
        """The clips that it has been through, with whatever result."""
        unanswered = sum(map(len, self.unanswered.copy().values()))
        return self.captions + self.failures + self.bad_files + unanswered

    @property
    def left(self) -> int:
        """The clips that another run would ask about."""
        return self.clips - self.captions - self.failures - self.bad_files

    @property
    def outlook(self) -> str:
        """The time left and the cost so far, as far as they are known."""
        parts = []
        if done := self.done:
            seconds = round((time.monotonic() - self.began) / done * (self.clips - done))
            parts.append(f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02} left")
        if self.cost is not None:
            parts.append(f"cost so far {money(self.cost)}")
        return " · ".join(parts)

    def summary(self) -> str:
        """What was added and what it took, in a sentence or three."""
        failed = f", {count(self.failures, 'failure')} recorded" if self.failures else ""
        told = f"{count(self.captions, 'caption')} added{failed}."
        if self.tokens_in or self.tokens_out:
            cost = "" if self.cost is None else f", at a cost of {money(self.cost)}"
            told += f" {self.tokens_in:,} tokens in and {self.tokens_out:,} out{cost}."
        return told + f" {count(self.left, 'clip')} left for the next run." * bool(self.left)


def get_captions(
    store: ReplyStore, plan: CaptionPlan, brake: Brake, told: Callable[[RunTally], None]
) -> RunTally:
    """An error that ends the run is in the tally's `fatal`, beside what was kept before it."""
    tally, begun = RunTally(len(plan.clips), warnings=[*plan.warnings]), store.unfinished()
    begun |= {clip: paid | begun.get(clip, {}) for clip, paid in plan.tried.items()}
    # A clip that got no reply before goes last, so that a few such cannot hold up the rest.
    in_order = sorted(plan.clips, key=lambda clip: begun.get(clip) == {})
    jobs = (ClipWork(clip, plan.clips[clip], begun.pop(clip, {})) for clip in in_order)
    with closing(Captioner(plan.order, lambda: bool(brake.presses or tally.fatal))) as captioner:
        server, at_a_time, in_a_row = captioner.asker.server, plan.order.server.jobs, 0
        server.rejected.update(store.rejected_by(server))
        told(tally)
        steps = in_parallel(jobs, captioner.prepare, captioner.steps, at_a_time, brake, server.stop)
        try:
            with closing(steps):
                for work in steps:
                    if work.bad_file and (brake.presses or tally.fatal):
                        continue
                    if not work.bad_file:
                        store.keep(work, server)
                        in_a_row = in_a_row + 1 if work.no_reply else 0
                    _count(tally, work, plan)
                    if work.no_reply and (
                        in_a_row >= UNANSWERED_IN_A_ROW or not server.has_answered
                    ):
                        tally.fatal = f"{server.name}: it gives no reply ({work.no_reply})."
                        server.stop()
                    told(tally)
        except Refusal as refusal:
            tally.fatal = str(refusal)
    tally.warnings += [*store.warnings, *_remarks(tally, plan)]
    if server.uploads:
        names = listed(sorted(server.uploads))
        tally.warnings.append(f"{server.name}: it would not delete the uploads {names}.")
    return tally


def _count(tally: RunTally, work: ClipWork, plan: CaptionPlan) -> None:
    if reply := work.newest:
        tally.tokens_in += reply.tokens_in or 0
        tally.tokens_out += reply.tokens_out or 0
        price = plan.order.server.price
        if price and (cost := price.cost(reply.tokens_in, reply.tokens_out)) is not None:
            tally.cost = (tally.cost or 0) + cost
    if work.bad_file:
        tally.bad_files += 1
        tally.warnings.append(work.bad_file)
    elif work.no_reply:
        tally.unanswered.setdefault(work.no_reply, []).append(work.clip)
    elif work.read and isinstance(caption := work.read.result, Caption):
        tally.captions += 1
        tally.with_text_left_out += work.read.left_text_out
        if work.index and not is_picture(work.index) and not caption.windows:
            tally.without_windows += 1
    elif work.read:
        tally.failures += 1


def _remarks(tally: RunTally, plan: CaptionPlan) -> list[str]:
    found = [f"No reply about {listed(clips)}: {why}." for why, clips in tally.unanswered.items()]
    if tally.without_windows:
        found.append(
            f"There are no timed windows in {count(tally.without_windows, 'caption')}. If the "
            "model cannot write times, ask it window by window (--each-window), under another name."
        )
    if tally.with_text_left_out:
        found.append(
            f"Text in no window was left out of {count(tally.with_text_left_out, 'caption')}. "
            "`capreview history --reply` shows a whole reply."
        )
    if plan.order.server.price and tally.captions and tally.cost is None:
        found.append("The server counts no tokens, so the cost is not known.")
    return found
