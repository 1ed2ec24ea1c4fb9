"""Records as they travel between studies: one JSON object a line, checked on arrival."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

import msgspec

from capreview.core.address import public_address
from capreview.core.errors import BadValue
from capreview.core.model.caption import caption_id
from capreview.core.model.identity import canonical
from capreview.store.chains import revision_id
from capreview.store.connection import Connection
from capreview.store.kinds import ASKING, kind_named
from capreview.store.records import CaptionRecord

Line = TypeVar("Line")
_ALTERED = "its id does not fit its content, so it has been altered."
_CAPTION, _PARENTS = msgspec.json.Decoder(CaptionRecord), msgspec.json.Decoder(list[str])
# These two give what `canonical` gives, several times faster. Only fractions does msgspec spell
# in its own way, so each is kept as Python spells it.
_parse = msgspec.json.Decoder(float_hook=lambda text: msgspec.Raw(canonical(float(text)))).decode
_write = msgspec.json.Encoder(order="sorted").encode


class CaptionLine(NamedTuple):
    """`content` is canonical JSON."""

    id: str
    clip: str
    model: str | None
    content: str

    def line(self) -> str:
        named = "" if self.model is None else f',"model":{canonical(self.model)}'
        return (
            f'{{"id":"{self.id}","clip":{canonical(self.clip)}{named},"content":{self.content}}}\n'
        )


class RevisionLine(NamedTuple):
    """The key, parents, content and each note are canonical JSON."""

    id: str
    kind: str
    key: str
    parents: str
    content: str
    notes: list[str]

    def line(self) -> str:
        return (
            f'{{"id":"{self.id}","kind":{canonical(self.kind)},"key":{self.key},'
            f'"parents":{self.parents},"content":{self.content},'
            f'"notes":[{",".join(self.notes)}]}}\n'
        )


def caption_lines(file: Connection) -> Iterator[CaptionLine]:
    """Every caption of a study, in an order that is the same on every computer."""
    rows = file.rows("SELECT id, clip, model, content FROM captions ORDER BY id")
    return map(CaptionLine._make, rows)


def revision_lines(file: Connection) -> Iterator[RevisionLine]:
    """Every revision of a study with its notes, in an order that is the same everywhere."""
    rows = file.rows(
        "SELECT id, kind, key, parents, content, note FROM revisions"
        " LEFT JOIN notes ON notes.revision = id ORDER BY kind, key, id, note"
    )
    for (identity, kind, key, parents, content), group in groupby(rows, key=lambda row: row[:5]):
        notes = [row[5] for row in group if row[5]]
        yield RevisionLine(identity, kind, key, parents, content, notes)


def without_tokens(lines: Iterable[RevisionLine]) -> Iterator[RevisionLine]:
    """The lines, with each way of asking that has a token in its address replaced."""
    for kind, group in groupby(lines, key=lambda line: line.kind):
        if kind != ASKING.name:
            yield from group
            continue
        merged: dict[str, RevisionLine] = {}
        for line in map(_without_token, group):
            notes = {*line.notes, *merged.get(line.id, line).notes}
            merged[line.id] = line._replace(notes=sorted(notes))
        yield from sorted(merged.values(), key=lambda line: (line.key, line.id))


def _without_token(line: RevisionLine) -> RevisionLine:
    """An older study kept a server's whole path. The revision that travels in place of such a one
    names it as its parent, and so replaces it in any study where the two meet."""
    way = _parse(line.content)
    if (server := public_address(way["server"])) == way["server"]:
        return line
    parents, content = canonical([line.id]), _write(way | {"server": server}).decode()
    identity = revision_id(line.kind, line.key, parents, content)
    return line._replace(id=identity, parents=parents, content=content)


def read_caption(line: str) -> CaptionLine:
    """One line of a bundle's captions, with its shape and id checked."""
    return _read(line, _caption)


def read_revision(line: str) -> RevisionLine:
    """One line of a bundle's revisions, with its shape and id checked."""
    return _read(line, _revision)


def _caption(found: Any) -> CaptionLine:
    identity, clip, model = found["id"], found["clip"], found.get("model")
    if type(clip) is not str or not isinstance(model, str | None):
        raise BadValue("this is not a caption.")
    content = _in_shape("caption", found["content"], _CAPTION)
    if model is None:
        # Without the model's name the id cannot be checked until the caption meets its study.
        if len(bytes.fromhex(identity).hex()) != len(identity):
            raise BadValue(_ALTERED)
    elif caption_id(clip, model, content) != identity:
        raise BadValue(_ALTERED)
    return CaptionLine(identity, clip, model, content)


def _revision(found: Any) -> RevisionLine:
    kind, key, parents, content = found["kind"], found["key"], found["parents"], found["content"]
    if type(kind) is not str or not (rules := kind_named(kind)).fits(key):
        raise BadValue("this is not a revision.")
    parents = "[]" if parents == [] else _in_shape(kind, parents, _PARENTS)
    key, content = _write(key).decode(), _in_shape(kind, content, rules.decoder)
    if revision_id(kind, key, parents, content) != found["id"]:
        raise BadValue(_ALTERED)
    notes = [_write(note).decode() for note in found.get("notes", ()) if type(note) is dict]
    line = RevisionLine(found["id"], kind, key, parents, content, notes)
    return _without_token(line) if rules is ASKING else line


def _in_shape(kind: str, value: object, shape: "msgspec.json.Decoder[Any]") -> str:
    """The value as canonical JSON, if that can be read as this shape."""
    written = _write(value)
    try:
        shape.decode(written)
    except msgspec.ValidationError as error:
        raise BadValue(f"this {kind} record does not have the shape of one ({error}).") from None
    return written.decode()


def _read(line: str, build: Callable[[Any], Line]) -> Line:
    """The parser also refuses a lone surrogate, which SQLite could not store."""
    try:
        return build(_parse(line))
    except (msgspec.DecodeError, ValueError, KeyError, TypeError, RecursionError):
        raise BadValue("this is not a record.") from None
