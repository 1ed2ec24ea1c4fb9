"""Finding the captions in JSON: in a list, under a wrapper, keyed by clip, or a record a window."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from capreview.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.options import TEXT_ROLES, Options
from capreview.formats.parsed import CaptionRows, ParsedCaption, ParsedFile
from capreview.formats.parsing.columns import Chosen, plain
from capreview.formats.parsing.json_text import Record, entries, not_an_object, pairs_of
from capreview.formats.parsing.origins import is_plain
from capreview.formats.parsing.paths import item_of, key_in, leaves_of, lists_in, value_at
from capreview.formats.parsing.times import is_time
from capreview.formats.parsing.values import clip_of, text_of
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.json_caption import LISTS, JsonCaptionReader, model_of, note_frames
from capreview.formats.shapes.json_rivals import holds_windows, sample_of
from capreview.formats.shapes.json_windows import TIME_KEY, Fields, is_window, missing
from capreview.formats.shapes.narrowing import chosen_windows, lifted, rebased, window_fields
from capreview.formats.shapes.rivals import Rival, TextChooser
from capreview.formats.shapes.texts import ReadReply, has_own_times
from capreview.formats.shapes.unnamed import nested_clip, require_one_clip
from capreview.words import quoted

WRAPPERS = (
    "results",
    "database",
    "annotations",
    "predictions",
    "data",
    "videos",
    "clips",
    "items",
    "sentences",
)
RECORDS_SURVEYED, MOST_FIELDS = 20, 200
_ABOUT_THE_FILE = ("version", "externaldata", "info", "licenses", "meta", "metadata")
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

    def add(self, caption: ParsedCaption) -> None:
        """Add a caption that was read some other way, keeping the file's order."""
        self._whole.append(caption)

    def read(self, place: str, value: Any, chosen: Chosen, shared: Record | None = None) -> None:
        """Add the captions in one value. A bad record is noted, and the rest are read.

        `shared` is what a wrapper says of all the records in it.
        """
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
        if not is_window(record, chosen) and (wrapper := self._wrapper(place, fields)):
            path, inner = wrapper
            passed_on = (r for r in ("model", "fps") if r == "fps" or r in dict(chosen))
            own = {fields.name(r): fields[r] for r in passed_on if r in fields.columns.at}
            rest = tuple(pair for pair in rebased(chosen, path) if plain(pair[1]) != plain(path))
            if self._chooser and len(rest) < len(chosen):
                self._chooser.roles["captions"] = path
            self.read(place, inner, rest, (shared or {}) | own)
        elif self._is_by_clip(fields):
            for clip, value in pairs_of(record):
                if plain(clip) not in _ABOUT_THE_FILE:
                    with self._findings.record(where := f"{place}, clip {quoted(clip)}"):
                        self._by_clip(where, value, chosen, clip, shared)
        else:
            self._survey(record)
            fields = lifted(shared | record if shared else record, chosen)
            if row := self._as_window(place, record, fields):
                self._row(place, record, row)
            else:
                self._record(place, fields, None)

    def _survey(self, value: Any) -> None:
        if self._chooser and self._surveyed < RECORDS_SURVEYED:
            self._surveyed += 1
            fields = self._findings.fields
            for path, leaf in leaves_of(value):
                if path and len(fields) < MOST_FIELDS and not fields.get(path):
                    fields[path] = str(item_of(leaf))[:200]
            for key in envelopes.KEYS & value.keys() if isinstance(value, dict) else ():
                fields.setdefault(key, sample_of(value[key])[:200])

    def _as_window(self, place: str, record: Record, fields: Fields) -> Fields | None:
        """A record that is one window, with only its own text."""
        if not is_window(fields.record, fields.chosen):
            return None
        if self._chooser is None:
            return fields
        if chosen_windows(place, record, fields.chosen, self._chooser):
            return None
        for name, value in fields.record.items():
            # The times beside a model's whole answer are the question's, or the truth's.
            rival, reply = Rival(name, ""), dict(fields.chosen).get("reply")
            wanted = name in dict(fields.chosen).values() or not dict(fields.chosen).keys() & {
                *TEXT_ROLES
            }
            if wanted and (
                self._chooser.is_marked(rival) or name == reply or "reply" in rival.roles
            ):
                if isinstance(text := item_of(value), str):
                    if has_own_times(text) or not _begins(fields):
                        return None
                elif isinstance(value, list | dict) and sample_of(value) and not _is_times(value):
                    return None
        return window_fields(place, fields, self._chooser, alone=True)

    def _wrapper(self, place: str, fields: Fields) -> tuple[str, Any] | None:
        """The key of what holds many captions, and not one's windows, and what it holds."""
        record, chosen = fields.record, fields.chosen
        if "clip" in fields.columns.at and "videos" not in record and "images" not in record:
            return None
        if any(
            key_in(record, name)
            for role, name in chosen
            if role in TEXT_ROLES
            and role in fields.columns.at
            and not self._is_many(fields[role], chosen)
        ):
            return None
        keys = [key for key in WRAPPERS if isinstance(record.get(key), dict | list)]
        if "videos" in keys and len(keys) > 1:
            keys.remove("videos")
        if self._chooser:
            marked = [k for k in record if is_plain(k) and self._chooser.is_marked(Rival(k, ""))]
            if many := self._one_of_many(place, fields, marked):
                return many, record[many]
            if any(k not in keys and sample_of(record[k]) for k in marked):
                return None
        if keys and self._is_wrapper(record[keys[0]], rebased(chosen, keys[0])):
            return keys[0], record[keys[0]]
        return self._deeper(fields) if self._chooser else None

    def _one_of_many(self, place: str, fields: Fields, marked: list[str]) -> str | None:
        """Of `predictions` and `references`, each for many clips, the one that is wanted."""
        assert self._chooser is not None
        record = fields.record
        given = [
            fields.name(r)
            for r in TEXT_ROLES
            if r in dict(fields.chosen) and r in fields.columns.at
        ]
        if not any(self._is_many(record[key], fields.chosen) for key in given or marked):
            return None
        many = [key for key, value in record.items() if self._is_many(value, fields.chosen)]
        texts = [key for key in many if is_plain(key) or key in WRAPPERS or key in given]
        rivals = [Rival(key, sample_of(record[key]), True) for key in texts]
        taken = self._chooser.best(place, [r for r in rivals if not given or r.name in given])
        assert taken is not None
        self._chooser.settle([taken], [r for r in rivals if r is not taken], every_record=False)
        return taken.name

    def _is_many(self, value: Any, chosen: Chosen) -> bool:
        if isinstance(value, dict):
            return self._is_by_clip(Fields(value, ()))
        first = value[0] if isinstance(value, list) and value else None
        return isinstance(first, dict) and Fields(first, chosen).names_a_clip

    def _is_wrapper(self, inner: Any, chosen: Chosen) -> bool:
        if isinstance(inner, dict) or not inner:
            return bool(inner)
        if not all(type(each) is dict for each in inner):
            return False
        return not is_window(inner[0], chosen) or lifted(inner[0], chosen).names_a_clip

    def _deeper(self, fields: Fields) -> tuple[str, Any] | None:
        """A list under any other name, such as `logs`, whose records each name a clip."""
        record, chosen = fields.record, fields.chosen
        if fields.columns.at.keys() & {"clip", *TEXT_ROLES} or envelopes.KEYS & record.keys():
            return None
        if not chosen and self._is_by_clip(fields) and "logs" not in record:
            return None
        for path, objects in lists_in(record):
            inner = rebased(chosen, path)
            first = lifted(objects[0], inner)
            if "clip" in dict(chosen):
                own = (
                    key_in(objects[0], dict(inner)["clip"])
                    or value_at(record, dict(chosen)["clip"]) is None
                )
                if own and first.names_a_clip:
                    return path, objects
            elif "." not in path and (
                path == "logs" or (first.names_a_clip and not self._is_by_clip(fields))
            ):
                return path, objects
        return None

    def _is_by_clip(self, fields: Fields) -> bool:
        record = fields.record
        about_one = (
            fields.columns.at
            or Fields(record, ()).columns.at
            or envelopes.KEYS & record.keys()
            or {*LISTS, "shots"} & {*map(plain, record)}
            or any(key_in(record, name.partition(".")[0]) for _, name in fields.chosen)
            or (
                len(record) < 20
                and all(map(is_plain, list(record)[-1:]))
                and not any(map(str.isdigit, "".join(record)))
            )
        )
        if about_one or self._chooser is None or not record:
            return False
        if any(":" in key and re.fullmatch(TIME_KEY, key) for key in record) or all(
            re.fullmatch(TIME_KEY, key) and not key.isdigit() for key in record
        ):
            return False
        return all(
            isinstance(v, dict | list | str)
            for k, v in record.items()
            if plain(k) not in _ABOUT_THE_FILE
        )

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
        caption.spans += (span._replace(place=place) for span in spans)
        if spans[0].end is not None:
            caption.duration = fields["duration"]
        note_frames(caption, fields)
        self._reader.note_roles(fields, "model", *["overview"] * bool(overview))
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
        self._reader.note_roles(fields, "clip")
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


def _begins(fields: Fields) -> bool:
    """Whether a record has a window's start, and not a date or how long the model took."""
    if fields.has_range or fields.columns.rivals.keys() & {"start", "time"}:
        return True
    role = "start" if "start" in fields.columns.at else "time"
    chosen = role in dict(fields.chosen)
    return chosen or (is_time(fields[role]) and plain(fields.name(role)) != "time")


def _is_times(value: Any) -> bool:
    return is_time(sample_of(value))


def read_records(
    file: str,
    values: Callable[[JsonCollection], Iterable[tuple[str, Any]]],
    options: Options,
    findings: Findings,
    read_reply: ReadReply,
) -> ParsedFile:
    """The captions in a file's values, each of which has its place. They may be asked for twice."""
    chooser = TextChooser(options, findings, file)

    def read() -> list[ParsedCaption]:
        collection = JsonCollection(findings, read_reply, chooser)
        for place, value in values(collection):
            collection.read(place, value, chooser.chosen)
        return collection.found()

    return ParsedFile(chooser.consistently(read), chooser.roles)
