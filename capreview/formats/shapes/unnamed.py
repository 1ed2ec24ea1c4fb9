"""Clips and times under names that are not known, which must not be dropped in silence."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from capreview.errors import BadValue, Refusal
from capreview.formats.parsing.columns import VAGUE, Chosen, meanings_of, plain
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.origins import (
    MODEL_WORDS,
    TRUTH_WORDS,
    Origin,
    is_prose,
    origin_of,
    word_set,
    words_of,
)
from capreview.formats.parsing.paths import item_of, leaves_of
from capreview.formats.parsing.times import ends_of, is_range, is_time, time_of
from capreview.formats.shapes.json_windows import Fields
from capreview.formats.shapes.rivals import Rival, TextChooser, option
from capreview.model.clip import VIDEO_ENDINGS, clip_key
from capreview.words import quoted

_FOOTAGE = word_set(
    "video videos vid clip clips file movie film media recording episode youtube yt footage"
)
_WITHIN_A_CLIP = word_set(
    "event segment seg window row index idx narration annotation shot scene step caption"
    " sentence cue line speaker track tier layer level type kind category class label tag score"
    " confidence rank action verb noun actor person subject annotator source language start end"
    " time frame duration no number"
)
_STARTS = word_set("start starts begin beginning onset st from")
_ENDS = word_set("end ends ending stop finish offset ed et to")
_RANGES = word_set(
    "window windows span spans segment segments seg moment moments interval intervals range"
    " ranges time times timestamp timestamps ts stamps boundary boundaries bounds period"
    " temporal"
)
_CLOCK_RANGE = r"\W?\d[\d:.]*:\d\d\S*\s*(?:-+>?|–|to)\s*\d[\d:.]*:\d\d\S*"


def is_video_name(value: Any) -> bool:
    """Whether a value is the name of a video's file."""
    if not isinstance(value, str) or len(value) > 1000:
        return False
    stem, _, ending = value.rpartition("/")[2].rpartition(".")
    return bool(stem) and ending.lower() in VIDEO_ENDINGS and not is_prose(stem)


def nested_clip(place: str, record: Record) -> tuple[str, Any] | None:
    """The path and value that name the clip of a record with no usual key for it."""
    found: dict[str, tuple[str, Any]] = {}
    for path, leaf in leaves_of(record):
        value, name = item_of(leaf), path.removesuffix(".path").rpartition(".")[2]
        named = _names_a_clip(name) and type(value) in (str, int) and 0 < len(str(value)) < 300
        if named or is_video_name(value):
            found.setdefault(clip_key(str(value)), (path, value))
    if len(set(dict(found.values()))) > 1:
        lines = (f"\n  {option('clip', path)} for {quoted(v)}" for path, v in found.values())
        raise Refusal(f"{place}: several keys could name the clip. Choose one:{''.join(lines)}")
    return next(iter(found.values())) if len(found) == 1 else None


def _names_a_clip(name: str) -> bool:
    """Deep in a record, a `path` or a `file` may be anything's."""
    vague = plain(name) in (*VAGUE["clip"], "path", "file", "filename", "customid")
    return not vague and any(role == "clip" for role, *_ in meanings_of(name.removesuffix("s")))


def doubt_row_number(record: Record, name: str, chooser: TextChooser) -> None:
    """Warn where a number was taken for the clip, though the record has a video's name too."""
    for path, leaf in leaves_of(record) if str(record[name]).isdigit() else ():
        if is_video_name(value := item_of(leaf)) and clip_key(value) != str(record[name]):
            chooser.left_out(path, value, f"If it names the clip, give {option('clip', path)}.")


def require_one_clip(place: str, rows: Sequence[Record], chosen: Chosen) -> None:
    """Refuse windows that name no clip, if some field of theirs seems to tell clips apart."""
    for name in rows[0] if len(rows) > 1 else ():
        if any(role != "clip" for role, *_ in meanings_of(name)) or name in dict(chosen).values():
            continue
        values = [item_of(row.get(name)) for row in rows]
        if not all(type(v) in (str, int) and not is_prose(str(v)) for v in values):
            continue
        if len(set(values)) > 1 and _tells_clips_apart(
            name, values, (Fields(row, chosen) for row in rows)
        ):
            first, second, *_ = dict.fromkeys(values)
            raise Refusal(
                f"{place}: no clip is named, but {quoted(name)} could name one, as in "
                f"{quoted(first)} and {quoted(second)}. Say {option('clip', name)}, or give the "
                "one clip with --clip."
            )


