"""A status as rows of words, for the terminal and the window alike."""

from __future__ import annotations

from capreview.core.figures.rates import Rate
from capreview.core.words import count
from capreview.report.deciding.verdict import DecisionSummary
from capreview.study.status.progress import ReviewerStatus, Status

Rows = list[tuple[str, ...]]
CHECKPOINT = "checkpoint"
"""The state of a model that takes no part in the decision."""

_REVIEWER_HEADINGS = (
    "Reviewer",
    "Done",
    "Skipped",
    "Fixes",
    "Agrees",
    "Time a caption",
    "Accepted unwatched",
)
BASIS = (
    "Fixes is the share of captions whose overview a reviewer changed, or windows if it has none. "
    "Agrees counts the captions with no difference, of those that someone else reviewed too."
)


def reviewer_headings(status: Status) -> tuple[str, ...]:
    """They include the hidden checks, once there are any."""
    return *_REVIEWER_HEADINGS, *["Checks caught"] * _has_checks(status)


def reviewer_rows(status: Status) -> Rows:
    """A row for each reviewer."""
    return [
        (
            name + (" (excluded)" if own.excluded else " (set aside)" if own.set_aside else ""),
            f"{own.done:,} of {owed_by(status, own):,}"
            + (f", and {count(own.checklists_done, 'checklist')}" if own.checklists_done else ""),
            f"{own.skipped:,}",
            _percent(own.rejection),
            _part(own.alike),
            "–" if own.seconds_a_caption is None else f"{own.seconds_a_caption:.0f} s",
            _part(own.unplayed_accepts),
            *[_part(own.checks_caught, percent=True)] * _has_checks(status),
        )
        for name, own in status.reviewers.items()
    ]


def model_headings(status: Status) -> tuple[str, ...]:
    """They include a column for each reviewer."""
    by = (f"by {name}" for name in status.reviewers)
    return "Model", "State", "Reviewed", "Twice", "To settle", *by


def model_rows(status: Status, answer: DecisionSummary) -> Rows:
    """A row for each model, the pick first and checkpoints last."""
    return [
        (
            name,
            str(answer.states.get(name, CHECKPOINT)),
            f"{own.reviewed:,} of {own.captions:,}"
            + (f", and {count(own.failures, 'failure')}" if own.failures else "")
            + (f" ({count(own.carried_over, 'repeated text')})" if own.carried_over else ""),
            f"{own.doubled:,}",
            f"{own.to_settle:,}",
            *(f"{each.done_by_model.get(name, 0):,}" for each in status.reviewers.values()),
        )
        for name in dict.fromkeys([*answer.states, *status.models])
        for own in [status.models[name]]
    ]


def owed_by(status: Status, own: ReviewerStatus) -> int:
    """A reviewer's captions, done or not. Someone who was handed nothing has the whole study."""
    everything = status.captions - status.practice
    return (own.assigned + own.unassigned if own.assigned else everything) - own.spared


def _has_checks(status: Status) -> bool:
    return any(own.checks for own in status.reviewers.values())


def _part(rate: Rate | None, percent: bool = False) -> str:
    return f"{rate.k:,} of {rate.n:,}" + f" ({rate.rate:.0%})" * percent if rate else "–"


def _percent(rate: Rate | None) -> str:
    return f"{rate.rate:.0%}" if rate else "–"
