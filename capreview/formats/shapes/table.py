"""A table's rows as captions. Columns are found by their names, and checked by what they hold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from capreview.errors import BadValue, Refusal
from capreview.formats.options import TEXT_ROLES, Options
from capreview.formats.parsed import CaptionRows, ParsedCaption
from capreview.formats.parsing.columns import (
    VAGUE,
    Chosen,
    columns_of,
    plain,
    present,
    spellings_of,
)
from capreview.formats.parsing.grids import Grid, Rate, Row, is_blank
from capreview.formats.parsing.json_text import loose_values
from capreview.formats.parsing.origins import Origin, is_plain, is_prompt, is_prose, origin_of
from capreview.formats.parsing.paths import item_of, steps_of, values_at
from capreview.formats.parsing.values import clip_of, name_of
from capreview.formats.shapes.rivals import Rival, TextChooser
from capreview.formats.shapes.table_rows import add_window, cell_text
from capreview.formats.shapes.texts import ReadReply, has_own_times, text_caption
from capreview.formats.shapes.unnamed import (
    is_video_name,
    own_times,
    require_known_end,
    require_no_times,
    require_one_clip,
)
from capreview.words import listed, quoted

ROWS_SAMPLED = 200
_ROLES = ("clip", "model", "start", "end", "time", *TEXT_ROLES, "duration", "fps", "frames")
_TIME_ROLES = ("start", "end", "time")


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
    samples = _samples(grid.header, body)
    findings.fields |= {name: str(cell or "")[:200] for name, cell in samples.items() if name}
    try:
        at, unit = _columns(grid, body, samples, chooser)
    except BadValue as cause:
        raise Refusal(f"{grid.place}: {cause}") from None
    paths = {role: steps for role, (_, steps) in _paths(grid.header, chooser.chosen).items()}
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
                row[role] = item_of(values_at(_unpacked(row[role]), paths[role]) or None)
            clip, model = _names(row, at, grid.title)
            if timed:
                caption = rows.of(clip, model, place)
                for each in _windows(row):
                    add_window(caption, each, at, place)
            else:
                caption = _untimed(place, row, at, read_reply)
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
    row["clip"] = _sole(row["clip"])
    return clip_of(row["clip"]), name_of(row.get("model"), "model") if "model" in at else sheet


def _unpacked(cell: Any) -> Any:
    """The list or object that a data frame wrote into a cell, or else the cell."""
    if isinstance(cell, str) and cell[:1] in "[{(" and cell.rstrip()[-1:] in "]})":
        with suppress(BadValue):
            values, rest = loose_values(cell)
            return cell if rest.strip() or len(values) != 1 else values[0]
    return cell


def _sole(cell: Any) -> Any:
    """A list of one text stands for that text."""
    listed = isinstance(cell, str) and cell[:2] in ("['", '["')
    return item if listed and isinstance(item := item_of(_unpacked(cell)), str) else cell


def _windows(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A row, or where its cells are lists, a row for each of their items."""
    role = "start" if "start" in row else "time"
    if str(row.get(role))[:1] != "[":
        yield row | {"text": _sole(row["text"])} if str(row.get("text"))[:1] == "[" else row
        return
    times, texts, ends = (_unpacked(row.get(each)) for each in (role, "text", "end"))
    nested = isinstance(times, list) and bool(times) and isinstance(times[0], list)
    if not isinstance(times, list) or not (nested or (role == "start" and isinstance(texts, list))):
        if isinstance(texts, list) and isinstance(times, list) and len(texts) == len(times):
            nested = True
        else:
            yield row | {"text": _sole(row.get("text", ""))}
            return
    texts = texts if isinstance(texts, list) else [row.get("text", "")] * len(times)
    if len(texts) != len(times) or (isinstance(ends, list) and len(ends) != len(times)):
        raise BadValue(f"there are {len(times):,} time ranges for {len(texts):,} sentences.")
    for number, (time, text) in enumerate(zip(times, texts, strict=True)):
        yield (
            row
            | {role: time, "text": text}
            | ({"end": ends[number]} if isinstance(ends, list) else {})
        )


def _untimed(
    place: str, row: dict[str, Any], at: dict[str, int], read_reply: ReadReply
) -> ParsedCaption:
    """A row with no times of its own is a whole caption."""
    role = next((role for role in ("reply", "overview", "text") if role in row), "text")
    text = cell_text(_sole(row.get(role) or ""), role)
    if role == "overview":
        return ParsedCaption(place, overview=text)
    return read_reply(place, text) if role == "reply" else text_caption(place, text, read_reply)