def _tells_clips_apart(name: str, values: list[Any], rows: Iterable[Fields]) -> bool:
    words = set(words_of(name))
    numbered = all(re.fullmatch(r"(?:[A-Za-z]+ )?[\d.]+", str(value)) for value in values)
    if all(map(is_video_name, values)) or (words & _FOOTAGE and not numbered):
        return True
    counts_rows = numbered and len(set(values)) == len(values)
    if (counts_rows or words & _WITHIN_A_CLIP) and not words & _FOOTAGE:
        return False
    # One clip's windows run on from each other, and a new clip's begin again.
    changes = [
        (later[0] < earlier[1] - 500, later[0] < earlier[0])
        for (one, earlier), (other, later) in pairwise(zip(values, map(_range, rows), strict=True))
        if one != other and earlier and later
    ]
    once_each = len(changes) < len(set(values))
    overlapping, restarting = (sum(each[n] for each in changes) for n in (0, 1))
    return restarting > len(changes) / 3 or (once_each and overlapping > len(changes) / 2)


def _range(row: Fields) -> tuple[int, int] | None:
    try:
        times = (row["start"], row["end"]) if "start" in row.columns.at else ends_of(row["time"])
        start = time_of(times[0], "start")
        return start, start if times[1] is None else time_of(times[1], "end")
    except BadValue:
        return None


def require_no_times(
    place: str, record: Mapping[str, Any], text: Rival, chooser: TextChooser
) -> None:
    """Refuse to read a text as a whole clip's where a field beside it seems to hold its times."""
    if "overview" in chooser.options.columns:
        return
    if (found := _unknown_times({k: v for k, v in record.items() if k != text.name})) is None:
        return
    name, options = found
    if chooser.is_marked(text) or "reply" in text.roles or "reply" in chooser.options.columns:
        chooser.left_out(name, str(record[name]), f"If it is the text's time, give {options}.")
        return
    raise Refusal(
        f"{place}: {quoted(name)} looks like a time, as in {quoted(record[name])}. Read it with "
        f"{options}, or leave it out with {option('overview', text.name)}."
    )


def require_known_end(place: str, window: Mapping[str, Any]) -> None:
    """Refuse to work out a window's end where a field seems to state it."""
    if name := next(_named(window, _ENDS), None):
        raise Refusal(
            f"{place}: {quoted(name)} looks like a window's end, as in {quoted(window[name])}. "
            f"Read it with {option('end', name)}."
        )


def _unknown_times(record: Mapping[str, Any]) -> tuple[str, str] | None:
    """A field that seems to hold a record's times, and the options that would read them."""
    for name, value in record.items():
        if type(value) is str and not value[:3].strip("[(< ")[:1].isdigit():
            continue
        named = not _RANGES.isdisjoint(words_of(name))
        if isinstance(value, list) and value:
            listed = (
                isinstance(value[0], list) and len(value[0]) in (2, 3) and is_range(value[0][:2])
            )
            if (named and (listed or is_range(value))) or (
                listed and len(value[0]) == 2 and ":" in str(value[0])
            ):
                return name, option("time", name)
        elif isinstance(value, str) and len(value) < 60 and value[-1:] != "Z":
            if re.fullmatch(_CLOCK_RANGE, value) or (named and is_range(value)):
                return name, option("time", name)
        elif isinstance(value, dict) and origin_of(name) is not Origin.TRUTH:
            inner = Fields(value, ())
            if "start" in inner.columns.at and inner.has_range:
                both = (option(role, f"{name}.{inner.name(role)}") for role in ("start", "end"))
                return name, " ".join(both)
    start, end = (next(_named(record, words), None) for words in (_STARTS, _ENDS))
    return (start, f"{option('start', start)} {option('end', end)}") if start and end else None


def _named(record: Mapping[str, Any], words: frozenset[str]) -> Iterator[str]:
    for name, value in record.items():
        first = value[0] if isinstance(value, list) and value else value
        own = words_of(name)
        lone_offset = "offset" in own and not any("onset" in words_of(key) for key in record)
        if not (words.isdisjoint(own) or lone_offset) and is_time(first):
            yield name


def own_times(names: Sequence[str], truth: bool) -> dict[str, str]:
    """By role, the times that are marked as the model's, like `pred_start`, or as the truth's."""
    marks, found = TRUTH_WORDS if truth else MODEL_WORDS, dict[str, str]()
    for name in names:
        if not marks.isdisjoint(words := words_of(name)):
            rest = "_".join(word for word in words if word not in marks)
            meant = (role for role, *_ in meanings_of(rest) if role in ("start", "end", "time"))
            found |= dict.fromkeys(meant, name)
    return found
