"""Telling from a server's count of prompt tokens that the model was not shown the footage."""

import re

from capreview.core.words import count
from capreview.servers.messages import Content, JpegPart, MessagePart, VideoPart

FEWEST_FOR_A_FRAME = 16
"""The fewest tokens that a frame takes. The most sparing models, such as SmolVLM, take 64."""
MOST_PIXELS_FOR_A_TOKEN = 2048
"""Twice what Qwen3-VL takes, so that a tiny frame is expected to take fewer still."""
_PIECE = re.compile(r"[^\W\d]+|\d+|[^\w\s]+")
"""Tokenizers divide a text at least this finely."""


def fewest_tokens(content: Content) -> int:
    """A count that no model falls under if it was given the whole message."""
    return sum(map(_fewest, [content] if isinstance(content, str) else content))


def footage_mark(content: Content) -> int | None:
    """A value that is equal for messages with the same footage. None if there is no footage."""
    parts = () if isinstance(content, str) else content
    shown = [
        part.data if isinstance(part, JpegPart) else part.source.size
        for part in parts
        if not isinstance(part, str)
    ]
    return hash(tuple(shown)) if shown else None


def dropped_footage(content: Content, tokens: int) -> str:
    """What went wrong, and what to change."""
    frames = sum(isinstance(part, JpegPart) for part in content)
    sent = count(frames, "frame") if frames else "a video"
    fewer = "lower --max-frames" if frames else "use --send frames"
    return (
        f"the model did not see all the footage. The server counted {count(tokens, 'token')} for "
        f"{sent} and the prompt, which take {fewest_tokens(content):,} at the very least. That "
        f"reply was not kept. Check that this is a vision model. If it is, {fewer}, or give the "
        "server a larger context."
    )


def _fewest(part: MessagePart) -> int:
    if isinstance(part, str):
        return len(_PIECE.findall(part))
    if isinstance(part, VideoPart):
        return 2 * FEWEST_FOR_A_FRAME
    return min(FEWEST_FOR_A_FRAME, part.pixels // MOST_PIXELS_FOR_A_TOKEN)
