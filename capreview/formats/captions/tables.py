"""CSV, TSV and XLSX, a row a window. Columns are found by their names."""

from functools import partial
from typing import Any

from capreview.errors import BadValue, Refusal
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile, has_reply_markup
from capreview.formats.options import Options
from capreview.formats.parsed import CaptionRows, ParsedCaption, ParsedFile
from capreview.formats.parsing.columns import VAGUE, columns_of, plain
from capreview.formats.parsing.grids import (
    Grid,
    Rate,
    has_header,
    is_blank,
    text_grid,
    workbook_grids,
)
from capreview.formats.parsing.values import clip_of, name_of
from capreview.formats.replies.embedded import reply_reader
from capreview.formats.shapes.markdown import is_markdown
from capreview.formats.shapes.table_rows import add_window, cell_text
from capreview.formats.shapes.texts import text_caption
from capreview.words import listed, quoted

SAMPLE = """\
start,end,text
0,3.2,A bus passes.
3.2,6.5,It rains.
"""
_ROLES = ("clip", "model", "start", "end", "time", "text", "overview", "reply", "duration", "fps")


def claims(file: InputFile) -> bool:
    """Whether the file has a known header, and is not a reply or ASS subtitles that hold one."""
    text = file.text
    if not file.named_as_csv and (
        is_markdown(text) or has_reply_markup(text) or text.startswith("[Script")
    ):
        return False
    return has_header(text, _header_rate(file.options))


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """The captions in a table of text, or in each sheet of a workbook."""
    rate = _header_rate(file.options)
    if file.binary:
        grids = workbook_grids(file.path, file.binary, rate, findings)
    elif grid := text_grid(file.path, file.text, rate):
        grids = [grid]
    else:
        raise file.unrecognised()
    parsed = ParsedFile([])
    for grid in grids:
        captions, parsed.columns = _read_grid(grid, file.options, findings)
        parsed.captions += captions
    return parsed


def _header_rate(options: Options) -> Rate:
    return partial(_rate, chosen=tuple(options.columns.items()))


def _rate(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> int:
    """Two known names make a header, even if some that are needed are not among them."""
    places = set(columns_of(names, chosen).at.values())
    short = all(len(name) < 80 for name in names)
    return len(places) if len(places) > 1 and short else 0


def _read_grid(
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
                add_window(caption, row, at, place)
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


def _untimed(
    place: str, row: dict[str, Any], options: Options, findings: Findings
) -> ParsedCaption:
    """A row with no times of its own is a whole caption."""
    role = next((role for role in ("reply", "overview", "text") if role in row), "text")
    text = cell_text(row.get(role, ""), role)
    if role == "overview":
        return ParsedCaption(place, overview=text)
    read_reply = reply_reader(options, findings)
    return read_reply(place, text) if role == "reply" else text_caption(place, text, read_reply)
