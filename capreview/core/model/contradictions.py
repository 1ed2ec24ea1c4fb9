"""Where a caption's English says the camera did one thing, and it clearly measures otherwise.

These are hints for a person, and never count as reviews.
"""

import re
from collections.abc import Iterator

from capreview.core.model.camera import Camerawork, Motion
from capreview.core.model.caption import Window
from capreview.core.model.clock import clock

SLACK = 500
"""A model's times are rough, so a movement this near its window still bears it out."""
_BETWEEN = (
    r"(?:\s(?!and\b|then\b|left[ -]to\b|right[ -]to\b|as\b|while\b|show|reveal)[\w']+){0,4}?\s"
)
_MOVES = {
    "pan": rf"\b(?:pan(?:s|ning|ned)?){_BETWEEN}"
    r"(?:(?:left|right)[ -]to[ -](?:the )?)?(left|right)(?:wards?)?\b",
    "tilt": rf"\btilt(?:s|ing|ed)?{_BETWEEN}(up|down)(?:wards?)?\b",
    "zoom": r"\bzoom(?:s|ing|ed)?(?:\s\w+ly|\sback)?[\s-](in|out)(?:to)?\b",
}
_CAMERA_BEFORE = (
    r"(?:\b(?:camera|shot|view|frame|scene|video|footage|it)\b[^.]{0,60}"
    r"|(?:^|[.:;]\s)(?:an? )?(?:(?:slow|quick|fast|smooth)(?:ly)? )?)$"
)
_NOT_THE_CAMERA = r"\b(?:his|her|their|head|frying|are|is left)\b"
_DENIED = r"(?:\b(?:no|not|never|without|nor)|n't)\b[^.,;]{0,25}$"
_STATIC = (
    r"\b(?:static|fixed|stationary|locked[ -]off)(?:,? [\w-]+){0,2}? (?:shot|camera|view)\b"
    r"|\bcamera (?:(?:is|remains|stays|holds)(?: \w+ly)? (?:static|still|fixed|stationary)"
    r"|(?:does not|doesn't|never) moves?)\b"
)
_UNCUT = (
    r"\b(?:one|single)(?:,? [\w-]+)? (?:continuous|unbroken|uninterrupted) (?:shot|take)\b"
    r"|\b(?:continuous|single) take\b|\ba continuous shot\b|\b(?:no|without(?: any)?) cuts\b"
)
_OPPOSITE = {"left": "right", "up": "down", "in": "out"}
_OPPOSITE |= {b: a for a, b in _OPPOSITE.items()}


def contradictions(window: Window, work: Camerawork) -> list[str]:
    """The window's claims that the measured camera contradicts. An overview spans the clip."""
    start, end = max(0, window.start), min(window.end, work.duration)
    return (
        list(_found(" ".join(window.text.lower().replace("’", "'").split()), start, end, work))
        if start < end
        else []
    )


def speaks_of_the_camera(text: str) -> bool:
    """Whether it is worth measuring a clip to check this text."""
    plain = " ".join(text.lower().split())
    return any(_claimed_moves(plain)) or bool(_affirmed(f"{_STATIC}|{_UNCUT}", plain))


def _found(text: str, start: int, end: int, work: Camerawork) -> Iterator[str]:
    inside, near = work.time_in(start, end), work.time_in(start - SLACK, end + SLACK)
    length, claims = end - start, list(_claimed_moves(text))
    for words, move, way in claims:
        claimed, opposite = Motion(f"{move}_{way}"), Motion(f"{move}_{_OPPOSITE[way]}")
        unsure = near[Motion.UNKNOWN] + near[Motion.HANDHELD]
        if near[claimed] or unsure > length / 4:
            continue
        if inside[opposite] > length / 3:
            yield f"says “{words}”, but a {opposite.words} is measured"
        elif inside[Motion.STATIC] > 0.9 * length:
            yield f"says “{words}”, but the camera measures as static"
    moves = {motion: time for motion, time in inside.items() if motion.is_move}
    if (still := _affirmed(_STATIC, text)) and not claims and sum(moves.values()) > 0.7 * length:
        yield f"says “{still}”, but a {max(moves, key=moves.__getitem__).words} is measured"
    cuts = [cut for cut in work.cuts if start + SLACK < cut < end - SLACK]
    if cuts and (uncut := _affirmed(_UNCUT, text)):
        yield f"says “{uncut}”, but there is a cut at {clock(cuts[0])}"


def _affirmed(pattern: str, text: str) -> str | None:
    matches = re.finditer(pattern, text)
    return next(
        (m[0] for m in matches if not re.search(_DENIED, text[max(0, m.start() - 40) : m.start()])),
        None,
    )


def _claimed_moves(text: str) -> Iterator[tuple[str, str, str]]:
    """The camera moves that a text claims. "Tilt" and "pan" need the camera as their subject."""
    for move, pattern in _MOVES.items():
        for match in re.finditer(pattern, text):
            before = text[max(0, match.start() - 80) : match.start()]
            personal = re.search(_NOT_THE_CAMERA, before[-8:] + match[0])
            if (
                re.search(_CAMERA_BEFORE, before)
                and not personal
                and not re.search(_DENIED, before)
            ):
                yield match[0], move, match[1]
