"""Making captions of records by their mapping."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from capreview.core.errors import BadValue
from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.parsed import CaptionRows, ParsedCaption, Span
from capreview.formats.parsing.columns import columns_of, plain
from capreview.formats.parsing.json_text import Record, RepeatedKeys
from capreview.formats.parsing.paths import item_of, steps_of, values_at
from capreview.formats.parsing.times import is_time, time_of
from capreview.formats.parsing.values import clip_of, name_of, text_of
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.envelopes import Answer
from capreview.formats.shapes.mapping import FieldMapping
from capreview.formats.shapes.questions import STARTS, STOPS
from capreview.formats.shapes.records import PlacedRecord, Records
from capreview.formats.shapes.structured import read_structured
from capreview.formats.shapes.survey import is_empty
from capreview.formats.shapes.texts import is_timeline
from capreview.formats.shapes.windows import holds_windows, listed_spans, spans_of

ReadAnswer = Callable[[str, Answer], ParsedCaption]
"""Makes a caption or a failure of a model's text, given its place."""
NATIVE = FieldMapping(
    "clip", "model", "overview", windows="windows", start="start", end="end", text="text"
)


def apply(
    records: Records, mapping: FieldMapping, read_answer: ReadAnswer, findings: Findings
) -> list[ParsedCaption]:
    """The captions and failures in the records. A bad record is noted and passed."""
    whole: list[ParsedCaption] = []
    rows, opened = CaptionRows(), dict[tuple[str | None, str | None], list[Span]]()
    mapped = tuple(mapping.shown().values())
    for entry in records.entries:
        place, record = entry.place, entry.record
        try:
            if records.is_table:
                if not any(mapping.value(record, n) is not None for n in mapped):
                    findings.leave_out(place, (str(cell) for cell in record.values() if cell))
                    continue
                record = _with_texts(record, mapping)
            name, clip, model = _names(entry, mapping, records)
            if _is_row(record, mapping, records.is_table):
                caption = rows.of(clip, model, place)
                spans = _row_spans(place, record, mapping, caption, records.is_table)
                if mapping.status and spans:
                    status = plain(str(record.get(mapping.status)))
                    spans = _closed(spans[0], status, opened.setdefault((clip, model), []))
                caption.spans += spans
                captions = [caption]
            else:
                captions = list(captions_of(place, record, mapping, read_answer, findings))
                whole += captions
            for caption in captions:
                caption.clip, caption.model = clip, model or caption.model
                caption.note_folder(name)
                _note_clip_facts(caption, record, mapping)
        except BadValue as cause:
            findings.problems.append((place, str(cause)))
    findings.problems += (
        (span.place or "", f"{quoted(span.text)} starts here, and no row stops it.")
        for spans in opened.values()
        for span in spans
    )
    return [*whole, *(each for each in rows.captions.values() if each.spans or each.overview)]


def captions_of(
    place: str, record: Record, mapping: FieldMapping, read_answer: ReadAnswer, findings: Findings
) -> Iterator[ParsedCaption]:
    """A record's caption or failure. Several sentences with no times are several captions."""
    if isinstance(record, RepeatedKeys):
        twice = next(k for n, (k, _) in enumerate(record.pairs) if k in dict(record.pairs[:n]))
        raise BadValue(f"the key {quoted(twice)} is there twice.")
    name = mapping.windows or mapping.reply or mapping.text or mapping.overview
    value, overview = mapping.value(record, name), item_of(mapping.value(record, mapping.overview))
    if record.get("failed") and is_empty(value) and is_empty(overview):
        yield ParsedCaption(place, failed=_reason(record["failed"]))
    elif mapping.structured:
        yield read_structured(place, record, findings)
    elif mapping.overview == "overview" and name == "overview" and overview is not None:
        yield ParsedCaption(place, overview=text_of(overview, "overview"), events=_events(record))
    elif mapping.windows or mapping.timed:
        yield _timed(place, record, mapping, read_answer)
    else:
        for answer in _answers(record, name, mapping):
            caption = read_answer(place, answer)
            if name != mapping.overview and not (is_empty(overview) or caption.failed):
                caption.overview = text_of(overview, "overview")
            caption.model = _model_of(answer.model)
            yield caption


