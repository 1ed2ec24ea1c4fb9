"""The words of a reply that are not in its caption, so that none is lost in silence."""

import re
from collections.abc import Iterator

from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.times import AND, FROM, HOURS, MINUTES, SECONDS, TO, UNTIL

_OF_THE_FORM = frozenset(
    {"from", "to", "at", "between", "and", "until", "till", "through", "by", "in", "during"}
    | {"around", "of", "the", "start", "starts", "end", "ends", "stop", "stops", "time", "times"}
    | {"timestamp", "timestamps", "timecode", "range", "frame", "frames", "s", "m", "h", "ms"}
    | {"sec", "secs", "second", "seconds", "min", "mins", "minute", "minutes"}
    | {"true", "false", "null", "none", "br"}
)
"""Words that only spell out a time or a value."""
_TIME_WORDS = rf"(?:{SECONDS}|{MINUTES}|{HOURS}|{FROM}|{TO}|{UNTIL}|{AND}|al?)"
_UNSPACED = "第从從在自至到小时時間间分秒钟鐘之からまで시간분초부터에서까지"
_LABEL = re.compile(
    r"(?i)\b(?:scene|shot|segment|event|window|part|clip|step|chapter|section) ?#?\d{1,4}\b"
    r"|\b(?:description|caption|text|event|action|timeline)[*_]{0,2} ?:"
    r"|(?m:^)\W{0,12}(?:\d[.)] )?\W{0,6}(?:\w+ )?(?:overview|summary|概述|概要|总结)"
    r"(?: of the \w+)?[ *_]{0,6}(?:[:：–—-]|(?m:$))"
)
_WORD = re.compile(r"[^\W\d_]+")
_PIECE_END = re.compile(r"\n|(?<=[.!?])\s+(?=\S)|(?<=[。！？])")


def leftovers(text: str, caption: ParsedCaption) -> list[str]:
    """Each sentence, or run of words within one, that has a word which the caption lacks."""
    kept = " ".join([caption.overview or "", *(s.text for s in (*caption.spans, *caption.events))])
    odd = " ".join(set(text.split()).difference(kept.split()))
    if not (lost := set(_WORD.findall(odd.lower())) - _OF_THE_FORM):
        return []
    kept = kept.lower()
    lost.difference_update(_WORD.findall(kept) if _may_hold(kept, lost) else ())
    # Chinese and Japanese have no spaces, so that a time may cut what looks like one word.
    lost = {word for word in lost if word.isascii() or word.strip(_UNSPACED) not in kept}
    lost = {word for word in lost if not re.fullmatch(_TIME_WORDS, word)}
    return list(_pieces(text, lost)) if lost else []


def _may_hold(text: str, words: set[str]) -> bool:
    """A quick test of whether a text may hold some words, without finding all of its words."""
    return len(words) > 20 or any(word in text for word in words)


def _pieces(text: str, lost: set[str]) -> Iterator[str]:
    lines = (line for line in text.split("\n") if _may_hold(line.lower(), lost))
    for piece in (each for line in lines for each in _PIECE_END.split(_LABEL.sub(" ", line))):
        found = [word for word in _WORD.finditer(piece) if word[0].lower() in lost]
        if found and re.search(r"\d[:.]\d|\d ?(?:s\b|sec|-|–|to )", piece):
            yield piece[found[0].start() : found[-1].end()]
        elif found:
            yield piece.strip(" \t*_#>•-")
