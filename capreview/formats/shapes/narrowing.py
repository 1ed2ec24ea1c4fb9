"""The user's choices that reach into a model's reply."""

from typing import Any

from capreview.formats.parsing.columns import Chosen, present
from capreview.formats.parsing.paths import leaves_of


def within(chosen: Chosen, value: Any) -> Chosen:
    """The choices of text and times that name some key inside a model's own output."""
    own = tuple(pair for pair in chosen if pair[0] not in ("clip", "model"))
    return own and present(own, [key for path, _ in leaves_of(value) for key in path.split(".")])
