"""SRT and WebVTT."""

import html
import re
from collections.abc import Iterable

from capreview.core.model.caption import Window
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile, has_reply_markup
from capreview.formats.parsed import ParsedCaption, ParsedFile
from capreview.formats.shapes.cues import cues, is_subtitles, srt_unescaped

SAMPLE = """\
WEBVTT

00:00.000 --> 00:03.200
A bus passes.

00:03.200 --> 00:06.500
It rains.
"""


def claims(file: InputFile) -> bool:
    """Whether the file has cues, with no sign before them that they are part of a reply."""
    return is_subtitles(file.text) and not has_reply_markup(file.text.partition("-->")[0])


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """One caption, with a window for each cue."""
    place = str(file.path)
    spans = cues(place, file.text, findings)
    return ParsedFile([ParsedCaption(place, spans=spans)] if spans else [])


def vtt_text(windows: Iterable[Window]) -> str:
    """The windows as a WebVTT file."""
    blocks = (f"{_cue(w, '.')}\n{_escaped(w.text)}\n" for w in windows)
    return "\n".join(["WEBVTT\n", *blocks])


def srt_text(windows: Iterable[Window]) -> str:
    """The windows as an SRT file."""
    return "\n".join(f"{n}\n{_cue(w, ',')}\n{_inert(w.text)}\n" for n, w in enumerate(windows, 1))


def _escaped(text: str) -> str:
    return html.escape(" ".join(text.split()), quote=False).replace("{\\", "&#123;\\")


def _inert(text: str) -> str:
    """A text made safe for SRT, which has no escapes, by changing only what players act on."""
    text = " ".join(text.split())
    text = re.sub(r"&(?=[#a-zA-Z])", "&amp;", text) if srt_unescaped(text) != text else text
    return re.sub(r"<(?=[/\w])", "&lt;", text).replace("-->", "--&gt;").replace("{\\", "&#123;\\")


def _cue(window: Window, point: str) -> str:
    def clock(ms: int) -> str:
        seconds, rest = divmod(abs(ms), 1000)
        whole = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return f"{'-' if ms < 0 else ''}{whole}{point}{rest:03}"

    return f"{clock(window.start)} --> {clock(window.end)}"
