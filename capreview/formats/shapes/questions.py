"""What the user is asked, where a mapping would lose a clip, a time or a text in silence."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from capreview.core.errors import BadValue
from capreview.core.model.clip import without_signature
from capreview.core.words import listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsing.columns import columns_of, could_be, meanings_of, plain
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.origins import Origin, is_prose, origin_of, word_set, words_of
from capreview.formats.parsing.paths import item_of, leaves_of
from capreview.formats.parsing.times import ends_of, is_range, is_time, time_of
from capreview.formats.parsing.values import is_video_name
from capreview.formats.shapes.claims import Text, offered, option, question, wanted
from capreview.formats.shapes.mapping import FieldMapping
from capreview.formats.shapes.records import Records
from capreview.formats.shapes.survey import Survey
from capreview.formats.shapes.windows import has_roles

STARTS = word_set("start started begin on onset statestart")
STOPS = word_set("stop stopped end ended off offset statestop")
"""What the two rows of one window say of themselves."""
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


def no_such(name: str, findings: Findings) -> BadValue:
    """The error for a `--column` that names nothing."""
    names = listed(map(quoted, findings.fields), 30)
    return BadValue(f"there is no column or key {quoted(name)}. It has {names}.")


def no_text(survey: Survey) -> BadValue:
    """The error for records in which no field is known as the text."""
    leaves = dict(leaves_of({name: survey.first(name) for name in survey.names}))
    texts = [Text(p, v) for p, v in leaves.items() if isinstance(v, str) and is_prose(v)]
    return BadValue(
        f"no field is known for the text. It has {listed(map(quoted, survey.names), 20) or 'none'}."
        f" Name it with --column text=NAME.{offered('text', texts)}"
    )


def left_out(file: str, text: Text, advice: str, findings: Findings) -> None:
    """Say that a field was not read."""
    sample = quoted(without_signature(text.sample.strip()), 40)
    findings.gather(f"{quoted(text.name)} was left out ({sample}). {advice}", file)


def status_column(survey: Survey) -> str | None:
    """The column that says of each row whether it starts or stops a window."""
    for name, values in survey.values.items():
        said = {plain(str(value)) for value in values}
        if said & STARTS and said & STOPS and len(said - STARTS - STOPS) < 2:
            return name
    return None


def ask_about_rows(
    records: Records, survey: Survey, mapping: FieldMapping, options: Options
) -> None:
    """Refuse a mapping that seems to merge clips, or to give every window its session's text."""
    if "reviewer" in survey.names and "accept" in map(survey.first, ("overview", "windows")):
        raise BadValue("these are reviews. Import them with --reviews.")
    is_marked = origin_of(mapping.reply or mapping.text or "") is wanted(options)
    rivals = columns_of(survey.names, records.chosen).rivals.get("text", ())
    if records.is_table and mapping.text in rivals and not all(map(survey.first, rivals)):
        raise BadValue(could_be("text", rivals))
    nameless = not (mapping.clip or options.clip or records.title or records.entries[0].key)
    if mapping.windows and nameless:
        lists = (mapping.value(record, mapping.windows) for record in survey.records)
        _require_one_clip(
            [w for ws in lists if isinstance(ws, list) for w in ws if has_roles(w)], mapping
        )
    elif mapping.timed and not mapping.windows:
        if nameless:
            _require_one_clip(survey.records, mapping)
        if "text" not in options.columns and not is_marked:
            _require_own_texts(records.place, survey, mapping)
    elif records.is_table and not (options.columns or mapping.clip or is_marked):
        raise BadValue(
            f"no column is known for the start or the clip. It has "
            f"{listed(map(quoted, survey.names), 20)}. Name one with --column start=NAME or "
            "--column clip=NAME."
        )


def _require_own_texts(place: str, survey: Survey, mapping: FieldMapping) -> None:
    """Refuse a text that is the same in all of a clip's rows, if another field's words differ."""

    def differs(name: str | None) -> bool:
        first: dict[str, Any] = {}
        for record in survey.records:
            owner = str([mapping.value(record, role) for role in (mapping.clip, mapping.model)])
            if first.setdefault(owner, value := mapping.value(record, name)) != value:
                return True
        return False

    if differs(mapping.text):
        return
    others = [
        Text(name, value)
        for name in survey.names
        if isinstance(value := survey.first(name), str) and re.fullmatch(r"\D{2,}", value)
        if name not in mapping.shown().values() and origin_of(name) is not Origin.ASIDE
        if differs(name)
    ]
    if others:
        raise question(place, [*others, Text(mapping.text or "", str(survey.first(mapping.text)))])


