"""Label Studio's JSON and JSON-MIN exports: a task a clip, with text on regions or on the whole."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from capreview.core.errors import BadValue
from capreview.core.model.clip import without_signature
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedFile, Span
from capreview.formats.parsing.columns import columns_of
from capreview.formats.parsing.json_text import Record, first_record, json_records
from capreview.formats.parsing.paths import value_at
from capreview.formats.parsing.values import is_video_name, name_of, text_of
from capreview.formats.shapes.structured import object_at, objects
from capreview.formats.shapes.tracks import AnnotatedClip, Track, track_captions

SAMPLE = """\
[{"id": 1, "data": {"video": "/data/upload/1/0a1b2c3d-street.mp4"}, "annotations": [{"result": [
  {"id": "a", "from_name": "caption", "type": "textarea",
   "value": {"start": 0, "end": 3.2, "text": ["A bus passes."]}},
  {"id": "b", "from_name": "caption", "type": "textarea",
   "value": {"start": 3.2, "end": 6.5, "text": ["It rains."]}}]}]}]
"""
_UPLOADED = r"\bupload/\d+/(?:[0-9a-f]{8}-)?"
_LABELLED_REGION = r'"end":[^{}]*"labels":|"timelinelabels":'
_OF_THE_TASK = frozenset(
    {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"}
)


def claims(file: InputFile) -> bool:
    """Whether the first record is a task, whole or as JSON-MIN flattens it."""
    task = first_record(file.text) or {}
    if _is_whole(task):
        return True
    lists = [regions for value in task.values() if (regions := objects(value))]
    timed = [region for regions in lists for region in regions[:1] if _times(region)]
    if "annotation_id" in task and "annotator" in task:
        uploaded = not timed and any(re.search(_UPLOADED, str(value)) for value in task.values())
        later = not timed and re.search(_LABELLED_REGION, file.text[:100_000])
        return bool(uploaded or later) or any(type(each.get("text")) is not str for each in timed)
    return bool(timed) and all(
        each.keys() <= {"start", "end", "ranges", "channel", "labels", "timelinelabels", "text"}
        and isinstance(each.get("text") or _labels(each) or None, list)
        for each in timed
    )


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """A caption for each task: its predictions if there are any, or else its annotations."""
    roles: dict[str, str] = {}
    tasks = list(json_records(file.path, file.text, findings))
    clips, both = [], any(objects(task.get("predictions")) for _, task in tasks)
    listed = {key for _, task in tasks for key, value in task.items() if isinstance(value, list)}
    for place, task in tasks:
        with findings.record(place):
            data = object_at(task, "data") if _is_whole(task) else task
            tracks = _whole(task, both) if _is_whole(task) else _flattened(task, listed)
            own = {key: value for key, value in data.items() if key not in _OF_THE_TASK}
            shown = {key: str(value) for key, value in own.items() if type(value) in (str, int)}
            findings.fields |= {key: without_signature(text)[:200] for key, text in shown.items()}
            key, video = _clip(task, own, file.options.columns.get("clip"))
            roles |= {"clip": key} if video else {}
            clip = AnnotatedClip(place, video, list(tracks))
            if name := file.options.columns.get("model"):
                model = name_of(value_at(task, name) or value_at(data, name), "model")
                roles["model"] = name
                for track in clip.tracks:
                    track.model = model
            clips.append(clip)
    _name_annotators(clips)
    parsed = track_captions(clips, file, findings)
    if any(caption.spans for caption in parsed.captions):
        roles |= {"start": "start", "end": "end"}
    return ParsedFile(parsed.captions, roles | parsed.columns)


def _is_whole(task: Record) -> bool:
    works = [*objects(task.get("annotations")), *objects(task.get("predictions"))]
    begun = "annotations" in task and not works and "id" in task
    return isinstance(task.get("data"), dict) and (begun or any("result" in w for w in works))


def _clip(task: Record, own: Record, name: str | None) -> tuple[str, str | None]:
    """The key that names a task's clip, which may be the chosen `name`, and the clip."""
    if name:
        if (value := value_at(task, name) or value_at(own, name)) is None:
            raise BadValue(f'"{name}" is missing.')
    else:
        files = [key for key, value in own.items() if is_video_name(_file_in(value))]
        usual = columns_of(tuple(own)).place("clip")
        name = list(own)[usual] if usual is not None else next(iter(files), "audio")
        if (value := own.get(name)) is None:
            return name, None
    return name, _file_in(value)


