"""JSON as it is really written: by lines or whole, with trailing commas, or as Python prints it."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from capreview.core.errors import BadValue, Refusal
from capreview.core.words import quoted
from capreview.formats.findings import Findings

Record = dict[str, Any]
DEEPEST = 100
_DOUBLE, _SINGLE = r'"[^"\\]*+(?:\\.[^"\\]*+)*"', r"'[^'\\\n]*+(?:\\.[^'\\\n]*+)*'"
_LOOSE = (
    rf"""(?s){_DOUBLE}|"|\\.|{_SINGLE}|//[^\n]*+|,(?=\s*+[\]}})])|\b(?:True|False|None)\b|[()]"""
    r"|\xa0|(?<![\w.])(?:\d++(?::\d++){1,3}(?:\.\d++)?|0\d++(?:\.\d++)?)"
)
_MENDED = {
    "True": "true",
    "False": "false",
    "None": "null",
    "(": "[",
    ")": "]",
    ",": " ",
    "\xa0": " ",
}
_START = re.compile(r"""\s*+(?:\{|\[\s*+(?:[\[{"'\]]|$))""")
_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def is_json(text: str) -> bool:
    """Whether a text is JSON, or JSON Lines with a spoilt first line. `[0:03] A bus` is not."""
    text = _below_comments(text)
    lines = [line for line in text[:200_000].split("\n", 50)[:50] if line.strip()]
    records = sum(line.startswith('{"') for line in lines)
    numbers = re.fullmatch(r"\s*+\[[-\d\s.,]*+\]?\s*+", text)
    return bool(_START.match(text) or numbers) or (
        records > len(lines) / 2 and "```" not in text[:2000]
    )


def json_values(
    path: Path, text: str, findings: Findings, quick: Callable[[str, str], Any] | None = None
) -> Iterator[tuple[str, Any]]:
    """Each line's value, or each whole document, with its place. `quick` may read a line first."""
    text = _below_comments(text)
    if not _by_lines(text.lstrip().split("\n", 200)[:200]):
        try:
            documents, rest = loose_values(text)
            if rest.strip():
                number = text.count("\n") - rest.lstrip().count("\n") + 1
                raise BadValue(f"line {number} is not JSON: {quoted(rest.strip())}.")
        except BadValue as cause:
            raise Refusal(f"{path}: {cause} Mend the file.") from None
        for number, document in enumerate(documents, 1):
            yield f"{path}, record {number}" if len(documents) > 1 else str(path), document
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line and not line.isspace():
            place = f"{path}, line {number}"
            if quick and (read := quick(place, line)):
                yield place, read
                continue
            try:
                values, rest = loose_values(line)
                if rest.strip(" \t,") or not values:
                    raise BadValue(
                        f"this is not valid JSON ({quoted(rest.strip())} is out of place)."
                    )
            except BadValue as cause:
                findings.problems.append((place, str(cause)))
                continue
            yield from ((place, value) for value in values)


def json_records(path: Path, text: str, findings: Findings) -> Iterator[tuple[str, Record]]:
    """Each object in a file, whether they are one a line or all in an array."""
    if not is_json(text):
        first = text.strip().partition("\n")[0]
        raise Refusal(f"{path}, line 1: {quoted(first)} is not JSON. Write one JSON object a line.")
    for place, value in json_values(path, text, findings):
        for where, each in entries(place, value):
            if isinstance(each, dict):
                yield where, each
            else:
                findings.problems.append((where, not_an_object(each)))


def first_record(text: str) -> Record | None:
    """The object that a text is, or begins with, or that its array begins with."""
    text = _below_comments(text)
    if (start := re.match(r"\s*+\[?\s*+(?=\{)", text)) is None:
        return None
    try:
        record: Record = _DECODER.raw_decode(text, start.end())[0]
    except (ValueError, RecursionError):
        try:
            first = loose_values(text)[0][0]
        except BadValue:
            return None
        record = first[0] if isinstance(first, list) else first
    return record


