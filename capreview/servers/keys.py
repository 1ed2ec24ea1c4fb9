"""Whether a key goes to a server. A key belongs to the first server that accepts it.

No key is stored. For each, a file in the user's own folder names that server, and the file's name
is a salt and a slow hash of the key.
"""

import hashlib
import ipaddress
import os
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from capreview.core.disk.folders import data_folder
from capreview.core.disk.whole import write_text
from capreview.core.errors import Refusal

HASH_ROUNDS = 600_000
_RECORD = re.compile(r"([0-9a-f]{32})-[0-9a-f]{64}")


@dataclass(frozen=True, slots=True)
class KeySource:
    """Where a key comes from."""

    variable: str
    """The environment variable that is read unless the user names another."""
    named: str | None = None
    """The variable that the user named for this server."""
    typed: str | None = field(default=None, repr=False)
    """What stands under Key in the app. A command has None."""
    option: str = "--key-env"
    """The option by which the user names a variable."""


class ServerKey:
    """The key for one server, which may be none."""

    def __init__(self, source: KeySource, address: httpx.URL) -> None:
        self.name = "the key" if source.typed else source.named or source.variable
        self.value = _read(source)
        """The key, or an empty text if there is none to send."""
        self.why_withheld, self._why_none = "", f"{self.name} is not set."
        self._source, self.origin = source, origin_of(address)
        if self.value and not (source.typed or source.named):
            self.why_withheld = _reason_to_withhold(self.value, address)
        if self.why_withheld:
            self.value = ""
        self._is_noted = not self.value

    @property
    def outlook(self) -> str:
        """Whether the key would go, in a sentence or two."""
        if self.value:
            return f"The key in {self.name} would go to {self.origin}."
        why = f"{self.name} {self.why_withheld}. {self._way_on}" if self.why_withheld else ""
        return f"No key would go to {self.origin}: {why or self._why_none}"

    @property
    def excuse(self) -> str:
        """Why the key was withheld, to tell the user when the server wants a key."""
        return f"No key was sent, because {self.name} {self.why_withheld}. {self._way_on}"

    @property
    def _way_on(self) -> str:
        if self._source.typed is not None:
            return "Type this server's key under Key."
        option = self._source.option
        return (
            f"Put this server's key in a variable and add {option} NAME. If it is that same key, "
            f"add {option} {self.name}."
        )

    def give_way(self) -> None:
        """Send no key, since the address has a user and a password."""
        self.value, self.why_withheld, self._is_noted = "", "", True
        self._why_none = "the address has a user and a password in its place."

    def note_accepted(self) -> None:
        """Remember the server, if it is the first to answer a request that had the key.

        A server on this computer often takes any key, so it gives way to one elsewhere.
        """
        if self._is_noted:
            return
        self._is_noted = True
        record = _record_of(self.value)
        owner = _owner_in(record)
        if not owner or (_is_here(owner) and not _is_here(self.origin)):
            with suppress(Refusal):  # The reply is paid for.
                write_text(record, self.origin)


def origin_of(address: httpx.URL) -> str:
    """What makes a server one: its scheme, host and port."""
    return f"{address.scheme}://{address.netloc.decode()}"


def _read(source: KeySource) -> str:
    variable = source.named or source.variable
    key = (source.typed or "").strip() or os.environ.get(variable, "").strip()
    if source.named and not key:
        # What was given may be the key itself.
        shown = variable if re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable) else "that variable"
        raise Refusal(
            f"{source.option}: {shown} is not set. Give the name of the environment variable that "
            "holds the key, without a $."
        )
    if not key.isascii() or not key.isprintable():
        name = "The key" if source.typed else variable
        raise Refusal(f"{name} holds a character that no key has. Set it again.")
    return key


def _reason_to_withhold(key: str, address: httpx.URL) -> str:
    origin, record = origin_of(address), _record_of(key)
    if (owner := _owner_in(record)) not in ("", origin):
        return f"holds the key that {owner} has accepted"
    if address.scheme == "http" and not _is_here(origin):
        return "would cross the network over plain http, where others can read it"
    nearest = next(folder for folder in record.parents if os.path.exists(folder))  # noqa: PTH110
    if not owner and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        return f"could not be kept to one server, since {record.parent} cannot be written"
    return ""


def _is_here(origin: str) -> bool:
    with suppress(ValueError, httpx.InvalidURL):
        if (host := httpx.URL(origin).host) == "localhost":
            return True
        number = ipaddress.ip_address(host)
        return number.is_loopback or number.is_unspecified  # Servers print 0.0.0.0 as theirs.
    return False


def _record_of(key: str) -> Path:
    """The key's file, which may not exist yet. Keys share a salt, so one hash finds it."""
    folder = data_folder() / "accepted-keys"
    names = (_RECORD.fullmatch(path.name) for path in folder.glob("*"))
    for salt in sorted({name[1] for name in names if name}) or [secrets.token_hex(16)]:
        hashed = hashlib.pbkdf2_hmac("sha256", key.encode(), bytes.fromhex(salt), HASH_ROUNDS)
        if os.path.exists(record := folder / f"{salt}-{hashed.hex()}"):  # noqa: PTH110
            break
    return record


def _owner_in(record: Path) -> str:
    with suppress(OSError):
        return record.read_text(encoding="utf-8", errors="replace").strip()
    return ""