def _samples(header: tuple[str, ...], body: Sequence[Row]) -> dict[str, Any]:
    """By name, a column's first sentence, or else its first filled cell."""
    found: dict[str, Any] = {}
    for n, name in enumerate(header):
        cells = [c[n] for _, c in body[:ROWS_SAMPLED] if n < len(c) and not is_blank(c[n])]
        prose = [cell for cell in cells[:20] if isinstance(cell, str) and is_prose(cell)]
        mostly = prose and len(prose) * 2 >= len(cells[:20])
        found.setdefault(name, prose[0] if mostly else next(iter(cells), None))
    return found


def _paths(header: tuple[str, ...], chosen: Chosen) -> dict[str, tuple[str, list[str]]]:
    """By role, the column and the further steps of each choice that reaches into a cell."""
    found = {}
    for role, name in chosen:
        if not spellings_of(name, header):
            first, *steps = steps_of(name) or [name]
            if not (steps and (own := spellings_of(first, header))):
                raise BadValue(f"there is no column {quoted(name)}. {_known(header)}")
            found[role] = own[0], steps
    return found


def _known(header: tuple[str, ...]) -> str:
    return f"The columns are {listed(map(quoted, filter(None, header)), 20) or 'unnamed'}."


def _columns(
    grid: Grid, body: Sequence[Row], samples: dict[str, Any], chooser: TextChooser
) -> tuple[dict[str, int], str | None]:
    """Each role's place in the header, and the unit that the names of the times state."""
    header, options = grid.header, chooser.options
    paths = _paths(header, chooser.chosen)
    for role, (name, steps) in paths.items():
        if not values_at(_unpacked(samples[name]), steps):
            raise BadValue(f"there is no column {quoted(options.columns[role])}. {_known(header)}")
    chosen = tuple(pair for pair in chooser.chosen if pair[0] not in paths)
    inside = {role: header.index(name) for role, (name, _) in paths.items()}
    at = _places(header, chosen, samples) | inside
    at = _with_one_text(grid, body, at, samples, chooser)
    if text := next((Rival(header[at[r]], "") for r in ("text", "reply") if r in at), None):
        own = own_times(header, options.ground_truth) if chooser.is_marked(text) else {}
        if own and options.columns.keys().isdisjoint(_TIME_ROLES):
            chosen = (*chosen, *own.items())
            times = _places(header, chosen, samples)
            at = {r: n for r, n in at.items() if r not in _TIME_ROLES} | {
                r: n for r, n in times.items() if r in _TIME_ROLES
            }
    if "time" in dict(chosen) and "end" not in dict(chosen):
        at.pop("end", None)
    if "start" in at or "time" in at:
        _check_timed(grid, body, at, samples, chooser)
    else:
        _check_untimed(grid, at, samples, chooser)
    chooser.roles |= {role: header[n] for role, n in at.items()}
    chooser.roles |= {role: options.columns[role] for role in paths}
    return at, columns_of(header, chosen).unit if at.keys() & {*_TIME_ROLES} else None


def _places(header: tuple[str, ...], chosen: Chosen, samples: dict[str, Any]) -> dict[str, int]:
    """By their names alone. A text's is there only if it was chosen."""
    columns, given = columns_of(header, chosen), dict(chosen)
    roles = (role for role in _ROLES if role in given or role not in (*TEXT_ROLES, "frames"))
    at = {role: place for role in roles if (place := columns.place(role)) is not None}
    if "frames" in columns.at:
        at["frames"] = columns.at["frames"]
    name = header[at["model"]] if "model" in at and "model" not in given else ""
    if plain(name) == "system" and is_prompt(samples[name]):
        del at["model"]
    named = [n for n, name in enumerate(header) if is_video_name(_sole(samples[name]))]
    if "clip" not in at and len(named) == 1 and named[0] not in at.values():
        at["clip"] = named[0]
    return at


