"""Where records keep a caption: a window a record, a list of windows, or one text."""

import re
from dataclasses import replace

from capreview.core.errors import Refusal
from capreview.formats.options import TEXT_ROLES
from capreview.formats.parsing.columns import Chosen, columns_of, meanings_of, plain
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.origins import MODEL_WORDS, TRUTH_WORDS, Origin, words_of
from capreview.formats.parsing.paths import (
    is_key_in,
    item_of,
    lists_in,
    rebased,
    sample_of,
    steps_of,
    values_at,
)
from capreview.formats.parsing.times import is_range, is_time
from capreview.formats.shapes import envelopes, questions
from capreview.formats.shapes.claims import Text, question
from capreview.formats.shapes.fields import MARKED, Fields
from capreview.formats.shapes.mapping import FieldMapping
from capreview.formats.shapes.structured import structured_key
from capreview.formats.shapes.survey import TIME_ROLES, Survey
from capreview.formats.shapes.texts import has_own_times
from capreview.formats.shapes.windows import has_roles, holds_windows


def layout_of(fields: Fields, is_table: bool = False) -> FieldMapping:
    """The mapping of the records' texts and times."""
    records = fields.survey.records
    if not fields.chosen and (key := next(filter(None, map(structured_key, records)), None)):
        return FieldMapping(structured=key)
    if windows := _chosen_list(fields):
        return _windows(fields, windows)
    text = fields.chosen_text()
    if _may_be_rows(fields, text, is_table) and (rows := _rows(fields, text, is_table)):
        return rows
    if text := text or fields.usual_text():
        return _windows(fields, text) if text.timed else _whole(fields, text)
    if any(envelopes.is_envelope(record) or "failed" in record for record in records):
        # Failures and errors have no text.
        return FieldMapping(reply=envelopes.own_key(records[0]) or "response")
    raise questions.no_text(fields.survey)


def _chosen_list(fields: Fields) -> Text | None:
    """The list, at any depth, whose timed objects have the chosen text or times."""
    given, records = fields.given, fields.survey.records
    role = next((role for role in ("text", "reply", "start", "time") if role in given), None)
    own = role and fields.survey.spelling(given[role])
    if role is None or any(own in record for record in records):
        return None
    found: dict[tuple[int, int], list[Text]] = {}
    for path, objects in lists_in(records):
        inner = rebased(fields.chosen, path)
        survey = Survey(objects, dict(inner).values())
        if survey.spelling(name := dict(inner)[role]) and columns_of(survey.names, inner).timed:
            depth = len(name), path.count(".")
            found.setdefault(depth, []).append(Text(path, sample_of(objects), timed=True))
    nearest = found[min(found)] if found else []
    if len(nearest) > 1:
        paths = [each._replace(name=f"{each.name}.{given[role]}") for each in nearest]
        raise question(fields.place, paths, role)
    return next(iter(nearest), None)


def _may_be_rows(fields: Fields, chosen: Text | None, is_table: bool) -> bool:
    """Whether the records have times that go with one text, and not with a list or a whole clip."""
    survey, own = fields.survey, [chosen] if chosen else fields.claiming(fields.texts, *MARKED)
    timed = columns_of(survey.names, _with_own_times(fields, next(iter(own), Text("")))).timed
    if not timed or any(each.timed or each.nested for each in own):
        return False
    lists = {each.name: first for each in fields.lists if (first := survey.first(each.name))}
    if "windows" in lists or not all(holds_windows(v, fields.chosen) for v in lists.values()):
        return False
    has_text = any(each.roles.keys() == {"text"} and each.sample for each in fields.wholes)
    is_whole = lists or "overview" in {*fields.given, *survey.names}
    return bool(chosen or is_table or has_text or not is_whole)


def _rows(fields: Fields, chosen: Text | None, is_table: bool) -> FieldMapping | None:
    """The mapping of records that are each a window. None if the times are not the replies'."""
    overview = fields.chosen_overview() or fields.summary()
    if (text := chosen or fields.window_text(overview, in_a_list=False)) is None:
        raise questions.no_text(fields.survey)
    if fields.is_marked(text) or "reply" in text.roles or "reply" in fields.given:
        timelines = [has_own_times(str(item_of(v))) for v in fields.survey.values[text.name]]
        if sum(timelines) > len(timelines) / 3 or not _begins(fields, text, is_table):
            return None
    if overview == text or (fields.is_marked(text) and "overview" not in fields.given):
        overview = None
    fields.tell([text, overview], fields.wholes)
    mapping = _times(fields, text)
    several = mapping.several_ranges or is_table
    return replace(mapping, overview=_name(overview), several_ranges=several)


def _begins(fields: Fields, reply: Text, is_table: bool) -> bool:
    """Whether a reply's record has a window's start, and not a date or how long the model took."""
    times = fields.survey.times(_with_own_times(fields, reply), None)
    name = times.start or times.time or ""
    first, end = fields.survey.first(name), fields.survey.first(times.end)
    if fields.given.keys() & {*TIME_ROLES} or is_range([first, end] if end else first):
        return True
    return is_time(first) and (is_table or ("reply" not in reply.roles and plain(name) != "time"))


