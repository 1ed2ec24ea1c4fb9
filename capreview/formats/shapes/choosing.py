"""Choosing the one mapping of a file's records, by the user's word or the usual names."""

from dataclasses import replace

from capreview.core.errors import BadValue, Refusal
from capreview.core.model.clip import clip_key, without_signature
from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsing.columns import VAGUE, Chosen, meanings_of, plain
from capreview.formats.parsing.origins import is_prompt
from capreview.formats.parsing.paths import item_of, leaves_of
from capreview.formats.parsing.times import is_time, time_of
from capreview.formats.parsing.values import is_video_name
from capreview.formats.shapes import envelopes, questions
from capreview.formats.shapes.claims import Text, offered, option
from capreview.formats.shapes.fields import Fields
from capreview.formats.shapes.layouts import layout_of
from capreview.formats.shapes.mapping import FieldMapping
from capreview.formats.shapes.records import Records
from capreview.formats.shapes.survey import SAMPLES, Survey

MOST_FIELDS = 200


def choose(records: Records, options: Options, findings: Findings) -> FieldMapping:
    """The mapping that fits the records. Refuses, with what to pass, where none or two do."""
    own = [entry.record for entry in records.entries]
    fields = Fields(records.place, own, records.chosen, options, findings)
    survey = fields.survey
    _note_fields(survey, findings)
    try:
        for role, name in records.chosen:
            if role in ("clip", "model") and not survey.spelling(name):
                raise questions.no_such(name, findings)
        mapping = layout_of(fields, records.is_table)
        side_by_side = isinstance(mapping.value(survey.records[0], mapping.text), list)
        is_row = mapping.timed and not mapping.windows and (records.is_table or not side_by_side)
        clip = _clip(records, survey, is_row, options, findings)
        spellings = {**mapping.spellings, **survey.spellings("clip", clip, records.chosen)}
        model = _model(survey, records.chosen) or mapping.model
        spellings |= survey.spellings("model", model, records.chosen)
        mapping = replace(mapping, clip=clip, model=model, spellings=spellings)
        mapping = _with_clip_facts(mapping, survey)
        questions.ask_about_rows(records, survey, mapping, options)
    except BadValue as cause:
        raise Refusal(f"{records.place}: {cause}") from None
    return mapping


def _note_fields(survey: Survey, findings: Findings) -> None:
    """Keep what `--column` could name, for the preview to offer."""
    found = findings.fields
    for record in survey.records[:SAMPLES]:
        leaves = [(name, "") for name, value in record.items() if value is None]
        leaves += [(key, envelopes.last_text(record)) for key in [envelopes.own_key(record)] if key]
        for path, leaf in [*leaves_of(record), *leaves]:
            if path and len(found) < MOST_FIELDS and not found.get(path):
                found[path] = without_signature(str(item_of(leaf)))[:200]


def _model(survey: Survey, chosen: Chosen) -> str | None:
    name = survey.named("model", chosen)
    if name and plain(name) == "system" and "model" not in dict(chosen):
        return None if any(map(is_prompt, survey.values[name])) else name
    return name


def _clip(
    records: Records, survey: Survey, is_row: bool, options: Options, findings: Findings
) -> str | None:
    """The clip's field: a usual name, or else a row's number or id, or else any video's name."""
    keyed = any(entry.key is not None for entry in records.entries)
    if keyed and "clip" not in dict(records.chosen):
        return None
    name = survey.named("clip", records.chosen)
    if name and ("clip" in dict(records.chosen) or plain(name) not in VAGUE["clip"]):
        return name
    if name and is_row and records.is_table and options.clip is None:
        raise BadValue(
            f"the column {quoted(name)} could name the clip, or only the row. Say "
            f"{option('clip', name)}, or give the one clip with --clip."
        )
    first = survey.records[0]
    videos = _videos(survey) if records.is_table or options.clip is None else []
    is_response = envelopes.own_key(first) not in (None, *envelopes.CONVERSATIONS)
    if name and not (is_row or is_response or (videos and "videos" in first)):
        for each in videos if str(number := survey.first(name)).isdigit() else ():
            if is_video_name(each.sample) and clip_key(each.sample) != str(number):
                advice = f"If it names the clip, give {option('clip', each.name)}."
                questions.left_out(records.place, each, advice, findings)
        return name
    if len(videos) > 1:
        raise BadValue(f"several keys could name the clip. Choose one:{offered('clip', videos)}")
    return videos[0].name if videos else None


def _videos(survey: Survey) -> list[Text]:
    """The paths to a video's name, in the first record that has one."""
    for record in survey.records[:SAMPLES]:
        found: dict[str, Text] = {}
        for path, leaf in leaves_of(record):
            value, name = item_of(leaf), path.removesuffix(".path").rpartition(".")[2]
            named = _names_a_clip(name) and type(value) in (str, int) and len(str(value)) > 0
            if named or is_video_name(value):
                found.setdefault(clip_key(str(value)), Text(path, str(value)))
        if found:
            return list(found.values())
    return []


def _names_a_clip(name: str) -> bool:
    """Whether a name means a clip even deep in a record, where `path` or `file` does not."""
    vague = plain(name) in (*VAGUE["clip"], "path", "file", "filename", "customid")
    return not vague and any(role == "clip" for role, *_ in meanings_of(name.removesuffix("s")))


def _with_clip_facts(mapping: FieldMapping, survey: Survey) -> FieldMapping:
    """The mapping plus the clip's length and frame rate, and any start-and-stop column."""
    duration, status = survey.named("duration"), None
    if mapping.timed and not mapping.windows:
        duration = None if _is_the_windows_own(duration, mapping, survey) else duration
        status = None if mapping.end else questions.status_column(survey)
    frames = next((n for n in survey.names if "frames" in {r for r, *_ in meanings_of(n)}), None)
    return replace(
        mapping,
        duration=duration or mapping.duration,
        fps=survey.named("fps") or mapping.fps,
        frames=frames,
        status=status,
    )


def _is_the_windows_own(duration: str | None, mapping: FieldMapping, survey: Survey) -> bool:
    """Whether a row's duration differs between a clip's rows, or mostly is its window's length."""
    lengths: dict[str, object] = {}
    own = rows = 0
    for record in survey.records if duration else ():
        value = mapping.value(record, duration)
        if not is_time(value) or isinstance(mapping.value(record, mapping.text), list):
            continue
        if lengths.setdefault(str(mapping.value(record, mapping.clip)), value) != value:
            return True
        rows += 1
        if times := questions.range_of(record, mapping):
            own += abs(times[1] - times[0] - time_of(value, "duration")) <= 500
    return own > rows / 2 and not plain(duration or "").startswith("video")