def _with_one_text(
    grid: Grid,
    body: Sequence[Row],
    at: dict[str, int],
    samples: dict[str, Any],
    chooser: TextChooser,
) -> dict[str, int]:
    header, timed = grid.header, "start" in at or "time" in at
    busy = {n for role, n in at.items() if role not in TEXT_ROLES}
    rivals = {
        n: Rival(name, str(_sole(samples[name]) or ""))
        for n, name in enumerate(header)
        if name and n not in busy
    }
    overview = columns_of(header).at.get("overview")
    place = next((at[role] for role in ("reply", "text") if role in at), None)
    if place is None and (timed or "overview" not in at):
        free = {n: each for n, each in rivals.items() if n != at.get("overview")}
        texts = [each for n, each in free.items() if not (timed and n == overview)]
        best = chooser.best(grid.place, texts) or chooser.best(grid.place, list(free.values()))
        if best is None:
            raise _lacking("text", header)
        place = next(n for n, each in free.items() if each is best)
        _require_agreement(grid, body, place, rivals, chooser)
    taken = rivals.get(at["overview"] if place is None else place) or Rival("", "")
    marked = chooser.is_marked(taken)
    if place is not None:
        usual = next((role for role in ("reply", "overview") if role in taken.roles), "text")
        role = next(
            (r for r in ("reply", "text") if r in at),
            "reply" if marked and usual == "text" and not chooser.options.ground_truth else usual,
        )
        if timed and (marked or role == "reply") and has_own_times(taken.sample):
            at, timed = {r: n for r, n in at.items() if r not in _TIME_ROLES}, False
        at = {r: n for r, n in at.items() if r not in ("text", "reply")}
        at["text" if timed else role] = place
    if timed and not marked and overview in rivals and overview != place:
        at.setdefault("overview", overview or 0)
    others = [each for n, each in rivals.items() if n not in at.values()]
    chooser.settle([taken], others, every_record=False)
    return at


def _require_agreement(
    grid: Grid, body: Sequence[Row], place: int, rivals: dict[int, Rival], chooser: TextChooser
) -> None:
    """Two columns with an equal claim may begin alike, or empty, and differ further down."""
    for other, rival in rivals.items():
        if other != place and chooser.rank(rival) == chooser.rank(rivals[place]):
            for _, cells in body:
                pair = [
                    str(cells[n] or "").strip() if n < len(cells) else "" for n in (place, other)
                ]
                if pair[0] != pair[1] and (pair[1] or "text" in rival.roles):
                    both = [rivals[place]._replace(sample=pair[0]), rival._replace(sample=pair[1])]
                    raise chooser.question(grid.place, both)


def _check_timed(
    grid: Grid,
    body: Sequence[Row],
    at: dict[str, int],
    samples: dict[str, Any],
    chooser: TextChooser,
) -> None:
    header, options = grid.header, chooser.options
    if (
        "clip" in at
        and "clip" not in options.columns
        and plain(header[at["clip"]]) in VAGUE["clip"]
    ):
        unsure = header[at.pop("clip")]
        if options.clip is None:
            raise BadValue(
                f"the column {quoted(unsure)} could name the clip, or only the row. Say "
                f"--column clip={unsure}, or give the one clip with --clip."
            )
    if "start" in at and at.keys().isdisjoint({"end", "duration"}):
        require_known_end(grid.place, samples)
    if "clip" not in at and options.clip is None and grid.title is None:
        rows = [dict(zip(header, cells, strict=False)) for _, cells in body]
        times = tuple((role, header[n]) for role, n in at.items() if role in _TIME_ROLES)
        require_one_clip(grid.place, rows, times)


def _check_untimed(
    grid: Grid, at: dict[str, int], samples: dict[str, Any], chooser: TextChooser
) -> None:
    if "end" in at:
        raise _lacking("start", grid.header)
    name = grid.header[next(at[role] for role in ("reply", "overview", "text") if role in at)]
    text = Rival(name, str(samples[name] or ""))
    if not has_own_times(text.sample):
        cells = {key: _unpacked(cell) for key, cell in samples.items()}
        require_no_times(grid.place, cells, text, chooser)
    if "clip" not in at and not (chooser.is_marked(text) or chooser.options.columns):
        raise BadValue(
            f"no column is known for the start or the clip. {_known(grid.header)} Name one with "
            "--column start=NAME or --column clip=NAME."
        )


def _lacking(role: str, header: tuple[str, ...]) -> BadValue:
    return BadValue(
        f"no column is known for the {role}. {_known(header)} Name it with --column {role}=NAME."
    )