def _require_one_clip(rows: Sequence[Record], mapping: FieldMapping) -> None:
    """Refuse windows that name no clip, if some field of theirs seems to tell clips apart."""
    for name in rows[0] if len(rows) > 1 else ():
        if (
            any(role != "clip" for role, *_ in meanings_of(name))
            or name in mapping.shown().values()
        ):
            continue
        values = [item_of(row.get(name)) for row in rows]
        if not all(type(v) in (str, int) and not is_prose(str(v)) for v in values):
            continue
        ranges = (range_of(row, mapping) for row in rows)
        if len(set(values)) > 1 and _tells_clips_apart(name, values, ranges):
            first, second, *_ = (without_signature(str(each)) for each in dict.fromkeys(values))
            raise BadValue(
                f"no clip is named, but {quoted(name)} could name one, as in {quoted(first)} and "
                f"{quoted(second)}. Say {option('clip', name)}, or give the one clip with --clip."
            )


def _tells_clips_apart(
    name: str, values: list[Any], ranges: Iterable[tuple[int, int] | None]
) -> bool:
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
        for (one, earlier), (other, later) in pairwise(zip(values, ranges, strict=True))
        if one != other and earlier and later
    ]
    once_each = len(changes) < len(set(values))
    overlapping, restarting = (sum(each[n] for each in changes) for n in (0, 1))
    return restarting > len(changes) / 3 or (once_each and overlapping > len(changes) / 2)


def range_of(row: Record, mapping: FieldMapping) -> tuple[int, int] | None:
    """A row's start and end in thousandths, if they can be read."""
    start, end, time = (mapping.value(row, n) for n in (mapping.start, mapping.end, mapping.time))
    try:
        start, end = ends_of(time) if start is None else (start, end)
        return time_of(start, "start"), time_of(start if end is None else end, "end")
    except BadValue:
        return None


def ask_about_times(
    place: str, survey: Survey, text: Text, is_reply: bool, findings: Findings
) -> None:
    """Refuse to read a text as a whole clip's where a field beside it seems to hold its times.

    Beside a model's reply such times are as often the truth's, so there it is a warning.
    """
    beside = {name: survey.first(name) for name in survey.names if name != text.name}
    lengths = {len(v) for v in beside.values() if isinstance(v, list) and is_prose(str(v[0]))}
    beside = {n: v for n, v in beside.items() if not (isinstance(v, list) and len(v) in lengths)}
    if (found := _unknown_times(beside)) is None:
        return
    name, options = found
    if not is_reply:
        raise BadValue(
            f"{quoted(name)} looks like a time, as in {quoted(beside[name])}. Read it with "
            f"{options}, or leave it out with {option('overview', text.name)}."
        )
    advice = f"If it is the text's time, give {options}."
    left_out(place, Text(name, str(beside[name])), advice, findings)


def require_known_end(survey: Survey) -> None:
    """Refuse to work out a window's end where a field seems to state it."""
    window = {name: survey.first(name) for name in survey.names}
    if name := next(_named(window, _ENDS), None):
        raise BadValue(
            f"{quoted(name)} looks like a window's end, as in {quoted(window[name])}. "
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
            at, keys = columns_of(tuple(value)).at, list(value)
            own = {role: keys[at[role]] for role in ("start", "end") if role in at}
            if len(own) == 2 and is_range([value[key] for key in own.values()]):
                return name, " ".join(option(role, f"{name}.{key}") for role, key in own.items())
    start, end = (next(_named(record, words), None) for words in (_STARTS, _ENDS))
    return (start, f"{option('start', start)} {option('end', end)}") if start and end else None


def _named(record: Mapping[str, Any], words: frozenset[str]) -> Iterator[str]:
    for name, value in record.items():
        first = value[0] if isinstance(value, list) and value else value
        own = words_of(name)
        lone_offset = "offset" in own and not any("onset" in words_of(key) for key in record)
        if not (words.isdisjoint(own) or lone_offset) and is_time(first):
            yield name
