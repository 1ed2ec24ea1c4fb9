"""The reviewer's build: the frozen app without the libraries that only a lead's work loads."""

import sys
from importlib.util import find_spec

from capreview.core.errors import Refusal
from capreview.core.version import VERSION

LEFT_OUT = (
    "cv2",
    "httpx",
    "pandas",
    "scipy",
    "snowballstemmer",
)
REVIEWERS_COMMANDS = ("check", "doctor", "export", "open", "relink", "view")


def is_reviewers_build() -> bool:
    """Whether this is the reviewer's build, which is known by the libraries that it lacks."""
    return getattr(sys, "frozen", False) and find_spec("scipy") is None


def where_the_rest_is(what: str) -> str:
    """A sentence that sends someone to the full build for something."""
    return (
        f"{what} is in the full build, the download named capreview-{VERSION}. "
        "This is the reviewer's build; the two open the same files."
    )


def require_full_build(what: str) -> None:
    """Refuse `what` if this is the reviewer's build, and say where the full build is."""
    if is_reviewers_build():
        raise Refusal(where_the_rest_is(what))
