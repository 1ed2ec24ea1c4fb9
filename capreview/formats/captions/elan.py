"""ELAN's tab-delimited text: a row an annotation, or with a header, a column a tier."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from capreview.core.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedFile, Span
from capreview.formats.parsing.columns import plain, spellings_of
from capreview.formats.parsing.grids import ROWS_TO_SEARCH, SEPARATORS, first_rows, text_rows
from capreview.formats.parsing.times import is_time, time_of
from capreview.formats.parsing.values import text_of
from capreview.formats.shapes.tracks import AnnotatedClip, Track, track_captions

SAMPLE = """\
caption\t\t00:00:00.000\t0.0\t00:00:03.200\t3.2\t00:00:03.200\t3.2\tA bus passes.
caption\t\t00:00:03.200\t3.2\t00:00:06.500\t6.5\t00:00:03.300\t3.3\tIt rains.
"""
_TIME_COLUMN = re.compile(r"(begintime|endtime|duration)(ssmsec|hhmmssms|msec|pal\d*|ntsc|smpte)")
_FORMS = {"ssmsec": "seconds", "hhmmssms": "seconds", "msec": "ms"}
"""The forms of a time that are read, from the best. Any other is a timecode."""
_MEDIA = re.compile(r"#\s*(?:file|https?|rtsp):(.*?)(?: -- .*)?")
_NOT_TIERS = ("tier", "tiername", "participant", "file", "filename", "filepath")


class ElanLayout(NamedTuple):
    """Which column holds what."""

    separator: str
    names: Sequence[str]
    """The header, or numbers that stand for one."""
    start: int
    end: int
    unit: str
    texts: Sequence[int]
    tier: int | None = None
    file: int | None = None


def claims(file: InputFile) -> bool:
    """Whether the file has ELAN's header, or its columns of times, and the user chose no times."""
    return file.options.columns.keys().isdisjoint({"start", "end", "time"}) and bool(
        _layout(file.text)
    )


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """A caption for each annotated file, from one tier."""
    if (layout := _layout(file.text)) is None:
        raise file.unrecognised()
    if name := file.options.columns.get("clip"):
        if not (own := spellings_of(name, layout.names)):
            raise BadValue(f'there is no column "{name}".')
        layout = layout._replace(file=layout.names.index(own[0]))
    media: list[str] = []
    clips: dict[str | None, dict[str, Track]] = {}
    for number, row in text_rows(file.path, file.text, layout.separator):
        cells, place = [cell.strip() for cell in row], f"{file.path}, row {number}"
        if named := _MEDIA.fullmatch(cells[0] if cells else ""):
            media.append(unquote(named[1]))
        elif sum(map(bool, cells)) > 1 and cells[layout.start :][:1] != [
            layout.names[layout.start]
        ]:
            with findings.record(place):
                _add(place, cells, layout, clips)
    found = [
        AnnotatedClip(str(file.path), clip or next(iter(media), None), list(tracks.values()))
        for clip, tracks in clips.items()
    ]
    parsed = track_captions(found, file, findings)
    places = {"clip": layout.file, "start": layout.start, "end": layout.end}
    roles = {role: layout.names[n] for role, n in places.items() if n is not None}
    return ParsedFile(
        [replace(each, unit=layout.unit) for each in parsed.captions], roles | parsed.columns
    )


def _add(
    place: str, cells: list[str], layout: ElanLayout, clips: dict[str | None, dict[str, Track]]
) -> None:
    if any(cells[len(layout.names) :]):
        raise BadValue("it has more cells than the other rows.")
    cells += [""] * (len(layout.names) - len(cells))
    clip = None if layout.file is None else cells[layout.file].removesuffix(".eaf")
    tracks = clips.setdefault(clip, {})
    for column in (n for n in layout.texts if cells[n]):
        name = layout.names[column] if layout.tier is None else normalize("NFC", cells[layout.tier])
        span = Span(cells[layout.start], cells[layout.end], text_of(cells[column], "text"), place)
        tracks.setdefault(name, Track(name)).spans.append(span)


def _layout(text: str) -> ElanLayout | None:
    for separator in SEPARATORS:
        rows = [[cell.strip() for cell in row] for row in first_rows(text, separator)]
        rows = [row for row in rows if sum(map(bool, row)) > 1 and not _MEDIA.fullmatch(row[0])]
        if rows and (found := _by_header(separator, rows[0]) or _by_times(separator, rows)):
            return found
    return None


