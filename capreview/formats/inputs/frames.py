"""Telling frame numbers from seconds, in a file that gives a frame rate and no unit."""

from statistics import median

from capreview.core.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.times import time_of

SLOWEST_VIDEO = 5
"""A lower `fps` is the rate at which a model sampled the clip."""
FAR_PAST, SLACK = 1.5, 1.1


def counts_frames(place: str, captions: list[ParsedCaption], findings: Findings) -> bool:
    """Whether the times, all whole numbers, fit only as frames. Warns of that, or of a doubt."""
    timed = [each for each in captions if each.spans]
    rated = [(each, rate) for each in timed if (rate := _number(each.fps)) > SLOWEST_VIDEO]
    times = [t for each in timed for span in each.spans for t in span[:2] if t is not None]
    if not rated or not all(_is_whole(time) for time in times):
        return False
    past, lengths = [], []
    for caption, rate in rated:
        last = max(_number(time) for span in caption.spans for time in span[:2])
        lengths += [(_number(s.end) - _number(s.start)) / rate for s in caption.spans if s.end]
        if length := _number(caption.duration) or _number(caption.frames) / rate:
            past.append(FAR_PAST * length + 1 < last <= SLACK * length * rate)
    # With no length to go by, the windows would last half a minute or more as seconds.
    usual = median(lengths) if lengths else 0
    if sum(past) > len(past) / 2 if past else usual >= 1:
        read = "its times were read as frame numbers, at the frame rate beside them."
        findings.gather(f"{read} If they are not, give --time-unit seconds.", place)
        return True
    if not past and (usual >= 0.3 or not lengths):
        doubt = "its times were read as seconds, but are whole numbers beside a frame rate."
        findings.gather(f"{doubt} If they are frame numbers, give --time-unit frames.", place)
    return False


def _is_whole(time: object) -> bool:
    if isinstance(time, str):
        return time.strip().removesuffix(".0").isdigit()
    return isinstance(time, int) or (isinstance(time, float) and time.is_integer())


def _number(value: object) -> float:
    try:
        return time_of(value, "number") / 1000
    except BadValue:
        return 0
