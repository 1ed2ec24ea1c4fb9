"""A model's raw reply: peeling off what is round its answer, and telling what form that has."""

import re
from functools import partial

from capreview.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.json_text import loose_values
from capreview.formats.replies.prose import read_prose, split_overview
from capreview.formats.shapes.cues import cues, is_subtitles
from capreview.formats.shapes.json_collection import JsonCollection
from capreview.formats.shapes.markdown import markdown_table

_THOUGHT = r"(?:think|thinking|thought|reasoning)"
_THOUGHT_END = re.compile(rf"</{_THOUGHT}>|◁/think▷", re.I)
_THOUGHT_START = re.compile(rf"\s*+(?:<{_THOUGHT}>|◁think▷)", re.I)
_MARKERS = re.compile(r"</?answer>|<\|\w{1,30}\|>|```[\w-]{0,20}+(?=\s|[\[{]|$)|```", re.I)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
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
    text = _THOUGHT_END.split(_COLOUR.sub("", reply).replace("\r\n", "\n"))[-1]
    if _THOUGHT_START.match(text):
        raise BadValue("the reply ends while the model is still thinking, so it has no answer.")
    declared = "```json" in text[:100_000].lower()
    text = _MARKERS.sub("\n", text)
    if _JSON.search(text) or declared or text.lstrip().startswith("{"):
        caption = _json(place, text, options, findings)
    elif is_subtitles(text):
        caption = ParsedCaption(place, spans=cues(place, text))
    elif table := markdown_table(place, text, options):
        caption, around = table
        caption.overview = split_overview(around)[0]
    else:
        caption = read_prose(place, text, findings)
    caption.reply = reply.encode(errors="replace").decode()
    return caption


def _json(place: str, text: str, options: Options, findings: Findings) -> ParsedCaption:
    start = _JSON.search(text)
    begin = start.start() if start else min((text.find(c) for c in "[{" if c in text), default=0)
    values, rest = loose_values(text[begin:])
    if _JSON.search(rest):
        raise BadValue(
            "the reply holds two separate pieces of JSON. Keep the one that is its answer."
        )
    inner = Findings(warnings=findings.warnings, gathered=findings.gathered)
    reader = JsonCollection(options, inner, partial(read_prose, findings=inner), in_reply=True)
    for value in values:
        reader.read(place, value)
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
    return caption
