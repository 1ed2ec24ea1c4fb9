"""ELAN's own file, which is XML: tiers of annotations between numbered points in time."""

from urllib.parse import unquote
from xml.etree import ElementTree

from capreview.core.errors import BadValue
from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedFile, Span
from capreview.formats.parsing.values import text_of
from capreview.formats.shapes.tracks import AnnotatedClip, Track, track_captions

SAMPLE = """\
<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/>
<TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="3200"/><TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="6500"/>
</TIME_ORDER><TIER TIER_ID="caption">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
<ANNOTATION_VALUE>A bus passes.</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="2" TIME_SLOT_REF1="b" TIME_SLOT_REF2="c">
<ANNOTATION_VALUE>It rains.</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
</TIER></ANNOTATION_DOCUMENT>
"""


def claims(file: InputFile) -> bool:
    """Whether the file is XML with ELAN's root."""
    return file.text.lstrip().startswith("<") and "<ANNOTATION_DOCUMENT" in file.text[:2000]


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """One caption, from one tier. An annotation that refers to another has that one's times."""
    if "<!DOCTYPE" in file.text:
        raise BadValue("it has a DOCTYPE, which ELAN never writes. Save it again from ELAN.")
    try:
        root = ElementTree.fromstring(file.text.strip())
    except ElementTree.ParseError as error:
        raise BadValue(f"this ELAN file is damaged ({error}). Save it again.") from None
    slots = {each.get("TIME_SLOT_ID"): each.get("TIME_VALUE") for each in root.iter("TIME_SLOT")}
    by_id = {each.get("ANNOTATION_ID"): each for each in root.iterfind("TIER/ANNOTATION/*")}
    tracks = []
    for tier in root.iter("TIER"):
        tracks.append(track := Track(tier.get("TIER_ID", ""), unit="ms"))
        for each in tier.iterfind("ANNOTATION/*"):
            place = f"{file.path}, annotation {quoted(each.get('ANNOTATION_ID'))}"
            timed = each
            for _ in range(20):
                timed = by_id.get(timed.get("ANNOTATION_REF", ""), timed)
            start, end = (slots.get(timed.get(f"TIME_SLOT_REF{n}")) or "" for n in (1, 2))
            if text := text_of(each.findtext("ANNOTATION_VALUE", ""), "text").strip():
                track.spans.append(Span(start, end, text, place))
    media = (each.get("MEDIA_URL") for each in root.iter("MEDIA_DESCRIPTOR"))
    clip = next((unquote(each) for each in media if each and not each.endswith(".wav")), None)
    return track_captions([AnnotatedClip(str(file.path), clip, tracks)], file, findings)
