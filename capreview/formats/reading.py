"""Choosing the one format that a caption file is in, and having it read."""

import re
from pathlib import Path

from capreview.core.errors import BadValue
from capreview.core.words import listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedFile
from capreview.formats.parsing.text import decoded, read_bytes
from capreview.formats.registry import BY_NAME, ENDINGS, IN_ORDER, CaptionFormat

SEARCHED = 100_000
"""How far into a file a format's signs are looked for."""
_STRUCTURED_ENDINGS = set(ENDINGS) - set(BY_NAME["reply"].endings)


def read_any(
    path: Path, options: Options, findings: Findings
) -> tuple[ParsedFile, str, str | None]:
    """What a file holds, the name of its format, and its encoding if it is text."""
    raw, encoding = read_bytes(path), None
    findings.fields = {}
    if chosen := next((f for f in IN_ORDER if f.signature and raw.startswith(f.signature)), None):
        file = InputFile(path, options, binary=raw)
    else:
        text, encoding = decoded(path, raw, findings, options.encoding)
        del raw
        structured = path.suffix.lower() in _STRUCTURED_ENDINGS
        file = InputFile(path, options, text, named_as_structured=structured)
        chosen = BY_NAME[options.kind] if options.kind else _claimant(file, findings)
    known = len(findings.problems)
    parsed = chosen.reader().read(file, findings)
    if options.columns:
        _require_columns(file, parsed, findings, known)
    return parsed, chosen.name, encoding


def _claimant(file: InputFile, findings: Findings) -> CaptionFormat:
    start = file.text[:SEARCHED]
    if start.startswith('File type = "ooTextFile'):
        raise BadValue("this is Praat's own file, which is not read. Export it as a table.")
    for each in IN_ORDER:
        if (not each.signs or re.search(each.signs, start)) and each.reader().claims(file):
            return each
    # Only a table with no known header is left, and the user can choose among its columns.
    header, row, *_ = [*filter(str.strip, start.split("\n", 20)), "", ""]
    findings.header = tuple(name.strip(' "') for name in re.split(r"[,;\t]", header))
    cells = [*re.split(r"[,;\t]", row), *[""] * len(findings.header)]
    findings.fields = {name: c for name, c in zip(findings.header, cells, strict=False) if name}
    raise file.unrecognised()


def _require_columns(file: InputFile, parsed: ParsedFile, findings: Findings, known: int) -> None:
    """Refuse a `--column` that names nothing. The file's problems begin at number `known`."""
    from capreview.formats.parsing.columns import plain
    from capreview.formats.parsing.paths import is_key_in

    used = {plain(part) for name in parsed.columns.values() for part in (name, *name.split("."))}
    for role, name in file.options.columns.items():
        if {plain(name), plain(name.rpartition(".")[2])} & used or any(
            is_key_in(name, caption.reply or "") for caption in parsed.captions
        ):
            continue
        if not findings.fields:
            unused = f"it has no columns, so --column {role}={name} was not used."
            findings.gather(unused, str(file.path))
        elif not any(plain(path).endswith(plain(name)) for path in findings.fields):
            del findings.problems[known:]
            names = listed(map(quoted, findings.fields), 30)
            raise BadValue(f"there is no key {quoted(name)}. The keys are {names}.")
        elif len(findings.problems) == known:
            raise BadValue(
                f"{quoted(name)} cannot be read as the {role} here. Check --column, or give the "
                "whole path to it, such as doc.video_id."
            )