def _timed(
    place: str, record: Record, mapping: FieldMapping, read_answer: ReadAnswer
) -> ParsedCaption:
    name = mapping.windows or mapping.text
    value, overview = mapping.value(record, name), item_of(mapping.value(record, mapping.overview))
    overview = None if overview is None else text_of(overview, "overview")
    is_native = (name == "windows" and value is not None) or (
        mapping.overview == "overview" and overview is not None
    )
    if not is_native and ((is_empty(value) and is_empty(overview)) or isinstance(value, str)):
        return read_answer(place, next(_answers(record, name, mapping))._replace(is_reply=True))
    if is_empty(value):
        spans = []
    elif not mapping.windows:
        spans = spans_of(record, mapping)
    elif mapping.windows in record or "." not in mapping.windows:
        spans = listed_spans(value, mapping)
    else:
        lists = values_at(record, steps_of(mapping.windows))
        spans = [span for each in lists for span in listed_spans(each, mapping)]
    return ParsedCaption(place, None, None, overview, spans, _events(record), mapping.unit)


def _events(record: Record) -> list[Span]:
    """The events that a record in the native form has beside its windows."""
    events = record.get("events") if "windows" in record else None
    return listed_spans(events, NATIVE) if events else []


def _answers(record: Record, name: str | None, mapping: FieldMapping) -> Iterator[Answer]:
    value = item_of(mapping.value(record, name))
    in_envelope = name in envelopes.CHOICES or name in envelopes.CONVERSATIONS
    if (in_envelope and not isinstance(value, str)) or name == envelopes.own_key(record):
        yield envelopes.answer_in(record, name)
    elif envelopes.is_envelope(value):
        yield envelopes.answer_in(value)
    elif is_empty(value):
        blocked = envelopes.failed_request(record)
        holder = (name or "").partition(".")[0]
        if not (blocked or mapping.has(record, name) or is_empty(record.get(holder, 0))):
            raise BadValue(f"{quoted(name)} is missing.")
        yield blocked or Answer("")
    elif isinstance(value, dict) or holds_windows(value):
        yield Answer(json.dumps(value, ensure_ascii=False, default=str))
    else:
        # A picture has no times, whatever its caption says.
        may_be_timed = name != mapping.overview and not plain(mapping.clip or "").startswith("im")
        for each in value if isinstance(value, list) and name != mapping.reply else [value]:
            text = text_of(each, "reply" if name == mapping.reply else "caption")
            yield Answer(text, name == mapping.reply or (may_be_timed and is_timeline(text)))


def _reason(failed: Any) -> str:
    if failed is not True and not isinstance(failed, str):
        raise BadValue('"failed" is not a text. Give the reason, such as "refused".')
    return ("" if failed is True else text_of(failed, "reason").strip()) or "no reason given"


def _model_of(value: Any) -> str | None:
    return None if value in (None, "") else name_of(item_of(value), "model")


def _names(
    entry: PlacedRecord, mapping: FieldMapping, records: Records
) -> tuple[Any, str | None, str | None]:
    """The clip as it is written, its key, and the model. A sheet's title names what is lacking."""
    record = entry.record
    name, model = item_of(mapping.value(record, mapping.clip)), mapping.value(record, mapping.model)
    # The Hugging Face hub keeps a video as its bytes and its path.
    name = name.get("path", name) if isinstance(name, dict) else name
    name = entry.key if name is None else name
    if name is None and mapping.clip:
        advice = " Give it on every row." if records.is_table else ""
        raise BadValue(f"the clip is missing.{advice}")
    is_total = records.is_table and str(name).lower().rstrip(":") in ("total", "sum", "average")
    if (
        is_total
        and mapping.value(record, mapping.text or mapping.reply or mapping.overview) is None
    ):
        raise BadValue("this is a row of totals. Delete it.")
    if mapping.model and (records.is_table or "model" in dict(records.chosen)):
        model = name_of(item_of(model), "model")
    if name is None:
        return None, records.title, _model_of(model)
    return name, clip_of(name), _model_of(model) or records.title


