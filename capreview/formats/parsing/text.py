"""A file's bytes as text, whatever it was saved in."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from contextlib import suppress
from pathlib import Path

from capreview.disk.databases import is_database
from capreview.errors import Refusal, unreadable
from capreview.formats.findings import Findings

LARGEST_FILE = 512 * 2**20
_ENCODINGS = {
    "utf_8": "utf-8",
    "utf_16": "utf-16",
    "utf_16_le": "utf-16-le",
    "utf_16_be": "utf-16-be",
    "utf_32": "utf-32",
    "cp1252": "windows-1252",
}
"""Those that are told without --encoding. With more to choose from, Western text is misread."""
_ASCII = r"[ \n]|[!-~]{3}"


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
    return decoded(path, read_bytes(path), findings, encoding)[0]


def decoded(path: Path, raw: bytes, findings: Findings, chosen: str | None) -> tuple[str, str]:
    """The text, with every line end as `\\n`, and the encoding that it was in."""
    text, encoding = _decoded(path, raw, findings, chosen)
    # Files joined with `cat` keep each one's mark, and DOS ended a file with a Ctrl+Z.
    text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n").removesuffix("\x1a")
    controls = len(re.findall(r"[\x01-\x08\x0e-\x1a]", text[:4096]))
    if "\0" in text or controls > min(len(text), 4096) / 50 or text.startswith("%PDF-"):
        raise _not_text(path)
    if not text.strip():
        raise Refusal(f"{path}: the file is empty.")
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding


def _decoded(path: Path, raw: bytes, findings: Findings, chosen: str | None) -> tuple[str, str]:
    # A byte-order mark outranks --encoding, which is given once for all of a command's files.
    if chosen and not raw.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        try:
            return raw.decode(chosen), chosen.removesuffix("-sig")
        except UnicodeError as error:
            line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise Refusal(f"{path}, line {line}: this is not {chosen}. Check --encoding.") from None
    # Ids are made from the text, and the library can take short UTF-8 like "£5 ±2" for cp1252.
    with suppress(UnicodeError):
        if b"\0" not in raw:
            return raw.decode(), "utf-8"
    from charset_normalizer import from_bytes

    # The library's usual limit on oddness refuses "São João não é". It is needed only against
    # other alphabets, which show as runs of high bytes.
    limit = 0.2 if re.search(rb"[\x80-\xff]{4}", raw) else 1.0
    matches = from_bytes(raw, cp_isolation=list(_ENCODINGS), threshold=limit)
    # Nearly any bytes are UTF-16 for something. Real text has some ASCII.
    likely = (m for m in matches if "utf_16_" not in m.encoding or re.search(_ASCII, str(m)))
    if (best := next(likely, None)) is None:
        raise _not_text(path)
    encoding = _ENCODINGS[best.encoding]
    if not best.bom:
        guess = f"it is not UTF-8, so it was read as {encoding}. If not, give --encoding."
        findings.gather(guess, str(path))
    return str(best), encoding


def _not_text(path: Path) -> Refusal:
    return Refusal(
        f"{path}: this is not a text file in UTF-8, UTF-16 or Windows-1252. "
        "Save it as one, or give --encoding."
    )
