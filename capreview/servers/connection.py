"""Where a server is, and how it is reached: directly, with a key, and by a trusted certificate."""

import os
import re
import ssl
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import unquote, unquote_plus

import httpx

from capreview.core.address import is_usual, public_address
from capreview.core.errors import BadValue, Refusal
from capreview.core.words import quoted
from capreview.servers.transport import BoundedTransport

SHORTEST_SECRET = 8
"""The fewest characters in a secret. Less may be a version, or a stand-in for a key."""


def base_address(url: str) -> httpx.URL:
    """The address under which the server's endpoints lie. A bare host gets `/v1`."""
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        public = public_address(re.sub(r"^(\w+://)?.*@", r"\1", url, flags=re.DOTALL))
        raise BadValue(f"{quoted(public)} is not a server. Write it like http://localhost:8080/v1.")
    return address.copy_with(
        path=address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    )


def secrets_of(address: httpx.URL) -> set[str]:
    """Whatever in the address may be a token, as it is written and as a server reads it."""
    path, _, query = address.raw_path.decode().partition("?")
    found = {part for part in path.split("/") if not is_usual(part)}
    found |= {query, *(pair.partition("=")[2] or pair for pair in query.split("&"))}
    if address.userinfo:
        sent = b64encode(f"{address.username}:{address.password}".encode()).decode()
        found |= {sent, *address.userinfo.decode().split(":", 1)}
    return {spelt for each in found for spelt in (each, unquote(each), unquote_plus(each)) if spelt}


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """The text with each secret blanked. A short secret is blanked only as a whole word."""
    for secret in sorted(filter(None, secrets), key=lambda secret: (-len(secret), secret)):
        pattern = re.escape(secret).replace("/", r"\\?/")  # JSON may escape a slash.
        whole = pattern if len(secret) >= SHORTEST_SECRET else rf"(?<![\w[]){pattern}(?!\w)"
        text = re.sub(whole, "[key]", text)
    return text


def looks_secret(text: str) -> bool:
    """Whether a secret could not be a caption's own word, as `EMPTY` or `captions` could."""
    is_word = text.isalpha() and text.islower() and len(text) < 2 * SHORTEST_SECRET
    return len(text) >= SHORTEST_SECRET and not is_word


def open_client(address: httpx.URL, key: str, timeout: float) -> httpx.Client:
    """An HTTP client that takes no proxy and follows no redirect, so one server gets the data."""

    def stay(request: httpx.Request) -> None:
        """Refuse a request to any other server, since Gemini's server says where an upload goes."""
        if (request.url.scheme, request.url.netloc) != (address.scheme, address.netloc):
            raise httpx.RequestError("it named another server to send to", request=request)

    return httpx.Client(
        event_hooks={"request": [stay]},
        headers={"Authorization": f"Bearer {key}"} if key else {},
        timeout=timeout,
        transport=BoundedTransport((address.scheme == "https" and _named_authorities()) or True),
        trust_env=False,
    )


def is_untrusted(error: BaseException | None) -> bool:
    """Whether a request failed on the server's certificate."""
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _named_authorities() -> ssl.SSLContext | None:
    file, folder = (os.environ.get(name) or None for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"))
    if not (file or folder):
        return None
    try:
        return ssl.create_default_context(cafile=file, capath=folder)
    except OSError as error:
        raise Refusal(
            f"SSL_CERT_FILE: no certificate can be read from {file} ({error.strerror}). "
            "Name a PEM file, or unset it."
        ) from error
