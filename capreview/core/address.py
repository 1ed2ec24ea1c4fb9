"""A server's address as it may be shown and kept, since any part after the host can be a token."""

import re

HIDDEN = "..."
_USUAL = re.compile(
    r"v\d\d?(?:alpha|beta)?\d?|api|openai|anthropic|compatible-mode|inference|chat|completions|"
)
_PARTS = re.compile(r"([a-z][a-z0-9+.-]*://)?(?:[^/?#]*@)?([^/?#]*)([^?#]*)", re.I)


def is_usual(part: str) -> bool:
    """Whether a part of a path is one that servers commonly have, and so is no secret."""
    return bool(_USUAL.fullmatch(part))


def public_address(address: str) -> str:
    """The address without its user, password and query, or any unusual part of its path."""
    found = _PARTS.match(address)
    assert found
    scheme, host, path = found.groups("")
    return scheme + host + "/".join(part if is_usual(part) else HIDDEN for part in path.split("/"))
