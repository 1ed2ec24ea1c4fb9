"""A count of one reviewer's saved work, to invoice from."""

from collections import Counter

from capreview.core.model.caption import Pass
from capreview.core.model.repairs import repairs_in
from capreview.review.queue import ReviewQueue, State

Line = tuple[str, str]
"""What is counted, and its figure."""
_SKIPPED = "Captions skipped, whole or in part"
_JUDGED = (State.ACCEPTED, State.REPAIRED)


def tally(work: ReviewQueue) -> tuple[list[Line], list[Line]]:
    """The work that was done; and apart from it, what was skipped, carried over or practice."""
    states = {task: work.state(task) for task in work.tasks if not task.practice}
    judged = [task for task, state in states.items() if state in _JUDGED]
    captions: dict[State, set[str]] = {state: set() for state in State}
    for task, state in states.items():
        captions[state].add(task.caption.id)
    finished = {t.caption.id for t in judged} - captions[State.SKIPPED] - captions[State.TO_DO]
    passes = Counter(task.which for task in judged)
    windows = fixes = skipped_windows = 0
    for task in judged:
        saved, originals = work.saved(task), task.caption.originals(task.which)
        skipped = len({source for doubt in saved.unsure for source in doubt.skipped})
        skipped_windows += skipped
        windows += len(originals) - skipped if task.which is Pass.WINDOWS else 0
        fixes += sum(len(repair.fixes) for repair in repairs_in(originals, saved))
    done = {
        "Clips": len({task.caption.clip for task in judged}),
        "Captions finished": len(finished),
        "Of those, accepted": len(finished - captions[State.REPAIRED]),
        "Of those, fixed": len(finished & captions[State.REPAIRED]),
        "Overviews checked": passes[Pass.OVERVIEW],
        "Windows checked": windows,
        "Fixes": fixes,
    }
    apart = {
        _SKIPPED: len(captions[State.SKIPPED]),
        "Single windows skipped": skipped_windows,
        "Captions with a repeated text": len(captions[State.CARRIED]),
        "Practice captions": work.practice_progress[0],
    }
    hours, minutes = divmod(round(work.effort.total_ms / 60_000), 60)
    return (
        [
            *((what, f"{n:,}") for what, n in done.items()),
            ("Active time", f"{hours} h {minutes:02} min"),
        ],
        [(what, f"{n:,}") for what, n in apart.items() if n or what == _SKIPPED],
    )
