"""Projects of the VGG Image Annotator: VIA 3 for videos, and VIA 2 for pictures."""

from collections.abc import Iterator
from typing import Any

from capreview.core.errors import BadValue
from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedFile, Span
from capreview.formats.parsing.json_text import Record, first_record, json_records
from capreview.formats.parsing.values import text_of
from capreview.formats.shapes.structured import object_at
from capreview.formats.shapes.tracks import AnnotatedClip, Track, track_captions

SAMPLE = """\
{"file": {"1": {"fid": "1", "fname": "street.mp4", "type": 4}},
 "view": {"1": {"fid_list": ["1"]}},
 "attribute": {"1": {"aname": "caption", "anchor_id": "FILE1_Z2_XY0", "type": 1, "options": {}}},
 "metadata": {"1_a": {"vid": "1", "z": [0, 3.2], "xy": [], "av": {"1": "A bus passes."}},
              "1_b": {"vid": "1", "z": [3.2, 6.5], "xy": [], "av": {"1": "It rains."}}}}
"""
_TYPED, _CHECKBOXES = "1", "2"
_TIMELINE = "TEMPORAL-SEGMENTS"
"""The attribute that VIA makes by itself, for the name of the timeline that a segment is on."""


def claims(file: InputFile) -> bool:
    """Whether the file is one project."""
    project = first_record(file.text) or {}
    videos = all(isinstance(project.get(key), dict) for key in ("file", "metadata"))
    return (
        videos and "av" in next(iter(_objects(project, "metadata").values()), {"av": 0})
    ) or any("file_attributes" in each for each in _pictures(project).values())


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """A caption for each video or picture, from one attribute of its segments or of its whole."""
    roles, clips = dict[str, str](), list[AnnotatedClip]()
    for place, project in json_records(file.path, file.text, findings):
        of_videos = "file" in project and "metadata" in project
        clips += _videos(place, project, findings) if of_videos else _stills(place, project)
        roles["clip"] = "fname" if of_videos else "filename"
    parsed = track_captions(clips, file, findings)
    if any(caption.spans for caption in parsed.captions):
        roles["time"] = "z"
    return ParsedFile(parsed.captions, roles | parsed.columns)


def _objects(record: Record, key: str) -> dict[str, Record]:
    return {name: each for name, each in object_at(record, key).items() if isinstance(each, dict)}


def _pictures(project: Record) -> dict[str, Record]:
    return _objects(project, "_via_img_metadata") or _objects({"": project}, "")


def _stills(place: str, project: Record) -> Iterator[AnnotatedClip]:
    for key, picture in _pictures(project).items():
        values = object_at(picture, "file_attributes").items()
        tracks = [Track(name, text=text) for name, text in values if isinstance(text, str) and text]
        yield AnnotatedClip(f"{place}, {quoted(key)}", picture.get("filename"), tracks)


def _videos(place: str, project: Record, findings: Findings) -> list[AnnotatedClip]:
    attributes, found = _objects(project, "attribute"), dict[str, dict[str, Track]]()
    for key, entry in _objects(project, "metadata").items():
        with findings.record(where := f"{place}, segment {quoted(key)}"):
            times = entry.get("z") or []
            if entry.get("xy"):
                findings.gather("a region of the picture is no window, and was left out.", where)
                continue
            if not isinstance(times, list) or (len(times) > 2 and len(times) % 2):
                raise BadValue(f'"z" is {quoted(times)}, and not a start and an end.')
            tracks = found.setdefault(_file_of(project, entry.get("vid")), {})
            for number, value in object_at(entry, "av").items():
                attribute = attributes.get(number, {})
                name, text = str(attribute.get("aname") or number), _words(attribute, value)
                if not text or text == "_DEFAULT":
                    continue
                typed = str(attribute.get("type", _TYPED)) == _TYPED and name != _TIMELINE
                track = tracks.setdefault(name, Track(name, typed=typed))
                # One time is a single frame, which makes a window of no length.
                ranges = zip(times[::2], times[1::2] or times, strict=True)
                track.spans += (Span(start, end, text, where) for start, end in ranges)
                track.text = track.text if times else text
    return [
        AnnotatedClip(f"{place}, clip {quoted(clip)}", clip, list(tracks.values()))
        for clip, tracks in found.items()
    ]


def _file_of(project: Record, view: Any) -> str:
    ids = object_at(project, "view", str(view)).get("fid_list") or [view]
    if not isinstance(ids, list) or len(ids) != 1:
        raise BadValue("it is about several files at once, and a caption is about one.")
    file = object_at(project, "file", str(ids[0]))
    return text_of(file.get("fname") or file.get("src"), "clip")


def _words(attribute: Record, value: Any) -> str:
    """What was typed, or the options that were picked, which a project keeps by their ids."""
    text, kind = text_of(str(value), "text").strip(), str(attribute.get("type", _TYPED))
    if kind == _TYPED:
        return text
    picked = text.split(",") if kind == _CHECKBOXES else [text]
    return ", ".join(str(object_at(attribute, "options").get(each, each)) for each in picked)
