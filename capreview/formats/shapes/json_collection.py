"""Finding the captions in JSON: in a list, under a wrapper, keyed by clip, or a record a window."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from capreview.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.options import TEXT_ROLES, Options
from capreview.formats.parsed import CaptionRows, ParsedCaption, ParsedFile, Span
from capreview.formats.parsing.columns import Chosen, plain
from capreview.formats.parsing.json_text import Record, entries, not_an_object, pairs_of
from capreview.formats.parsing.origins import Origin, is_prose
from capreview.formats.parsing.paths import item_of, leaves_of
from capreview.formats.parsing.times import is_time
from capreview.formats.parsing.values import clip_of, text_of
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.json_caption import JsonCaptionReader, model_of, note_frames
from capreview.formats.shapes.json_rivals import holds_windows, sample_of
from capreview.formats.shapes.json_windows import Fields, is_window, missing
from capreview.formats.shapes.narrowing import chosen_windows, lifted, rebased, window_fields
from capreview.formats.shapes.rivals import Rival, TextChooser
from capreview.formats.shapes.texts import ReadReply, has_own_times
from capreview.formats.shapes.unnamed import doubt_row_number, nested_clip, require_one_clip
from capreview.formats.shapes.wrappers import ABOUT_THE_FILE, Wrapper, is_by_clip, wrapper_in
from capreview.words import quoted

RECORDS_SURVEYED, MOST_FIELDS = 20, 200
_BARE_ENVELOPE = frozenset({"choices", "candidates", "role", "object"})


class JsonCollection:
    """Gathers captions from JSON values. Give it each value in turn, and then take `found()`.

    There is no `chooser` for the JSON in a reply, all of which is the model's.
    """

    def __init__(
        self, findings: Findings, read_reply: ReadReply, chooser: TextChooser | None
    ) -> None:
        self._findings, self._chooser = findings, chooser
        self._reader = JsonCaptionReader(findings, read_reply, chooser)
        self._whole: list[ParsedCaption] = []
        self._rows = CaptionRows()
        self._nameless: list[Record] = []
        """The windows that name no clip."""
        self._surveyed = 0

    def found(self) -> list[ParsedCaption]:
        """The captions so far, with those made of a record a window last."""
        if self._chooser and self._nameless and self._chooser.options.clip is None:
            require_one_clip(self._chooser.file, self._nameless, self._chooser.chosen)
        return [*self._whole, *self._rows.captions.values()]

    def read(self, place: str, value: Any, chosen: Chosen, shared: Record | None = None) -> None:
        """Add the captions in one value, or one already read. A bad record is noted and passed.

        `shared` is what a wrapper says of all the records in it.
        """
        if isinstance(value, ParsedCaption):
            self._whole.append(value)
            return
        first = value[0] if isinstance(value, list) and value else {}
        if type(first) is not dict and is_window(first, chosen):
            with self._findings.record(place):
                self._whole.append(self._reader.read(place, value, chosen))
            return
        for where, each in entries(place, value):
            try:
                if not isinstance(each, dict):
                    raise BadValue(not_an_object(each))
                self._object(where, each, chosen, shared)
            except BadValue as cause:
                self._findings.problems.append((where, str(cause)))

    def _object(self, place: str, record: Record, chosen: Chosen, shared: Record | None) -> None:
        fields = Fields(record, chosen)
        timed = is_window(record, chosen)
        if not timed and (wrapper := wrapper_in(place, fields, self._chooser)):
            self._unwrap(place, fields, wrapper, shared or {})
        elif self._chooser and not timed and is_by_clip(fields):
            for clip, value in pairs_of(record):
                if plain(clip) not in ABOUT_THE_FILE:
                    with self._findings.record(where := f"{place}, clip {quoted(clip)}"):
                        self._by_clip(where, value, chosen, clip, shared)
        else:
            self._survey(record)
            fields = lifted(shared | record if shared else record, chosen)
            timed = is_window(fields.record, chosen) if chosen else timed
            if not timed or (self._chooser and _is_whole_caption(place, fields, self._chooser)):
                self._record(place, fields, None)
            elif self._chooser:
                self._row(place, record, window_fields(place, fields, self._chooser, alone=True))
            else:
                self._row(place, record, fields)

    def _unwrap(self, place: str, fields: Fields, wrapper: Wrapper, shared: Record) -> None:
        path, inner = wrapper
        roles = ("fps", "model") if "model" in dict(fields.chosen) else ("fps",)
        own = {fields.name(role): fields[role] for role in roles if role in fields.columns.at}
        rest = tuple(pair for pair in rebased(fields.chosen, path) if plain(pair[1]) != plain(path))
        if self._chooser and len(rest) < len(fields.chosen):
            self._chooser.roles["captions"] = path
        self.read(place, inner, rest, shared | own)

    def _survey(self, value: Any) -> None:
        if self._chooser and self._surveyed < RECORDS_SURVEYED:
            self._surveyed += 1
            fields = self._findings.fields
            for path, leaf in leaves_of(value):
                if path and len(fields) < MOST_FIELDS and not fields.get(path):
                    fields[path] = str(item_of(leaf))[:200]
            for key in envelopes.KEYS & value.keys() if isinstance(value, dict) else ():
                fields.setdefault(key, sample_of(value[key])[:200])

    def _row(self, place: str, record: Record, fields: Fields) -> None:
        """A window's own `id` or `name` is not its clip's."""
        name = self._clip_in(place, record, fields, vague=False)
        clip = None if name is None else clip_of(name)
        model, (spans, unit) = self._model_in(fields), self._reader.window(place, fields)
        at = fields.columns.at
        has_overview = at.get("overview") != at.get("text") and fields["overview"]
        overview = text_of(item_of(fields["overview"]), "overview") if has_overview else None
        caption = self._rows.of(clip, model, place)
        caption.note_folder(name)
        caption.unit, caption.overview = unit, overview or caption.overview
        caption.spans += (Span(*span[:3], place, *span[4:]) for span in spans)
        if spans[0].end is not None:
            caption.duration = fields["duration"]
        note_frames(caption, fields)
        self._reader.note_roles(fields, ("model", "overview") if overview else ("model",))
        if clip is None:
            self._nameless.append(record)

    def _model_in(self, fields: Fields) -> str | None:
        wanted = dict(fields.chosen).get("model")
        if wanted and "model" not in fields.columns.at:
            raise missing(wanted)
        return model_of(fields["model"])

    def _clip_in(self, place: str, record: Record, fields: Fields, vague: bool) -> Any:
        """What names a record's clip, if anything does."""
        if self._chooser is None:
            return None
        if not fields.names_a_clip:
            if wanted := dict(fields.chosen).get("clip"):
                raise missing(wanted)
            # A row number, or the id of a response, gives way to a video's name further in.
            own = "clip" in fields.columns.at and vague and _BARE_ENVELOPE.isdisjoint(record)
            yields = not own or ("videos" in record and isinstance(item_of(record["videos"]), str))
            if yields and not self._chooser.options.clip and (found := nested_clip(place, record)):
                self._chooser.roles.setdefault("clip", found[0])
                return found[1]
            if not own:
                return None
            if "clip" not in self._chooser.roles:
                doubt_row_number(record, fields.name("clip"), self._chooser)
        self._reader.note_roles(fields, ("clip",))
        if (name := item_of(fields["clip"])) is None:
            raise BadValue("the clip is missing.")
        # The Hugging Face hub keeps a video as its bytes and its path.
        return name.get("path", name) if isinstance(name, dict) else name

    def _by_clip(
        self, place: str, value: Any, chosen: Chosen, clip: str, shared: Record | None
    ) -> None:
        self._survey(value)
        if self._chooser and "clip" not in dict(chosen):
            self._chooser.roles.setdefault("clip", "(each key)")
        if isinstance(value, dict):
            self._record(place, lifted(shared | value if shared else value, chosen), clip)
            return
        for each in value if _are_captions(value) else [value]:
            caption = self._reader.read(place, each, chosen)
            note_frames(caption, Fields(shared or {}, ()))
            self._keep(caption, clip)

    def _record(self, place: str, whole: Fields, key: str | None) -> None:
        """Several sentences with no times are several captions, as sets of references have them."""
        self._model_in(whole)
        fields = self._reader.narrowed(place, whole, outermost=True)
        several: Any = None if "text" in fields.columns.rivals else fields["text"]
        parts = [fields]
        if _are_captions(several) and not fields.columns.timed:
            each = (fields.record | {fields.name("text"): text} for text in several)
            parts = [Fields(record, fields.chosen) for record in each]
        captions = [self._reader.of_fields(place, part) for part in parts]
        by_key = key is not None and not ("clip" in dict(whole.chosen) and whole.names_a_clip)
        name = key if by_key else self._clip_in(place, whole.record, whole, vague=True)
        for caption in captions:
            self._keep(caption, name)
            if by_key and whole.names_a_clip and "clip" not in whole.columns.rivals:
                caption.note_folder(whole["clip"])
        if name is None and self._chooser:
            lists = (v for v in fields.record.values() if holds_windows(v, fields.chosen))
            self._nameless += (w for windows in lists for w in windows if isinstance(w, dict))

    def _keep(self, caption: ParsedCaption, clip: Any) -> None:
        if clip is not None:
            caption.clip = clip_of(clip)
            caption.note_folder(clip)
        self._whole.append(caption)


