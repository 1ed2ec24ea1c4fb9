"""Captions in a table, a row a window. Columns are found by their names."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from capreview.errors import BadValue, Refusal
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsed import CaptionRows, ParsedCaption, Span
from capreview.formats.parsing.columns import VAGUE, columns_of, plain
from capreview.formats.parsing.grids import Grid, Rate, is_blank
from capreview.formats.parsing.times import ends_of
from capreview.formats.parsing.values import clip_of, name_of, text_of
from capreview.words import listed, quoted

_ROLES = ("clip", "model", "start", "end", "time", "text", "overview", "reply", "duration", "fps")
_RULE = re.compile(r"^[ \t]*+\|?[ \t:]*+-{2,}+[ \t:]*+\|[ \t:|-]*+$", re.M)


def caption_header(options: Options) -> Rate:
    return partial(_rate, chosen=tuple(options.columns.items()))


def _rate(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> int:
    """Two known names make a header, even if some that are needed are not among them."""
    places = set(columns_of(names, chosen).at.values())
    short = all(len(name) < 80 for name in names)
    return len(places) if len(places) > 1 and short else 0


def read_table(
    grid: Grid, options: Options, findings: Findings
) -> tuple[list[ParsedCaption], dict[str, str]]:
    """The captions, and the column that was taken for each role."""
    findings.header = grid.header
    try:
        at, unit = _columns(grid.header, options)
    except BadValue as cause:
        raise Refusal(f"{grid.place}: {cause}") from None
    rows, whole = CaptionRows(), []
    width = max(n for n, name in enumerate(grid.header) if name) + 1
    for number, cells in grid.rows:
        if all(map(is_blank, cells)) or tuple(cells) == grid.header:
            continue
        place = f"{grid.place}, row {number}"
        try:
            if len(cells) > len(grid.header) and not all(map(is_blank, cells[width:])):
                raise BadValue(
                    "it has more cells than the header. Put a text with a separator in quotes."
                )
            row = {
                role: cells[n]
                for role, n in at.items()
                if n < len(cells) and not is_blank(cells[n])
            }
            if "text" not in row and plain(str(row.get("clip"))) in ("total", "sum", "average"):
                raise BadValue("this is a row of totals. Delete it.")
            if "clip" in at and "clip" not in row:
                raise BadValue("the clip is missing. Give it on every row, with no merged cells.")
            clip = clip_of(row.get("clip")) if "clip" in at else grid.title
            model = (
                name_of(row.get("model"), "model")
                if "model" in at
                else grid.title
                if "clip" in at
                else None
            )
            if "start" in at or "time" in at:
                caption = rows.of(clip, model, place)
                _add_window(caption, row, at, place)
            else:
                caption = _untimed(place, row, options, findings)
                caption.clip, caption.model = clip, model
                whole.append(caption)
            caption.note_folder(row.get("clip"))
            caption.unit, caption.fps = caption.unit or unit, row.get("fps")
            if "end" in at or not ("start" in at or "time" in at):
                caption.duration = row.get("duration")
        except BadValue as cause:
            findings.problems.append((place, str(cause)))
    timed = [each for each in rows.captions.values() if each.spans or each.overview]
    return [*whole, *timed], {role: grid.header[n] for role, n in at.items()}


def _columns(header: tuple[str, ...], options: Options) -> tuple[dict[str, int], str | None]:
    known = f"The columns are {listed(map(quoted, filter(None, header)), 20) or 'unnamed'}."
    for name in options.columns.values():
        if plain(name) not in map(plain, header):
            raise BadValue(f"there is no column {quoted(name)}. {known}")
    columns = columns_of(header, tuple(options.columns.items()))
    at = {role: place for role in _ROLES if (place := columns.place(role)) is not None}
    if at.get("overview", -1) == at.get("text"):
        del at["overview" if columns.timed else "text"]
    if columns.timed and "text" not in at and "reply" in at:
        at["text"] = at.pop("reply")
    if (
        columns.timed
        and "clip" in at
        and "clip" not in options.columns
        and plain(header[at["clip"]]) in VAGUE["clip"]
    ):
        unsure = header[at.pop("clip")]
        if options.clip is None:
            raise BadValue(
                f"the column {quoted(unsure)} could name the clip, or only the row. Say "
                f"--column clip={unsure}, or give the one clip with --clip."
            )
    lacking = (
        "text"
        if not {"text", "overview", "reply"} & at.keys() or (columns.timed and "text" not in at)
        else None
    )
    if not lacking and not columns.timed and ("end" in at or "clip" not in at):
        lacking = "start"
    if lacking:
        raise BadValue(
            f"no column is known for the {lacking}. {known} Name it with --column {lacking}=NAME."
        )
    return at, columns.unit


def _add_window(
    caption: ParsedCaption, row: dict[str, Any], at: dict[str, int], place: str
) -> None:
    if "overview" in row:
        overview = _text(row["overview"], "overview")
        if caption.overview not in (None, overview):
            raise BadValue("an earlier row gives this caption another overview.")
        caption.overview = overview
        if not {"start", "end", "time", "text"} & row.keys():
            return
    start, end = (row.get("start"), None) if "start" in at else ends_of(row.get("time"))
    if "end" in at:
        end = row.get("end", "")
    lasts = row.get("duration") if end is None else None
    caption.spans.append(Span(start, end, _text(row.get("text", ""), "text"), place, False, lasts))


def _untimed(
    place: str, row: dict[str, Any], options: Options, findings: Findings
) -> ParsedCaption:
    from capreview.formats.captions.json_captions import JsonCaptions

    role = next((role for role in ("reply", "overview", "text") if role in row), "text")
    reader = JsonCaptions(options, findings)
    return reader.of_text(place, _text(row.get(role, ""), role), role)


def _text(cell: Any, what: str) -> str:
    return text_of(cell if isinstance(cell, str) else str(cell), what).strip()


def is_markdown(text: str) -> bool:
    return "|" in text and _RULE.search(text, 0, 100_000) is not None


def markdown_table(place: str, text: str, options: Options) -> tuple[ParsedCaption, str] | None:
    """A reply's table as a caption, and the text around it. None if it has no such table."""
    rule = _RULE.search(text) if "|" in text else None
    if rule is None:
        return None
    before, _, head = text[: rule.start()].rstrip("\n").rpartition("\n")
    lines = text[rule.end() :].lstrip("\n").split("\n")
    length = next((n for n, line in enumerate(lines) if "|" not in line), len(lines))
    header, rows = (
        tuple(_cells(head)),
        [_cells(line) for line in lines[:length] if not _RULE.match(line)],
    )
    columns = columns_of(header, tuple(options.columns.items()))
    if not columns.timed:
        return None
    if (clip := columns.at.get("clip")) is not None and plain(header[clip]) not in VAGUE["clip"]:
        keys = {row[clip] for row in rows if len(row) == len(header)}
        if len(keys) > 1 and not all(map(str.isdigit, keys)):
            raise BadValue("this Markdown table is about several clips. Save it as CSV.")
    timing = {
        role: n for role in ("start", "end", "time") if (n := columns.place(role)) is not None
    }
    # A model's table has whatever columns it likes, and all of them are what it said.
    told = [
        n
        for n in range(len(header))
        if n not in timing.values()
        and n != columns.at.get("duration")
        and not all(n >= len(row) or re.fullmatch(r"(?:\w+ )?#?\d*\.?", row[n]) for row in rows)
    ]
    told = [columns.at["text"]] if "text" in options.columns and "text" in columns.at else told
    caption = ParsedCaption(place, unit=columns.unit)
    for cells in rows:
        row: dict[str, Any] = {role: cells[n] for role, n in timing.items() if n < len(cells)}
        extra = range(len(header), len(cells))
        row["text"] = " | ".join(cells[n] for n in (*told, *extra) if n < len(cells) and cells[n])
        _add_window(caption, row, timing, place)
    caption.spans = [span._replace(place=None) for span in caption.spans]
    return caption, "\n".join([before, "\n#", *lines[length:]])


def _cells(line: str) -> Sequence[str]:
    parts = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    return [
        re.sub(r"<br ?/?>", " ", part).replace("\\|", "|").replace("**", "").strip(" `\t")
        for part in parts
    ]
