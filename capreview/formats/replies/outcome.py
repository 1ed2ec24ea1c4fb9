"""Whether a model's text is a caption or a failure, be it from a file or from a server."""

import re

REFUSED = "refused"
EMPTY = "empty reply"
CUT_OFF = "cut off, however much room it had"
UNREADABLE = "unreadable reply"
FILTERED = "blocked by the host's filter"

LONGEST_REFUSAL = 400
_DECLINES = (
    r"(?i)\W*(?:(?:(?:I'm|I am) (?:\w+ )?sorry|sorry|I apologi[sz]e|unfortunately|as an AI[\w ]*)"
    r"[,.!]? (?:but )?)?I(?: can't| cannot| won't| will not| must decline to"
    r"|(?:'m| am) (?:unable|not able) to) (?:help|assist|describe|provide|comply|process|analy[sz]e"
    r"|view|watch|caption|fulfil|do that|do this|continue|see (?:any|the) (?:video|image))"
    r"|\W*(?:很)?(?:抱歉|对不起)[，,]?\s*我(?:无法|不能)"
)


def without_scaffolding(text: str) -> str:
    """The answer alone. A text with no scaffolding is returned exactly as it is."""
    answer = re.split(r"</think(?:ing)?>", text)[-1]
    answer = re.sub(r"(?s)\A\s*<think(?:ing)?>.*|<\|\w{1,30}\|>|</s>\s*\Z", "", answer)
    return text if answer == text else answer.strip()


def failure_in(text: str) -> str | None:
    """Why a reply, with or without its scaffolding, is no caption. None if it is one."""
    answer = without_scaffolding(text).replace("’", "'")
    if not any(map(str.isalnum, answer)):
        return EMPTY
    return REFUSED if len(answer) <= LONGEST_REFUSAL and re.match(_DECLINES, answer) else None


def is_harness_error(text: str) -> bool:
    """Whether a text is an evaluation program's own error, which says nothing of the model."""
    return text.lstrip()[:30].lower().startswith("failed to obtain answer")
