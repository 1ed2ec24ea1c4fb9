"""Asking about one clip with nothing stored, to see what the model makes of it."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.figures.numbers import money
from capreview.core.model.caption import Caption
from capreview.core.words import count, quoted
from capreview.servers.asking.captioner import Captioner, ClipWork
from capreview.servers.asking.footage import is_picture
from capreview.servers.asking.pipeline import CancelToken, in_parallel
from capreview.servers.messages import Reply
from capreview.study.captioning.plan import CaptionPlan


@dataclass(frozen=True, slots=True)
class CaptionTrial:
    """One clip's reply, and what it says of the whole run."""

    clip: str
    path: Path
    caption: Caption | None
    """None if the reply counts as a failure."""
    raw: str
    verdict: str
    """How the reply was read and what it took, in words."""
    is_good: bool
    paid: dict[str, list[Reply]]
    """For a run with the same settings, which then does not ask again."""


def try_one(plan: CaptionPlan, cancel: CancelToken) -> CaptionTrial:
    """The plan's first clip that can be sent. Refuses if there is no reply."""
    why = plan.warnings[0] if plan.warnings else f"There is nothing to ask. {plan.done_before}"
    with closing(Captioner(plan.order, lambda: bool(cancel.presses))) as captioner:
        server = captioner.asker.server
        for clip, path in plan.clips.items():
            work = captioner.prepare(ClipWork(clip, path))
            if why := work.bad_file:
                continue
            list(in_parallel([work], lambda ready: ready, captioner.steps, 1, cancel, server.stop))
            if work.read:
                return _trial(work, plan)
            cause = work.no_reply or work.bad_file or "the trial was stopped"
            raise Refusal(f"{server.name}: no reply about {quoted(clip)} ({cause}).")
    raise Refusal(why)


def _trial(work: ClipWork, plan: CaptionPlan) -> CaptionTrial:
    assert work.read and work.index
    result, replies = work.read.result, [reply for own in work.paid.values() for reply in own]
    if not isinstance(result, Caption):
        read, is_good = f"This counts as a failure: {result.reason}.", False
    elif result.windows or is_picture(work.index):
        parts = ["an overview"] if result.overview else []
        parts += [count(len(result.windows), "window")] if result.windows else []
        read, is_good = f"Read as {' and '.join(parts)}.", True
    else:
        read, is_good = "It has no timed windows. Try asking window by window.", False
    took = f"{quoted(work.clip)} took {sum(reply.seconds for reply in replies):.1f} s"
    tokens_in = sum(reply.tokens_in or 0 for reply in replies)
    tokens_out = sum(reply.tokens_out or 0 for reply in replies)
    took += f" and {count(tokens_in + tokens_out, 'token')}." if tokens_in + tokens_out else "."
    price, clips = plan.order.server.price, len(plan.clips)
    if price and (cost := price.cost(tokens_in, tokens_out)):
        whole = money(cost * clips, plan.currency)
        took += f" At that rate, {count(clips, 'clip')} would cost {whole}."
    caption = result if isinstance(result, Caption) else None
    return CaptionTrial(
        work.clip, work.path, caption, work.read.raw, f"{read} {took}", is_good, work.paid
    )
