"""Where a server is, and how it is reached: directly, with a key, and by a trusted certificate."""

import os
import re
import ssl

import httpx

from capreview.errors import BadValue, Refusal
from capreview.words import quoted

SHORTEST_SECRET = 8
"""A shorter value in an address's query is a setting, such as a version."""


def base_address(url: str) -> httpx.URL:
    """The address under which the server's endpoints lie. A bare host gets `/v1`."""
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        public = re.sub(r"[^/]*@|\?.*", "", url)
        raise BadValue(f"{quoted(public)} is not a server. Write it like http://localhost:8080/v1.")
    return address.copy_with(
        path=address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    )


def key_in(variable: str) -> str:
    """The key that an environment variable holds, or an empty text."""
    return checked_key(os.environ.get(variable, ""), variable)


def checked_key(given: str, name: str) -> str:
    """The key without the spaces round it. Refuses one that no header could carry."""
    key = given.strip()
    if not key.isascii() or not key.isprintable():
        raise Refusal(f"{name} holds a character that no key has. Set it again.")
    return key


def without_secrets(text: str, key: str, address: httpx.URL) -> str:
    """The text with the key, and any that the address carries, blanked out."""
    in_query = [value for value in address.params.values() if len(value) >= SHORTEST_SECRET]
    for secret in filter(None, (key, address.password, *in_query)):
        text = text.replace(secret, "[key]")
    return text


def open_client(address: httpx.URL, key: str, timeout: float) -> httpx.Client:
    """It takes no proxy from the environment and follows no redirect: one server gets the data."""
    return httpx.Client(
        headers={"Authorization": f"Bearer {key}"} if key else {},
        timeout=timeout,
        verify=(address.scheme == "https" and _named_authorities()) or True,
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
