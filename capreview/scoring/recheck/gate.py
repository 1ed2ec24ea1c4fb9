"""Whether a model is too broken to be worth reviewing, and why, in plain words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from capreview.core.figures.numbers import of, percent
from capreview.core.figures.rates import Share
from capreview.core.words import count, listed, quoted
from capreview.scoring.recheck.content import (
    ENOUGH_WORDS,
    NEXT_TO_NOTHING,
    ContentCheck,
    word_counts,
)
from capreview.scoring.recheck.estimates import ByClip, Count, clearly_rises, paired, total

MARGIN = 0.05
"""The least change in `unverified` or `kept` that fails a model."""
MOST_BROKEN = 0.1
"""The share of a model's captions that may have a flaw."""
MOST_DROPPED = 0.25
"""The share of an earlier model's verified words that may go with nothing in their place."""
FEWEST_CLIPS = 3
"""Fewer cannot show a habit."""


class GateCheck(StrEnum):
    """The ways to fail the gate."""

    UNTESTED = "untested"
    REPEATED = "repeated"
    UNVERIFIED = "unverified"
    KEPT = "kept"
    NOTHING_KEPT = "nothing_kept"
    BROKEN = "broken"


@dataclass(frozen=True, slots=True)
class GateFault:
    """One check that a model failed."""

    check: GateCheck
    reason: str
    """A whole sentence, which names the model."""


@dataclass(frozen=True, slots=True)
class Gate:
    """A model's result at the gate."""

    passed: bool
    faults: list[GateFault]


def known_error_faults(
    model: str, repeated: Share, limit: float, unjudged: int
) -> Iterator[GateFault]:
    """A model fails above the limit, and also if it could not be tested."""
    if not repeated:
        yield GateFault(GateCheck.UNTESTED, f"No known error tests {model}.")
    elif repeated.rate > limit:
        yield GateFault(
            GateCheck.REPEATED,
            f"{model} repeats {percent(repeated)} of the known errors ({of(repeated)}), "
            f"which is above {percent(limit)}.",
        )
    elif unjudged:
        yield GateFault(GateCheck.UNTESTED, f"The judge left questions about {model} open.")


def nothing_kept(model: str, checks: Sequence[ContentCheck]) -> Iterator[GateFault]:
    """A model fails if it keeps next to nothing even of the nearest accepted text."""
    nearest = total(each.kept_of_one for each in checks)
    if nearest.n and nearest.share < NEXT_TO_NOTHING:
        kept = percent(_share(each.kept for each in checks))
        reason = f"{model} keeps next to nothing of the accepted content ({kept})."
        yield GateFault(GateCheck.NOTHING_KEPT, reason)


def worse_than_first(
    model: str, checks: Sequence[ContentCheck], first: str, firsts: Sequence[ContentCheck]
) -> Iterator[GateFault]:
    """For two models that were tried on accepted text from neither."""
    was, now = paired(word_counts(firsts, "unverified"), word_counts(checks, "unverified"))
    if clearly_rises(was, now, MARGIN):
        yield GateFault(
            GateCheck.UNVERIFIED,
            f"{model} is clearly worse than {first} on unverified: no accepted text has "
            f"{_percent(now)} of its content words, against {_percent(was)}.",
        )
    was, now = paired(word_counts(firsts, "kept"), word_counts(checks, "kept"))
    if clearly_rises(now, was, MARGIN):
        yield GateFault(
            GateCheck.KEPT,
            f"{model} is clearly worse than {first} on kept: it says "
            f"{_percent(now)} of the accepted content, against {_percent(was)}.",
        )


def damage(
    model: str, checks: Sequence[ContentCheck], firsts: Sequence[ContentCheck]
) -> Iterator[GateFault]:
    """Harm that a rewording cannot explain, so it shows even beside a model's own accepted text.

    A flaw that the first named model has too, in `firsts`, is no new harm.
    """
    shared = {(each.clip, each.flaw) for each in firsts}
    flaws = Counter(c.flaw for c in checks if c.flaw and (c.clip, c.flaw) not in shared)
    if flaws.total() > MOST_BROKEN * len(checks):
        kinds = listed(f"{n:,} {flaw}" for flaw, n in flaws.most_common())
        reason = f"Of {model}'s captions of {count(len(checks), 'clip')}, {kinds}."
        yield GateFault(GateCheck.BROKEN, reason)
    elif _fits_any_clip(checks) and not _fits_any_clip(firsts):
        reason = f"{model}'s captions fit other clips about as well as their own."
        yield GateFault(GateCheck.NOTHING_KEPT, reason)
    yield from _additions(model, checks)
    differences = [each.difference for each in checks if each.difference]
    dropped = _share(each.dropped for each in differences)
    if dropped > MOST_DROPPED:
        yield GateFault(
            GateCheck.KEPT,
            f"{model} is clearly worse than {_earlier(checks)} on kept: it drops "
            f"{percent(dropped)} of the accepted content, with nothing in its place.",
        )


def _fits_any_clip(checks: Sequence[ContentCheck]) -> bool:
    """Whether the captions say little of what sets their clips apart, and no more than chance."""
    here, elsewhere = [each.here for each in checks], [each.elsewhere for each in checks]
    if len(checks) < FEWEST_CLIPS or total(here).n < ENOUGH_WORDS:
        return False
    is_little = _share(here) < 1 / 3 and _share(each.unverified for each in checks) > 1 / 3
    return is_little and _share(here) <= 1.5 * _share(elsewhere)


def _additions(model: str, checks: Sequence[ContentCheck]) -> Iterator[GateFault]:
    """On most clips, one and the same unverified sentence, or the earlier caption and one more."""
    differences = [each.difference for each in checks if each.difference]
    longer = [d for d in differences if d.added and d.lost <= NEXT_TO_NOTHING * d.verified]
    sentences = Counter(sentence for each in differences for sentence in each.added)
    for sentence, times in sentences.most_common(1):
        clips = max(len(longer), times if times >= FEWEST_CLIPS else 0)
        if 2 * clips > len(checks):
            yield GateFault(
                GateCheck.UNVERIFIED,
                f"{model} is clearly worse than {_earlier(checks)} on unverified: on {clips:,} of "
                f"{count(len(checks), 'clip')} it adds a sentence that no accepted text bears out, "
                f"such as {quoted(sentence, 100)}",
            )


def _earlier(checks: Sequence[ContentCheck]) -> str:
    models = Counter(each.difference.model for each in checks if each.difference)
    return listed(model for model, _ in models.most_common())


def _percent(counts: ByClip) -> str:
    return percent(_share(counts.values()))


def _share(counts: Iterable[Count]) -> float:
    return total(counts).share