def _times(fields: Fields, text: Text) -> FieldMapping:
    """The mapping of a text and the times beside it."""
    for each in fields.lists if not text.timed else ():
        if each.sample and each.whose is not Origin.ASIDE:
            advice = "It holds windows within a window."
            questions.left_out(fields.place, each, advice, fields.findings)
    _require_chosen_times(fields, reply="")
    mapping = fields.survey.times(_with_own_times(fields, text), text.name)
    if mapping.start and not (mapping.end or mapping.lasts):
        questions.require_known_end(fields.survey)
    return mapping


def _require_chosen_times(fields: Fields, reply: str) -> None:
    for role, name in fields.chosen:
        if role in TIME_ROLES and not (fields.survey.spelling(name) or is_key_in(name, reply)):
            raise questions.no_such(name, fields.findings)


def _with_own_times(fields: Fields, text: Text) -> Chosen:
    """The mapping of a marked text and the times marked like it, such as `pred_start`."""
    chosen, marks = fields.chosen, TRUTH_WORDS if fields.options.ground_truth else MODEL_WORDS
    if fields.is_marked(text) and fields.given.keys().isdisjoint(TIME_ROLES):
        for name in (name for name in fields.survey.names if marks & {*words_of(name)}):
            rest = "_".join(word for word in words_of(name) if word not in marks)
            chosen += tuple((role, name) for role, *_ in meanings_of(rest) if role in TIME_ROLES)
    return chosen


def _windows(fields: Fields, windows: Text) -> FieldMapping:
    """The mapping of records that each hold all of a caption's windows."""
    survey, path = fields.survey, windows.name
    lists = (own for record in survey.records for own in values_at(record, steps_of(path)))
    if items := [each for own in lists if isinstance(own, list) for each in own if has_roles(each)]:
        inner = _inside(fields, path, items)
        text = inner.chosen_text() or inner.window_text(inner.summary(), in_a_list=True)
        if text is None and path != "windows":
            raise questions.no_text(inner.survey)
        inner.tell([text], inner.wholes)
        mapping = replace(_times(inner, text or Text("text")), windows=path)
    elif path == "windows" or not (first := survey.first(path)) or holds_windows(first):
        mapping = FieldMapping(windows=path)
    elif not (mapping := _times(fields, windows)).timed:
        questions.ask_about_times(fields.place, survey, windows, False, fields.findings)
    marked = fields.is_marked(windows) or fields.is_marked(Text(mapping.text or ""))
    overview = fields.chosen_overview() or fields.overview_of(windows, marked)
    same = tuple(
        each.name
        for each in fields.lists
        if each.whose is windows.whose and survey.apart(each.name, path)
    )
    taken = (*same, path.partition(".")[0], "events" if path == "windows" else path)
    others = [e for e in fields.texts if e.name not in taken and not e.name.startswith(f"{path}.")]
    fields.tell([windows, overview], others)
    return replace(mapping, overview=_name(overview), spellings={**mapping.spellings, path: same})


def _whole(fields: Fields, text: Text) -> FieldMapping:
    """The mapping of records that each hold one text, or an object with the caption in it."""
    survey, overview = fields.survey, fields.chosen_overview()
    fields.tell([text, overview], fields.texts)
    if objects := _objects_in(text, survey):
        return _layout_under(text.name, _inside(fields, text.name, objects))
    given = {survey.spelling(name): role for role, name in fields.chosen if role in TEXT_ROLES}
    is_reply = text.whose is Origin.MODEL or "reply" in text.roles
    usual = "reply" if is_reply else "overview" if "overview" in text.roles else "text"
    role = "reply" if text.nested else given.get(text.name, usual)
    _require_chosen_times(fields, text.sample)
    if role != "overview" and not text.nested and not has_own_times(text.sample):
        only_warn = role == "reply" or fields.is_marked(text)
        questions.ask_about_times(fields.place, survey, text, only_warn, fields.findings)
    return FieldMapping(
        overview=text.name if role == "overview" else _name(overview),
        reply=text.name if role == "reply" else None,
        text=text.name if role == "text" else None,
        spellings=survey.spellings(role, text.name, fields.chosen),
    )


def _objects_in(text: Text, survey: Survey) -> list[Record]:
    """Each record's object under a name, unless those are an API's responses."""
    of_an_api = (*envelopes.CHOICES, *envelopes.CONVERSATIONS, envelopes.own_key(survey.records[0]))
    if not text.nested or text.name in of_an_api:
        return []
    values = (item_of(record.get(text.name)) for record in survey.records)
    objects = [each for each in values if isinstance(each, dict)]
    return [] if any(map(envelopes.is_envelope, objects)) else objects


def _inside(fields: Fields, path: str, objects: list[Record]) -> Fields:
    """The fields of the objects at a path, with the choices of a text and its times."""
    chosen = tuple(
        (role, name)
        for role, name in rebased(fields.chosen, path)
        if role in (*TIME_ROLES, "text", "reply") and plain(name) != plain(path)
    )
    return Fields(fields.place, objects, chosen, fields.options, fields.findings)


def _layout_under(path: str, inner: Fields) -> FieldMapping:
    """The mapping of a caption that is its own object. Questions give each field's whole path."""
    try:
        mapping = layout_of(inner)
    except Refusal as refusal:
        asked = re.sub(r'--column "?\w+=', lambda option: f"{option[0]}{path}.", str(refusal))
        raise Refusal(asked) from None
    duration, fps, model = map(inner.survey.named, ("duration", "fps", "model"))
    return replace(mapping, duration=duration, fps=fps, model=model).under(path)


def _name(text: Text | None) -> str | None:
    return text.name if text else None
