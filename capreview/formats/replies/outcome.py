"""Whether a model's text is a caption or a failure, be it from a file or from a server."""

import re

from capreview.formats.replies.declining import declines
from capreview.formats.replies.scaffolding import peeled

REFUSED = "refused"
EMPTY = "empty reply"
CUT_OFF = "cut off, however much room it had"
UNREADABLE = "unreadable reply"
FILTERED = "blocked by the host's filter"

_NOTHING = frozenset({"None", "null", "NULL", "nan", "NaN", "N/A", "<NA>"})
"""What programs write for a missing value."""
_ERRORS = (
    r"failed to (?:obtain|get|generate) (?:an? |the )?(?:answer|response|caption|output)",
    r"(?:failed to|could not|error) (?:load|read|decod|open|process|generat)\w* (?:the )?"
    r"(?:video|image|file|frames|caption|response)s?\b",
    r"[\[<$*]*(?:api[ _])?(?:error|exception|failed|timeout)[\]>$*.]*\Z",
    r"[\[<](?:api[ _])?(?:error|exception|failed)[\]>:]",
    r"(?:api[ _])?(?:error|exception)(?: code)?:",
    r"(?:\w+\.)*(?-i:[A-Z]\w+(?:Error|Exception))(?::|\(|\Z)",
    r"traceback \(most recent call last\)|cuda (?:out of memory|error)|http error \d{3}",
    r"(?:an error occurred|(?:api )?(?:request|call|inference|generation) "
    r"(?:failed|timed out|error)"
    r"|connection error|internal server error|rate limit (?:exceeded|reached)"
    r"|max(?:imum)? retries (?:exceeded|reached))(?:[.:]|\Z| (?:for|with|after|while|during) )",
)
"""How the messages begin that evaluation programs store in place of an answer."""
_ERROR = re.compile(rf"\s*+(?:{'|'.join(_ERRORS)})", re.I)
_ON_SCREEN = r"(?i)\b(?:on (?:an?|the) (?:\w+ )?(?:screen|monitor)|is (?:shown|displayed))\b"


def without_scaffolding(text: str) -> str:
    """The answer, with no echoed prompt, thinking or tokens. Any other text is left as it is."""
    return peeled(text)[0]


def failure_in(text: str) -> str | None:
    """Why a reply, with or without its scaffolding, is no caption. None if it is one."""
    answer = without_scaffolding(text).strip()
    if answer in _NOTHING or not any(map(str.isalnum, answer)):
        return EMPTY
    return REFUSED if declines(answer) else None


def is_harness_error(text: str) -> bool:
    """Whether a text is an evaluation program's own error, which says nothing of the model."""
    return bool(_ERROR.match(text)) and not re.search(_ON_SCREEN, text)
