"""What a model is asked about one clip, and the caption or failure that its replies make."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.disk.folders import shipped
from capreview.core.errors import BadValue, Refusal
from capreview.core.model.caption import Caption, Failure, Window, new_caption
from capreview.formats.findings import Findings
from capreview.formats.inputs.timing import timed_caption
from capreview.formats.options import Options
from capreview.formats.parsing.text import read_text
from capreview.formats.replies import outcome
from capreview.formats.replies.reply import read_reply
from capreview.media.camera.cache import camerawork
from capreview.servers.asking.options import ServerOptions
from capreview.servers.messages import Reply

if TYPE_CHECKING:
    from capreview.media.index import ClipIndex

SHORTEST_PART, LONGEST_PART = 250, 10_000
"""Milliseconds. A briefer shot joins the one before it, and a longer one is divided evenly."""


@dataclass(frozen=True, slots=True)
class CaptionOrder:
    """Which clips are to be captioned, by whom, and with what words."""

    clips: Sequence[Path]
    """Folders, or files."""
    model: str
    """The model's name in the study."""
    server: ServerOptions
    prompt: str | None = None
    structured: bool = False
    each_window: bool = False
    limit: int | None = None
    retry_failed: bool = False
    base: str | None = None
    """The model in the study of which this one is a checkpoint."""


@dataclass(frozen=True, slots=True)
class ClipQuestion:
    """One request's words, and the stretch that it shows. None shows the whole clip."""

    prompt: str
    span: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class ReadReplies:
    """What a clip's replies came to."""

    result: Caption | Failure
    raw: str
    left_text_out: bool = False
    """Whether some of the model's words are in no part of the caption."""


def prompt_in(path: Path) -> tuple[str, list[str]]:
    """The text of a user's prompt file, and any warnings about how it was read."""
    findings = Findings()
    if text := read_text(path, findings).strip():
        return text, findings.all_warnings()
    raise Refusal(f"{path}: it is empty. Write the prompt in it.")


def usual_prompt(structured: bool = False, each_window: bool = False, picture: bool = False) -> str:
    """What a model is asked, unless the user has words of their own."""
    if picture:
        return _shipped("asking/picture")
    if each_window:
        return _shipped("asking/window")
    return _shipped("asking/structured" if structured else "prompt")


def questions_about(index: ClipIndex, order: CaptionOrder) -> list[ClipQuestion]:
    """One question about a clip; or with `each_window`, one a part and one for the overview."""
    if not index.frames.duration:
        return [ClipQuestion(order.prompt or usual_prompt(picture=True))]
    if not order.each_window:
        return [ClipQuestion(order.prompt or usual_prompt(structured=order.structured))]
    parts = parts_between(camerawork(index.path).cuts, index.frames.duration)
    prompt = order.prompt or usual_prompt(each_window=True)
    overview = ClipQuestion(_shipped("asking/overview"))
    return [*(ClipQuestion(prompt, part) for part in parts), overview]


def parts_between(cuts: Sequence[int], duration: int) -> list[tuple[int, int]]:
    """Consecutive stretches that cover a clip."""
    edges = [0]
    for cut in cuts:
        if min(cut - edges[-1], duration - cut) >= SHORTEST_PART:
            edges.append(cut)
    starts = [
        start + (end - start) * n // parts
        for start, end in pairwise([*edges, duration])
        for parts in [math.ceil((end - start) / LONGEST_PART)]
        for n in range(parts)
    ]
    return list(pairwise([*starts, duration]))


def read_replies(
    clip: str,
    model: str,
    index: ClipIndex,
    questions: Sequence[ClipQuestion],
    replies: Sequence[Reply],
) -> ReadReplies | None:
    """What the last reply to each question comes to. None while there is more to ask."""
    findings = Findings()
    last = _read(clip, model, index, replies[-1], findings)
    if len(questions) == 1:
        # A structured reply's entities are in no window by design, and its export has them.
        structured = isinstance(last, Caption) and any(window.shot for window in last.windows)
        return ReadReplies(last, replies[0].raw, bool(findings.left_out) and not structured)
    if isinstance(last, Caption) and len(replies) < len(questions):
        return None
    headings = [Window(*q.span, "").span if q.span else "Overview" for q in questions]
    raw = "\n\n".join(f"[{h}]\n{reply.raw}" for h, reply in zip(headings, replies, strict=False))
    if isinstance(last, Failure):
        return ReadReplies(last, raw)
    read = [_read(clip, model, index, reply, findings) for reply in replies]
    *texts, overview = (each.summary for each in read if isinstance(each, Caption))
    windows = [Window(*q.span, text) for q, text in zip(questions, texts, strict=False) if q.span]
    return ReadReplies(new_caption(clip, model, overview, windows), raw, bool(findings.left_out))


def _read(
    clip: str, model: str, index: ClipIndex, reply: Reply, findings: Findings
) -> Caption | Failure:
    if reply.refused:
        return Failure(clip, model, outcome.FILTERED if reply.filtered else outcome.REFUSED)
    if reply.cut_off:
        return Failure(clip, model, outcome.CUT_OFF)
    if not reply.text:
        return Failure(clip, model, outcome.EMPTY)
    options, known = Options(), len(findings.problems)
    try:
        parsed = read_reply(clip, reply.raw, options, findings)
        caption = timed_caption(
            parsed, clip, model, options, lambda _: index.frames.edges, findings
        )
    except BadValue:
        caption = None
    if caption is None or len(findings.problems) > known:
        return Failure(clip, model, outcome.UNREADABLE)
    if not any(map(str.isalnum, f"{caption.summary}{''.join(w.text for w in caption.windows)}")):
        return Failure(clip, model, outcome.EMPTY)
    if not caption.windows and (reason := outcome.failure_in(caption.summary)):
        return Failure(clip, model, reason)
    return caption


@cache
def _shipped(name: str) -> str:
    return shipped(f"resources/{name}.txt").read_text(encoding="utf-8").strip()
