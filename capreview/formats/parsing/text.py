"""A file's bytes as text, whatever it was saved in."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from contextlib import suppress
from itertools import islice
from pathlib import Path

from capreview.core.disk.databases import is_database
from capreview.core.errors import Refusal, unreadable
from capreview.core.words import listed, quoted
from capreview.formats.findings import Findings

LARGEST_FILE = 512 * 2**20
MOST_SHOWN = 10
"""How many files have their own words quoted when their encoding was a guess."""
_GUESSED = "it is not Unicode, so "
_REPLY_ENDINGS = (".txt", ".md")


def read_bytes(path: Path) -> bytes:
    """A file's bytes. A database, or a file that is too large or unreadable, is refused."""
    try:
        if is_database(path):
            raise Refusal(f"{path}: this is a study or another database, not a text file.")
        if path.stat().st_size > LARGEST_FILE:
            raise Refusal(f"{path}: it is over 512 MB. Split it into smaller files.")
        with path.open("rb") as file:  # A pipe has no size to check.
            raw = file.read(LARGEST_FILE + 1) if not path.is_file() else file.read()
        if len(raw) > LARGEST_FILE:
            raise Refusal(f"{path}: it is over 512 MB. Split it into smaller files.")
        return raw
    except OSError as error:
        raise unreadable(path, error) from error


def read_text(path: Path, findings: Findings, encoding: str | None = None) -> str:
    """A file's text, with every line end as a newline."""
    text = decoded(path, read_bytes(path), findings, encoding)[0]
    if not text.strip():
        raise _empty(path)
    return text


def decoded(path: Path, raw: bytes, findings: Findings, chosen: str | None) -> tuple[str, str]:
    """The text, with every line end as `\\n`, and the encoding that it was in."""
    text, encoding = _decoded(path, raw, findings, chosen)
    # Files joined with `cat` keep each one's mark, and DOS ended a file with a Ctrl+Z.
    text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n").removesuffix("\x1a")
    controls = len(re.findall(r"[\x01-\x08\x0e-\x1a]", text[:4096]))
    if "\0" in text or controls > min(len(text), 4096) / 50 or text.startswith("%PDF-"):
        raise _not_text(path)
    # A model's reply may be empty, which is its failure.
    if not text.strip() and path.suffix.lower() not in _REPLY_ENDINGS:
        raise _empty(path)
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding


def _decoded(path: Path, raw: bytes, findings: Findings, chosen: str | None) -> tuple[str, str]:
    # A byte-order mark outranks --encoding, which is given once for all of a command's files.
    if chosen and not raw.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        return _strictly(path, raw, chosen), chosen.removesuffix("-sig")
    # Ids are made from the text, so what is valid UTF-8 is never left to a guess.
    with suppress(UnicodeError):
        if b"\0" not in raw:
            return raw.decode(), "utf-8"
    import chardet

    encoding = chardet.detect(
        raw, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(raw), prefer_superset=True
    )["encoding"]
    if encoding is None:
        raise _not_text(path)
    encoding = encoding.lower()
    text = _strictly(path, raw, encoding)
    if not encoding.startswith("utf"):
        _tell_of_guess(path, text, encoding, findings)
    return text, encoding.removesuffix("-sig")


def _strictly(path: Path, raw: bytes, encoding: str) -> str:
    try:
        return raw.decode(encoding)
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Refusal(f"{path}, line {line}: this is not {encoding}. Check --encoding.") from None


def _tell_of_guess(path: Path, text: str, encoding: str, findings: Findings) -> None:
    """Show a few words that the guess decides, since only a reader can tell if it was right."""
    lines = islice((line for line in text.splitlines() if not line.isascii()), 20)
    words = (word for line in lines for word in re.split(r'[ \t,;|"]', line) if not word.isascii())
    shown = listed([quoted(word) for word in islice(dict.fromkeys(words), 4)])
    if sum(warning.startswith(_GUESSED) for warning in findings.gathered) >= MOST_SHOWN:
        shown = ""
    sample = f", with words such as {shown}" if shown else ""
    findings.gather(
        f"{_GUESSED}it was read as {encoding}{sample}. If that is wrong, give --encoding.",
        str(path),
    )


def _not_text(path: Path) -> Refusal:
    return Refusal(f"{path}: this is not a text file. If it is one, give its --encoding.")


def _empty(path: Path) -> Refusal:
    return Refusal(f"{path}: the file is empty.")
