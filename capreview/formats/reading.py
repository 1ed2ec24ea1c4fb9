"""Choosing the one format that a caption file is in, and having it read."""

import re
from pathlib import Path

from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedFile
from capreview.formats.parsing.text import decoded, read_bytes
from capreview.formats.registry import BY_NAME, ENDINGS, IN_ORDER, CaptionFormat

_STRUCTURED_ENDINGS = set(ENDINGS) - set(BY_NAME["reply"].endings)


def read_any(
    path: Path, options: Options, findings: Findings
) -> tuple[ParsedFile, str, str | None]:
    """What a file holds, the name of its format, and its encoding if it is text."""
    raw = read_bytes(path)
    for each in IN_ORDER:
        if each.signature and raw.startswith(each.signature):
            file = InputFile(path, options, binary=raw)
            return each.reader().read(file, findings), each.name, None
    text, encoding = decoded(path, raw, findings, options.encoding)
    del raw
    structured = path.suffix.lower() in _STRUCTURED_ENDINGS
    file = InputFile(path, options, text, named_as_structured=structured)
    chosen = BY_NAME[options.kind] if options.kind else _claimant(file, findings)
    return chosen.reader().read(file, findings), chosen.name, encoding


def _claimant(file: InputFile, findings: Findings) -> CaptionFormat:
    for each in IN_ORDER:
        if each.reader().claims(file):
            return each
    # Only a table with no known header is left, and the user can choose among its columns.
    findings.header = tuple(re.split(r"[,;\t]", file.first_line))
    raise file.unrecognised()
