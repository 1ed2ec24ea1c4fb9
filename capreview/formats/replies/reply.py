"""A model's raw reply: peeling off what is round its answer, and telling what form that has."""

import re
from collections.abc import Iterator
from functools import partial

from capreview.core.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.columns import columns_of
from capreview.formats.parsing.json_text import loose_values
from capreview.formats.replies.leftovers import leftovers
from capreview.formats.replies.prose import read_prose, split_overview
from capreview.formats.replies.scaffolding import peeled
from capreview.formats.shapes.cues import cues, is_subtitles
from capreview.formats.shapes.fences import fenced_table
from capreview.formats.shapes.json_collection import JsonCollection, within
from capreview.formats.shapes.markdown import markdown_table, table_caption
from capreview.formats.shapes.table import header_rate

_FENCES = re.compile(r"```[\w-]{0,20}+(?=\s|[\[{]|$)|```")
_FOREIGN = re.compile(
    r"""\s*+(?:<\?xml|<!doctype|<html|<\w++ [\w:]++=["']|\[Script Info\])""", re.I
)
_JSON = re.compile(
    r"""\{\s*+(["'])[^"'\n]{0,100}+\1\s*+:|\[\s*+\{|\[\s*+[\[(]\s*+(?:["']|[\d.]++\s*+,)"""
    r"""|(?m:^)[ \t]*+\[\s*+(?:["'][^"'\n]*+["']\s*+[,\]]|\]\s*+$)"""
)


def read_reply(place: str, reply: str, options: Options, findings: Findings) -> ParsedCaption:
    """The caption in a reply of JSON, cues, a Markdown table or prose, with the reply kept."""
    if _FOREIGN.match(reply):
        raise BadValue(
            "this is HTML, XML or ASS subtitles, which are not read. Save it as SRT or JSON."
        )
    answer, thought = peeled(reply.replace("\r\n", "\n"))
    if thought and not answer:
        raise BadValue("the reply ends while the model is still thinking, so it has no answer.")
    if thought:
        findings.gather("the model's thinking was left out. `history --reply` shows it.", place)
    caption, said = _answer(place, answer, options, findings)
    findings.leave_out(place, leftovers(said, caption))
    caption.reply = reply.encode(errors="replace").decode()
    return caption


def _answer(
    place: str, answer: str, options: Options, findings: Findings
) -> tuple[ParsedCaption, str]:
    """The caption, and all that the answer says apart from its keys, headers and markup."""
    text = _FENCES.sub("\n", answer)
    if _JSON.search(text) or "```json" in answer[:100_000].lower() or text.lstrip().startswith("{"):
        return _json(place, text, options, findings)
    if is_subtitles(text):
        before = re.split(r"(?m)^(?:WEBVTT|.*-->)", text, maxsplit=1)[0]
        caption = ParsedCaption(place, spans=cues(place, text, findings))
        return caption, before
    if table := markdown_table(place, text, options) or _separated(place, answer, options):
        caption, around, cells = table
        caption.overview = caption.overview or split_overview(around)[0]
        return caption, f"{around}\n{cells}"
    return read_prose(place, text, findings), text


def _separated(place: str, answer: str, options: Options) -> tuple[ParsedCaption, str, str] | None:
    """A fenced table with separators as a caption, the text around it, and its cells."""
    if "```" not in answer or not (fenced := fenced_table(place, answer, header_rate(options))):
        return None
    grid, around = fenced
    if not columns_of(grid.header).timed:
        return None
    return table_caption(place, grid.header, [cells for _, cells in grid.rows], around, options)


def _json(place: str, text: str, options: Options, findings: Findings) -> tuple[ParsedCaption, str]:
    start = _JSON.search(text)
    begin = start.start() if start else min((text.find(c) for c in "[{" if c in text), default=0)
    values, rest = loose_values(text[begin:])
    if _JSON.search(rest):
        raise BadValue(
            "the reply holds two separate pieces of JSON. Keep the one that is its answer."
        )
    inner = Findings(
        warnings=findings.warnings, gathered=findings.gathered, left_out=findings.left_out
    )
    reader = JsonCollection(inner, partial(read_prose, findings=inner))
    for value in values:
        reader.read(place, value, within(tuple(options.columns.items()), value))
    for where, cause in inner.problems:
        part = where.removeprefix(place).strip(", ").replace("record", "window")
        raise BadValue(f"in {part}, {cause}" if part else cause)
    caption, *others = reader.found() or [ParsedCaption(place)]
    for other in others:
        if (other.overview and caption.overview) or (other.spans and caption.spans):
            raise BadValue("the reply holds more than one caption. Keep one.")
        caption.overview, caption.spans = (
            caption.overview or other.overview,
            caption.spans or other.spans,
        )
        caption.unit = caption.unit or other.unit
    caption.place, caption.model, caption.duration = place, None, None
    caption.spans = [span._replace(place=None) for span in caption.spans]
    caption.overview = caption.overview or split_overview(f"{text[:begin]}\n\n#\n{rest}")[0]
    return caption, "\n".join([text[:begin], *_strings(values), rest])


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
