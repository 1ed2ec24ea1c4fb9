"""Which frames to have ready, for each thing that a player can be doing."""

from capreview.media.feed import Plan

RUN_UP = 6
"""Frames fetched at a place that playback may jump to."""


def playing_plan(
    frame: int,
    stretch: range,
    last: int,
    speed: float,
    capacity: int,
    again: int | None,
    jump: int | None,
) -> Plan:
    """The plan while playing. `again` is where a loop restarts, and `jump` the next stop."""
    ahead = min(capacity // 2, round(12 * max(1, speed)))
    # Going a little past the stretch readies the next window, and a step beyond this one.
    now = range(frame, min(frame + ahead, stretch.stop + RUN_UP, last + 1))
    run_up = min(RUN_UP, capacity // 6)
    targets = [target for target in (jump, again) if target is not None]
    later = [n for target in targets for n in range(target, min(target + run_up, last + 1))]
    park = later[-1] + 1 if later and later[-1] < last else None
    behind = max(1, min(30, capacity - len(now) - len(later)))
    keep = range(frame - behind, frame)
    return Plan(tuple(now) or (frame,), tuple(later), keep, park, moving=True)


def paused_plan(frame: int, last: int, capacity: int, jump: int | None) -> Plan:
    """The plan while paused. Frames behind cost a seek, so they are fetched early, in blocks."""
    ahead, block = min(12, capacity // 4), max(2, min(24, capacity // 4))
    first = max(0, (frame // block - 1) * block)
    forward = range(frame, min(frame + ahead, last) + 1)
    run_up = range(jump, min(jump + 2, last + 1)) if jump is not None else range(0)
    later = (*range(first, frame), *run_up)
    return Plan(tuple(forward), later, range(first, frame + capacity - 2 * block))


def waiting_plan(frame: int, last: int) -> Plan:
    """The plan for a clip that is not on screen yet."""
    return Plan(tuple(range(frame, min(frame + RUN_UP, last + 1))))
