"""Failure modes: the kinds of thing that can be wrong with a caption."""

from dataclasses import dataclass

UNSUPPORTED = "unsupported"
OMISSION = "omission"
TIMING = "timing"
SEGMENTATION = "segmentation"


@dataclass(frozen=True, slots=True)
class Mode:
    """A failure mode, with the words that explain it to reviewers."""

    id: str
    label: str
    definition: str = ""
    example: str = ""


DEFAULT_MODES = (
    Mode(
        UNSUPPORTED,
        "Unsupported",
        "States something that the footage does not show.",
        "“A dog runs past”, and there is no dog.",
    ),
    Mode(
        OMISSION,
        "Omission",
        "Leaves out something that matters.",
        "She drops the cup, and the caption never says so.",
    ),
    Mode(
        "wrong_detail",
        "Wrong detail",
        "Gets a real thing’s count, colour, identity or position wrong.",
        "“Two red cars”, for three blue ones.",
    ),
    Mode(
        TIMING,
        "Timing",
        "Puts something at the wrong time or in the wrong order.",
        "The door opens at 0:04, but its window ends at 0:02.",
    ),
    Mode(
        "camera",
        "Camera or shot",
        "Misreads camera movement or a cut.",
        "“The fence slides left”, when the camera pans right.",
    ),
    Mode(
        SEGMENTATION,
        "Segmentation",
        "The caption is divided badly. Set once for all its windows; it covers splits and merges.",
        "One window spans two scenes, or one action is cut in three.",
    ),
)