def _file_in(address: Any) -> str:
    """A file's name without what Label Studio adds: a query, a project's folder, a random start."""
    name = str(address)
    if not (name.startswith("/data/") or "://" in name):
        return name
    name = unquote(name.partition("?d=")[2] or name.partition("?")[0])
    return re.sub(rf"^.*{_UPLOADED}", "", name)


def _whole(task: Record, both: bool) -> Iterator[Track]:
    """A task in the full export. `both` is whether the file also has predictions."""
    for kind in ("predictions", "annotations"):
        for work in objects(task.get(kind)):
            if work.get("was_cancelled"):
                continue
            version = work.get("model_version") if kind == "predictions" else None
            for track in _results(objects(work.get("result"))):
                track.name = f"{kind}.{track.name}" if both else track.name
                if version not in (None, "", "undefined"):
                    track.model = name_of(version, "model")
                track.annotator = _annotator(work)
                yield track
    for key, value in object_at(task, "data").items():
        if isinstance(value, str) and not is_video_name(_file_in(value)):
            yield Track(f"data.{key}", text=value)


def _results(results: list[Record]) -> Iterator[Track]:
    tracks: dict[str, Track] = {}
    regions = {str(r.get("id")): v for r in results if _times(v := object_at(r, "value"))}
    for result in results:
        value, name = object_at(result, "value"), str(result.get("from_name") or "text")
        region = value if _times(value) else regions.get(str(result.get("id", "")), {})
        typed = result.get("type") == "textarea" or isinstance(value.get("text"), list)
        entries = [(name, value.get("text") if typed else _labels(value), typed)]
        entries += [("meta", object_at(result, "meta").get("text"), True)] if not typed else []
        for own, words, written in entries:
            if words and (region or written):
                _add(tracks.setdefault(own, Track(own, typed=written)), region, words)
    return iter(tracks.values())


def _flattened(task: Record, listed: set[str]) -> Iterator[Track]:
    """A task in JSON-MIN, which keeps the regions' texts in order, apart from their times."""
    regions = next((own for own in map(objects, task.values()) if any(map(_times, own))), [])
    for name, value in task.items():
        if name in _OF_THE_TASK or not value or is_video_name(_file_in(value)):
            continue
        entries = value if isinstance(value, list) else [value]
        typed = any(not isinstance(each, dict) or "text" in each for each in entries)
        track = Track(name, typed=typed, annotator=_annotator(task))
        whole = not regions or not (name in listed or len(regions) == 1)
        for number, each in enumerate(entries):
            if isinstance(each, dict) and _times(each):
                _add(track, each, _words(each))
            elif isinstance(each, str | dict) and (words := _words(each)):
                _add(track, {} if whole else _nth(regions, number, name, entries), words)
        yield track


def _nth(regions: list[Record], number: int, name: str, texts: list[Any]) -> Record:
    if len(texts) != len(regions):
        raise BadValue(
            f'"{name}" has {len(texts):,} texts for {len(regions):,} regions, and JSON-MIN does '
            "not say which is whose. Export as JSON."
        )
    return regions[number]


def _words(entry: Any) -> Any:
    return entry.get("text") or _labels(entry) if isinstance(entry, dict) else entry


def _add(track: Track, region: Record, words: Any) -> None:
    parts = words if isinstance(words, list) else [words]
    text = (" " if track.typed else ", ").join(text_of(part, "text").strip() for part in parts)
    if not region:
        track.text = f"{track.text} {text}" if track.text else text
    for start, end in _times(region):
        track.spans.append(Span(start, end, text))
        track.unit = "frames" if "ranges" in region else "seconds"


def _times(value: Record) -> list[tuple[Any, Any]]:
    """A region's start and end. A timeline counts frames from 1, and includes the last."""
    if "start" in value and "end" in value:
        return [(value["start"], value["end"])]
    ranges = (r for r in objects(value.get("ranges")) if isinstance(r.get("start"), int | float))
    return [(each["start"] - 1, each.get("end")) for each in ranges]


def _labels(value: Record) -> list[Any]:
    found = (own for key, own in value.items() if key.endswith(("labels", "choices")))
    return next((own for own in found if isinstance(own, list)), [])


def _annotator(work: Record) -> str | None:
    person = work.get("completed_by", work.get("annotator"))
    person = person.get("id") if isinstance(person, dict) else person
    return None if person is None else name_of(f"annotator {person}", "annotator")


def _name_annotators(clips: list[AnnotatedClip]) -> None:
    """Name the annotators as models, where two people worked on one clip."""
    tracks = [(each.clip, track) for each in clips for track in each.tracks if track.annotator]
    if len({(clip, track.annotator) for clip, track in tracks}) > len(dict(tracks)):
        for _, track in tracks:
            track.model = track.model or track.annotator
