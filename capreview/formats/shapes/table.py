"""A table's rows as captions."""

from functools import partial
from typing import Any

from capreview.errors import BadValue, Refusal
from capreview.formats.options import Options
from capreview.formats.parsed import CaptionRows, ParsedCaption
from capreview.formats.parsing.columns import (
    Chosen,
    columns_of,
    plain,
    present,
)
from capreview.formats.parsing.grids import Grid, Rate, is_blank
from capreview.formats.parsing.origins import Origin, is_plain, origin_of
from capreview.formats.parsing.paths import item_of, values_at
from capreview.formats.parsing.values import clip_of, name_of
from capreview.formats.shapes.rivals import TextChooser
from capreview.formats.shapes.table_columns import paths_in, roles_in, samples_of
from capreview.formats.shapes.table_rows import add_window, cell_text, sole, unpacked, windows_of
from capreview.formats.shapes.texts import ReadReply, text_caption


def header_rate(options: Options) -> Rate:
    """How well some cells do as the header of a table of captions."""
    return partial(_rate, chosen=tuple(options.columns.items()))


def _rate(names: tuple[str, ...], chosen: Chosen) -> int:
    """Two known names make a header, even if some that are needed are not among them."""
    if not all(len(name) < 80 for name in names):
        return 0
    starts = [name.partition(".")[0] for _, name in chosen]
    places = set(columns_of(names, present(chosen, names)).at.values())
    places |= {n for n, name in enumerate(names) if _names_a_text(name) or name in starts}
    return len(places) if len(places) > 1 else 0


def _names_a_text(name: str) -> bool:
    told = origin_of(name) in (Origin.MODEL, Origin.TRUTH, Origin.CAPTION)
    return told and (is_plain(name) or ("_" in name and " " not in name))


def read_grid(grid: Grid, chooser: TextChooser, read_reply: ReadReply) -> list[ParsedCaption]:
    """The captions in a table. `chooser` learns which column was taken for each role."""
    findings = chooser.findings
    findings.header = grid.header
    body = [
        (number, cells)
        for number, cells in grid.rows
        if not all(map(is_blank, cells)) and tuple(cells) != grid.header and "```" not in cells
    ]
    width = max((n for n, name in enumerate(grid.header) if name), default=0) + 1
    samples = samples_of(grid.header, body)
    findings.fields |= {name: str(cell or "")[:200] for name, cell in samples.items() if name}
    try:
        at, unit = roles_in(grid, body, samples, chooser)
    except BadValue as cause:
        raise Refusal(f"{grid.place}: {cause}") from None
    paths = {role: steps for role, (_, steps) in paths_in(grid.header, chooser.chosen).items()}
    timed, rows, whole = "start" in at or "time" in at, CaptionRows(), []
    for number, cells in body:
        place = f"{grid.place}, row {number}"
        try:
            if len(cells) > len(grid.header) and not all(map(is_blank, cells[width:])):
                raise BadValue(
                    "it has more cells than the header. Put a text with a separator in quotes."
                )
            row = {r: cells[n] for r, n in at.items() if n < len(cells) and not is_blank(cells[n])}
            if not row:
                findings.leave_out(place, (str(cell) for cell in cells if not is_blank(cell)))
                continue
            for role in paths.keys() & row.keys():
                row[role] = item_of(values_at(unpacked(row[role]), paths[role]) or None)
            clip, model = _names(row, at, grid.title)
            if timed:
                caption = rows.of(clip, model, place)
                for each in windows_of(row):
                    add_window(caption, each, at, place)
            else:
                caption = _untimed(place, row, read_reply)
                caption.clip, caption.model = clip, model
                whole.append(caption)
            caption.note_folder(row.get("clip"))
            caption.unit = caption.unit or unit
            caption.fps, caption.frames = row.get("fps"), row.get("frames")
            if "end" in at or not timed:
                caption.duration = row.get("duration")
        except BadValue as cause:
            findings.problems.append((place, str(cause)))
    return [*whole, *(each for each in rows.captions.values() if each.spans or each.overview)]


def _names(
    row: dict[str, Any], at: dict[str, int], sheet: str | None
) -> tuple[str | None, str | None]:
    """A row's clip and model. Among several sheets, a sheet's title names whichever is lacking."""
    if "text" not in row and plain(str(row.get("clip"))) in ("total", "sum", "average"):
        raise BadValue("this is a row of totals. Delete it.")
    if "clip" not in at:
        return sheet, name_of(row.get("model"), "model") if "model" in at else None
    if "clip" not in row:
        raise BadValue("the clip is missing. Give it on every row, with no merged cells.")
    row["clip"] = sole(row["clip"])
    return clip_of(row["clip"]), name_of(row.get("model"), "model") if "model" in at else sheet


def _untimed(place: str, row: dict[str, Any], read_reply: ReadReply) -> ParsedCaption:
    """A row with no times of its own is a whole caption."""
    role = next((role for role in ("reply", "overview", "text") if role in row), "text")
    text = cell_text(sole(row.get(role, "")), role)
    if role == "overview":
        return ParsedCaption(place, overview=text)
    return read_reply(place, text) if role == "reply" else text_caption(place, text, read_reply)