def entries(place: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Each item of a list with its own place, or any other value alone."""
    if not isinstance(value, list):
        yield place, value
    elif re.search(r", line \d+$", place) and len(value) == 1:
        yield place, value[0]
    else:
        yield from ((f"{place}, record {n}", each) for n, each in enumerate(value, 1))


def not_an_object(value: Any) -> str:
    """The cause to give for a value that should be an object."""
    return f"{quoted(json.dumps(value, default=str))} is not a JSON object."


def loose_values(text: str) -> tuple[list[Any], str]:
    """The values that the text begins with, and whatever follows them."""
    try:
        return _values(text)
    except json.JSONDecodeError as strict:
        try:
            values, rest = _values(re.sub(_LOOSE, _mended, text))
        except json.JSONDecodeError as loose:
            error = max(strict, loose, key=lambda each: each.pos)
            reason = error.msg.removesuffix(" at").removesuffix(" starting")
            where = f"line {error.lineno}, column" if "\n" in text.strip() else "column"
            cause = f"{reason[0].lower()}{reason[1:]} at {where} {error.colno}"
            raise BadValue(f"this is not valid JSON ({cause}).") from None
        return values, rest


def json_lines(records: Iterable[Mapping[str, object]]) -> str:
    """The records as JSON Lines."""
    # JSON allows these inside strings, but many tools take them for the end of a line.
    breaks = {0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}
    return "".join(json.dumps(r, ensure_ascii=False).translate(breaks) + "\n" for r in records)


def _below_comments(text: str) -> str:
    """The text with any `//` lines at its top left blank, so that the others keep their numbers."""
    top = re.match(r"(?:\s*+//[^\n]*+)++(?=\s*+\S)", text)
    return "\n" * top[0].count("\n") + text[top.end() :] if top else text


def _by_lines(lines: list[str]) -> bool:
    """Whether the text is a value a line, and not one document spread over several lines."""
    filled = [line.strip() for line in lines[:200] if line.strip()]
    first = filled[0]
    if len(filled) == 1 or first[0] not in "[{":
        return first[0] != "[" and (len(filled) > 1 or len(first) < 2000)
    if first[0] == "[":
        return first.endswith("]")
    return first.endswith("}") or (
        len(first) > 1 and filled[1][0] == "{" and filled[1][-1] == "}" and first[-1] != "["
    )


class RepeatedKeys(dict[str, Any]):
    """An object that has some key twice, with all of its pairs."""

    pairs: list[tuple[str, Any]]


def _object(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) == len(pairs):
        return record
    repeated = RepeatedKeys(record)
    repeated.pairs = pairs
    return repeated


def pairs_of(record: Record) -> Iterable[tuple[str, Any]]:
    """An object's keys and values, including those of a repeated key."""
    return record.pairs if isinstance(record, RepeatedKeys) else record.items()


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_object)
_NEXT = re.compile(r"""[\s,]*+(?=\{\s*+["'}]|\[\s*+[\[{"'])""")
_FIRST = re.compile(r"\s*+")


def _values(text: str) -> tuple[list[Any], str]:
    values: list[Any] = []
    position = 0
    while gap := (_NEXT if values else _FIRST).match(text, position):
        try:
            value, position = _DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError:
            raise
        except RecursionError:
            raise _too_deep() from None
        except ValueError:
            raise BadValue("this JSON has an endless number.") from None
        values.append(value)
    if text.count("[", 0, position) + text.count("{", 0, position) > DEEPEST:
        outside = re.sub(f"(?s){_DOUBLE}", "", text[:position]).encode(errors="replace")
        brackets = outside.translate(None, _BRACKETS)
        if max(accumulate(1 if each in b"[{" else -1 for each in brackets), default=0) > DEEPEST:
            raise _too_deep()
    return values, text[position:]


def _too_deep() -> BadValue:
    return BadValue(f"this JSON is nested over {DEEPEST} levels deep.")


def _mended(match: re.Match[str]) -> str:
    token = match.group()
    if token[0] == "'":
        with warnings.catch_warnings(action="ignore"):
            try:
                return json.dumps(ast.literal_eval(token), ensure_ascii=False)
            except (SyntaxError, ValueError):
                return token
    return (
        f'"{token}"'
        if token[0].isdigit()
        else ""
        if token[:2] == "//"
        else _MENDED.get(token, token)
    )