def _are_captions(value: Any) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and all(type(each) is str and not is_window(each, ()) for each in value)
    )


def _is_whole_caption(place: str, fields: Fields, chooser: TextChooser) -> bool:
    """Whether a record's times are the question's or the truth's, and not its text's."""
    if chosen_windows(place, fields.source, fields.chosen, chooser):
        return True
    for name in _outputs(tuple(fields.record), fields.chosen, chooser.side):
        if isinstance(value := item_of(fields.record[name]), str):
            if has_own_times(value) or not _begins(fields):
                return True
        elif isinstance(value, list | dict) and is_prose(sample_of(value)):
            return True
    return False


@lru_cache(256)
def _outputs(names: tuple[str, ...], chosen: Chosen, side: Origin) -> list[str]:
    """The keys that are likely to hold a model's whole answer."""
    given = {role: name for role, name in chosen if role in TEXT_ROLES}
    rivals = (Rival(name, "") for name in names if not given or name in given.values())
    return [
        each.name
        for each in rivals
        if each.whose is side or "reply" in each.roles or each.name == given.get("reply")
    ]


def _begins(fields: Fields) -> bool:
    """Whether a record has a window's start, and not a date or how long the model took."""
    if fields.has_range or fields.columns.rivals.keys() & {"start", "time"}:
        return True
    role = "start" if "start" in fields.columns.at else "time"
    chosen = role in dict(fields.chosen)
    return chosen or (is_time(fields[role]) and plain(fields.name(role)) != "time")


def read_records(
    file: str,
    values: Callable[[], Iterable[tuple[str, Any]]],
    options: Options,
    findings: Findings,
    read_reply: ReadReply,
) -> ParsedFile:
    """The captions in a file's values, each of which has its place. They may be asked for twice."""
    chooser = TextChooser(options, findings, file)

    def read() -> list[ParsedCaption]:
        collection = JsonCollection(findings, read_reply, chooser)
        for place, value in values():
            collection.read(place, value, chooser.chosen)
        return collection.found()

    return ParsedFile(chooser.consistently(read), chooser.roles)
