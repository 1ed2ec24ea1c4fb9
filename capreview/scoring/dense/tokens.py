"""Stanford's PTB tokens, as the challenge's scorer gets them, without Java.

Unusual text, such as `1.5cups`, may be split differently.
"""

import re

_TOKEN = re.compile(
    r"""
      (?:[a-z](?:\.[a-z])* | mrs? | ms | dr | st | vs | etc) \. (?![a-z0-9])
    | [a-z0-9]+ (?: (?: [-/_.'] | (?<=\d)[,:](?=\d) ) [a-z0-9]+ )*
    | '(?:s|m|d|re|ve|ll) (?![a-z0-9])
    | <unk>
    | [?!]{2,}
    | [^\s"'`.,;:?!-]
    """,
    re.VERBOSE,
)
_CLITIC = re.compile(r"(?<=[a-z0-9])(?=(?:n't|'s|'m|'d|'re|'ve|'ll)+$)(?:(?=n't)|(?='(?!t)))")
_RUN_TOGETHER = {
    word: (word[:3], word[3:]) for word in ("cannot", "gonna", "wanna", "gotta", "gimme", "lemme")
}
_OUTSIDE_ASCII = re.compile(r"[^\x00-\x7f]")


def ptb_tokens(text: str) -> list[str]:
    """Lower-case words and symbols, without punctuation or anything outside ASCII."""
    found: list[str] = _TOKEN.findall(_OUTSIDE_ASCII.sub(" ", text).lower())
    if "'" not in text and _RUN_TOGETHER.keys().isdisjoint(found):
        return found
    return [part for word in found for part in _RUN_TOGETHER.get(word) or _CLITIC.split(word)]
