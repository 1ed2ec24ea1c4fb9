"""Which column of a table plays which role: by its name, checked against what it holds."""

from collections.abc import Sequence
from typing import Any

from capreview.errors import BadValue
from capreview.formats.options import TEXT_ROLES
from capreview.formats.parsing.columns import (
    VAGUE,
    Chosen,
    columns_of,
    plain,
    spellings_of,
)
from capreview.formats.parsing.grids import Grid, Row, is_blank
from capreview.formats.parsing.origins import Origin, is_prompt, is_prose
from capreview.formats.parsing.paths import steps_of, values_at
from capreview.formats.shapes.rivals import Rival, TextChooser
from capreview.formats.shapes.table_rows import sole, unpacked
from capreview.formats.shapes.texts import has_own_times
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


def samples_of(header: tuple[str, ...], body: Sequence[Row]) -> dict[str, Any]:
    """By name, a column's first sentence, or else its first filled cell."""
    found: dict[str, Any] = {}
    for n, name in enumerate(header):
        cells = [c[n] for _, c in body[:ROWS_SAMPLED] if n < len(c) and not is_blank(c[n])]
        prose = [cell for cell in cells[:20] if isinstance(cell, str) and is_prose(cell)]
        mostly = prose and len(prose) * 2 >= len(cells[:20])
        found.setdefault(name, prose[0] if mostly else next(iter(cells), None))
    return found


def paths_in(header: tuple[str, ...], chosen: Chosen) -> dict[str, tuple[str, list[str]]]:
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


def roles_in(
    grid: Grid, body: Sequence[Row], samples: dict[str, Any], chooser: TextChooser
) -> tuple[dict[str, int], str | None]:
    """Each role's place in the header, and the unit that the names of the times state."""
    header, options = grid.header, chooser.options
    paths = paths_in(header, chooser.chosen)
    for role, (name, steps) in paths.items():
        if not values_at(unpacked(samples[name]), steps):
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
    named = [n for n, name in enumerate(header) if is_video_name(sole(samples[name]))]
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
    """The places with that of the one text, and of any overview that goes with it."""
    header, timed = grid.header, "start" in at or "time" in at
    busy = {n for role, n in at.items() if role not in TEXT_ROLES}
    rivals = {
        n: Rival(name, str(sole(samples[name]) or ""))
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
        role = next((r for r in ("reply", "text") if r in at), _usual_role(taken))
        if timed and (marked or role == "reply") and has_own_times(taken.sample):
            at, timed = {r: n for r, n in at.items() if r not in _TIME_ROLES}, False
        at = {r: n for r, n in at.items() if r not in ("text", "reply")}
        at["text" if timed else role] = place
    if timed and not marked and overview in rivals and overview != place:
        at.setdefault("overview", overview or 0)
    others = [each for n, each in rivals.items() if n not in at.values()]
    chooser.settle([taken], others, every_record=False)
    return at


def _usual_role(text: Rival) -> str:
    if text.whose is Origin.MODEL or "reply" in text.roles:
        return "reply"
    return "overview" if "overview" in text.roles else "text"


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
        cells = {key: unpacked(cell) for key, cell in samples.items()}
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
