"""Reading a parsed caption's times, in its file's unit, into a caption."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from capreview.core.errors import BadValue
from capreview.core.model.caption import Caption, written_caption
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsed import MOST_WINDOWS, ParsedCaption, Span, too_many_windows
from capreview.formats.parsing.times import count_of, time_of, timecode_of

FrameEdges = Callable[[str], Sequence[int] | None]
"""Gives a clip's frame starts and its end, or None if the clip's file is not at hand."""
Read = Callable[[Any, str], int]
Row = tuple[int, int | None, str]
_TIMES = itemgetter(0, 1)


def timed_caption(
    parsed: ParsedCaption,
    clip: str,
    model: str,
    options: Options,
    edges: FrameEdges,
    findings: Findings,
) -> Caption | None:
    """A parsed caption with its times read. None if each of its rows was a bad record."""
    if parsed.rows:
        overview = _overview(parsed)
        ordered = sorted(parsed.rows, key=_TIMES)
        caption = written_caption(
            clip, model, {"overview": overview, "unit": "ms", "windows": ordered}
        )
        return _with_order(caption, parsed.rows, ordered)
    if len(parsed.spans) > MOST_WINDOWS:
        raise too_many_windows()
    unit = options.time_unit or parsed.unit or "seconds"
    read = _reader(unit, options.fps or parsed.fps, partial(edges, clip))
    timed = _read_all(parsed.spans, read, findings)
    if parsed.spans and not timed and not parsed.overview:
        return None
    spans = _with_ends(timed, read, parsed)
    as_written = [row for row, _ in spans]
    spans.sort(key=lambda each: (each[0][0], float("inf") if each[0][1] is None else each[0][1]))
    rows = [row for row, _ in spans]
    # A model that said nothing at all keeps an empty overview, for a reviewer to fill.
    overview = _overview(parsed) or (None if rows else "")
    content: dict[str, Any] = {"overview": overview, "unit": "ms", "windows": rows}
    if shots := [place for place, (_, span) in enumerate(spans) if span.shot]:
        content["shots"] = shots
    if events := [row for row, _ in _read_all(parsed.events, read, findings) if row[1] is not None]:
        content["events"] = sorted(events)
    if rows and unit == "percent":
        content["unit"] = "percent"
    if any(row[1] is None for row in rows):
        content["inferred"] = True
    if (content["unit"] == "percent" or "inferred" in content) and (
        length := stated_length(parsed)
    ):
        content["duration"] = length
    return _with_order(written_caption(clip, model, content), as_written, rows)


def _with_order(caption: Caption, as_written: Sequence[Row], ordered: Sequence[Row]) -> Caption:
    if as_written == ordered:
        return caption
    places: dict[Row, list[int]] = {}
    for place, row in reversed(list(enumerate(ordered))):
        places.setdefault(row, []).append(place)
    return replace(caption, written=tuple(places[row].pop() for row in as_written))


def _overview(parsed: ParsedCaption) -> str | None:
    return parsed.overview if (parsed.overview or "").strip() else None


def require_ends(parsed: ParsedCaption) -> None:
    """Refuse a window with no end, in a file whose other windows have ends."""
    for number, span in enumerate(parsed.spans if parsed.reply is None else (), 1):
        if span.end is None:
            raise BadValue(f"in window {number}, the end is missing, though others have one.")


def stated_length(parsed: ParsedCaption) -> int | None:
    """The clip's length as the file states it. Only a hint, so a bad value is ignored."""
    if parsed.duration is None:
        return None
    try:
        return max(0, time_of(parsed.duration, "duration")) or None
    except BadValue:
        return None


def _read_all(spans: list[Span], read: Read, findings: Findings) -> list[tuple[Row, Span]]:
    found: list[tuple[Row, Span]] = []
    for number, span in enumerate(spans, 1):
        try:
            end = None if span.end is None else read(span.end, "end")
            found.append(((read(span.start, "start"), end, span.text), span))
        except BadValue as cause:
            if span.place is None:
                raise BadValue(f"in window {number}, {cause}") from None
            findings.problems.append((span.place, str(cause)))
    return found


def _with_ends(
    timed: list[tuple[Row, Span]], read: Read, parsed: ParsedCaption
) -> list[tuple[Row, Span]]:
    """The windows, with each lone start ending at the next start. The last ends with the clip."""
    if all(row[1] is not None for row, _ in timed):
        return timed
    starts = sorted({row[0] for row, _ in timed})
    lengths = [None if s.lasts is None else read(s.lasts, "duration") for _, s in timed]
    if len(timed) > 1 and len(set(lengths)) == 1 and (lengths[0] or 0) > starts[-1] > 0:
        parsed.duration, lengths = timed[0][1].lasts, [None] * len(timed)

    def ended(row: Row, length: int | None) -> Row:
        start, end, text = row
        later = bisect_right(starts, start)
        following = starts[later] if later < len(starts) else None
        return (
            start,
            end if end is not None else following if length is None else start + length,
            text,
        )

    return [(ended(row, length), span) for (row, span), length in zip(timed, lengths, strict=True)]


def _reader(unit: str, stated_fps: Any, edges: Callable[[], Sequence[int] | None]) -> Read:
    def frame_rate() -> float:
        if stated_fps:
            if (rate := count_of(stated_fps, "frame rate", "frames a second") / 1000) > 0:
                return stated_fps if isinstance(stated_fps, float) else rate
        elif (known := edges()) and known[-1]:
            return 1000 * (len(known) - 1) / known[-1]
        raise BadValue("times in frames need the clip's frame rate. Give --clips or --fps.")

    def frame(value: Any, what: str) -> int:
        number = count_of(value, what, "frames") / 1000
        known = None if stated_fps else edges()
        if known and number.is_integer() and 0 <= number < len(known):
            return known[int(number)]
        return time_of(number / frame_rate(), what)

    readers: dict[str, Read] = {
        "seconds": time_of,
        "ms": lambda value, what: round(count_of(value, what, "ms") / 1000),
        "minutes": lambda value, what: count_of(value, what, "minutes") * 60,
        "percent": partial(count_of, unit="percent"),
        "frames": frame,
        "mm:ss:ff": partial(timecode_of, frame_rate=frame_rate),
    }
    return readers[unit]