def _with_texts(record: Record, mapping: FieldMapping) -> Record:
    """A row whose cells of text are text, though they look like numbers or have a hard return."""
    for name in filter(None, (mapping.text, mapping.overview, mapping.reply)):
        if (cell := record.get(name)) is None or type(cell) in (list, dict):
            continue
        text = str(cell)
        if "\r" in text:
            keeps_lines = name == mapping.reply or is_timeline(text)
            text = text if keeps_lines else re.sub(r"(?<!\n)[ ]*\r\n(?![\r\n])[ ]*", " ", text)
        if text is not cell:
            record = record | {name: text.replace("\r\n", "\n")}
    return record


def _is_row(record: Record, mapping: FieldMapping, is_table: bool) -> bool:
    """Whether a record is a part of a caption, to be put with the others of its clip."""
    if not mapping.timed or mapping.windows:
        return False
    text = mapping.value(record, mapping.text)
    times = mapping.value(record, mapping.start or mapping.time)
    if text is None and times is None and mapping.value(record, mapping.overview) is None:
        return False
    return is_table or not (isinstance(text, list) and isinstance(times, list | None))


def _row_spans(
    place: str, record: Record, mapping: FieldMapping, caption: ParsedCaption, is_table: bool
) -> list[Span]:
    """A row's windows. Any overview in it goes to its caption."""
    caption.unit = mapping.unit
    if mapping.overview and not is_empty(
        overview := item_of(mapping.value(record, mapping.overview))
    ):
        overview = text_of(overview, "overview")
        if is_table and caption.overview not in (None, overview):
            raise BadValue("an earlier row gives this caption another overview.")
        caption.overview = overview
        names = (mapping.start, mapping.end, mapping.time, mapping.text)
        if all(mapping.value(record, name) is None for name in names):
            return []
    spans = spans_of(record, mapping, place)
    if spans and spans[0].start is None:
        raise BadValue("the start is missing.")
    return spans


def _closed(span: Span, status: str, opened: list[Span]) -> list[Span]:
    """The window that a row ends, if any. A row that neither starts nor stops one is a moment."""
    span = span._replace(end=span.start, lasts=None)
    if status in STARTS:
        opened.append(span)
        return []
    if status not in STOPS:
        return [span]
    begun = next((each for each in opened if span.text in (each.text, "")), None)
    if begun is None:
        raise BadValue(f"{quoted(span.text)} stops here, and no row above starts it.")
    opened.remove(begun)
    return [begun._replace(end=span.start)]


def _note_clip_facts(caption: ParsedCaption, record: Record, mapping: FieldMapping) -> None:
    """Keep what a record says of its clip, there or in an object such as `metadata`."""
    if mapping.duration and not (caption.spans and caption.spans[-1].lasts is not None):
        caption.duration = mapping.value(record, mapping.duration) or caption.duration
    caption.frames = mapping.value(record, mapping.frames) or caption.frames
    if mapping.fps:
        caption.fps = mapping.value(record, mapping.fps) or caption.fps
        return
    for about in record.values() if caption.spans else ():
        if type(about) is dict and len(about) < 50 and "fps" in (at := columns_of(tuple(about)).at):
            facts = {role: list(about.values())[place] for role, place in at.items()}
            if is_time(fps := facts["fps"]):
                # A duration there only tells frames from seconds: a caption's id may rest on one.
                caption.fps, caption.frames = fps, facts.get("frames")
                if not caption.frames and is_time(length := facts.get("duration")):
                    caption.frames = time_of(length, "duration") * time_of(fps, "fps") / 1e6
