"""How a reply can end. Any ending that is not listed here says nothing of the model."""

from enum import Enum, auto

from capreview.core.words import quoted
from capreview.servers.messages import Reply, Unfinished


class Ending(Enum):
    """An outcome that counts for the model, or against it."""

    FINISHED = auto()
    CUT_OFF = auto()
    REFUSED = auto()
    FILTERED = auto()


_WORDS = {
    Ending.FINISHED: "stop eos eos_token end_turn stop_sequence",
    Ending.CUT_OFF: "length max_tokens continuation model_length model_context_window_exceeded",
    Ending.REFUSED: "refusal",
    Ending.FILTERED: "content_filter sensitive safety recitation blocklist prohibited_content spii"
    " image_safety image_prohibited_content image_recitation model_armor",
}
_ENDINGS = {word: ending for ending, words in _WORDS.items() for word in words.split()}


def ended_reply(
    finish: str | None,
    text: str,
    reasoning: str = "",
    tokens_in: object = None,
    tokens_out: object = None,
) -> Reply:
    """The reply, from the server's word for its ending. Raises `Unfinished` if there is none.

    Some servers name no ending, which passes if the answer is there. Some give the whole answer as
    reasoning, which passes if the model finished.
    """
    has_text, written = bool(text.strip()), _counted(tokens_out)
    if not finish and not has_text:
        raise Unfinished("it ended the request with no answer")
    ending = _ENDINGS.get((finish or "stop").lower())
    if ending is None:
        raise Unfinished(f"it broke off the reply, with the reason {quoted(finish or '')}")
    if not has_text and reasoning.strip():
        text = reasoning
    if ending is Ending.FINISHED and written == 0 and not text.strip():
        raise Unfinished("it generated no tokens")
    return Reply(
        text,
        cut_off=ending is Ending.CUT_OFF,
        refused=ending in (Ending.REFUSED, Ending.FILTERED),
        filtered=ending is Ending.FILTERED,
        tokens_in=_counted(tokens_in),
        tokens_out=written,
    )


def _counted(tokens: object) -> int | None:
    return tokens if isinstance(tokens, int) and 0 <= tokens < 2**40 else None