def _by_header(separator: str, header: list[str]) -> ElanLayout | None:
    names = list(map(plain, header))
    times = {(m[1], m[2]): n for n, name in enumerate(names) if (m := _TIME_COLUMN.fullmatch(name))}
    forms = [
        form for _, form in times if ("begintime", form) in times and ("endtime", form) in times
    ]
    if not forms:
        return None
    form = next((each for each in _FORMS if each in forms), forms[0])
    texts = [
        n
        for n, name in enumerate(names)
        if name and n not in times.values() and name not in _NOT_TIERS
    ]
    tier, file = (
        next((names.index(name) for name in own if name in names), None)
        for own in (("tier", "tiername"), ("file", "filename", "filepath"))
    )
    start, end = times["begintime", form], times["endtime", form]
    unit = _FORMS.get(form, "mm:ss:ff")
    return ElanLayout(
        separator, header, start, end, unit, texts, tier if len(texts) == 1 else None, file
    )


def _by_times(separator: str, rows: list[list[str]]) -> ElanLayout | None:
    """The layout of rows with no header: a tier, [participant,] times, a text and [a file]."""
    width = max(map(len, rows))
    table = [row + [""] * (width - len(row)) for row in rows]
    columns = list(zip(*table, strict=True))
    timed = [sum(map(_is_time, column)) >= len(column) / 2 for column in columns]
    first = next((n for n, is_timed in enumerate(timed) if is_timed), width)
    after = next((n for n in range(first, width) if not timed[n]), width)
    files = [n for n in range(after + 1, width) if columns[n][0].endswith(".eaf")]
    rest = [n for n in range(after + 1, width) if any(columns[n]) and n not in files]
    headed = any(
        all(cell and not _is_time(cell) for cell in row[first:after])
        for row in table[:ROWS_TO_SEARCH]
    )
    if first > 2 or after == width or rest or headed:
        return None
    sound = [row[first:after] for row in table if all(map(_is_time, row[first:after]))]
    if not sound or (forms := _forms(sound)) is None:
        return None
    # Two times alone are as likely to follow a clip's name, or a clip's and a model's.
    if after - first == 2 and not (first == 2 and (not any(columns[1]) or separator == "\t")):
        return None
    begins, ends = ([row[n : n + forms] for row in sound] for n in (0, forms))
    form, unit = _best_form(begins, ends)
    names = [f"column {n}" for n in range(1, width + 1)]
    start, tier = first + form, 0 if first else None
    return ElanLayout(
        separator, names, start, start + forms, unit, [after], tier, next(iter(files), None)
    )


def _is_time(cell: str) -> bool:
    return cell[:1].isdigit() and (_is_timecode(cell) or is_time(cell))


def _is_timecode(cell: str) -> bool:
    return bool(re.fullmatch(r"\d\d:\d\d:\d\d[:;]\d\d", cell))


def _forms(rows: list[list[str]]) -> int | None:
    """In how many forms each time is given: the begin, the end, and perhaps the duration."""
    width = len(rows[0])
    for forms, times in ((width // times, times) for times in (2, 3) if not width % times):
        groups = [[row[n * forms : (n + 1) * forms] for n in range(times)] for row in rows]
        if (
            forms
            and all(_agree(group) for row in groups for group in row)
            and (times == 2 or all(_lasts(*(group[0] for group in row)) for row in groups))
        ):
            return forms
    return None


def _agree(forms: list[str]) -> bool:
    first, *others = [time_of(cell, "time") for cell in forms if not _is_timecode(cell)] or [0]
    return all(min(abs(each - first), abs(each / 1000 - first)) <= 100 for each in others)


def _lasts(*times: str) -> bool:
    if any(map(_is_timecode, times)):
        return True
    begin, end, duration = (time_of(cell, "time") for cell in times)
    return abs(end - begin - duration) <= 200


def _counts_ms(begins: Sequence[str], ends: Sequence[str]) -> bool:
    """Whether the times are milliseconds: all whole numbers, and too far apart for seconds."""
    times = [time_of(cell, "time") for cell in (*begins, *ends)]
    length = median(b - a for a, b in zip(times, times[len(begins) :], strict=False)) / 1000
    shortest = 100 if all(map(str.isdigit, ends)) else 600
    return length >= shortest and not any(time % 1000 for time in times)


def _best_form(begins: list[list[str]], ends: list[list[str]]) -> tuple[int, str]:
    """Which form of the times to read. Seconds come first, as spreadsheets round clock times."""
    units = []
    for begin, end in zip(zip(*begins, strict=True), zip(*ends, strict=True), strict=True):
        if any(":" in cell for cell in end):
            units.append("mm:ss:ff" if _is_timecode(end[0]) else "clock")
        else:
            units.append("ms" if _counts_ms(begin, end) else "seconds")
    best = min(units, key=["seconds", "ms", "clock", "mm:ss:ff"].index)
    return units.index(best), "seconds" if best == "clock" else best
